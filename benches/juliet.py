#!/usr/bin/env python3
"""Scores the built-in checks on the multi-file injection cases of Juliet Java.

Each case is split into a vulnerable copy and a safe copy, in which no name or comment gives the label. The support
classes are on base. A copy is gated when one of its files has a blocking or elevated issue with the case's CWE.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import harness
from renaming import JAVA_TOKEN, strip_java_comments

# Juliet's CWE -> the CWE of the rule that detects it.
RULE_CWES = {23: 22, 36: 22, 78: 78, 80: 79, 81: 79, 83: 79, 89: 89, 90: 90, 601: 601, 643: 643}
VARIANTS = {22, 51, 52, 53, 54, 61, 66, 67, 68, 71, 72, 73, 74, 75, 81}
# A part of a case's name -> its source kind. The first match applies.
SOURCE_KINDS = {
    "getParameter": "servlet request",
    "getCookies": "servlet request",
    "getQueryString": "servlet request",
    "_tcp": "socket",
    "URLConnection": "URL connection",
    "Environment": "local: environment",
    "Propert": "local: property",
    "File": "local: file",
    "console": "local: console",
    "database": "local: database",
}
CASE_FILE_STEM = re.compile(r"(?P<name>CWE(?P<cwe>\d+)_\w+_(?P<variant>\d\d))(?:[a-e]|_base|_bad|_good\w+)")
SUPPORT_CLASSES = ["IO", *(f"AbstractTestCase{suffix}" for suffix in ("", "Base", "Servlet", "ServletBase"))]
SOURCE_ROOT = "src/main/java/application"
BATCH_SIZE = 250


@dataclass(frozen=True)
class Case:
    name: str
    cwe: int
    variant: int
    paths: list[Path]

    def get_source_kind(self) -> str:
        return next(kind for name_part, kind in SOURCE_KINDS.items() if name_part in self.name.partition("__")[2])


def list_cases(corpus: Path) -> list[Case]:
    """Returns the cases in the order of their names' digests, so that a sample does not align with the variants."""
    cases: dict[str, Case] = {}
    for path in sorted(corpus.glob("**/CWE*.java")):
        match = CASE_FILE_STEM.fullmatch(path.stem)
        if match and int(match["cwe"]) in RULE_CWES and int(match["variant"]) in VARIANTS:
            case = Case(match["name"], int(match["cwe"]), int(match["variant"]), [])
            cases.setdefault(case.name, case).paths.append(path)
    return sorted(cases.values(), key=lambda case: hashlib.sha256(case.name.encode()).digest())


def split_members(source: str) -> Iterator[str]:
    """Splits `source` after the opening brace of its class and after each member."""
    depth = start = 0
    for token in JAVA_TOKEN.finditer(source):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 1 and token[0] in ("{", "}", ";"):
            yield source[start : token.end()]
            start = token.end()
    yield source[start:]


def rename_support_classes(text: str) -> str:
    return text.replace("testcasesupport", "application.support").replace("AbstractTestCase", "AbstractHandler")


def load_support_classes(corpus: Path) -> dict[str, str]:
    """Returns the base classes, with one entry point, `process`, instead of `bad` and `good`."""
    directory = next(corpus.glob("**/testcasesupport"))
    files = {}
    for name in SUPPORT_CLASSES:
        source = strip_java_comments((directory / f"{name}.java").read_text(errors="replace"))
        source = re.sub(r"\bbad\b", "process", re.sub(r".*\bgood\(.*;", "", source))
        files[rename_support_classes(f"{SOURCE_ROOT}/support/{name}.java")] = rename_support_classes(source)
    return files


def build_copy(case: Case, index: int, is_vulnerable: bool) -> dict[str, str]:
    """Returns the files of `case` without the classes, methods and fields of the other label, in package `index`."""
    other_label = "good" if is_vulnerable else "bad"
    paths = [path for path in case.paths if not path.stem.removeprefix(case.name).startswith(f"_{other_label}")]
    new_names = {path.stem: f"Handler{index}Part{number}" for number, path in enumerate(paths)}
    # String literals in the safe code also say `bad`.
    new_names |= {"bad": "process", "good": "process"}
    removed_member = re.compile(rf"[^{{=(]*\b(?:{other_label}\w*|main)\s*[=(;]")
    labelled_name = re.compile(r"\b(?:CWE|bad|good)\w*")

    def rename_match(match: re.Match[str]) -> str:
        return new_names.setdefault(match[0], f"member{len(new_names)}")

    files = {}
    for path in paths:
        members = split_members(strip_java_comments(path.read_text(errors="replace")))
        source = "".join(member for member in members if not removed_member.match(member))
        source = re.sub(r"package [\w.]+;", f"package application.module{index};", source)
        source = rename_support_classes(labelled_name.sub(rename_match, source))
        files[f"{SOURCE_ROOT}/module{index}/{new_names[path.stem]}.java"] = source
    return files


def find_gated_cases(binary: Path, support_files: dict[str, str], cases: list[Case], is_vulnerable: bool) -> set[str]:
    """Audits the vulnerable or the safe copies of `cases`, and returns the names of those that are gated."""
    gated_names = set()
    for start in range(0, len(cases), BATCH_SIZE):
        batch = cases[start : start + BATCH_SIZE]
        copies = [build_copy(case, index, is_vulnerable) for index, case in enumerate(batch)]
        head = {path: source for files in copies for path, source in files.items()}
        with harness.create_repository(support_files, head) as directory:
            gated = {(issue["filePath"], issue["cwe"]) for issue in harness.find_gating_issues(binary, directory)}
        for case, files in zip(batch, copies):
            if any((path, f"CWE-{RULE_CWES[case.cwe]}") in gated for path in files):
                gated_names.add(case.name)
    return gated_names


def print_rates(heading: str, get_key: Callable[[Case], str], cases: list[Case], gated_names: list[set[str]]) -> None:
    names_by_key = defaultdict(set)
    for case in cases:
        names_by_key[get_key(case)].add(case.name)
    rows = (
        [key, len(names), *(f"{len(names & gated) / len(names):.1%}" for gated in gated_names)]
        for key, names in sorted(names_by_key.items())
    )
    harness.print_table([heading, "cases", "vulnerable gated", "safe gated"], rows)
    print()


def main() -> None:
    arguments = harness.create_corpus_parser(__doc__, "a checkout of the Juliet Java test suite").parse_args()
    cases = list_cases(arguments.corpus)[:: arguments.every]
    if not cases:
        raise SystemExit(f"{arguments.corpus} contains no multi-file Juliet injection case")

    support_files = load_support_classes(arguments.corpus)
    gated_vulnerable, gated_safe = (
        find_gated_cases(arguments.binary.resolve(), support_files, cases, is_vulnerable)
        for is_vulnerable in (True, False)
    )
    groupings: dict[str, Callable[[Case], str]] = {
        "CWE": lambda case: f"CWE-{case.cwe}",
        "variant": lambda case: str(case.variant),
        "source": Case.get_source_kind,
        "total": lambda _: "all",
    }
    for heading, get_key in groupings.items():
        print_rates(heading, get_key, cases, [gated_vulnerable, gated_safe])

    if arguments.wrong:
        for name in sorted({case.name for case in cases} - gated_vulnerable):
            print("missed", name)
        for name in sorted(gated_safe):
            print("wrongly gated", name)


if __name__ == "__main__":
    main()
