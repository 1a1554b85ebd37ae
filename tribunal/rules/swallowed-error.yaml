summary: A new catch-all handler discards the error of a write, or reports success.
persona: data-propagation
category: correctness
severity: MAJOR
confidence: 0.6
cwe: CWE-390
analysis: lost-errors
explanation: >
  The write can fail and nobody learns of it, so data is lost silently. This is a note, which the agreement of a model
  or a linter can raise.
fix: Catch only the errors that you can handle. Log any other, and pass the failure on to the caller.
examples:
  fires:
  - head:
      orders.py: |
        def place(order):
            try:
                order.save()
            except Exception:
                pass
    lines:
    - 4
  - head:
      orders.ts: |
        export async function place(order) {
          try {
            await prisma.order.create({ data: order });
          } catch (error) {
            console.log(error);
            return { success: true };
          }
        }
  - head:
      Orders.java: |
        class Orders {
          void place(Order order) {
            try { repository.save(order); } catch (Exception e) { }
          }
        }
  - head:
      orders.rb: |
        def place(order)
          order.save!
        rescue => e
          nil
        end
  - head:
      orders.php: |
        <?php
        try {
            $order->save();
        } catch (\Throwable $e) {
        }
  - head:
      Orders.cs: |
        class Orders
        {
            void Place() { try { db.SaveChanges(); } catch { } }
        }
  - head:
      Orders.kt: |
        fun place(order: Order) {
            try { repository.save(order) } catch (e: Exception) { }
        }
  silent:
  - note: A specific error, a reported failure, and code that writes nothing.
    head:
      orders.py: |
        def place(order):
            try:
                order.save()
            except IntegrityError:
                pass
            except Exception:
                logger.exception("not saved")
                return False
            try:
                total = int(order.total)
            except Exception:
                pass
