summary: A template writes a new value with escaping turned off.
persona: security
category: security
severity: MAJOR
confidence: 0.6
cwe: CWE-79
explanation: >
  The tag marks its value as raw, and no sanitizer is in sight. If users can store that value, they can run a script in
  other users' browsers. This is a note, because the value's origin is not known. Request input that reaches such a tag
  is reported as `cross-site-scripting`.
fix: Remove the marker. If the value must contain markup, sanitize it with an HTML sanitizer first.
analysis: template-escapes
product-only: true
examples:
  fires:
    - head:
        templates/comment.html: |
          <h2>{{ comment.author }}</h2>
          <p>{{ comment.text|safe }}</p>
      lines: [2]
  silent:
    - head:
        views/layout.ejs: |
          <main><%- body %></main>
          <p><%- sanitizeHtml(comment.text) %></p>
