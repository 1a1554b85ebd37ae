summary: Untrusted input is interpolated into a workflow script.
persona: security
category: security
severity: CRITICAL
confidence: 0.92
cwe: CWE-78
explanation: >
  The runner expands `${{ … }}` before the shell parses the script, so a title, comment or branch name that contains
  `$(…)` executes with the job's token and secrets. Such text is tracked through operators, `format` and `env`. Branch
  names and commit metadata are notes, unless a trigger such as `pull_request` or `workflow_run` lets an external
  contributor supply them.
fix: Pass the value through `env`, and quote the variable in the script.
paths: [.github/workflows, .gitea/workflows, .forgejo/workflows, action.yml, action.yaml]
product-only: false
analysis: workflows
examples:
  fires:
    - head:
        .github/workflows/triage.yml: |
          on: issues
          jobs:
            greet:
              steps:
                - run: echo "${{ github.event.issue.title }}"
                - name: Label
                  run: |
                    note: first
                    ./label.sh "${{ github.event.issue.body || 'none' }}"
      lines: [5, 9]
    - head:
        .github/workflows/preview.yml: |
          on: pull_request_target
          jobs:
            preview:
              steps:
                - run: deploy ${{ github.head_ref }}
    - note: text that flows through operators, functions and variables
      head:
        .github/workflows/report.yml: |
          on: [pull_request]
          env:
            SUBJECT: ${{ github.event.pull_request.title }}
          jobs:
            report:
              steps:
                - run: echo ${{ inputs.branch != '' && inputs.branch || github.head_ref }}
                - run: echo ${{ format('{0} ({1})', github.run_id, github.event['pull_request'].body) }}
                - run: echo "${{ env.SUBJECT }}"
                - run: echo '${{ toJSON(github.event) }}'
                - run: |
                    echo ${{
                      join(github.event.commits.*.message, ' ') }}
      lines: [7, 8, 9, 10, 12]
  silent:
    - note: text that is only tested
      head:
        .github/workflows/report.yml: |
          on: pull_request
          jobs:
            report:
              steps:
                - run: echo ${{ github.head_ref == 'next' && 'beta' || 'stable' }}
                - run: echo ${{ github.head_ref && 'review' || 'push' }} ${{ !github.event.issue.body }}
                - run: echo ${{ startsWith(github.event.pull_request.title || github.head_ref, 'fix') }}
    - head:
        .github/workflows/triage.yml: |
          on: issues
          jobs:
            greet:
              steps:
                - run: |
                    echo "$TITLE" ${{ github.event.issue.number }}
                    echo ${{ contains(github.event.issue.title, 'bug') }}
                  env:
                    TITLE: ${{ github.event.issue.title }}
                # - run: echo ${{ github.event.issue.title }}
