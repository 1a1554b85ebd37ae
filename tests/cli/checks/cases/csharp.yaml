- name: an injected interface is followed to its implementation
  expected: block
  rule: sql-injection
  unchanged:
    Data/IOrders.cs: |
      namespace Shop.Data;
      public interface IOrders { Task RemoveAsync(string name); }
    Data/Orders.cs: |
      namespace Shop.Data;
      public class Orders(IDbConnection db) : IOrders {
          public async Task RemoveAsync(string name) => db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
      }
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
  head:
    Web/OrdersController.cs: |
      using Shop.Data;
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              await orders.RemoveAsync(name).ConfigureAwait(false);
          }
      }
- name: a global using makes a type visible
  expected: block
  rule: sql-injection
  unchanged:
    Data/IOrders.cs: |
      namespace Shop.Data;
      public interface IOrders { Task RemoveAsync(string name); }
    Data/Orders.cs: |
      namespace Shop.Data;
      public class Orders(IDbConnection db) : IOrders {
          public async Task RemoveAsync(string name) => db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
      }
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
    Usings.cs: |
      global using Shop.Data;
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              await orders.RemoveAsync(name: name);
          }
      }
- name: a constant argument of an injected interface is approved
  expected: approve
  unchanged:
    Data/IOrders.cs: |
      namespace Shop.Data;
      public interface IOrders { Task RemoveAsync(string name); }
    Data/Orders.cs: |
      namespace Shop.Data;
      public class Orders(IDbConnection db) : IOrders {
          public async Task RemoveAsync(string name) => db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
      }
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
  head:
    Web/OrdersController.cs: |
      using Shop.Data;
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              await orders.RemoveAsync("old");
          }
      }
- name: an extension method is followed
  expected: block
  rule: path-traversal
  unchanged:
    Text.cs: |
      public static class Text {
          public static string Below(this string name, string root) => Path.Combine(root, name);
      }
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              System.IO.File.Delete(name.Below("/data"));
          }
      }
- name: a member of an extension block is followed
  expected: block
  rule: path-traversal
  unchanged:
    Text.cs: |
      public static class Text {
          extension(string name) {
              public string Below(string root) => Path.Combine(root, name);
          }
      }
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              System.IO.File.Delete(name.Below("/data"));
          }
      }
- name: an extension method that sanitizes is approved
  expected: approve
  unchanged:
    Text.cs: |
      public static class Text {
          public static string Leaf(this string name) => Path.GetFileName(name);
      }
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              System.IO.File.Delete("/data/" + name.Leaf());
          }
      }
- name: another part of a partial class is followed
  expected: block
  rule: path-traversal
  unchanged:
    Files.Delete.cs: |
      partial class Files {
          void Remove(string path) => System.IO.File.Delete(path);
      }
  head:
    Files.cs: |
      public partial class Files : Controller {
          public void Purge(string name) => Remove("/data/" + name);
      }
- name: an out parameter returns input
  expected: block
  rule: sql-injection
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              if (TryRead(name, out var text)) db.Execute($"DELETE FROM Orders WHERE Name = '{text}'");
          }
          static bool TryRead(string raw, out string text) {
              text = raw.Trim();
              return true;
          }
      }
- name: a ref parameter returns input
  expected: block
  rule: sql-injection
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              var sql = "SELECT * FROM Orders";
              AddFilter(ref sql, name);
              db.Query(sql);
          }
          static void AddFilter(ref string sql, string name) => sql += " WHERE Name = " + name;
      }
- name: a query value that is read with TryGetValue is input
  expected: block
  rule: sql-injection
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search() {
              if (Request.Query.TryGetValue("name", out var name)) db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
          }
      }
- name: a lookup in a dictionary is approved
  expected: approve
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              if (Columns.TryGetValue(name, out var column)) db.Query($"SELECT * FROM Orders ORDER BY {column}, {name}");
          }
          static readonly Dictionary<string, string> Columns = new() { ["date"] = "CreatedAt" };
      }
