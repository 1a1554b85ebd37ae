#!/usr/bin/env bash
# Walks the review loop on a real Gitea. The tests start their own scripted model servers.
set -euo pipefail

# shellcheck source=tests/live/gitea.sh
source "$(dirname "$0")/gitea.sh"
start_gitea
cargo test --test cli -- --ignored --test-threads=4 review_loop::
