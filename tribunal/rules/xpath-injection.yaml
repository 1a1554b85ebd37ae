summary: Request input is interpolated into an XPath query.
persona: security
category: security
severity: MAJOR
confidence: 0.88
cwe: CWE-643
explanation: >
  A quote in the value terminates the enclosing string literal, and the remainder can select any node of the document.
fix: Pass the value as an XPath variable.
flow:
  message: "{source} is interpolated into the XPath query that {sink} runs, which allows XPath injection."
  from: [input]
  safe-without: ["'", "\""]
  sinks:
    - calls: "*xpath* XPath.evaluate|compile|first|match|each xpath|elementpath.select|select1|evaluate selectNodes selectSingleNode"
      argument: 0 1
      after: '[/\[]'
    - calls: evaluate compile select find findall findtext iterfind Find FindOne Query QueryAll
      argument: 0 1
      after: '/[\w*:]+\[[@\w][^\]]*=\s*["'']?$'
  sanitisers:
    - calls: "*escape* *sanit* encodeForXPath quoteattr"
examples:
  fires:
    - head:
        staff.py: |
          def person():
              return tree.xpath("//person[@name='" + request.args["name"] + "']")
  silent:
    - head:
        staff.py: |
          def person():
              return tree.xpath("//person[@name=$name]", name=request.args["name"])
