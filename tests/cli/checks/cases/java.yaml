- name: An injected interface dispatches to a JPA query
  expected: block
  rule: sql-injection
  unchanged:
    src/main/java/books/store/Books.java: |
      package books.store;


      public interface Books {
        void find(String title);
      }
    src/main/java/books/store/JpaBooks.java: |
      package books.store;

      import jakarta.persistence.EntityManager;
      import org.springframework.stereotype.Repository;

      @Repository public class JpaBooks implements Books {
        EntityManager em;
        public void find(String title) {
          em.createQuery("from Book where title = '" + title + "'");
        }
      }
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import books.store.Books;
      import org.springframework.beans.factory.annotation.Autowired;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        @Autowired Books books;
        @GetMapping("/books") public void list(@RequestParam String q) {
          books.find(q);
        }
      }
- name: A JPA query binds a named parameter
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import jakarta.persistence.EntityManager;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        EntityManager em;
        @GetMapping("/books") public void list(@RequestParam String q) {
          em.createQuery("from Book where title = :t").setParameter("t", "%" + q + "%");
        }
      }
- name: A Lombok getter returns a request body field
  expected: block
  rule: sql-injection
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import lombok.Data;
      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.PostMapping;
      import org.springframework.web.bind.annotation.RequestBody;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        @Data static class Filter {
          private String sort;
        }
        JdbcTemplate jdbc;
        @PostMapping("/books") public void list(@RequestBody Filter filter) {
          jdbc.queryForList("SELECT id FROM books ORDER BY " + filter.getSort());
        }
      }
- name: A record has only an enum and an integer in the query
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.PostMapping;
      import org.springframework.web.bind.annotation.RequestBody;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        enum Column {
          TITLE, YEAR
        }
        record Filter(Column sort, int limit, String text) {}
        JdbcTemplate jdbc;
        @PostMapping("/books") public void list(@RequestBody Filter filter) {
          jdbc.queryForList("SELECT id FROM books ORDER BY " + filter.sort().name() + " LIMIT " + filter.limit());
        }
      }
- name: A validated pattern restricts a DTO field
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import jakarta.validation.Valid;
      import jakarta.validation.constraints.Pattern;
      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.PostMapping;
      import org.springframework.web.bind.annotation.RequestBody;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        record Filter(@Pattern(regexp = "[a-z]+") String sort) {}
        JdbcTemplate jdbc;
        @PostMapping("/books") public void list(@Valid @RequestBody Filter filter) {
          jdbc.queryForList("SELECT id FROM books ORDER BY " + filter.sort());
        }
      }
- name: A pattern constraint has no effect without Valid
  expected: block
  rule: sql-injection
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import jakarta.validation.constraints.Pattern;
      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.PostMapping;
      import org.springframework.web.bind.annotation.RequestBody;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        record Filter(@Pattern(regexp = "[a-z]+") String sort) {}
        JdbcTemplate jdbc;
        @PostMapping("/books") public void list(@RequestBody Filter filter) {
          jdbc.queryForList("SELECT id FROM books ORDER BY " + filter.sort());
        }
      }
- name: A helper appends to an aliased StringBuilder
  expected: block
  rule: sql-injection
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        JdbcTemplate jdbc;
        void addTag(StringBuilder sql, String tag) {
          sql.append(" WHERE tag = '").append(tag).append("'");
        }
        @GetMapping("/books") public void list(@RequestParam String tag) {
          var sql = new StringBuilder("SELECT id FROM books");
          var alias = sql;
          addTag(alias, tag);
          jdbc.queryForList(sql.toString());
        }
      }
- name: A base class runs the clause that a subclass builds
  expected: block
  rule: sql-injection
  unchanged:
    src/main/java/books/store/Search.java: |
      package books.store;

      import org.springframework.jdbc.core.JdbcTemplate;

      public abstract class Search {
        JdbcTemplate jdbc;
        abstract String buildClause();
        public void run() {
          jdbc.queryForList("SELECT id FROM books WHERE " + buildClause());
        }
      }
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import books.store.ByTag;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        @GetMapping("/books") public void list(@RequestParam String tag) {
          new ByTag(tag).run();
        }
      }
    src/main/java/books/store/ByTag.java: |
      package books.store;


      public class ByTag extends Search {
        final String tag;
        public ByTag(String tag) {
          this.tag = tag;
        }
        String buildClause() {
          return "tag = '" + tag + "'";
        }
      }
