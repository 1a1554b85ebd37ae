#!/usr/bin/env python3
"""Scores the built-in checks on an OWASP Benchmark whose own identifiers are renamed.

The helpers are on base, and one change adds the test cases. A case is positive when its file has a blocking or
elevated issue with the case's CWE. The score is the true positive rate minus the false positive rate.
"""

import csv
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import harness
from renaming import Renamer

INJECTION_CATEGORIES = {
    "cmdi", "codeinj", "deserialization", "ldapi", "pathtraver", "redirect", "sqli", "xpathi", "xss", "xxe",
}  # fmt: skip
RESOURCE_SUFFIXES = {".ini", ".properties", ".xml"}


@dataclass(frozen=True)
class Corpus:
    base: dict[str, str]
    head: dict[str, str]
    paths_by_case: dict[str, str]


@dataclass(frozen=True)
class Result:
    name: str
    path: str
    is_vulnerable: bool
    is_gated: bool


def remove_benchmark_names(text: str) -> str:
    """Replaces what `Renamer` cannot: the root package, whose prefix ESAPI shares, and names in string literals."""
    text = text.replace("passwordFile", "outputFile").replace("rememberMe", "cookieLabel")
    text = re.sub(r"org[./]owasp[./]benchmark", "application", text)
    return re.sub(r"(?:/benchmark)?/[a-z]+-(\d\d)/", r"/route-\1/", text)


def load_corpus(checkout: Path) -> Corpus:
    is_java = (checkout / "pom.xml").exists()
    source_root = "src/main/java/" if is_java else ""
    source_globs = ["**/*.java"] if is_java else ["helpers/*.py", "testcode/*.py"]
    sources = {
        remove_benchmark_names(path.relative_to(checkout / source_root).as_posix()): remove_benchmark_names(
            path.read_text()
        )
        for source_glob in source_globs
        for path in (checkout / source_root).glob(source_glob)
    }
    helper_paths = {path for path in sources if "testcode/" not in path}
    renamer = Renamer(sources, helper_paths)

    corpus = Corpus({}, {}, {})
    for path, source in sources.items():
        new_path = source_root + renamer.rename_path(path)
        (corpus.base if path in helper_paths else corpus.head)[new_path] = renamer.rename_source(path, source)
        corpus.paths_by_case[Path(path).stem] = new_path
    for resource in checkout.glob("src/main/resources/*" if is_java else "helpers/resources/*"):
        if resource.suffix in RESOURCE_SUFFIXES:
            new_path = renamer.rename_text(resource.relative_to(checkout).as_posix())
            corpus.base[new_path] = renamer.rename_text(remove_benchmark_names(resource.read_text(errors="replace")))
    return corpus


def audit_cases(binary: Path, checkout: Path, sample_interval: int) -> dict[str, list[Result]]:
    corpus = load_corpus(checkout)
    _, *rows = csv.reader(next(checkout.glob("expectedresults*.csv")).read_text().splitlines())
    rows = rows[::sample_interval]
    case_paths = [corpus.paths_by_case[name] for name, *_ in rows]
    with harness.create_repository(corpus.base, {path: corpus.head[path] for path in case_paths}) as directory:
        gated = {(issue["filePath"], issue["cwe"]) for issue in harness.find_gating_issues(binary, directory)}

    results = defaultdict(list)
    for (name, category, label, cwe), path in zip(rows, case_paths):
        results[category].append(Result(name, path, label == "true", (path, f"CWE-{cwe}") in gated))
    return dict(sorted(results.items()))


def compute_rates(results: list[Result]) -> tuple[float, float]:
    """Returns the true and false positive rates. A rate is 0 when `results` has no case with its label."""
    true_positive_rate, false_positive_rate = (
        statistics.mean([result.is_gated for result in results if result.is_vulnerable == label] or [0])
        for label in (True, False)
    )
    return true_positive_rate, false_positive_rate


def format_row(name: str, groups: list[list[Result]]) -> list[object]:
    """Formats the mean of the rates of `groups`."""
    true_positive_rate, false_positive_rate = map(statistics.mean, zip(*map(compute_rates, groups)))
    rates = (true_positive_rate, false_positive_rate, true_positive_rate - false_positive_rate)
    return [name, sum(map(len, groups)), *(f"{rate:.2f}" for rate in rates)]


def main() -> None:
    parser = harness.create_corpus_parser(__doc__, "a checkout of BenchmarkJava or BenchmarkPython")
    arguments = parser.parse_args()
    by_category = audit_cases(arguments.binary.resolve(), arguments.corpus, arguments.every)

    rows = [format_row(category, [results]) for category, results in by_category.items()]
    injection_groups = [results for category, results in by_category.items() if category in INJECTION_CATEGORIES]
    for name, groups in (("injection", injection_groups), ("overall", list(by_category.values()))):
        rows.append(format_row(f"{name}, mean of categories", groups))
        rows.append(format_row(f"{name}, all cases", [[result for results in groups for result in results]]))
    harness.print_table(["category", "cases", "TPR", "FPR", "score"], rows)

    if arguments.wrong:
        for category, results in by_category.items():
            for result in results:
                if result.is_vulnerable != result.is_gated:
                    print("missed" if result.is_vulnerable else "wrongly gated", category, result.name, result.path)


if __name__ == "__main__":
    main()
