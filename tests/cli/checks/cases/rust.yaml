- name: An Axum path parameter reaches an old query in another module
  expected: block
  rule: sql-injection
  unchanged:
    src/store.rs: |
      use sqlx::PgPool;

      pub async fn find(pool: &PgPool, tag: &str) {
          sqlx::query(&format!("SELECT id FROM books WHERE tag = '{tag}'"))
              .execute(pool)
              .await;
      }
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;
      mod store;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use axum::extract::State;
      use sqlx::PgPool;

      pub async fn show(State(pool): State<PgPool>, Path(tag): Path<String>) {
          crate::store::find(&pool, &tag).await;
      }
- name: A query binds its argument
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use axum::extract::State;
      use sqlx::PgPool;

      pub async fn show(State(pool): State<PgPool>, Path(tag): Path<String>) {
          sqlx::query("SELECT id FROM books WHERE tag = $1")
              .bind(tag)
              .execute(&pool)
              .await;
      }
- name: An injected trait object dispatches to a query
  expected: block
  rule: sql-injection
  unchanged:
    src/store.rs: |
      pub trait Books {
          fn purge(&self, tag: &str);
      }
      pub struct Sqlite {
          conn: rusqlite::Connection,
      }
      impl Books for Sqlite {
          fn purge(&self, tag: &str) {
              self.conn
                  .execute(&format!("DELETE FROM books WHERE tag = '{}'", tag), []);
          }
      }
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;
      mod store;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use axum::extract::State;
      use std::sync::Arc;

      use crate::store::Books;
      pub async fn show(State(books): State<Arc<dyn Books>>, Path(tag): Path<String>) {
          books.purge(&tag);
      }
- name: QueryBuilder push receives input
  expected: block
  rule: sql-injection
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use axum::extract::State;
      use sqlx::PgPool;

      pub async fn list(State(pool): State<PgPool>, Path(sort): Path<String>) {
          let mut builder = sqlx::QueryBuilder::new("SELECT id FROM books ORDER BY ");
          builder.push(sort);
          builder.build().execute(&pool).await;
      }
- name: QueryBuilder push_bind receives input
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use axum::extract::State;
      use sqlx::PgPool;

      pub async fn list(State(pool): State<PgPool>, Path(tag): Path<String>) {
          let mut builder = sqlx::QueryBuilder::new("SELECT id FROM books WHERE tag = ");
          builder.push_bind(tag);
          builder.build().execute(&pool).await;
      }
- name: An optional integer DTO field is formatted into a query
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Query;
      use serde::Deserialize;

      #[derive(Deserialize)]
      pub struct Page {
          limit: Option<u32>,
          tag: String,
      }
      pub async fn list(Query(page): Query<Page>) {
          sqlx::query(&format!(
              "SELECT id FROM books LIMIT {}",
              page.limit.unwrap_or(20)
          ));
      }
- name: A helper appends to a mutable string
  expected: block
  rule: sql-injection
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;

      fn add_tag(sql: &mut String, tag: &str) {
          sql.push_str(&format!(" WHERE tag = '{tag}'"));
      }
      pub async fn list(Path(tag): Path<String>) {
          let mut sql = String::from("SELECT id FROM books");
          add_tag(&mut sql, &tag);
          sqlx::query(&sql);
      }
- name: The matches macro guards the sort column
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;

      pub async fn list(Path(sort): Path<String>) {
          if !matches!(sort.as_str(), "title" | "year") {
              return;
          }
          sqlx::query(&format!("SELECT id FROM books ORDER BY {sort}"));
      }
- name: An application helper has only constant callers
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;
      mod store;

      fn main() {}
  head:
    src/api.rs: |
      pub async fn report() {
          crate::store::count("draft");
      }
    src/store.rs: |
      pub fn count(state: &str) {
          sqlx::query(&format!("SELECT id FROM books WHERE state = '{state}'"));
      }
- name: A library function concatenates its parameter
  expected: gate
  rule: sql-injection
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
  head:
    src/lib.rs: |
      use sqlx::PgPool;

      pub async fn find(pool: &PgPool, tag: &str) {
          sqlx::query(&format!("SELECT id FROM books WHERE tag = '{tag}'"))
              .execute(pool)
              .await;
      }
- name: A blocking task runs an Actix JSON field in a shell
  expected: block
  rule: command-injection
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use actix_web::web;
      use serde::Deserialize;
      use std::process::Command;

      #[derive(Deserialize)]
      pub struct Job {
          name: String,
      }
      pub async fn run(job: web::Json<Job>) {
          web::block(move || {
              Command::new("sh")
                  .arg("-c")
                  .arg(format!("convert {}", job.name))
                  .output()
          })
          .await;
      }
