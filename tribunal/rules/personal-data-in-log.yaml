summary: Personal data is written to a log or an error message.
persona: redaction
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-359
explanation: >
  Data in logs bypasses the database's retention, access and erasure policies. Government, bank and health identifiers
  need human review. Contact details and birth dates, which many teams allow, are notes.
fix: Log the record's id instead.
flow:
  message: "{source} is personal data, and is exposed by {sink}."
  from: [source]
  verbatim: true
  sources:
    - reads: ssn|SSN|Ssn|iban|IBAN|Iban *socialsecuritynumber *passportnumber *nationalid *taxid *creditcard *bankaccountnumber
    - calls: getSsn getIban getSocialSecurityNumber getPassportNumber getCardNumber
    - reads: email|Email *emailaddress *useremail phone|Phone *phonenumber dob *dateofbirth *birthdate *homeaddress
      doubtful: true
    - calls: getEmail getPhone getPhoneNumber getDateOfBirth
      doubtful: true
  sinks:
    - calls: >
        *logger|log|LOG|logging|console|slog|logrus|klog|winston|zap.**.log|trace|debug|info|warn|warning|error|exception|critical|fatal
        *logger|log|slog|logrus|klog|zap|zerolog.**.Print*|Debug*|Info*|Warn*|Error*|Fatal*|Msg*|Str|WithField*
        trace!|debug!|info!|warn!|error! captureMessage capture_message
      argument: any
    - calls: Error|Exception|ValueError|RuntimeError|*Exception fmt.Errorf errors.New ^raise bail!|anyhow!
      argument: any
      after: \S
      sure: true
  sanitisers:
    - calls: "*mask* *redact* *hash* *obfusc* *scrub* *anonym*"
examples:
  fires:
    - head:
        payroll.py: |
          def pay(person):
              logger.info("paying %s at %s", person.ssn, person.iban)
      lines: [2]
    - head:
        signup.js: |
          export const welcome = (user) => logger.info(`signed up: ${user.email}`);
  silent:
    - head:
        payroll.py: |
          def pay(person, email):
              logger.info("paying %s at %s", person.id, person.iban[-4:])
              logger.info("sent %s", email.subject)
