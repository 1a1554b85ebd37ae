summary: Request input controls a redirect target.
persona: security
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-601
explanation: >
  A link to the trusted site can redirect its visitor to any other site, and in browser code to a `javascript:` URL.
  Input is reported when it starts the URL. It is not reported after a constant path, or once the code reads its host or
  tests its prefix.
fix: Accept only a path that starts with a single `/`, or check the host against an allowlist.
flow:
  message: "{source} controls the redirect target of {sink}, which allows an open redirect."
  from: [input]
  not-from: 'refer|\b(req|request|ctx|location|document)\.(url|originalUrl|path|full_path|nextUrl|href)$|getRequestURI|URL\.Path|RequestURI|\bhost\b|fullpath'
  safe-without: ["/"]
  sinks:
    - calls: >
        redirect redirect_to sendRedirect HttpResponseRedirect HttpResponsePermanentRedirect RedirectResponse RedirectView
        HTTPFound HTTPSeeOther
        Redirect.to|temporary|permanent Response.seeOther|temporaryRedirect location.assign|replace window.open
      sets: location.href window|document.location
      without: allow_other_host=false|only_path=true
      after: &start '^(https?://[^/?#]*)?$'
    - languages: [python]
      calls: RedirectResponse
      argument: url
      after: *start
    - languages: [javascript, go]
      calls: res|response|reply.redirect Context.Redirect
      argument: "1"
      after: *start
    - calls: http.Redirect
      argument: "2"
      after: *start
    - calls: setHeader addHeader Header.Set
      argument: "1"
      with: ^location,
      after: *start
    - languages: [java]
      returns: GetMapping PostMapping RequestMapping
      calls: ModelAndView
      after: ^redirect:$
    - languages: [rust]
      calls: append_header insert_header header
      argument: joined
      after: '^(\x00|location) $'
      with: ^\W*(\S*\.)?location,
  sanitisers:
    - calls: "*sanit* *safe* url_for reverse* resolve_url url_from *_path *_url encodeURIComponent"
  guards:
    - calls: url_has_allowed_host_and_scheme issafeurl* issaferedirect* islocalurl*
      when: passed
      watched: true
    - reads: hostname host netloc origin Host
      calls: getHost Hostname IsAbs host isAbsolute relative? absolute?
      when: tested
    # A prefix protects only if it ends the host name, or if it goes beyond the first slash of a path.
    - calls: &prefix startsWith startswith start_with? starts_with HasPrefix
      with: '://[^/]+/|(^|, )/\w'
      when: passed
    - calls: *prefix
      with: '(^|[ \[])//'
      when: failed
    - calls: *prefix
      with: '\x00[^,]*$'
      when: tested
examples:
  fires:
    - head:
        login.py: |
          def login():
              return redirect(request.args.get("next") or "/")
        login.js: |
          app.get("/login", (req, res) => res.redirect(req.query.next));
        login.rb: |
          get("/login") { redirect params[:next] }
        login.go: |
          package login

          func login(w http.ResponseWriter, r *http.Request) {
              http.Redirect(w, r, r.FormValue("next"), http.StatusFound)
          }
        login.rs: |
          #[get("/login?<next>")]
          fn login(next: &str) -> Redirect {
              Redirect::to(next.to_string())
          }
        Login.java: |
          class Login {
            @GetMapping("/login")
            String login(@RequestParam String next) {
              return "redirect:" + next;
            }
          }
      lines: [4, 4, 1, 2, 1, 3]
  silent:
    - head:
        login.py: |
          def login():
              if busy():
                  return redirect(url_for("wait", next=request.args["next"]))
              if tired():
                  return redirect("/rooms/" + request.args["room"])
              target = request.args["next"]
              if not url_has_allowed_host_and_scheme(target, HOSTS):
                  target = "/"
              return redirect(target)
