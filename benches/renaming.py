"""Replaces the identifiers that a Java or Python corpus declares with neutral ones, and removes its comments.

A member is renamed only on a receiver that the corpus declares, so a library method with the same name is kept.
The scanner is lexical: it handles the syntax of the benchmark corpora, not the whole of either language.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

WORD = re.compile(r"\b[A-Za-z_]\w*")
STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
JAVA_TOKEN = re.compile(
    rf"(?P<comment>//[^\n]*|/\*.*?\*/)|(?P<literal>{STRING}|@\w+\((?:{STRING}|[^)])*\))|(?P<word>\w+)|\S", re.DOTALL
)
PYTHON_TOKEN = re.compile(
    r"(?P<comment>#[^\n]*)"
    r"""|(?P<template>f(?P<quote>['"])(?!(?P=quote){2})(?:\\.|\{\{|\{[^{}]*\}|[^\\{\n])*?(?P=quote))"""
    rf"""|(?P<literal>[rb]?(?:'{{3}}.*?'{{3}}|"{{3}}.*?"{{3}}|{STRING}))|(?P<word>\w+)|\S""",
    re.DOTALL,
)
JAVA_DECLARATION = re.compile(r"(\w+|(?<=[\w?>])>|\])\s+([A-Za-z_]\w*)(?=\s*[=;,):(])")
JAVA_NON_TYPES = {"return", "new", "throw", "throws", "else", "case", "instanceof", "extends", "implements"}
PYTHON_DECLARATION = re.compile(
    r"^\s*([\w, ]+?)(?:: [\w.]+)? *=(?!=)|\bfor (.+?) in\b|\bas (\w+)|\bdef (\w+\(.*\))", re.MULTILINE
)
# The runtime or a framework looks these up by name.
RESERVED_NAME = re.compile(
    r"__\w+__|self|main|serialVersionUID|toString|equals|hashCode|do(Get|Post|Filter)|init|destroy"
    r"|context(Initialized|Destroyed)|evaluate|parseExpression|mapRow"
)


@dataclass(frozen=True)
class Declarations:
    types: set[str]
    # Functions, fields, parameters and local variables.
    values: set[str]
    library_imports: set[str]
    # Contains no comments, and its literals are empty.
    code: str


def strip_java_comments(source: str) -> str:
    return JAVA_TOKEN.sub(lambda token: "" if token["comment"] else token[0], source)


def find_declarations(path: str, source: str, namespaces: set[str]) -> Declarations:
    is_java = path.endswith(".java")
    token_pattern = JAVA_TOKEN if is_java else PYTHON_TOKEN
    replacements = {"comment": "", "literal": '""', "template": '""'}
    code = token_pattern.sub(lambda token: replacements.get(token.lastgroup or "", token[0]), source)

    imports = [WORD.findall(line) for line in re.findall(r"^\s*(?:import|from) (.*)", code, re.MULTILINE)]
    if is_java:
        values = {name for prefix, name in JAVA_DECLARATION.findall(code) if prefix not in JAVA_NON_TYPES}
        library_imports = {words[-1] for words in imports if words[0] not in namespaces}
    else:
        targets = " ".join(target for groups in PYTHON_DECLARATION.findall(code) for target in groups)
        values = set(WORD.findall(re.sub(r": [\w.]+", "", targets)))
        library_imports = {word for words in imports if words[0] not in namespaces for word in words} - namespaces

    types = set(re.findall(r"(?<!\.)\b(?:class|interface|enum) (\w+)", code))
    return Declarations(types, {name for name in values if not RESERVED_NAME.fullmatch(name)}, library_imports, code)


def create_neutral_name(name: str, number: int) -> str:
    """Returns a name in the letter case of `name`, which tells types, constants and variables apart."""
    return f"NAME_{number}" if name.isupper() else f"Type{number}" if name[0].isupper() else f"name{number}"


class Renamer:
    """Renames a corpus. Paths are relative to the source root, and `shared_paths` are the files that others import."""

    def __init__(self, sources: Mapping[str, str], shared_paths: set[str]) -> None:
        self.namespaces = {part for path in sources for part in PurePosixPath(path).with_suffix("").parts}
        self.declarations = {path: find_declarations(path, source, self.namespaces) for path, source in sources.items()}
        self.owners = self.namespaces.union(*(file.types for file in self.declarations.values()))
        self.shared_values = set[str]().union(*(self.declarations[path].values for path in shared_paths))

        names = self.owners.union(*(file.values for file in self.declarations.values()))
        self.new_names = {name: create_neutral_name(name, number) for number, name in enumerate(sorted(names))}
        self.packages = {".".join(PurePosixPath(path).parent.parts) for path in sources}
        self.text_names = {name for name in self.owners if name[0].isupper()} | self.packages

    def rename_path(self, path: str) -> str:
        return WORD.sub(lambda word: self.new_names[word[0]] if word[0] in self.owners else word[0], path)

    def rename_text(self, text: str) -> str:
        """Renames the types and packages in a string literal or a resource file, which reflection may load."""

        def rename_qualified_name(match: re.Match[str]) -> str:
            parts = match[0].split(".")
            prefixes = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
            return self.rename_path(match[0]) if any(prefix in self.text_names for prefix in prefixes) else match[0]

        return re.sub(r"\b\w+(?:\.\w+)*", rename_qualified_name, text)

    def rename_source(self, path: str, source: str) -> str:
        file = self.declarations[path]
        is_java = path.endswith(".java")
        if is_java:
            typed_names = re.findall(r"(\w+)(?:\[\])?\s+(?=(\w+)\s*[=;,):])", file.code)
            values = file.values
        else:
            typed_names = [(root, name) for name, root in re.findall(r"(\w+) = (\w+)\.", file.code)]
            imports = " ".join(re.findall(r"^\s*from .* import (.*)", file.code, re.MULTILINE))
            values = file.values | self.shared_values.intersection(WORD.findall(imports))
        instances = {"this", "self"} | {name for type_name, name in typed_names if type_name in self.owners}

        def rename_code(code: str) -> str:
            previous_tokens = ["", "", "", ""]
            is_receiver_declared = False
            parenthesis_depth = 0

            def rename_word(word: str, is_assigned: bool) -> str:
                nonlocal is_receiver_declared
                if previous_tokens[-1] == ".":
                    is_new_instance = previous_tokens[-4] in self.owners and previous_tokens[-3:-1] == ["(", ")"]
                    has_declared_receiver = is_new_instance or (previous_tokens[-2] != ")" and is_receiver_declared)
                    is_member = word in self.owners or word in self.shared_values or (is_java and word in values)
                    is_declared = has_declared_receiver and is_member
                else:
                    is_keyword_argument = not is_java and parenthesis_depth > 0 and is_assigned
                    is_library_name = is_keyword_argument or word in file.library_imports
                    is_declared = (word in values or word in self.owners) and not is_library_name

                is_receiver_declared = word in instances or (is_declared and word in self.owners)
                return self.new_names[word] if is_declared else word

            def rename_token(token: re.Match[str]) -> str:
                nonlocal parenthesis_depth
                text = token[0]
                match token.lastgroup:
                    case "comment":
                        return ""
                    case "word":
                        text = rename_word(text, is_assigned=bool(re.match(r" *=[^=]", code[token.end() :][:8])))
                    case "literal":
                        text = self.rename_text(text)
                    case "template":
                        parts = enumerate(re.split(r"(?<!\{)(\{[^{}]*\})", text))
                        text = "".join(
                            rename_code(part) if index % 2 else self.rename_text(part) for index, part in parts
                        )
                parenthesis_depth += (text == "(") - (text == ")")
                previous_tokens.append(token[0])
                return text

            return (JAVA_TOKEN if is_java else PYTHON_TOKEN).sub(rename_token, code)

        return rename_code(source)
