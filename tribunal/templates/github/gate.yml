# Reviews each pull request and sets the commit status `tribunal`, which is the one check to require.
# It always runs from the default branch, reads the change as git objects and never executes it.
name: Tribunal gate

on:
  workflow_run:
    workflows: [Tribunal tests]
    types: [requested, completed]
  issue_comment:
    types: [created, edited, deleted]
  merge_group:

permissions: {}

env:
  # observe: comment only. advise: blocks fail the status. enforce: elevations also keep it pending.
  TRIBUNAL_MODE: observe
  # insert: source

jobs:
  # insert: audit

  # Runs on every event, so that a push or a new base branch invalidates the previous status.
  gate:
    if: >-
      github.event_name == 'merge_group' || github.event.action == 'requested'
      || github.event.issue.pull_request && github.event.sender.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write
      statuses: write
    steps:
      # insert: install
      - name: Weigh labels, reviews and waivers
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: tribunal gate --publish || [[ $? =~ ^[13]$ ]]
