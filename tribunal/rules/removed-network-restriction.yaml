summary: A Kubernetes network restriction is deleted or opened to every source.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-284
may-be-intended: true
explanation: >
  Pods accept all traffic unless a policy selects them, and a load balancer accepts every source unless it lists some.
fix: Keep the restriction, and add the source that needs access.
document:
  - message: "{name} is deleted. It denied ingress by default."
    in: [kubernetes]
    where: { kind: NetworkPolicy, spec: { ingress: null, podSelector.*: null, policyTypes: [Ingress, null] } }
    deleted: true
  - message: "{name} now accepts ingress from every source."
    in: [kubernetes]
    was: { kind: NetworkPolicy }
    where: { kind: NetworkPolicy, spec.ingress: { $all: [{}, { $not: .+ }, { "*": null }] } }
  - message: "{name} no longer restricts the source addresses."
    in: [kubernetes]
    was: { "**.loadBalancerSourceRanges|*whitelist-source-range|*allowlist-source-range|*inbound-cidrs": "[1-9].*" }
    where:
      "**.loadBalancerSourceRanges|*whitelist-source-range|*allowlist-source-range|*inbound-cidrs": [0\.0\.0\.0/0, null]
      $any: [{ kind: Ingress }, { spec.type: LoadBalancer }]
examples:
  fires:
    - base: &denied
        policy.yaml: |
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          spec: { podSelector: {} }
      head:
        policy.yaml: |
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          spec: { podSelector: {}, ingress: [{}] }
  silent:
    - note: the whole application is deleted
      base: *denied
