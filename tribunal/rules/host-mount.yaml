summary: A container mounts the host's runtime socket or a system directory.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-668
may-be-intended: true
explanation: >
  The socket starts any container, including a privileged one, even when it is mounted read-only. The system
  directories hold the node's credentials. Proxies and monitoring agents may need them, so this needs human review.
fix: Mount only the data that the container needs, or put a filtering proxy in front of the socket.
exclude: [.github/workflows, .gitea/workflows, .forgejo/workflows]
document:
  - message: &message "{name} mounts {value} from the host."
    at: "**.hostPath"
    where:
      - &path .*/(docker|containerd|crio|podman|dockershim|cri-dockerd)\.sock|/|/(etc|root|home|proc|run|var|var/run|etc/kubernetes|var/lib/(docker|kubelet))/?
      - path: *path
  - message: *message
    in: [compose]
    at: volumes
    where:
      - (\S*/(docker|containerd|podman)\.sock\}?|/|/etc/?|/root/?|/proc/?|/var/run/?):/.*
      - source: *path
  - message: *message
    in: [terraform]
    at: "**.sourcePath"
    where: *path
  - message: "{name} runs a container with the host's runtime socket or root directory."
    in: [shell]
    where:
      command: docker|podman|nerdctl|\$\{\w*(docker|podman|container)\w*\}
      arguments: .* (-v ?|--volume[ =]|--mount[ =]\S*(source|src)=)(\S*/(docker|containerd|podman)\.sock|/|/etc|/root)[:,].*
examples:
  fires:
    - head:
        compose.yaml: |
          services:
            proxy:
              image: proxy
              volumes: ["/var/run/docker.sock:/var/run/docker.sock:ro"]
        pod.yaml: |
          apiVersion: v1
          kind: Pod
          spec: { volumes: [{ name: host, hostPath: { path: / } }] }
        start.sh: docker run -v /var/run/docker.sock:/var/run/docker.sock worker
      lines: [4, 3, 1]
  silent:
    - head:
        compose.yaml: |
          services:
            web:
              image: web
              volumes: ["./:/app", "/etc/localtime:/etc/localtime:ro", "data:/var/lib/data"]
