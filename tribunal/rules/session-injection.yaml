summary: Request input controls the identity that is stored in the session.
persona: security
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-501
explanation: >
  Other code trusts the session. If a user, role or key is copied from the request in a function that checks no
  credential, the caller can impersonate any user.
fix: Store the authenticated identity under a constant key.
flow:
  message: "{source} is stored by {sink}, where other code treats it as trusted."
  from: [input]
  sinks:
    - sets: session.user|userid*|username|uid|*role|*admin|accountid*
      not-in-function: &login passw|authenticat|verif|credential
    - sets: session.[]
      argument: key
      not-in-function: *login
    - calls: &store getSession|HttpSession|session.setAttribute|putValue
      not-in-function: *login
    - calls: *store
      argument: "1"
      with: ^(user|user_?id|user_?name|uid|\w*role|\w*admin|account_?id),
      not-in-function: *login
examples:
  fires:
    - head:
        views.py: |
          def switch():
              session["role"] = request.form["role"]
  silent:
    - head:
        views.py: |
          def choose():
              session["language"] = request.form["language"]
