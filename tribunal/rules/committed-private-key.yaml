summary: A private key is written in a file.
persona: security
category: security
severity: CRITICAL
confidence: 0.95
cwe: CWE-321
explanation: >
  Whoever holds a private key can act as its owner, and the history keeps the key after it is deleted.
  Keys among tests, and abridged samples, stay silent.
fix: Replace the key, and keep the new one outside the repository.
analysis: secrets
examples:
  fires:
    - head:
        deploy/server.pem: |
          -----BEGIN PRIVATE KEY-----
          «random 64»
          -----END PRIVATE KEY-----
  silent:
    - head:
        testdata/server.pem: |
          -----BEGIN PRIVATE KEY-----
          «random 64»
          -----END PRIVATE KEY-----
        keys.py: |
          HEADING = "-----BEGIN PRIVATE KEY-----"
