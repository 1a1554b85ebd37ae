#!/usr/bin/env python3
"""Times each command that needs no server, end to end, on small and large inputs.

Usage: benches/commands.py BINARY [WORD]    runs the groups whose name contains WORD
"""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness

Row = list[str]
TEMPLATES = {
    "py": "def {name}(request, db):\n    key = request.args.get('{word}')\n"
    "    rows = db.execute('select * from {word} where id = ?', (key,))\n"
    "    return [row.{word} for row in rows if row.count > {number}]\n\n\n",
    "ts": "export async function {name}(ids: string[], db: Db) {{\n"
    "  const rows = await db.{word}.findMany({{ where: {{ id: {{ in: ids }} }} }});\n"
    "  return rows.filter((row) => row.count > {number}).map((row) => `${{row.{word}}}`);\n}}\n\n",
    "go": "func {name}(db *sql.DB, key string) (int, error) {{\n\tvar count int\n"
    '\terr := db.QueryRow("select count from {word} where id = $1", key).Scan(&count)\n'
    "\treturn count + {number}, err\n}}\n\n",
}
WORDS = ["".join(random.Random(seed).choices("abcdefghijklmnopqrstuvwxyz", k=7)) for seed in range(3000)]


def generate_source(file_index: int, function_count: int) -> tuple[str, str]:
    """Returns a file's path and source. The source for a smaller `function_count` is a prefix of it."""
    extension = list(TEMPLATES)[file_index % len(TEMPLATES)]
    words = [WORDS[(file_index * 31 + index) % len(WORDS)] for index in range(function_count)]
    body = "".join(
        TEMPLATES[extension].format(name=f"load_{word}_{file_index}", word=word, number=index)
        for index, word in enumerate(words)
    )
    header = "package app\n\n" if extension == "go" else ""
    return f"src/p{file_index // 100}/m{file_index}.{extension}", header + body


def generate_sources(file_count: int, function_count: int) -> dict[str, str]:
    return dict(generate_source(file_index, function_count) for file_index in range(file_count))


def measure_command(label: str, command: harness.Command, directory: Path, run_count: int = 21) -> Row:
    measurement = harness.measure_median(command, directory, run_count)
    return [
        label,
        harness.format_duration(measurement.seconds),
        harness.format_duration(measurement.cpu_seconds),
        f"{measurement.megabytes:.0f} MB",
    ]


def measure_audits(binary: Path) -> Iterator[Row]:
    for file_count, run_count in ((1, 21), (6, 21), (200, 5), (2000, 3)):
        with harness.create_repository(
            generate_sources(max(file_count, 50), 20), generate_sources(file_count, 24)
        ) as directory:
            yield measure_command(
                f"`audit`, {file_count:,} changed of 120 lines each", [binary, "audit"], directory, run_count
            )
            if file_count == 6:
                (directory / ".git/change.patch").write_text(harness.run_git(directory, "diff", "main") + "\n")
                yield measure_command("`audit --diff`, 6", [binary, "audit", "--diff", ".git/change.patch"], directory)
                yield measure_command("`consensus` on that audit", [binary, "consensus"], directory)
                yield measure_command(
                    "`audit --dry-run`, 6", [binary, "audit", "--dry-run", "--model", "openai"], directory
                )
            if file_count == 1:
                harness.run_git(directory, "reset", "--soft", "main")
                yield measure_command("`audit --staged`, 1", [binary, "audit", "--staged"], directory)


def measure_large_repository(binary: Path) -> Iterator[Row]:
    with harness.create_repository(generate_sources(100_000, 2), generate_sources(1, 3)) as directory:
        harness.run_git(directory, "gc", "--quiet")
        audit_command: harness.Command = [binary, "audit", "--base", "main", "--head", "HEAD"]
        yield measure_command("`audit --head`, 1 changed in 100,000 files", audit_command, directory, 5)
        yield measure_command("`audit` of the working tree, same repository", [binary, "audit"], directory, 5)
        yield measure_command("`git status` alone, same repository", ["git", "status", "--porcelain"], directory, 5)
        harness.commit_files(directory, generate_sources(1, 1))
        yield measure_command("`audit --head`, 1 function removed, with a caller search", audit_command, directory, 5)


def generate_ledger_rows(finding_count: int) -> str:
    """Returns ledger rows as JSONL. Each change has 12 defects and 5 reviewers, each of which reports 5 of them."""
    rng = random.Random(1)
    rows = []
    for change in range(finding_count // 25):
        defects = [(rng.randrange(4), rng.randrange(1, 900), rng.sample(WORDS, 24)) for _ in range(12)]
        for reviewer in rng.sample(range(20), 5):
            for file, line, words in rng.sample(defects, 5):
                finding = {"filePath": f"src/m{file}.py", "lineRange": f"L{line}", "severity": "MAJOR"}
                finding |= {"ruleId": f"rule-{line % 50}", "description": " ".join(rng.sample(words, 16))}
                outcome = rng.choice(["fixed", "fixed", "declined", "refuted", "unanswered"])
                date = f"2026-{change % 12 + 1:02}-{change % 28 + 1:02}"
                rows.append(
                    {"change": change, "agentPersona": f"r{reviewer}", "outcome": outcome, "at": date} | finding
                )
    return "".join(json.dumps(row) + "\n" for row in rows)


def measure_ledger_commands(binary: Path) -> Iterator[Row]:
    for finding_count, run_count in ((1000, 11), (10_000, 5), (100_000, 3)):
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            harness.write_files(directory, {"rows.jsonl": generate_ledger_rows(finding_count)})
            import_command: harness.Command = [
                "sh",
                "-c",
                'rm -f l.db; exec "$0" ledger import rows.jsonl --ledger l.db',
                binary,
            ]
            yield measure_command(f"`ledger import`, {finding_count:,} findings", import_command, directory, run_count)
            for command in ("ledger export", "scorecard", "calibrate"):
                arguments: harness.Command = [binary, *command.split(), "--ledger", "l.db"]
                yield measure_command(f"`{command}`, {finding_count:,}", arguments, directory, run_count)


def measure_small_commands(binary: Path) -> Iterator[Row]:
    with harness.create_repository(generate_sources(50, 20), generate_sources(1, 24)) as directory:
        harness.run_command([binary, "audit"], directory)
        commands = ["--version", "personas", "rules list", "rules test", "init", "doctor", "completions bash", "man"]
        harness.write_files(directory, {"other.toml": "[consensus]\nblock = 0.9\n"})
        for command in ["replay tribunal-results --config other.toml", *commands]:
            yield measure_command(f"`{command}`", [binary, *command.split()], directory, 11)


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    name_filter = "".join(sys.argv[2:])
    all_groups = {
        "audits": measure_audits,
        "large_repository": measure_large_repository,
        "ledgers": measure_ledger_commands,
        "small_commands": measure_small_commands,
    }
    groups = [group for name, group in all_groups.items() if name_filter in name]
    harness.print_table(["command", "time", "CPU", "memory"], (row for group in groups for row in group(binary)))


if __name__ == "__main__":
    main()
