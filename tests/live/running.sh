#!/usr/bin/env bash
# The sandbox, and real test runners inside it.
set -euo pipefail

TRIBUNAL_RUNNERS="$(realpath -m "${TRIBUNAL_LIVE:-target/live}")/runners"
export TRIBUNAL_RUNNERS
mkdir -p "$TRIBUNAL_RUNNERS"

command -v bwrap >/dev/null || { apt-get update -qq && apt-get install -y -qq bubblewrap; }
[ -d "$TRIBUNAL_RUNNERS/python/pytest" ] ||
  python3 -m pip install --quiet --target "$TRIBUNAL_RUNNERS/python" pytest==9.2.0
[ -x "$TRIBUNAL_RUNNERS/node/node_modules/.bin/vitest" ] ||
  npm install --silent --no-audit --no-fund --prefix "$TRIBUNAL_RUNNERS/node" jest@30.5.2 vitest@5.1.2 mocha@12.0.3
if ! command -v go >/dev/null; then
  [ -x "$TRIBUNAL_RUNNERS/go/bin/go" ] || micromamba create --quiet --yes -p "$TRIBUNAL_RUNNERS/go" -c conda-forge go-nocgo
  PATH="$PATH:$TRIBUNAL_RUNNERS/go/bin"
fi
# The tests have a home folder of their own, where a version manager's shim would find no Python.
PATH="$(python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'):$PATH"

cargo test --test cli -- --ignored --test-threads 2 dynamic::
