- name: A Gin query parameter reaches a repository in another package
  expected: block
  rule: sql-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "example.com/books/store"
      )

      func List(c *gin.Context) { store.Find(c.Query("q")) }
    store/s.go: |
      package store

      import (
          "database/sql"
      )

      var pool *sql.DB
      func Find(title string) { pool.Query("SELECT id FROM books WHERE title = '" + title + "'") }
- name: A repository in another package binds its argument
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "example.com/books/store"
      )

      func List(c *gin.Context) { store.Find(c.Query("q")) }
    store/s.go: |
      package store

      import (
          "database/sql"
      )

      var pool *sql.DB
      func Find(title string) { pool.Query("SELECT id FROM books WHERE title = $1", title) }
- name: An injected interface dispatches to a GORM Order clause
  expected: block
  rule: sql-injection
  unchanged:
    store/s.go: |
      package store

      import (
          "gorm.io/gorm"
      )

      type Books struct { orm *gorm.DB }
      func (b *Books) List(sort string) { var ids []int; b.orm.Table("books").Order(sort).Find(&ids) }
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/labstack/echo/v4"
      )

      type Lister interface { List(sort string) }
      type API struct { books Lister }
      func (a *API) Index(c echo.Context) error { a.books.List(c.QueryParam("sort")); return nil }
- name: GORM Or receives a concatenated condition
  expected: block
  rule: sql-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "gorm.io/gorm"
      )

      func List(c *gin.Context, db *gorm.DB, out any) { db.Where("public").Or("owner = '" + c.Query("o") + "'").Find(out) }
- name: GORM First receives a string as an inline condition
  expected: block
  rule: sql-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "gorm.io/gorm"
      )

      func Show(c *gin.Context, db *gorm.DB, out any) { db.First(out, c.Param("id")) }
- name: GORM binds inline arguments and map conditions
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "gorm.io/gorm"
      )

      func Show(c *gin.Context, db *gorm.DB, out any) { db.First(out, "id = ?", c.Param("id")); db.Where(map[string]any{"title": c.Query("t")}).Find(out) }
- name: sqlx Select receives conditions appended through a pointer
  expected: block
  rule: sql-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "strings"
          "github.com/gin-gonic/gin"
          "github.com/jmoiron/sqlx"
      )

      func addFilter(parts *[]string, value string) { *parts = append(*parts, "tag = '"+value+"'") }
      func List(c *gin.Context, db *sqlx.DB, out any) { var parts []string; addFilter(&parts, c.Query("t")); db.Select(out, "SELECT id FROM books WHERE "+strings.Join(parts, " AND ")) }
- name: A query builder keeps values apart from placeholders
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "fmt"
          "strings"
          "github.com/gin-gonic/gin"
          "github.com/jmoiron/sqlx"
      )

      func List(c *gin.Context, db *sqlx.DB, out any) { var parts []string; var args []any; for _, tag := range c.QueryArray("t") { args = append(args, tag); parts = append(parts, fmt.Sprintf("tag = $%d", len(args))) }; db.Select(out, "SELECT id FROM books WHERE "+strings.Join(parts, " OR "), args...) }
- name: A oneof binding restricts the sort column
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "gorm.io/gorm"
      )

      type Page struct { Sort string `form:"sort" binding:"oneof=title year"` }
      func List(c *gin.Context, db *gorm.DB) { var page Page; if err := c.ShouldBindQuery(&page); err != nil { return }; db.Order(page.Sort) }
- name: A validate tag has no effect when nothing runs the validator
  expected: block
  rule: sql-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "encoding/json"
          "net/http"
          "gorm.io/gorm"
      )

      type Page struct { Sort string `json:"sort" validate:"oneof=title year"` }
      func List(r *http.Request, db *gorm.DB) { var page Page; json.NewDecoder(r.Body).Decode(&page); db.Order(page.Sort) }
- name: An integer DTO field is formatted into a query
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "database/sql"
          "encoding/json"
          "fmt"
          "net/http"
      )

      type Page struct { Limit int; Title string }
      func List(r *http.Request, db *sql.DB) { var page Page; json.NewDecoder(r.Body).Decode(&page); db.Query(fmt.Sprintf("SELECT id FROM books WHERE title = $1 LIMIT %d", page.Limit), page.Title) }
- name: A map allowlist guards the sort column
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "gorm.io/gorm"
      )

      var columns = map[string]bool{"title": true, "year": true}
      func List(c *gin.Context, db *gorm.DB) { sort := c.Query("s"); if !columns[sort] { return }; db.Order(sort) }
- name: A switch replaces an unknown sort column
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "gorm.io/gorm"
      )

      func List(c *gin.Context, db *gorm.DB) { sort := c.Query("s"); switch sort { case "title", "year": default: sort = "id" }; db.Order(sort) }