- name: A set allowlist guards the sort column
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.util.Set;
      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        static final Set<String> COLUMNS = Set.of("title", "year");
        JdbcTemplate jdbc;
        @GetMapping("/books") public void list(@RequestParam String sort) {
          if (!COLUMNS.contains(sort)) {
            throw new IllegalArgumentException();
          }
          jdbc.queryForList("SELECT id FROM books ORDER BY " + sort);
        }
      }
- name: A switch expression selects a constant column
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        JdbcTemplate jdbc;
        @GetMapping("/books") public void list(@RequestParam String sort) {
          String column = switch (sort) {
            case "t" -> "title";
            default -> "id";
          };
          jdbc.queryForList("SELECT id FROM books ORDER BY " + column);
        }
      }
- name: A stream joins quoted request values
  expected: block
  rule: sql-injection
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.util.List;
      import java.util.stream.Collectors;
      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        JdbcTemplate jdbc;
        @GetMapping("/books") public void list(@RequestParam List<String> tags) {
          jdbc.queryForList("SELECT id FROM books WHERE tag IN (" + tags.stream().map(tag -> "'" + tag + "'").collect(Collectors.joining(",")) + ")");
        }
      }
- name: A stream maps request values to placeholders
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.util.List;
      import java.util.stream.Collectors;
      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        JdbcTemplate jdbc;
        @GetMapping("/books") public void list(@RequestParam List<String> tags) {
          jdbc.queryForList("SELECT id FROM books WHERE tag IN (" + tags.stream().map(tag -> "?").collect(Collectors.joining(",")) + ")", tags.toArray());
        }
      }
- name: A list of Long identifiers is joined into a query
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.util.List;
      import java.util.stream.Collectors;
      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        JdbcTemplate jdbc;
        @GetMapping("/books") public void list(@RequestParam List<Long> ids) {
          jdbc.queryForList("SELECT id FROM books WHERE id IN (" + ids.stream().map(String::valueOf).collect(Collectors.joining(",")) + ")");
        }
      }
- name: JdbcClient receives a formatted query
  expected: block
  rule: sql-injection
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.jdbc.core.simple.JdbcClient;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        JdbcClient client;
        @GetMapping("/books") public void list(@RequestParam String tag) {
          client.sql("SELECT id FROM books WHERE tag = '%s'".formatted(tag)).query();
        }
      }
- name: A Lombok builder carries input to a query
  expected: block
  rule: sql-injection
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import lombok.Builder;
      import lombok.Getter;
      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        @Builder @Getter static class Filter {
          String tag;
        }
        JdbcTemplate jdbc;
        @GetMapping("/books") public void list(@RequestParam String tag) {
          Filter filter = Filter.builder().tag(tag).build();
          jdbc.queryForList("SELECT id FROM books WHERE tag = '" + filter.getTag() + "'");
        }
      }
- name: An application helper has only constant callers
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import books.store.Books;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        Books books;
        @GetMapping("/books") public void list() {
          books.count("draft");
        }
      }
    src/main/java/books/store/Books.java: |
      package books.store;

      import org.springframework.jdbc.core.JdbcTemplate;

      public class Books {
        JdbcTemplate jdbc;
        public void count(String state) {
          jdbc.queryForList("SELECT id FROM books WHERE state = '" + state + "'");
        }
      }
- name: A library method concatenates its parameter
  expected: gate
  rule: sql-injection
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version><distributionManagement><repository><id>releases</id><url>file:///srv/maven</url></repository></distributionManagement></project>
  head:
    src/main/java/books/store/Books.java: |
      package books.store;

      import java.sql.Statement;

      public class Books {
        public void find(Statement statement, String title) throws Exception {
          statement.executeQuery("SELECT id FROM books WHERE title = '" + title + "'");
        }
      }
