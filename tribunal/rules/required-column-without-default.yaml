summary: A migration adds a required column with no default to an existing table.
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
explanation: >
  The migration fails if the table has rows. Where the database fills in a value, the inserts of the deployed code
  fail instead. A table that the same change creates is not reported.
fix: Give the column a default. Or add it as nullable, fill it, and make it required in a later migration.
examples:
  fires:
  - head:
      migrations/2.sql: |
        ALTER TABLE users
          ADD COLUMN note text,
          ADD COLUMN tenant_id bigint NOT NULL;
    lines:
    - 3
  - head:
      db/migrate/2_change.rb: |
        class Change < ActiveRecord::Migration[8.0]
          def change
            add_column :users, :role, :string, null: false
            change_table :posts do |t|
              t.integer :rank, null: false
            end
          end
        end
    lines:
    - 3
    - 5
  - head:
      shop/migrations/0002_change.py: |
        class Migration(migrations.Migration):
            operations = [
                migrations.AddField(model_name="order", name="code", field=models.CharField(max_length=8)),
            ]
  - head:
      alembic/versions/2.py: |
        def upgrade():
            op.add_column("users", sa.Column("role", sa.String(), nullable=False))
  - head:
      migrations/2.js: |
        exports.up = (knex) =>
          knex.schema.alterTable("users", (table) => {
            table.string("role").notNullable();
          });
    lines:
    - 3
  - head:
      migrations/2.js: |
        module.exports = {
          up: (queryInterface) => queryInterface.addColumn("users", "role", { type: Sequelize.STRING, allowNull: false }),
        };
  - head:
      database/migrations/2_change.php: |
        <?php
        return new class extends Migration {
            public function up(): void
            {
                Schema::table("users", function (Blueprint $table) {
                    $table->string("role");
                    $table->string("note")->nullable();
                });
            }
        };
    lines:
    - 6
  - head:
      Migrations/2_Change.cs: |
        class Change : Migration
        {
            protected override void Up(MigrationBuilder migrationBuilder)
            {
                migrationBuilder.AddColumn<string>(name: "Role", table: "Users", nullable: false);
            }
        }
  - head:
      store/upgrade.go: "package store\n\nfunc upgrade(tx *sql.Tx) {\n\ttx.Exec(`\n\t\tALTER TABLE users ADD COLUMN role text NOT NULL;\n\t`)\n}\n"
    lines:
    - 5
  silent:
  - note: A new table, and a default.
    head:
      migrations/2.sql: |
        CREATE TABLE tags (id int);
        ALTER TABLE tags ADD name text NOT NULL;
        ALTER TABLE users ADD role text NOT NULL DEFAULT 'member';
  - head:
      db/migrate/2_change.rb: |
        class Change < ActiveRecord::Migration[8.0]
          def change
            add_column :users, :role, :string, null: false, default: "member"
            create_table :tags do |t|
              t.string :name, null: false
            end
          end
        end
  - head:
      shop/migrations/0002_change.py: |
        class Migration(migrations.Migration):
            operations = [
                migrations.AddField(model_name="order", name="code", field=models.CharField(max_length=8, null=True)),
            ]
