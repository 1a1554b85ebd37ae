summary: A shell script or Dockerfile turns off certificate verification.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-295
may-be-intended: true
explanation: >
  A man-in-the-middle attacker can read or modify the traffic. The rule does not report a request to a local address,
  a request that discards its response, or a branch that tests an option such as INSECURE.
fix: Keep verification enabled. For a private certificate authority, install its certificate.
exclude: ["*.yml", "*.yaml"]
document:
  - message: "{value} runs without certificate verification."
    in: [shell]
    where:
      $any:
        - { command: curl, arguments: "(?-i)(.* )?(-[fsSLOJIgiq#v46]*k[a-zA-Z]*|--insecure)( .*)?" }
        - { command: wget, arguments: .*--no-check-certificate.* }
        - { command: git|npm|yarn|pnpm, arguments: ".*(sslVerify|strict-ssl)[ =]false.*" }
        - { command: kubectl|helm, arguments: ".*--insecure-skip-tls-verify(=true)?( .*)?" }
      $not:
        - &optional { condition: ".*(insecure|verif|skip|self.?signed).*" }
        - arguments: .*(localhost|127\.0\.0\.1|\[::1\]|-o ?/dev/null|--spider|/(healthz?|alive|livez|readyz?|ping)\b).*
        - output: /dev/null.*
  - message: "{value} turns off certificate verification."
    in: [shell]
    where:
      $any:
        - { variable: NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY, value: 0 }
        - { variable: GIT_SSL_NO_VERIFY, value: 1|true }
      $not: *optional
examples:
  fires:
    - head:
        deploy.sh: |
          curl -sk -H "Authorization: Bearer $TOKEN" https://api.example/deploy
          export GIT_SSL_NO_VERIFY=1
      lines: [1, 2]
  silent:
    - head:
        deploy.sh: |
          curl -k https://localhost:8443/health
          [ -n "$INSECURE" ] && options=-k
          curl $options https://api.example/list | sort -k 2
