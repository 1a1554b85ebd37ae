//! A mock server for OSV and deps.dev.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

use super::FileContents;
use crate::support::{CapturedOutput, Project};

pub const ADVISORY_POLICY: (&str, &str) = (".tribunal/config.toml", "[dependencies]\nadvisories = true\n");

pub struct MockServices {
    server: MockServer,
    requests: Arc<Mutex<Vec<Request>>>,
}

/// Returns an OSV record that affects the versions of the package `name` below `fixed_version`.
pub fn build_advisory(id: &str, rating: &str, ecosystem: &str, name: &str, fixed_version: &str) -> Value {
    let ranges = json!([{ "type": "ECOSYSTEM", "events": [{ "introduced": "0" }, { "fixed": fixed_version }] }]);
    json!({
        "id": id,
        "summary": "It runs what it parses.",
        "database_specific": { "severity": rating },
        "affected": [{ "package": { "ecosystem": ecosystem, "name": name }, "ranges": ranges }],
    })
}

fn parse_queries(request: &Request) -> Vec<Value> {
    request.body_json::<Value>().ok().and_then(|body| body["queries"].as_array().cloned()).unwrap_or_default()
}

impl MockServices {
    pub fn from_handler(handler: impl Fn(&Request) -> ResponseTemplate + Send + Sync + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let request_log = Arc::clone(&requests);
        let respond = move |request: &Request| {
            request_log.lock().unwrap().push(request.clone());
            handler(request)
        };
        let server = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let server = MockServer::builder().start().await;
            Mock::given(matchers::any()).respond_with(respond).mount(&server).await;
            server
        });
        Self { server, requests }
    }

    /// Serves `records`, each paired with the package version that it affects, one record per page.
    pub fn with_records(records: Vec<(&'static str, Value)>) -> Self {
        Self::from_handler(move |request| {
            let build_result = |query: &Value| {
                let page: usize = query["page_token"].as_str().map_or(0, |token| token.parse().unwrap());
                let is_match = |(version, record): &&(&str, Value)| {
                    query["version"] == *version && record["affected"][0]["package"] == query["package"]
                };
                match records.iter().filter(is_match).nth(page) {
                    Some((_, record)) => {
                        json!({ "vulns": [{ "id": record["id"] }], "next_page_token": (page + 1).to_string() })
                    }
                    None => json!({}),
                }
            };
            let body = match request.url.path().strip_prefix("/v1/vulns/") {
                Some(id) => records.iter().find(|(_, record)| record["id"] == id).unwrap().1.clone(),
                None if parse_queries(request).len() > 1000 => return ResponseTemplate::new(400),
                None => json!({ "results": Value::from_iter(parse_queries(request).iter().map(build_result)) }),
            };
            ResponseTemplate::new(200).set_body_json(body)
        })
    }

    pub fn run_audit(&self, project: &Project, arguments: &[&str], variables: &[(&str, &str)]) -> CapturedOutput {
        let mut command = project.build_command(&["audit", "--format", "json"]);
        command.env("TRIBUNAL_OSV_URL", self.server.uri()).env("TRIBUNAL_DEPS_DEV_URL", self.server.uri());
        CapturedOutput::from_command(command.args(arguments).envs(variables.iter().copied()))
    }

    /// Audits a commit of `head` on top of `base` under `--full`.
    pub fn audit_with_full(&self, base: FileContents<'_>, head: FileContents<'_>) -> CapturedOutput {
        let project = Project::with_files(base);
        project.commit_files(head);
        self.run_audit(&project, &["--full"], &[])
    }

    pub fn list_request_paths(&self) -> Vec<String> {
        let mut paths: Vec<_> =
            self.requests.lock().unwrap().iter().map(|request| request.url.path().to_owned()).collect();
        paths.sort();
        paths
    }

    /// Returns the packages that OSV was queried for, each as `name version`.
    pub fn list_queried_packages(&self) -> Vec<String> {
        let format_query = |query: Value| {
            let name = query["package"].get("name").unwrap_or(&query["package"]["purl"]);
            format!("{name} {}", query["version"]).replace('"', "")
        };
        let mut packages: Vec<_> =
            self.requests.lock().unwrap().iter().flat_map(parse_queries).map(format_query).collect();
        packages.sort();
        packages.dedup();
        packages
    }
}

/// Returns the packages that OSV is queried for when a change adds the files `head` to the files `base`.
#[track_caller]
pub fn collect_queried_packages(base: FileContents<'_>, head: FileContents<'_>) -> Vec<String> {
    let services = MockServices::with_records(Vec::new());
    let run = services.audit_with_full(&[&[ADVISORY_POLICY], base].concat(), head);
    assert_eq!(run.list_skipped_files("unreviewed"), [""; 0]);
    services.list_queried_packages()
}
