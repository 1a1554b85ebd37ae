summary: An existing resource loses its deletion protection or its backups.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-693
may-be-intended: true
explanation: >
  One mistaken plan can then destroy the data. This is also the first step of a planned removal, so it needs human
  review. A new resource without protection is not reported.
fix: Keep the protection, unless the resource is about to be removed.
document:
  - message: &message "{name} loses its deletion protection."
    in: [terraform, data]
    at: "**.*deletion_protection|deletion_protection_enabled|purge_protection_enabled|disable_api_termination"
    was: true
    where: false
  - message: *message
    in: [terraform]
    at: aws_*|azurerm_*
    was: { "*deletion_protection|deletion_protection_enabled|purge_protection_enabled": true }
    where: { "*deletion_protection|deletion_protection_enabled|purge_protection_enabled": null }
  - message: *message
    in: [terraform]
    at: google_sql_database_instance|google_container_cluster|google_bigquery_table|google_spanner_database
    was: { deletion_protection: null }
    where: { deletion_protection: false }
  - message: "{name} loses `prevent_destroy`."
    in: [terraform]
    at: "*"
    was: { lifecycle.prevent_destroy: true }
    where: { lifecycle.prevent_destroy: [false, null] }
  - message: "{name} can now be destroyed together with its data."
    in: [terraform]
    at: "*bucket|aws_db_instance|aws_rds_cluster|aws_backup_vault|module"
    was: { force_destroy|skip_final_snapshot: [false, null] }
    where: { force_destroy|skip_final_snapshot: true }
  - message: "{name} no longer has backups."
    in: [terraform]
    at: "**.backup_retention_period"
    was: "[1-9]\\d*"
    where: 0
  - message: "{name} no longer has backups."
    in: [terraform]
    at: "**.point_in_time_recovery|backup_configuration.enabled"
    was: true
    where: false
examples:
  fires:
    - base:
        main.tf: |
          resource "aws_db_instance" "orders" {
            deletion_protection = true
          }
      head: &unprotected
        main.tf: |
          resource "aws_db_instance" "orders" {
            deletion_protection = false
          }
      lines: [2]
  silent:
    - note: a new resource
      head: *unprotected
