"""Reads the old/new cases and their expected results from the tests of five compatibility checkers."""

import ast
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Files = dict[str, str]
ANY_SYMBOL = "*"


@dataclass(frozen=True)
class Case:
    name: str
    old: Files
    new: Files
    # Qualified names of the broken symbols. If a corpus labels only the pair, this is {ANY_SYMBOL} or empty.
    broken_symbols: frozenset[str]
    is_labelled_by_symbol: bool = False


def build_pair_case(name: str, old: Files, new: Files, is_breaking: bool) -> Case:
    return Case(name, old, new, frozenset([ANY_SYMBOL] if is_breaking else []))


def load_cargo_semver_checks_cases(root: Path) -> Iterator[Case]:
    """Yields one case per test crate. An item is broken if it is in the snapshot of a major-version lint."""
    broken_symbols: dict[str, set[str]] = defaultdict(set)
    for lint in (root / "src/lints").glob("*.ron"):
        snapshot = root / f"test_outputs/query_execution/{lint.stem}.snap"
        if "required_update: Major" not in lint.read_text() or not snapshot.exists():
            continue
        for crate, results in re.findall(r'test_crates/([^/]+)/": \[\n(.*?)\n  \]', snapshot.read_text(), re.DOTALL):
            for result in results.split("\n    },")[:-1]:
                path = re.search(r'^      "path": List\(\[(.*?)\]', result, re.DOTALL | re.MULTILINE)
                name = re.search(r'"(?:name|export_name|feature)": String\("(.*?)"', result)
                parts = re.findall(r'String\("(.*?)"\)', path[1])[1:] if path else [name[1] if name else lint.stem]
                broken_symbols[crate].add(".".join(parts))

    def read_crate_files(directory: Path) -> Files:
        sources = {
            str(path.relative_to(directory)): path.read_text()
            for path in directory.rglob("*")
            if path.suffix in (".rs", ".toml")
        }
        # Remove `publish = false`, so that the crates are checked as published libraries.
        return {path: text.replace("publish = false\n", "") for path, text in sources.items()}

    for old in sorted(root.glob("test_crates/*/old")):
        crate = old.parent
        yield Case(
            crate.name,
            read_crate_files(old),
            read_crate_files(crate / "new"),
            frozenset(broken_symbols[crate.name]),
            is_labelled_by_symbol=True,
        )


def load_griffe_cases(root: Path) -> Iterator[Case]:
    """Yields two cases per row of griffe's breakage table: as a module, and behind a re-export."""
    tree = ast.parse(next(root.rglob("tests/test_diff.py")).read_text())
    manifest = {"pyproject.toml": '[build-system]\n[project]\nname = "package"\n'}
    for row in ast.walk(tree):
        match row:
            case ast.Tuple([ast.Constant(str(old)), ast.Constant(str(new)), ast.List(breakages)]):
                export = "from ._a import a\n__all__ = ['a']\n"
                direct_versions = [{**manifest, "package/__init__.py": code + "\n"} for code in (old, new)]
                reexported_versions = [
                    {
                        **manifest,
                        "package/__init__.py": code and export,
                        "package/_a.py": code + "\n",
                    }
                    for code in (old, new)
                ]
                yield build_pair_case(f"{old!r} to {new!r}", direct_versions[0], direct_versions[1], bool(breakages))
                yield build_pair_case(
                    f"{old!r} to {new!r}, re-exported",
                    reexported_versions[0],
                    reexported_versions[1],
                    bool(breakages),
                )


def load_apidiff_cases(root: Path) -> Iterator[Case]:
    """Yields one case per test file. A top-level name is broken if an `// i` comment names it or a member."""
    for path in sorted(root.glob("apidiff/testdata/*.go")):
        texts = {"old": "", "new": ""}
        sides = ["old", "new"]
        broken_symbols = set()
        for line in path.read_text().splitlines(keepends=True):
            if marker := re.fullmatch(r"// (old|new|both)", line.strip()):
                sides = ["old", "new"] if marker[1] == "both" else [marker[1]]
            elif label := re.match(r"// ([ic]) (?:.*method set of )?[(*]*(\w+)", line.strip()):
                broken_symbols |= {label[2]} if label[1] == "i" else set()
            else:
                texts |= {side: texts[side] + line for side in sides}
        old, new = ({"go.mod": "module example.com/p\n", "p.go": text} for text in texts.values())
        yield Case(path.name, old, new, frozenset(broken_symbols), is_labelled_by_symbol=True)


