- name: a Spring parameter reaches a query through an injected service
  expected: block
  rule: sql-injection
  unchanged:
    src/main/kotlin/shop/data/Stores.kt: |
      package shop.data

      class OrderStore(private val jdbc: JdbcTemplate) {
          fun search(limit: Int = 10, order: String) = jdbc.queryForList("SELECT * FROM orders ORDER BY $order LIMIT $limit")
      }
  head:
    src/main/kotlin/shop/web/Orders.kt: |
      package shop.web

      import shop.data.OrderStore

      @RestController
      class Orders(private val store: OrderStore) {
          @GetMapping("/orders")
          fun list(@RequestParam sort: String) = store.search(order = sort)
      }
- name: a number and an enum in a request body are harmless
  expected: approve
  head:
    Orders.kt: |
      enum class Direction { ASC, DESC }
      data class Page(val rows: Int, val direction: Direction, val label: String)

      class Orders(private val jdbc: JdbcTemplate) {
          @PostMapping("/orders")
          fun list(@RequestBody page: Page) =
              jdbc.queryForList("SELECT * FROM orders ORDER BY id ${page.direction} LIMIT ${page.rows}")
      }
- name: a typed Ktor body reaches a raw string
  expected: block
  rule: sql-injection
  head:
    Routes.kt: |
      data class Filter(val rows: Int, val label: String)

      fun Route.orders(connection: Connection) {
          post("/orders") {
              val filter = call.receive<Filter>()
              connection.prepareStatement("""
                  SELECT * FROM orders WHERE label = '${filter.label}'
              """.trimIndent())
          }
      }
- name: a number in a typed Ktor body is harmless
  expected: approve
  head:
    Routes.kt: |
      data class Filter(val rows: Int, val label: String)

      fun Route.orders(connection: Connection) {
          post("/orders") {
              val filter = call.receive<Filter>()
              connection.prepareStatement("SELECT * FROM orders LIMIT ${filter.rows}")
              connection.prepareStatement("SELECT * FROM orders LIMIT ${call.parameters.getOrFail<Int>("rows")}")
          }
      }
- name: an extension function in another file stops sanitizing
  expected: block
  rule: path-traversal
  unchanged:
    src/main/kotlin/shop/web/Files.kt: &download |
      package shop.web

      import shop.text.toStoredName

      fun Route.files() = get("/file") {
          val name = call.request.queryParameters["name"] ?: return@get
          call.respondBytes(File("uploads/" + name.toStoredName()).readBytes())
      }
  base:
    src/main/kotlin/shop/text/Names.kt: &stored-name |
      package shop.text

      fun String.toStoredName(): String = lowercase().replace(Regex("[^a-z0-9]"), "_")
  head:
    src/main/kotlin/shop/text/Names.kt: |
      package shop.text

      fun String.toStoredName(): String = lowercase()
- name: an extension function in another file sanitizes
  expected: approve
  unchanged:
    src/main/kotlin/shop/text/Names.kt: *stored-name
  head:
    src/main/kotlin/shop/web/Files.kt: *download
- name: scope functions pass a value on
  expected: block
  rule: command-injection
  head:
    Tools.kt: |
      fun Route.tools() = get("/ping") {
          call.parameters["host"]?.let { host ->
              buildString {
                  append("ping -c 1 ")
                  append(host)
              }.also { ProcessBuilder("sh", "-c", it).start() }
          }
      }
- name: guards in when, takeIf and an inlined lambda hold
  expected: approve
  head:
    Orders.kt: |
      private val COLUMNS = setOf("id", "date")

      class Orders(private val jdbc: JdbcTemplate) {
          @GetMapping("/a")
          fun a(@RequestParam sort: String) = when (sort) {
              "id", "date" -> jdbc.queryForList("SELECT * FROM orders ORDER BY $sort")
              else -> emptyList()
          }

          @GetMapping("/b")
          fun b(@RequestParam sort: String): Any {
              val column = sort.takeIf { it in COLUMNS } ?: "id"
              return jdbc.queryForList("SELECT * FROM orders ORDER BY $column")
          }

          @GetMapping("/c")
          fun c(@RequestParam sort: String?): Any {
              sort?.let { if (!it.matches("[a-z]+".toRegex())) return "invalid" }
              return jdbc.queryForList("SELECT * FROM orders ORDER BY $sort")
          }

          @GetMapping("/d")
          fun d(@RequestParam sorts: List<String>) = sorts.forEach {
              if (it !in COLUMNS) return@forEach
              jdbc.execute("SELECT * FROM orders ORDER BY $it")
          }
      }
