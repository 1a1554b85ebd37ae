summary: A bucket, container or image becomes public.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-732
explanation: >
  Anyone can read what is stored there, now and later. Public read access may be intended for a website, and needs
  human review. Public write access blocks.
fix: Keep the storage private, and serve its objects through signed URLs or a CDN.
document:
  - message: "{name} lets everyone write, through the ACL {value}."
    in: [terraform, data]
    at: &acl "**.acl|AccessControl|predefined_acl|default_acl"
    where: public-read-write|PublicReadWrite
  - message: &readable "{name} is readable by everyone, through {value}."
    may-be-intended: true
    in: [terraform, data]
    at: *acl
    where: public-read|PublicRead|authenticated-read|AuthenticatedRead
  - message: *readable
    may-be-intended: true
    in: [terraform]
    at: "**.grant|grantee.uri"
    where: .*/global/(AllUsers|AuthenticatedUsers)
  - message: *readable
    may-be-intended: true
    in: [terraform]
    at: google_storage_*.entity|role_entity
    where: (\w+:)?(allUsers|allAuthenticatedUsers)
  - message: "{name} allows anonymous access at the level {value}."
    may-be-intended: true
    in: [terraform]
    at: azurerm_storage_container.container_access_type
    where: blob|container
  - message: "{name} shares an image or snapshot with every account."
    may-be-intended: true
    in: [terraform]
    at: aws_ami_launch_permission|aws_db_snapshot|aws_db_cluster_snapshot.group|shared_accounts
    where: all
  - message: "{name} makes objects public."
    may-be-intended: true
    in: [shell]
    where: { command: aws|gsutil|gcloud, arguments: ".*(--acl[ =]public-read|\\ballUsers\\b).*" }
examples:
  fires:
    - head:
        main.tf: |
          resource "aws_s3_bucket_acl" "reports" {
            acl = "public-read"
          }
          resource "azurerm_storage_container" "reports" {
            container_access_type = "blob"
          }
      lines: [2, 5]
  silent:
    - head:
        main.tf: |
          resource "aws_s3_bucket_acl" "reports" {
            acl = "private"
          }
