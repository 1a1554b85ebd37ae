- name: A Laravel controller passes input through an injected repository
  expected: block
  rule: sql-injection
  unchanged:
    composer.json: &application '{ "name": "laravel/laravel", "type": "project" }'
    app/Repositories/Parcels.php: |
      <?php
      namespace App\Repositories;

      use Illuminate\Support\Facades\DB;

      class Parcels
      {
          public function sorted(string $order): array
          {
              return DB::table('parcels')->orderByRaw($order)->get()->all();
          }
      }
  head:
    app/Http/Controllers/ParcelController.php: |
      <?php
      namespace App\Http\Controllers;

      use App\Repositories\Parcels;
      use Illuminate\Http\Request;

      class ParcelController
      {
          public function __construct(private readonly Parcels $parcels) {}

          public function index(Request $request)
          {
              return $this->parcels->sorted($request->order);
          }
      }
- name: A Laravel controller binds its input, and names a column with it
  expected: approve
  unchanged: { composer.json: *application }
  head:
    app/Http/Controllers/ParcelController.php: |
      <?php
      namespace App\Http\Controllers;

      use Illuminate\Http\Request;

      class ParcelController
      {
          public function index(Request $request, string $depot)
          {
              $direction = match ($request->query('direction')) { 'up' => 'asc', default => 'desc' };
              return Parcel::where('label', 'like', "%{$request->input('label')}%")
                  ->where("parcels.{$request->input('field')}", $depot)
                  ->whereRaw('depot = ?', [$depot])
                  ->whereRaw('owner = ' . $request->user()->id)
                  ->orderByRaw("weight $direction")
                  ->paginate($request->integer('size'));
          }
      }
- name: A variable of a Laravel route reaches raw SQL
  expected: block
  rule: sql-injection
  unchanged: { composer.json: *application }
  head:
    routes/web.php: |
      <?php
      Route::get('/parcels/{label}', fn ($label) => DB::select("SELECT * FROM parcels WHERE label = '$label'"));
- name: A Symfony action reaches Doctrine through a trait
  expected: block
  rule: sql-injection
  unchanged:
    composer.json: *application
    src/Search/Searches.php: |
      <?php
      namespace App\Search;

      trait Searches
      {
          private function search(string $term)
          {
              return $this->createQueryBuilder('p')->andWhere("p.label = '" . $term . "'")->getQuery()->getResult();
          }
      }
  head:
    src/Controller/Parcels.php: |
      <?php
      namespace App\Controller;

      use App\Search\{Searches};
      use Symfony\Component\HttpFoundation\Request;

      class Parcels
      {
          use Searches;

          #[Route('/parcels')]
          public function list(Request $request)
          {
              return $this->search($request->query->get('term', ''));
          }
      }
- name: A script calls a global function of an included file
  expected: block
  rule: command-injection
  unchanged:
    index.php: "<?php\n"
    includes/network.inc: |
      <?php
      function trace($host) {
          return shell_exec("traceroute $host");
      }
  head:
    trace.php: |
      <?php
      require 'includes/network.inc';
      $trace = trace($_POST['host']);
- name: A constant of another file validates the input
  expected: approve
  unchanged:
    settings.php: |
      <?php
      define('DEVICE_PATTERN', '/^[a-z0-9]+$/');
  head:
    device.php: |
      <?php
      require 'settings.php';
      $device = $_GET['device'] ?? '';
      preg_match(DEVICE_PATTERN, $device) or die('Unknown device');
      $address = filter_input(INPUT_GET, 'address', FILTER_VALIDATE_IP);
      $port = preg_replace('/[^0-9]/', '', $_GET['port']);
      exec("probe $device $address $port");
- name: A function does not see the variables of its script
  expected: approve
  head:
    page.php: |
      <?php
      $title = $_GET['title'];
      function print_title() { $title ??= 'Home'; echo $title; }
      print_title();
- name: A function imports a variable of its script
  expected: block
  rule: cross-site-scripting
  head:
    page.php: |
      <?php
      $title = $_GET['title'];
      function print_title() { global $title; echo "<h1>$title</h1>"; }
      print_title();
- name: A WordPress page prints input that is sanitized and escaped
  expected: approve
  head:
    admin.php: |
      <?php $term = sanitize_text_field(wp_unslash($_GET['term'])); ?>
      <input value="<?php echo esc_attr($_GET['term']); ?>"> <?= $term ?> <?= absint($_GET['page']) ?>
      <?php echo $_GET['tab'] === 'all' ? 'active' : ''; printf('<p>%d</p>', $_GET['page']); ?>
- name: An escape is removed from output of unknown origin
  expected: gate
  rule: cross-site-scripting
  base: { row.phtml: "<td><?= htmlspecialchars($row['label']) ?></td>\n" }
  head: { row.phtml: "<td><?= $row['label'] ?></td>\n" }
