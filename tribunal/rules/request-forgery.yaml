summary: Request input controls the host of an outgoing request.
persona: security
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-918
explanation: >
  An attacker can make the server call its internal network or its cloud metadata service. Input is reported when it is
  the whole URL or part of the host. It is not reported in the path or query of a constant host, or once the code reads
  the URL's host.
fix: Check the host against an allowlist, or take only a path from the request.
flow:
  message: "{source} controls the URL that {sink} requests, which allows server-side request forgery."
  from: [input]
  not-from: 'location\.|useSearchParams|useParams|router\.query|^(event\.)?req(uest)?\.(url|originalUrl|path|nextUrl)$|URL\.Path|Request\.Body'
  safe-without: ["./:", "/@"]
  sinks:
    - calls: >
        ^fetch ^node-fetch ^axios ^got ^needle axios|got|ky|superagent|needle|undici.get|post|put|patch|delete|head|request
        ^http|https.get|request|Get|Post|Head|PostForm page.goto
        requests|httpx|aiohttp.**.get|post|put|patch|delete|head|stream urlopen urlretrieve urllib.request.Request
        *resttemplate.getFor*|postFor*|exchange HttpGet HttpPost Jsoup.connect WebClient|RestClient.**.uri
        HttpRequest.newBuilder HttpRequest.newBuilder.uri Request.Builder.url
        Client|DefaultClient.Get|Post|Head reqwest.**.get|post Client.new.get|post
        HTTParty|Faraday|RestClient|HTTP.get|post|get_response URI.open
        net.http.Get|Post|Head|PostForm resty.**.R.Get|Post|Put|Patch|Delete|Head Faraday.new
        axios.create.get|post|put|patch|delete|head|request
      argument: 0 url
      after: &host '^((https?|\x00):)?(//[^/?#\x00]*)?$'
    - calls: "*client|*session|http.get|post|put|head|Get|Post|Head"
      only-from: ur[li]\b|endpoint|webhook
      except: "*redis* *cache* flask request req"
      after: *host
      sure: true
    - calls: http.NewRequest requests|httpx.request
      argument: 1 url
      after: *host
    - calls: http.NewRequestWithContext
      argument: "2"
      after: *host
    - calls: openConnection openStream
      argument: receiver
      after: *host
  sanitisers:
    - calls: "*sanit* *safe* encodeURIComponent quote QueryEscape"
  guards:
    - reads: hostname host netloc origin Host
      calls: getHost Hostname host host_str hostname
      when: tested
    # A prefix protects only if it ends the host name.
    - calls: &prefix startsWith startswith start_with? starts_with HasPrefix
      with: '://[^/]+/|^/'
      when: passed
    - calls: *prefix
      with: '\x00[^,]*$'
      when: tested
  protections:
    - calls: IsLoopback IsPrivate IsLinkLocal* isLoopbackAddress isSiteLocalAddress isLinkLocalAddress loopback? private?
      when: tested
examples:
  fires:
    - head:
        preview.py: |
          def preview():
              return requests.get(request.args["url"]).text
        preview.ts: |
          export async function POST(request: Request) {
            const { host } = await request.json();
            return fetch(`https://${host}/status`);
          }
        preview.go: |
          package preview

          func preview(w http.ResponseWriter, r *http.Request) {
              http.Get(r.FormValue("url"))
          }
        preview.rb: |
          get("/preview") { Net::HTTP.get(URI(params[:url])) }
        preview.rs: |
          struct Target { url: String }
          async fn preview(Query(target): Query<Target>) {
              reqwest::get(&target.url).await;
          }
        Preview.java: |
          class Preview {
            @GetMapping("/preview")
            byte[] preview(@RequestParam String url) throws IOException {
              return new URL(url).openStream().readAllBytes();
            }
          }
      lines: [4, 4, 2, 1, 3, 3]
  silent:
    - head:
        preview.py: |
          def weather():
              requests.get(f"https://weather.example/cities/{request.args['city']}")
              requests.get(API + request.args["path"])
              url = request.args["url"]
              if urlparse(url).hostname not in ALLOWED:
                  abort(400)
              return requests.get(url).text
