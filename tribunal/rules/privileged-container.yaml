summary: A container gets root-level access to its host.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-250
may-be-intended: true
explanation: >
  A privileged container, or one with a capability such as `SYS_ADMIN`, can escape to the node and to every other
  workload on it. Storage and network agents need that, so this needs human review.
fix: Remove the setting, or add only the narrow capability that the process needs.
exclude: [.github/workflows, .gitea/workflows, .forgejo/workflows]
document:
  - message: &privileged "{name} runs a privileged container."
    at: "**.*securityContext|container_definitions|ContainerDefinitions|windowsOptions.privileged|hostProcess"
    where: true
  - message: *privileged
    in: [compose, helm-values]
    at: "**.privileged"
    where: true
  - message: *privileged
    in: [terraform]
    at: "**.docker_container|config.privileged"
    where: true
  - message: *privileged
    in: [terraform]
    at: helm_release.set
    where: { value: true, name: '(.*\.)?privileged' }
  - message: *privileged
    at: "**.patch"
    where: &json-patch { value: [true, { privileged: true }], path: ".*/securityContext(/privileged)?" }
  - message: *privileged
    in: [data]
    where: *json-patch
  - message: *privileged
    in: [shell]
    where:
      command: &engine docker|podman|nerdctl|kubectl|\$\{\w*(docker|podman|container)\w*\}
      arguments: (.* )?--privileged(=true)?( .*)?
      $not: { arguments: .*(binfmt|qemu-user-static).* }
  - message: &capability "{name} adds the capability {value}."
    at: "**.capabilities.add"
    where: &capabilities (CAP_)?(ALL|SYS_ADMIN|SYS_MODULE|SYS_RAWIO|DAC_READ_SEARCH)
  - message: *capability
    in: [compose]
    at: cap_add
    where: *capabilities
  - message: "{name} runs a container with a capability that can control the host."
    in: [shell]
    where: { command: *engine, arguments: ".*--cap-add[ =](CAP_)?(ALL|SYS_ADMIN|SYS_MODULE|SYS_RAWIO)\\b.*" }
examples:
  fires:
    - head:
        compose.yaml: |
          services:
            worker: { image: worker, cap_add: [SYS_ADMIN] }
        pod.yaml: |
          apiVersion: v1
          kind: Pod
          spec:
            containers:
              - securityContext: { privileged: true }
        start.sh: sudo docker run --rm --privileged worker
      lines: [2, 5, 1]
  silent:
    - head:
        pod.yaml: |
          apiVersion: v1
          kind: Pod
          spec:
            containers:
              - securityContext: { privileged: false, capabilities: { drop: [ALL], add: [NET_BIND_SERVICE] } }
        roles.yaml: "operator: { privileged: true }"
        start.sh: echo "Do not use docker run --privileged"
