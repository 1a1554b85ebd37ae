"""Audits each Python bug of QuixBugs (github.com/jkoppel/QuixBugs) and its fix, with the tests in the sandbox.

A bug counts when the change from the correct program to the buggy one is blocked by a regression that names one of
the program's tests. A fix counts when the reverse change is not blocked. Run this with a Python that has pytest.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import harness

CORPUS_DIRECTORIES = ("python_programs", "python_testcases", "json_testcases")


def run_audit(binary: Path, root: Path, program: str, base: str, head: str, timeout_seconds: int) -> dict[str, Any]:
    command = f"python -m pytest python_testcases/test_{program}.py"
    arguments = ["--base", base, "--head", head, "--test-command", command, "--test-timeout", str(timeout_seconds)]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    process = subprocess.run(
        [str(binary), "audit", "--format", "json", *arguments],
        cwd=root,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    if not process.stdout:
        sys.exit(f"{program}: {process.stderr}")
    ruling: dict[str, Any] = json.loads(process.stdout)
    return ruling


def find_regression_description(ruling: dict[str, Any], program: str) -> str | None:
    blocking = (issue for issue in ruling["issues"] if issue["disposition"] == "block")
    descriptions = (issue["description"] for issue in blocking if issue["ruleId"] == "test-regression")
    return next((text for text in descriptions if text.startswith(f"`python_testcases/test_{program}.py::")), None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("quixbugs", type=Path, help="a checkout of QuixBugs")
    parser.add_argument("programs", nargs="*", help="only these, such as gcd")
    parser.add_argument("--timeout", type=int, default=30, help="seconds for one run of a program's tests")
    options = parser.parse_args()
    tests = sorted((options.quixbugs / "python_testcases").glob("test_*.py"))
    programs = options.programs or [test.stem.removeprefix("test_") for test in tests]
    if not programs:
        parser.error(f"{options.quixbugs} is not a checkout of QuixBugs")

    detected_count = 0
    timeout_count = 0
    fix_verdicts: Counter[str] = Counter()
    with harness.create_repository({}, {}) as root:
        for directory in CORPUS_DIRECTORIES:
            shutil.copytree(options.quixbugs / directory, root / directory)
        shutil.copy(options.quixbugs / "conftest.py", root)
        for program in programs:
            for version in ("correct_python_programs", "python_programs", "correct_python_programs"):
                shutil.copy(options.quixbugs / version / f"{program}.py", root / "python_programs")
                harness.commit_files(root, {})
            bug_ruling = run_audit(options.binary, root, program, "HEAD~2", "HEAD~1", options.timeout)
            fix_ruling = run_audit(options.binary, root, program, "HEAD~1", "HEAD", options.timeout)
            description = find_regression_description(bug_ruling, program)
            detected_count += description is not None
            timeout_count += "did not finish" in (description or "")
            fix_verdicts[fix_ruling["verdict"]] += 1
            bug_result = description or ["MISSED", *bug_ruling["reasons"]]
            print(f"{program}\n  bug: {bug_result}\n  fix: {fix_ruling['verdict']}", flush=True)

    print(f"\nbugs blocked with the test named: {detected_count} of {len(programs)}, of which {timeout_count} time out")
    print(f"fixes blocked: {fix_verdicts['REQUEST_CHANGES']}, approved: {fix_verdicts['APPROVE']} of {len(programs)}")
    return int(detected_count < len(programs) or fix_verdicts["REQUEST_CHANGES"] > 0)


if __name__ == "__main__":
    sys.exit(main())
