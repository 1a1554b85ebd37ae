#!/usr/bin/env python3
"""Times the commands that call a forge, against the Gitea from tests/live/gitea.sh.

Gitea accounts for most of the time.

Usage: source tests/live/gitea.sh; start_gitea; benches/forge.py BINARY
"""

import json
import os
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import harness
from commands import generate_sources

REVIEWER_PERSONA = """---
command: [sh, -c, 'cat "$1" >/dev/null; echo "$0"', '{"findings": []}', '{diff}']
---
"""
COMMANDS = [
    "audit --pr 1",
    "audit --pr 1 --publish",
    "publish --pr 1",
    "gate --pr 1",
    "gate --pr 1 --publish",
    "review --pr 1 --publish",
    "watch --once",
    "ledger sync",
]


def post_json(url: str, token: str, body: dict[str, str]) -> None:
    headers = {"Authorization": f"token {token}", "Content-Type": "application/json"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.open(urllib.request.Request(url, json.dumps(body).encode(), headers)).close()


def measure_commands(binary: Path, file_count: int) -> Iterator[list[str]]:
    base_url = os.environ["TRIBUNAL_TEST_GITEA_URL"]
    token = os.environ["TRIBUNAL_TEST_GITEA_GATE"]
    name = f"bench-{file_count}-{os.getpid()}"
    with (
        harness.create_repository(generate_sources(file_count, 20), generate_sources(file_count, 24)) as directory,
        tempfile.TemporaryDirectory() as home,
    ):
        harness.write_files(Path(home), {"tribunal/personas/own.md": REVIEWER_PERSONA})
        post_json(f"{base_url}/api/v1/user/repos", token, {"name": name, "default_branch": "main"})
        harness.run_git(directory, "remote", "add", "origin", f"{base_url}/gate/{name}.git")
        harness.run_git(
            directory, "-c", f"http.extraHeader=Authorization: token {token}", "push", "origin", "main", "change"
        )
        # Gitea processes a push asynchronously.
        time.sleep(5)
        post_json(
            f"{base_url}/api/v1/repos/gate/{name}/pulls", token, {"head": "change", "base": "main", "title": "Change"}
        )
        env = {"GITEA_URL": base_url, "GITEA_TOKEN": token, "XDG_CONFIG_HOME": home, "XDG_STATE_HOME": home}
        for command in COMMANDS:
            measurement = harness.measure_median([binary, *command.split()], directory, 5, env=env)
            yield [
                f"`{command}`",
                str(file_count),
                harness.format_duration(measurement.seconds),
                harness.format_duration(measurement.cpu_seconds),
            ]


if __name__ == "__main__":
    rows = (row for file_count in (6, 200) for row in measure_commands(Path(sys.argv[1]).resolve(), file_count))
    harness.print_table(["command", "changed files", "time", "CPU"], rows)
