"""Removes the guard of one route of a real application, presents the route as new, and counts the mutants that gate.

Mutants are chosen by the regular expressions in route_mutants.toml, which describe each application's own guards.
Tribunal's route table has no part in the choice. Each clone's directory must be named after its repository.
"""

import argparse
import functools
import json
import os
import random
import re
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import harness

RULE_IDS = {"missing-route-guard", "missing-ownership-filter"}
ANNOTATION_PREFIXES = ("@", "#[", "[")
CLOSING_PREFIXES = (")", "]", "}", "{", "end")


@dataclass(frozen=True)
class Operator:
    """One way to remove guards from one application."""

    repository: str
    files: str
    route: str
    guard: str
    replacement: str = ""
    registrations: str = ""
    is_filter: bool = False


@dataclass(frozen=True)
class Mutant:
    label: str
    base: Mapping[str, str]
    head: Mapping[str, str]


def measure_indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def find_block(lines: list[str], index: int) -> tuple[int, int]:
    """Returns the range of the statement or definition at `index`, with its annotations."""
    indent = measure_indent(lines[index])
    start = index
    while start > 0 and lines[start - 1].lstrip().startswith(ANNOTATION_PREFIXES):
        start -= 1
    end = index + 1
    is_in_header = lines[index].lstrip().startswith(ANNOTATION_PREFIXES)
    for offset, line in enumerate(lines[end:], start=end):
        text = line.strip()
        if text and measure_indent(line) <= indent:
            if measure_indent(line) < indent or not (is_in_header or text.startswith(CLOSING_PREFIXES)):
                break
            is_in_header = is_in_header and text.startswith(ANNOTATION_PREFIXES + (")",))
        end = offset + 1 if text else end
    return start, end


def remove_registrations(text: str, name: str) -> str:
    """Removes each statement or list item that has a path and the handler `name`."""
    lines = text.splitlines(keepends=True)
    for index in reversed(range(len(lines))):
        if re.search(r"(path|Handle\w*|route|PathPrefix)\(", lines[index]):
            start, end = find_block(lines, index)
            block = "".join(lines[start:end])
            if re.search(rf"[.( ]{name}\b[,()]", block) and "include(" not in block:
                del lines[start:end]
    return "".join(lines)


def exempt_action(text: str, operator: Operator, action: str) -> str:
    """Takes `action` out of the scope of each filter that is a guard."""

    def narrow_filter(match: re.Match[str]) -> str:
        line = match.group(0)
        is_listed = re.search(rf"\b{action}\b", line) is not None
        if "only" in line:
            return re.sub(rf"\b{action}\b", "unused", line)
        if is_listed:
            return line
        return f"{line}\n  skip_before_action :{match.group(1)}, only: :{action}"

    return re.sub(operator.guard, narrow_filter, text, flags=re.MULTILINE)


def read_files(clone: Path, pathspecs: str) -> dict[str, str]:
    paths = harness.run_git(clone, "ls-files", "--", *pathspecs.split()).splitlines() if pathspecs else []
    return {path: harness.run_git(clone, "show", f"HEAD:{path}") + "\n" for path in paths}


def list_mutants(clone: Path, operator: Operator) -> Iterator[Mutant]:
    registration_files = read_files(clone, operator.registrations)
    for path, text in read_files(clone, operator.files).items():
        lines = text.splitlines(keepends=True)
        for index, line in enumerate(lines):
            if not (match := re.search(operator.route, line)):
                continue
            start, end = find_block(lines, index)
            before, block, after = ("".join(part) for part in (lines[:start], lines[start:end], lines[end:]))
            name = match.groupdict().get("name") or ""
            if operator.is_filter:
                is_private = re.search(r"^\s*(private|protected)$", before, re.MULTILINE)
                head = text if is_private else exempt_action(text, operator, name)
            else:
                head = before + re.sub(operator.guard, operator.replacement, block, flags=re.MULTILINE) + after
            unregistered = {key: remove_registrations(value, name) for key, value in registration_files.items()}
            base = {key: value for key, value in unregistered.items() if value != registration_files[key]}
            if head != text and (base or not registration_files):
                base[path] = remove_registrations(before + after, name) if path in base else before + after
                yield Mutant(f"{path}:{index + 1} {line.strip()[:80]}", base, {path: head})


