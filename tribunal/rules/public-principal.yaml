summary: A policy grants access to everyone.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-284
explanation: >
  Anyone on the internet, or anyone with an account at the same provider, can use the resource or assume the role. A
  website's bucket or a public function may need that, so only a role that everyone can assume blocks.
fix: Name the principals, or add a condition on the source account, organization or repository.
document:
  - message: "{name} lets any AWS account assume the role."
    at: &statements "**.Statement|*statements"
    where:
      $any: &everyone
        Principal|Principals: [\*, { AWS|identifiers: \* }]
        Effect: [Allow, null]
        Condition|Conditions: null
      Action|Actions: sts:AssumeRole|sts:\*
  - message: "{name} allows access to every principal, with no condition."
    may-be-intended: true
    at: *statements
    where: *everyone
  - message: "{name} trusts GitHub Actions without a condition on the repository."
    may-be-intended: true
    at: *statements
    where:
      Principal|Principals.Federated|identifiers: .*(token\.actions\.githubusercontent\.com|openid_connect_provider\.\w*github).*
      Effect: [Allow, null]
      $any:
        - Condition.*.*sub|*repository*|*workflowref: repo:\*.*|\*
        - Condition.*.*sub|*repository*|*workflowref|*$*: null
          $not: [{ Condition.variable: ".*(:sub|:repository\\w*|workflow_ref|\\})" }, { Condition: .+ }]
  - message: "{name} lets everyone invoke the function."
    may-be-intended: true
    in: [terraform]
    at: aws_lambda_permission
    where: { principal: \*, source_arn|source_account|principal_org_id: null }
  - message: "{name} grants a role to {value}."
    may-be-intended: true
    in: [terraform]
    at: google_*
    where: { member|members|special_group: &google-everyone allUsers|allAuthenticatedUsers }
  - message: "{name} grants a role to {value}."
    may-be-intended: true
    in: [terraform]
    at: "**.binding|iam_members|access"
    where: { member|members|special_group: *google-everyone }
  - message: "{name} grants a role to {value}."
    may-be-intended: true
    in: [kubernetes]
    where: { subjects.name: system:anonymous|system:unauthenticated, kind: RoleBinding|ClusterRoleBinding }
  - message: "{name} makes {value} a cluster administrator."
    in: [kubernetes]
    where:
      subjects.name: system:anonymous|system:unauthenticated|system:authenticated|system:serviceaccounts
      roleRef.name: cluster-admin
examples:
  fires:
    - head:
        main.tf: |
          resource "aws_iam_role" "deploy" {
            assume_role_policy = jsonencode({
              Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "*" } }]
            })
          }
          resource "google_storage_bucket_iam_member" "reports" {
            member = "allUsers"
          }
      lines: [3, 7]
  silent:
    - head:
        policy.json: |
          {"Statement": [
            {"Effect": "Deny", "Principal": "*", "Action": "s3:*"},
            {"Effect": "Allow", "Principal": "*", "Condition": {"StringEquals": {"aws:PrincipalOrgID": "o-1"}}},
            {"Principal": {"Federated": "oidc-provider/token.actions.githubusercontent.com"},
             "Condition": {"StringLike": {"token.actions.githubusercontent.com:sub": "repo:shop/api:*"}}}
          ]}
