"""Misspells the imports of real applications, and counts how many of the mutants gate.

Regular expressions choose the mutants, so the choice is independent of Tribunal's resolver. With `--false-alarms`,
every source file is instead presented unchanged as newly written, and each report is printed for inspection.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness

RULE_IDS = ("unresolved-import", "undeclared-package")
KINDS = ("module", "name", "package")
LANGUAGES = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte"), "javascript"),
    **dict.fromkeys((".java", ".kt"), "java"),
    ".cs": "csharp",
    ".go": "go",
    ".php": "php",
    ".py": "python",
    ".rb": "ruby",
    ".rs": "rust",
}
NON_PRODUCT_PATH = re.compile(
    r"(^|/)(tests?|\w+Test|testFixtures|__\w+__|spec|testdata|fixtures|e2e|cypress|benches|benchmarks|examples?|samples?"
    r"|demos?|docs?|vendor|third_party|node_modules|dist)/|(^|/)(test_|conftest|tests?\.)|[._](test|spec|min)s?\.|Tests/"
)

# Each pattern matches an unconditional import. `word` is misspelled, and `{own}` matches the project's own roots.
JS_SOURCE = r"""(?:^(?:import|export|\}) ?[^\n'"]*|^(?:const|let|var) [^\n'"]*= require\()['"]"""
JS_LOCAL = r"(?:\.\.?|@|~|\$lib)/"
PATTERNS = {
    "python": {
        "module": r"^(?:from|import) (?:\.+|(?:{own})\.)(?:\w+\.)*(?P<word>\w+)(?= |$)",
        "name": r"^from (?:\.[\w.]*|(?:{own})(?:\.\w+)*) import (?:\(\s*)?(?P<word>\w+)",
        "package": r"^(?:from|import) (?!(?:{own}|__future__)\b)(?P<word>\w+)",
    },
    "javascript": {
        "module": JS_SOURCE + JS_LOCAL + r"""(?:[^'"\n]*/)?(?P<word>\w+)[^/'"\n]*['"]""",
        "name": r"""^(?:import (?:type )?|const )\{\s*(?:type )?(?P<word>\w+)[^}]*\} (?:from |= require\()['"]"""
        + JS_LOCAL,
        "package": JS_SOURCE + r"(?:@[\w-]+/|node:)?(?P<word>\w+)",
    },
    "go": {
        "module": r'^(?:\t|import )(?:\w+ )?"(?:{own})/(?:[^"\n]*/)?(?P<word>\w+)"$',
        "name": r'^\t"(?:{own})/(?:[^"\n]*/)?(?P<package>\w+)"$[\s\S]*?^[^/"\n]*?[ \t(*](?P=package)\.(?P<word>[A-Z]\w+)',
        "package": r'^(?:\t|import )(?:\w+ )?"(?!{own})(?:[\w.]+\.\w+/(?:[\w-]+/)?)?(?P<word>\w+)(?:[-/][^"\n]*)?"$',
    },
    "java": {
        "module": r"^import (?:{own})\.(?:[a-z]\w*\.)*(?P<word>[a-z]\w*)\.[A-Z]",
        "name": r"^import (?:{own})\.(?:[a-z]\w*\.)*(?P<word>[A-Z]\w*)",
        "package": r"^import (?!{own})[a-z]+\.(?P<word>[a-z]\w*)\.",
    },
    "rust": {
        "module": r"^(?:pub )?(?:mod (?=\w+;)|use (?:crate|super)::(?=\w+::))(?P<word>\w+)",
        "name": r"^use (?:crate|super)::(?:\w+::)*(?:\{\s*)?(?P<word>\w+)[,;}]",
        "package": r"^use (?!(?:crate|super|self)\b)(?P<word>[a-z]\w+)::",
    },
    "ruby": {
        "module": r"""^require_relative ['"](?:[^'"\n]*/)?(?P<word>\w+)""",
        "package": r"""^require ['"](?P<word>\w+)""",
    },
    "php": {
        "module": r"^use (?:{own})\\(?:\w+\\)*(?P<word>\w+)\\\w+;",
        "name": r"^use (?:{own})\\(?:\w+\\)*(?P<word>\w+);",
        "package": r"^use (?!(?:{own})\\)(?P<word>\w+)\\",
    },
    "csharp": {
        "module": r"^using (?:{own})\.(?:\w+\.)*(?P<word>\w+);",
        "package": r"^using (?!(?:{own})\b)(?P<word>\w+)[.;]",
    },
}
OWN_ROOT_PATTERNS = {
    "go": r"^module (\S+)",
    "java": r"^package (\w+\.\w+)",
    "php": r"^namespace (\w+)",
    "csharp": r"^namespace (\w+)",
}


