#!/usr/bin/env bash
# Rules on what Semgrep, Bandit, Ruff and ESLint really write.
set -euo pipefail
live="${TRIBUNAL_LIVE:-$PWD/target/live}/scanners"
mkdir -p "$live"

if [ ! -x "$live/python/bin/semgrep" ]; then
    python3 -m venv "$live/python"
    "$live/python/bin/pip" install --quiet --no-compile semgrep==1.190.0 'bandit[sarif]==1.9.4' ruff==0.17.8
fi
export SCANNER_NODE_MODULES="$live/node_modules"
[ -x "$SCANNER_NODE_MODULES/.bin/eslint" ] || npm install --silent --no-audit --no-fund --prefix "$live" \
    eslint@10.17.0 @microsoft/eslint-formatter-sarif@3.1.0 eslint-formatter-rdjson@1.0.6

PATH="$live/python/bin:$SCANNER_NODE_MODULES/.bin:$PATH" cargo test --test cli -- --ignored consensus::
