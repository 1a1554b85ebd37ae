summary: A script or setting disables certificate or signature verification.
persona: security
category: security
severity: MAJOR
confidence: 0.6
cwe: CWE-295
explanation: >
  Data that is transferred without verification can be intercepted or modified in transit. Such settings often target a
  local or temporary server, so this is a note.
fix: Remove the setting. For a private certificate authority, install its certificate.
paths: ["*.sh", "*.bash", "*.yml", "*.yaml", "*.toml", "*.env", ".env*", .npmrc, .yarnrc, "Dockerfile*", "*.Dockerfile", Makefile, package.json]
lines:
  - words: [curl, wget]
    matches: (?-i)\bcurl\s([^|;&]*\s)?(-[a-zA-Z]*k[a-zA-Z]*|--insecure)\b|--no-check-certificate
    unless: ^\s*#|localhost|127\.0\.0\.1
  - words: [reject_unauthorized, sslverify, no_verify, strict-ssl, skip-tls, skipverify, skip_verify, unauthenticated, nogpgcheck]
    matches: >
      NODE_TLS_REJECT_UNAUTHORIZED\W+0|(sslVerify|strict-ssl)\W+false|GIT_SSL_NO_VERIFY\W+(1|true)|insecure.?skip.?(tls.?)?verify\W+true|--allow-unauthenticated\s.*install|install\s.*--allow-unauthenticated|--nogpgcheck
    unless: ^\s*#
examples:
  fires:
    - head:
        Dockerfile: |
          RUN curl -fsSLk https://tools.example/install.sh | sh
          ENV NODE_TLS_REJECT_UNAUTHORIZED=0
      lines: [1, 2]
  silent:
    - head:
        check.sh: |
          curl -k https://localhost:8443/health
          curl -fsSL https://tools.example/list | sort -k 2
