summary: A new import needs a package that no manifest declares
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: imports
explanation: >
  The name is not in the standard library, the repository, a manifest or a lock file, so the import fails on a clean
  install unless the environment supplies it. An optional import is not reported, nor is one that the base already has.
fix: Declare the package in the manifest, or correct its name.
examples:
  fires:
    - unchanged: { requirements.txt: "flask==3.1.0\n", app.py: "import flask\n" }
      head: { report.py: "import json\nimport pandas\n" }
      lines: [2]
  silent:
    - note: an import name that differs from the package's
      unchanged: { requirements.txt: "PyYAML==6.0.2\nPillow==11.0.0\n", app.py: "import os\n" }
      head: { report.py: "import yaml\nfrom PIL import Image\n" }
    - note: a transitive dependency
      unchanged:
        package.json: '{ "dependencies": { "koa": "3.0.0" } }'
        package-lock.json: '{ "packages": { "node_modules/koa": {}, "node_modules/cookies": {} } }'
      head: { app.js: "import cookies from 'cookies';\n" }
