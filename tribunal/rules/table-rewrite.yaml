summary: A migration rewrites an existing table.
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
explanation: >
  The database copies every row while it holds an exclusive lock, so the table is unavailable for a time that grows
  with its size. The old type comes from earlier migrations, and widening a text or decimal column is not reported. A
  new column with a computed value is a note, unless the project's migrations show that it avoids locks.
fix: Add a column of the new type, fill it in batches, and switch to it in a later release.
examples:
  fires:
  - unchanged:
      migrations/1.sql: |
        CREATE TABLE users (id int, name varchar(40), price numeric(8, 2));
    head:
      migrations/2.sql: |
        ALTER TABLE users ALTER COLUMN id TYPE bigint;
        ALTER TABLE users ALTER name TYPE varchar(20);
        ALTER TABLE users ADD token uuid DEFAULT gen_random_uuid();
    lines:
    - 1
    - 2
    - 3
  - head:
      db/migrate/2_change.rb: |
        class Change < ActiveRecord::Migration[8.0]
          def change
            change_column :users, :age, :bigint
          end
        end
  - unchanged:
      shop/migrations/0001_initial.py: |
        class Migration(migrations.Migration):
            operations = [
                migrations.CreateModel(name="Order", fields=[("code", models.CharField(max_length=8))]),
            ]
    head:
      shop/migrations/0002_change.py: |
        class Migration(migrations.Migration):
            operations = [
                migrations.AlterField(model_name="order", name="code", field=models.IntegerField()),
            ]
  silent:
  - note: The types only widen.
    unchanged:
      migrations/1.sql: |
        CREATE TABLE users (id int, name varchar(40), price numeric(8, 2));
    head:
      migrations/2.sql: |
        ALTER TABLE users ALTER name TYPE text;
        ALTER TABLE users ALTER price TYPE numeric(12, 2);
  - unchanged:
      shop/migrations/0001_initial.py: |
        class Migration(migrations.Migration):
            operations = [
                migrations.CreateModel(name="Order", fields=[("code", models.CharField(max_length=8))]),
            ]
    head:
      shop/migrations/0002_change.py: |
        class Migration(migrations.Migration):
            operations = [
                migrations.AlterField(model_name="order", name="code", field=models.CharField(max_length=20, help_text="Code")),
            ]