- name: One Laravel route loses its middleware
  expected: gate
  rule: removed-authorisation
  base:
    routes/api.php: |
      <?php
      Route::get('parcels', [Parcels::class, 'index'])->middleware('auth:sanctum');
      Route::delete('parcels', [Parcels::class, 'clear'])->name('clear')->middleware(['auth:sanctum']);
  head:
    routes/api.php: |
      <?php
      Route::get('parcels', [Parcels::class, 'index'])->middleware('auth:sanctum');
      Route::delete('parcels', [Parcels::class, 'clear'])->name('clear');
- name: The middleware of a route moves to a group
  expected: approve
  base:
    routes/api.php: |
      <?php
      Route::get('parcels', [Parcels::class, 'index'])->middleware('auth');
  head:
    routes/api.php: |
      <?php
      Route::middleware('auth')->group(function () {
          Route::get('parcels', [Parcels::class, 'index']);
      });
- name: An action loses its policy check
  expected: gate
  rule: removed-authorisation
  base: { Parcels.php: "<?php\nclass Parcels {\n  function clear($parcel) {\n    $this->authorize('delete', $parcel);\n    $parcel->delete();\n  }\n}\n" }
  head: { Parcels.php: &unguarded "<?php\nclass Parcels {\n  function clear($parcel) {\n    $parcel->delete();\n  }\n}\n" }
- name: An action loses its attribute
  expected: gate
  rule: removed-authorisation
  base: { Parcels.php: "<?php\nclass Parcels {\n  #[IsGranted('ROLE_ADMIN')]\n  function clear($parcel) {\n    $parcel->delete();\n  }\n}\n" }
  head: { Parcels.php: *unguarded }
- name: An action loses a message that has the name of a guard
  expected: approve
  base: { Parcels.php: "<?php\nclass Parcels {\n  function clear($parcel) {\n    show('login_required');\n    $parcel->delete();\n  }\n}\n" }
  head: { Parcels.php: *unguarded }
- name: A script loses its capability check
  expected: gate
  rule: removed-authorisation
  base: { clear.php: "<?php\nif (!current_user_can('manage_options')) {\n    wp_die();\n}\nclear();\n" }
  head: { clear.php: "<?php\nclear();\n" }
- name: A method that another class calls gains a parameter
  persona: &api api-compatibility
  expected: block
  rule: broken-caller
  unchanged:
    composer.json: *application
    app/Jobs/Ship.php: &caller |
      <?php
      namespace App\Jobs;

      use App\Depot;

      class Ship
      {
          public function handle(Depot $depot)
          {
              $depot->send('a');
              $other = new Depot(city: 'b');
              return [Depot::LIMIT, weigh(1, 2), $other];
          }
      }
    app/helpers.php: &helpers "<?php\nfunction weigh($parcel) {}\n"
  base:
    app/Depot.php: &depot "<?php\nnamespace App;\nclass Depot {\n  const LIMIT = 1;\n  function __construct($city) {}\n  function send($label) {}\n}\n"
  head:
    app/Depot.php: "<?php\nnamespace App;\nclass Depot {\n  const LIMIT = 1;\n  function __construct($city) {}\n  function send($label, $date) {}\n}\n"
- name: A parameter that a caller names is renamed
  persona: *api
  expected: block
  rule: broken-caller
  unchanged: { composer.json: *application, app/Jobs/Ship.php: *caller }
  base: { app/Depot.php: *depot }
  head:
    app/Depot.php: "<?php\nnamespace App;\nclass Depot {\n  const LIMIT = 1;\n  function __construct($town) {}\n  function send($label) {}\n}\n"
- name: A class that another file uses is deleted
  persona: *api
  expected: block
  rule: broken-caller
  unchanged: { composer.json: *application, app/Jobs/Ship.php: *caller }
  base: { app/Depot.php: *depot }
  head: { app/Depot.php: null }
- name: A global function that a class calls is removed
  persona: *api
  expected: block
  rule: broken-caller
  unchanged: { composer.json: *application, app/Jobs/Ship.php: *caller }
  base: { app/helpers.php: *helpers }
  head: { app/helpers.php: "<?php\n" }
- name: A method moves to a trait and changes its case, and a function ignores its arguments
  persona: *api
  expected: approve
  unchanged: { composer.json: *application, app/Jobs/Ship.php: *caller }
  base: { app/Depot.php: *depot, app/helpers.php: *helpers }
  head:
    app/Depot.php: "<?php\nnamespace App;\nclass Depot {\n  use Sends;\n  const LIMIT = 2;\n  function __construct($city) {}\n}\n"
    app/Sends.php: "<?php\nnamespace App;\ntrait Sends {\n  function Send($label, $date = null) {}\n}\n"
    app/helpers.php: "<?php\nfunction weigh() {}\n"
