"""Shared benchmark utilities: temporary repositories, process timing and Markdown tables."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]
RULING_EXIT_CODES = (0, 1, 3)


@dataclass(frozen=True)
class Measurement:
    exit_code: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run_command(command: Command, cwd: Path, env: Mapping[str, str] | None = None) -> Measurement:
    """Runs `command` and measures it. `megabytes` is the peak RSS of its largest process, as GNU time reports it."""
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as peak_rss_file:
        # A child forked from here would report this script's RSS as its peak.
        timed_command = ["time", "--quiet", "--format=%M", f"--output={peak_rss_file.name}", *map(str, command)]
        start_time = time.perf_counter()
        process = subprocess.Popen(
            timed_command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        _, wait_status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start_time
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        output.seek(0)
        text = output.read().decode(errors="replace")
        return Measurement(
            process.returncode, seconds, usage.ru_utime + usage.ru_stime, int(peak_rss_file.read()) / 1024, text
        )


def measure_medians(
    commands: Sequence[Command],
    cwd: Path,
    run_count: int,
    allowed_exit_codes: Sequence[int] = RULING_EXIT_CODES,
    env: Mapping[str, str] | None = None,
) -> list[Measurement]:
    """Returns each command's median run by wall time. Runs are interleaved, so system load affects all equally.

    The first iteration is a warm-up. An exit code outside `allowed_exit_codes` stops the benchmark.
    """
    iterations = [[run_command(command, cwd, env) for command in commands] for _ in range(run_count + 1)]
    for iteration in iterations:
        for command, result in zip(commands, iteration):
            if result.exit_code not in allowed_exit_codes:
                raise SystemExit(f"{' '.join(map(str, command))} exited {result.exit_code}:\n{result.output[-2000:]}")
    return [
        sorted(measurements, key=lambda result: result.seconds)[(run_count - 1) // 2]
        for measurements in zip(*iterations[1:])
    ]


def measure_median(
    command: Command,
    cwd: Path,
    run_count: int = 11,
    allowed_exit_codes: Sequence[int] = RULING_EXIT_CODES,
    env: Mapping[str, str] | None = None,
) -> Measurement:
    return measure_medians([command], cwd, run_count, allowed_exit_codes, env)[0]


def run_git(repository: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    process = subprocess.run(["git", *identity, *arguments], cwd=repository, check=True, capture_output=True, text=True)
    return process.stdout.strip()


def write_files(directory: Path, files: Mapping[str, str]) -> None:
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(content)


def commit_files(repository: Path, files: Mapping[str, str]) -> None:
    write_files(repository, files)
    run_git(repository, "add", "--all")
    run_git(repository, "commit", "--quiet", "--allow-empty", "--message=Change")


@contextmanager
def create_repository(base: Mapping[str, str], head: Mapping[str, str]) -> Iterator[Path]:
    """Creates a temporary repository with `base` on `main` and `head` on the checked-out branch `change`."""
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        run_git(directory, "init", "--quiet", "--initial-branch=main")
        commit_files(directory, base)
        run_git(directory, "checkout", "--quiet", "-b", "change")
        commit_files(directory, head)
        yield directory


def create_corpus_parser(description: str | None, corpus_help: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("binary", type=Path)
    parser.add_argument("corpus", type=Path, help=corpus_help)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="audit only every Nth case")
    parser.add_argument("--wrong", action="store_true", help="list the missed and the wrongly gated cases")
    return parser


def find_gating_issues(binary: Path, repository: Path, persona: str = "security") -> list[Any]:
    """Returns the persona's blocking and elevated issues for a repository from `create_repository`."""
    command = [str(binary), "audit", "--only", persona, "--format", "json", "--base", "main", "--head", "HEAD"]
    process = subprocess.run(command, cwd=repository, check=False, capture_output=True, text=True)
    if process.returncode not in RULING_EXIT_CODES:
        raise SystemExit(f"{' '.join(command)} exited {process.returncode}:\n{process.stderr[-2000:]}")
    return [issue for issue in json.loads(process.stdout)["issues"] if issue["disposition"] in ("block", "elevate")]


def format_duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, flushing each row as soon as `rows` yields it."""
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
