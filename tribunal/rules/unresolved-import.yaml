summary: An import names a file or an export that the repository does not have
persona: api-compatibility
category: api
severity: CRITICAL
confidence: 0.95
analysis: imports
explanation: >
  The import fails when the code is built or loaded. It is new, or the change deletes or renames its target. An optional
  import is not reported, nor is one that generated or git-ignored code may satisfy, nor one in a project whose imports
  do not resolve on the base either. If a library or a generator could still supply the name, the finding elevates.
fix: Correct the import, or add the file or export that it names.
examples:
  fires:
    - note: a function that the module lacks
      unchanged: { shop/__init__.py: "", shop/prices.py: "def total(items): ...\n" }
      head: { shop/cart.py: "import os\nfrom .prices import total, subtotal\n" }
      lines: [2]
    - note: a file that does not exist
      unchanged: { src/dates.ts: "export const utc = 0;\n" }
      head: { src/page.ts: "import { utc } from './date';\n" }
    - note: a deleted stylesheet
      unchanged: { src/page.ts: "import './theme.css';\n" }
      base: { src/theme.css: "a {}\n" }
  silent:
    - note: an optional import
      unchanged: { shop/__init__.py: "" }
      head: { shop/cart.py: "try:\n    from .fast import total\nexcept ImportError:\n    total = sum\n" }
    - note: a git-ignored file
      unchanged: { .gitignore: "src/version.ts\n", src/dates.ts: "export const utc = 0;\n" }
      head: { src/page.ts: "import { version } from './version';\n" }
