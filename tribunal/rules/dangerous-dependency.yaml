summary: An added package is malicious, or has a critical vulnerability that a later version fixes
persona: dependencies
category: dependencies
severity: CRITICAL
confidence: 0.95
cwe: CWE-1395
analysis: dependencies
explanation: >
  An advisory in OSV or in `.tribunal/advisories` affects this version. A vulnerability that also affected the version
  on the base is not reported.
fix: >
  Use the fixed version or remove the package. If the vulnerable code is unreachable, add the advisory's id to
  `dependencies.accepted`.
examples:
  fires:
    - unchanged: &advisory
        .tribunal/advisories/a.json: >
          { "id": "A-1", "database_specific": { "severity": "CRITICAL" }, "affected": [{
            "package": { "ecosystem": "PyPI", "name": "Some_Parser" },
            "ranges": [{ "type": "ECOSYSTEM", "events": [{ "introduced": "2.0" }, { "fixed": "2.10" }] }] }] }
      base: { requirements.txt: "other==1.0\nsome-parser==1.9\n" }
      head: { requirements.txt: "other==1.0\nsome-parser==2.9\n" }
      lines: [2]
  silent:
    - note: the fixed version
      unchanged: *advisory
      head: { requirements.txt: "some-parser==2.10\n" }
    - note: the version on the base had it too
      unchanged: *advisory
      base: { requirements.txt: "some-parser==2.1\n" }
      head: { requirements.txt: "some-parser==2.2\n" }
    - note: accepted by policy
      unchanged: *advisory
      policy: "dependencies.accepted = ['A-1']"
      head: { requirements.txt: "some-parser==2.2\n" }
