summary: The setting that keeps storage private is turned off or deleted.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-732
may-be-intended: true
explanation: >
  Any ACL or policy that names the public then takes effect, including one that is added later by mistake.
fix: Keep public access blocked, and serve objects through signed URLs or a CDN.
document:
  - message: &message "{name} no longer blocks public access."
    in: [terraform]
    at: aws_s3_*public_access_block
    where:
      - &settings { block_public_acls|block_public_policy|ignore_public_acls|restrict_public_buckets: false }
      - block_public_policy: null
        restrict_public_buckets: null
      - block_public_acls: null
        ignore_public_acls: null
  - message: *message
    in: [terraform, data]
    at: "**.module|PublicAccessBlockConfiguration"
    where: *settings
  - message: "{name} is deleted, and its bucket is not."
    in: [terraform]
    at: aws_s3_bucket_public_access_block
    where: { block_public_acls|block_public_policy: true }
    deleted: true
    protects: bucket
  - message: "{name} is deleted, so the account no longer blocks public access."
    in: [terraform]
    at: aws_s3_account_public_access_block
    where: { block_public_acls|block_public_policy: true }
    deleted: true
  - message: *message
    in: [terraform]
    at: google_storage_bucket
    was: { public_access_prevention: enforced }
    where: { public_access_prevention: [inherited, null] }
  - message: *message
    in: [terraform]
    at: azurerm_storage_account
    was: { allow_nested_items_to_be_public|allow_blob_public_access: false }
    where: { allow_nested_items_to_be_public|allow_blob_public_access: [true, null] }
  - message: "{name} now accepts connections from every network."
    in: [terraform]
    at: azurerm_storage_account*|azurerm_key_vault
    was: { "**.default_action": deny }
    where: { "**.default_action": allow }
examples:
  fires:
    - base: &protected
        main.tf: |
          resource "aws_s3_bucket" "reports" {}
          resource "aws_s3_bucket_public_access_block" "reports" {
            bucket              = aws_s3_bucket.reports.id
            block_public_acls   = true
            block_public_policy = true
          }
      head:
        main.tf: |
          resource "aws_s3_bucket" "reports" {}
  silent:
    - note: the bucket is deleted too
      base: *protected
      head:
        main.tf: |
          resource "aws_sqs_queue" "reports" {}