- name: A transaction closure captures request input
  expected: block
  rule: sql-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "gorm.io/gorm"
      )

      func Purge(c *gin.Context, db *gorm.DB) { tag := c.PostForm("t"); db.Transaction(func(t *gorm.DB) error { return t.Exec("DELETE FROM books WHERE tag = '" + tag + "'").Error }) }
- name: An application helper has only constant callers
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "example.com/books/store"
      )

      func Report() { store.Count("draft") }
    store/s.go: |
      package store

      import (
          "database/sql"
      )

      var db *sql.DB
      func Count(state string) { db.Query("SELECT count(*) FROM books WHERE state = '" + state + "'") }
- name: A library exports a function that concatenates its parameter
  expected: gate
  rule: sql-injection
  unchanged:
    go.mod: |
      module example.com/books
  head:
    books.go: |
      package books

      import (
          "database/sql"
      )

      func Find(db *sql.DB, title string) { db.Query("SELECT id FROM books WHERE title = '" + title + "'") }
- name: An old shell sink gets a new caller in a goroutine
  expected: block
  rule: command-injection
  unchanged:
    jobs/j.go: |
      package jobs

      import (
          "os/exec"
      )

      func Convert(name string) { exec.Command("sh", "-c", "convert "+name).Run() }
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "example.com/books/jobs"
      )

      func Convert(r *http.Request) { go jobs.Convert(r.FormValue("f")) }
- name: A project validator returns an error for a non-alphanumeric name
  expected: approve
  unchanged:
    jobs/j.go: |
      package jobs

      import (
          "errors"
          "regexp"
      )

      var pattern = regexp.MustCompile(`^[a-z0-9]+$`)
      func CheckName(name string) error { if !pattern.MatchString(name) { return errors.New("invalid name") }; return nil }
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "os/exec"
          "example.com/books/jobs"
      )

      func Convert(r *http.Request) { name := r.FormValue("f"); if err := jobs.CheckName(name); err != nil { return }; exec.Command("sh", "-c", "convert "+name).Run() }
- name: A project validator checks only the length
  expected: block
  rule: command-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "errors"
          "net/http"
          "os/exec"
      )

      func validateName(name string) error { if len(name) > 64 { return errors.New("name too long") }; return nil }
      func Convert(r *http.Request) { name := r.FormValue("f"); if validateName(name) != nil { return }; exec.Command("sh", "-c", "convert "+name).Run() }
- name: A failed guard writes an error but does not return
  expected: block
  rule: command-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "os/exec"
          "regexp"
      )

      var pattern = regexp.MustCompile(`^\w+$`)
      func Convert(w http.ResponseWriter, r *http.Request) { name := r.FormValue("f"); if !pattern.MatchString(name) { http.Error(w, "invalid name", 400) }; exec.CommandContext(r.Context(), "bash", "-c", "convert "+name).Run() }
- name: Input is one argument of a program without a shell
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "os/exec"
      )

      func Search(r *http.Request) { exec.Command("grep", "-F", "--", r.FormValue("q"), "index.txt").Run() }
- name: A helper in another package stops taking the base name
  expected: gate
  rule: path-traversal
  unchanged:
    api/a.go: |
      package api

      import (
          "net/http"
          "os"
          "example.com/books/store"
      )

      func Read(r *http.Request) { os.ReadFile(store.Locate(r.FormValue("f"))) }
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  base:
    store/s.go: |
      package store

      import (
          "path/filepath"
      )

      func Locate(name string) string { return filepath.Join("/srv/books", filepath.Base(name)) }
  head:
    store/s.go: |
      package store

      import (
          "path/filepath"
      )

      func Locate(name string) string { return filepath.Join("/srv/books", name) }
- name: IsLocal guards a file name
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "os"
          "path/filepath"
      )

      func Read(r *http.Request) { name := r.FormValue("f"); if !filepath.IsLocal(name) { return }; os.ReadFile(filepath.Join("/srv/books", name)) }
- name: Cleaning a rooted path removes parent segments
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "os"
          "path/filepath"
      )

      func Read(r *http.Request) { os.ReadFile(filepath.Join("/srv/books", filepath.Clean("/"+r.FormValue("f")))) }
- name: Cleaning a relative path keeps parent segments
  expected: gate
  rule: path-traversal
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "path/filepath"
          "github.com/labstack/echo/v4"
      )

      func Read(c echo.Context) error { return c.File(filepath.Join("/srv/books", filepath.Clean(c.QueryParam("f")))) }
