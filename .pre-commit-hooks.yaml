- id: tribunal
  name: Tribunal
  description: Review staged changes with the built-in checks
  entry: tribunal audit --staged
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
