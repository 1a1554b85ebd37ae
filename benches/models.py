"""Compares the requests, cost and time of model review with open-code-review and PR-Agent, against a mock server.

Tokens are counted with tiktoken's o200k_base, so run it with a Python that has tiktoken.
"""

import argparse
import importlib
import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import harness
from model_server import (
    Request,
    Server,
    respond_with_no_findings,
    respond_with_one_blocker,
    start_server,
)

MODEL = "claude-sonnet-5-6"
# US dollars per million tokens of input, cached input and output.
PRICES = {MODEL: (2, 0.1, 10), "claude-opus-5-6": (4, 0.2, 20), "claude-haiku-5-5": (0.1, 0.01, 0.5)}
CACHE_WRITE_SURCHARGE = 0.25
MIN_CACHED_PREFIX_TOKENS = 1024
# Assumed response length, reasoning included, since no real model runs.
OUTPUT_TOKENS = 800
# Long enough for the requests of one round to overlap.
RESPONSE_DELAY_SECONDS = 1.0
# A shorter line could match a prompt by coincidence.
MIN_LINE_LENGTH = 12


@dataclass
class Change:
    repository: Path
    base: str
    head: str

    def get_diff(self) -> str:
        return harness.run_git(self.repository, "diff", "--find-renames", f"{self.base}...{self.head}") + "\n"


@dataclass
class Reviewer:
    name: str
    program: Path
    # Takes the change, the server URL and a home directory. Returns arguments and environment variables.
    build_invocation: Callable[[Change, str, Path], tuple[list[str], dict[str, str]]]

    def run_review(self, change: Change, server: Server, home: Path) -> tuple[harness.Measurement, list[Request]]:
        arguments, env = self.build_invocation(change, server.url, home)
        # The mock server is also the HTTPS proxy, so requests to any other host are rejected.
        isolation_env = {name: server.url for name in ("HTTPS_PROXY", "https_proxy")} | {"HOME": str(home)}
        measurement = harness.run_command([self.program.absolute(), *arguments], change.repository, isolation_env | env)
        if measurement.exit_code not in harness.RULING_EXIT_CODES:
            raise SystemExit(f"{self.name} exited {measurement.exit_code}:\n{measurement.output[-2000:]}")
        return measurement, server.take_requests()

    def run_cold_review(self, change: Change, server: Server) -> tuple[harness.Measurement, list[Request]]:
        with tempfile.TemporaryDirectory() as home:
            measurement, requests = self.run_review(change, server, Path(home))
        if not requests:
            raise SystemExit(f"{self.name} sent no requests:\n{measurement.output[-2000:]}")
        return measurement, requests


def build_tribunal_invocation(change: Change, url: str, home: Path) -> tuple[list[str], dict[str, str]]:
    arguments = ["audit", "--base", change.base, "--head", change.head, "--model", "anthropic"]
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "fake-key", "ANTHROPIC_AUTH_TOKEN": ""}
    return [*arguments, "--out-dir", str(home / "results")], env | {"TRIBUNAL_CACHE_DIR": str(home / "cache")}


def build_open_code_review_invocation(change: Change, url: str, _: Path) -> tuple[list[str], dict[str, str]]:
    model_env = {"OCR_LLM_URL": f"{url}/v1/messages", "OCR_LLM_TOKEN": "fake-key", "OCR_LLM_MODEL": MODEL}
    env = model_env | {"OCR_USE_ANTHROPIC": "true", "OCR_ENABLE_TELEMETRY": "0", "OCR_NO_UPDATE": "1"}
    return ["review", "--from", change.base, "--to", change.head, "--audience", "agent"], env


def build_pr_agent_invocation(change: Change, url: str, home: Path) -> tuple[list[str], dict[str, str]]:
    (home / "change.diff").write_text(change.get_diff())
    model_env = {"CONFIG__MODEL": f"anthropic/{MODEL}", "CONFIG__FALLBACK_MODELS": "[]", "ANTHROPIC__KEY": "fake-key"}
    server_env = {"ANTHROPIC_API_BASE": url, "ANTHROPIC_BASE_URL": url, "LITELLM_LOCAL_MODEL_COST_MAP": "true"}
    env = model_env | server_env | {"CONFIG__CUSTOM_MODEL_MAX_TOKENS": "200000", "OTEL__IS_ENABLED": "false"}
    return ["--diff-file", str(home / "change.diff"), "review"], env


@cache
def count_tokens(text: str) -> int:
    return len(importlib.import_module("tiktoken").get_encoding("o200k_base").encode_ordinary(text))