- name: A tar entry name selects the output file
  expected: gate
  rule: path-traversal
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "archive/tar"
          "net/http"
          "os"
          "path/filepath"
      )

      func Extract(r *http.Request) { reader := tar.NewReader(r.Body); for { header, err := reader.Next(); if err != nil { return }; os.Create(filepath.Join("/srv/out", header.Name)) } }
- name: A zip entry name selects the output file
  expected: gate
  rule: path-traversal
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "archive/zip"
          "os"
          "path/filepath"
      )

      func Extract(archive *zip.Reader) { for _, entry := range archive.File { os.Create(filepath.Join("/srv/out", entry.Name)) } }
- name: A zip entry is checked against the output directory
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "archive/zip"
          "os"
          "path/filepath"
          "strings"
      )

      func Extract(archive *zip.Reader, root string) { for _, entry := range archive.File { target := filepath.Join(root, entry.Name); if !strings.HasPrefix(target, filepath.Clean(root)+string(os.PathSeparator)) { continue }; os.Create(target) } }
- name: A URL from url.Values is stored in a field and requested
  expected: gate
  rule: request-forgery
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "net/url"
      )

      type Hook struct { target string }
      func parseHook(values url.Values) *Hook { return &Hook{target: values.Get("u")} }
      func (h *Hook) Send() { request, _ := http.NewRequest("POST", h.target, nil); http.DefaultClient.Do(request) }
      func Notify(r *http.Request) { parseHook(r.URL.Query()).Send() }
- name: A URL is checked only for its scheme and a non-empty host
  expected: gate
  rule: request-forgery
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "net/url"
      )

      func Fetch(r *http.Request) { target, err := url.Parse(r.FormValue("u")); if err != nil || target.Scheme != "https" || target.Host == "" { return }; http.Get(target.String()) }
- name: A URL host is compared with a constant
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "net/url"
      )

      func Fetch(r *http.Request) { raw := r.FormValue("u"); target, err := url.Parse(raw); if err != nil || target.Hostname() != "covers.example" { return }; http.Get(raw) }
- name: Input is only the query of a constant host
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
          "net/url"
      )

      func Fetch(r *http.Request) { target := url.URL{Scheme: "https", Host: "covers.example"}; target.RawQuery = r.URL.RawQuery; http.Get(target.String()) }
- name: A Resty request takes its URL from input
  expected: gate
  rule: request-forgery
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "github.com/go-resty/resty/v2"
      )

      func Fetch(c *gin.Context) { resty.New().R().Get(c.Query("u")) }
- name: Echo renders markup that a helper builds
  expected: gate
  rule: cross-site-scripting
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/labstack/echo/v4"
      )

      func buildHeading(text string) string { return "<h1>" + text + "</h1>" }
      func Show(c echo.Context) error { return c.HTML(200, buildHeading(c.QueryParam("t"))) }
- name: A helper escapes text before it is written
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "fmt"
          "html"
          "net/http"
      )

      func buildHeading(text string) string { return "<h1>" + html.EscapeString(text) + "</h1>" }
      func Show(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, buildHeading(r.FormValue("t"))) }
- name: Gin passes input to an escaping template
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
      )

      func Show(c *gin.Context) { c.HTML(200, "show.tmpl", gin.H{"title": c.Query("t")}) }
- name: Gin redirects after checking only for a leading slash
  expected: gate
  rule: open-redirect
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "strings"
          "github.com/gin-gonic/gin"
      )

      func Login(c *gin.Context) { next := c.Query("next"); if !strings.HasPrefix(next, "/") { next = "/" }; c.Redirect(302, next) }
- name: A redirect puts input in the query of a local path
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "net/http"
      )

      func Login(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/search?q="+r.FormValue("q"), 302) }
- name: A method of an embedded struct runs the query
  expected: block
  rule: sql-injection
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "database/sql"
          "net/http"
      )

      type base struct { conn *sql.DB }
      func (b base) count(filter string) { b.conn.QueryRow("SELECT count(*) FROM books WHERE " + filter) }
      type Books struct { base }
      func (b Books) MakeHandler() http.HandlerFunc { return func(w http.ResponseWriter, r *http.Request) { b.count("tag = '" + r.PathValue("t") + "'") } }
- name: Only the constant result of a pair reaches the query
  expected: approve
  unchanged:
    go.mod: |
      module example.com/books
    main.go: |
      package main

      func main() {}
  head:
    api/a.go: |
      package api

      import (
          "github.com/gin-gonic/gin"
          "gorm.io/gorm"
      )

      func buildFilter(tag string) (string, []any) { return "tag = ?", []any{tag} }
      func List(c *gin.Context, db *gorm.DB) { clause, args := buildFilter(c.Query("t")); db.Where(clause, args...) }
