summary: A provider's token is written in a file.
persona: security
category: security
severity: CRITICAL
confidence: 0.97
cwe: CWE-798
explanation: >
  The text has the format of a token from a provider such as AWS, GitHub, Slack or Stripe. Anyone who can
  read the repository or its history can use it. That holds in tests, examples and docs too.
  Placeholders and the providers' own sample keys stay silent.
fix: Revoke the token, then read it from the environment or a secret store.
analysis: secrets
examples:
  fires:
    - head:
        deploy.sh: |
          curl -H "Authorization: token ghp_«random 36»" "$URL"
    - head:
        .env.example: |
          GITHUB_TOKEN=ghp_«random 36»
  silent:
    - head:
        deploy.sh: |
          curl -H "Authorization: token $GITHUB_TOKEN" "$URL"
        .env.example: |
          GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
