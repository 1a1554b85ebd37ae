summary: A script gives a shell or the Docker API to the network.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-306
may-be-intended: true
explanation: >
  Whoever is at the other end of the connection can run any command, without authentication.
fix: Use SSH, or the Docker API with TLS client certificates.
document:
  - message: "{value} connects a shell to the network."
    in: [shell]
    where:
      - { command: nc|ncat|netcat, arguments: '(.* )?(-\w*[ec]|--exec|--sh-exec) \S*sh\b.*' }
      - { command: socat, arguments: '.*\b(exec|system):\S*sh\b.*' }
      - { command: sh|bash|dash|zsh, output: .*/dev/(tcp|udp)/.*, arguments: "(-i)?" }
  - message: "{value} serves its API on every address without TLS."
    in: [shell]
    where: { command: dockerd, arguments: '.*tcp://(0\.0\.0\.0)?:.*', $not: { arguments: '.*--tlsverify( .*)?' } }
examples:
  fires:
    - head: { debug.sh: ncat -l 4000 -e /bin/sh }
  silent:
    - head:
        wait.sh: |
          nc -z database 5432
          echo > /dev/tcp/database/5432
