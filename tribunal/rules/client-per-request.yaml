summary: A connection pool or client is created for each request.
persona: performance
category: performance
severity: MAJOR
confidence: 0.7
cwe: CWE-1072
explanation: >
  Each request pays for new connections and handshakes, and under load the server runs out of connections. A pool or
  database client that is created in a handler needs human review; a single connection or an HTTP client is a note. Lazy
  initialization is not reported.
fix: Create it once at startup, and reuse it.
flow:
  message: "{sink} is created again for each request."
  sinks:
    - calls: >
        create_engine create_async_engine create_pool MongoClient AsyncIOMotorClient redis.Redis|StrictRedis|from_url
        PrismaClient pg.Pool ^Pool createPool Sequelize ioredis redis.createClient mongoose.connect|createConnection
        sql|sqlx|gorm.Open sqlx.Connect pgxpool.New|Connect redis.NewClient mongo.Connect grpc.Dial|NewClient
        HikariDataSource JedisPool MongoClients.create createEntityManagerFactory KafkaProducer
        PgPool|MySqlPool.connect PgPoolOptions.**.connect Redis.new Sequel.connect Mongo.Client.new
      except: multiprocessing
      inside: [handler]
      not-in-function: &once '\bglobal\s|\|\|=|\?\?=|\bonce\b|get_or_init|lru_cache|@cache|if\s*\(?\s*(!|not\s)[\w.]*(client|pool|engine|db|conn)\w*\s*[):{]|(client|pool|engine|db|conn)\w*\s*(is None|==\s*(nil|null))'
    - calls: >
        psycopg2|psycopg|asyncpg|pymysql|mysql.connect mysql.createConnection pg.Client DriverManager.getConnection
        PG.connect Mysql2.Client.new pgx.Connect httpx.Client|AsyncClient aiohttp.ClientSession boto3.client|resource
        S3Client DynamoDBClient HttpClient.newHttpClient|newBuilder OkHttpClient HttpClients.createDefault
        reqwest.Client.new|builder
      inside: [handler]
      not-in-function: *once
      doubtful: true
examples:
  fires:
    - head:
        users.ts: |
          app.get("/users", async (req, res) => {
            const prisma = new PrismaClient();
            res.json(await prisma.user.findMany());
          });
      lines: [2]
    - head:
        views.py: |
          def connect():
              return create_engine(URL).connect()

          @app.get("/users")
          def users():
              return connect().execute(ALL_USERS)
      lines: [2]
    - head:
        users.go: |
          package users

          func list(c *gin.Context) {
              db, _ := sql.Open("postgres", dsn)
          }
      lines: [4]
    - head:
        Users.java: |
          class Users {
            @GetMapping("/users")
            List<User> list() { return read(DriverManager.getConnection(url)); }
          }
      lines: [3]
    - head:
        users.rs: |
          #[get("/users")]
          async fn list() { reqwest::Client::new().get(URL).send().await; }
      lines: [2]
    - head:
        users_controller.rb: |
          class UsersController
            def index = Redis.new.get("users")
          end
      lines: [2]
  silent:
    - head:
        users.ts: |
          const prisma = new PrismaClient();
          let pool;
          app.get("/users", async (req, res) => {
            pool ??= new Pool();
            res.json(await prisma.user.findMany());
          });
