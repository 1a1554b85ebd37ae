summary: Code in the repository still uses a symbol that the change removed or changed incompatibly
persona: api-compatibility
category: api
severity: CRITICAL
confidence: 0.95
analysis: api
languages: [python, javascript, go, java, rust, ruby, csharp, php]
explanation: >
  References are resolved through imports, re-exports and base classes on both sides of the change. This one was valid
  on the base, and is now undefined or passes arguments that do not match the signature. The receiver of a method is
  inferred. If its type is unknown and only the names point to the changed method, the finding elevates.
fix: Update the callers, or keep the old name and signature working.
examples:
  fires:
    - note: a removed function that is still imported
      unchanged: { shop/cart.py: "from .prices import total\n\ntotal([])\n", shop/__init__.py: "" }
      base: { shop/prices.py: "def tax(x): ...\ndef total(items): ...\n" }
      head: { shop/prices.py: "def tax(x): ...\n" }
      lines: [2]
    - note: a new required parameter, reached through a re-export and an alias
      unchanged:
        shop/__init__.py: "from .prices import total\n"
        run.py: "import shop as s\ns.total([])\n"
      base: { shop/prices.py: "def total(items): ...\n" }
      head: { shop/prices.py: "def total(items, currency): ...\n" }
      lines: [1]
    - note: a renamed keyword of a method, called on an instance
      unchanged: { run.py: "from mail import Client\ndef go():\n    c = Client()\n    c.send(to='a')\n" }
      base: { mail.py: "class Client:\n    def send(self, to): ...\n" }
      head: { mail.py: "class Client:\n    def send(self, recipient): ...\n" }
      lines: [2]
    - note: a deleted module
      unchanged: { run.py: "from util import slug\n" }
      base: { util.py: "def slug(x): ...\n" }
    - note: a removed export, behind a barrel file and a path alias
      unchanged:
        tsconfig.json: '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }'
        src/lib/index.ts: "export * from './dates';\n"
        src/page.ts: "import { today } from '@/lib';\n"
      base: { src/lib/dates.ts: "export function today() {}\nexport const utc = 0;\n" }
      head: { src/lib/dates.ts: "function today() {}\nexport const utc = 0;\n" }
      lines: [1]
    - note: a constructor with a new required parameter
      unchanged: { b.ts: "import Pool from './pool.js';\nnew Pool(1);\n" }
      base: { pool.ts: "export default class Pool { constructor(size: number) {} }\n" }
      head: { pool.ts: "export default class Pool { constructor(size: number, name: string) {} }\n" }
    - note: CommonJS
      unchanged: { app.js: "const util = require('./util');\nutil.slug('a');\n" }
      base: { util.js: "function slug(x) {}\nfunction pad(x) {}\nmodule.exports = { slug, pad };\n" }
      head: { util.js: "function pad(x) {}\nmodule.exports = { pad };\n" }
      lines: [1]
    - note: a Go method, used from another package
      unchanged:
        go.mod: "module example.test/shop\n"
        db/db.go: "package db\ntype Conn struct{}\n"
        main.go: "package main\nimport \"example.test/shop/db\"\nfunc run(c *db.Conn) { c.Ping() }\n"
      base: { db/ping.go: "package db\nfunc (c *Conn) Ping() {}\n" }
      head: { db/ping.go: "package db\nfunc (c *Conn) Ping(tries int) {}\n" }
    - note: a Java method, used through a field
      unchanged: { a/Shop.java: "package a;\nclass Shop { Cart cart; void f() { cart.clear(); } }\n" }
      base: { a/Cart.java: "package a;\npublic class Cart {\n  public void clear() {}\n}\n" }
      head: { a/Cart.java: "package a;\npublic class Cart {\n}\n" }
      lines: [3]
    - note: a Rust function that became private
      unchanged: { src/main.rs: "mod cart;\nmod tax;\n", src/cart.rs: "fn f() { crate::tax::rate(); }\n" }
      base: { src/tax.rs: "pub fn rate() {}\n" }
      head: { src/tax.rs: "fn rate() {}\n" }
    - note: a Ruby module's method
      unchanged: { run.rb: "Shop::Tax.rate(1)\n" }
      base: { tax.rb: "module Shop\n  module Tax\n    def self.rate(x); end\n  end\nend\n" }
      head: { tax.rb: "module Shop\n  module Tax\n    def self.rate(x, year:); end\n  end\nend\n" }
    - note: a deleted module, used by its name and through its package
      unchanged:
        direct.py: "from shop.prices import net\n"
        indirect.py: "import shop\nshop.gross()\n"
      base:
        shop/__init__.py: "from .prices import *\n"
        shop/prices.py: "def net():\n    pass\ndef gross():\n    pass\n"
      head: { shop/__init__.py: "" }
      lines: [1, 3]
  silent:
    - note: the same name from another module
      unchanged: { run.py: "from other import total\ntotal()\n", other.py: "def total(): ...\n" }
      base: { prices.py: "def total(): ...\n" }
      head: { prices.py: "" }
    - note: moved, and re-exported from the old module
      unchanged: { run.py: "from prices import total\ntotal([])\n" }
      base: { prices.py: "def total(items): ...\n" }
      head: { prices.py: "from sums import total\n", sums.py: "def total(items, start=0): ...\n" }
    - note: a parameter shadows the module
      unchanged: { run.py: "import prices\ndef f(prices):\n    prices.total()\n" }
      base: { prices.py: "def total(): ...\nx = 1\n" }
      head: { prices.py: "x = 1\n" }
    - note: an import that may fail
      unchanged: { run.py: "try:\n    from prices import total\nexcept ImportError:\n    total = sum\n" }
      base: { prices.py: "def total(): ...\nx = 1\n" }
      head: { prices.py: "x = 1\n" }
    - note: a module that resolves missing names dynamically
      unchanged: { run.py: "from prices import total\n" }
      base: { prices.py: "def total(): ...\n" }
      head: { prices.py: "def __getattr__(name): ...\n" }
    - note: a vendored copy is replaced by the package
      unchanged: { run.py: "from six import moves\n" }
      base: { six.py: "moves = 1\n", requirements.txt: "" }
      head: { requirements.txt: "six==1.16.0\n" }
    - note: the method moved to a base class
      unchanged: { run.ts: "import { A } from './a';\nconst a = new A();\na.f();\n" }
      base: { a.ts: "export class A { f() {} }\n" }
      head: { a.ts: "class B { f() {} }\nexport class A extends B {}\n" }
    - note: moved within a Go package, or replaced by a builtin
      unchanged: { go.mod: "module a.test/a\n", b.go: "package a\nfunc g() { F(); min(1, 2) }\n" }
      base: { a.go: "package a\nfunc F() {}\nfunc min(a, b int) {}\n" }
      head: { a.go: "package a\n", c.go: "package a\nimport \"os\"\nfunc F() { os.Exit(0) }\n" }
    - note: another Java overload still matches
      unchanged: { a/Shop.java: "package a;\nclass Shop { void f(Cart cart) { cart.add(1); } }\n" }
      base: { a/Cart.java: "package a;\npublic class Cart { void add(int n) {} void add() {} }\n" }
      head: { a/Cart.java: "package a;\npublic class Cart { void add(int n) {} }\n" }
    - note: a Ruby class that another file reopens
      unchanged: { run.rb: "Tax.rate\n", more.rb: "class Tax\n  def self.rate; end\nend\n" }
      base: { tax.rb: "class Tax\n  def self.rate; end\nend\n" }
