summary: A privileged workflow checks out untrusted pull request code.
persona: security
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-829
may-be-intended: true
explanation: >
  `pull_request_target` and `workflow_run` jobs have secrets and a token with write access, even for a fork. Building,
  installing or testing the checked-out code exposes both to its author. A job that only reads the files is safe, so
  this needs human review.
fix: Run the change's code under `pull_request`, and pass only its results to the privileged job.
paths: [.github/workflows, .gitea/workflows, .forgejo/workflows]
product-only: false
lines:
  - words: [pull_request_target, workflow_run]
    under: [ref]
    matches: \$\{\{[^}]*github\.(head_ref|event\.(pull_request\.(head\.(sha|ref)|merge_commit_sha)|workflow_run\.head_(sha|branch)))[^}]*\}\}|refs/pull/.*/(head|merge)
    in-file: (?m)^[^#\n]*\bpull_request_target\b|workflow_run\.(event\s*==\s*.pull_request|pull_requests)
examples:
  fires:
    - head:
        .github/workflows/test.yml: |
          on: pull_request_target
          jobs:
            test:
              steps:
                - uses: actions/checkout@v5
                  with:
                    ref: ${{ github.event.pull_request.head.sha }}
                - run: npm ci
      lines: [7]
  silent:
    - head:
        .github/workflows/test.yml: |
          on: pull_request
          jobs:
            test:
              steps:
                - uses: actions/checkout@v5
                  with:
                    ref: ${{ github.event.pull_request.head.sha }}
