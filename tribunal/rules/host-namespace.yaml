summary: A container shares the host's process or network namespace.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-653
may-be-intended: true
explanation: >
  It can then inspect the host's processes, or reach services that listen on the node only, and network policies no
  longer apply to it. Host networking in Compose and in scripts is common in development, and is not reported.
fix: Remove the setting, and publish the ports that are needed.
document:
  - message: &processes "{name} shares the host's process namespace."
    at: "**.hostPID"
    where: true
  - message: "{name} shares the host's IPC namespace."
    at: "**.hostIPC"
    where: true
  - message: "{name} shares the host's network namespace."
    at: "**.hostNetwork"
    where: true
  - message: *processes
    in: [compose]
    at: pid
    where: host
  - message: *processes
    in: [shell]
    where: { command: docker|podman|nerdctl, arguments: ".* --pid[ =]host .*" }
examples:
  fires:
    - head:
        pod.yaml: |
          apiVersion: v1
          kind: Pod
          spec: { hostPID: true }
  silent:
    - head:
        compose.yaml: |
          services:
            web: { image: web, network_mode: host }
        values.yaml: "hostNetwork: false"
