- uses: actions/checkout@v7
  with:
    fetch-depth: 0
    persist-credentials: false
# insert: install
# Test results can only make the ruling stricter. Without them the change needs human review.
- uses: actions/download-artifact@v8
  continue-on-error: true
  with:
    name: tribunal-tests
    path: ${{ runner.temp }}/tests
    run-id: ${{ github.event.workflow_run.id }}
    github-token: ${{ github.token }}