def estimate_cost(requests: list[Request]) -> tuple[int, float, float]:
    """Returns input tokens, input tokens with cache reads weighted 0.1, and the cost in US dollars.

    A prefix that ends at a cache breakpoint is cached for that model once its request has been responded to.
    """
    cached_since: dict[int, float] = {}
    input_tokens = 0
    weighted_tokens = 0.0
    dollars = 0.0
    for request in requests:
        prefix_hash = hash(request.body["model"])
        prefix_tokens = 0
        cache_read_tokens = 0
        breakpoint_tokens = 0
        for text, is_breakpoint in request.iter_blocks():
            prefix_hash = hash((prefix_hash, text))
            prefix_tokens += count_tokens(text)
            if cached_since.get(prefix_hash, float("inf")) <= request.received_at:
                cache_read_tokens = prefix_tokens
            if is_breakpoint and prefix_tokens >= MIN_CACHED_PREFIX_TOKENS:
                cached_since.setdefault(prefix_hash, request.responded_at)
                breakpoint_tokens = prefix_tokens
        input_price, cached_price, output_price = PRICES[request.body["model"]]
        uncached_tokens = (
            prefix_tokens - cache_read_tokens + max(breakpoint_tokens - cache_read_tokens, 0) * CACHE_WRITE_SURCHARGE
        )
        input_tokens += prefix_tokens
        weighted_tokens += prefix_tokens - cache_read_tokens * 0.9
        dollars += (
            uncached_tokens * input_price + cache_read_tokens * cached_price + OUTPUT_TOKENS * output_price
        ) / 1e6
    return input_tokens, weighted_tokens, dollars


def format_line_coverage(change: Change, requests: list[Request]) -> str:
    """Returns the fraction of the diff's added lines that are a suffix of some prompt line."""
    lines = [line[1:].strip() for line in change.get_diff().split("\n") if line[:1] == "+" and line[:4] != "+++ "]
    added_lines = [line for line in lines if len(line) >= MIN_LINE_LENGTH]
    prompt_lines = {
        line.rstrip() for request in requests for text, _ in request.iter_blocks() for line in text.split("\n")
    }
    lines_by_suffix: dict[str, list[str]] = {}
    for line in prompt_lines:
        lines_by_suffix.setdefault(line[-MIN_LINE_LENGTH:], []).append(line)
    covered_count = sum(
        any(candidate.endswith(line) for candidate in lines_by_suffix.get(line[-MIN_LINE_LENGTH:], []))
        for line in added_lines
    )
    return f"{covered_count / len(added_lines):.1%} ({covered_count} of {len(added_lines)})"


def count_rounds(requests: list[Request]) -> int:
    """Returns the length of the longest chain of sequential requests."""
    depths: list[int] = []
    for request in requests:
        previous_depths = (
            depth for depth, previous in zip(depths, requests) if previous.responded_at <= request.received_at
        )
        depths.append(max(previous_depths, default=0) + 1)
    return max(depths)


def measure_usage(change: Change, reviewer: Reviewer, server: Server) -> list[object]:
    server.responder = respond_with_one_blocker
    server.delay_seconds = RESPONSE_DELAY_SECONDS
    with tempfile.TemporaryDirectory() as home:
        _, requests = reviewer.run_review(change, server, Path(home))
        server.delay_seconds = 0
        _, rerun_requests = reviewer.run_review(change, server, Path(home))
    input_tokens, weighted_tokens, dollars = estimate_cost(requests)
    counts = [len(requests), count_rounds(requests), f"{input_tokens / 1000:.0f}k", f"{weighted_tokens / 1000:.0f}k"]
    return [reviewer.name, format_line_coverage(change, requests), *counts, f"${dollars:.3f}", len(rerun_requests)]


def measure_times(change: Change, reviewers: list[Reviewer], server: Server, run_count: int) -> Iterator[list[object]]:
    """Yields each reviewer's median times. Runs are interleaved, and the first iteration is a warm-up."""
    server.responder = respond_with_no_findings
    server.delay_seconds = 0
    iterations = [[reviewer.run_cold_review(change, server)[0] for reviewer in reviewers] for _ in range(run_count + 1)]
    for reviewer, measurements in zip(reviewers, zip(*iterations[1:])):
        wall_seconds = statistics.median(measurement.seconds for measurement in measurements)
        cpu_seconds = statistics.median(measurement.cpu_seconds for measurement in measurements)
        yield [
            reviewer.name,
            harness.format_duration(wall_seconds),
            harness.format_duration(cpu_seconds),
            f"{measurements[0].megabytes:.0f} MB",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tribunal", type=Path)
    parser.add_argument("changes", nargs="+", metavar="REPOSITORY:BASE..HEAD")
    parser.add_argument("--open-code-review", type=Path, help="its native binary, not the Node launcher")
    parser.add_argument("--pr-agent", type=Path)
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--only", choices=["usage", "time"])
    options = parser.parse_args()
    candidates = [
        Reviewer("Tribunal", options.tribunal, build_tribunal_invocation),
        Reviewer("open-code-review", options.open_code_review, build_open_code_review_invocation),
        Reviewer("PR-Agent", options.pr_agent, build_pr_agent_invocation),
    ]
    reviewers = [reviewer for reviewer in candidates if reviewer.program]
    with start_server() as server:
        for change_spec in options.changes:
            repository, commits = change_spec.rsplit(":", 1)
            change = Change(Path(repository).resolve(), *commits.split(".."))
            print(f"\n{change.repository.name} {commits}\n")
            if options.only != "time":
                headings = ["reviewer", "added lines sent", "requests", "rounds", "input tokens", "cache-weighted"]
                rows = (measure_usage(change, reviewer, server) for reviewer in reviewers)
                harness.print_table([*headings, "cost", "requests on a rerun"], rows)
            if options.only != "usage":
                print()
                harness.print_table(
                    ["reviewer", "wall", "CPU", "peak memory"], measure_times(change, reviewers, server, options.runs)
                )


if __name__ == "__main__":
    main()
