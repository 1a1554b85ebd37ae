summary: A new or changed route lacks a guard that nearly all comparable routes have.
persona: security
category: security
severity: CRITICAL
confidence: 0.8
cwe: CWE-862
may-be-intended: true
explanation: >
  The route requires no login, or no permission, although the routes in its class, router, file or directory do. Guards
  are decorators, annotations, middleware, filters and checks in the body, including inherited and global ones. This
  needs human review, because the route may be meant to be public. Login, sign-up, health and signed webhook routes are
  not reported.
fix: Apply the guard that the other routes use, or explain in the pull request why this route needs none.
analysis: routes
examples:
  fires:
    - base:
        notes.js: |
          router.post("/notes", requireLogin, create);
          router.put("/notes/:id", requireLogin, update);
      head:
        notes.js: |
          router.post("/notes", requireLogin, create);
          router.put("/notes/:id", requireLogin, update);
          router.delete("/notes/:id", remove);
      lines: [3]
  silent:
    - note: a login route
      base:
        notes.js: |
          router.post("/notes", requireLogin, create);
          router.put("/notes/:id", requireLogin, update);
      head:
        notes.js: |
          router.post("/notes", requireLogin, create);
          router.put("/notes/:id", requireLogin, update);
          router.post("/login", startSession);
