# Reviews each merge request. GitLab starts no pipeline for a label, an approval or a reply, so after
# one, retry the job `tribunal-gate`.
#
# Give GITLAB_TOKEN and any model key the environment scope `tribunal`. The job that runs the change's
# code has no environment, and so holds no secret.

# GitLab checks only the merge request pipeline when there is one, and by default leaves jobs without
# `rules` out of it. With workflow rules, those jobs run there too, so they still gate the merge. A
# `workflow` in your own file replaces this one, and must allow merge request pipelines.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - when: always

.tribunal:
  image: rust:1.100
  stage: test
  timeout: 45 minutes
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # observe: comment only. advise: blocks fail the gate. enforce: elevations fail it too.
    TRIBUNAL_MODE: observe
    GIT_DEPTH: "0"
    # insert: source
  cache:
    key: tribunal-$CI_JOB_NAME_SLUG
    paths: [.tribunal-bin]
  before_script:
    - cargo install --locked --root .tribunal-bin --git "${TRIBUNAL_SOURCE:?Set it to the git URL of Tribunal}" ${TRIBUNAL_REF:+--rev "$TRIBUNAL_REF"}
    - export PATH="$PWD/.tribunal-bin/bin:$PATH"

tribunal-tests:
  extends: .tribunal
  needs: []
  allow_failure: true
  script:
    - apt-get update && apt-get install --yes bubblewrap
    # insert: dependencies
    - git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - >-
      tribunal audit --base FETCH_HEAD --head "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
      --full --only dynamic-verification --out-dir tribunal-tests || [ $? -ne 2 ]
  artifacts:
    paths: [tribunal-tests]

# With no checkout, no file of the change can configure the tools that have access to the secrets.
.tribunal-trusted:
  extends: .tribunal
  environment: { name: tribunal, action: access }
  variables:
    GIT_STRATEGY: clone
    GIT_CHECKOUT: "false"

tribunal-audit:
  extends: .tribunal-trusted
  needs: [tribunal-tests]
  allow_failure: true
  script:
    - >-
      tribunal audit --pr auto --full --publish --test-results tribunal-tests
      --format code-quality > tribunal-code-quality.json || [ $? -ne 2 ]
  artifacts:
    paths: [tribunal-results]
    reports:
      codequality: tribunal-code-quality.json

tribunal-gate:
  extends: .tribunal-trusted
  needs:
    - { job: tribunal-audit, artifacts: false }
  script:
    - tribunal gate --publish
