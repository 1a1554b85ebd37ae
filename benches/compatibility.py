#!/usr/bin/env python3
"""Scores the API compatibility checks on the old/new cases of five other tools. Each option names a checkout."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import compatibility_cases as corpora
import harness
from compatibility_cases import ANY_SYMBOL, Case

MAX_NOTE_CONFIDENCE = 0.6
CORPUS_LOADERS = {
    "cargo-semver-checks": corpora.load_cargo_semver_checks_cases,
    "griffe": corpora.load_griffe_cases,
    "apidiff": corpora.load_apidiff_cases,
    "roseau": corpora.load_roseau_cases,
    "oasdiff": corpora.load_oasdiff_cases,
}


def import_cases(cases: list[Case], directory: Path) -> None:
    """Creates a repository in `directory` with one two-commit branch per case."""
    stream = bytearray()
    for index, case in enumerate(cases):
        for files in (case.old, case.new):
            stream += f"commit refs/heads/case-{index}\ncommitter b <b@example.invalid> 0 +0000\n".encode()
            stream += b"data 0\ndeleteall\n"
            for path, text in files.items():
                stream += f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n".encode()
    harness.run_git(directory, "init", "--quiet")
    subprocess.run(["git", "fast-import", "--quiet"], input=stream, cwd=directory, check=True)


def collect_findings(binary: Path, directory: Path, branch: str, gating_only: bool) -> dict[str, str]:
    """Audits the last commit of `branch` and returns finding descriptions by enclosing symbol."""
    command = [
        binary,
        "audit",
        "--base",
        f"{branch}~1",
        "--head",
        branch,
        "--only",
        "api-compatibility",
    ]
    process = subprocess.run(
        [str(argument) for argument in command],
        cwd=directory,
        capture_output=True,
        text=True,
        check=False,
    )
    if process.returncode not in harness.RULING_EXIT_CODES:
        raise SystemExit(f"{branch} exited {process.returncode}:\n{process.stderr}")
    findings = {}
    for verdict_path in directory.glob("tribunal-results/api-compatibility.json"):
        for finding in json.loads(verdict_path.read_text())["findings"]:
            if not gating_only or (finding["severity"] != "MINOR" and finding["confidence"] > MAX_NOTE_CONFIDENCE):
                findings[finding.get("enclosingSymbol", ANY_SYMBOL)] = finding["description"]
        verdict_path.unlink()
    return findings


def classify_findings(case: Case, findings: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yields each outcome and its subject. A finding matches a name, its members and its enclosing names."""
    if not case.is_labelled_by_symbol:
        if case.broken_symbols:
            outcome = "true positive" if findings else "false negative"
        else:
            outcome = "false positive" if findings else "true negative"
        yield outcome, next(iter(findings.values()), "")
        return

    def is_overlapping(left: str, right: str) -> bool:
        return f"{left}.".startswith(f"{right}.") or f"{right}.".startswith(f"{left}.")

    for name in sorted(case.broken_symbols):
        yield (
            "true positive" if any(is_overlapping(name, symbol) for symbol in findings) else "false negative",
            name,
        )
    for symbol, description in findings.items():
        if not any(is_overlapping(name, symbol) for name in case.broken_symbols):
            yield "false positive", description


def score_corpus(name: str, cases: list[Case], options: argparse.Namespace) -> list[object]:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as directory:
        import_cases(cases, Path(directory))
        for index, case in enumerate(cases):
            findings = collect_findings(
                options.binary.resolve(),
                Path(directory),
                f"case-{index}",
                options.gating,
            )
            for outcome, subject in classify_findings(case, findings):
                counts[outcome] += 1
                if options.verbose and outcome in ("false positive", "false negative"):
                    print(
                        f"{outcome}: {case.name}: {subject}",
                        file=sys.stderr,
                        flush=True,
                    )
    true_positives = counts["true positive"]
    false_positives = counts["false positive"]
    false_negatives = counts["false negative"]
    precision_and_recall = [
        f"{true_positives / max(true_positives + error_count, 1):.3f}"
        for error_count in (false_positives, false_negatives)
    ]
    return [
        name,
        len(cases),
        sum(not case.broken_symbols for case in cases),
        true_positives,
        false_positives,
        false_negatives,
        *precision_and_recall,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    for name in CORPUS_LOADERS:
        parser.add_argument(f"--{name}", type=Path, dest=name, metavar="DIR")
    parser.add_argument(
        "--verbose",
        action="store_true",
        help="list each false negative and false positive on stderr",
    )
    parser.add_argument(
        "--gating",
        action="store_true",
        help="exclude findings that are only notes",
    )
    options = parser.parse_args()
    cases_by_corpus = {
        name: load_cases(root) for name, load_cases in CORPUS_LOADERS.items() if (root := getattr(options, name))
    }
    harness.print_table(
        [
            "Corpus",
            "Pairs",
            "Compatible pairs",
            "True positives",
            "False positives",
            "False negatives",
            "Precision",
            "Recall",
        ],
        (score_corpus(name, list(cases), options) for name, cases in cases_by_corpus.items()),
    )


if __name__ == "__main__":
    main()
