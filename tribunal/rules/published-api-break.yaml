summary: A library's public symbol is removed or changed incompatibly
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
languages: [python, javascript, go, java, rust, ruby, csharp, php]
explanation: >
  Code outside the repository may depend on it, so the change needs human review. The package manifest determines
  whether the project is a library, and its entry points. Without a manifest, an export is treated as public unless the
  change also edits code that uses it.
fix: Keep the old form and deprecate it, or release this as a breaking change.
examples:
  fires:
    - note: a private module's function that the package re-exports
      unchanged: { pyproject.toml: "[build-system]\n", src/shop/__init__.py: "from ._prices import total\n" }
      base: { src/shop/_prices.py: "def total(items, start=0): ...\ndef helper(): ...\n" }
      head: { src/shop/_prices.py: "def total(items, *, start=0): ...\n" }
      lines: [1]
    - note: a narrowed union, behind an entry point that is built
      unchanged:
        package.json: '{ "name": "a", "main": "dist/index.js" }'
        src/index.ts: "export { open } from './open';\n"
      base: { src/open.ts: "export function open(mode: 'r' | 'w') {}\nexport function helper() {}\n" }
      head: { src/open.ts: "export function open(mode: 'r') {}\n" }
      lines: [1]
    - note: a method of an exported object
      unchanged: { package.json: '{ "name": "a" }', index.js: "exports.reply = require('./reply');\n" }
      base: { reply.js: "var reply = {};\nmodule.exports = reply;\nreply.send = function () {};\n" }
      head: { reply.js: "var reply = {};\nmodule.exports = reply;\n" }
      lines: [3]
    - note: no manifest
      base: { api.js: "export function list() {}\nexport function get(id) {}\n" }
      head: { api.js: "export function list() {}\n" }
      lines: [2]
    - note: a Go interface gains a method
      unchanged: { go.mod: "module a.test/a\n" }
      base: { a.go: "package a\ntype Store interface {\n\tGet()\n}\n" }
      head: { a.go: "package a\ntype Store interface {\n\tGet()\n\tPut()\n}\n" }
      lines: [4]
    - note: a Java method becomes final
      unchanged: { build.gradle: "plugins { id 'java-library' }\n" }
      base: { A.java: "public class A { public void f() {} }\n" }
      head: { A.java: "public class A { public final void f() {} }\n" }
    - note: an exhaustive Rust enum gains a variant
      unchanged: { Cargo.toml: "[package]\nname = 'a'\n", src/lib.rs: "mod mode;\npub use mode::Mode;\n" }
      base: { src/mode.rs: "pub enum Mode { Read }\n" }
      head: { src/mode.rs: "pub enum Mode { Read, Write }\n" }
    - note: a gem's method becomes private
      unchanged: { a.gemspec: "" }
      base: { lib/a.rb: "class A\n  def f; end\nend\n" }
      head: { lib/a.rb: "class A\n  private\n  def f; end\nend\n" }
  silent:
    - note: an object that is now computed
      base: { limits.js: "export const LIMITS = { low: 1 };\n" }
      head: { limits.js: "export const LIMITS = makeLimits();\n" }
    - note: an application's internals
      unchanged: { package.json: '{ "name": "a", "private": true }' }
      base: { api.js: "export function list() {}\nexport function get(id) {}\n" }
      head: { api.js: "export function list() {}\n" }
    - note: a Django site
      unchanged: { manage.py: "" }
      base: { shop/views.py: "def index(request): ...\n" }
      head: { shop/views.py: "" }
    - note: moved between the modules of a package that exports it
      unchanged: { pyproject.toml: "[build-system]\n" }
      base: { shop/__init__.py: "from .a import f\n", shop/a.py: "def f(): ...\nx = 1\n", shop/b.py: "y = 1\n" }
      head: { shop/__init__.py: "from .b import f\n", shop/a.py: "x = 1\n", shop/b.py: "y = 1\ndef f(n=0): ...\n" }
    - note: Go's internal packages, and a renamed parameter
      unchanged: { go.mod: "module a.test/a\n" }
      base: { internal/x/x.go: "package x\nfunc F() {}\n", a.go: "package a\nfunc G(a interface{}) {}\n" }
      head: { internal/x/x.go: "package x\n", a.go: "package a\nfunc G(b any) {}\n" }
    - note: a public item in a private Rust module
      unchanged: { Cargo.toml: "[package]\nname = 'a'\n", src/lib.rs: "mod util;\n" }
      base: { src/util.rs: "pub fn f() {}\n" }
      head: { src/util.rs: "" }
    - note: a handler, which only its framework calls
      unchanged: { pyproject.toml: "[build-system]\n", shop/__init__.py: "" }
      base: { shop/api.py: "@router.get('/me')\ndef me():\n    pass\n" }
      head: { shop/api.py: "@router.get('/me')\ndef me(db: Session):\n    pass\n" }
