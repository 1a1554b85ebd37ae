shard:
  if: >-
    github.event.action == 'completed' && startsWith(github.event.workflow_run.display_title, 'Tribunal audit')
    && github.event.workflow_run.conclusion != 'cancelled'
  runs-on: ubuntu-latest
  timeout-minutes: 30
  permissions:
    actions: read
    contents: read
    pull-requests: read
  strategy:
    fail-fast: false
    matrix:
      # insert: shards
  concurrency:
    group: tribunal-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}-${{ github.event.workflow_run.display_title }}-${{ matrix.shard }}
    cancel-in-progress: true
  steps:
    # insert: test-results
    - name: Review one shard
      env:
        GITHUB_TOKEN: ${{ github.token }}
        SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # insert: keys
      run: tribunal audit --pr auto --full --shard "$SHARD" --test-results "$RUNNER_TEMP/tests" || [[ $? =~ ^[13]$ ]]
    - uses: actions/upload-artifact@v7
      with:
        name: tribunal-shard-${{ matrix.shard }}
        path: tribunal-results
        overwrite: true

# If a shard in the run manifest has no results, the ruling elevates.
publish:
  needs: shard
  if: ${{ !cancelled() && needs.shard.result != 'skipped' }}
  runs-on: ubuntu-latest
  timeout-minutes: 20
  permissions:
    contents: read
    pull-requests: write
    statuses: write
  steps:
    # insert: install
    - uses: actions/download-artifact@v8
      with:
        pattern: tribunal-shard-*
        merge-multiple: true
        path: tribunal-results
    - name: Rule and publish
      env:
        GITHUB_TOKEN: ${{ github.token }}
      run: tribunal publish
