summary: An added package has a license that policy does not allow
persona: dependencies
category: dependencies
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: dependencies
explanation: >
  No alternative in its SPDX expression is listed in `dependencies.licences`. Development dependencies are not reported,
  and neither is an upgrade that keeps the same license.
fix: Use another package, or add the license to `dependencies.licences`.
examples:
  fires:
    - policy: "dependencies.licences = ['MIT']"
      head:
        package-lock.json: '{ "packages": { "node_modules/a": { "version": "1.0.0", "license": "MIT AND GPL-3.0" } } }'
  silent:
    - note: an OR expression, an exception and a deprecated identifier
      policy: "dependencies.licences = ['Apache-2.0', 'LGPL-2.1-only']"
      head:
        package-lock.json: >
          { "packages": {
            "node_modules/a": { "version": "1.0.0", "license": "(GPL-3.0-only OR Apache-2.0)" },
            "node_modules/b": { "version": "1.0.0", "license": "Apache-2.0 WITH LLVM-exception" },
            "node_modules/c": { "version": "1.0.0", "license": "LGPL-2.1" } } }
    - note: an upgrade under the same license
      policy: "dependencies.licences = ['MIT']"
      base: { package-lock.json: '{ "packages": { "node_modules/a": { "version": "1.0.0", "license": "MPL-2.0" } } }' }
      head: { package-lock.json: '{ "packages": { "node_modules/a": { "version": "2.0.0", "license": "MPL-2.0" } } }' }
