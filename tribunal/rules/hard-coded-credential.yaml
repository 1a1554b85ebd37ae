summary: A password or key is written in the source.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-798
explanation: >
  A literal value is given to a name such as `password` or `api_key`, or stands in a URL or an
  `Authorization` header. A short or word-like value is a note, and so is one in a file for local
  development or in an example. Placeholders, ciphertext, tests and docs stay silent.
fix: Change the credential, then read it from the environment or a secret store.
analysis: secrets
examples:
  fires:
    - head:
        settings.py: |
          DEBUG = False
          DB_PASSWORD = "«random 16»"
      lines: [2]
    - head:
        db.ts: |
          const url = "postgres://app:«random 16»@db.shop.net/orders";
    - note: the word "example" in a comment
      head: { app/stories/db.yml: "# For example: db.internal\nhost: db\npassword: '«random 16»'\n" }
  silent:
    - head:
        settings.py: |
          DB_PASSWORD = os.environ["DB_PASSWORD"]
          API_KEY = "your-api-key-here"
          TOKEN_HEADER = "X-Auth-Token"
        tests/test_login.py: |
          password = "«random 16»"
    - note: A moved value is not a new leak.
      base:
        settings.py: |
          DB_PASSWORD = "«random 16»"
      head:
        settings.py: |
          from database import *
        database.py: |
          DATABASE = {"password": "«random 16»"}
