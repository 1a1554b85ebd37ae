summary: New logic is added without a change to the tests
persona: tests
category: tests
severity: MINOR
confidence: 0.9
analysis: test-changes
languages: [python, javascript, go, java, rust, ruby, csharp, php]
explanation: The change adds two or more conditions or loops to a project that has tests, and modifies no test.
fix: Add a test for each new branch.
examples:
  fires:
    - unchanged: { tests/test_a.py: "" }
      head: { a.py: "def f(xs):\n    for x in xs:\n        if x:\n            return x\n" }
      lines: [2]
  silent:
    - note: a test changes too
      head:
        a.py: "def f(xs):\n    for x in xs:\n        if x:\n            return x\n"
        tests/test_a.py: "def test_f(): ...\n"
    - note: a project with no tests
      head: { a.py: "def f(xs):\n    for x in xs:\n        if x:\n            return x\n" }