- name: A JAX-RS parameter reaches an old shell sink through a lambda
  expected: block
  rule: command-injection
  unchanged:
    src/main/java/books/store/Shell.java: |
      package books.store;


      public class Shell {
        public static Process convert(String name) throws Exception {
          return new ProcessBuilder("sh", "-c", "convert " + name).start();
        }
      }
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Jobs.java: |
      package books.api;

      import books.store.Shell;
      import java.util.concurrent.ExecutorService;
      import javax.ws.rs.GET;
      import javax.ws.rs.QueryParam;

      @javax.ws.rs.Path("/jobs") public class Jobs {
        ExecutorService executor;
        @GET public void start(@QueryParam("f") String name) {
          executor.submit(() -> Shell.convert(name));
        }
      }
- name: A project validator throws for a non-alphanumeric name
  expected: approve
  unchanged:
    src/main/java/books/store/Names.java: |
      package books.store;

      import java.util.regex.Pattern;

      public class Names {
        static final Pattern NAME = Pattern.compile("[a-z0-9]+");
        public static void check(String name) {
          if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException();
          }
        }
      }
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import books.store.Names;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        @GetMapping("/books") public void run(@RequestParam String name) throws Exception {
          Names.check(name);
          new ProcessBuilder("sh", "-c", "convert " + name).start();
        }
      }
- name: A validator in another file changes from matches to find
  expected: block
  rule: command-injection
  unchanged:
    src/main/java/books/api/Api.java: |
      package books.api;

      import books.store.Names;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        @GetMapping("/books") public void run(@RequestParam String name) throws Exception {
          Names.check(name);
          new ProcessBuilder("sh", "-c", "convert " + name).start();
        }
      }
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  base:
    src/main/java/books/store/Names.java: |
      package books.store;

      import java.util.regex.Pattern;

      public class Names {
        public static void check(String name) {
          if (!Pattern.compile("[a-z]+").matcher(name).matches()) {
            throw new IllegalArgumentException();
          }
        }
      }
  head:
    src/main/java/books/store/Names.java: |
      package books.store;

      import java.util.regex.Pattern;

      public class Names {
        public static void check(String name) {
          if (!Pattern.compile("[a-z]+").matcher(name).find()) {
            throw new IllegalArgumentException();
          }
        }
      }
- name: The exception of a failed guard is caught and ignored
  expected: block
  rule: command-injection
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        void check(String name) {
          if (!name.matches("[a-z]+")) {
            throw new IllegalArgumentException();
          }
        }
        @GetMapping("/books") public void run(@RequestParam String name) throws Exception {
          try {
            check(name);
          } catch (IllegalArgumentException error) {
            error.printStackTrace();
          }
          Runtime.getRuntime().exec("convert " + name);
        }
      }
- name: Input is one argument of a program without a shell
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.util.List;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        @GetMapping("/books") public void run(@RequestParam String q) throws Exception {
          new ProcessBuilder(List.of("grep", "-F", "--", q, "index.txt")).start();
        }
      }
- name: An upload is stored under its original name
  expected: gate
  rule: path-traversal
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.nio.file.Path;
      import org.springframework.web.bind.annotation.PostMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;
      import org.springframework.web.multipart.MultipartFile;

      @RestController public class Api {
        Path root;
        @PostMapping("/books") public void upload(@RequestParam MultipartFile file) throws Exception {
          file.transferTo(root.resolve(file.getOriginalFilename()));
        }
      }
- name: An upload is stored under a generated name
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.nio.file.Files;
      import java.nio.file.Path;
      import java.util.UUID;
      import org.springframework.web.bind.annotation.PostMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;
      import org.springframework.web.multipart.MultipartFile;

      @RestController public class Api {
        Path root;
        @PostMapping("/books") public void upload(@RequestParam MultipartFile file) throws Exception {
          Files.copy(file.getInputStream(), root.resolve(UUID.randomUUID() + ".bin"));
        }
      }
- name: A normalized path is checked against its root
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.nio.file.Files;
      import java.nio.file.Path;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        Path root;
        @GetMapping("/books") public byte[] read(@RequestParam String name) throws Exception {
          Path target = root.resolve(name).normalize();
          if (!target.startsWith(root)) {
            throw new SecurityException();
          }
          return Files.readAllBytes(target);
        }
      }
