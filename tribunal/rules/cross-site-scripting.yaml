summary: Untrusted data is written into HTML without escaping.
persona: security
category: security
severity: MAJOR
confidence: 0.88
cwe: CWE-79
explanation: >
  A browser executes any script in the value with the site's origin. Request input that is interpolated into a response,
  marked as safe or written into the DOM blocks. A function parameter that is interpolated into markup or written into
  the DOM is a note. A handler that sets a non-HTML content type is not reported.
fix: Render with an auto-escaping template, HTML-escape the value, or set `textContent`.
flow:
  message: "{source} is written as HTML by {sink}, which allows cross-site scripting."
  from: [input]
  not-from: '\b(req|request)\.(method|file\b)|^(\$|jQuery|window|document)$'
  safe-without: ["<"]
  sinks:
    # A tag of a template that writes its value without escaping it.
    - calls: ^raw_output
    - languages: [javascript]
      calls: &node res|response|reply|Response|ServerResponse.**.send|write|end
      except: json jsonp reply
      after: &built '[^\s\x00]'
      # A link cannot set a request body, so a response that reflects one is a note.
      not-from: \bbody\b
      not-in-function: &other-type 'text/(plain|csv|event-stream|css)|application/(\w+\+)?(json|octet|pdf)|\.type\(.(text|txt|json)[^/]|APPLICATION_JSON|TEXT_PLAIN'
    - languages: [javascript]
      calls: *node
      except: json jsonp reply
      not-from: &object '(json|json\(.*\)|data|args|form|body|query|params|headers|cookies|values)$'
      not-in-function: *other-type
      sure: true
      doubtful: true
    # Fastify sends a string as text/plain by default.
    - languages: [javascript]
      calls: reply.**.send
      after: *built
      in-function: text/html
    - languages: [javascript]
      calls: *node
      after: &markup '<[a-z][a-z0-9]*[\s>]'
    - languages: [javascript]
      calls: *node
      from: [parameter]
      after: *markup
      doubtful: true
    - languages: [javascript]
      sets: ctx.body
      calls: c.html ^Response
      after: *markup
    - languages: [javascript]
      sets: &dom innerHTML outerHTML __html srcdoc
      calls: &dom-calls document.write|writeln $|jQuery.**.html createContextualFragment bypassSecurityTrustHtml
    - languages: [javascript]
      calls: insertAdjacentHTML
      argument: "1"
    - languages: [javascript]
      calls: &jquery ^$ ^jQuery append prepend html before after createElement insertAdjacentHTML
      argument: 0 1
      except: formData form
      after: *markup
    - languages: [javascript]
      sets: *dom
      calls: *jquery
      argument: 0 1
      from: [parameter]
      after: *markup
      doubtful: true
    - languages: [javascript]
      sets: *dom
      calls: *dom-calls
      from: [parameter]
      not-from: html|markup|svg|template|css|style|script|icon|safe|sanit|^(data|res|response|result|xhr)\b
      sure: true
      doubtful: true
    - languages: [python]
      returns: route
      calls: &python make_response flask.Response HttpResponse HttpResponseBadRequest HttpResponseNotFound self.write
      after: *built
      not-from: json
      not-in-function: *other-type
    - languages: [python]
      returns: route
      calls: *python
      not-from: *object
      not-in-function: *other-type
      sure: true
      doubtful: true
    - languages: [python]
      returns: "*.get|post"
      after: *built
      in-file: 'flask|bottle|HTMLResponse'
      not-in-function: *other-type
      doubtful: true
    - languages: [python]
      calls: Markup mark_safe SafeString HTMLResponse
      argument: 0 content
    - languages: [python]
      calls: Markup mark_safe SafeString HTMLResponse HttpResponse
      from: [parameter]
      after: *markup
      sure: true
      doubtful: true
    - languages: [java]
      calls: getWriter|getOutputStream|PrintWriter|JspWriter.**.print|println|write|append|printf|format
      argument: any
      in-function: '\.\s*getWriter\(|JspWriter|res\w*\s*\.\s*getOutputStream'
      not-in-function: *other-type
    - languages: [java]
      returns: GetMapping PostMapping RequestMapping GET POST
      calls: ResponseEntity.**.ok|body Response.ok
      after: *markup
      not-in-function: *other-type
    - languages: [go]
      calls: template.HTML|JS|HTMLAttr
    - languages: [go]
      calls: ResponseWriter|Writer.Write io.WriteString Context.Data|HTML
      argument: 0 1 2
      after: *markup
    - languages: [go]
      calls: fmt.Fprintf|Fprint|Fprintln
      argument: any
      with: '(Response|\.)Writer.*<[a-z/]'
    - languages: [ruby]
      calls: html_safe ^raw
      argument: 0 receiver
    - languages: [ruby]
      calls: html_safe ^raw
      argument: 0 receiver
      from: [parameter]
      after: *markup
      sure: true
      doubtful: true
    - languages: [ruby]
      returns: ^get ^post ^put
      after: *built
      not-in-function: content_type
    - languages: [rust]
      calls: Html Html.from|new RawHtml PreEscaped reply.html
    - languages: [rust]
      calls: body
      after: *markup
    # Whether the message is escaped depends on the container.
    - languages: [java]
      calls: "*response.sendError"
      argument: "1"
      elevates: true
    - languages: [java]
      calls: PrintWriter|JspWriter.print|println|write|append|printf|format
      argument: any
      after: *markup
    - languages: [python]
      returns: "*.get|post"
      after: *markup
      in-file: flask|bottle
      not-in-function: *other-type
    # The client chooses a type that the browser renders.
    - languages: [java]
      calls: "*response.setContentType"
      after: ^$
      sure: true
      elevates: true
  sanitisers:
    - calls: >
        escapeHtml* htmlEscape* escape_html* html_escape* sanitizeHtml* DOMPurify.sanitize encodeForHTML* forHtml*
        html|markupsafe|_|lodash|he.escape EscapeString HTMLEscapeString bleach|nh3|ammonia.clean ^xss filterXSS
        ensureSafe* sanitizeUrl
      watched: true
    - calls: escape sanitize sanitise
      in-file: '</[a-z]+>|innerHTML'
      watched: true
    - calls: >
        *escape* *sanit* *purif* *htmlspecial* *entities* encodeURI* encodeFor* encode_text encode_safe he.encode ^h ^esc
        Encode.* clean strip_tags stripTags quote quote_plus urlencode URLEncoder.encode format_html
        JSON.stringify json.dumps to_json jsonify render* erb haml slim redirect url_for send_* Markup.format
        *_tag link_to
      except: unescape* unquote*
  protections:
    - calls: >
        escapeJavaScript* escape_javascript escapeEcmaScript escapeXml* xmlEscape* stripHtml* removeHtml* strip_tags
        stripTags encode_text encode_safe Jsoup.clean *xss* *xssfilter.* createTextNode
    - languages: [ruby]
      calls: ^h
    - calls: "*escape* *sanit* *entities* *purif*"
      except: unescape* *regex* *sql* *shell* querystring url
      in-function: '<(/[a-z]+\d?>|[a-z]+ [a-z-]+=)|html'
    - calls: replace* Replace* gsub sub
      with: '&lt;'
