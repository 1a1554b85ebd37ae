summary: An existing container loses a restriction.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-250
may-be-intended: true
explanation: >
  A process that runs as root, or without its system call filter, turns a flaw in the application into a much easier
  escape. A new container without these restrictions is not reported.
fix: Keep the restriction.
document:
  - message: &root "{name} may now run as root."
    in: [kubernetes, terraform]
    was: [{ "**.runAsNonRoot": true }, { "**.runAsUser": "[1-9]\\d*" }]
    where:
      "**.runAsNonRoot": [false, null]
      "**.runAsUser": [0, null]
      $not: { "**.securityContext": \$.* }
  - message: *root
    in: [helm-values]
    at: "**.runAsNonRoot"
    was: true
    where: false
  - message: *root
    at: "**.runAsUser"
    was: "[1-9]\\d*"
    where: 0
  - message: *root
    in: [dockerfile]
    was: { user: { $not: [null, &root-user "(root|0)(:.*)?"] } }
    where:
      user: [*root-user, null]
      $not: [{ from: .*(nonroot|unprivileged|rootless|chainguard|bitnami).* }, { run|copy: .*(gosu|su-exec|setpriv).* }]
  - message: "{name} now allows privilege escalation."
    at: "**.allowPrivilegeEscalation"
    was: false
    where: true
  - message: "{name} turns off its system call filter."
    at: "**.seccompProfile|appArmorProfile.type"
    was: RuntimeDefault|Localhost
    where: Unconfined
  - message: "{name} no longer enforces a Pod Security Standard."
    in: [kubernetes, terraform]
    was: { "**.labels.pod-security*/enforce": restricted|baseline }
    where: { "**.labels.pod-security*/enforce": [privileged, null] }
examples:
  fires:
    - base: { Dockerfile: "FROM node:26\nUSER node\n" }
      head: { Dockerfile: "FROM node:26\nUSER root\n" }
      lines: [2]
  silent:
    - note: root for one step
      base: { Dockerfile: "FROM node:26\nUSER node\n" }
      head: { Dockerfile: "FROM node:26\nUSER root\nRUN apt-get update\nUSER node\n" }