- name: A path is checked against its root without normalization
  expected: gate
  rule: path-traversal
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.nio.file.Files;
      import java.nio.file.Path;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        Path root;
        @GetMapping("/books") public byte[] read(@RequestParam String name) throws Exception {
          Path target = root.resolve(name);
          if (!target.startsWith(root)) {
            throw new SecurityException();
          }
          return Files.readAllBytes(target);
        }
      }
- name: A ZipFile entry name selects the output file
  expected: gate
  rule: path-traversal
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.nio.file.Files;
      import java.nio.file.Path;
      import java.util.Collections;
      import java.util.zip.ZipEntry;
      import java.util.zip.ZipFile;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        void extract(ZipFile zip, Path root) throws Exception {
          for (ZipEntry entry : Collections.list(zip.entries())) {
            Files.copy(zip.getInputStream(entry), root.resolve(entry.getName()));
          }
        }
      }
- name: A helper checks the canonical path of a zip entry
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.io.File;
      import java.io.FileOutputStream;
      import java.io.IOException;
      import java.util.zip.ZipEntry;
      import java.util.zip.ZipInputStream;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        File locate(File root, ZipEntry entry) throws Exception {
          File target = new File(root, entry.getName());
          if (!target.getCanonicalPath().startsWith(root.getCanonicalPath() + File.separator)) {
            throw new IOException();
          }
          return target;
        }
        void extract(ZipInputStream zip, File root) throws Exception {
          zip.transferTo(new FileOutputStream(locate(root, zip.getNextEntry())));
        }
      }
- name: RestTemplate requests a URL checked only for its scheme
  expected: gate
  rule: request-forgery
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;
      import org.springframework.web.client.RestTemplate;

      @RestController public class Api {
        RestTemplate rest;
        @GetMapping("/books") public void fetch(@RequestParam String url) {
          if (url.startsWith("https://")) {
            rest.getForObject(url, String.class);
          }
        }
      }
- name: RestClient requests a URL from a DTO
  expected: gate
  rule: request-forgery
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.web.bind.annotation.PostMapping;
      import org.springframework.web.bind.annotation.RequestBody;
      import org.springframework.web.bind.annotation.RestController;
      import org.springframework.web.client.RestClient;

      @RestController public class Api {
        record Hook(String target) {}
        RestClient client;
        @PostMapping("/books") public void send(@RequestBody Hook hook) {
          client.post().uri(hook.target()).retrieve().toBodilessEntity();
        }
      }
- name: A URI host is checked against an allowlist
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import java.net.URI;
      import java.util.Set;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;
      import org.springframework.web.client.RestTemplate;

      @RestController public class Api {
        RestTemplate rest;
        @GetMapping("/books") public void fetch(@RequestParam String url) {
          URI uri = URI.create(url);
          if (!Set.of("covers.example").contains(uri.getHost())) {
            return;
          }
          rest.getForObject(uri, String.class);
        }
      }
- name: Input is a path segment after a configured base URL
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.beans.factory.annotation.Value;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;
      import org.springframework.web.client.RestTemplate;

      @RestController public class Api {
        @Value("${covers.url}") String baseUrl;
        RestTemplate rest;
        @GetMapping("/books") public void fetch(@RequestParam String isbn) {
          rest.getForObject(baseUrl + "/covers/" + isbn, String.class);
        }
      }
- name: A servlet passes its writer and input to a helper
  expected: gate
  rule: cross-site-scripting
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Page.java: |
      package books.api;

      import jakarta.servlet.http.HttpServlet;
      import jakarta.servlet.http.HttpServletRequest;
      import jakarta.servlet.http.HttpServletResponse;
      import java.io.IOException;
      import java.io.PrintWriter;

      public class Page extends HttpServlet {
        void writeHeading(PrintWriter out, String text) {
          out.println("<h1>" + text + "</h1>");
        }
        protected void doGet(HttpServletRequest req, HttpServletResponse res) throws IOException {
          res.setContentType("text/html");
          writeHeading(res.getWriter(), req.getParameter("t"));
        }
      }
