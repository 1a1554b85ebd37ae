summary: A route looks up a record by id without the ownership filter that comparable routes apply.
persona: security
category: security
severity: CRITICAL
confidence: 0.8
cwe: CWE-639
may-be-intended: true
explanation: >
  The handler queries a record by its id and never consults the caller's identity, although the other routes that query
  the same records do. Any user who guesses an id can then read or change another user's record. This needs human review,
  because the record may be shared.
fix: Restrict the query to the caller's records, or check the owner after loading the record.
analysis: routes
examples:
  fires:
    - unchanged: &owned-notes
        notes.js: |
          router.get("/notes/:id", (req, res) => res.json(Note.findOne({ id: req.params.id, owner: req.user.id })));
          router.put("/notes/:id", (req, res) => Note.updateOne({ id: req.params.id, owner: req.user.id }, {}));
      head:
        export.js: |
          router.get("/notes/:id/text", (req, res) => res.send(Note.findOne({ id: req.params.id }).text));
      lines: [1]
  silent:
    - note: The owner is checked after the lookup.
      unchanged: *owned-notes
      head:
        export.js: |
          router.get("/notes/:id/text", (req, res) => {
            const note = Note.findOne({ id: req.params.id });
            if (note.owner !== req.user.id) return res.sendStatus(404);
            res.send(note.text);
          });
