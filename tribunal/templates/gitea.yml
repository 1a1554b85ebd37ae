# Reviews each pull request and sets the commit status `tribunal`, which is the one check to require.
# It runs from the base branch and checks out only that. The change's code runs in the sandbox of the
# `tests` job, which is given no secret.
name: Tribunal

on:
  pull_request_target:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled, closed]
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [created, edited]
  issue_comment:
    types: [created, edited, deleted]

permissions:
  contents: read

env:
  # observe: comment only. advise: blocks fail the status. enforce: elevations also keep it pending.
  TRIBUNAL_MODE: observe
  # insert: source

jobs:
  tests:
    if: github.event_name == 'pull_request_target' && !contains(github.event.action, 'label') && github.event.action != 'closed'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    concurrency:
      group: tribunal-tests-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # insert: install
      - name: Set up the sandbox
        run: apt-get update && apt-get install --yes bubblewrap
      # insert: dependencies
      - name: Run the tests on head and base
        env:
          NUMBER: ${{ github.event.pull_request.number }}
          BASE: origin/${{ github.base_ref }}
        run: |
          git fetch origin "refs/pull/$NUMBER/head"
          tribunal audit --base "$BASE" --head FETCH_HEAD --full --only dynamic-verification \
            --out-dir "$RUNNER_TEMP/tests" || [[ $? =~ ^[13]$ ]]
      - uses: actions/upload-artifact@v3
        with:
          name: tribunal-tests
          path: ${{ runner.temp }}/tests

  audit:
    needs: tests
    if: ${{ !cancelled() && needs.tests.result != 'skipped' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # insert: install
      - uses: actions/download-artifact@v3
        continue-on-error: true
        with:
          name: tribunal-tests
          path: ${{ runner.temp }}/tests
      - name: Review and publish
        env:
          GITEA_TOKEN: ${{ secrets.TRIBUNAL_TOKEN }}
          # insert: keys
        run: tribunal audit --pr auto --full --publish --test-results "$RUNNER_TEMP/tests" || [[ $? =~ ^[13]$ ]]
      - uses: actions/upload-artifact@v3
        with:
          name: tribunal-results
          path: tribunal-results

  # Runs on every event, so that a push or a new base branch invalidates the previous status.
  gate:
    if: github.event.pull_request || github.event.issue.pull_request
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # insert: install
      - name: Weigh labels, reviews and waivers
        env:
          GITEA_TOKEN: ${{ secrets.TRIBUNAL_TOKEN }}
        run: tribunal gate --publish || [[ $? =~ ^[13]$ ]]
