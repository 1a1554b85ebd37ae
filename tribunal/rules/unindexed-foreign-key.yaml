summary: A migration adds a foreign key with no index.
persona: performance
category: performance
severity: MAJOR
confidence: 0.7
cwe: CWE-1067
explanation: >
  PostgreSQL, SQLite and SQL Server do not index the referencing column, so every join from the parent and every
  deletion of a parent row needs a full table scan. The rule reads SQL, Alembic, Django, Rails, Knex and Sequelize
  migrations. An index, unique constraint or primary key that starts with the column satisfies it, in any migration.
  MySQL creates the index automatically, so a migration that is recognizably for MySQL is not reported.
fix: Add an index that starts with the column.
paths: ["*[mM]igrat*", alembic, drizzle, flyway, changelog]
analysis: indexes
examples:
  fires:
    - head:
        migrations/002_orders.sql: |
          CREATE TABLE orders (
            id bigserial PRIMARY KEY,
            user_id bigint NOT NULL REFERENCES users (id),
            shop_id bigint,
            CONSTRAINT fk_shop FOREIGN KEY (shop_id) REFERENCES shops (id)
          );
          CREATE INDEX orders_by_shop ON orders (created, shop_id);
          CREATE INDEX visits_by_user ON visits (user_id);
      lines: [3, 5]
    - head:
        db/migrate/2_add_user.rb: |
          def change
            add_reference :orders, :user, foreign_key: true, index: false
          end
      lines: [2]
    - head:
        alembic/versions/2_add_user.py: |
          def upgrade():
              op.add_column("orders", sa.Column("user_id", sa.Integer(), sa.ForeignKey("users.id")))
      lines: [2]
    - head:
        migrations/2_orders.js: |
          exports.up = (knex) =>
            knex.schema.createTable("orders", (table) => {
              table.integer("user_id").notNullable().references("users.id");
              table.integer("shop_id").references("shops.id").index();
            });
      lines: [3]
  silent:
    - unchanged:
        migrations/001_orders.sql: |
          CREATE INDEX "by_shop" ON "public"."orders" USING btree ("shop_id", "created");
      head:
        migrations/002_orders.sql: |
          ALTER TABLE "orders" ADD CONSTRAINT "fk" FOREIGN KEY ("shop_id") REFERENCES "shops" ("id");
          ALTER TABLE orders ADD COLUMN user_id bigint REFERENCES users;
          CREATE INDEX CONCURRENTLY IF NOT EXISTS by_user ON orders (user_id);
          CREATE TABLE profiles (user_id bigint PRIMARY KEY REFERENCES users);
          ALTER TABLE orders DROP CONSTRAINT orders_cart_id_fkey;
          ALTER TABLE orders ADD CONSTRAINT orders_cart_id_fkey FOREIGN KEY (cart_id) REFERENCES carts ON DELETE CASCADE;
        migrations/003_tags.sql: |
          CREATE TABLE tags (post_id INT, FOREIGN KEY (post_id) REFERENCES posts (id)) ENGINE=InnoDB;
    - head:
        db/migrate/2_add_user.rb: |
          def change
            add_reference :orders, :shop, foreign_key: true
            add_reference :orders, :user, index: false
            add_index :orders, [:user_id, :created_at]
          end
        alembic/versions/2_add_user.py: |
          def upgrade():
              op.create_foreign_key(None, "orders", "carts", ["cart_id"], ["id"])
              op.create_index(op.f("ix_cart"), "orders", ["cart_id"])