- name: A validator error is propagated before the shell runs
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use axum::http::StatusCode;
      use std::process::Command;

      fn check_name(name: &str) -> Result<(), StatusCode> {
          if name.chars().all(|c| c.is_ascii_alphanumeric()) {
              Ok(())
          } else {
              Err(StatusCode::BAD_REQUEST)
          }
      }
      pub async fn run(Path(name): Path<String>) -> Result<(), StatusCode> {
          check_name(&name)?;
          Command::new("sh")
              .args(["-c", &format!("convert {name}")])
              .output();
          Ok(())
      }
- name: Input is one argument of a program without a shell
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use std::process::Command;

      pub async fn run(Path(text): Path<String>) {
          Command::new("grep")
              .args(["-F", "--"])
              .arg(text)
              .arg("index.txt")
              .output();
      }
- name: A helper in another module stops taking the file name
  expected: gate
  rule: path-traversal
  unchanged:
    src/api.rs: |
      use axum::extract::Path;

      pub async fn read(Path(name): Path<String>) {
          tokio::fs::read(crate::store::locate(&name)).await;
      }
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;
      mod store;

      fn main() {}
  base:
    src/store.rs: |
      use std::path::PathBuf;

      pub fn locate(name: &str) -> PathBuf {
          PathBuf::from("/srv/books").join(PathBuf::from(name).file_name().unwrap())
      }
  head:
    src/store.rs: |
      use std::path::PathBuf;

      pub fn locate(name: &str) -> PathBuf {
          PathBuf::from("/srv/books").join(name)
      }
- name: A canonical path is checked against its root
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use std::path::PathBuf;

      pub async fn read(Path(name): Path<String>) {
          let root = PathBuf::from("/srv/books");
          let Ok(target) = root.join(name).canonicalize() else {
              return;
          };
          if target.starts_with(&root) {
              std::fs::read(target);
          }
      }
- name: A zip entry name selects the output file
  expected: gate
  rule: path-traversal
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use std::fs::File;
      use std::path::PathBuf;

      pub fn extract(file: File) {
          let mut archive = zip::ZipArchive::new(file).unwrap();
          for index in 0..archive.len() {
              let entry = archive.by_index(index).unwrap();
              File::create(PathBuf::from("/srv/out").join(entry.name()));
          }
      }
- name: An enclosed zip entry name selects the output file
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use std::fs::File;
      use std::path::PathBuf;

      pub fn extract(file: File) {
          let mut archive = zip::ZipArchive::new(file).unwrap();
          let entry = archive.by_index(0).unwrap();
          if let Some(name) = entry.enclosed_name() {
              File::create(PathBuf::from("/srv/out").join(name));
          }
      }
- name: A client in application state requests a URL from a query map
  expected: gate
  rule: request-forgery
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Query;
      use axum::extract::State;
      use std::collections::HashMap;

      #[derive(Clone)]
      pub struct App {
          http: reqwest::Client,
      }
      pub async fn fetch(State(app): State<App>, Query(query): Query<HashMap<String, String>>) {
          if let Some(target) = query.get("u") {
              app.http.get(target).send().await;
          }
      }
- name: A URL host is compared with a constant
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;

      pub async fn fetch(Path(raw): Path<String>) {
          let target = reqwest::Url::parse(&raw).unwrap();
          if target.host_str() != Some("covers.example") {
              return;
          }
          reqwest::get(target).await;
      }
- name: A parsed URL is checked only for its scheme
  expected: gate
  rule: request-forgery
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;

      pub async fn fetch(Path(raw): Path<String>) {
          let target = reqwest::Url::parse(&raw).unwrap();
          if target.scheme() != "https" {
              return;
          }
          reqwest::get(target).await;
      }
- name: Actix writes input into an HTML body
  expected: gate
  rule: cross-site-scripting
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use actix_web::HttpResponse;
      use actix_web::web;

      pub async fn show(title: web::Path<String>) -> HttpResponse {
          HttpResponse::Ok()
              .content_type("text/html")
              .body(format!("<h1>{}</h1>", title.into_inner()))
      }
- name: Axum escapes input in markup
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use axum::response::Html;

      pub async fn show(Path(title): Path<String>) -> Html<String> {
          Html(format!("<h1>{}</h1>", html_escape::encode_text(&title)))
      }
- name: Actix sets the Location header from input
  expected: gate
  rule: open-redirect
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use actix_web::HttpResponse;
      use actix_web::web;
      use serde::Deserialize;

      #[derive(Deserialize)]
      pub struct Login {
          next: String,
      }
      pub async fn finish(form: web::Form<Login>) -> HttpResponse {
          HttpResponse::Found()
              .append_header(("Location", form.next.clone()))
              .finish()
      }
- name: Axum redirects below a local path
  expected: approve
  unchanged:
    Cargo.toml: |
      [package]
      name = "books"
      version = "1.0.0"
      edition = "2024"
      rust-version = "1.100"
    src/main.rs: |
      mod api;

      fn main() {}
  head:
    src/api.rs: |
      use axum::extract::Path;
      use axum::response::Redirect;

      pub async fn finish(Path(id): Path<String>) -> Redirect {
          Redirect::to(&format!("/books/{id}"))
      }
