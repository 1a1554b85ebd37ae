- name: Go, a required parameter of a method that is called through a field
  persona: api-compatibility
  expected: block
  rule: broken-caller
  location: store/remove.go:2
  unchanged:
    go.mod: "module example.test/shop\n"
    main.go: "package main\nfunc main() {}\n"
    store/store.go: "package store\ntype Store struct{}\n"
    web/handler.go: "package web\nimport \"example.test/shop/store\"\ntype handler struct{ store *store.Store }\n"
    web/delete.go: "package web\nfunc (h *handler) delete(id int) { h.store.Remove(id) }\n"
  base: { store/remove.go: "package store\nfunc (s *Store) Remove(id int) {}\n" }
  head: { store/remove.go: "package store\nfunc (s *Store) Remove(userID int, id int) {}\n" }

- name: Go, a removed method of a loop's item, from a call with two results
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    go.mod: "module example.test/shop\n"
    main.go: |
      package main
      func load() ([]*Order, error) { return query() }
      func main() {
          orders, _ := load()
          for _, entry := range orders { entry.Ship() }
      }
  base: { order.go: "package main\ntype Order struct{}\nfunc (o *Order) Ship() {}\n" }
  head: { order.go: "package main\ntype Order struct{}\n" }

- name: Go, an implementation no longer matches the interface through which it is called
  persona: api-compatibility
  expected: gate
  rule: broken-caller
  unchanged:
    go.mod: "module example.test/shop\n"
    main.go: |
      package main
      type Mailer interface { Deliver(to string) }
      func notify(m Mailer) { m.Deliver("a") }
      func main() { notify(&SMTP{}) }
  base: { smtp.go: "package main\ntype SMTP struct{}\nfunc (s *SMTP) Deliver(to string) {}\n" }
  head: { smtp.go: "package main\ntype SMTP struct{}\nfunc (s *SMTP) Deliver(to string, tries int) {}\n" }

- name: Go, a method moves to an embedded interface and to another file
  persona: api-compatibility
  expected: approve
  unchanged:
    go.mod: "module example.test/shop\n"
    main.go: "package main\ntype app struct{ store Store; db *DB }\nfunc main() {}\nfunc (a *app) run() { a.store.Purge(); a.db.Vacuum() }\n"
  base:
    store.go: "package main\ntype Store interface { Purge() }\ntype DB struct{}\nfunc (d *DB) Vacuum() {}\n"
  head:
    store.go: "package main\ntype Store interface { Purger }\ntype DB struct{}\n"
    purge.go: "package main\ntype Purger interface { Purge() }\nfunc (d *DB) Vacuum() {}\n"

- name: Go, a library's method has the name of the removed one
  persona: api-compatibility
  expected: approve
  unchanged:
    go.mod: "module example.test/shop\n"
    main.go: "package main\nimport \"container/list\"\ntype queue struct{ jobs *list.List }\nfunc main() {}\nfunc (q *queue) drop() { q.jobs.MoveToFront(nil) }\n"
  base: { menu.go: "package main\ntype Menu struct{}\nfunc (m *Menu) MoveToFront(e any) {}\n" }
  head: { menu.go: "package main\ntype Menu struct{}\n" }

- name: Django, a renamed model method that is called on the result of a look-up
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    manage.py: ""
    shop/__init__.py: ""
    shop/views.py: |
      from django.shortcuts import get_object_or_404
      from .models import Order
      def show(request, key):
          return get_object_or_404(Order, pk=key).total()
  base: &order { shop/models.py: "from django.db import models\nclass Order(models.Model):\n    def total(self):\n        return 1\n" }
  head: &renamed { shop/models.py: "from django.db import models\nclass Order(models.Model):\n    def gross(self):\n        return 1\n" }

- name: Django, the same through a loop and a declared relation
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    shop/__init__.py: ""
    shop/lines.py: |
      from django.db import models
      class Line(models.Model):
          parent = models.ForeignKey("shop.Order", on_delete=models.CASCADE)
      def list_totals():
          return [line.parent.total() for line in Line.objects.filter(open=True)]
  base: *order
  head: *renamed

- name: Django, the same in a template
  persona: api-compatibility
  expected: gate
  rule: broken-caller
  unchanged: { shop/templates/order.html: "{% if order %}<p>{{ order.total }}</p>{% endif %}\n" }
  base: *order
  head: *renamed

