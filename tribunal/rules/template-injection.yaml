summary: Request input is compiled as a template.
persona: security
category: security
severity: CRITICAL
confidence: 0.92
cwe: CWE-1336
explanation: >
  A template engine evaluates the expressions in a template's source, and in most engines that allows arbitrary code
  execution. Values that are passed to a constant template are safe.
fix: Keep the template constant, and pass the value to it as a variable.
flow:
  message: "{source} becomes part of the template that {sink} compiles, which allows template injection."
  from: [input]
  safe-without: ["{", "<"]
  sinks:
    - languages: [python]
      calls: render_template_string jinja2|django|mako|tornado.**.Template from_string
      except: "*sandbox*"
    - languages: [javascript]
      calls: >
        ejs|pug|jade|handlebars|Handlebars|doT|dot.render|compile|template nunjucks.renderString|compile
        _|lodash|underscore.template
    - languages: [ruby]
      calls: ERB.new Erubi.Engine.new Haml|Slim.Engine|Template.new
    - languages: [ruby]
      calls: ^render
      argument: inline
    - languages: [java]
      calls: Velocity|VelocityEngine.evaluate
      argument: "3"
    - languages: [java]
      calls: freemarker.**.Template StringTemplateLoader.putTemplate
      argument: "1"
    - languages: [go]
      calls: template.New.**.Parse
    - languages: [rust]
      calls: Tera.one_off render_str add_raw_template render_template_string
      argument: "0"
examples:
  fires:
    - head:
        hello.py: |
          def hello():
              return render_template_string(f"<h1>Hello {request.args['name']}</h1>")
        hello.js: |
          app.get("/", (req, res) => res.send(ejs.render("<h1>" + req.query.name + "</h1>")));
        hello.rb: |
          get("/") { ERB.new("<h1>#{params[:name]}</h1>").result }
        hello.go: |
          package hello

          func hello(w http.ResponseWriter, r *http.Request) {
              page, _ := template.New("page").Parse("<h1>" + r.FormValue("name") + "</h1>")
          }
      lines: [4, 1, 2, 1]
  silent:
    - head:
        hello.py: |
          def hello():
              return render_template_string("<h1>Hello {{ name }}</h1>", name=request.args["name"])
