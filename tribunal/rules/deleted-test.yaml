summary: Tests are deleted
persona: tests
category: tests
severity: MINOR
confidence: 0.9
analysis: test-changes
languages: [python, javascript, go, java, rust, ruby, csharp, php]
explanation: The change removes more tests than it adds. Moved and renamed tests are not counted.
fix: Keep the tests unless the behavior that they cover was removed.
examples:
  fires:
    - base: { test_a.py: "def test_a(): ...\ndef test_b(): ...\n" }
      head: { test_a.py: "def test_a(): ...\n" }
      lines: [2]
  silent:
    - note: renamed
      base: { test_a.py: "def test_a(): ...\n" }
      head: { test_a.py: "def test_b(): ...\n" }
