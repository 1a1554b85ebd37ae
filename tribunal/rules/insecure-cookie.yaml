summary: A cookie is set with the `Secure` flag disabled.
persona: security
category: security
severity: MAJOR
confidence: 0.55
cwe: CWE-614
explanation: The browser also sends the cookie over unencrypted HTTP, where it can be intercepted.
fix: Set `Secure`, or read the flag from a setting that is disabled only in development.
flow:
  message: "{sink} allows the cookie to be sent over unencrypted HTTP."
  sinks:
    - calls: set_cookie set_signed_cookie cookie cookies.set setCookie SetCookie
      with: \bsecure=false
    - calls: "*cookie.setSecure|set_secure *cookie.**.secure"
      with: ^false$
examples:
  fires:
    - head:
        login.py: |
          def remember(response, key):
              response.set_cookie("session", key, secure=False)
  silent:
    - head:
        login.py: |
          def remember(response, key):
              response.set_cookie("session", key, secure=not settings.DEBUG)
