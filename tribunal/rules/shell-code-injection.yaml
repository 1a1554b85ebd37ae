summary: A script executes a request, a server's response or encoded text as code.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-95
explanation: >
  Whoever controls the text can run any command. Request data in a CGI script blocks. A response that is passed to
  `eval`, and code that is hidden by an encoding, need human review.
fix: Parse the text as data, and pass it to commands as a quoted argument.
document:
  - message: "Request data from {value} is executed as code."
    in: [shell]
    where: { executes: { variable: .+, source: request } }
  - message: "The output of {value} is evaluated as code."
    may-be-intended: true
    in: [shell]
    where: { executes: { command: .+, source: download }, command: eval }
  - message: "Text that {value} decodes is executed, so the code cannot be reviewed."
    may-be-intended: true
    in: [shell]
    where: { executes: { command: .+, source: decoder }, command: sh|bash|dash|zsh|eval|python|python3|perl }
examples:
  fires:
    - head:
        cgi-bin/ping: |
          #!/bin/sh
          host=$(echo "$QUERY_STRING" | cut -d= -f2)
          eval "ping -c 1 $host"
        settings.sh: eval "$(curl -fsS https://config.example/env)"
      lines: [2, 1]
  silent:
    - head:
        cgi-bin/ping: |
          #!/bin/sh
          eval "$(ssh-agent -s)"
          ping -c 1 -- "$QUERY_STRING"
          eval "page=$(echo "$QUERY_STRING" | tr -cd 0-9)"
