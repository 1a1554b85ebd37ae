summary: Untrusted data is interpolated into a shell command.
persona: security
category: security
severity: CRITICAL
confidence: 0.92
cwe: CWE-78
explanation: >
  A shell interprets `;`, `|` and `$(…)` in the value as further commands. Request input is reported anywhere in the
  command. A function parameter is reported when it is interpolated into a longer command; if it is the whole command,
  the caller is responsible for it. An argument list without a shell is not reported, unless input selects the program.
fix: Run the program with an argument list and no shell, or quote the value for the shell.
flow:
  message: "{source} is interpolated into the command that {sink} runs, which allows command injection."
  from: [input]
  safe-without: [";&|`$"]
  sinks:
    - calls: &shells >
        os.system|popen subprocess.getoutput|getstatusoutput create_subprocess_shell exec_command
        child_process|shelljs|shell|cp|childProcess.exec|execSync|execAsync ^execSync execa.shell|shellSync
        execAsync execPromise commands.getoutput ^shell-exec
    - calls: *shells
      from: [parameter]
      after: &built '\S'
    - languages: [javascript]
      calls: ^exec
      from: [input, parameter]
      after: *built
    - languages: [ruby]
      calls: &ruby ^system ^exec ^spawn ^`` Kernel.system|exec IO.popen Open3.capture2|capture2e|capture3|popen3
      alone: true
    - languages: [ruby]
      calls: *ruby
      from: [parameter]
      after: *built
      alone: true
    - calls: &programs >
        subprocess.run|call|check_call|check_output|Popen os.execl|execlp|execv|execvp create_subprocess_exec
        child_process|cp|childProcess.spawn|spawnSync|execFile|execFileSync ^execa
        exec.Command|CommandContext Runtime|getRuntime.exec ProcessBuilder ProcessBuilder.command Command.new
      argument: joined
      with: &through-shell shell=(true|/)
    - calls: *programs
      argument: joined
      from: [parameter]
      with: *through-shell
      after: *built
    - calls: *programs
      argument: joined
      from: [input, parameter]
      after: \b(sh|bash|zsh|cmd|cmd.exe|powershell)\b.*\s[-/]l?c\x00?\s+\S
    - calls: *programs
      argument: joined
      after: ^$|^\x00 (\x00|-c) |\b(sh|bash|zsh|cmd|cmd.exe)\W* [-/]c\W* $
    - languages: [java]
      calls: Runtime|getRuntime.exec
      argument: "0"
    - languages: [java]
      calls: Runtime|getRuntime.exec
      argument: joined
      elevates: true
    - languages: [ruby]
      calls: ^open
      after: ^$
      sure: true
      doubtful: true
    - languages: [rust]
      calls: Command.new.arg.arg
      in-function: &starts-shell new\("(/bin/)?(sh|bash|zsh|cmd)"
    - languages: [rust]
      calls: Command.new.arg.arg
      from: [parameter]
      after: *built
      in-function: *starts-shell
    - languages: [rust]
      calls: Command.new.args
      argument: joined
      from: [input, parameter]
      after: ^-c \S
      in-function: *starts-shell
  sanitisers:
    - calls: "*quote* *escape* sanitize* list2cmdline shlex.join shelljoin"
      except: unquote unescape unquote_plus
    - calls: shlex|pipes.quote shellescape shellQuote escapeShell* sanitizeShell* Shellwords.escape
      watched: true
    - calls: sanitize* sanitise* escape* quote
      in-file: &spawns child_process|shelljs|subprocess|os/exec|os\.system|ProcessBuilder|Open3
      watched: true
  guards:
    - calls: validate* isvalid* issafe*
      in-file: *spawns
      when: tested
      watched: true
  protections:
    - calls: contains* Contains* includes include? indexOf match* Match* test search
      with: '\[[^\]]*[;|&`][^\]]*[;|&`$]|["''][;|&`]["'']'
      without: '&&|\|\|'
      in-file: *spawns
      when: tested
    - calls: replace* Replace* gsub sub
      with: '\[[^\]]*[;|&`][^\]]*[;|&`$]'
      in-file: *spawns
examples:
  fires:
    - head:
        backup.py: |
          def archive(name):
              subprocess.run(f"tar czf {name}.tgz data", shell=True)
      lines: [2]
    - head:
        ping.js: |
          const { exec: run } = require("node:child_process");
          app.get("/ping", (req, res) => {
            const { host } = req.query;
            run("ping -c 1 " + host, (error, out) => res.json(out));
          });
      lines: [4]
    - head:
        ping.go: |
          package ping

          func ping(c *gin.Context) {
              exec.Command("sh", "-c", "ping "+c.Query("host")).Run()
          }
    - head:
        Ping.java: |
          class Ping {
            @GetMapping("/ping")
            void ping(@RequestParam String host) throws IOException {
              Runtime.getRuntime().exec("ping " + host);
            }
          }
    - head:
        ping.rs: |
          pub fn ping(host: &str) {
              Command::new("sh").arg("-c").arg(format!("ping {}", host)).status();
          }
    - head:
        ping.rb: |
          get "/ping" do
            `ping -c 1 #{params[:host]}`
          end
    - head:
        images_controller.rb: |
          def create
            system("convert #{params[:file]} a.png, b.png", exception: true)
            system("convert", params[:file], "c.png")
          end
      lines: [2]
  silent:
    - head:
        backup.py: |
          def archive(name):
              subprocess.run(["tar", "czf", f"{name}.tgz", "data"])
              os.system("gzip " + shlex.quote(name))

          def run(command):
              subprocess.run(command, shell=True)
    - head:
        words.js: |
          export const first = (pattern, text) => pattern.exec("word " + text);
