- name: a lock is a note
  expected: note
  rule: table-lock
  persona: api-compatibility
  head:
    migrations/2.sql: |
      CREATE INDEX users_name ON users (name);
- name: a lock elevates in a project that avoids locks
  expected: gate
  rule: table-lock
  persona: api-compatibility
  unchanged:
    migrations/1.sql: |
      CREATE INDEX CONCURRENTLY posts_title ON posts (title);
  head:
    migrations/2.sql: |
      CREATE INDEX users_name ON users (name);
- name: a table from an earlier file of the same change is new
  expected: approve
  persona: api-compatibility
  unchanged:
    migrations/1.sql: |
      CREATE INDEX CONCURRENTLY posts_title ON posts (title);
  head:
    migrations/2.sql: |
      CREATE TABLE tags (id int);
    migrations/3.sql: |
      ALTER TABLE tags ADD name text NOT NULL;
      CREATE INDEX ON tags (name);
      ALTER TABLE tags DROP id;
- name: a rename elevates while code uses the column
  expected: gate
  rule: removed-column-in-use
  persona: api-compatibility
  unchanged:
    store/users.go: |
      package store

      const listUsers = `SELECT id, nickname FROM users ORDER BY id`
  head:
    migrations/2.sql: |
      ALTER TABLE users RENAME nickname TO handle;
- name: a rename is a note once the code follows
  expected: note
  rule: destructive-migration
  persona: api-compatibility
  base:
    store/users.go: |
      package store

      const listUsers = `SELECT id, nickname FROM users ORDER BY id`
  head:
    store/users.go: |
      package store

      const listUsers = `SELECT id, handle FROM users ORDER BY id`
    migrations/2.sql: |
      ALTER TABLE users RENAME nickname TO handle;
- name: a swallowed error is a note
  expected: note
  rule: swallowed-error
  persona: data-propagation
  head:
    a.py: |
      try:
          order.save()
      except Exception:
          pass
