summary: An unresolved merge conflict is committed.
persona: security
category: correctness
severity: MAJOR
confidence: 0.9
may-be-intended: true
explanation: >
  The file contains both sides of a conflict between git's conflict markers. A parser rejects it, or silently uses one
  side's value.
fix: Resolve the conflict and remove the markers.
exclude: ["*.patch", "*.diff", "*.snap", testdata/, fixtures/, __fixtures__/]
product-only: false
lines:
  - words: ["<<<<<<<"]
    matches: ^<{7}( .*)?$
    in-file: (?m)^>{7}( |$)
examples:
  fires:
    - base: { app.toml: "port = 80\n" }
      head: { app.toml: "name = 'shop'\n<<<<<<< HEAD\nport = 80\n=======\nport = 81\n>>>>>>> next\n" }
      lines: [2]
  silent:
    - note: a heading's underline, and markers that prose quotes
      head: { guide.rst: "Merging\n=======\n\nDelete the lines that start with <<<<<<< or >>>>>>>.\n" }
