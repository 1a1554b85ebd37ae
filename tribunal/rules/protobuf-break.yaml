summary: A Protocol Buffers definition changes in a way that breaks its consumers
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
paths: ["*.proto"]
explanation: >
  Stored messages and programs built from the old definition still use the old numbers, types and names. Removing a
  field and reserving its number is a note. Changes of one kind are reported as one finding with a count when there are
  three or more, or two in the same declaration.
fix: Add fields under new numbers, and reserve the number of each field that you remove.
examples:
  fires:
    - note: a changed type, a changed number and a removed field
      base: { a.proto: "message A {\n  int32 id = 1;\n  string name = 2;\n  oneof x {\n    bool on = 3;\n  }\n}\n" }
      head: { a.proto: "message A {\n  string id = 1;\n  string name = 4;\n}\n" }
      lines: [5, 2, 3]
    - note: a method that now streams
      base: { a.proto: "service S { rpc Get(A) returns (B); }\n" }
      head: { a.proto: "service S { rpc Get(A) returns (stream B) {} }\n" }
    - note: a reserved number is used again
      base: { a.proto: "enum E { A = 0; reserved 2 to 4; }\n" }
      head: { a.proto: "enum E { A = 0; B = 3; }\n" }
  silent:
    - note: moved to another file, with a new field, an option and a comment
      base: { a.proto: "package p;\nmessage A { B b = 1; }\nmessage B {}\n", b.proto: "package p;\n" }
      head:
        a.proto: "package p;\nmessage B {}\n"
        b.proto: "package p;\nmessage A {\n  .p.B b = 1 [(v) = { min: 1 }]; // was = 2;\n  int32 n = 2;\n}\n"