def split_java_source(source: str) -> Files:
    """Splits `source` into one file per top-level type, each in the most recently declared package."""
    files = {"pom.xml": "<project><scm></scm></project>\n"}
    package = ""
    modifiers = r"(?:@(?!interface)[\w.]+(?:\([^)]*\))?\s+)*(?:[a-z-]+[ \t]+)*?"
    pattern = rf"^(?:package\s+([\w.]+)|(module)\s|{modifiers}(?:class|@?interface|enum|record)\s+(\w+))"
    declarations = list(re.finditer(pattern, source, re.MULTILINE))
    for declaration, end in zip(declarations, [match.start() for match in declarations[1:]] + [len(source)]):
        text = source[declaration.start() : end]
        if declaration[1]:
            package = declaration[1]
        elif declaration[2]:
            files["src/main/java/module-info.java"] = text
        else:
            path = "/".join(["src/main/java", *filter(None, package.split(".")), f"{declaration[3]}.java"])
            files[path] = (f"package {package};\n" if package else "") + text + "\n"
    return files


def load_roseau_cases(root: Path) -> Iterator[Case]:
    """Yields one case per test that compares two sources and asserts either a breaking change or none."""
    for path in sorted(root.glob("core/src/test/java/**/diff/*Test.java")):
        for name, body in re.findall(
            r"^\tvoid (\w+)\(\)[^\n]*\n(.*?)^\t}",
            path.read_text(),
            re.DOTALL | re.MULTILINE,
        ):
            literals = re.findall(r'\bv[12] = (?:"""\n(.*?)"""|"(.*?)");', body, re.DOTALL)
            texts = [textwrap.dedent(block or line).replace('\\"', '"') for block, line in literals]
            is_breaking = re.search(r"assertBCs?\(", body) is not None
            is_labelled = is_breaking or "assertNoBC(buildDiff" in body
            if len(texts) == 2 and "buildDiff(v1, v2)" in body and is_labelled and "@Disabled" not in body:
                yield build_pair_case(
                    f"{path.stem}.{name}",
                    split_java_source(texts[0]),
                    split_java_source(texts[1]),
                    is_breaking,
                )


def load_oasdiff_cases(root: Path) -> Iterator[Case]:
    """Yields one case per file pair that tests compare unedited. It is breaking if any expects ERR or WARN."""
    levels = dict(re.findall(r"Rule\((\w+Id), (\w+),", (root / "checker/rules.go").read_text()))
    tests = "".join(path.read_text() for path in sorted(root.glob("checker/*_test.go")))
    directory_by_helper = dict(re.findall(r'(\w+) += dataFileFn\("(.*?)"\)', tests))
    labels: dict[tuple[Path, Path], bool] = defaultdict(bool)
    for body in re.findall(r"^func Test.*?^}", tests, re.DOTALL | re.MULTILINE):
        path_by_variable = dict(re.findall(r'\b(s[12]), err :?= open\(((?:\w+\()?"[^"]*")', body))
        is_edited = re.search(r"\bs[12]\.Spec\b|t\.Run\(|range \[\]|tabilityLevel", body) or body.count("open(") != 2
        order = re.search(
            r"GetWithOperationsSourcesMap\(diff\.NewConfig\(\), (s[12]), (s[12])\)",
            body,
        )
        # A test that opens one file twice edits it through a helper.
        if len(set(path_by_variable.values())) != 2 or is_edited or not order:
            continue
        paths = []
        for side in order.groups():
            helper, _, name = path_by_variable[side].rpartition("(")
            paths.append(root / "data" / directory_by_helper.get(helper, "") / name.strip('"').removeprefix("../data/"))
        expected = re.sub(
            r".*(requireNoChange|NotEqual|NotContains|require\.False|require\.Nil).*",
            "",
            body,
        )
        rule_ids = re.findall(r"checker\.(\w+Id)\b", expected)
        if rule_ids or "require.Empty(t, errs" in body:
            labels[paths[0], paths[1]] |= any(levels.get(rule_id) in ("ERR", "WARN") for rule_id in rule_ids)
    for (old, new), is_breaking in sorted(labels.items()):
        name = f"{old.relative_to(root / 'data')} to {new.name}"
        yield build_pair_case(
            name,
            {f"api{old.suffix}": old.read_text()},
            {f"api{new.suffix}": new.read_text()},
            is_breaking,
        )
