summary: A Kubernetes role allows every verb on every resource.
persona: security
category: security
severity: MAJOR
confidence: 0.9
cwe: CWE-269
may-be-intended: true
explanation: >
  Its holder can read every secret in scope and grant itself any other role. A wildcard within one API group of custom
  resources is not reported.
fix: List the API groups, resources and verbs that the workload needs.
document:
  - message: "{name} allows every verb on every resource."
    in: [kubernetes, terraform, helm-values]
    at: "**.*rules|rule"
    where:
      resources: \*
      verbs: \*
      apiGroups: \*||rbac\.authorization\.k8s\.io
      resourceNames: null
examples:
  fires:
    - head:
        role.yaml: |
          apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRole
          rules: [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }]
  silent:
    - head:
        role.yaml: |
          apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRole
          rules: [{ apiGroups: [shop.example], resources: ["*"], verbs: ["*"] }]