- name: a companion, an init block and a getter pass a value on
  expected: block
  rule: path-traversal
  unchanged:
    Report.kt: |
      class Report private constructor(name: String) {
          private val relativePath: String
          init { relativePath = "reports/$name" }

          val file: File
              get() = File(relativePath)

          companion object {
              fun named(name: String) = Report(name)
          }
      }
  head:
    Reports.kt: |
      fun show(ctx: Context) {
          ctx.result(Report.named(ctx.queryParam("name")!!).file.readText())
      }
- name: Kotlin calls a Java method
  expected: block
  rule: command-injection
  unchanged:
    src/main/java/shop/tools/Shell.java: |
      package shop.tools;

      public class Shell {
          public static void convert(String name) throws Exception { Runtime.getRuntime().exec("convert " + name); }
      }
  head:
    src/main/kotlin/shop/web/Images.kt: |
      package shop.web

      import shop.tools.Shell

      fun resize(request: HttpServletRequest) = Shell.convert(request.queryString)
- name: Java calls a top-level Kotlin extension
  expected: block
  rule: path-traversal
  unchanged:
    src/main/kotlin/shop/store/Reports.kt: |
      package shop.store

      fun String.readReport() = File("reports/$this").readText()
  head:
    src/main/java/shop/web/Pages.java: |
      package shop.web;

      import shop.store.ReportsKt;

      class Pages {
          @GetMapping("/report")
          String show(@RequestParam String name) { return ReportsKt.readReport(name); }
      }
- name: Java calls a Kotlin object
  expected: block
  rule: path-traversal
  unchanged:
    src/main/kotlin/shop/Storage.kt: |
      package shop

      object Archive {
          fun drop(name: String) = File("archive", name).deleteRecursively()
      }
  head:
    src/main/java/shop/Pages.java: |
      package shop;

      class Pages {
          @DeleteMapping("/archive")
          void drop(@RequestParam String name) { Archive.INSTANCE.drop(name); }
      }
- name: a password in a lazy log message
  expected: gate
  rule: secret-in-log
  persona: redaction
  head:
    Login.kt: |
      fun login(account: Account) {
          logger.info { "Signing in with ${account.password}" }
      }
- name: a repository is queried for each item of a map
  expected: gate
  rule: query-in-loop
  persona: performance
  head:
    Orders.kt: |
      class Orders(private val customerRepository: CustomerRepository) {
          fun list(orders: List<Order>) = orders.map { customerRepository.findByCode(it.customerCode) }
      }
- name: the map of an Optional is no loop
  expected: approve
  persona: performance
  head:
    Orders.kt: |
      class Orders(private val orderRepository: OrderRepository, private val customerRepository: CustomerRepository) {
          fun find(id: Long) = orderRepository.findById(id).map { customerRepository.findByCode(it.customerCode) }
      }
- name: a caller with a trailing lambda lacks a new parameter
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    build.gradle.kts: &application "application { mainClass = \"shop.MainKt\" }\n"
    src/main/kotlin/shop/web/Checkout.kt: &checkout |
      package shop.web

      import shop.pay.Gateway
      import shop.pay.formatAmount

      class Checkout(private val gateway: Gateway) {
          fun pay(total: Int) = gateway.charge(total, currency = "EUR") { println(formatAmount(total)) }
      }
  base:
    src/main/kotlin/shop/pay/Payments.kt: &payments |
      package shop.pay

      class Gateway(val region: String) {
          fun charge(amount: Int, retries: Int = 1, currency: String, onDone: () -> Unit) = onDone()
      }

      fun formatAmount(amount: Int) = "$amount"
  head:
    src/main/kotlin/shop/pay/Payments.kt: |
      package shop.pay

      class Gateway(val region: String) {
          fun charge(amount: Int, retries: Int, currency: String, onDone: () -> Unit) = onDone()
      }

      fun formatAmount(amount: Int) = "$amount"
