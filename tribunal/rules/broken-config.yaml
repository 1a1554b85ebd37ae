summary: A configuration file or shell script no longer parses.
persona: security
category: correctness
severity: MAJOR
confidence: 0.9
may-be-intended: true
explanation: >
  The file parsed on base, so the program that reads it will probably fail. Templates, JSON with comments, and test
  fixtures are not reported. The program may accept more than the parser here does, so this needs human review.
fix: Correct the syntax error.
analysis: config-syntax
examples:
  fires:
    - base: { package.json: '{"name": "shop"}' }
      head: { package.json: '{"name": "shop",}' }
    - base: { deploy.sh: "if true; then\n  deploy\nfi\n" }
      head: { deploy.sh: "if true; then\n  deploy\n" }
  silent:
    - base: { tsconfig.json: "{}", config.yml: "port: 80\n" }
      head:
        tsconfig.json: "{\n  // Checked in CI.\n  \"strict\": true,\n}"
        config.yml: "<% if production %>\nport: <%= port %>\n<% end %>\n"
