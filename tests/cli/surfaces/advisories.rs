//! Advisories and licenses, and when they are looked up.

use std::io::Write;

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::mock_services::{ADVISORY_POLICY, MockServices, build_advisory};
use crate::support::Project;

const ADDED_REQUIREMENTS: (&str, &str) = ("requirements.txt", "safe==1.0\nparser==1.0\n");

fn build_critical_advisory() -> Value {
    build_advisory("GHSA-1", "CRITICAL", "PyPI", "parser", "1.2")
}

fn with_field(mut record: Value, key: &str, value: Value) -> Value {
    record[key] = value;
    record
}

#[test]
fn selects_rule_by_rating() {
    let unrated = build_advisory("A-1", "", "PyPI", "parser", "1.2");
    let vector = json!([{ "type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H" }]);
    let unfixed = json!([{ "package": { "ecosystem": "PyPI", "name": "parser" }, "versions": ["1.0"] }]);
    for (record, expected) in [
        (build_critical_advisory(), Some("block dangerous-dependency")),
        (with_field(unrated.clone(), "severity", vector), Some("block dangerous-dependency")),
        (with_field(unrated.clone(), "id", json!("MAL-1")), Some("block dangerous-dependency")),
        (with_field(build_critical_advisory(), "affected", unfixed), Some("elevate vulnerable-dependency")),
        (unrated, Some("elevate vulnerable-dependency")),
        (build_advisory("A-1", "MODERATE", "PyPI", "parser", "1.2"), Some("note low-risk-advisory")),
        (with_field(build_critical_advisory(), "withdrawn", json!("2020-01-01T00:00:00Z")), None),
    ] {
        let run = MockServices::with_records(vec![("1.0", record)])
            .audit_with_full(&[ADVISORY_POLICY], &[ADDED_REQUIREMENTS]);
        assert_eq!(
            run.list_visible_issues(),
            Vec::from_iter(expected.map(|issue| format!("{issue} requirements.txt:2")))
        );
    }
}

#[test]
fn merges_aliased_records_across_pages() {
    let add_alias = |record| ("1.0", with_field(record, "aliases", json!(["CVE-2020-1"])));
    let unrelated_record = ("1.0", build_advisory("GHSA-2", "LOW", "PyPI", "parser", "1.1"));
    let records = vec![
        add_alias(build_advisory("PYSEC-1", "", "PyPI", "parser", "1.2")),
        unrelated_record,
        add_alias(build_critical_advisory()),
    ];
    let services = MockServices::with_records(records);
    services.audit_with_full(&[ADVISORY_POLICY], &[ADDED_REQUIREMENTS]).assert_exit_code(1).assert_output_contains(
        "`parser` 1.0 has the advisory GHSA-1 (CVE-2020-1, critical): It runs what it parses. It is fixed in 1.2. \
         It also has GHSA-2.",
    );
    let accepting_policy = (ADVISORY_POLICY.0, "[dependencies]\nadvisories = true\naccepted = ['cve-2020-1']\n");
    assert_eq!(
        services.audit_with_full(&[accepting_policy], &[ADDED_REQUIREMENTS]).list_visible_issues(),
        ["note low-risk-advisory requirements.txt:2"]
    );
}

#[test]
fn ignores_advisory_of_previous_version() {
    let services =
        MockServices::with_records(vec![("0.9", build_critical_advisory()), ("1.0", build_critical_advisory())]);
    let run =
        services.audit_with_full(&[ADVISORY_POLICY, ("requirements.txt", "parser==0.9\n")], &[ADDED_REQUIREMENTS]);
    assert_eq!(
        run.assert_exit_code(0)
            .assert_output_contains("changes the version of 1 package (`parser` 1.0)")
            .list_visible_issues(),
        [""; 0]
    );
}

#[test]
fn nothing_is_sent_without_both_policy_and_full() {
    let services = MockServices::with_records(vec![("1.0", build_critical_advisory())]);
    services
        .audit_with_full(&[], &[ADDED_REQUIREMENTS])
        .assert_exit_code(0)
        .assert_output_contains("Advisories were not checked: policy does not set");
    services
        .audit_with_full(&[], &[ADDED_REQUIREMENTS, ADVISORY_POLICY])
        .assert_output_contains("Advisories were not checked: policy does not set");

    let project = Project::with_files(&[ADVISORY_POLICY]);
    project.commit_files(&[("notes.md", "Words.\n")]);
    assert_eq!(services.run_audit(&project, &[], &[]).parse_json()["leftOut"], json!([]));
    project.commit_files(&[ADDED_REQUIREMENTS]);
    let run = services.run_audit(&project, &[], &[]).assert_output_contains("querying OSV needs `--full`");
    assert_eq!(run.parse_json()["leftOut"], json!(["the advisory lookup"]));
    assert!(project.read_file("tribunal-results/summary.md").contains("cannot publish an approval"));
    assert_eq!(services.list_request_paths(), [""; 0]);
}

