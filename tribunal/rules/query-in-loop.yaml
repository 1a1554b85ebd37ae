summary: A database query is run for each item of a loop.
persona: performance
category: performance
severity: MAJOR
confidence: 0.7
cwe: CWE-1073
explanation: >
  One query fetches the list and one more runs for each item (N+1), so a page that is fast with ten rows is slow with a
  thousand. This rule covers blocking reads and awaited writes; `call-in-loop` covers awaited reads. A blocking write is
  a note. Loops that retry, paginate, sleep, stop at the first success or iterate over a constant list are not reported.
  The query may be in one of the project's functions that gets the item. If that is in another file, a call whose
  result is unused is a note, and a function that caches is not reported.
fix: Fetch the rows in one query, with `IN` or a join, and look them up in a map.
exclude: [scripts, script, bin, "*migrations", migrate, seeds, "seed*", management, tools, "*.rake"]
flow:
  message: "{sink} runs a query for each item of a loop (N+1)."
  from: [item]
  sinks:
    - languages: [python]
      calls: objects.get get_object_or_404 query.get find_one
      argument: any
      except: request
      inside: [unawaited]
    - languages: [python]
      calls: session.get
      argument: "1"
      in-file: sqlalchemy|sqlmodel
      inside: [unawaited]
    - languages: [python]
      calls: objects.**.first|last|count|exists|aggregate|get query.**.first|one|one_or_none|all|count|scalar
      argument: receiver
      inside: [unawaited]
    - languages: [python, java, ruby, javascript]
      calls: cursor|cur|conn|connection|db|session.execute|exec_query|select_all|exec_params *jdbctemplate.query* db.prepare.get|all
      argument: any
      with: '^[\s\x00]*(sqlalchemy\.)?select\b'
      inside: [unawaited]
    - languages: [java]
      calls: "*repository|*repo|*dao.find*|get*|count*|exists* *mapper.select* *entitymanager|em.find *jdbctemplate.query*"
      argument: any
    - languages: [go]
      calls: DB|Tx|db|tx|Pool|pool.**.Query|QueryRow|QueryContext|QueryRowContext|First|Find|Take|Count FindOne
      argument: any receiver
      without: \breturning\b
    - languages: [go]
      calls: "*repository|*repo|*dao.Get*|Find*|Count*|Exists* DB|db.GetContext|SelectContext"
      argument: any
      not-over: ch *chan *queue jobs tasks work
      not-in-function: '<-chan\b|\w chan \S+[,)]'
    - languages: [python]
      calls: "*repository|*repo|*dao.*byid|findby*"
      argument: any
      inside: [unawaited]
    - languages: [ruby]
      calls: find_by|find_by!|find_or_create_by|find_or_initialize_by where.first|last|count|exists?|pluck|sum|take|to_a
      argument: any receiver
    - languages: [ruby]
      calls: find
      in-function: (?-i)\b[A-Z][a-z]\w*\.find\(
      except: $item Find Specification
    - languages: [rust]
      calls: conn|connection|Connection|db|tx.query_row|query_one|query_opt filter|find.**.first|load|get_result
      argument: any receiver
      in-file: diesel|rusqlite|postgres
      inside: [unawaited]
    - calls: >
        *db|database|*repository|*repo|prisma|PrismaClient|knex|sequelize|redis|supabase|objects.**.create|acreate|insert|update|upsert|delete|destroy|save|set|del
        findOneAndUpdate|findByIdAndUpdate|updateOne|insertOne|deleteOne|insert_one|update_one|delete_one
      argument: any receiver
      except: tx trx transaction
      inside: [awaited]
    - calls: >
        objects.create|get_or_create|update_or_create|filter *repository|*repo|*dao.save|delete*|insert|update
        DB|db.Exec|ExecContext|Create|Save *jdbctemplate.update
      argument: any
      languages: [python, java, go]
      inside: [unawaited]
      doubtful: true
    - calls: $item.save|update|destroy
      argument: receiver
      inside: [awaited]
      doubtful: true
examples:
  fires:
    - head:
        views.py: |
          def totals(orders):
              for order in orders:
                  customer = Customer.objects.get(id=order.customer_id)
              lines = [session.query(Line).filter(Line.order_id == order.id).all() for order in orders]
              for order in orders:
                  cursor.execute("SELECT total FROM invoices WHERE order_id = %s", [order.id])
      lines: [3, 4, 6]
    - head:
        orders.ts: |
          export async function store(orders: Order[]) {
            for (const data of orders) await prisma.order.create({ data });
          }
      lines: [2]
    - head:
        Orders.java: |
          class Orders {
            void fill(List<Order> orders) {
              for (Order order : orders) order.setUser(userRepository.findById(order.getUserId()));
            }
          }
      lines: [3]
    - head:
        orders.go: |
          package orders

          func fill(db *sql.DB, orders []Order) {
              for _, order := range orders {
                  db.QueryRow("SELECT name FROM users WHERE id = $1", order.UserID).Scan(&order.Name)
              }
          }
      lines: [5]
    - head:
        orders.rb: |
          def names(orders)
            orders.map { |order| User.find(order.user_id).name }
          end
      lines: [2]
    - head:
        orders.rs: |
          use rusqlite::Connection;
          pub fn fill(conn: &Connection, orders: &[Order]) {
              for order in orders {
                  conn.query_row("SELECT name FROM users WHERE id = ?", [order.user_id], name);
              }
          }
      lines: [4]
    - note: A repository is queried for one row at a time.
      head:
        users.go: |
          package users

          func (s *Service) Load(ctx context.Context, ids []int) {
              for _, id := range ids {
                  s.userRepo.GetByID(ctx, id)
              }
              for _, id := range ids {
                  s.db.GetContext(ctx, &user, "SELECT * FROM users WHERE id = $1", id)
              }
          }
      lines: [5, 8]
    - note: The same in Python.
      head:
        users.py: |
          def load(user_repo, ids):
              return [user_repo.get_by_id(key) for key in ids]
      lines: [2]
  silent:
    - head:
        views.py: |
          def totals(orders):
              customers = Customer.objects.in_bulk([order.customer_id for order in orders])
              for order in orders:
                  order.customer = customers.get(order.customer_id)
              for state in ("open", "paid"):
                  print(Order.objects.filter(state=state).count())
        orders.rb: |
          def names(orders, users)
            orders.map { |order| users.find { |user| user.id == order.user_id } }
          end
