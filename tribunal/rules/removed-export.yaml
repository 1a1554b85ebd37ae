summary: An export is removed or changed incompatibly after deprecation, or together with its callers
persona: api-compatibility
category: api
severity: MINOR
confidence: 0.9
analysis: api
languages: [python, javascript, go, java, rust, ruby, csharp, php]
explanation: >
  Either the symbol was marked as deprecated, or no manifest declares the project a library and the change also edits
  the code that used the symbol. Both are routine, so this is a note.
fix: Mention it in the release notes if anyone outside the repository uses it.
examples:
  fires:
    - note: deprecated
      unchanged: { go.mod: "module a.test/a\n" }
      base: { a.go: "package a\n// Deprecated: use G.\nfunc F() {}\nfunc G() {}\n" }
      head: { a.go: "package a\nfunc G() {}\n" }
    - note: removed with its caller
      base: { a.py: "def f(): ...\nx = 1\n", b.py: "from a import f\ny = 1\n" }
      head: { a.py: "x = 1\n", b.py: "y = 1\n" }
  silent:
    - note: never exported
      base: { a.py: "def _f(): ...\nx = 1\n" }
      head: { a.py: "x = 1\n" }
