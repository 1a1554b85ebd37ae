# What the import check knows about npm packages. `src/analysis/index/imports/packages.rs` explains each key.
standard: >
  _http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _tls_common _tls_wrap assert
  async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs http
  http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder
  sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib node:ffi node:quic node:sea node:sqlite
  node:test node:test/reporters
  atom bun electron k6 meteor original-fs pnpapi vscode server-only client-only aws-sdk @aws-sdk
  @docusaurus @ember @generated @glimmer @site @theme @theme-init @theme-original @wordpress
manifests: [package.json]
supplements: [
  package-lock.json, npm-shrinkwrap.json, pnpm-lock.yaml, yarn.lock, bun.lock, bun.lockb, bower.json, deno.json,
  deno.jsonc, "import*map*", "*webpack*.*js", "*webpack*.*ts", "**/webpack/*", "*.config.*js", "*.config.*ts",
  ".babelrc*", "tsconfig*.json", jsconfig.json, config-overrides.js,
]
has-exact-names: true
# Without a lock file, these are the known transitive dependencies.
providers:
  body-parser: express
  bson: mongodb mongoose
  mongodb: mongoose
  qs: express
  react-router: react-router-dom
  redux: "@reduxjs/toolkit"
  vue: nuxt
  vue-router: nuxt
  h3: nuxt nitropack
