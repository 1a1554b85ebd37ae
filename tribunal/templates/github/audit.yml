audit:
  if: >-
    github.event.action == 'completed' && startsWith(github.event.workflow_run.display_title, 'Tribunal audit')
    && github.event.workflow_run.conclusion != 'cancelled'
  runs-on: ubuntu-latest
  timeout-minutes: 30
  permissions:
    actions: read
    contents: read
    pull-requests: write
    statuses: write
  concurrency:
    group: tribunal-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}-${{ github.event.workflow_run.display_title }}
    cancel-in-progress: true
  steps:
    # insert: test-results
    # The status carries the ruling, so that an override can clear it. The job fails only when Tribunal cannot run.
    - name: Review and publish
      env:
        GITHUB_TOKEN: ${{ github.token }}
        # insert: keys
      run: tribunal audit --pr auto --full --publish --test-results "$RUNNER_TEMP/tests" || [[ $? =~ ^[13]$ ]]
    - uses: actions/upload-artifact@v7
      if: ${{ !cancelled() }}
      with:
        name: tribunal-results
        path: tribunal-results
        overwrite: true
