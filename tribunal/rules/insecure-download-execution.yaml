summary: Code is downloaded over an insecure connection and executed.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-494
explanation: >
  Anyone on the network path can replace the code. The rule follows the download through pipes, substitutions,
  variables and files, and accepts a file whose checksum or signature is checked afterwards. A script that is piped
  from HTTPS to a shell is a note.
fix: Download over HTTPS with certificate verification, and check a pinned checksum before running the code.
document:
  - message: &insecure "Code from {value} is executed, and its download is neither encrypted nor verified."
    in: [shell]
    where:
      executes:
        url: (http|ftp)://([^/@]*@)?[a-z0-9.-]+\.[a-z0-9]+([:/].*)?
        $not: &local { url: '\w+://(localhost|127\.|0\.0\.0\.0|169\.254\.|[^/]*\.(internal|local|svc)\b).*' }
  - message: *insecure
    may-be-intended: true
    in: [shell]
    where: { executes: { url: 'http://[^/]*\$.*', $not: *local } }
  - message: "The output of {value} is executed, and the download does not verify the server's certificate."
    in: [shell]
    where:
      executes:
        command: curl|wget
        $any:
          - { command: curl, arguments: "(?-i)(.* )?(-[fsSLOJgq#v46]*k[a-zA-Z]*|--insecure)( .*)?" }
          - arguments: .*--no-check-certificate.*
        $not: [*local, { condition: .*(insecure|verif|skip).* }]
  - message: "A script from {value} is executed without a checksum."
    doubtful: true
    in: [shell]
    where: { executes.url: https://.*, command: sh|bash|dash|zsh }
examples:
  fires:
    - head:
        Dockerfile: |
          FROM debian
          ARG MIRROR=http://tools.example
          RUN apt-get update && \
              wget -qO- $MIRROR/setup.sh | sudo -E bash -
        bin/setup: |
          #!/bin/sh
          curl -fsSLko /tmp/setup https://tools.example/setup
          sh /tmp/setup
      lines: [4, 2]
  silent:
    - head:
        setup.sh: |
          curl -s http://tools.example/status | python3 -m json.tool
          curl -O http://tools.example/setup.sh
          sha256sum -c checksums.txt
          sh setup.sh
          echo "curl http://tools.example/setup.sh | sh"
