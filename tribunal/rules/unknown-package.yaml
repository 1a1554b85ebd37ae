summary: A newly declared package is not in its public registry
persona: dependencies
category: dependencies
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: dependencies
explanation: >
  The install fails, or fetches whatever someone later publishes under that name. The name is looked up in deps.dev
  under `--full`, if policy enables advisories or licenses. A package that may be private is never looked up, and a
  package that was published in the last few hours may not be known yet.
fix: Correct the name. If the package is private, add it to `dependencies.private`.
examples:
  needs-network: true
  silent:
    - note: lookups are off
      head: { requirements.txt: "flask-pagination-helpers==1.0\n" }
