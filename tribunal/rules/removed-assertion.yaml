summary: A test loses assertions
persona: tests
category: tests
severity: MINOR
confidence: 0.9
analysis: test-changes
languages: [python, javascript, go, java, rust, ruby, csharp, php]
explanation: >
  A test with fewer assertions still passes, but verifies less. Assertions that move to another test are not counted.
fix: Update the assertion instead of removing it.
examples:
  fires:
    - base: { a.test.js: "it('a', () => {\n  expect(a).toBe(1);\n  expect(b).toBe(2);\n});\n" }
      head: { a.test.js: "it('a', () => {\n  expect(a).toBe(1);\n});\n" }
    - base: { test_a.py: "def test_a(self):\n    self.assertEqual(f(), 1)\n" }
      head: { test_a.py: "def test_a(self):\n    f()\n" }
  silent:
    - note: one test split in two
      base: { test_a.py: "def test_a():\n    assert a\n    assert b\n" }
      head: { test_a.py: "def test_a():\n    assert a\ndef test_b():\n    assert b\n" }