- name: A controller escapes input in markup
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;
      import org.springframework.web.util.HtmlUtils;

      @RestController public class Api {
        @GetMapping("/books") public String show(@RequestParam String title) {
          return "<h1>" + HtmlUtils.htmlEscape(title) + "</h1>";
        }
      }
- name: A project function named sanitize only trims
  expected: gate
  rule: cross-site-scripting
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        String sanitize(String text) {
          return text.trim();
        }
        @GetMapping("/books") public String show(@RequestParam String title) {
          return "<h1>" + sanitize(title) + "</h1>";
        }
      }
- name: A Spring view name redirects to input
  expected: gate
  rule: open-redirect
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Login.java: |
      package books.api;

      import org.springframework.stereotype.Controller;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;

      @Controller public class Login {
        @GetMapping("/books") public String finish(@RequestParam String next) {
          return "redirect:" + next;
        }
      }
- name: A Spring view name redirects below a local path
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Login.java: |
      package books.api;

      import org.springframework.stereotype.Controller;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;

      @Controller public class Login {
        @GetMapping("/books") public String finish(@RequestParam String id) {
          return "redirect:/books/" + id;
        }
      }
- name: JAX-RS redirects to input
  expected: gate
  rule: open-redirect
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Login.java: |
      package books.api;

      import java.net.URI;
      import javax.ws.rs.GET;
      import javax.ws.rs.QueryParam;
      import javax.ws.rs.core.Response;

      public class Login {
        @GET public Response finish(@QueryParam("next") String next) {
          return Response.seeOther(URI.create(next)).build();
        }
      }
- name: Only the constant field of an object reaches the query
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        record Clause(String text, String value) {}
        JdbcTemplate jdbc;
        @GetMapping("/books") public void list(@RequestParam String tag) {
          var clause = new Clause("tag = ?", tag);
          jdbc.queryForList("SELECT id FROM books WHERE " + clause.text(), clause.value());
        }
      }
- name: An overload with an integer parameter is selected
  expected: approve
  unchanged:
    pom.xml: |
      <project><groupId>books</groupId><artifactId>books</artifactId><version>1.0</version></project>
    src/main/java/books/App.java: |
      package books;

      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class App {
        public static void main(String[] args) {}
      }
  head:
    src/main/java/books/api/Api.java: |
      package books.api;

      import org.springframework.jdbc.core.JdbcTemplate;
      import org.springframework.web.bind.annotation.GetMapping;
      import org.springframework.web.bind.annotation.RequestParam;
      import org.springframework.web.bind.annotation.RestController;

      @RestController public class Api {
        JdbcTemplate jdbc;
        void find(int year) {
          jdbc.queryForList("SELECT id FROM books WHERE year = " + year);
        }
        void find(String title) {
          jdbc.queryForList("SELECT id FROM books WHERE title = ?", title);
        }
        @GetMapping("/books") public void list(@RequestParam String q) {
          find(q);
          find(2000);
        }
      }
- name: Each of five layers constructs the next one
  expected: block
  rule: command-injection
  unchanged:
    pom.xml: |
      <project><packaging>war</packaging></project>
    src/main/java/app/Facade.java: |
      package app;
      public class Facade {
        public void handle(String name) throws Exception { new Service().handle(name); }
      }
    src/main/java/app/Service.java: |
      package app;
      public class Service {
        public void handle(String name) throws Exception { new Manager().handle(name); }
      }
    src/main/java/app/Manager.java: |
      package app;
      public class Manager {
        public void handle(String name) throws Exception { new Worker().handle(name); }
      }
    src/main/java/app/Worker.java: |
      package app;
      public class Worker {
        public void handle(String name) throws Exception { new Runner().handle(name); }
      }
    src/main/java/app/Runner.java: |
      package app;
      public class Runner {
        public void handle(String name) throws Exception { Runtime.getRuntime().exec("sh -c " + name); }
      }
  head:
    src/main/java/app/Servlet.java: |
      package app;
      import javax.servlet.http.HttpServletRequest;
      public class Servlet {
        public void doGet(HttpServletRequest request) throws Exception { new Facade().handle(request.getParameter("name")); }
      }
