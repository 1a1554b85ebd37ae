summary: A script makes a file writable by every user.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-732
may-be-intended: true
explanation: >
  Any local process can then replace the file. A temporary, cache, log or output directory is a note, and a directory
  with the sticky bit is not reported.
fix: Give ownership to the user or group that needs to write.
document:
  - message: &message "`chmod` makes a path writable by every user: {value}."
    in: [shell]
    where:
      arguments: { $all: [.+, $not: '.*(tmp|temp|cache|logs?|output|build|coverage|artifacts)\b.*'] }
      $any: &writable
        command: chmod
        arguments: (-\S+ )*(0?[0-7][0-7][2367]|[ug]*[ao][ugo]*[+=][rxX]*w[rxX]*) .*
  - message: *message
    doubtful: true
    in: [shell]
    where: { arguments: .+, $any: *writable }
  - message: "`chmod` lets every user run a shell or interpreter as its owner: {value}."
    in: [shell]
    where: { arguments: '(-\S+ )*([46][0-7]{3}|[ua]?\+s) .*/((ba|da|z)?sh|python[\d.]*|perl|find|env)', command: chmod }
examples:
  fires:
    - head: { setup.sh: sudo chmod 666 /var/run/docker.sock }
  silent:
    - head:
        setup.sh: |
          chmod 755 /usr/local/bin/tool
          chmod 1777 /var/spool/uploads
          chmod o-w /etc/app.conf
