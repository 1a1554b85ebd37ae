summary: A test is focused, so the others do not run
persona: tests
category: tests
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: test-changes
languages: [python, javascript, go, java, rust, ruby, php]
explanation: >
  `it.only`, `fit` and similar functions are meant for local runs. Once one is merged, the suite passes even if the
  other tests would fail.
fix: Remove the focus marker.
examples:
  fires:
    - base: { a.test.js: "it('a', () => {});\nit('b', () => {});\n" }
      head: { a.test.js: "it('a', () => {});\nit.only('b', () => {});\n" }
      lines: [2]
    - head: { spec/a_spec.rb: "fdescribe 'a' do\nend\n" }
  silent:
    - note: other functions of those names
      head: { a.test.js: "model.fit('a', 1);\nquery.only('a', 1);\n" }
