summary: A dependency tracks a branch of a git repository
persona: dependencies
category: dependencies
severity: MAJOR
confidence: 0.9
cwe: CWE-829
may-be-intended: true
analysis: dependencies
explanation: >
  Anyone who can push to that branch controls the code that the project runs, without review in this repository. If a
  lock file pins the commit, this is a note.
fix: Pin a commit or a release tag, or use a version from a registry.
examples:
  fires:
    - head: { requirements.txt: "a @ git+ssh://git@example.com/o/a.git\n-e git+https://example.com/o/b@main#egg=b\n" }
      lines: [1, 2]
    - head: { package.json: '{ "dependencies": { "a": "owner/a#next" } }' }
    - head: { Cargo.toml: "[dependencies]\na = { git = 'https://example.com/a', branch = '1.x' }\n" }
      lines: [2]
    - head: { Gemfile: "gem 'a',\n  github: 'owner/a'\n" }
    - head: { pyproject.toml: "[project]\ndependencies = ['a']\n[tool.uv.sources]\na = { git = 'https://example.com/a' }\n" }
  silent:
    - note: commits and tags
      head:
        requirements.txt: "a @ git+https://example.com/o/a.git@v1.2.0\n"
        package.json: '{ "dependencies": { "a": "github:owner/a#0123abcd", "b": "./b", "c": "^1.0.0" } }'
        Cargo.toml: "[dependencies]\na = { git = 'https://example.com/a', rev = '0123abcd' }\n"
        Gemfile: "gem 'a', :git => 'https://example.com/a', :tag => 'v1.0'\n"
    - note: already present on the base
      base: { Gemfile: "gem 'a', github: 'owner/a'\n" }
      head: { Gemfile: "gem 'b'\ngem \"a\", github: \"owner/a\"\n" }
