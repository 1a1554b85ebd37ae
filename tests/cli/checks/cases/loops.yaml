- name: Go, a store's method in another package
  persona: performance
  expected: gate
  rule: query-in-loop
  location: web/list.go:6
  unchanged: &store
    go.mod: "module example.test/shop\n"
    store/store.go: |
      package store
      type Store struct{ db *sql.DB }
      func (s *Store) Owner(id int) (name string) {
          s.db.QueryRow("SELECT name FROM users WHERE id = $1", id).Scan(&name)
          return name
      }
      func (s *Store) Label(id int) string { return strconv.Itoa(id) }
  head:
    web/list.go: |
      package web
      import "example.test/shop/store"
      type handler struct{ store *store.Store }
      func (h *handler) list(orders []Order) {
          for _, order := range orders {
              order.Name = h.store.Owner(order.UserID)
          }
      }

- name: Go, the same through an interface
  persona: performance
  expected: gate
  rule: query-in-loop
  unchanged: *store
  head:
    web/list.go: |
      package web
      type Directory interface { Owner(id int) string }
      func list(directory Directory, ids []int) {
          for _, id := range ids { print(directory.Owner(id)) }
      }

- name: Go, a helper without a query, and a fixed list
  persona: performance
  expected: approve
  unchanged: *store
  head:
    web/list.go: |
      package web
      import "example.test/shop/store"
      func list(s *store.Store, ids []int) {
          for _, id := range ids { print(s.Label(id)) }
          for _, id := range []int{1, 2} { print(s.Owner(id)) }
      }

- name: Python, a method of an untyped injected object
  persona: performance
  expected: gate
  rule: query-in-loop
  unchanged: &lookups
    shop/__init__.py: ""
    shop/lookups.py: |
      ROLES = ("admin", "editor")
      class Directory:
          def load_owner(self, key):
              return User.objects.get(pk=key)
      def load_role(name):
          return Role.objects.get(name=name)
      @lru_cache
      def load_plan(key):
          return Plan.objects.get(pk=key)
      def notify_owner(key):
          send(User.objects.get(pk=key))
  head: { shop/report.py: "def build(directory, orders):\n    return [directory.load_owner(order.user_id) for order in orders]\n" }

- name: Python, a constant of another file, and a helper that caches
  persona: performance
  expected: approve
  unchanged: *lookups
  head:
    shop/report.py: |
      from .lookups import ROLES, load_plan, load_role
      def build(orders):
          return [load_role(name) for name in ROLES], [load_plan(order.plan_id) for order in orders]

- name: Python, a helper that acts on each item
  persona: performance
  expected: note
  rule: query-in-loop
  unchanged: *lookups
  head: { shop/report.py: "from .lookups import notify_owner\ndef notify(keys):\n    for key in keys:\n        notify_owner(key)\n" }

- name: TypeScript, a service that returns the promise of a repository's query
  persona: performance
  expected: gate
  rule: call-in-loop
  unchanged:
    people.ts: "export class People {\n  one(id: string) { return prisma.user.findUnique({ where: { id } }); }\n}\n"
    owners.ts: |
      import { People } from './people';
      export class Owners {
        constructor(private people: People) {}
        resolve(id: string) { return this.people.one(id); }
      }
  head:
    list.ts: |
      import { Owners } from './owners';
      export async function list(owners: Owners, orders: Order[]) {
        for (const order of orders) order.owner = await owners.resolve(order.userId);
      }

- name: Java, a service behind an interface, in a stream
  persona: performance
  expected: gate
  rule: query-in-loop
  unchanged:
    a/Owners.java: "package a;\ninterface Owners { User resolve(long id); }\n"
    a/StoredOwners.java: "package a;\nclass StoredOwners implements Owners {\n  public User resolve(long id) { return userRepository.findById(id); }\n}\n"
  head:
    a/Report.java: |
      package a;
      class Report {
        Owners owners;
        Object build(List<Order> orders) { return orders.stream().map(order -> owners.resolve(order.getUserId())).toList(); }
      }

- name: Ruby, a class method of a model
  persona: performance
  expected: gate
  rule: query-in-loop
  unchanged: { app/models/user.rb: "class User < ApplicationRecord\n  def self.lookup(email)\n    find_by(email: email)\n  end\nend\n" }
  head: { app/services/invite.rb: "class Invite\n  def run(emails)\n    emails.map { |email| User.lookup(email) }\n  end\nend\n" }

