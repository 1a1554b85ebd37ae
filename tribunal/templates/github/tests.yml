# Runs the pull request's tests. This is the only place where its code runs, so it holds no secret
# and cannot write. When it ends, tribunal-gate.yml reviews the change and sets the status.
name: Tribunal tests
# The number tells tribunal-gate.yml which pull request this is when several have the same branch.
run-name: >-
  ${{ (github.event_name == 'pull_request' && !contains(github.event.action, 'label') && github.event.action != 'closed'
  && (github.event.action != 'edited' || github.event.changes.base)) && 'Tribunal audit' || 'Tribunal gate' }}
  ${{ github.event.pull_request.number }}

# A fork's labels and reviews arrive with a token that cannot write. Here they only trigger tribunal-gate.yml.
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited, labeled, unlabeled, closed]
  pull_request_review:
    types: [submitted, dismissed]
  pull_request_review_comment:
    types: [created, edited, deleted]

permissions: {}

env:
  # insert: source

jobs:
  tests:
    if: >-
      github.event_name == 'pull_request' && !contains(github.event.action, 'label') && github.event.action != 'closed'
      && (github.event.action != 'edited' || github.event.changes.base)
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
    concurrency:
      group: tribunal-tests-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      # insert: install
      - name: Set up the sandbox
        run: |
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      # insert: dependencies
      - name: Run the tests on head and base
        env:
          BASE: origin/${{ github.base_ref }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: >-
          tribunal audit --base "$BASE" --head "$HEAD" --full --only dynamic-verification
          --out-dir "$RUNNER_TEMP/tests" || [[ $? =~ ^[13]$ ]]
      - uses: actions/upload-artifact@v7
        with:
          name: tribunal-tests
          path: ${{ runner.temp }}/tests
          overwrite: true
