summary: A Jinja environment is created with autoescaping disabled.
persona: security
category: security
severity: MAJOR
confidence: 0.6
cwe: CWE-79
explanation: >
  With `autoescape=False`, every value that a template renders is output as raw markup. That is correct for plain text,
  but allows cross-site scripting in HTML.
fix: Pass `autoescape=select_autoescape()`.
languages: [python]
pattern:
  rule:
    kind: keyword_argument
    regex: ^autoescape\s*=\s*False$
examples:
  fires:
    - head:
        pages.py: |
          pages = Environment(loader=loader, autoescape=False)
  silent:
    - head:
        pages.py: |
          pages = Environment(loader=loader, autoescape=select_autoescape())
    - note: Moved code is not new.
      base:
        pages.py: |
          import os
          pages = Environment(autoescape=False)
      head:
        site.py: |
          def pages():
              return Environment(autoescape=False)
