summary: Request input is compiled as a regular expression.
persona: security
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-1333
explanation: >
  In a backtracking engine, a short pattern can take hours to match (ReDoS), and an invalid pattern raises an error. The
  Go and Rust engines run in linear time.
fix: Escape the value, or search for it as plain text.
languages: [python, javascript, java, ruby, php, csharp]
flow:
  message: "{source} is compiled as a regular expression by {sink}, which allows denial of service."
  from: [input]
  not-from: location\.|useSearchParams
  safe-without: ["*+"]
  sinks:
    - calls: ^RegExp re.compile|search|findall|finditer Pattern.compile Regexp.new
      sure: true
  sanitisers:
    - calls: "*escape* quote"
    - calls: replace replaceAll
      with: \$&
examples:
  fires:
    - head:
        search.js: |
          app.get("/search", (req, res) => res.json(titles.filter((it) => new RegExp(req.query.q).test(it))));
  silent:
    - head:
        search.py: |
          def search():
              return re.compile(re.escape(request.args["q"]))
