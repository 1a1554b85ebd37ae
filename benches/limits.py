#!/usr/bin/env python3
"""Runs Tribunal on inputs far larger than real ones, under a memory limit and a timeout.

Usage: benches/limits.py BINARY [WORD]    runs the cases whose name contains WORD
"""

import json
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import harness

RESOURCE_LIMIT_PREFIX = ["timeout", "--signal=KILL", "60", "prlimit", f"--data={4 << 30}"]
NESTING_DEPTH = 100_000
Files = dict[str, str]


@dataclass(frozen=True)
class Case:
    name: str
    head_files: Callable[[], Files] = dict
    untracked_files: Callable[[], Files] = dict
    base_files: Callable[[], Files] = dict
    arguments: list[str] = field(default_factory=lambda: ["audit", "--base", "main", "--head", "HEAD"])


def generate_module(module_index: int) -> str:
    return "".join(f"def step_{module_index}_{index}(value):\n    return value + {index}\n\n\n" for index in range(10))


def generate_patch(file_count: int, line_count: int) -> str:
    body = "".join(f"+line {index} of a file that only exists to be long\n" for index in range(line_count))
    header = "diff --git a/{0} b/{0}\nnew file mode 100644\n--- /dev/null\n+++ b/{0}\n@@ -0,0 +1,{1} @@\n"
    return "".join(header.format(f"f{index}.txt", line_count) + body for index in range(file_count))


def build_verdict_files(extra: str) -> Files:
    fields = json.dumps({"agentPersona": "other", "verdict": "APPROVE", "confidenceScore": 0.9, "findings": []})
    return {"verdicts/other.json": f'{fields[:-1]}, "extra": {extra}}}'}


def generate_credentials(count: int) -> str:
    return "".join(f'password_{index} = "Zq{index * 7919:08d}xK{index * 104729:010x}Tw"\n' for index in range(count))


def generate_rows(seed: int) -> str:
    rng = random.Random(seed)
    return "".join(f"{rng.randrange(100)}\n" for _ in range(200_000))


NESTED_EXPRESSION = "(" * NESTING_DEPTH + "1" + ")" * NESTING_DEPTH
CASES = [
    Case("5,000 files", lambda: {f"src/m{index}.py": generate_module(index) for index in range(5000)}),
    Case(
        "5,000 files deleted or moved",
        lambda: (
            {f"src/m{index}.py": "" for index in range(5000)}
            | {f"lib/m{index}.py": generate_module(index) for index in range(2500)}
        ),
        base_files=lambda: {f"src/m{index}.py": generate_module(index) for index in range(5000)},
    ),
    Case("100 MB of source", lambda: {f"src/m{index}.py": generate_module(index) * 50 for index in range(4000)}),
    Case("25,000 files", lambda: {f"src/m{index}.py": f"x = {index}\n" for index in range(25_000)}),
    Case(
        "200 MB diff",
        untracked_files=lambda: {"big.patch": generate_patch(100, 42_000)},
        arguments=["audit", "--diff", "big.patch"],
    ),
    Case(
        "100 MB diff",
        untracked_files=lambda: {"big.patch": generate_patch(50, 42_000)},
        arguments=["audit", "--diff", "big.patch"],
    ),
    Case("5 MB line", lambda: {"app.js": "var a=f(b);" * 480_000}),
    Case("3 MB line", lambda: {"app.js": "var a=f(b);" * 280_000}),
    Case(
        "100,000 lines reordered",
        lambda: {"data.txt": "".join(f"{index * 7919 % 100_000}\n" for index in range(100_000))},
        base_files=lambda: {"data.txt": "".join(f"{index}\n" for index in range(100_000))},
    ),
    Case(
        "200,000 regenerated lines",
        base_files=lambda: {"data.csv": generate_rows(1)},
        head_files=lambda: {"data.csv": generate_rows(2)},
    ),
    Case("20,000 credentials", lambda: {"settings.py": generate_credentials(20_000)}),
    Case("Python nested 100,000 deep", lambda: {"deep.py": f"x = {NESTED_EXPRESSION}\n"}),
    Case("TypeScript nested 100,000 deep", lambda: {"deep.ts": f"export const x = {NESTED_EXPRESSION};\n"}),
    Case("Go nested 100,000 deep", lambda: {"deep.go": f"package deep\nvar X = {NESTED_EXPRESSION}\n"}),
    Case("Java nested 100,000 deep", lambda: {"Deep.java": f"class Deep {{ int x = {NESTED_EXPRESSION}; }}\n"}),
    Case("Rust nested 100,000 deep", lambda: {"deep.rs": f"pub const X: u8 = {NESTED_EXPRESSION};\n"}),
    Case("Ruby nested 100,000 deep", lambda: {"deep.rb": f"x = {NESTED_EXPRESSION}\n"}),
    Case("lock file nested 100,000 deep", lambda: {"package-lock.json": "[" * NESTING_DEPTH + "]" * NESTING_DEPTH}),
    Case(
        "workflow nested 100,000 deep",
        lambda: {".github/workflows/ci.yml": "on: " + "[" * NESTING_DEPTH + "]" * NESTING_DEPTH},
    ),
    Case(
        "OpenAPI nested 100,000 deep",
        lambda: {"openapi.yaml": "openapi: 3.0.0\npaths: " + "[" * NESTING_DEPTH + "]" * NESTING_DEPTH},
        base_files=lambda: {"openapi.yaml": "openapi: 3.0.0\npaths: {}\n"},
    ),
    Case(
        "verdict nested 100,000 deep",
        untracked_files=lambda: build_verdict_files("[" * NESTING_DEPTH + "]" * NESTING_DEPTH),
        arguments=["consensus", "verdicts"],
    ),
    Case(
        "200 MB verdict",
        untracked_files=lambda: build_verdict_files(f'"{"x" * 200_000_000}"'),
        arguments=["consensus", "verdicts"],
    ),
    Case(
        "policy nested 100,000 deep",
        untracked_files=lambda: {"deep.toml": "exclude = " + "[" * NESTING_DEPTH + "]" * NESTING_DEPTH},
        arguments=["audit", "--config", "deep.toml"],
    ),
]
OUTCOME_BY_EXIT_CODE = {0: "approved", 1: "blocked", 2: "rejected", 3: "elevated"}


def measure_cases(binary: Path, cases: list[Case], crashed_cases: list[str]) -> Iterator[list[str]]:
    for case in cases:
        with harness.create_repository(case.base_files(), case.head_files()) as directory:
            harness.write_files(directory, case.untracked_files())
            measurement = harness.run_command([*RESOURCE_LIMIT_PREFIX, binary, *case.arguments], directory)
        if measurement.exit_code not in OUTCOME_BY_EXIT_CODE:
            crashed_cases.append(case.name)
        reasons = [line for line in measurement.output.splitlines() if line.startswith(("  - ", "error:"))] or [""]
        outcome = OUTCOME_BY_EXIT_CODE.get(measurement.exit_code, f"CRASHED ({measurement.exit_code})")
        result = f"{outcome}: {reasons[0].removeprefix('  - ')[:110]}"
        yield [case.name, harness.format_duration(measurement.seconds), f"{measurement.megabytes:.0f} MB", result]


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    name_filter = "".join(sys.argv[2:])
    crashed_cases: list[str] = []
    harness.print_table(
        ["input", "time", "memory", "result"],
        measure_cases(binary, [case for case in CASES if name_filter in case.name], crashed_cases),
    )
    sys.exit(f"crashed or timed out on: {', '.join(crashed_cases)}" if crashed_cases else 0)


if __name__ == "__main__":
    main()
