summary: Untrusted data is interpolated into a SQL query.
persona: security
category: security
severity: CRITICAL
confidence: 0.92
cwe: CWE-89
explanation: >
  An attacker who controls the value can alter the query. Request input is reported anywhere in the query text. A
  function parameter is reported in a value position (after `=`, `LIKE`, `IN (` or `VALUES (`), where a placeholder
  always works. It is not reported as a table name or a clause, which is how query builders work.
fix: Pass the value as a bound parameter. Select table and column names from an allowlist.
flow:
  message: "{source} is interpolated into the SQL that {sink} runs, which allows SQL injection."
  from: [input]
  safe-without: ["'"]
  sinks:
    # A substitution in a MyBatis mapper.
    - calls: ^raw_query_text
    - calls: &client-calls >
        *query* *sql* exec* raw prepare* addBatch text fetch* all|get|run|each|one|many|any|none|scalar|update|batchUpdate
        select* Get|Select|Raw
      argument: 0 1 text sql query
      with: &sql '\bselect\b.*\bfrom\b|\binsert\s+(\w+\s+)*into\b|\bupdate\s.*\bset\b|\bdelete\s+from\b|\bwhere\s.*[=<>]|\bdrop\s+table\b|\{\s*call\s'
      after: '[a-z]\s'
    - calls: >
        cursor|cur|conn|connection|db|database|pool|session|engine.execute|executemany|executescript|exec_driver_sql
        connection|conn|db|pool|sequelize|pg|mysql.query knex.raw objects.raw RawSQL read_sql read_sql_query
        $queryRawUnsafe $executeRawUnsafe whereRaw orderByRaw havingRaw
        Statement.execute|executeQuery|executeUpdate|addBatch prepareStatement prepareCall createNativeQuery createQuery
        *jdbctemplate.query*|update|execute|batchUpdate DB|Tx|db|tx.Query|QueryRow|Exec|Prepare|Raw
        sqlx.query|query_as|query_scalar sql_query find_by_sql count_by_sql exec_query select_all Arel.sql
      except: ObjectId dynamodb
    - calls: DB|Tx|db|tx|pool.QueryContext|QueryRowContext|ExecContext|PrepareContext
      argument: "1"
    - calls: DB|Tx|db|tx.SelectContext|GetContext
      argument: "2"
    - calls: where|Where|andWhere|orWhere|having|Having|order|Order|joins|group
      after: '\S'
    - languages: [go]
      calls: db|DB|tx.**.Order|Group
    - languages: [python]
      calls: extra
      argument: any
      after: '[a-z] *[=<>]'
    - calls: delete_all|update_all|exists?|find_by|not
      after: '[a-z] *[=<>]'
    - calls: *client-calls
      argument: 0 1 text sql query
      from: [parameter]
      not-from: &fragment (alias|table|placeholders?|subquery)(_?name)?$
      with: *sql
      after: &value '([=<>]|\b(i?like|between)|\bin\s*\(|\bvalues\s*\([^)]*)\s*["'']?%?$'
    - calls: where|Where|andWhere|orWhere|whereRaw|having|Having|joins
      from: [parameter]
      not-from: *fragment
      after: *value
    - calls: *client-calls
      argument: 0 1 text sql query
      from: [parameter]
      only-from: *fragment
      with: *sql
      after: &quoted ([=<>]|\bi?like|\bin\s*\(|\bvalues\s*\([^)]*)\s*'%?$
    - calls: where|Where|andWhere|orWhere|whereRaw|having|Having|joins
      from: [parameter]
      only-from: *fragment
      after: *quoted
    - calls: *client-calls
      from: [parameter]
      with: *sql
      after: \b(order by|limit|offset)\s*$
      doubtful: true
    # Active Record takes a string here as SQL and a hash as values, and the request decides which it is.
    - languages: [ruby]
      calls: >
        where where.not rewhere order reorder group having joins pluck find_by find_by! from lock calculate exists?
        delete_by destroy_by update_all select
      elevates: true
    # GORM takes a string here as SQL, including the inline condition of a finder.
    - languages: [go]
      calls: db|DB|tx|gorm.**.Or|Not|Where|Having|Joins|Select|Table|Distinct
    - languages: [go]
      calls: db|DB|tx|gorm.**.First|Last|Take|Find|Delete
      argument: "1"
      not-from: ^&|Bind|Decode
    - languages: [go]
      calls: And Or Not OrderBy GroupBy
      after: '[a-z_]\s*([=<>]|like\b|in\b)'
  sanitisers:
    - calls: escape* quote* sanitize* mogrify Identifier Literal mysql|SqlString.format encodeForSQL to_sym
      except: "*html* markupsafe sanitizesql*"
    # Active Record binds the values of an array or a hash, and returns a string unchanged.
    - calls: sanitize_sql*
      with: '^[\[{]'
    - calls: escapeSql* escapeId* escapeLiteral quote_ident* quote_column_name quote_table_name quote_name
      watched: true
    - calls: escape* sanitize* sanitise*
      except: "*html* html markupsafe *regex* sanitizesql*"
      in-file: '\bselect\b[^;]*\bfrom\b[^;]*\bwhere\b|\binsert into\b'
      watched: true
  protections:
    - calls: quote* *escape* sanit* *sqlsafe*
      except: unescape* *html* *regex* *url*
      in-function: '\bselect\b.*\bfrom\b|\bwhere\b|\binsert into\b|order.?by|\border\(|\.sql\b'
    - calls: replace* Replace* gsub sub
      with: "[\"']'[\"'],\\s*[\"'](''|\\\\+')"
    - calls: contains* Contains* match* Match* test search
      with: '\bunion\b|\bselect\b.*\|.*\b(insert|delete|drop)\b'
      when: tested
examples:
  fires:
    - head:
        users.ts: |
          export async function getUser(id: string) {
            const query = `SELECT * FROM users WHERE id = '${id}'`;
            return db.query(query);
          }
      lines: [3]
    - head:
        views.py: |
          def run(sql):
              cursor.execute(sql)

          def search():
              order = request.args.get("order", "name")
              run("SELECT * FROM items ORDER BY %s" % order)
      lines: [2]
    - head:
        users.go: |
          package users

          func find(w http.ResponseWriter, r *http.Request) {
              q := fmt.Sprintf("SELECT * FROM users WHERE name = '%s'", r.URL.Query().Get("name"))
              rows, err := db.QueryContext(r.Context(), q)
          }
      lines: [5]
    - head:
        Users.java: |
          class Users {
            List<User> find(String name) {
              StringBuilder sql = new StringBuilder("SELECT * FROM users");
              if (name != null) sql.append(" WHERE name = '").append(name).append("'");
              return jdbc.query(sql.toString(), mapper);
            }
          }
      lines: [5]
    - head:
        users.rs: |
          pub async fn find(pool: &PgPool, name: &str) {
              sqlx::query(&format!("SELECT * FROM users WHERE name = '{name}'")).fetch_all(pool).await;
          }
      lines: [2]
    - head:
        users_controller.rb: |
          def index
            User.where("name = '#{params[:name]}'")
            connection.execute(<<~SQL)
              DELETE FROM visits WHERE page = #{params[:page]}
            SQL
          end
      lines: [2, 3]
    - note: A deleted sanitizer makes an old sink new.
      base:
        views.py: |
          def show():
              key = int(request.args["id"])
              cursor.execute(f"SELECT * FROM items WHERE id = {key}")
      head:
        views.py: |
          def show():
              key = request.args["id"]
              cursor.execute(f"SELECT * FROM items WHERE id = {key}")
      lines: [2]
    - note: In quotes, a table's name is a value like any other.
      head:
        columns.py: |
          def columns(cur, table):
              cur.execute(f"SELECT * FROM information_schema.columns WHERE table_name = '{table}'")
      lines: [2]
    - head:
        user.rb: |
          class User < ApplicationRecord
            scope :search, ->(text) { where("name LIKE '%#{text}%'") }
          end
        users.go: |
          package users

          func List(w http.ResponseWriter, r *http.Request) {
          	db.SelectContext(r.Context(), &users, "SELECT * FROM users WHERE name = '"+r.FormValue("name")+"'")
          }
      lines: [2, 4]
  silent:
    - head:
        users.ts: |
          export const byId = (id: string) => db.query("SELECT * FROM users WHERE id = $1", [id]);
          export const older = (age: number) => db.query(`SELECT * FROM users WHERE age > ${age}`);
          export const tagged = (id: string) => prisma.$queryRaw`SELECT * FROM users WHERE id = ${id}`;
          export const count = (table: string) => db.query(`SELECT count(*) FROM ${table}`);
          export const some = (ids) => db.query(`SELECT * FROM users WHERE id IN (${ids.map(() => "?").join()})`, ids);
    - head:
        views.py: |
          COLUMNS = {"name": "name", "age": "born"}

          def search():
              order = request.args["order"]
              cursor.execute("SELECT * FROM items ORDER BY " + COLUMNS[order])
              if order not in ("name", "price"):
                  abort(400)
              cursor.execute(f"SELECT * FROM items ORDER BY {order}")

          def _count(state):
              return cursor.execute(f"SELECT count(*) FROM jobs WHERE state = '{state}'")

          def waiting():
              return _count("waiting")
    - head:
        users_controller.rb: |
          def index
            User.where("name = ?", params[:name]).where(role: params[:role])
          end
    - note: Renamed and re-indented code is not new.
      base:
        users.py: |
          def find(name):
              cursor.execute("SELECT * FROM users WHERE name = '" + name + "'")
      head:
        users.py: |
          class Users:
              def by_name(self, login):
                  cursor.execute("SELECT * FROM users WHERE name = '" + login + "'")
    - note: A table's name or a list of placeholders cannot be bound.
      head:
        joins.py: |
          def joined(cur, table):
              cur.execute(f"SELECT * FROM a JOIN {table} ON a.id = {table}.a_id")
          def by_ids(cur, placeholders, ids):
              cur.execute(f"SELECT * FROM a WHERE id IN ({placeholders})", ids)
          def owned(query, alias):
              return query.where(f"p.user_id = {alias}.id")
    - note: a placeholder that is numbered as its value is added
      head:
        users.js: |
          app.get("/users", async (req, res) => {
            const values = [];
            res.json(await pool.query(`SELECT * FROM users WHERE age = $${values.push(req.query.age)}`, values));
          });
