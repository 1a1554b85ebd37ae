summary: A new field is omitted where all the type's other fields are copied
persona: data-propagation
category: correctness
severity: MAJOR
confidence: 0.8
may-be-intended: true
analysis: propagation
languages: [python, javascript, go, java, rust, ruby, csharp, php]
explanation: >
  A mapper, serializer or clone function that copies a type field by field drops a new field without any error. It is a
  note when the function never names the type, or when the type had only two fields.
fix: Copy the new field there too.
examples:
  fires:
    - unchanged:
        api.py: "def to_json(user: User):\n    return {'id': user.id, 'name': user.name, 'bornAt': str(user.born_at)}\n"
      base: { user.py: "class User:\n    id: int\n    name: str\n    born_at: date\n" }
      head: { user.py: "class User:\n    id: int\n    name: str\n    born_at: date\n    email: str\n" }
      lines: [5]
    - unchanged: { map.ts: "const toUser = (row): User => ({ id: row.id, name: row['name'] });\n" }
      base: { user.ts: "export interface User { id: number; name: string }\n" }
      head: { user.ts: "export interface User { id: number; name: string; email?: string }\n" }
    - unchanged: { b.go: "package a\nfunc (u User) Clone() User { return User{ID: u.ID, Name: u.Name} }\n" }
      base: { a.go: "package a\ntype User struct { ID int; Name string }\n" }
      head: { a.go: "package a\ntype User struct { ID int; Name string; Email string }\n" }
    - unchanged: { M.java: "class M { void map(User u, Dto d) { d.setId(u.getId()); d.setName(u.getName()); } }\n" }
      base: { User.java: "class User { private int id; private String name; }\n" }
      head: { User.java: "class User { private int id; private String name; private String email; }\n" }
    - unchanged: { src/b.rs: "fn row(u: &User) -> Row { Row { id: u.id, name: u.name.clone() } }\n" }
      base: { src/a.rs: "struct User { id: u32, name: String }\n" }
      head: { src/a.rs: "struct User { id: u32, name: String, email: String }\n" }
    - base: { a.rb: "class User\n  attr_accessor :id, :name\n  def to_h\n    { id: @id, name: @name }\n  end\nend\n" }
      head: { a.rb: "class User\n  attr_accessor :id, :name, :email\n  def to_h\n    { id: @id, name: @name }\n  end\nend\n" }
  silent:
    - note: a function that updates the fields in place
      unchanged:
        grow.go: "package a\nfunc grow(d *Diff) {\n\td.Added = append(d.Added, 1)\n\td.Gone = append(d.Gone, 2)\n}\n"
      base: { diff.go: "package a\ntype Diff struct {\n\tAdded, Gone []int\n}\n" }
      head: { diff.go: "package a\ntype Diff struct {\n\tAdded, Gone []int\n\tOrigin string\n}\n" }
    - note: one function picks some fields, and the other spreads the rest
      unchanged:
        map.ts: |
          const label = (u: User) => ({ id: u.id, name: u.name });
          const copy = (u: User) => ({ ...u, id: u.id, name: u.name, age: u.age });
      base: { user.ts: "export interface User { id: number; name: string; age: number }\n" }
      head: { user.ts: "export interface User { id: number; name: string; age: number; email: string }\n" }
    - note: copied in the same change
      base: { a.py: "class A:\n    x: int\n    y: int\ndef f(a: A):\n    return dict(x=a.x, y=a.y)\n" }
      head: { a.py: "class A:\n    x: int\n    y: int\n    z: int\ndef f(a: A):\n    return dict(x=a.x, y=a.y, z=a.z)\n" }
