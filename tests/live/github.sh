#!/usr/bin/env bash
# Checks what the tests exchange with their stand-in for GitHub against GitHub's own API descriptions,
# and the conditions of the generated workflows with GitHub's own evaluator.
set -euo pipefail

mkdir -p "${TRIBUNAL_LIVE:=target/live}/github"
tools=$(cd "$TRIBUNAL_LIVE/github" && pwd)

# unpack PACKAGE PATH: one file of an npm package.
unpack() {
    [ -f "$tools/package/$2" ] || (cd "$tools" && tar xzf "$(npm pack --silent "$1")" "package/$2")
}
unpack @octokit/openapi@24.0.0 generated/api.github.com.json
unpack @octokit/graphql-schema@16.0.0 schema.graphql
[ -x "$tools/venv/bin/python" ] || python3 -m venv "$tools/venv"
"$tools/venv/bin/pip" install -q --disable-pip-version-check 'openapi-schema-validator>=0.9,<1' 'graphql-core>=3.3,<4'

npm install --silent --prefix "$tools" @actions/expressions@0.3.62
cp tests/live/conditions.mjs "$tools"
TRIBUNAL_TEST_CONDITIONS=$tools/conditions.mjs cargo test --test cli -- --ignored each_event_starts_the_right_jobs

exchanges=$(mktemp)
trap 'rm -f "$exchanges"' EXIT
TRIBUNAL_TEST_EXCHANGES=$exchanges cargo test --test cli -- forges:: --skip gitlab --skip faults
"$tools/venv/bin/python" tests/live/github_contract.py \
    "$tools/package/generated/api.github.com.json" "$tools/package/schema.graphql" "$exchanges"
