summary: A migration drops or renames a column that the code still uses.
persona: api-compatibility
category: api
severity: MAJOR
confidence: 0.9
may-be-intended: true
analysis: api
explanation: >
  The code fails as soon as the migration has run. A use is the column in a query on its table, a member of a variable
  that has the name of the table's model, or a field of that model. The finding lists those lines.
fix: Remove the uses of the column in the same change, or in an earlier release.
examples:
  fires:
  - unchanged:
      store/users.go: |
        package store

        const listUsers = `SELECT id, nickname FROM users ORDER BY id`
    head:
      migrations/2.sql: |
        ALTER TABLE users RENAME COLUMN nickname TO handle;
  - unchanged:
      app/views/users/show.html.erb: |
        <h1><%= @user.nickname %></h1>
    head:
      db/migrate/2_change.rb: |
        class Change < ActiveRecord::Migration[8.0]
          def change
            remove_column :users, :nickname
          end
        end
  - unchanged:
      shop/models.py: |
        class Order(models.Model):
            code = models.CharField(max_length=8)
    head:
      shop/migrations/0002_change.py: |
        class Migration(migrations.Migration):
            operations = [
                migrations.RemoveField(model_name="order", name="code"),
            ]
  silent:
  - note: The code uses the column of another table.
    unchanged:
      store/users.go: |
        package store

        const listUsers = `SELECT id, nickname FROM users ORDER BY id`
    head:
      migrations/2.sql: |
        ALTER TABLE teams RENAME COLUMN nickname TO handle;
  - unchanged:
      app/models/user.rb: |
        class User < ApplicationRecord
          self.ignored_columns += %w[nickname]
        end
    head:
      db/migrate/2_change.rb: |
        class Change < ActiveRecord::Migration[8.0]
          def change
            remove_column :users, :nickname
          end
        end
