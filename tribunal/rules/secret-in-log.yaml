summary: A password, token or key is written to a log or an error message.
persona: redaction
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-532
explanation: >
  Logs and error reports are retained for a long time and are widely readable. The value is identified by its name, such
  as `password`, `api_key` or `accessToken`, and is tracked through variables and formatting. Its length, a slice, a
  hash or a masked form is not reported. A bare `token` or `secret`, a request's complete headers, and printing to the
  terminal, which a command may do intentionally, are notes.
fix: Log an identifier of the account or key instead, and rotate any value that has already been logged.
flow:
  message: "{source} is exposed by {sink}."
  from: [source]
  verbatim: true
  sources:
    - reads: >
        *password *passwd *passphrase *apikey *apisecret *secretkey *clientsecret *privatekey *signingkey *jwtsecret
        *accesstoken *refreshtoken *authtoken *apitoken *sessiontoken *bearertoken *resettoken *secretaccesskey
        *webhooksecret *cardnumber cvv|cvc headers|Header|getHeader|GetHeader|get|header.authorization|Authorization
      except: >
        has*|ispass*|isapi*|show*|require*|need*|ask*|prompt*|with*|hashed*|encrypted*|masked*|redacted*
        missing*|invalid*|err*|msg*|label*|forgot*|change*|min*|max*
        usepass*|useapi*|enable*|disable*|allow*|should*|hide*|must*|force*
      not-from: (?-i)^[A-Z]\w*(\.|::)[A-Z]\w*$|^[A-Z][a-z]\w*$
    - calls: getPassword getApiKey getAccessToken getRefreshToken getClientSecret GetPassword getpass get_secret_value expose_secret
    - reads: token jwt secret *credentials req|request.headers|cookies
      in-file: bearer|\bjwt\b|oauth|login|password|authoriz|authenticat
      doubtful: true
  sinks:
    - calls: >
        *logger|log|LOG|logging|console|slog|logrus|klog|winston|zap.**.log|trace|debug|info|warn|warning|error|exception|critical|fatal|severe|fine
        *logger|log|slog|logrus|klog|zap|zerolog.**.Print*|Debug*|Info*|Warn*|Error*|Fatal*|Panic*|Msg*|Str|WithField*
        trace!|debug!|info!|warn!|error! captureMessage capture_message
      argument: any
    - calls: Error|TypeError|Exception|ValueError|RuntimeError|*Exception fmt.Errorf errors.New ^raise panic!|bail!|anyhow!
      argument: any
      after: \S
    - calls: ^print ^puts fmt.Print|Printf|Println out|err.print|println|printf println!|eprintln!|dbg!
      argument: any
      doubtful: true
  sanitisers:
    - calls: "*mask* *redact* *hash* *obfusc* *scrub* *censor* *encrypt* *truncate*"
examples:
  fires:
    - head:
        login.py: |
          def login(user, password):
              attempt = f"{user}:{password}"
              logger.info("login %s", attempt)
              raise ValueError(f"bad key {settings.API_KEY}")
      lines: [3, 4]
    - head:
        login.ts: |
          export function login(req: Request) {
            console.log("login", { user: req.body.user, password: req.body.password });
            logger.debug(`with ${req.headers.authorization}`);
          }
      lines: [2, 3]
    - head:
        login.go: |
          package login

          func connect(c Config) { log.Printf("connecting as %s:%s", c.User, c.Password) }
      lines: [3]
    - head:
        Login.java: |
          class Login {
            void check(User user) { log.warn("wrong password {}", user.getPassword()); }
          }
      lines: [2]
    - head:
        login.rs: |
          pub fn refresh(refresh_token: &str) { tracing::info!("refreshing {refresh_token}"); }
      lines: [1]
    - head:
        login.rb: |
          def create
            Rails.logger.info("login with #{params[:password]}")
          end
      lines: [2]
    - note: A user's password is not a boolean flag.
      head:
        login.js: |
          export const report = (form) => console.log("auth", form.userPassword);
  silent:
    - head:
        login.py: |
          def login(user, password, api_key, has_password):
              logger.info("password changed for %s", user)
              logger.debug("key %s of %d, set: %s", api_key[-4:], len(api_key), bool(password))
              logger.debug("%s %s %s", mask(api_key), has_password, password is None)
              logger.info("session %s", authenticate(user, password))
        lexer.js: |
          export function expect(token) {
            throw new Error(`unexpected ${token}`);
          }
    - note: A boolean flag is named after a secret.
      head:
        options.js: |
          export const report = (options) => console.log("auth", options.usePassword, options.enableApiKey);
    - note: a flag about the password
      head: { login.py: "def login(user):\n    logger.info('reset: %s', user.must_change_password)\n" }
