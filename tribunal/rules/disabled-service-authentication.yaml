summary: A managed service stops authenticating or authorizing its callers.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-306
may-be-intended: true
explanation: >
  Anyone who can reach the service can then use it. For the instance metadata service, one forged request can then
  read the instance's credentials.
fix: Restore the authentication setting.
document:
  - message: &message "{name} accepts unauthenticated requests."
    in: [terraform]
    at: aws_lambda_function_url.authorization_type
    where: NONE
  - message: *message
    in: [terraform]
    at: aws_api_gateway_method|aws_apigatewayv2_route
    was: { authorization|authorization_type: AWS_IAM|JWT|CUSTOM|COGNITO_USER_POOLS }
    where: { authorization|authorization_type: [NONE, null] }
  - message: "{name} no longer requires a token for instance metadata."
    in: [terraform]
    at: aws_*|module
    was: { metadata_options.http_tokens: required }
    where: [{ metadata_options.http_tokens: optional }, { metadata_options.http_tokens: null, source: null }]
  - message: "{name} bypasses Kubernetes role-based access control."
    in: [terraform]
    at: google_container_cluster|azurerm_kubernetes_cluster
    where:
      - enable_legacy_abac: true
      - role_based_access_control_enabled: false
      - role_based_access_control.enabled: false
examples:
  fires:
    - base:
        main.tf: |
          resource "aws_apigatewayv2_route" "orders" {
            authorization_type = "JWT"
          }
      head: &anonymous
        main.tf: |
          resource "aws_apigatewayv2_route" "orders" {
            authorization_type = "NONE"
          }
  silent:
    - note: a new public route
      head: *anonymous
