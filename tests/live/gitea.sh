#!/usr/bin/env bash
# Runs the forge suite against a real Gitea. Arguments are test filters.
#
# Another script may source this one and call start_gitea. The server then runs until that script
# exits, and tests/cli/forges/gitea.rs finds it through the TRIBUNAL_TEST_GITEA_* variables.
set -euo pipefail

start_gitea() {
    local tools port account
    mkdir -p "${TRIBUNAL_LIVE:=target/live}"
    tools=$(cd "$TRIBUNAL_LIVE" && pwd)/gitea
    [ -x "$tools/bin/gitea" ] || micromamba create -q -y -p "$tools" -c conda-forge gitea=1.25.5

    gitea_home=$(mktemp -d)
    gitea_pid=
    trap stop_gitea EXIT
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    export TRIBUNAL_TEST_GITEA_URL=http://127.0.0.1:$port

    # Gitea refuses to run as root, and another user may not reach the cache folder.
    cp "$tools/bin/gitea" "$gitea_home/gitea"
    local user gitea=()
    user=$(id -un)
    if [ "$(id -u)" = 0 ]; then
        user=nobody
        gitea=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    fi
    gitea+=(env -i -C "$gitea_home" "HOME=$gitea_home" "USER=$user" PATH=/usr/local/bin:/usr/bin:/bin)
    gitea+=("$gitea_home/gitea" -c "$gitea_home/app.ini")
    cat >"$gitea_home/app.ini" <<INI
RUN_USER = $user
WORK_PATH = $gitea_home
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
ROOT_URL = $TRIBUNAL_TEST_GITEA_URL/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
[repository]
DISABLE_MIGRATIONS = true
[log]
LEVEL = Warn
INI
    [ "$(id -u)" != 0 ] || chown -R 65534:65534 "$gitea_home"

    "${gitea[@]}" migrate >/dev/null
    for account in gate author reviewer visitor; do
        "${gitea[@]}" admin user create --username "$account" --email "$account@example.invalid" \
            --random-password --must-change-password=false >/dev/null
        export_token "$account" "$account" all
    done
    export_token issues_only gate read:user,read:repository,write:issue
    export_token code_only gate read:user,write:repository,read:issue

    "${gitea[@]}" web >"$gitea_home/log" 2>&1 &
    gitea_pid=$!
    for _ in $(seq 300); do
        curl --noproxy '*' -fs -o /dev/null "$TRIBUNAL_TEST_GITEA_URL/api/healthz" && return
        sleep 0.2
    done
    cat "$gitea_home/log" >&2
    return 1
}

# export_token NAME ACCOUNT SCOPES
export_token() {
    local token
    token=$("${gitea[@]}" admin user generate-access-token -t "$1" -u "$2" --scopes "$3" --raw)
    export "TRIBUNAL_TEST_GITEA_${1^^}=$token"
}

stop_gitea() {
    if [ -n "$gitea_pid" ]; then
        kill "$gitea_pid" || true
        wait "$gitea_pid" || true
    fi
    rm -rf "$gitea_home"
}

if [ "${BASH_SOURCE[0]}" = "$0" ]; then
    start_gitea
    cargo test --test cli -- --ignored --test-threads=4 "${@:-forges::}" --skip each_event_starts_the_right_jobs
fi
