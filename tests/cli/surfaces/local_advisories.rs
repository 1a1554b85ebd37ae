//! Advisories under `.tribunal/advisories`, which apply to private packages too.

use serde_json::{Value, json};

use super::mock_services::build_advisory;
use crate::support::CapturedOutput;

fn audit_with_record(record: &Value, path: &str, content: &str) -> CapturedOutput {
    super::audit_change(&[(".tribunal/advisories/a.json", &record.to_string())], &[(path, content)])
}

fn build_pom(version: &str) -> String {
    format!(
        "<project><groupId>com.acme</groupId><artifactId>shop</artifactId><version>1.0</version><dependencies>\n\
         <dependency><groupId>com.acme</groupId><artifactId>parser</artifactId><version>{version}</version></dependency>\n\
         </dependencies></project>\n"
    )
}

#[test]
fn blocks_private_package_in_every_ecosystem() {
    let rust_ecosystem = ["crates", "io"].join(".");
    let cargo_lock = "[[package]]\nname = 'parser'\nversion = '1.0.0'\nsource = 'sparse+https://acme.example/'\n";
    let yarn_lock = "\"parser@npm:1\":\n  version: 1.0.0\n  resolution: \"parser@npm:1.0.0::__archiveUrl=acme\"\n";
    let bundled_lock = r#"{"packages": {"node_modules/parser": {"version": "1.0.0", "inBundle": true}}}"#;
    let properties = "<properties><project.parser>1.0</project.parser></properties><dependencies>";
    let pom_with_property = build_pom("${project.parser}").replace("<dependencies>", properties);
    let go_module = "module github.com/acme/shop\nrequire github.com/acme/parser v1.0.0\n";
    for (ecosystem, name, path, content) in [
        ("Maven", "com.acme:parser", "pom.xml", build_pom("1.0").as_str()),
        (rust_ecosystem.as_str(), "parser", "Cargo.lock", cargo_lock),
        ("npm", "parser", "yarn.lock", yarn_lock),
        ("npm", "parser", "package-lock.json", bundled_lock),
        ("Go", "github.com/acme/parser", "go.mod", go_module),
        ("Maven", "com.acme:parser", "pom.xml", &pom_with_property),
        ("PyPI", "parser", "pyproject.toml", "[tool.poetry.dependencies]\nparser = '1.0'\n"),
        ("PyPI", "parser", "requirements.txt", "-f ./wheels\nparser==1.0\n"),
    ] {
        let run = audit_with_record(&build_advisory("A-1", "CRITICAL", ecosystem, name, "1.2.0"), path, content);
        assert!(
            run.list_blocking_issues().concat().starts_with("block dangerous-dependency"),
            "{path}: {}",
            run.stdout
        );
    }
}

#[test]
fn approves_fixed_version_or_module_of_same_build() {
    let record = build_advisory("A-1", "CRITICAL", "Maven", "com.acme:parser", "1.2");
    for version in ["1.2", "${project.version}"] {
        audit_with_record(&record, "pom.xml", &build_pom(version)).assert_exit_code(0);
    }
}

#[test]
fn parses_requirement_with_options_and_continuation_lines() {
    let record = build_advisory("A-1", "CRITICAL", "PyPI", "parser", "1.2");
    let exact_record = json!({"id": "A-2", "database_specific": record["database_specific"],
        "affected": [{"package": record["affected"][0]["package"], "versions": ["1.0"]}]});
    for requirement in [
        "parser==1.0 -C build=fast",
        "parser==1.0\t-Cflags=[a];b",
        "parser==1.0\t--hash=sha256:00",
        "parser==1.0 --config-settings source=git+https://acme.example/a",
        "parser[fast] \\\n    ==1.0 \\\n    -C build=fast  # via shop",
        "# A comment \\\nparser==1.0 ; os_name == 'posix' -C build=fast",
    ] {
        let run = audit_with_record(&exact_record, "requirements.txt", &format!("{requirement}\n"));
        assert_eq!(run.list_visible_issues().len(), 1, "{requirement}");
        run.assert_exit_code(3).assert_output_contains("`parser` 1.0 has the advisory A-2");
    }
}

#[test]
fn rates_advisory_by_cvss_4_vector() {
    let mut record = build_advisory("A-1", "", "PyPI", "parser", "1.2");
    let vector = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N";
    record["severity"] = json!([{"type": "CVSS_V4", "score": vector}]);
    audit_with_record(&record, "requirements.txt", "parser==1.0\n").assert_exit_code(1);
}

#[test]
fn elevates_local_advisory_with_invalid_name_or_version() {
    let package = json!({"ecosystem": "PyPI", "name": "parser"});
    for (entry, expected_message) in [
        (json!({"package": {"ecosystem": "PyPI", "name": ""}, "versions": ["1.0"]}), "`package.name` that is empty"),
        (json!({"package": package, "versions": [1.0]}), "not a JSON string"),
        (json!({"package": package, "ranges": [{"events": [{"fixed": "1.2"}]}]}), "neither `versions` nor a range"),
    ] {
        let record = json!({"id": "A-1", "affected": [entry]});
        audit_with_record(&record, "requirements.txt", "parser==1.0\n")
            .assert_exit_code(3)
            .assert_output_contains(expected_message);
    }
}
