summary: The value of a library's public constant changes
persona: api-compatibility
category: api
severity: MINOR
confidence: 0.9
analysis: api
languages: [python, go]
explanation: Dependent code still compiles, but data that was stored or sent with the old value no longer matches.
fix: Keep the value and add a new constant, or mention the change in the release notes.
examples:
  fires:
    - unchanged: { go.mod: "module shop\n" }
      base: { shop.go: "package shop\nconst Paid, Sent = 1, 2\n" }
      head: { shop.go: "package shop\nconst Paid, Sent = 1, 3\n" }
      lines: [2]
  silent:
    - note: a version, and a constant that is not exported
      unchanged: { go.mod: "module shop\n" }
      base: { shop.go: "package shop\nconst Version, size = \"1.0\", 1\n" }
      head: { shop.go: "package shop\nconst Version, size = \"1.1\", 2\n" }
