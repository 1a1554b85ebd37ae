summary: A migration blocks writes to an existing table while it builds an index or validates a constraint.
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
explanation: >
  On PostgreSQL, writes wait until the whole table has been read. This is a note, because the table may be small. It
  elevates if the project's earlier migrations avoid locks, as with `CONCURRENTLY`, `NOT VALID` or `safety_assured`.
fix: Build the index concurrently. Add the constraint as `NOT VALID`, and validate it in a later migration.
examples:
  fires:
  - head:
      migrations/2.sql: |
        CREATE INDEX users_name ON users (name);
        ALTER TABLE posts ADD FOREIGN KEY (user_id) REFERENCES users;
        ALTER TABLE posts ALTER title SET NOT NULL;
    lines:
    - 1
    - 2
    - 3
  - head:
      db/migrate/2_change.rb: |
        class Change < ActiveRecord::Migration[8.0]
          def change
            add_index :users, :name
            add_reference :posts, :user
          end
        end
    lines:
    - 3
    - 4
  - head:
      shop/migrations/0002_change.py: |
        class Migration(migrations.Migration):
            operations = [
                migrations.AddIndex(model_name="order", index=models.Index(fields=["code"], name="order_code")),
            ]
  silent:
  - head:
      migrations/2.sql: |
        CREATE INDEX CONCURRENTLY users_name ON users (name);
        ALTER TABLE posts ADD CONSTRAINT owner FOREIGN KEY (user_id) REFERENCES users NOT VALID;
        CREATE TABLE tags (name text);
        CREATE INDEX ON tags (name);
  - head:
      db/migrate/2_change.rb: |
        class Change < ActiveRecord::Migration[8.0]
          def change
            add_index :users, :name, algorithm: :concurrently
            safety_assured { add_index :plans, :name }
          end
        end
