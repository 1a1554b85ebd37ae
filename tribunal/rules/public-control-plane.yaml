summary: The API server of a Kubernetes cluster becomes reachable from the internet.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-668
may-be-intended: true
explanation: >
  A leaked credential or a flaw in the API server can then be used from anywhere. A public endpoint is the default of
  the managed services, so the rule reports only the removal of a restriction.
fix: Restore the private endpoint or the list of allowed ranges.
document:
  - message: &message "{name} opens the cluster's API server to the internet."
    in: [terraform]
    at: "**.vpc_config|module"
    was:
      - "*endpoint_public_access": false
      - "*public_access_cidrs": { $not: [null, 0\.0\.0\.0/0] }
      - { source: terraform-aws-modules/eks/aws, "*endpoint_public_access": null }
    where:
      "*public_access_cidrs": [0\.0\.0\.0/0, null]
      $any: [{ "*endpoint_public_access": true }, { source: null, endpoint_public_access: null }]
  - message: *message
    in: [terraform]
    at: google_container_cluster
    was: { master_authorized_networks_config: { $not: [null, { cidr_blocks.cidr_block: 0\.0\.0\.0/0 }] } }
    where: { master_authorized_networks_config: [null, { cidr_blocks.cidr_block: 0\.0\.0\.0/0 }] }
  - message: *message
    in: [terraform]
    at: azurerm_kubernetes_cluster
    was: [{ private_cluster_enabled: true }, { "**.*authorized_ip_ranges": { $not: [null, 0\.0\.0\.0/0] } }]
    where: { private_cluster_enabled: [false, null], "**.*authorized_ip_ranges": [0\.0\.0\.0/0, null] }
examples:
  fires:
    - base:
        main.tf: |
          resource "aws_eks_cluster" "main" {
            vpc_config {
              public_access_cidrs = ["198.51.100.0/24"]
            }
          }
      head: &public
        main.tf: |
          resource "aws_eks_cluster" "main" {
            vpc_config {
            }
          }
  silent:
    - note: a new cluster with the default endpoint
      head: *public