- name: Django, an override is removed and the base class supplies the method
  persona: api-compatibility
  expected: approve
  unchanged:
    shop/__init__.py: ""
    shop/views.py: "from .models import Order\ndef check(key):\n    Order.objects.get(pk=key).clean()\n"
    setup.py: &tool "setup(entry_points={'console_scripts': ['shop=shop:main']})\n"
  base: { shop/models.py: "from django.db import models\nclass Order(models.Model):\n    open = True\n    def clean(self):\n        pass\n" }
  head: { shop/models.py: "from django.db import models\nclass Order(models.Model):\n    open = True\n" }

- name: Python, an untyped receiver and a name that nothing else declares
  persona: api-compatibility
  expected: gate
  rule: broken-caller
  unchanged: { setup.py: *tool, jobs.py: "def run(target):\n    target.send_reminder(1)\n" }
  base: &mailer { mail.py: "class Mailer:\n    limit = 1\n    def send_reminder(self, days): ...\n" }
  head: &bare_mailer { mail.py: "class Mailer:\n    limit = 1\n" }

- name: Python, an untyped receiver and a name that another class declares
  persona: api-compatibility
  expected: approve
  unchanged:
    setup.py: *tool
    jobs.py: "def run(target):\n    target.send_reminder(1)\n"
    sms.py: "class Texter:\n    def send_reminder(self, days): ...\n"
  base: *mailer
  head: *bare_mailer

- name: Python, the caller tests for the method
  persona: api-compatibility
  expected: approve
  unchanged:
    setup.py: *tool
    jobs.py: "def run(target):\n    if hasattr(target, 'send_reminder'):\n        target.send_reminder(1)\n"
  base: *mailer
  head: *bare_mailer

- name: TypeScript, an injected service
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    package.json: &private '{ "private": true }'
    users.controller.ts: |
      import { UsersService } from './users.service';
      export class UsersController {
        constructor(private readonly users: UsersService) {}
        show(id: string) { return this.users.describe(id); }
      }
  base: { users.service.ts: "@Injectable()\nexport class UsersService {\n  describe(id: string) { return id; }\n}\n" }
  head: { users.service.ts: "@Injectable()\nexport class UsersService {\n  describe(id: string, tenant: string) { return id; }\n}\n" }

- name: TypeScript, an array of the class has a method of the removed name
  persona: api-compatibility
  expected: approve
  unchanged:
    package.json: *private
    list.ts: "import { Tag } from './tag';\nexport function pick(tags: Tag[]) { return tags.filter(Boolean); }\n"
  base: { tag.ts: "export class Tag {\n  id = 1;\n  filter(text: string) {}\n}\n" }
  head: { tag.ts: "export class Tag {\n  id = 1;\n}\n" }

- name: JavaScript, a missing argument through a field
  persona: api-compatibility
  expected: gate
  rule: stale-caller
  unchanged:
    package.json: *private
    app.js: "const { Cart } = require('./cart');\nclass App {\n  constructor() { this.cart = new Cart(); }\n  run() { this.cart.price(1); }\n}\n"
  base: { cart.js: "class Cart { price(n) { return n; } }\nmodule.exports = { Cart };\n" }
  head: { cart.js: "class Cart { price(n, rate) { return n * rate.value; } }\nmodule.exports = { Cart };\n" }

- name: Java, a chain through an interface's result
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    pom.xml: &pom "<project><packaging>war</packaging></project>\n"
    a/Carts.java: "package a;\ninterface Carts { Cart locate(long id); }\n"
    a/Shop.java: "package a;\nclass Shop { Carts carts; void f() { carts.locate(1).checkOut(); } }\n"
  base: { a/Cart.java: "package a;\nclass Cart {\n  void checkOut() {}\n}\n" }
  head: { a/Cart.java: "package a;\nclass Cart {\n  void checkOut(String coupon) {}\n}\n" }

- name: Java, a getter is replaced by a generated one
  persona: api-compatibility
  expected: approve
  unchanged:
    pom.xml: "<project><packaging>war</packaging><dependencies><dependency><groupId>org.projectlombok</groupId><artifactId>lombok</artifactId></dependency></dependencies></project>\n"
    a/Shop.java: "package a;\nclass Shop { Cart find() { return null; } int f() { return find().getTotal(); } }\n"
  base: { a/Cart.java: "package a;\nclass Cart {\n  private int total;\n  int getTotal() { return total; }\n}\n" }
  head: { a/Cart.java: "package a;\nimport lombok.Getter;\n@Getter\nclass Cart {\n  private int total;\n}\n" }