def create_commit(clone: Path, files: Mapping[str, str], parent: str) -> str:
    """Commits the tree of HEAD with `files` replaced, without touching the working tree or any branch."""
    with tempfile.TemporaryDirectory() as directory:
        environment = {**os.environ, "GIT_INDEX_FILE": f"{directory}/index"}

        def run_git(*arguments: str, text: str = "") -> str:
            command = ["git", "-c", "core.sparseCheckout=false", *arguments]
            return subprocess.check_output(command, cwd=clone, env=environment, input=text, text=True).strip()

        run_git("read-tree", "HEAD")
        for path, content in files.items():
            blob = run_git("hash-object", "-w", "--stdin", text=content)
            run_git("update-index", "--cacheinfo", f"100644,{blob},{path}")
        tree = run_git("write-tree", "--missing-ok")
    return harness.run_git(clone, "commit-tree", tree, "-p", parent, "-m", "Change")


@functools.cache
def list_other_rules(binary: Path) -> list[str]:
    """Returns the ids of the built-in rules that are not measured, which only cost time."""
    rule_ids = (path.stem for path in (Path(__file__).parent.parent / "tribunal/rules").glob("*.yaml"))
    listing = subprocess.check_output([binary, "rules", "list"], text=True).split()
    return sorted(rule_id for rule_id in rule_ids if rule_id in listing and rule_id not in RULE_IDS)


def is_gated(binary: Path, clone: Path, mutant: Mutant) -> bool:
    base = create_commit(clone, mutant.base, "HEAD")
    head = create_commit(clone, mutant.head, base)
    with tempfile.TemporaryDirectory() as directory:
        policy = Path(directory) / "config.toml"
        policy.write_text(f"[checks]\ndisable = {json.dumps(list_other_rules(binary))}\n")
        options = ["--only", "security", "--format", "json", "--base", base, "--head", head]
        options += ["--config", str(policy), "--out-dir", f"{directory}/results"]
        process = subprocess.run([binary, "audit", *options], cwd=clone, capture_output=True, text=True, check=False)
    if process.returncode not in harness.RULING_EXIT_CODES:
        raise SystemExit(f"the audit of {mutant.label} exited {process.returncode}:\n{process.stderr[-2000:]}")
    issues = json.loads(process.stdout)["issues"]
    return any(issue["ruleId"] in RULE_IDS and issue["disposition"] in ("block", "elevate") for issue in issues)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--mutants", type=int, default=20, metavar="N", help="sample N mutants of each application")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--wrong", action="store_true", help="list the mutants that do not gate")
    options = parser.parse_args()
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["operator"]
    operators = [Operator(**entry) for entry in entries]

    rows = []
    for clone in options.clones:
        own_operators = [operator for operator in operators if operator.repository.split("/")[1] == clone.name]
        if not own_operators:
            raise SystemExit(f"route_mutants.toml has no operator for a repository named {clone.name}")
        mutants = [mutant for operator in own_operators for mutant in list_mutants(clone, operator)]
        sample = random.Random(options.seed).sample(mutants, min(options.mutants, len(mutants)))
        missed = [mutant for mutant in sample if not is_gated(options.binary.resolve(), clone, mutant)]
        for mutant in missed if options.wrong else []:
            print(f"missed {clone.name} {mutant.label}", flush=True)
        commit = harness.run_git(clone, "rev-parse", "--short=9", "HEAD")
        rows.append((f"{own_operators[0].repository} at {commit}", len(sample), len(sample) - len(missed)))
    rows.append(("all", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    harness.print_table(
        ["Application", "Mutants", "Gated"],
        [(name, count, f"{gated} ({gated / max(count, 1):.0%})") for name, count, gated in rows],
    )


if __name__ == "__main__":
    main()
