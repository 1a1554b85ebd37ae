summary: Encryption at rest is turned off.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-311
may-be-intended: true
explanation: >
  Disks, snapshots and backups then hold readable data, and changing the setting often replaces the resource. A new
  resource that omits the setting is not reported.
fix: Keep encryption enabled.
document:
  - message: &message "{name} turns off encryption at rest."
    in: [terraform, data]
    at: "**.storage_encrypted|at_rest_encryption_enabled|transparent_data_encryption_enabled"
    where: false
  - message: *message
    in: [terraform]
    at: "**.encrypted"
    where: false
  - message: *message
    in: [terraform]
    at: "**.encrypt_at_rest|aws_ebs_encryption_by_default.enabled"
    where: false
  - message: *message
    in: [terraform]
    at: "*"
    was: { "**.storage_encrypted|encrypted|at_rest_encryption_enabled": true }
    where: { "**.storage_encrypted|encrypted|at_rest_encryption_enabled": null, source: null }
  - message: *message
    in: [terraform]
    at: aws_sns_topic|aws_kinesis_stream
    was: { kms_master_key_id|kms_key_id: .+ }
    where: { kms_master_key_id|kms_key_id: null }
examples:
  fires:
    - base:
        main.tf: |
          resource "aws_db_instance" "orders" {
            storage_encrypted = true
          }
      head: &omitted
        main.tf: |
          resource "aws_db_instance" "orders" {
          }
  silent:
    - note: a new resource that omits the setting
      head: *omitted