- name: A library narrows the type of a parameter
  persona: *api
  expected: gate
  rule: published-api-break
  unchanged:
    composer.json: &library '{ "name": "acme/depot", "autoload": { "psr-4": { "Acme\\": "src/" } } }'
  base: { src/Depot.php: "<?php\nnamespace Acme;\nclass Depot {\n  function send(int|string $label): ?int {}\n}\n" }
  head: { src/Depot.php: "<?php\nnamespace Acme;\nclass Depot {\n  function send(string $label): ?int {}\n}\n" }
- name: A library widens a parameter, narrows a result and removes an internal method
  persona: *api
  expected: approve
  unchanged: { composer.json: *library }
  base:
    src/Depot.php: "<?php\nnamespace Acme;\nclass Depot {\n  function send(string $label): ?int {}\n  /** @internal */\n  function sort() {}\n}\n"
  head: { src/Depot.php: "<?php\nnamespace Acme;\nclass Depot {\n  function send(int|string $label): int {}\n}\n" }
- name: A Laravel migration drops a column
  persona: *api
  expected: gate
  rule: destructive-migration
  head:
    database/migrations/2026_01_01_drop_label.php: |
      <?php
      return new class extends Migration {
          public function up(): void
          {
              Schema::table('parcels', fn (Blueprint $table) => $table->dropColumn('label'));
          }
      };
- name: A Doctrine migration drops a table
  persona: *api
  expected: gate
  rule: destructive-migration
  head:
    migrations/Version1.php: |
      <?php
      final class Version1 extends AbstractMigration
      {
          public function up(Schema $schema): void
          {
              $this->addSql('DROP TABLE parcels');
          }
      }
- name: A migration drops its table only when it is rolled back
  persona: *api
  expected: approve
  head:
    database/migrations/2026_01_01_create_parcels.php: |
      <?php
      return new class extends Migration {
          public function up(): void { Schema::create('parcels', fn (Blueprint $table) => $table->id()); }
          public function down(): void { Schema::dropIfExists('parcels'); }
      };
- name: A PHPUnit test is skipped
  persona: tests
  expected: gate
  rule: skipped-test
  base: { tests/DepotTest.php: &test "<?php\nclass DepotTest {\n  /** @test */\n  function it_sends() {\n    $this->assertTrue(send());\n    self::assertSame(1, count_sent());\n  }\n}\n" }
  head: { tests/DepotTest.php: "<?php\nclass DepotTest {\n  /** @test */\n  function it_sends() {\n    $this->markTestSkipped();\n    $this->assertTrue(send());\n    self::assertSame(1, count_sent());\n  }\n}\n" }
- name: A PHPUnit test loses an assertion
  persona: tests
  expected: note
  rule: removed-assertion
  base: { tests/DepotTest.php: *test }
  head: { tests/DepotTest.php: "<?php\nclass DepotTest {\n  #[Test]\n  function it_sends() {\n    $this->assertTrue(send());\n  }\n}\n" }
- name: A Pest test is focused
  persona: tests
  expected: gate
  rule: focused-test
  base: { tests/DepotTest.php: &pest "<?php\nit('sends', function () {\n  expect(send())->toBeTrue();\n});\n" }
  head: { tests/DepotTest.php: "<?php\nit('sends', function () {\n  expect(send())->toBeTrue();\n})->only();\n" }
- name: A Pest test is skipped on a condition
  persona: tests
  expected: approve
  base: { tests/DepotTest.php: *pest }
  head: { tests/DepotTest.php: "<?php\nit('sends', function () {\n  expect(send())->toBeTrue();\n})->skip(PHP_OS === 'WINNT');\n" }
- name: A function validates the entry whose name it is given
  expected: approve
  unchanged:
    checks.php: |
      <?php
      function check_parameter($name, $parameters, $pattern) {
          $value = null;
          if (isset($parameters[$name])) {
              $value = $parameters[$name];
          }
          if (empty($value)) {
              return true;
          }
          if (!preg_match($pattern, $value)) {
              die('Invalid parameter');
          }
      }
  head:
    parcel.php: |
      <?php
      check_parameter('id', $_GET, '/^\d+$/');
      $pdo->query('SELECT * FROM parcels WHERE id = ' . $_GET['id']);
- name: Methods that return chains of calls to each other are resolved in bounded time
  expected: approve
  head:
    Depot.php: |
      <?php
      function depot() { return new Depot(); }
      class Depot
      {
          private $route;
          function __construct() { $this->route = depot()->next()->next(); }
          function next() { return depot()->previous()->previous()->previous(); }
          function previous() { return depot()->next()->next()->next(); }
          function send() { return $this->route->send($_GET['label']); }
      }
