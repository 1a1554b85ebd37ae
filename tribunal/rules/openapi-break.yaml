summary: An OpenAPI description changes in a way that breaks its clients
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
paths: ["*.json", "*.yaml", "*.yml"]
explanation: >
  An operation is removed, a previously valid request is rejected, or a response may contain values that it could not
  before. A new enum value in a response, and the removal of something deprecated, are notes. Changes of one kind are
  reported as one finding with a count when there are three or more, or two in the same shared definition.
fix: Keep supporting the old form, or release the change under a new API version.
examples:
  fires:
    - note: a removed operation
      base: { api.yaml: "openapi: 3.0.0\npaths:\n  /a:\n    get: {}\n    post: {}\n" }
      head: { api.yaml: "openapi: 3.0.0\npaths:\n  /a:\n    get: {}\n" }
      lines: [5]
    - note: a property that becomes required, in a file of its own
      unchanged:
        openapi.json: >
          { "openapi": "3.1.0", "paths": { "/a": { "post": { "requestBody":
          { "content": { "application/json": { "schema": { "$ref": "parts/user.yaml" } } } } } } } }
      base: { parts/user.yaml: "properties:\n  name: { type: string }\n" }
      head: { parts/user.yaml: "required: [name]\nproperties:\n  name: { type: string }\n" }
      lines: [3]
    - note: a response that may be null
      base: { api.yaml: "swagger: '2.0'\npaths: { /a: { get: { responses: { 200: { schema: { type: string } } } } } }\n" }
      head:
        api.yaml: "swagger: '2.0'\npaths: { /a: { get: { responses: { 200: { schema: { type: [string, 'null'] } } } } } }\n"
  silent:
    - note: a renamed path parameter, a looser limit and a new optional parameter
      base:
        api.yaml: |
          openapi: 3.0.0
          paths:
            /a/{id}:
              get:
                parameters:
                  - { in: path, name: id, required: true, schema: { type: integer, maximum: 9 } }
      head:
        api.yaml: |
          openapi: 3.0.0
          paths:
            /a/{key}:
              get:
                parameters:
                  - { in: path, name: key, required: true, schema: { type: number, maximum: 99 } }
                  - { in: query, name: page }
    - note: rewritten as JSON
      base: { api.yaml: "openapi: 3.0.0\npaths:\n  /a:\n    get: {}\n" }
      head: { api.json: '{ "openapi": "3.0.0", "paths": { "/a": { "get": {} } } }' }
