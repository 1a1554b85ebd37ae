summary: A network or database call is made sequentially for each item of a loop.
persona: performance
category: performance
severity: CRITICAL
confidence: 0.9
cwe: CWE-1050
explanation: >
  The loop waits for one round trip per item, so its duration grows with the item count and the remote latency. Loops
  that retry, poll, paginate, sleep, stop at the first success or iterate over a constant list are not reported, and
  neither are scripts and migrations. An awaited call that is identified as remote only by its name is a note.
  A call that is reached through a function in another file elevates. `query-in-loop` covers writes and blocking queries.
fix: Batch the items into one request or query, or run the calls concurrently with a concurrency limit.
exclude: [scripts, script, bin, "*migrations", migrate, seeds, "seed*", management, tools]
flow:
  message: "{sink} is called for each item of a loop, one round trip at a time and without batching."
  from: [item]
  sinks:
    - calls: &http >
        ^fetch ^node-fetch window.fetch ^axios axios.**.get|post|put|patch|delete|request ^got got|ky|superagent.get|post
        requests|httpx.get|post|put|patch|delete|request|head urlopen
        Session|Client|AsyncClient|ClientSession.get|post|put|patch|delete|request|head
        http|https.Get|Post|PostForm|Head Client|DefaultClient|*httpclient.Do|Get|Post *client.Do
        *resttemplate.get*|post*|exchange *httpclient.send reqwest.**.get|send HTTParty|Faraday|RestClient|HTTP.get|post
        HTTP.get_response|post_form
      argument: any
      except: headers cookies json sqlalchemy sqlmodel
      not-over: "*consumer *queue *subscription"
      inside: [unawaited]
      languages: [python, java, ruby]
    # A worker that ranges over a channel receives one item at a time.
    - calls: *http
      argument: any
      except: headers cookies json
      not-over: ch *chan *queue jobs tasks work
      not-in-function: '<-chan\b|\w chan \S+[,)]'
      languages: [go]
    - calls: *http
      argument: any receiver
      except: headers cookies json
      inside: [awaited]
    - calls: >
        *client|*api|*service|*gateway|http|session|stripe|octokit.**.get*|fetch*|find*|post|put|patch|request|query*|send*|list*|retrieve|charge*
        *api|*apiclient|*gateway.*
        *db|database|*repository|*repo|prisma|pool|conn|connection|cursor|knex|sequelize|redis|supabase|objects.**.get*|aget|hget*|find*|fetch*|query*|execute|select*|where|eq|single|first|all|count|exists*|aggregate
        session.execute|scalar|scalars findOne|findById|findByPk|findAll|findUnique|findFirst|findMany|find_one
        ^fetch* this|self.fetch* fetch_one|fetch_all|fetch_optional
      argument: any receiver
      except: >
        json text tx trx transaction update delete insert $item.send*
        *cryptoservice *hashservice *passwordservice *encryptionservice *jwtservice *configservice *translateservice
        *i18nservice
      inside: [awaited]
    - calls: get*|load*|find*|query*|lookup*|save*|send*|request* *client|*service.*
      argument: any
      except: >
        *cryptoservice *hashservice *passwordservice *encryptionservice *jwtservice *configservice *translateservice
        *i18nservice
      inside: [awaited]
      doubtful: true
examples:
  fires:
    - head:
        orders.ts: |
          export async function withUsers(orders: Order[]) {
            for (const order of orders) {
              order.user = await db.users.findOne({ id: order.userId });
            }
          }
      lines: [3]
    - head:
        prices.js: |
          async function price(id) {
            const reply = await fetch(`https://prices.example/${id}`);
            return reply.json();
          }
          export async function total(ids) {
            let sum = 0;
            for (let i = 0; i < ids.length; i++) sum += await price(ids[i]);
            return sum;
          }
      lines: [7]
    - head:
        prices.py: |
          async def prices(client, ids):
              return [await client.get(f"/prices/{key}") for key in ids]
      lines: [2]
    - head:
        prices.go: |
          package prices

          func all(ids []string) error {
              for _, id := range ids {
                  if _, err := http.Get(base + id); err != nil {
                      return err
                  }
              }
              return nil
          }
      lines: [5]
    - head:
        all.rs: |
          async fn all(urls: Vec<String>) {
              for url in urls {
                  timeout(LIMIT, async { reqwest::get(&url).await }).await;
              }
          }
  silent:
    - head:
        prices.js: |
          export const together = (ids) => Promise.all(ids.map(async (id) => await fetch(`/prices/${id}`)));
          export async function patient(url, ids, mirrors) {
            for (let attempt = 0; attempt < 3; attempt++) await fetch(`${url}?try=${attempt}`);
            while (url) url = (await (await fetch(url)).json()).next;
            for (const batch of chunk(ids, 100)) await db.users.findMany({ id: batch });
            for (const mirror of mirrors) if ((await fetch(mirror)).ok) break;
          }
    - head:
        prices.py: |
          async def prices(client, ids):
              for start in range(0, len(ids), 100):
                  await client.post("/prices", json=ids[start : start + 100])
              return await asyncio.gather(*[client.get(f"/prices/{key}") for key in ids])
    - note: A worker takes its jobs from a channel.
      head:
        worker.go: |
          package worker

          func fetch(urls <-chan string) {
              for url := range urls {
                  http.Get(url)
              }
          }

          func (w *Worker) Run() {
              for job := range w.jobs {
                  w.httpClient.Post(job.URL, "text/plain", nil)
              }
          }
    - note: A broadcast writes to each socket, and hashing is local.
      head:
        hub.py: |
          async def broadcast(clients, message):
              for client in clients:
                  await client.send_text(message)
          async def digests(crypto_service, names):
              return [await crypto_service.get_hash(name) for name in names]
    - note: calls that are not awaited, and messages that arrive one at a time
      head:
        all.rs: |
          async fn all(urls: Vec<String>, set: &mut JoinSet<()>) {
              for url in urls {
                  set.spawn(async move { reqwest::get(&url).await; });
              }
          }
        all.go: |
          package all

          func fetch(url string) { http.Get(url) }

          func All(urls []string) {
          	for _, url := range urls {
          		go fetch(url)
          	}
          }
        relay.py: |
          for message in KafkaConsumer("events"):
              requests.post(URL, json=message.value)
