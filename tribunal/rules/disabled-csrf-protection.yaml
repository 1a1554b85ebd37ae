summary: CSRF protection is turned off on a route that changes state for a signed-in user.
persona: security
category: security
severity: MAJOR
confidence: 0.9
cwe: CWE-352
may-be-intended: true
explanation: >
  A browser attaches the session cookie to a request that another site triggers, so that site can act as the user. It is
  not reported for a route that a token or a signature authenticates, or where most routes of the same group are exempt.
fix: Remove the exemption, and send the CSRF token with the request.
analysis: routes
examples:
  fires:
    - head:
        account.py: |
          @app.post("/email")
          @csrf.exempt
          @login_required
          def change_email():
              current_user.update(email=request.form["email"])
      lines: [1]
  silent:
    - note: A token authenticates the route.
      head:
        account.py: |
          @app.post("/email")
          @csrf.exempt
          @token_required
          def change_email():
              current_user.update(email=request.form["email"])
