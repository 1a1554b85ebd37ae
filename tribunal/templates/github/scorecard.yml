# Each week, syncs the outcomes of the findings and scores the reviewers.
name: Tribunal scorecard

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions: {}

env:
  # insert: source

jobs:
  scorecard:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      # insert: install
      - name: Judge, sync and score
        env:
          GITHUB_TOKEN: ${{ github.token }}
          # insert: keys
        run: |
          # The judge needs a model. Without one, the replies alone are scored.
          tribunal judge --full --publish || echo "::warning::The judge did not finish."
          tribunal ledger sync --full
          tribunal scorecard --format markdown >> "$GITHUB_STEP_SUMMARY"
          tribunal scorecard --format html > "$RUNNER_TEMP/scorecard.html"
      - uses: actions/upload-artifact@v7
        with:
          name: tribunal-scorecard
          path: ${{ runner.temp }}/scorecard.html