- name: a value that parses as a number is approved
  expected: approve
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              if (!int.TryParse(name, out var id)) return BadRequest();
              db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
          }
      }
- name: a list with a comparer is an allowlist
  expected: approve
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              if (!Allowed.Contains(name, StringComparer.OrdinalIgnoreCase)) return BadRequest();
              db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
          }
          static readonly string[] Allowed = ["a", "b"];
      }
- name: a pattern of constants is an allowlist
  expected: approve
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              if (name is not ("date" or "total")) return BadRequest();
              db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
          }
      }
- name: a switch expression of constants is approved
  expected: approve
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              var column = name switch { "date" => "CreatedAt", "total" => name, _ => "Id" };
              db.Execute($"DELETE FROM Orders WHERE Name = '{column}'");
          }
      }
- name: the default arm of a switch expression is unchecked
  expected: block
  rule: sql-injection
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              var column = name switch { "date" => "CreatedAt", var other => other };
              db.Execute($"DELETE FROM Orders WHERE Name = '{column}'");
          }
      }
- name: the cases of a switch statement are an allowlist
  expected: approve
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              switch (name) {
                  case "date":
                  case "total": break;
                  default: throw new ArgumentException();
              }
              db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
          }
      }
- name: a property pattern binds input
  expected: block
  rule: sql-injection
  unchanged:
    Filter.cs: |
      public record Filter(string Name, int Page);
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(Filter filter) {
              if (filter is { Name: string { Length: > 0 } text }) db.Execute($"DELETE FROM Orders WHERE Name = '{text}'");
          }
      }
- name: a generated regular expression is a guard
  expected: approve
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              if (!Word().IsMatch(name)) return BadRequest();
              db.Execute($"DELETE FROM Orders WHERE Name = '{name}'");
          }
          [GeneratedRegex(@"^\w+$")]
          private static partial Regex Word();
      }
- name: numeric, enum and validated properties are approved
  expected: approve
  unchanged:
    Filter.cs: |
      public enum Direction { Asc, Desc }
      public class Filter {
          public int? Page { get; set; }
          public Direction Direction { get; set; }
          [RegularExpression(@"^[a-z]+$")]
          public string Column { get; set; }
      }
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search([FromBody] Filter filter) {
              db.Query($"SELECT * FROM Orders ORDER BY {filter.Column} {filter.Direction} OFFSET {filter.Page}");
          }
      }
- name: a record and a computed property carry input
  expected: block
  rule: path-traversal
  unchanged:
    Upload.cs: |
      public record Upload(string Name) {
          public string Target => Path.Combine("/data", Name);
      }
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              var upload = new Upload(name);
              System.IO.File.Delete(upload.Target);
          }
      }
- name: an object initializer carries input to one property
  expected: approve
  unchanged:
    Job.cs: |
      public class Job {
          public string Title { get; init; }
          public string Target { get; init; }
      }
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              Job job = new() { Title = name, Target = "/data/a" };
              System.IO.File.Delete(job.Target);
          }
      }
- name: a string builder carries input
  expected: block
  rule: sql-injection
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              var sql = new StringBuilder("SELECT * FROM Orders");
              sql.AppendFormat(" WHERE Name = '{0}'", name);
              using var command = new SqlCommand(sql.ToString(), connection);
          }
      }
- name: a query expression carries input
  expected: block
  rule: path-traversal
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string[] names) {
              var paths = from name in names where name != "" select "/data/" + name;
              foreach (var path in paths) System.IO.File.Delete(path);
          }
      }
- name: a local function is called above its declaration
  expected: block
  rule: path-traversal
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              var root = "/data/";
              Remove();
              return Ok();
              void Remove() => System.IO.File.Delete(root + name);
          }
      }
- name: each branch of a conditional directive is analyzed
  expected: block
  rule: path-traversal
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              #if WINDOWS
              return Ok();
              #else
              System.IO.File.Delete(name);
              #endif
          }
      }
