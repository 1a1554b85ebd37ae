summary: Untrusted data is evaluated as code.
persona: security
category: security
severity: CRITICAL
confidence: 0.92
cwe: CWE-94
explanation: >
  An attacker who controls the text can execute arbitrary code with the program's privileges. Request input blocks. An
  evaluated function parameter is a note, and so is request input that selects a module, class or method.
fix: Parse the value as data (JSON, a number, `ast.literal_eval`), or select the action from an allowlist.
flow:
  message: "{source} is evaluated as code by {sink}."
  from: [input]
  safe-without: ["('\"`", "'", "\""]
  sinks:
    - languages: [python, javascript, ruby]
      calls: &eval >
        ^eval window|global|globalThis|Kernel|binding.eval vm.runInNewContext|runInContext|runInThisContext|Script
        vm.compileFunction ^safeEval ^safe-eval mathjs.eval
    - languages: [python, javascript, ruby]
      calls: *eval
      from: [parameter]
      doubtful: true
    - languages: [python]
      calls: ^exec
    - languages: [javascript]
      calls: ^Function
      argument: any
    - languages: [javascript]
      calls: ^Function
      argument: any
      from: [parameter]
      doubtful: true
    - languages: [javascript]
      calls: ^setTimeout ^setInterval
      after: '\S'
      sure: true
    - languages: [ruby]
      calls: instance_eval class_eval module_eval
    - languages: [java]
      calls: >
        *engine.eval getEngineByName.eval *parser.parseExpression|parseRaw GroovyShell.evaluate|parse Ognl.getValue
        MVEL.eval|compileExpression ELProcessor.eval createValueExpression createExpression
    - languages: [go, rust]
      calls: RunString DoString Engine.eval Engine.new.eval
    - languages: [python, javascript, java]
      calls: import_module ^__import__ ^require Class.forName
      sure: true
      doubtful: true
    - languages: [ruby]
      calls: constantize safe_constantize
      argument: receiver
      sure: true
      doubtful: true
    - languages: [ruby]
      calls: send public_send const_get
      after: ^$
      sure: true
      doubtful: true
  sanitisers:
    - calls: ^repr inspect sanitize* escape*
    - calls: JSON.stringify
    - calls: sanitize* sanitise*
      in-file: \b(eval|new Function)\(
      watched: true
examples:
  fires:
    - head:
        calculator.py: |
          @app.route("/sum")
          def total():
              return {"total": eval(request.args["formula"])}
        calculator.js: |
          app.post("/sum", (req, res) => res.json(new Function(`return ${req.body.formula}`)()));
        calculator.rb: |
          post("/sum") { eval(params[:formula]).to_json }
        Calculator.java: |
          class Calculator {
            @PostMapping("/sum")
            Object sum(@RequestParam String formula) {
              return new SpelExpressionParser().parseExpression(formula).getValue();
            }
          }
      lines: [4, 1, 3, 1]
  silent:
    - head:
        calculator.py: |
          def total():
              model.eval(request.args["mode"])
              return ast.literal_eval(request.args["numbers"]), eval("1 + 1")
        timer.js: |
          app.get("/later", (req, res) => setTimeout(() => res.json(req.query), 10));
