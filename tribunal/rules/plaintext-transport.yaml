summary: A service stops requiring TLS.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-319
may-be-intended: true
explanation: >
  Clients can then send credentials and data in plaintext, and the network between them can read or modify it.
fix: Require TLS.
document:
  - message: &message "{name} no longer requires TLS."
    in: [terraform]
    at: "**.enable_https_traffic_only|https_traffic_only_enabled|ssl_enforcement_enabled|enforce_https"
    where: false
  - message: *message
    in: [terraform]
    at: "**.enable_non_ssl_port|non_ssl_port_enabled"
    where: true
  - message: *message
    in: [terraform]
    at: "**.client_broker"
    where: PLAINTEXT
  - message: *message
    in: [terraform]
    at: "*"
    was: { "**.transit_encryption_enabled|https_only|require_ssl": true }
    where: { "**.transit_encryption_enabled|https_only|require_ssl": [false, null], "**.ssl_mode": null }
  - message: *message
    in: [terraform]
    at: "**.ssl_mode|viewer_protocol_policy"
    was: ENCRYPTED_ONLY|TRUSTED_CLIENT_CERTIFICATE_REQUIRED|https-only|redirect-to-https
    where: ALLOW_UNENCRYPTED_AND_ENCRYPTED|allow-all
  - message: *message
    in: [terraform]
    at: aws_lb_listener|aws_alb_listener
    was: { protocol: HTTPS|TLS }
    where: { protocol: HTTP|TCP, $not: { default_action.type: redirect } }
examples:
  fires:
    - head:
        main.tf: |
          resource "azurerm_storage_account" "reports" {
            https_traffic_only_enabled = false
          }
  silent:
    - head:
        main.tf: |
          resource "aws_lb_listener" "internal" {
            protocol = "HTTP"
          }
