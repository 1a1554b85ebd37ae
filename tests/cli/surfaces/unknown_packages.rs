//! Newly declared packages that their registry does not have.

use serde_json::json;
use wiremock::ResponseTemplate;

use super::mock_services::{ADVISORY_POLICY, MockServices};
use crate::support::Project;

/// Serves no advisory, and knows only the packages named `known`.
fn start_services() -> MockServices {
    MockServices::from_handler(|request| match request.url.path() {
        path if path.ends_with("/packages/known") => {
            ResponseTemplate::new(200).set_body_json(json!({ "versions": [] }))
        }
        _ => ResponseTemplate::new(404),
    })
}

#[test]
fn elevates_unknown_package_that_the_lock_file_lacks() {
    let services = start_services();
    let lock = ("yarn.lock", "\"locked@1\":\n  version \"1.0.0\"\n");
    let project = Project::with_files(&[ADVISORY_POLICY, lock, ("package.json", "{}")]);
    let manifest = "{ \"dependencies\": {\n\"known\": \"^1\",\n\"locked\": \"^1\",\n\"invented\": \"^1\" } }";
    project.commit_files(&[("package.json", manifest)]);

    services.run_audit(&project, &[], &[]).assert_exit_code(0);
    assert_eq!(services.list_request_paths(), [""; 0]);

    let run = services.run_audit(&project, &["--full"], &[]).assert_exit_code(3);
    assert_eq!(run.list_visible_issues(), ["elevate unknown-package package.json:4"]);
    assert_eq!(services.list_request_paths(), ["/v3/systems/npm/packages/invented", "/v3/systems/npm/packages/known"]);
}

#[test]
fn sends_no_name_that_may_be_private() {
    let services = start_services();
    let head = [
        ("web/package.json", r#"{ "name": "@acme/web", "dependencies": { "@acme/billing": "^1", "shared": "*" } }"#),
        ("shared/package.json", "{\n  \"name\": \"shared\"\n}"),
        ("requirements.txt", "-i https://acme.example/simple\nacme-billing\n"),
        ("Gemfile", "source 'https://acme.example'\ngem 'acme-billing'\n"),
    ];
    services.audit_with_full(&[ADVISORY_POLICY], &head).assert_exit_code(0);
    assert_eq!(services.list_request_paths(), [""; 0]);
}
