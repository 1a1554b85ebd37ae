summary: Audit logging or threat detection is turned off.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-778
may-be-intended: true
explanation: >
  An intrusion then leaves no record and raises no alert.
fix: Keep the log or the detector enabled.
document:
  - message: "{name} is turned off."
    in: [terraform]
    at: aws_cloudtrail|aws_guardduty_detector.enable_logging|enable
    where: false
  - message: "{name} no longer validates its log files."
    in: [terraform]
    at: aws_cloudtrail
    was: { enable_log_file_validation: true }
    where: { enable_log_file_validation: [false, null] }
  - message: "{name} no longer writes the cluster's audit log."
    in: [terraform]
    at: aws_eks_cluster
    was: { enabled_cluster_log_types: audit }
    where: { $not: { enabled_cluster_log_types: audit|\$.* } }
  - message: "{name} is deleted."
    in: [terraform]
    at: aws_cloudtrail|aws_guardduty_detector|google_*_iam_audit_config
    where: {}
    deleted: true
examples:
  fires:
    - head:
        main.tf: |
          resource "aws_cloudtrail" "main" {
            enable_logging = false
          }
  silent:
    - note: a rename
      base: { main.tf: 'resource "aws_cloudtrail" "main" {}' }
      head: { main.tf: 'resource "aws_cloudtrail" "audit" {}' }
