summary: A JavaScript call omits an argument that the function now requires
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.8
may-be-intended: true
analysis: api
languages: [javascript]
explanation: >
  JavaScript passes `undefined` for a missing argument, so the call succeeds and the failure occurs later. A parameter
  is treated as required when it has no default and the function never tests it.
fix: Pass the argument at each call, or give the parameter a default.
examples:
  fires:
    - unchanged: { app.js: "import { price } from './price.js';\nprice(1);\n" }
      base: { price.js: "export function price(n) { return n; }\n" }
      head: { price.js: "export function price(n, rate) { return n * rate.value; }\n" }
  silent:
    - note: the function handles the missing argument
      unchanged: { app.js: "import { price } from './price.js';\nprice(1);\n" }
      base: { price.js: "export function price(n) { return n; }\n" }
      head: { price.js: "export function price(n, rate) { return n * (rate ?? 1); }\n" }