@dataclass(frozen=True)
class Mutant:
    path: str
    base_text: str
    head_text: str
    description: str


def run_git_bytes(repository: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(["git", *arguments], cwd=repository, input=stdin, check=True, capture_output=True).stdout


def read_sources(repository: Path) -> dict[str, str]:
    """Returns the text of each product source file and `go.mod` at HEAD."""
    entries = [line.split("\t") for line in harness.run_git(repository, "ls-tree", "-r", "HEAD").splitlines()]
    blob_ids = {
        path: metadata.split()[2]
        for metadata, path in entries
        if metadata.startswith("100")
        and (Path(path).suffix in LANGUAGES or path.endswith("go.mod"))
        and not NON_PRODUCT_PATH.search(path)
    }
    output = run_git_bytes(repository, "cat-file", "--batch", stdin="\n".join(blob_ids.values()).encode())
    sources, offset = {}, 0
    for path in blob_ids:
        start = output.index(b"\n", offset) + 1
        header = output[offset:start].split()
        offset = start if header[1] == b"missing" else start + int(header[2]) + 1
        sources[path] = output[start : offset - 1].decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return sources


def commit_texts(repository: Path, parent: str, texts: Mapping[str, str]) -> str:
    """Returns a new commit on `parent` that has `texts`, without a working tree."""
    stream = [f"commit refs/heads/mutant\ncommitter bench <bench@example.invalid> 0 +0000\ndata 0\nfrom {parent}\n"]
    stream += [f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n" for path, text in texts.items()]
    run_git_bytes(repository, "fast-import", "--quiet", "--force", stdin="".join(stream).encode())
    return harness.run_git(repository, "rev-parse", "mutant")


def audit_texts(binary: Path, repository: Path, base: Mapping[str, str], head: Mapping[str, str]) -> list[Any]:
    """Returns the gating import issues of the change from HEAD with `base` to HEAD with `head`."""
    base_commit = commit_texts(repository, harness.run_git(repository, "rev-parse", "HEAD"), base)
    head_commit = commit_texts(repository, base_commit, head)
    arguments = ["--only", "api-compatibility", "--format", "json", "--base", base_commit, "--head", head_commit]
    process = subprocess.run([binary, "audit", *arguments], cwd=repository, check=False, capture_output=True, text=True)
    if process.returncode not in harness.RULING_EXIT_CODES:
        raise SystemExit(f"the audit exited {process.returncode}:\n{process.stderr[-2000:]}")
    issues = json.loads(process.stdout)["issues"]
    return [issue for issue in issues if issue["ruleId"] in RULE_IDS and issue["disposition"] in ("block", "elevate")]


def build_own_pattern(language: str, sources: Mapping[str, str]) -> str:
    """Returns a regular expression for the names with which the project's own imports start."""
    if language == "python":
        packages = {Path(path).parent for path in sources if path.endswith("/__init__.py")}
        roots = {package.name for package in packages if packages.isdisjoint(package.parents)}
    else:
        pattern = re.compile(OWN_ROOT_PATTERNS.get(language, "(?!)"), re.MULTILINE)
        counts = Counter(root for text in sources.values() for root in pattern.findall(text))
        roots = {root for root, count in counts.items() if count * 10 >= counts.total()}
    return "|".join(map(re.escape, sorted(roots))) or "(?!)"


def misspell_word(word: str, generator: random.Random) -> str:
    """Drops, doubles or transposes a character after the first."""
    index = generator.randrange(1, len(word) - 1)
    start, character, following, end = (word[:index], word[index], word[index + 1], word[index + 2 :])
    return start + generator.choice([following, character * 2 + following, following + character]) + end


def generate_mutants(sources: Mapping[str, str], language: str, kind: str, seed: int) -> Iterator[Mutant]:
    """Yields at most one mutant for each file, in random order. The misspelled word is in no source file."""
    pattern = PATTERNS[language].get(kind, "(?!)").replace("{own}", build_own_pattern(language, sources))
    known_words = {word.lower() for text in sources.values() for word in re.findall(r"\w+", text)}
    generator = random.Random(seed)
    paths = [path for path in sources if LANGUAGES.get(Path(path).suffix) == language]
    for path in generator.sample(paths, len(paths)):
        text = sources[path]
        matches = [match for match in re.finditer(pattern, text, re.MULTILINE) if len(match["word"]) > 3]
        if not matches:
            continue
        match = generator.choice(matches)
        misspelled = misspell_word(match["word"], generator)
        if misspelled.lower() not in known_words:
            # An invented name is spelled the same way at each use.
            uses = text[match.end() :]
            uses = re.sub(rf"(?<![\w/.-]){match['word']}\b", misspelled, uses) if kind == "name" else uses
            head_text = text[: match.start("word")] + misspelled + text[match.end("word") : match.end()] + uses
            # Go names what it imports at each use, so base lacks the package's import.
            is_use = "package" in match.groupdict()
            base_text = text[: match.start()] + text[text.index("\n", match.start()) :] if is_use else text
            line = head_text.splitlines()[head_text.count("\n", 0, match.start("word"))]
            yield Mutant(path, base_text, head_text, f"{misspelled} in `{line.strip()[:120]}`")


def measure_mutants(options: argparse.Namespace, repository: Path, sources: Mapping[str, str]) -> Iterator[list[Any]]:
    """Yields the language, and the counts of gated and of all mutants for each kind. Prints each miss."""
    file_counts = Counter(LANGUAGES.get(Path(path).suffix, "") for path in sources)
    for language in sorted(name for name, count in file_counts.items() if name and count * 5 >= len(sources)):
        row: list[Any] = [language]
        for kind in KINDS:
            candidates = generate_mutants(sources, language, kind, options.seed)
            mutants = [mutant for _, mutant in zip(range(options.mutants), candidates, strict=False)]
            base = {mutant.path: mutant.base_text for mutant in mutants}
            head = {mutant.path: mutant.head_text for mutant in mutants}
            issues = audit_texts(options.binary.resolve(), repository, base, head) if mutants else []
            missed = [mutant for mutant in mutants if all(issue["filePath"] != mutant.path for issue in issues)]
            for mutant in missed:
                print(f"{repository.name} missed {kind} {mutant.path}: {mutant.description}", flush=True)
            row.append((len(mutants) - len(missed), len(mutants)))
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("clones", type=Path, nargs="+", help="clones, which are not modified")
    parser.add_argument("--mutants", type=int, default=20, help="the number of each kind in each language")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--false-alarms", action="store_true", help="present every source file as newly written")
    options = parser.parse_args()

    rows: list[list[Any]] = []
    for clone in options.clones:
        with tempfile.TemporaryDirectory() as directory:
            repository = Path(directory) / clone.name
            harness.run_git(Path(directory), "clone", "--shared", "--no-checkout", str(clone.resolve()), clone.name)
            sources = read_sources(repository)
            label = f"{clone.name} at {harness.run_git(repository, 'rev-parse', '--short=9', 'HEAD')}"
            if options.false_alarms:
                head = {path: text for path, text in sources.items() if Path(path).suffix in LANGUAGES}
                issues = audit_texts(options.binary.resolve(), repository, dict.fromkeys(head, ""), head)
                for issue in issues:
                    location = f"{issue['filePath']}:{issue['startLine']}"
                    print(f"{clone.name} {issue['disposition']} {location} {issue['description']}", flush=True)
                counts = Counter(issue["disposition"] for issue in issues)
                rows.append([label, len(head), counts["block"], counts["elevate"]])
            else:
                for language, *results in measure_mutants(options, repository, sources):
                    total = tuple(map(sum, zip(*results, strict=True)))
                    rows.append([label, language, *(f"{gated}/{count}" for gated, count in [*results, total])])

    print()
    headings = ["Files", "Blocking", "Elevating"] if options.false_alarms else ["Language", *KINDS, "all"]
    harness.print_table(["Repository", *headings], rows)


if __name__ == "__main__":
    main()
