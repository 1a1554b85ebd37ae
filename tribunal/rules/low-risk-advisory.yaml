summary: An added package has a low-severity advisory, or is a development dependency with an advisory
persona: dependencies
category: dependencies
severity: MINOR
confidence: 0.95
cwe: CWE-1395
analysis: dependencies
explanation: The advisory is rated moderate or lower, or the affected package is not shipped.
fix: Use a fixed version when there is one.
examples:
  fires:
    - unchanged: &advisory
        .tribunal/advisories/a.json: >
          { "id": "A-1", "database_specific": { "severity": "HIGH" },
            "affected": [{ "package": { "ecosystem": "npm", "name": "runner" }, "versions": ["1.0.0"] }] }
      head: { package-lock.json: '{ "packages": { "node_modules/runner": { "version": "1.0.0", "dev": true } } }' }
  silent:
    - note: another version
      unchanged: *advisory
      head: { package-lock.json: '{ "packages": { "node_modules/runner": { "version": "1.0.1", "dev": true } } }' }
