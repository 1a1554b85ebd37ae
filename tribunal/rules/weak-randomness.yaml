summary: A secret is generated with a predictable random number generator.
persona: security
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-330
explanation: >
  A non-cryptographic generator can be predicted from a few of its outputs. That matters when the value becomes a token,
  password, key or session id, which the rule infers from its name or its use. Jitter, sampling and other ids are not
  reported.
fix: Use `secrets`, `crypto.randomBytes`, `SecureRandom` or `crypto/rand`.
flow:
  message: "{source} is predictable, and its value is used as a secret at {sink}."
  from: [source]
  generated: true
  # Selecting one of several existing secrets does not generate one.
  not-from: choice\([\w.]*(key|token|secret|password)s\)
  sources:
    - languages: [python]
      calls: ^random.random|randint|randrange|choice|choices|sample|getrandbits|randbytes|uniform|gauss|*variate
    - languages: [javascript, java]
      calls: Math.random
    - languages: [java]
      calls: Random|ThreadLocalRandom|RandomUtils.**.next* RandomStringUtils.random*
      without: SecureRandom
      except: SecureRandom
    - languages: [java]
      calls: Random.nextBytes
      except: SecureRandom
      argument: "0"
    - languages: [go]
      calls: math.rand.**.Int*|Uint*|Float*|N|Perm
    - languages: [go]
      calls: math.rand.**.Read
      argument: "0"
    - languages: [ruby]
      calls: ^rand Random.**.rand|bytes
    - languages: [rust]
      calls: fastrand.* SmallRng.**.gen*|random*|next*
  sinks:
    - sets: >
        token *authtoken *accesstoken *resettoken *apitoken *csrftoken *sessiontoken *refreshtoken *invitetoken
        *verificationtoken *secret *password passwd *passcode salt *otp *apikey *secretkey *sessionid *sessionkey
        *resetcode *verificationcode *authcode *encryptionkey
      except: "*without*"
      not-in-file: &not-security \b(torch|numpy|faker|tokenizer|vocab)\b
    - returns: def.*token|*secret|*password|*salt|*otp|*apikey|*sessionid|*resetcode|*verificationcode
      except: "*fortoken"
      not-in-file: *not-security
    - sets: "*nonce"
      doubtful: true
    - calls: SecretKeySpec IvParameterSpec
    - calls: Cookie set_cookie res|response.cookie
      argument: 1 value
      doubtful: true
    - sets: "*session.[]"
      calls: getSession|HttpSession.setAttribute
      argument: 0 1
      doubtful: true
  sanitisers:
    - calls: randomBytes getRandomValues urandom secrets.* SecureRandom.**.*
examples:
  fires:
    - head:
        reset.py: |
          def new_reset_token():
              return "".join(random.choice(LETTERS) for _ in range(32))
        reset.js: |
          user.resetToken = Math.random().toString(36).slice(2);
        reset.rb: |
          otp = rand(1_000_000)
        reset.go: |
          package reset

          import "math/rand"

          func start() { otp := rand.Intn(1000000) }
        Reset.java: |
          class Reset {
            void start() {
              byte[] bytes = new byte[16];
              new Random().nextBytes(bytes);
              String token = encode(bytes);
            }
          }
      lines: [5, 5, 1, 2, 1]
  silent:
    - head:
        retry.py: |
          delay = random.uniform(0, 2)
          token = random.SystemRandom().getrandbits(128)
        Reset.java: |
          class Reset {
            void start() {
              Random random = new SecureRandom();
              long token = random.nextLong();
            }
          }
