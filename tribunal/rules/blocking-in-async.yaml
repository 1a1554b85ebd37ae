summary: A blocking call runs on the event loop.
persona: performance
category: performance
severity: MAJOR
confidence: 0.7
cwe: CWE-1322
explanation: >
  While the call sleeps or waits for I/O or a subprocess, every other task on that event loop is stalled. In JavaScript
  only request handlers are checked, because blocking is harmless in scripts. A blocking file read is a note. Go and
  Ruby schedule around blocking calls, so they are not checked.
fix: Await the asynchronous version of the call, or run it on a worker thread.
exclude: [scripts, script, bin, migrations, tools]
flow:
  message: "{sink} blocks the event loop, which stalls every other task."
  sinks:
    - languages: [python]
      calls: >
        ^time.sleep ^requests.get|post|put|patch|delete|head|request ^requests.Session.get|post|put|patch|delete|request
        ^httpx.get|post|put|patch|delete|request urllib.request.urlopen ^subprocess.run|call|check_call|check_output
        ^os.system ^psycopg2.connect ^smtplib.SMTP|SMTP_SSL ^socket.create_connection|gethostbyname
      inside: [async, unawaited]
    - languages: [python]
      calls: ^open.read|readlines|write Path.read_text|read_bytes|write_text|write_bytes ^sqlite3.connect
      inside: [async, unawaited]
      doubtful: true
    - languages: [javascript]
      calls: execSync execFileSync spawnSync pbkdf2Sync scryptSync generateKeyPairSync hashSync compareSync Atomics.wait
      inside: [handler]
    - languages: [javascript]
      calls: readFileSync writeFileSync appendFileSync readdirSync copyFileSync gzipSync gunzipSync
      inside: [handler]
      doubtful: true
    - languages: [rust]
      calls: thread.sleep reqwest.blocking.get block_on blocking_recv blocking_lock std.net.TcpStream.connect
      inside: [async, unawaited]
      not-in-function: block_in_place
    - languages: [rust]
      calls: ^std.fs.read|read_to_string|write|copy ^std.process.Command.**.output|status
      inside: [async, unawaited]
      doubtful: true
    - languages: [java]
      calls: Thread.sleep block blockFirst blockLast *resttemplate.get*|post*|exchange
      in-function: ^[^{=]*\b(Mono|Flux|Uni|Multi)<[^(]*\(|->
      in-file: \b(Mono|Flux|Uni|Multi)<
      not-in-function: boundedElastic|fromCallable
examples:
  fires:
    - head:
        prices.py: |
          import time, requests

          async def price(key):
              time.sleep(1)
              return requests.get(f"{BASE}/{key}").json()
      lines: [4, 5]
    - head:
        login.js: |
          app.post("/login", (req, res) => {
            res.json(bcrypt.compareSync(req.body.password, stored));
          });
      lines: [2]
    - head:
        poll.rs: |
          pub async fn poll() {
              std::thread::sleep(PAUSE);
          }
      lines: [2]
    - head:
        Prices.java: |
          class Prices {
            Mono<Price> price(String key) {
              return Mono.just(client.get().retrieve().bodyToMono(Price.class).block());
            }
          }
      lines: [3]
  silent:
    - head:
        prices.py: |
          import asyncio, time, requests

          def wait():
              time.sleep(1)

          async def price(key):
              await asyncio.sleep(1)
              return await asyncio.to_thread(lambda: requests.get(BASE))
        build.js: |
          export async function build() {
            execSync("make");
          }
        poll.rs: |
          pub async fn poll() {
              tokio::time::sleep(PAUSE).await;
              spawn_blocking(|| std::thread::sleep(PAUSE)).await;
          }
