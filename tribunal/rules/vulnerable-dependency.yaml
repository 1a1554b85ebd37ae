summary: An added package has a known vulnerability
persona: dependencies
category: dependencies
severity: MAJOR
confidence: 0.9
cwe: CWE-1395
may-be-intended: true
analysis: dependencies
explanation: >
  The advisory is rated high, is critical with no fix yet, or has no rating. Whether the vulnerable code is reachable
  needs human review.
fix: Use a fixed version. If the vulnerable code is unreachable, add the advisory's id to `dependencies.accepted`.
examples:
  fires:
    - unchanged: &advisory
        .tribunal/advisories/a.json: >
          { "id": "A-1", "affected": [{ "package": { "ecosystem": "Go", "name": "example.com/zip" },
            "ranges": [{ "type": "SEMVER", "events": [{ "introduced": "0" }, { "last_affected": "1.4.0" }] }] }] }
      head: { go.mod: "module shop\n\nrequire example.com/zip v1.4.0 // indirect\n" }
      lines: [3]
    - note: a crate, by its package URL
      unchanged:
        .tribunal/advisories/a.json: >
          { "id": "A-1", "affected": [{ "package": { "purl": "pkg:cargo/zip" }, "versions": ["1.0.0"] }] }
      head: { Cargo.lock: "[[package]]\nname = 'zip'\nversion = '1.0.0'\nsource = 'sparse+https://registry.example'\n" }
      lines: [3]
  silent:
    - note: replaced by a later version
      unchanged: *advisory
      head: { go.mod: "module shop\nrequire example.com/zip v1.4.0\nreplace example.com/zip => example.com/zip v1.4.1\n" }
