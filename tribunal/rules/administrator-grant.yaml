summary: An identity becomes an administrator of an account, a project or a cluster.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-269
may-be-intended: true
explanation: >
  Whoever obtains the identity can read and change everything. Some identities need that, so this needs human review.
fix: Grant a role that has only the permissions that the identity needs.
document:
  - message: &message "{name} grants {value}."
    in: [terraform, data]
    at: "**.*policy_arn|*policy_arns|*additional_policies|policies"
    where: [&policy "arn:.*:aws:policy/(AdministratorAccess|IAMFullAccess)", { "*": *policy }]
  - message: *message
    in: [terraform]
    at: google_project_iam_*|google_folder_iam_*|google_organization_iam_*
    where: { role: roles/owner|roles/editor }
  - message: *message
    in: [terraform]
    at: azurerm_role_assignment
    where:
      role_definition_name: Owner|User Access Administrator
      scope: .*(subscription|management_group).*
  - message: *message
    in: [kubernetes]
    where: { roleRef.name: cluster-admin, kind: ClusterRoleBinding }
  - message: *message
    in: [terraform]
    at: kubernetes_cluster_role_binding*.role_ref.name
    where: cluster-admin
examples:
  fires:
    - head:
        binding.yaml: |
          apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRoleBinding
          roleRef: { kind: ClusterRole, name: cluster-admin }
        main.tf: |
          resource "aws_iam_role_policy_attachment" "worker" {
            policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess"
          }
      lines: [3, 2]
  silent:
    - head:
        main.tf: |
          resource "google_project_iam_member" "auditor" {
            role = "roles/viewer"
          }
