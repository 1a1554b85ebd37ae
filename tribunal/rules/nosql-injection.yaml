summary: Request input can inject operators or code into a MongoDB query.
persona: security
category: security
severity: CRITICAL
confidence: 0.88
cwe: CWE-943
explanation: >
  `$where` executes its text as JavaScript in the database, so input that is interpolated into it blocks. A field of a
  JSON body or an Express query can be an object such as `{"$ne": null}`; using one as a filter value is a note.
fix: Convert the value to a string or compare with `$eq`, and replace `$where` with operators.
flow:
  message: "{source} flows into the MongoDB query at {sink}, which allows NoSQL injection."
  from: [input]
  sinks:
    - sets: $where
    - sets: $where
      from: [parameter]
      after: '\S'
      doubtful: true
    - languages: [javascript, python]
      calls: find findOne find_one deleteOne deleteMany delete_one delete_many findOneAndDelete
      argument: any
      after: ^$
      without: where=|\$eq=
      not-from: params|args|form|headers|GET|POST
      in-file: mongo|\bcollection\b|\bdb\.\w+\.find
      sure: true
      elevates: true
  sanitisers:
    - calls: ^String ^str toString trim toLowerCase ObjectId *sanit* *escape*
examples:
  fires:
    - head:
        orders.js: |
          app.get("/orders", (req, res) => db.orders.find({ $where: `this.owner == '${req.query.owner}'` }));
          app.post("/login", (req, res) => db.users.findOne({ name: req.body.name, key: req.body.key }));
      lines: [1, 2]
  silent:
    - head:
        orders.js: |
          app.post("/login", (req, res) => db.users.findOne({ name: String(req.body.name) }));
