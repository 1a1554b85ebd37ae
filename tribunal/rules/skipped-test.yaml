summary: A test that ran is now skipped
persona: tests
category: tests
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: test-changes
languages: [python, javascript, go, java, rust, ruby, csharp, php]
explanation: >
  Skipping a test makes the suite pass without fixing the code. A skip that depends on a platform or a version is not
  reported, and a new test that is added as skipped is a note.
fix: Fix the test, or delete it if the behavior that it covers was removed.
examples:
  fires:
    - base: { test_a.py: "def test_a(): ...\n" }
      head: { test_a.py: "@pytest.mark.skip(reason='x')\ndef test_a(): ...\n" }
      lines: [2]
    - base: { a.spec.ts: "describe('a', () => {});\n" }
      head: { a.spec.ts: "describe.skip('a', () => {});\n" }
    - base: { a_test.go: "package a\nfunc TestA(t *testing.T) {\n\tf()\n}\n" }
      head: { a_test.go: "package a\nfunc TestA(t *testing.T) {\n\tt.Skip(\"x\")\n\tf()\n}\n" }
    - base: { src/test/ATest.java: "class ATest { @Test void a() {} }\n" }
      head: { src/test/ATest.java: "class ATest { @Disabled @Test void a() {} }\n" }
    - base: { src/a.rs: "#[test]\nfn a() {}\n" }
      head: { src/a.rs: "#[test]\n#[ignore = \"x\"]\nfn a() {}\n" }
    - base: { test/a_test.rb: "it 'a' do\n  f\nend\n" }
      head: { test/a_test.rb: "it 'a' do\n  skip 'x'\n  f\nend\n" }
  silent:
    - note: only on some platforms
      base: { test_a.py: "def test_a(): ...\n", test/a_test.rb: "it 'a' do\n  f\nend\n" }
      head:
        test_a.py: "@pytest.mark.skipif(WINDOWS, reason='x')\ndef test_a(): ...\n"
        test/a_test.rb: "it 'a' do\n  skip 'x' if jruby?\n  f\nend\n"
    - note: moved, and skipped already
      base: { a.test.js: "it.skip('a', () => {});\n", b.test.js: "f();\n" }
      head: { a.test.js: "", b.test.js: "f();\nit.skip('a', () => {});\n" }
