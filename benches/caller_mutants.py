"""Mutates real applications, and counts how many broken callers and queries in loops gate.

Mutants are chosen with regular expressions and a fixed seed, independently of Tribunal's resolver:

- `rename` and `parameter` rename a method or add a required parameter, and leave its callers. The name is declared
  once in the repository, and another file uses it as a member.
- `shared` does either to a method whose name several types declare. Another file uses the name as a member, and
  mentions this type and none of the others.
- `loop` wraps a call of a function from another file, whose body runs a query, in a loop over one argument.

No compiler confirms a mutant, so some that are missed break nothing. `--wrong` lists them.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import harness

KINDS = ("rename", "parameter", "shared", "loop")
EXCLUDED_PATH = re.compile(
    r"(^|/)(\w*[tT]ests?|spec|e2e|vendor|migrat\w+|alembic|scripts?|examples?|docs?|static|public|generated|tools)/"
    r"|[._](test|spec|min|d|pb)\.|[Tt]ests?\.\w+$|management/"
)
KEYWORDS = {"if", "for", "while", "switch", "catch", "constructor", "initialize", "function", "return", "new"}
TYPE_DECLARATION = re.compile(
    r"^[\w ]*?\b(?:class|module|interface|trait|object|impl(?:<.*?>)?(?: \S+ for)?) (?:\w+::)*([A-Z]\w*)", re.MULTILINE
)


@dataclass(frozen=True)
class Language:
    extensions: tuple[str, ...]
    # Matches a method's declaration up to the end of the group `name`, or up to where a first parameter can go.
    method: str
    parameter: str
    query: str
    loop: str
    item: str = "item"


LANGUAGES = {
    "python": Language(
        (".py",),
        r"^    (?:async )?def (?P<name>[a-z]\w*)\((?:self|cls)\b",
        ", added_parameter",
        r"\.objects\.(get|filter)\(.*(get|first|count|exists)|objects\.get\(|session\.(execute|scalars?|query|get)\(",
        "for item in items:\n{indent}    {statement}",
    ),
    "javascript": Language(
        (".js", ".ts", ".tsx"),
        r"^(?:  |    |\t)(?:(?:public|static|async) )*(?P<name>[a-z]\w*)\((?=[^\n]*\{$)",
        "addedParameter, ",
        r"\.(findOne|findAll|findByPk|findUnique|findFirst|findMany|selectFrom|getRow|getAll|getCell)\(",
        "for (const item of items) {{ {statement} }}",
    ),
    "go": Language(
        (".go",),
        r"^func \(\w+ \*?(?P<owner>\w+)\) (?P<name>\w+)\(",
        "addedParameter int, ",
        r"\.(Query|QueryRow|QueryContext|QueryRowContext|First|Find)\([^)]",
        "for _, item := range items {{ {statement} }}",
    ),
    "java": Language(
        (".java",),
        r"^\s+public (?:[\w<>\[\],.?]+ )+(?P<name>[a-z]\w*)\(",
        "int addedParameter, ",
        r"(Repository|Mapper|Dao)\.(find|select|count|get)\w*\(|\.(getResultList|getSingleResult|executeQuery)\(",
        "for (var item : items) {{ {statement} }}",
    ),
    "rust": Language(
        (".rs",),
        r"^    pub(?:\(\w+\))? (?:async )?fn (?P<name>\w+)\(&(?:mut )?self\b",
        ", added_parameter: u8",
        r"\.(first|load|get_result|fetch_one|fetch_all|fetch_optional|query_row)(::<.*>)?\(\S",
        "for item in items {{ {statement} }}",
    ),
    "ruby": Language(
        (".rb",),
        r"^\s+def (?:self\.)?(?P<name>[a-z]\w*[?!]?)(?:\(|$)",
        "added_parameter, ",
        r"\bfind_by\w*\(|\b[A-Z]\w+\.find\(|\bwhere\(.*\.(first|count|exists\?|pluck|to_a)",
        "items.each do |item|\n{indent}  {statement}\n{indent}end",
    ),
    "php": Language(
        (".php",),
        r"^\s+public (?:static )?function (?P<name>[a-z]\w*)\(",
        "$addedParameter, ",
        r"->(first|find|findOneBy|findBy|getResult|getOneOrNullResult)\(",
        "foreach ($items as $item) {{ {statement} }}",
        "$item",
    ),
    "csharp": Language(
        (".cs",),
        r"^\s+public (?:[\w<>\[\],.?]+ )+(?P<name>[A-Z]\w*)\((?!this )",
        "int addedParameter, ",
        r"\.(FirstOrDefault|SingleOrDefault|ToList|ToArray|Find|Count|Any)Async\(",
        "foreach (var item in items) {{ {statement} }}",
    ),
    "kotlin": Language(
        (".kt",),
        r"^(?:  |    )(?:(?:open|suspend|internal) )*fun (?P<name>[a-z]\w*)\(",
        "addedParameter: Int, ",
        r"[rR]epository\.(find|count|exists|get)\w*\(|Table\s*\.select",
        "for (item in items) {{ {statement} }}",
    ),
}
FUNCTION = re.compile(
    r"^(?P<indent>[ \t]*)(?:[\w<>\[\],.?()*]+ )*?(?:self\.)?(?P<name>\w+)\((?!.*(;|=>.*)$)[^\n]*\n"
    r"(?P<body>(?:(?P=indent)[ \t)][^\n]*\n|(?P=indent)\{\n|\n){1,40})",
    re.MULTILINE,
)
ASSIGNED_CALL = re.compile(
    r"^(?P<indent>[ \t]+)(?P<start>[\w$<>\[\], ]+ :?= (?:await )?[\w$.:>-]*?(?P<name>\w+)\()(?P<arguments>[^()\n]+)"
    r"(?P<end>\)(?:\.await)?\??;?)$",
    re.MULTILINE,
)
CONTEXT_ARGUMENT = re.compile(r"ctx|context|conn|\bdb\b|session|request|\bc\b|[=:{}\[\]\"']", re.IGNORECASE)


@dataclass(frozen=True)
class Mutant:
    kind: str
    path: str
    text: str
    description: str


def read_sources(clone: Path, language: Language) -> dict[str, str]:
    paths = harness.run_git(clone, "ls-files").splitlines()
    paths = [path for path in paths if path.endswith(language.extensions) and not EXCLUDED_PATH.search(path)]
    if paths:
        harness.run_git(clone, "checkout-index", "--force", "--", *paths)
    return {path: (clone / path).read_text(errors="replace") for path in paths if (clone / path).is_file()}


def find_owner(text: str, declaration: re.Match[str]) -> str:
    owners = TYPE_DECLARATION.findall(text, 0, declaration.start())
    return declaration.groupdict().get("owner") or (owners[-1] if owners else "")


def add_parameter(text: str, declaration: re.Match[str], language: Language) -> str:
    before, after = text[: declaration.end()], text[declaration.end() :]
    if declaration.end() == declaration.end("name"):
        before, after = f"{before}(", f"){after}"
    return before + (language.parameter.removesuffix(", ") if after.startswith(")") else language.parameter) + after


def list_caller_mutants(sources: Mapping[str, str], language: Language) -> Iterator[Mutant]:
    declarations = defaultdict(list)
    user_paths = defaultdict(list)
    for path, text in sources.items():
        for declaration in re.finditer(language.method, text, re.MULTILINE):
            if declaration["name"] not in KEYWORDS:
                declarations[declaration["name"]].append((path, declaration, find_owner(text, declaration)))
        call_suffix = "" if ".rb" in language.extensions else r"\("
        for name in set(re.findall(rf"[\w)\]](?:\.|->)(\w+[?!]?){call_suffix}", text)):
            user_paths[name].append(path)

    for name, namesakes in declarations.items():
        owners = {owner for _, _, owner in namesakes}
        for index, (path, declaration, owner) in enumerate(namesakes):
            users = [user for user in user_paths[name] if user != path]
            if len(namesakes) > 1:
                users = [user for user in users if owners & set(re.findall(r"\w+", sources[user])) == {owner}]
            if not users or not owner or len(owners) < len(namesakes):
                continue
            text, start = sources[path], declaration.start("name")
            texts = {"rename": f"{text[:start]}renamed_{text[start:]}"}
            texts["parameter"] = add_parameter(text, declaration, language)
            for kind in texts if len(namesakes) == 1 else [KINDS[(len(name) + index) % 2]]:
                description = f"{kind} {owner}.{name}, used in {users[0]}"
                yield Mutant(kind if len(namesakes) == 1 else "shared", path, texts[kind], description)


def list_loop_mutants(sources: Mapping[str, str], language: Language) -> Iterator[Mutant]:
    declaring_paths = defaultdict(list)
    other_names = set()
    for path, text in sources.items():
        for function in FUNCTION.finditer(text):
            declaring_paths[function["name"]].append(path)
            if not re.search(language.query, function["body"]) or re.search(language.query, f".{function['name']}(x"):
                other_names.add(function["name"])

    for path, text in sources.items():
        for call in ASSIGNED_CALL.finditer(text):
            helper_paths = declaring_paths[call["name"]]
            arguments = call["arguments"].split(", ")
            indexes = [index for index, argument in enumerate(arguments) if not CONTEXT_ARGUMENT.search(argument)]
            if not helper_paths or call["name"] in other_names or path in helper_paths or not indexes:
                continue
            arguments[indexes[-1]] = language.item
            statement = call["start"] + ", ".join(arguments) + call["end"]
            loop = language.loop.format(indent=call["indent"], statement=statement)
            mutated_text = text[: call.start("start")] + loop + text[call.end() :]
            yield Mutant("loop", path, mutated_text, f"{statement} in {helper_paths[0]}")


def audit_mutant(binary: Path, clone: Path, mutant: Mutant) -> str:
    """Returns the strongest disposition that the rules for `mutant` give it."""
    (clone / mutant.path).write_text(mutant.text)
    harness.run_git(clone, "update-index", "--", mutant.path)
    commit = harness.run_git(clone, "commit-tree", harness.run_git(clone, "write-tree"), "-p", "HEAD", "-m", "Change")
    harness.run_git(clone, "reset", "--quiet", "--no-refresh", "HEAD", "--", mutant.path)

    persona, suffix = ("performance", "-in-loop") if mutant.kind == "loop" else ("api-compatibility", "-caller")
    command = [str(binary), "audit", "--only", persona, "--format", "json", "--base", "HEAD", "--head", commit]
    process = subprocess.run(command, cwd=clone, check=False, capture_output=True, text=True)
    if process.returncode not in harness.RULING_EXIT_CODES:
        raise SystemExit(f"{' '.join(command)} exited {process.returncode}:\n{process.stderr[-2000:]}")
    issues = json.loads(process.stdout)["issues"]
    dispositions = {issue["disposition"] for issue in issues if issue["ruleId"].endswith(suffix)}
    return next((disposition for disposition in ("block", "elevate", "note") if disposition in dispositions), "missed")


def format_row(name: str, outcomes: Counter[tuple[str, str]], kinds: Sequence[str]) -> list[str]:
    cells = [name]
    for kind in kinds:
        total = sum(count for (own_kind, _), count in outcomes.items() if own_kind == kind)
        blocked_count = outcomes[kind, "block"]
        cells.append(f"{blocked_count + outcomes[kind, 'elevate']} of {total} ({blocked_count} block)")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("applications", nargs="+", metavar="LANGUAGE:CLONE", help=f"one of {', '.join(LANGUAGES)}")
    parser.add_argument("--count", type=int, default=10, help="mutants of each kind for each application")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--wrong", action="store_true", help="list the mutants that do not gate")
    options = parser.parse_args()

    rows = []
    all_outcomes: Counter[tuple[str, str]] = Counter()
    for application in options.applications:
        language_name, repository = application.split(":", 1)
        language = LANGUAGES[language_name]
        with tempfile.TemporaryDirectory() as directory:
            clone = Path(directory)
            harness.run_git(Path(repository), "clone", "--quiet", "--shared", "--no-checkout", ".", directory)
            harness.run_git(clone, "read-tree", "HEAD")
            sources = read_sources(clone, language)
            mutants = [*list_caller_mutants(sources, language), *list_loop_mutants(sources, language)]
            outcomes: Counter[tuple[str, str]] = Counter()
            for kind in options.kinds:
                candidates = [mutant for mutant in mutants if mutant.kind == kind]
                random.Random(kind).shuffle(candidates)
                for mutant in candidates[: options.count]:
                    outcome = audit_mutant(options.binary.resolve(), clone, mutant)
                    outcomes[kind, outcome] += 1
                    if options.wrong and outcome in ("note", "missed"):
                        print(
                            f"{Path(repository).name} {kind} {outcome} {mutant.path}: {mutant.description}", flush=True
                        )
            name = f"{Path(repository).name} at {harness.run_git(clone, 'rev-parse', '--short=9', 'HEAD')}"
        rows.append(format_row(name, outcomes, options.kinds))
        all_outcomes += outcomes
    harness.print_table(["Application", *options.kinds], [*rows, format_row("all", all_outcomes, options.kinds)])


if __name__ == "__main__":
    main()