- name: an imported top-level function is removed
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    build.gradle.kts: *application
    src/main/kotlin/shop/web/Checkout.kt: *checkout
  base:
    src/main/kotlin/shop/pay/Payments.kt: *payments
  head:
    src/main/kotlin/shop/pay/Payments.kt: |
      package shop.pay

      class Gateway(val region: String) {
          fun charge(amount: Int, retries: Int = 1, currency: String, onDone: () -> Unit) = onDone()
      }
- name: a function moves within its package and a method gains a default
  expected: approve
  persona: api-compatibility
  unchanged:
    build.gradle.kts: *application
    src/main/kotlin/shop/web/Checkout.kt: *checkout
  base:
    src/main/kotlin/shop/pay/Payments.kt: *payments
  head:
    src/main/kotlin/shop/pay/Payments.kt: |
      package shop.pay

      @Keep
      public class Gateway(val region: String) {
          fun charge(amount: Int, retries: Int = 1, currency: String, note: String = "", onDone: () -> Unit) = onDone()
      }
    src/main/kotlin/shop/pay/Amounts.kt: |
      package shop.pay

      fun formatAmount(amount: Int) = "$amount"
- name: a method becomes an extension
  expected: approve
  persona: api-compatibility
  unchanged:
    build.gradle.kts: *application
    src/main/kotlin/shop/pay/Refunds.kt: |
      package shop.pay

      fun refund(gateway: Gateway) = gateway.charge(-1, currency = "EUR") {}
  base:
    src/main/kotlin/shop/pay/Payments.kt: *payments
  head:
    src/main/kotlin/shop/pay/Payments.kt: |
      package shop.pay

      class Gateway(val region: String)

      fun Gateway.charge(amount: Int, retries: Int = 1, currency: String, onDone: () -> Unit) = onDone()
- name: Java reads a Kotlin property that is removed
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    build.gradle.kts: *application
    src/main/java/shop/web/Status.java: |
      package shop.web;

      import shop.pay.Gateway;

      class Status {
          String describe(Gateway gateway) { return gateway.getRegion(); }
      }
  base:
    src/main/kotlin/shop/pay/Payments.kt: *payments
  head:
    src/main/kotlin/shop/pay/Payments.kt: |
      package shop.pay

      class Gateway(val zone: String)
- name: Kotlin calls a Java method that is removed
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    build.gradle.kts: *application
    src/main/kotlin/shop/Main.kt: &account-user |
      package shop

      fun main() {
          val account = Account()
          println(account.owner)
          account.close()
      }
  base:
    src/main/java/shop/Account.java: &account |
      package shop;

      public class Account {
          public String owner;
          public void close() {}
      }
  head:
    src/main/java/shop/Account.java: |
      package shop;

      public class Account {
          public String owner;
      }
- name: a Java field that Kotlin reads gets a getter
  expected: approve
  persona: api-compatibility
  unchanged:
    build.gradle.kts: *application
    src/main/kotlin/shop/Main.kt: *account-user
  base:
    src/main/java/shop/Account.java: *account
  head:
    src/main/java/shop/Account.java: |
      package shop;

      public class Account {
          private String owner;
          public String getOwner() { return owner; }
          public void close() {}
      }
- name: a multiplatform library renames a parameter
  expected: gate
  rule: published-api-break
  persona: api-compatibility
  unchanged:
    build.gradle.kts: &library "plugins { `maven-publish` }\n"
  base:
    src/commonMain/kotlin/text/Wrap.kt: &wrap |
      package text

      fun wrap(text: String, width: Int = 80): String = text
      internal fun measure(text: String) = text.length
  head:
    src/commonMain/kotlin/text/Wrap.kt: |
      package text

      fun wrap(text: String, columns: Int = 80): String = text
      internal fun measure(text: String) = text.length
- name: a library renames a file and removes an internal function
  expected: approve
  persona: api-compatibility
  unchanged:
    build.gradle.kts: *library
  base:
    src/commonMain/kotlin/text/Wrap.kt: *wrap
  head:
    src/commonMain/kotlin/text/Wrap.kt: null
    src/commonMain/kotlin/text/Lines.kt: |
      package text

      fun wrap(text: String, width: Int = 80): String = text