- name: Rust, a renamed method of a field
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    Cargo.toml: "[package]\nname = \"shop\"\n"
    src/main.rs: "mod cart;\nuse crate::cart::Cart;\nstruct App { cart: Cart }\nimpl App { fn run(&self) { self.cart.price(); } }\n"
  base: { src/cart.rs: "pub struct Cart;\nimpl Cart {\n    pub fn price(&self) -> u8 { 1 }\n}\n" }
  head: { src/cart.rs: "pub struct Cart;\nimpl Cart {\n    pub fn total(&self) -> u8 { 1 }\n}\n" }

- name: Rails, a renamed model method through an association
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    Gemfile: &gemfile "gem 'rails'\n"
    app/models/post.rb: &post "class Post < ApplicationRecord\n  belongs_to :writer, class_name: 'User'\n  def byline\n    writer.signature\n  end\nend\n"
  base: &user { app/models/user.rb: "class User < ApplicationRecord\n  def signature\n    name\n  end\nend\n" }
  head: &renamed_user { app/models/user.rb: "class User < ApplicationRecord\n  def autograph\n    name\n  end\nend\n" }

- name: Rails, the same in a view
  persona: api-compatibility
  expected: gate
  rule: broken-caller
  unchanged: { Gemfile: *gemfile, app/views/users/show.html.erb: "<p><%= @user.signature %></p>\n" }
  base: *user
  head: *renamed_user

- name: Rails, a method is replaced by a delegation
  persona: api-compatibility
  expected: approve
  unchanged: { Gemfile: *gemfile, app/models/post.rb: *post }
  base: *user
  head: { app/models/user.rb: "class User < ApplicationRecord\n  delegate :signature, to: :profile\nend\n" }

- name: Rails, a method is replaced by a column
  persona: api-compatibility
  expected: approve
  unchanged: { Gemfile: *gemfile, app/models/post.rb: *post }
  base: *user
  head:
    app/models/user.rb: "class User < ApplicationRecord\nend\n"
    db/migrate/1_add.rb: "class Add < ActiveRecord::Migration[8.0]\n  def change\n    add_column :users, :signature, :text\n  end\nend\n"

- name: PHP, a promoted constructor parameter
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    src/Shop.php: "<?php\nnamespace App;\nclass Shop {\n  public function __construct(private Cart $cart) {}\n  function run() { $this->cart->price(); }\n}\n"
  base: { src/Cart.php: "<?php\nnamespace App;\nclass Cart {\n  public function price() {}\n}\n" }
  head: { src/Cart.php: "<?php\nnamespace App;\nclass Cart {\n  public function price($rate) {}\n}\n" }

- name: C#, a chain of properties
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    Shop.cs: "namespace App;\nclass Shop { Cart Cart { get; } }\nclass Till { void Run(Shop shop) { shop.Cart.Price(); } }\n"
  base: { Cart.cs: "namespace App;\nclass Cart {\n  public int Price() { return 1; }\n}\n" }
  head: { Cart.cs: "namespace App;\nclass Cart {\n  public int Total() { return 1; }\n}\n" }

- name: Kotlin, a chain of properties
  persona: api-compatibility
  expected: block
  rule: broken-caller
  unchanged: &till
    a/Shop.kt: "package a\nclass Shop(val cart: Cart)\nfun run(shop: Shop) {\n    shop.cart.price(1) { it }\n}\n"
  base: &cart { a/Cart.kt: "package a\ninternal class Cart {\n    fun price(n: Int, round: (Int) -> Int) {}\n}\n" }
  head: { a/Cart.kt: "package a\ninternal class Cart {\n    fun price(n: Int, rate: Int, round: (Int) -> Int) {}\n}\n" }

- name: Kotlin, an optional parameter in front of a trailing lambda
  persona: api-compatibility
  expected: approve
  unchanged: *till
  base: *cart
  head: { a/Cart.kt: "package a\ninternal class Cart {\n    fun price(n: Int, rate: Int = 1, round: (Int) -> Int) {}\n}\n" }
