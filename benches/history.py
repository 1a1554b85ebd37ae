"""Audits merged history, one first-parent commit at a time, and counts how often the gate would have failed.

Every blocking issue is printed, because false positives can only be identified by inspection.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness

EXIT_BLOCKED = 1
EXIT_ELEVATED = 3


@dataclass(frozen=True)
class Audit:
    commit: str
    exit_code: int
    ruling: dict[str, Any]
    error: str

    def filter_issues(self, disposition: str) -> list[dict[str, Any]]:
        return [issue for issue in self.ruling.get("issues", []) if issue["disposition"] == disposition]

    def list_causes(self, dispositions: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Yields each cause of the ruling as a category to count by and a full description."""
        if self.error:
            yield "error", self.error
        for disposition in dispositions:
            for issue in self.filter_issues(disposition):
                location = f"{issue['filePath']}:{issue['startLine']}"
                yield f"{disposition} {issue['ruleId']}", f"{location} {issue['description']}"
        for unreviewed_file in self.ruling.get("unreviewed", []):
            yield "unreviewed", f"{unreviewed_file['filePath']} {unreviewed_file['reason']}"
        for concern in self.ruling.get("concerns", []):
            yield "concern", concern


def audit_commit(binary: Path, clone: Path, commit: str) -> Audit:
    with tempfile.TemporaryDirectory() as directory:
        arguments = ["--base", f"{commit}^", "--head", commit, "--format", "json", "--out-dir", f"{directory}/results"]
        process = subprocess.run([binary, "audit", *arguments], cwd=clone, capture_output=True, text=True, check=False)
    if process.returncode not in harness.RULING_EXIT_CODES:
        return Audit(commit, process.returncode, {}, f"exit {process.returncode}: {process.stderr[-300:]}")
    ruling = json.loads(process.stdout)
    failed_reviewers = [reviewer["agentPersona"] for reviewer in ruling["seats"] if reviewer["state"] != "reviewed"]
    return Audit(
        commit,
        process.returncode,
        ruling,
        f"reviewers failed: {', '.join(failed_reviewers)}" if failed_reviewers else "",
    )


def build_row(name: str, audits: Sequence[Audit]) -> list[object]:
    def format_count(count: int) -> str:
        return f"{count} ({count / len(audits):.1%})"

    exit_code_counts = Counter(audit.exit_code for audit in audits)
    note_count = sum(bool(audit.filter_issues("note")) for audit in audits)
    error_count = sum(bool(audit.error) for audit in audits)
    return [
        name,
        len(audits),
        format_count(exit_code_counts[EXIT_BLOCKED]),
        format_count(exit_code_counts[EXIT_ELEVATED]),
        format_count(note_count),
        error_count,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("clones", type=Path, nargs="+", help="clones, each at the commit to count back from")
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--notes", action="store_true", help="print notes too")
    options = parser.parse_args()
    dispositions = ["block", "elevate", "note"] if options.notes else ["block", "elevate"]
    rows: list[list[object]] = []
    all_audits: list[Audit] = []
    cause_counts: Counter[str] = Counter()
    for clone in options.clones:
        rev_list_arguments = ["rev-list", "--first-parent", "--min-parents=1", f"--max-count={options.commits}", "HEAD"]
        audits = []
        for commit in harness.run_git(clone, *rev_list_arguments).split():
            audits.append(audit_commit(options.binary.resolve(), clone, commit))
            causes = list(audits[-1].list_causes(dispositions))
            cause_counts.update({name for name, _ in causes})
            for name, description in causes:
                print(f"{clone.name} {commit[:9]} {name} {description}", flush=True)
        rows.append(build_row(f"{clone.name} at {audits[0].commit[:9]}", audits))
        all_audits += audits
    print()
    harness.print_table(
        ["Repository", "Commits", "Blocked", "Elevated", "With a note", "Errors"], [*rows, build_row("all", all_audits)]
    )
    print()
    harness.print_table(["Cause", "Commits"], cause_counts.most_common())
    raise SystemExit(any(audit.error for audit in all_audits))


if __name__ == "__main__":
    main()
