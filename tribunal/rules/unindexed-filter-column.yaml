summary: A migration adds a column with no index, and the change filters by it.
persona: performance
category: performance
severity: MAJOR
confidence: 0.6
cwe: CWE-1067
explanation: >
  A query whose first condition is on an unindexed column needs a full table scan. The impact depends on the table's
  size, so this is a note. Low-cardinality columns such as flags are not reported, because an index on one rarely helps.
fix: Add an index that starts with the column.
paths: ["*[mM]igrat*", alembic, drizzle, flyway, changelog]
analysis: indexes
examples:
  fires:
    - head:
        migrations/003_coupon.sql: |
          ALTER TABLE orders ADD COLUMN coupon_code text;
        orders.ts: |
          export const byCoupon = (couponCode) => prisma.order.findMany({ where: { couponCode } });
      lines: [1]
    - head:
        shop/migrations/0003_coupon.py: |
          operations = [
              migrations.AddField(model_name="order", name="coupon", field=models.CharField(max_length=20)),
          ]
        shop/views.py: |
          def used(code):
              return Order.objects.filter(coupon=code)
      lines: [2]
  silent:
    - head:
        db/migrate/3_coupon.rb: |
          def change
            add_column :orders, :coupon, :string
            add_column :orders, :remark, :text
            add_column :orders, :paid, :boolean
            add_index :orders, :coupon
          end
        app/order.rb: |
          def used(code) = Order.where(coupon: code).or(Order.where(paid: true))
