summary: A published crate removes a feature, or no longer enables it by default
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
paths: [Cargo.toml]
explanation: A dependent crate that enables the feature, or relies on the default, no longer compiles.
fix: Keep the feature, even as an empty one, or release this as a breaking change.
examples:
  fires:
    - unchanged: { src/lib.rs: "pub fn a() {}\n" }
      base: { Cargo.toml: "[package]\nname = 'a'\n[features]\ndefault = ['std']\nstd = []\nfast = []\n" }
      head: { Cargo.toml: "[package]\nname = 'a'\n[features]\nstd = []\n" }
      lines: [5, 6]
  silent:
    - note: a program
      unchanged: { src/main.rs: "fn main() {}\n" }
      base: { Cargo.toml: "[package]\nname = 'a'\n[features]\nfast = []\n" }
      head: { Cargo.toml: "[package]\nname = 'a'\n" }
