summary: A template stops escaping a value that it escaped before
persona: security
category: security
severity: MAJOR
confidence: 0.88
may-be-intended: true
cwe: CWE-79
explanation: >
  The change removes an escape from a template's output, or marks existing output as raw. If a user can influence the
  value, they can run a script in other users' browsers. The value's origin is not known, so a human decides.
fix: Keep the escape. If the value must contain markup, sanitize it with an HTML sanitizer first.
analysis: template-escapes
product-only: true
examples:
  fires:
    - base:
        templates/profile.html: |
          <p>{{ user.biography }}</p>
      head:
        templates/profile.html: |
          <p>{{ user.biography|safe }}</p>
      lines: [1]
    - base:
        views/queue.erb: |
          <h1>Queue</h1>
          <b><%= escape_html(queue.name) %></b>
      head:
        views/queue.erb: |
          <h1>Queue</h1>
          <b><%= queue.name %></b>
      lines: [2]
  silent:
    - note: Rails escapes its views by default.
      base:
        app/views/queues/show.html.erb: |
          <b><%= h(queue.name) %></b>
      head:
        app/views/queues/show.html.erb: |
          <b><%= queue.name %></b>
    - note: The output is removed with its escape.
      base:
        views/queue.erb: |
          <b><%= h queue.name %></b>
      head:
        views/queue.erb: |
          <b><%= Time.now %></b>
    - note: The value is serialized first.
      base:
        templates/chart.html: |
          <script>draw({{ points }})</script>
      head:
        templates/chart.html: |
          <script>draw({{ points|tojson|safe }})</script>