- name: a private method of a controller is no action
  expected: approve
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
  head:
    Web/OrdersController.cs: |
      namespace Shop.Web;
      public class OrdersController(IOrders orders) : ControllerBase {
          public async Task<IActionResult> Search(string name) {
              Remove("/data/a");
          }
          void Remove(string path) => System.IO.File.Delete(path);
      }
- name: a bound property of a page is input
  expected: block
  rule: path-traversal
  head:
    Pages/Files.cshtml.cs: |
      public class FilesModel : PageModel {
          [BindProperty]
          public string Name { get; set; }
          public void OnPost() => System.IO.File.Delete("/data/" + Name);
      }
- name: a method group is the handler of a route
  expected: block
  rule: path-traversal
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
  head:
    Files.cs: |
      static class Files {
          public static void Map(WebApplication app) => app.MapDelete("/files", Remove);
          static void Remove(string name) => File.Delete("/data/" + name);
      }
- name: a service parameter of a route is not input
  expected: approve
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
    Storage.cs: |
      public class Storage { public string Root { get; set; } }
  head:
    Program.cs: |
      app.MapDelete("/files/{id}", (Guid id, Storage storage) => File.Delete($"{storage.Root}/{id}"));
- name: a test project is not product code
  expected: approve
  head:
    Shop.UnitTests/Client.cs: |
      var handler = new HttpClientHandler { ServerCertificateCustomValidationCallback = (_, _, _, _) => true };
- name: a debug build can skip certificate validation
  expected: approve
  head:
    Program.cs: |
      #if DEBUG
      handler.ServerCertificateCustomValidationCallback = (_, _, _, _) => true;
      #endif
- name: a removed method breaks its caller
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
    Checkout.cs: |
      namespace Shop.Web;
      class Checkout(Cart saved) {
          void Run() {
              var cart = new Cart();
              cart.Add("a");
          }
      }
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Clear() {}
      }
- name: a new required parameter breaks an injected caller
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
    Checkout.cs: |
      namespace Shop.Web;
      class Checkout(Cart saved) {
          void Run() {
              saved.Add("a");
          }
      }
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item, int count) {}
      }
- name: a renamed parameter breaks a named argument
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
    Checkout.cs: |
      namespace Shop.Web;
      class Checkout(Cart saved) {
          void Run() {
              saved.Add(item: "a");
          }
      }
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string name) {}
      }
- name: a deleted type breaks its user
  expected: block
  rule: broken-caller
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
    Checkout.cs: |
      namespace Shop.Web;
      class Checkout(Cart saved) {
          void Run() {
              var cart = new Cart();
              cart.Add("a");
          }
      }
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: null
- name: a new optional parameter breaks no caller
  expected: approve
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
    Checkout.cs: |
      namespace Shop.Web;
      class Checkout(Cart saved) {
          void Run() {
              var cart = new Cart();
              cart.Add("a");
          }
      }
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item, int count = 1) {}
      }
- name: a method that becomes an extension breaks no caller
  expected: approve
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
    Checkout.cs: |
      namespace Shop.Web;
      class Checkout(Cart saved) {
          void Run() {
              var cart = new Cart();
              cart.Add("a");
          }
      }
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Clear() {}
      }
    Carts.cs: |
      namespace Shop;
      public static class Carts { public static void Add(this Cart cart, string item) {} }
- name: a package loses a public method
  expected: gate
  rule: published-api-break
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><PackageId>Shop</PackageId></PropertyGroup></Project>
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          internal void Add(string item) {}
      }
- name: a type of a package moves to another namespace
  expected: gate
  rule: published-api-break
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><PackageId>Shop</PackageId></PropertyGroup></Project>
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: |
      namespace Shop.Sales;
      public class Cart {
          public void Add(string item) {}
      }
- name: a type of a package moves to another file
  expected: approve
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><PackageId>Shop</PackageId></PropertyGroup></Project>
  base:
    Types.cs: |
      namespace Shop;
      public class Cart {}
      public class Item {}
  head:
    Types.cs: |
      namespace Shop;
      public class Item {}
    Cart.cs: |
      namespace Shop;
      public class Cart {}
