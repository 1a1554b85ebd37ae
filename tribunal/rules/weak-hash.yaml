summary: MD5 or SHA-1 is used to protect a secret.
persona: security
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-328
explanation: >
  Both are fast enough to brute-force passwords, and both have practical collision attacks. Hashing a password with one
  elevates; using one in a function that mentions passwords is a note. Checksums, cache keys and HMAC are not reported.
fix: Hash passwords with Argon2, scrypt or bcrypt, and anything else with SHA-256.
flow:
  message: "{sink} uses MD5 or SHA-1 in a security-sensitive context."
  sources:
    - reads: "*password passwd pwd pw passphrase"
  sinks:
    - calls: &weak >
        md5 sha1 MD5 SHA1 md5Hex sha1Hex md5DigestAsHex md5|sha1.Sum|compute|New MD5|SHA1|Md5|Sha1.hexdigest|digest
      from: [source]
      without: &declared usedforsecurity=false
      not-in-function: &protocol pwned|hibp|digest.?auth|realm|hmac|htpasswd
    - calls: md5|sha1.New.Write
      from: [source]
      not-in-function: *protocol
    - calls: update digest
      from: [source]
      in-function: (createHash|getInstance)\(.(md5|sha-?1)\b
      not-in-function: *protocol
    - calls: *weak
      without: *declared
      in-function: &secrets password|passwd
      not-in-function: *protocol
      doubtful: true
    - calls: MessageDigest.getInstance hashlib.new createHash
      with: ^(md[245]|sha-?1?)(,|$)
      without: *declared
      in-function: *secrets
      not-in-function: *protocol
      doubtful: true
examples:
  fires:
    - head:
        users.py: |
          def register(name, password):
              save(name, hashlib.md5(password.encode()).hexdigest())
        users.js: |
          export const hashed = (password) => crypto.createHash("sha1").update(password).digest("hex");
      lines: [1, 2]
  silent:
    - head:
        users.py: |
          def avatar(email):
              return hashlib.md5(email.encode()).hexdigest()