- name: Rust, an associated function
  persona: performance
  expected: gate
  rule: call-in-loop
  unchanged:
    src/main.rs: "mod report;\nmod user;\n"
    src/user.rs: |
      pub struct User;
      impl User {
          pub async fn lookup(id: i64, pool: &Pool) -> User { sqlx::query_as(SQL).bind(id).fetch_one(pool).await }
      }
  head: { src/report.rs: "use crate::user::User;\nasync fn build(ids: Vec<i64>, pool: &Pool) {\n    for id in ids { let user = User::lookup(id, pool).await; }\n}\n" }

- name: Django, a declared relation that the query does not load
  persona: performance
  expected: gate
  rule: lazy-load-in-loop
  unchanged: &books
    shop/__init__.py: ""
    shop/models.py: |
      from django.db import models
      class Author(models.Model):
          name = models.TextField()
      class Book(models.Model):
          author = models.ForeignKey(Author, related_name="books", on_delete=models.CASCADE)
          editor = models.ForeignKey(Author, related_name="edits", on_delete=models.CASCADE)
          cover = models.JSONField()
  head:
    shop/views.py: |
      from .models import Book
      def shelf():
          return [book.editor.name for book in Book.objects.select_related("author")]

- name: Django, a reverse relation
  persona: performance
  expected: gate
  rule: lazy-load-in-loop
  unchanged: *books
  head: { shop/views.py: "from .models import Author\ndef shelf():\n    return [author.books.count() for author in Author.objects.all()]\n" }

- name: Django, eager loading on some paths, a key, and a field that is no relation
  persona: performance
  expected: approve
  unchanged: *books
  head:
    shop/views.py: |
      from .models import Book
      def shelf(is_detailed):
          books = Book.objects.all()
          if is_detailed:
              books = books.select_related("author")
          return [book.author.name for book in books if is_detailed]
      def covers():
          return [(book.author_id, book.cover.width) for book in Book.objects.all()]

- name: SQLAlchemy, a lazy relationship
  persona: performance
  expected: gate
  rule: lazy-load-in-loop
  unchanged: &tables
    tables.py: |
      from db import Base
      class Book(Base):
          author = relationship("Author")
          editor = relationship("Author", lazy="joined")
  head: { shelf.py: "from tables import Book\ndef shelf(session):\n    return [book.author for book in session.scalars(select(Book)).all()]\n" }

- name: SQLAlchemy, a joined relationship and a loader option
  persona: performance
  expected: approve
  unchanged: *tables
  head:
    shelf.py: |
      from tables import Book
      def shelf(session):
          return [(book.author, book.editor) for book in session.query(Book).options(joinedload(Book.author))]

- name: Rails, an association that a model's method reads
  persona: performance
  expected: gate
  rule: lazy-load-in-loop
  unchanged: &posts
    app/models/post.rb: |
      class Post < ApplicationRecord
        belongs_to :author
        scope :detailed, -> { includes(:author).order(:id) }
        def byline
          author.name
        end
      end
  head: { app/services/feed.rb: "class Feed\n  def build\n    Post.where(live: true).map { |post| post.byline }\n  end\nend\n" }

- name: Rails, eager loading in the query or in a scope
  persona: performance
  expected: approve
  unchanged: *posts
  head:
    app/services/feed.rb: |
      class Feed
        def build
          Post.includes(:author).map { |post| post.byline } + Post.detailed.map { |post| post.author.name }
        end
      end

- name: JPA, a lazy collection
  persona: performance
  expected: gate
  rule: lazy-load-in-loop
  unchanged: &entities
    a/Book.java: |
      package a;
      class Book {
        @OneToMany private List<Review> reviews;
        @ManyToOne private Author author;
        List<Review> getReviews() { return reviews; }
        Author getAuthor() { return author; }
      }
    a/Books.java: |
      package a;
      interface Books extends JpaRepository<Book, Long> {
        @EntityGraph(attributePaths = "reviews") List<Book> findReviewed();
      }
  head: { a/Shelf.java: "package a;\nclass Shelf {\n  Books books;\n  void list() { for (Book book : books.findAll()) print(book.getReviews().size()); }\n}\n" }

- name: JPA, an entity graph and an eager relation
  persona: performance
  expected: approve
  unchanged: *entities
  head:
    a/Shelf.java: |
      package a;
      class Shelf {
        Books books;
        void list() { for (Book book : books.findReviewed()) print(book.getReviews().size()); }
        void sign() { for (Book book : books.findAll()) print(book.getAuthor().getName()); }
      }

- name: Eloquent, a relation that a method declares
  persona: performance
  expected: gate
  rule: lazy-load-in-loop
  unchanged:
    app/Order.php: "<?php\nnamespace App;\nclass Order extends Model {\n  public function buyer() { return $this->belongsTo(User::class); }\n}\n"
  head: { app/Report.php: "<?php\nnamespace App;\nfunction build() {\n  foreach (Order::all() as $order) { echo $order->buyer->name; }\n}\n" }
