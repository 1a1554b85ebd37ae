summary: Untrusted data is interpolated into an LDAP filter.
persona: security
category: security
severity: MAJOR
confidence: 0.88
cwe: CWE-90
explanation: >
  With `*` and parentheses, the value can alter the filter to match other entries or to bypass authentication.
fix: Escape the value for LDAP filters, or pass it as a filter argument.
flow:
  message: "{source} is interpolated into the LDAP filter that {sink} runs, which allows LDAP injection."
  from: [input]
  safe-without: ["()*"]
  sinks:
    - calls: &searches search* Search NewSearchRequest Filter.construct|from_rfc2254
      argument: &filter 0 1 2 6 filter search_filter filterstr
      after: &value '\(\w+[~<>]?=\*?$'
    - calls: *searches
      argument: *filter
      from: [parameter]
      after: *value
      doubtful: true
  sanitisers:
    - calls: escape_filter_chars EscapeFilter encodeForLDAP filterEncode ldap_escape
      watched: true
    - calls: "*escape* *sanit* filter_format"
examples:
  fires:
    - head:
        people.py: |
          def person():
              directory.search(BASE, f"(&(objectClass=person)(uid={request.args['name']}))")
  silent:
    - head:
        people.py: |
          def person():
              directory.search(BASE, f"(uid={escape_filter_chars(request.args['name'])})")
