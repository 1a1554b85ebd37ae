summary: Each request adds to a collection that never shrinks.
persona: performance
category: performance
severity: MAJOR
confidence: 0.6
cwe: CWE-770
explanation: >
  The collection belongs to a module or a class, so it lives as long as the process, and no code in its file removes
  entries, replaces it or compares its size. Memory usage grows with traffic. Another file may clear it, so this is a
  note.
fix: Limit its size with an LRU or expiring cache, or store the data outside the process.
flow:
  message: "{sink} adds to a long-lived collection on each request, and no code in the file removes entries."
  sinks:
    - calls: append push push_back unshift extend
      inside: [handler, unbounded]
    - calls: add set put putIfAbsent computeIfAbsent setdefault insert Store
      with: '^[^,]*\x00'
      inside: [handler, unbounded]
    - sets: "[]"
      inside: [handler, unbounded]
examples:
  fires:
    - head:
        search.js: |
          const results = new Map();
          app.get("/search", async (req, res) => {
            if (!results.has(req.query.q)) results.set(req.query.q, await search(req.query.q));
            res.json(results.get(req.query.q));
          });
      lines: [3]
    - head:
        views.py: |
          VISITS = []
          PAGES = {}

          @app.get("/page/<name>")
          def page(name):
              VISITS.append(name)
              PAGES[name] = render(name)
      lines: [6, 7]
    - head:
        visits.go: |
          package visits

          var seen = make(map[string]bool)

          func visit(w http.ResponseWriter, r *http.Request) {
              seen[r.URL.Path] = true
          }
      lines: [6]
    - head:
        Visits.java: |
          class Visits {
            private static final List<String> seen = new ArrayList<>();
            @GetMapping("/visit")
            void visit(@RequestParam String page) { seen.add(page); }
          }
      lines: [4]
    - head:
        visits.rs: |
          static SEEN: Mutex<Vec<String>> = Mutex::new(Vec::new());
          #[get("/visit")]
          async fn visit(page: String) { SEEN.lock().unwrap().push(page); }
      lines: [3]
    - head:
        visits_controller.rb: |
          class VisitsController
            SEEN = {}
            def show
              SEEN[params[:page]] = Time.now
            end
          end
      lines: [4]
  silent:
    - head:
        views.py: |
          VISITS = deque(maxlen=100)
          PAGES = {}
          HANDLERS = []

          def register(handler):
              HANDLERS.append(handler)

          @app.get("/page/<name>")
          def page(name):
              parts = []
              parts.append(name)
              VISITS.append(name)
              if len(PAGES) > 1000:
                  PAGES.clear()
              PAGES[name] = render(name)
