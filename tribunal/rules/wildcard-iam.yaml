summary: A policy allows every action on every resource.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-269
may-be-intended: true
explanation: >
  Whoever obtains the identity controls the whole account, or the whole service. `iam:*` amounts to the same, because
  it can grant any other permission. An administrator role or a permissions boundary may need such a statement, so
  this needs human review.
fix: List the actions and resources that the identity needs.
document:
  - message: "{name} allows the action {value} on every resource."
    at: &statements "**.Statement|*statements"
    where:
      Action|Actions: &all-actions \*|\*:\*
      $any: &unrestricted
        Effect: [Allow, null]
        $any: [{ Resource|Resources: \*|arn:aws:\*:\*:\*:\* }, { NotResource|NotResources: .+ }]
        Principal|Principals: null
  - message: "{name} allows the action {value} on every resource."
    at: "**.*statements.*"
    where: { Actions: *all-actions, $any: *unrestricted }
  # These two also match `*`, so that narrowing it to one service is not reported.
  - message: "{name} allows {value}, which can grant any other permission."
    at: *statements
    where:
      Action|Actions: (iam|sts|organizations):\*|\*|\*:\*
      Condition|Conditions: null
      $any: *unrestricted
  - message: "{name} allows {value}, which is every action of a service, on every resource."
    at: *statements
    where:
      Action|Actions: (s3|kms|ec2|rds|dynamodb|lambda|ssm|secretsmanager|cloudformation):\*|\*|\*:\*
      Condition|Conditions: null
      $any: *unrestricted
  - message: "{name} allows every action except {value} on every resource."
    at: *statements
    where: { NotAction|NotActions: .+, $any: *unrestricted }
  - message: "{name} defines a role that allows every action."
    in: [terraform]
    at: azurerm_role_definition.permissions.actions
    where: \*
examples:
  fires:
    - head:
        main.tf: |
          resource "aws_iam_policy" "encoded" {
            policy = jsonencode({
              Statement = [{ Effect = "Allow", Action = "*", Resource = "*" }]
            })
          }
          resource "aws_iam_role_policy" "heredoc" {
            policy = <<-EOT
              {"Id": "${var.name}", "Statement": [
                {"Effect": "Allow", "Action": ["*:*"], "Resource": "*"}
              ]}
            EOT
          }
          data "aws_iam_policy_document" "blocks" {
            statement {
              actions   = ["iam:*"]
              resources = ["*"]
            }
          }
        policy.json: |
          {"Statement": {"Effect": "Allow", "Action": "*", "Resource": "*"}}
      lines: [3, 9, 15, 1]
  silent:
    - note: a denial, one bucket, read access, and a key policy
      head:
        policy.json: |
          {"Statement": [
            {"Effect": "Deny", "Action": "*", "Resource": "*"},
            {"Effect": "Allow", "Action": "s3:*", "Resource": "arn:aws:s3:::reports/*"},
            {"Effect": "Allow", "Action": "ec2:Describe*", "Resource": "*"},
            {"Effect": "Allow", "Action": "kms:*", "Resource": "*", "Principal": {"AWS": "111122223333"}}
          ]}