- name: a package widens a parameter
  expected: approve
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><PackageId>Shop</PackageId></PropertyGroup></Project>
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(List<string> items) {}
      }
  head:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(IEnumerable<string>? items) {}
      }
- name: an application loses an unused public method
  expected: approve
  persona: api-compatibility
  unchanged:
    Shop.csproj: |
      <Project Sdk="Microsoft.NET.Sdk.Web" />
  base:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Add(string item) {}
      }
  head:
    Cart.cs: |
      namespace Shop;
      public class Cart {
          public void Clear() {}
      }
- name: an xUnit test is skipped
  expected: gate
  rule: skipped-test
  persona: tests
  base:
    Shop.Tests/CartTests.cs: |
      public class CartTests {
          [Fact]
          public void Adds() {
              cart.Add("a");
              Assert.Equal(2, cart.Count);
          }
      }
  head:
    Shop.Tests/CartTests.cs: |
      public class CartTests {
          [Fact(Skip = "flaky")]
          public void Adds() {
              cart.Add("a");
              Assert.Equal(2, cart.Count);
          }
      }
- name: an NUnit test is ignored
  expected: gate
  rule: skipped-test
  persona: tests
  base:
    Shop.Tests/CartTests.cs: |
      public class CartTests {
          [Test]
          public void Adds() {
              cart.Add("a");
              Assert.Equal(2, cart.Count);
          }
      }
  head:
    Shop.Tests/CartTests.cs: |
      public class CartTests {
          [Test]
          [Ignore("flaky")]
          public void Adds() {
              cart.Add("a");
              Assert.Equal(2, cart.Count);
          }
      }
- name: an MSTest test loses its assertion
  expected: note
  rule: removed-assertion
  persona: tests
  base:
    Shop.Tests/CartTests.cs: |
      public class CartTests {
          [TestMethod]
          public void Adds() {
              cart.Add("a");
              cart.Count.Should().Be(2);
          }
      }
  head:
    Shop.Tests/CartTests.cs: |
      public class CartTests {
          [TestMethod]
          public void Adds() {
              cart.Add("a");
              cart.Clear();
          }
      }
- name: an action loses its authorization attribute
  expected: gate
  rule: removed-authorisation
  base:
    UsersController.cs: |
      public class UsersController : Controller {
          [HttpDelete]
          [Authorize(Roles = "Admin")]
          public void Remove(int id) => users.Remove(id);
      }
  head:
    UsersController.cs: |
      public class UsersController : Controller {
          [HttpDelete]
          public void Remove(int id) => users.Remove(id);
      }
- name: a route loses its authorization
  expected: gate
  rule: removed-authorisation
  base:
    Program.cs: |
      app.MapGet("/users", List).RequireAuthorization();
      app.MapDelete("/users/{id}", Remove).RequireAuthorization();
  head:
    Program.cs: |
      app.MapGet("/users", List).RequireAuthorization();
      app.MapDelete("/users/{id}", Remove);
- name: a route is deleted with its authorization
  expected: approve
  base:
    Program.cs: |
      app.MapGet("/status", Show);
      app.MapDelete("/users/{id}", Remove).RequireAuthorization();
  head:
    Program.cs: |
      app.MapGet("/status", Show);
- name: a migration drops a column
  expected: gate
  rule: destructive-migration
  persona: api-compatibility
  head:
    Migrations/20270101_DropNote.cs: |
      public partial class DropNote : Migration {
          protected override void Up(MigrationBuilder migrationBuilder) => migrationBuilder.DropColumn(name: "Note", table: "Orders");
      }
- name: a migration drops a column when it is rolled back
  expected: approve
  persona: api-compatibility
  head:
    Migrations/20270101_AddNote.cs: |
      public partial class AddNote : Migration {
          protected override void Up(MigrationBuilder migrationBuilder) => migrationBuilder.AddColumn<string>(name: "Note", table: "Orders");
          protected override void Down(MigrationBuilder migrationBuilder) => migrationBuilder.DropColumn(name: "Note", table: "Orders");
      }
