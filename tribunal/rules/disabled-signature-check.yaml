summary: A signed token is accepted without signature verification.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-347
explanation: >
  An attacker can forge a token with arbitrary claims. Decoding an unverified token to select its key, in a function
  that then verifies it, is not reported. A decode-only call is a note, because clients use those harmlessly.
fix: Verify the token with its key and an allowlist of algorithms that excludes `none`.
flow:
  message: "{sink} accepts a token without verifying its signature."
  sinks:
    - languages: [python]
      calls: "*jwt.decode"
      with: \bverify(_signature)?=false
      not-in-function: &verifies decode\(.*decode\(|\.verify\w*\(|ParseWithClaims|parseClaimsJws|parseSignedClaims|\bexp\b|expir
    - calls: "*jwt|jsonwebtoken.decode|verify"
      with: algorithms?=(\[[^\]]*)?\bnone\b
    - languages: [ruby]
      calls: JWT.decode
      with: ^[^,]*,[^,]*, false
      not-in-function: *verifies
    - calls: insecure_disable_signature_validation dangerous_insecure_decode
      not-in-function: *verifies
    - reads: UnsafeAllowNoneSignatureType
    - languages: [javascript]
      calls: jwt|jsonwebtoken.decode
      inside: [handler]
      not-in-function: *verifies
      not-in-file: jwt-simple
      doubtful: true
    - calls: ParseUnverified parseClaimsJwt parseUnsecuredClaims get_unverified_claims
      not-in-function: *verifies
      doubtful: true
examples:
  fires:
    - head:
        auth.py: |
          def user(token):
              return jwt.decode(token, options={"verify_signature": False})["sub"]
      lines: [2]
    - head:
        auth.js: |
          export const user = (token) => jwt.verify(token, key, { algorithms: ["HS256", "none"] });
    - head:
        auth.rb: |
          def user(token) = JWT.decode(token, nil, false)
    - head:
        auth.go: |
          package auth

          func key(t *jwt.Token) (any, error) { return jwt.UnsafeAllowNoneSignatureType, nil }
    - head:
        auth.rs: |
          fn rules(validation: &mut Validation) { validation.insecure_disable_signature_validation(); }
    - head:
        Auth.java: |
          class Auth {
            Claims read(String token) { return Jwts.parser().parseClaimsJwt(token).getBody(); }
          }
  silent:
    - head:
        auth.py: |
          def user(token):
              issuer = jwt.decode(token, options={"verify_signature": False})["iss"]
              return jwt.decode(token, KEYS[issuer], algorithms=["RS256"])
