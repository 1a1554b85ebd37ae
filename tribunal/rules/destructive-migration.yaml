summary: A migration drops a table or a column
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
explanation: >
  Reverting the change does not restore the data, and the deployed release fails when it accesses the dropped table or
  column. A rename is a note.
fix: Stop using it in one release, and drop it in a later one after the data is backed up or migrated.
examples:
  fires:
    - head: { migrations/2.sql: "-- DROP TABLE a;\nALTER TABLE users\n  DROP COLUMN name,\n  DROP age;\nTRUNCATE logs;\n" }
      lines: [3, 4, 5]
    - head: { shop/migrations/0002_x.py: "operations = [\n    migrations.RemoveField(model_name='a', name='b'),\n]\n" }
      lines: [2]
    - head: { db/migrate/2_x.rb: "class X < Migration\n  def change\n    drop_table :users\n  end\nend\n" }
    - head: { Migrations/2_X.cs: "class X : Migration {\n  void Up(MigrationBuilder b) => b.DropTable(\"A\");\n  void Down(MigrationBuilder b) => b.DropTable(\"B\");\n}\n" }
      lines: [2]
    - head: { migrations/2.ts: "export async function up(q) { await q.query(`DROP TABLE \"users\"`); }\n" }
    - head: { migrations/3_remove_down_votes.sql: "ALTER TABLE posts DROP COLUMN down_votes;\n" }
    - head: { db/migrate/3_x.rb: "change_table :users do |t|\n  t.remove :email\nend\n" }
    - head: { migrations/5.up.sql: "-- Down migration: see 5.down.sql\nDROP TABLE users;\n" }
  silent:
    - note: the rollback section
      head:
        alembic/versions/2.py: "def upgrade():\n    op.add_column('a', b)\ndef downgrade():\n    op.drop_column('a', 'b')\n"
        migrations/2.js: "exports.down = (knex) => knex.schema.dropTable('a');\n"
        migrations/3.sql: "CREATE TABLE a (b int);\n-- +goose Down\nDROP TABLE a;\n"
        migrations/4.down.sql: "DROP TABLE a;\n"
        migrations/5.sql: "CREATE TABLE b (c int);\n-- Down Migration\nALTER TABLE a DROP COLUMN b;\n"
        migrations/U6__add.sql: "DROP TABLE a;\n"
        migrations/7.py: "migrations.RunSQL('ALTER TABLE a ADD b int', 'ALTER TABLE a DROP COLUMN b')\n"
        migrations/8.go: "package m\nfunc downAdd(tx *sql.Tx) { tx.Exec(\"DROP TABLE a\") }\n"
    - note: indexes, defaults and words in strings
      head:
        migrations/2.sql: "DROP INDEX i;\nALTER TABLE a ALTER b DROP DEFAULT;\nINSERT INTO a VALUES ('drop table b');\n"
        migrations/3.sql: "ALTER PUBLICATION feed DROP TABLE a;\n"
    - note: a table that SQLite rebuilds
      head:
        migrations/2.sql: |
          CREATE TABLE new_a (b int);
          INSERT INTO new_a SELECT b FROM a;
          DROP TABLE a;
          ALTER TABLE new_a RENAME TO a;