- name: a kotlin.test function is ignored
  expected: gate
  rule: skipped-test
  persona: tests
  base:
    src/commonTest/kotlin/CartTest.kt: |
      class CartTest {
          @Test
          fun `adds an item`() { assertEquals(1, cart.size) }
      }
  head:
    src/commonTest/kotlin/CartTest.kt: |
      class CartTest {
          @Ignore
          @Test
          fun `adds an item`() { assertEquals(1, cart.size) }
      }
- name: a Kotest case is disabled
  expected: gate
  rule: skipped-test
  persona: tests
  base:
    src/test/kotlin/CartSpec.kt: &cart-spec |
      class CartSpec : StringSpec({
          "adds an item" {
              cart.size shouldBe 1
              cart.total shouldBe 5
          }
      })
  head:
    src/test/kotlin/CartSpec.kt: |
      class CartSpec : StringSpec({
          "adds an item".config(enabled = false) {
              cart.size shouldBe 1
              cart.total shouldBe 5
          }
      })
- name: a Kotest case loses an infix assertion
  expected: note
  rule: removed-assertion
  persona: tests
  base:
    src/test/kotlin/CartSpec.kt: *cart-spec
  head:
    src/test/kotlin/CartSpec.kt: |
      class CartSpec : StringSpec({
          "adds an item" {
              cart.size shouldBe 1
          }
      })
- name: the pattern of a path check moves to a constant
  expected: approve
  base:
    Keys.kt: |
      class Key(private val text: String) {
          fun toPath(): Path? {
              if (text.contains("..")) return null
              return Paths.get(text)
          }
      }
  head:
    Keys.kt: |
      private val parentSegment = Regex("[.][.]")

      class Key(private val text: String) {
          fun toPath(): Path? {
              if (text.contains(parentSegment)) return null
              return Paths.get(text)
          }
      }
- name: a Spring method loses its PreAuthorize
  expected: gate
  rule: removed-authorisation
  base:
    Orders.kt: |
      class Orders {
          @PreAuthorize("hasRole('STAFF')")
          @DeleteMapping("/orders/{id}")
          fun remove(@PathVariable id: Long) = store.remove(id)
      }
  head:
    Orders.kt: |
      class Orders {
          @DeleteMapping("/orders/{id}")
          fun remove(@PathVariable id: Long) = store.remove(id)
      }
- name: a mapper omits a new property that has a default
  expected: gate
  rule: dropped-field
  persona: data-propagation
  unchanged:
    Copies.kt: |
      fun duplicate(order: Order) = Order(order.id, order.customer, total = order.total)
  base:
    Order.kt: |
      data class Order(val id: Long, val customer: String, val total: Int)
  head:
    Order.kt: |
      data class Order(val id: Long, val customer: String, val total: Int, val discount: Int = 0)
- name: a route leaves its authenticate block
  expected: gate
  rule: removed-authorisation
  base:
    Routes.kt: &authenticated-routes |
      fun Route.orders() {
          authenticate("staff") {
              get("/orders") { call.respond(list()) }
              delete("/orders/{id}") { remove(call) }
          }
      }
  head:
    Routes.kt: |
      fun Route.orders() {
          authenticate("staff") {
              get("/orders") { call.respond(list()) }
          }
          delete("/orders/{id}") { remove(call) }
      }
- name: an authenticate block is removed from around other functions' routes
  expected: gate
  rule: removed-authorisation
  base:
    Server.kt: |
      fun Application.module() = routing {
          authenticate { orders() }
      }
  head:
    Server.kt: |
      fun Application.module() = routing {
          orders()
      }
- name: an authenticate block moves to the caller
  expected: approve
  base:
    Routes.kt: *authenticated-routes
    Server.kt: |
      fun Application.module() = routing {
          orders()
      }
  head:
    Routes.kt: |
      fun Route.orders() {
          get("/orders") { call.respond(list()) }
          delete("/orders/{id}") { remove(call) }
      }
    Server.kt: |
      fun Application.module() = routing {
          authenticate("staff") { orders() }
      }
