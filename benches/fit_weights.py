#!/usr/bin/env python3
"""Prints tribunal/consensus/weights.json, fitted on stored reviews whose findings are matched to known defects.

A case file is a JSON list. Each case has `reviews`, which maps a reviewer to its findings. Each finding has
`text` and `matches` (the known defects that it describes), and may have `filePath`, `lineRange`, `ruleId` and `cwe`.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PANEL_COUNT = 30
PANEL_SIZE = 5


def generate_ledger_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Yields ledger rows for each case in `path`, for `PANEL_COUNT` random panels of reviewers."""
    cases = json.loads(path.read_text())
    rng = random.Random("weights")
    for panel_index in range(PANEL_COUNT):
        panel = rng.sample(sorted(cases[0]["reviews"]), PANEL_SIZE)
        for case_index, case in enumerate(cases):
            for reviewer_index, tool in enumerate(panel):
                review_row = {
                    "change": f"{path.name}/{panel_index}/{case_index}",
                    "agentPersona": f"reviewer-{reviewer_index}",
                }
                yield review_row
                for finding in case["reviews"][tool]:
                    optional_fields = {
                        key: finding[key] for key in ("filePath", "lineRange", "ruleId", "cwe") if finding.get(key)
                    }
                    outcome = "fixed" if finding["matches"] else "refuted"
                    yield {
                        **review_row,
                        **optional_fields,
                        "severity": "MAJOR",
                        "description": finding["text"],
                        "outcome": outcome,
                    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("cases", type=Path, nargs="+")
    args = parser.parse_args()
    binary = args.binary.resolve()
    ledger_jsonl = "".join(json.dumps(row) + "\n" for path in args.cases for row in generate_ledger_rows(path))
    with tempfile.TemporaryDirectory() as directory:
        ledger_arguments = ["--ledger", f"{directory}/ledger.db"]
        subprocess.run(
            [binary, "ledger", "import", "-", *ledger_arguments],
            input=ledger_jsonl,
            text=True,
            check=True,
            stdout=subprocess.PIPE,
        )
        calibration = subprocess.check_output([binary, "calibrate", "--weights-only", *ledger_arguments])
    print(json.dumps({name: round(value, 2) for name, value in json.loads(calibration)["weights"].items()}, indent=2))


if __name__ == "__main__":
    main()
