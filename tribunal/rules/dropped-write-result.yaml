summary: The error or the promise that a write returns is dropped.
persona: data-propagation
category: correctness
severity: MAJOR
confidence: 0.6
cwe: CWE-252
analysis: lost-errors
explanation: >
  The code continues as if the write had succeeded. This is a note, which the agreement of a model or a linter can
  raise.
fix: Check the error, or await the promise.
examples:
  fires:
  - head:
      orders.go: "package orders\n\nfunc (s *Server) Place(order Order) {\n\ts.store.SaveOrder(order)\n\t_, _ = s.db.Exec(\"DELETE FROM carts\")\n}\n"
    lines:
    - 4
    - 5
  - head:
      orders.ts: |
        export async function place(order) {
          prisma.order.create({ data: order });
          return order;
        }
  - head:
      orders.rs: |
        async fn place(pool: &PgPool) {
            let _ = sqlx::query("DELETE FROM carts").execute(pool).await;
        }
  - head:
      orders.py: |
        async def store(order):
            await session.commit()


        async def place(order):
            store(order)
    lines:
    - 6
  - head:
      Orders.cs: |
        class Orders
        {
            async Task Place()
            {
                db.SaveChangesAsync();
            }
        }
  silent:
  - head:
      orders.go: "package orders\n\nfunc (s *Server) Place(order Order) error {\n\tif err := s.store.SaveOrder(order); err != nil {\n\t\treturn err\n\t}\n\treturn s.store.DeleteCart(order)\n}\n"
  - head:
      orders.ts: |
        export async function place(order) {
          await prisma.order.create({ data: order });
          return prisma.cart.delete({ where: order });
        }