#[test]
fn elevates_failed_lookup() {
    for (response, expected_message) in [
        (ResponseTemplate::new(503), "responded with status 503"),
        (ResponseTemplate::new(200).set_body_string("<html>"), "is not JSON"),
        (
            ResponseTemplate::new(200).set_body_json(json!({ "results": [{}] })),
            "OSV returned results for 1 of 2 queries",
        ),
    ] {
        MockServices::from_handler(move |_| response.clone())
            .audit_with_full(&[ADVISORY_POLICY], &[ADDED_REQUIREMENTS])
            .assert_exit_code(3)
            .assert_output_contains(expected_message);
    }
}

#[test]
fn splits_queries_into_batches() {
    let requirements: String =
        (0..1200).map(|index| format!("a{index}==1.0\n")).chain(["parser==1.0\n".into()]).collect();
    let run = MockServices::with_records(vec![("1.0", build_critical_advisory())])
        .audit_with_full(&[ADVISORY_POLICY], &[("requirements.txt", &requirements)]);
    assert_eq!(run.list_blocking_issues(), ["block dangerous-dependency requirements.txt:1201"]);
}

#[test]
fn reads_downloaded_database_without_api_or_full() {
    let project = Project::with_files(&[ADVISORY_POLICY]);
    let services = MockServices::with_records(Vec::new());
    let database_directory = project.get_home_directory().join("osv");
    std::fs::create_dir_all(&database_directory).unwrap();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(database_directory.join("pypi.zip")).unwrap());
    for record in [build_critical_advisory(), build_advisory("GHSA-2", "CRITICAL", "PyPI", "safe", "1.0")] {
        archive.start_file(record["id"].as_str().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(record.to_string().as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    let run_audit =
        || services.run_audit(&project, &[], &[("TRIBUNAL_OSV_DATABASE", database_directory.to_str().unwrap())]);

    project.commit_files(&[ADDED_REQUIREMENTS]);
    let run = run_audit().assert_exit_code(1);
    assert_eq!(run.list_visible_issues(), ["block dangerous-dependency requirements.txt:2"]);
    assert_eq!(run.parse_json()["leftOut"], json!([]));
    project.commit_files(&[("requirements.txt", ""), ("go.mod", "module shop\nrequire github.com/a/b v1.0.0\n")]);
    run_audit().assert_exit_code(3).assert_output_contains("`go.zip` in TRIBUNAL_OSV_DATABASE could not be read");
    std::fs::copy(database_directory.join("pypi.zip"), database_directory.join("go.zip")).unwrap();
    run_audit().assert_exit_code(3).assert_output_contains("it has no record for that ecosystem");
    assert_eq!(services.list_request_paths(), [""; 0]);
}

#[test]
fn fetches_licenses_missing_from_lock_file() {
    let services = MockServices::from_handler(|request| {
        let licenses = match request.url.path() {
            "/v3/systems/npm/packages/%40scope%2Fshared/versions/1.0.0" => json!(["MIT", "AGPL-3.0"]),
            "/v3/systems/npm/packages/choice/versions/1.0.0" => json!(["GPL-2.0 OR MIT"]),
            "/v3/systems/npm/packages/custom/versions/1.0.0" => json!(["non-standard"]),
            _ => return ResponseTemplate::new(404),
        };
        ResponseTemplate::new(200).set_body_json(json!({ "licenses": licenses }))
    });
    let lock = ["choice", "@scope/shared", "custom", "new"].map(|name| format!("\"{name}@1\":\n  version \"1.0.0\"\n"));
    let project = Project::with_files(&[(ADVISORY_POLICY.0, "[dependencies]\nlicenses = ['MIT']\n")]);
    project.commit_files(&[("yarn.lock", &lock.concat())]);
    assert_eq!(services.run_audit(&project, &[], &[]).parse_json()["leftOut"], json!(["the license lookup"]));
    assert_eq!(services.list_request_paths(), [""; 0]);
    let run = services
        .run_audit(&project, &["--full"], &[])
        .assert_exit_code(3)
        .assert_output_contains("No SPDX license is known for 2 packages");
    assert_eq!(run.list_visible_issues(), ["elevate disallowed-licence yarn.lock:4"]);
}

#[test]
fn rejects_invalid_license_identifier() {
    let project = Project::with_files(&[(ADVISORY_POLICY.0, "[dependencies]\nlicences = ['apache2.0']\n")]);
    project
        .run_audit(&[])
        .assert_exit_code(2)
        .assert_output_contains("`apache2.0` is not an SPDX license identifier; the nearest is `Apache-2.0`");
}

#[test]
fn elevates_local_advisory_with_unsupported_ecosystem() {
    let record = build_advisory("A-1", "HIGH", "pip", "parser", "1.2").to_string();
    super::audit_change(&[(".tribunal/advisories/a.json", &record)], &[ADDED_REQUIREMENTS])
        .assert_exit_code(3)
        .assert_output_contains("a.json` names no package in");
}
