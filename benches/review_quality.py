"""Measures how many real defects and clean changes a model setup gates, with its tokens and cost.

Each commit of the list is audited against its parent. A defect counts as gated only if a blocking or elevated issue
is near the lines that its later fix changed. docs/models.md describes the list, whose labels are model-labelled.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness

Json = dict[str, Any]
MAX_LINE_DISTANCE = 5
# Verification belongs to no reviewer, so the ruling gives its usage only in a notice.
VERIFICATION_USAGE = re.compile(
    r"Verifying the findings used (\d+) tokens in \((\d+) cached\), (\d+) out, (?:\$([\d.]+))?"
)


@dataclass
class AuditResult:
    case: Json
    ruling: Json

    def list_gating_issues(self) -> list[Json]:
        return [issue for issue in self.ruling["issues"] if issue["disposition"] in ("block", "elevate")]

    def list_counted_issues(self) -> list[Json]:
        """Returns the gating issues at the known defect or, for a clean change, all of them."""
        defect_lines = self.case.get("lines")
        return [issue for issue in self.list_gating_issues() if not defect_lines or is_at_defect(issue, defect_lines)]

    def has_failed_request(self) -> bool:
        has_failed_reviewer = any(reviewer["state"] != "reviewed" for reviewer in self.ruling["seats"])
        return has_failed_reviewer or any(notice.startswith("Could not verify") for notice in self.ruling["notices"])

    def list_usages(self) -> list[Json]:
        usages = [reviewer["usage"] for reviewer in self.ruling["seats"] if reviewer["usage"]]
        for match in filter(None, map(VERIFICATION_USAGE.match, self.ruling["notices"])):
            tokens = dict(
                zip(
                    ("inputTokens", "cachedTokens", "outputTokens"),
                    map(int, match.groups()[:3]),
                )
            )
            usages.append(tokens | ({"cost": float(match[4])} if match[4] else {}))
        return usages


def is_at_defect(issue: Json, defect_lines: dict[str, list[int]]) -> bool:
    ranges = [(issue["filePath"], issue["startLine"], issue["endLine"])]
    ranges += [
        (location["filePath"], location["line"], location["line"]) for location in issue.get("relatedPlaces", [])
    ]
    return any(
        start - MAX_LINE_DISTANCE <= line <= end + MAX_LINE_DISTANCE
        for path, start, end in ranges
        if start is not None
        for line in defect_lines.get(path, [])
    )


def ensure_clone(repository: str, clones_directory: Path) -> Path:
    clone = clones_directory / repository.replace("/", "+")
    if not clone.exists():
        url = f"https://github.com/{repository}.git"
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", url, str(clone)], check=True)
    return clone


def audit_case(case: Json, options: argparse.Namespace) -> AuditResult:
    clone = ensure_clone(case["repository"], options.clones)
    commit = case["commit"]
    with tempfile.TemporaryDirectory() as directory:
        command = [
            str(options.tribunal.resolve()),
            "audit",
            "--base",
            f"{commit}^",
            "--head",
            commit,
        ]
        command += ["--format", "json", "--out-dir", f"{directory}/results"]
        command += [f"--model={model}" for model in options.model]
        command += ["--full", "--config", str(options.config.resolve())] if options.config else []
        # A cached response costs nothing, which would understate the cost.
        env = os.environ | {"TRIBUNAL_CACHE_DIR": f"{directory}/cache"}
        process = subprocess.run(command, cwd=clone, env=env, check=False, capture_output=True, text=True)
    if process.returncode not in harness.RULING_EXIT_CODES:
        raise SystemExit(f"{' '.join(command)} exited {process.returncode}:\n{process.stderr[-2000:]}")

    result = AuditResult(case, json.loads(process.stdout))
    counted_issues = [f"{issue['disposition']} {issue['description']!r}" for issue in result.list_counted_issues()]
    status = "; ".join(counted_issues) or ("a request failed" if result.has_failed_request() else "not gated")
    print(f"{case['repository']} {commit[:10]}: {status}", file=sys.stderr)
    return result


def summarize_results(label: str, results: list[AuditResult]) -> list[object]:
    counted_issues = [result.list_counted_issues() for result in results]
    usages = [usage for result in results for usage in result.list_usages()]
    has_prices = all("cost" in usage for usage in usages)
    return [
        label,
        len(results),
        sum(map(bool, counted_issues)),
        sum(any(issue["disposition"] == "block" for issue in issues) for issues in counted_issues),
        sum(bool(result.list_gating_issues()) and not issues for result, issues in zip(results, counted_issues)),
        sum(result.has_failed_request() for result in results),
        *(sum(usage[field] for usage in usages) for field in ("inputTokens", "cachedTokens", "outputTokens")),
        f"${sum(usage['cost'] for usage in usages):.2f}" if has_prices else "unknown",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tribunal", type=Path)
    parser.add_argument(
        "clones",
        type=Path,
        help="the directory of clones, as OWNER+NAME; missing ones are cloned",
    )
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        help="without it, only the built-in checks run",
    )
    parser.add_argument("--config", type=Path, help="a policy, which runs with --full")
    parser.add_argument(
        "--list",
        type=Path,
        default=Path(__file__).with_suffix(".json"),
        help="the commits to audit",
    )
    parser.add_argument("--every", type=int, default=1, metavar="N", help="audit only every Nth commit")
    options = parser.parse_args()

    cases = json.loads(options.list.read_bytes())
    rows = [
        summarize_results(
            label,
            [audit_case(case, options) for case in cases[label][:: options.every]],
        )
        for label in ("defective", "clean")
    ]
    headings = [
        "changes",
        "count",
        "gated",
        "blocked",
        "gated elsewhere",
        "with a failed request",
    ]
    harness.print_table([*headings, "tokens in", "cached", "tokens out", "cost"], rows)


if __name__ == "__main__":
    main()