examples:
  fires:
    - head:
        hello.js: |
          app.get("/", (req, res) => res.send(`<h1>Hello ${req.query.name}</h1>`));
        hello.py: |
          @app.route("/")
          def hello():
              return "Hello " + request.args["name"]
        hello.rb: |
          get "/" do
            "<h1>Hello #{params[:name]}</h1>"
          end
        hello.go: |
          package hello

          func hello(w http.ResponseWriter, r *http.Request) {
              fmt.Fprintf(w, "<h1>Hello %s</h1>", r.URL.Query().Get("name"))
          }
        hello.rs: |
          async fn hello(Path(name): Path<String>) -> Html<String> {
              Html(format!("<h1>Hello {name}</h1>"))
          }
        hello.tsx: |
          export function Hello() {
            const name = useSearchParams().get("name");
            return <h1 dangerouslySetInnerHTML={{ __html: name }} />;
          }
        Hello.java: |
          class Hello {
            void doGet(HttpServletRequest request, HttpServletResponse response) {
              PrintWriter out = response.getWriter();
              out.println("<h1>Hello " + request.getParameter("name") + "</h1>");
            }
          }
      lines: [4, 4, 1, 3, 2, 2, 3]
    - note: A removed sanitizer is a note even when the page is written elsewhere.
      base:
        rows.js: |
          export const row = (file) => "<td>" + escapeHtml(file.name) + "</td>";
      head:
        rows.js: |
          export const row = (file) => "<td>" + file.name + "</td>";
  silent:
    - head:
        hello.js: |
          app.get("/a", (req, res) => res.send(`<h1>Hello ${escapeHtml(req.query.name)}</h1>`));
          app.get("/b", (req, res) => res.send({ name: req.query.name }));
          app.get("/c", (req, res) => res.type("text/plain").send(`Hello ${req.query.name}`));
          app.get("/d", async (req, res) => res.send(await users.load(req.params.id)));
        hello.py: |
          @app.route("/")
          def hello():
              return render_template("hello.html", name=request.args["name"])
    - note: One sanitizer replaces another.
      base:
        rows.js: |
          export const row = (file) => "<td>" + escapeHtml(file.name) + "</td>";
      head:
        rows.js: |
          export const row = (file) => "<td>" + asText(file.name) + "</td>";
    - note: Fastify's plain text
      head:
        app.js: |
          app.get("/users/:id", (request, reply) => reply.code(404).send(`No user ${request.params.id}`));
