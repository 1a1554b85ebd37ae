#!/usr/bin/env python3
"""Times `tribunal consensus` on a typical input, and on 10,000 and 100,000 findings in several distributions."""

import argparse
import itertools
import json
import random
import string
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import Measurement, format_duration, measure_median, print_table

REVIEWER_COUNT = 10
LocationGenerator = Callable[[int], tuple[str, str]]

DISTRIBUTIONS: dict[str, LocationGenerator] = {
    "over many files": lambda defect: (f"src/module_{defect // 20}.py", f"L{defect % 20 * 12 + 1}"),
    "in one file": lambda defect: ("src/module.py", f"L{defect * 3 + 1}"),
    "on one line": lambda _: ("src/module.py", "L1"),
    "with no location": lambda _: ("", ""),
}


def write_verdicts(directory: Path, reviewer_count: int, finding_count: int, get_location: LocationGenerator) -> None:
    """Writes one verdict file per reviewer. On average three reviewers report a defect, with overlapping wording."""
    rng = random.Random(finding_count)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 9))) for _ in range(8000)]
    zipf_weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    defects = [rng.choices(words, cum_weights=zipf_weights, k=18) for _ in range(finding_count // 3)]
    for reviewer in range(reviewer_count):
        findings = []
        for defect in rng.sample(range(len(defects)), finding_count // reviewer_count):
            path, line = get_location(defect)
            description = " ".join(rng.sample(defects[defect], 14) + rng.choices(words, cum_weights=zipf_weights, k=10))
            rule = f"rule-{defect % 50}"
            findings.append(
                {"filePath": path, "lineRange": line, "severity": "MAJOR", "ruleId": rule, "description": description}
            )
        verdict = {"agentPersona": f"reviewer-{reviewer}", "verdict": "REQUEST_CHANGES", "confidenceScore": 0.8}
        (directory / f"reviewer-{reviewer}.json").write_text(json.dumps({**verdict, "findings": findings}))


def measure_consensus(
    binary: Path, reviewer_count: int, finding_count: int, get_location: LocationGenerator, run_count: int
) -> Measurement:
    with tempfile.TemporaryDirectory() as name:
        write_verdicts(Path(name), reviewer_count, finding_count, get_location)
        return measure_median([binary, "consensus", ".", "--format", "json"], Path(name), run_count)


def generate_rows(binary: Path, run_count: int) -> Iterator[list[str]]:
    def format_row(label: str, measurement: Measurement, time_ratio: str = "") -> list[str]:
        return [
            label,
            format_duration(measurement.seconds),
            format_duration(measurement.cpu_seconds),
            f"{measurement.megabytes:.0f} MB",
            time_ratio,
        ]

    yield format_row("30 from five reviewers", measure_consensus(binary, 5, 30, DISTRIBUTIONS["over many files"], 31))
    for distribution, get_location in DISTRIBUTIONS.items():
        small, large = (
            measure_consensus(binary, REVIEWER_COUNT, finding_count, get_location, run_count)
            for finding_count in (10_000, 100_000)
        )
        yield format_row(f"10,000 {distribution}", small)
        yield format_row(f"100,000 {distribution}", large, f"{large.seconds / small.seconds:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each large input")
    args = parser.parse_args()
    print_table(
        ["Findings", "Time", "CPU", "Memory", "Time relative to 10,000"],
        generate_rows(args.binary.resolve(), args.runs),
    )


if __name__ == "__main__":
    main()
