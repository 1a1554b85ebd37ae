summary: TLS certificate or SSH host key verification is disabled.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-295
explanation: >
  A man-in-the-middle attacker can impersonate the server, and read or modify the traffic. The rule does not report a
  call to localhost, or a function that tests an option such as `insecure` or `verify_ssl`, because the user makes that
  choice. Accepting any SSH host key is a note.
fix: Keep verification enabled. For a private certificate authority, add its certificate to the client's trust store.
flow:
  message: "{sink} disables TLS certificate verification or SSH host key checking."
  sinks:
    - languages: [python]
      calls: get|post|put|patch|delete|head|request|stream|send Client|AsyncClient|client|resource|TCPConnector|Elasticsearch|PoolManager
      with: \b(verify|verify_ssl|verify_certs)=false|cert_reqs=\S*CERT_NONE
      without: &local //(localhost|127\.0\.0\.1)
      not-in-function: &optional '\b(if|unless|case|when)\b[^\n{]*(insecure|verif|unsafe|self.?signed|skip|ignore|trust|debug|\bdev|strict|ssl.?mode|cert)'
    - languages: [python]
      calls: TCPConnector ClientSession.get|post|request session.get|post|request
      with: \bssl=false
      without: *local
      not-in-function: *optional
    - sets: session|Session|client.verify rejectUnauthorized strictSSL verify_peer
      with: ^false$
      not-in-function: *optional
    - sets: check_hostname
      with: ^false$
      not-in-function: *optional
      doubtful: true
    - sets: verify_mode ssl_verify_mode openssl_verify_mode
      with: (CERT|VERIFY)_NONE$
      not-in-function: *optional
    - sets: NODE_TLS_REJECT_UNAUTHORIZED PYTHONHTTPSVERIFY
      with: ^0$
      not-in-function: *optional
    - sets: InsecureSkipVerify
      with: ^true$
      not-in-function: *optional
      not-in-file: VerifyPeerCertificate|VerifyConnection
    - calls: danger_accept_invalid_certs danger_accept_invalid_hostnames
      with: ^true$
      not-in-function: *optional
    - calls: set_verify
      with: \bNONE$
      not-in-function: *optional
    - calls: _create_unverified_context NoopHostnameVerifier TrustAllStrategy AllowAllHostnameVerifier
      not-in-function: *optional
    - reads: >
        ssl._create_unverified_context NoopHostnameVerifier|InsecureTrustManagerFactory|TrustAllStrategy.INSTANCE
        ALLOW_ALL_HOSTNAME_VERIFIER
      not-in-function: *optional
    - calls: setHostnameVerifier setDefaultHostnameVerifier hostnameVerifier setSSLHostnameVerifier loadTrustMaterial
      in-function: (HostnameVerifier|TrustMaterial)\([^;]*(->\s*|return\s+)true
      not-in-function: *optional
    - calls: X509TrustManager
      in-function: checkServerTrusted\([^)]*\)[^{]*\{\s*(//[^\n]*\s*)*\}
      not-in-function: *optional
    - calls: AutoAddPolicy InsecureIgnoreHostKey
      not-in-function: *optional
      doubtful: true
examples:
  fires:
    - head:
        rates.py: |
          def rates():
              return requests.get(URL, verify=False)
      lines: [2]
    - head:
        rates.js: |
          const agent = new https.Agent({ rejectUnauthorized: false });
          process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0";
      lines: [1, 2]
    - head:
        rates.go: |
          package rates

          var transport = &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
      lines: [3]
    - head:
        Rates.java: |
          class Rates {
            void open(HttpsURLConnection link) { link.setHostnameVerifier((host, session) -> true); }
          }
      lines: [2]
    - head:
        rates.rs: |
          fn client() -> Client { Client::builder().danger_accept_invalid_certs(true).build().unwrap() }
    - head:
        rates.rb: |
          http.verify_mode = OpenSSL::SSL::VERIFY_NONE
  silent:
    - head:
        rates.py: |
          def rates(options):
              requests.get(URL, verify=options.bundle)
              requests.get("https://localhost:8443/health", verify=False)
              archive.extract(verify=False)
        rates.go: |
          package rates

          func configure(c *tls.Config, o Options) {
              if o.Insecure {
                  c.InsecureSkipVerify = true
              }
          }
