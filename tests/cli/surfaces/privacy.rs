//! The names of private packages are never sent to a service.

use super::mock_services::{ADVISORY_POLICY, MockServices, collect_queried_packages};
use crate::support::Project;

const EMPTY_LIST: [&str; 0] = [];

fn build_package_lock(entries: &[(&str, &str)]) -> String {
    let format_entry = |(name, extra_fields): &(&str, &str)| {
        format!(r#""node_modules/{name}": {{ "version": "1.0.0"{extra_fields} }}"#)
    };
    format!("{{ \"packages\": {{\n{}\n}} }}\n", entries.iter().map(format_entry).collect::<Vec<_>>().join(",\n"))
}

#[test]
fn npm_packages_from_another_host_or_scope() {
    let lock = build_package_lock(&[
        ("open", ""),
        ("hosted", r#", "resolved": "https://npm.acme.example/hosted/-/hosted-1.0.0.tgz""#),
        ("cloned", r#", "resolved": "git+ssh://git@acme.example/cloned.git#0123abc""#),
        ("@acme/own", ""),
        ("@partner/set-apart", ""),
        ("@other/yarn", ""),
    ]);
    let settings = [
        ("package.json", r#"{ "name": "@acme/shop" }"#),
        (".npmrc", "@partner:registry = https://npm.acme.example/\n"),
        (".yarnrc.yml", "npmScopes:\n  other:\n    npmAlwaysAuth: true\n"),
    ];
    assert_eq!(collect_queried_packages(&settings, &[("package-lock.json", &lock)]), ["open 1.0.0"]);
    for default_registry in
        [(".npmrc", "registry=https://acme.example"), (".yarnrc.yml", "npmRegistryServer: 'https://a.example'")]
    {
        assert_eq!(collect_queried_packages(&[default_registry], &[("web/package-lock.json", &lock)]), EMPTY_LIST);
    }
}

#[test]
fn omits_python_packages_with_extra_index() {
    let index = ("base.txt", "--extra-index-url https://acme.example/simple\n");
    assert_eq!(collect_queried_packages(&[index], &[("requirements.txt", "-r base.txt\nsecret==1.0\n")]), EMPTY_LIST);
    for source in
        ["{ registry = 'https://acme.example' }", "{ type = 'legacy', url = 'https://a.example' }", "{ git = 'a' }"]
    {
        let lock = format!("[[package]]\nname = 'secret'\nversion = '1.0'\nsource = {source}\n");
        assert_eq!(collect_queried_packages(&[], &[("uv.lock", &lock)]), EMPTY_LIST);
    }
}

#[test]
fn omits_go_modules_of_same_owner_unknown_host_or_goprivate() {
    let modules = ["github.com/acme/own", "git.acme.example/a", "github.com.acme.example/a", "github.com/partner/a/b"];
    let required: String =
        modules.iter().chain(&["github.com/a/open"]).map(|module| format!("require {module} v1.0.0\n")).collect();
    let project = Project::with_files(&[ADVISORY_POLICY]);
    let services = MockServices::with_records(Vec::new());
    project.commit_files(&[("go.mod", &format!("module github.com/Acme/shop\n{required}"))]);
    let run = services.run_audit(&project, &["--full"], &[("GOPRIVATE", "*.corp,github.com/partner")]);
    run.assert_exit_code(0).assert_output_contains("Advisories were not checked for 2 packages");
    assert_eq!(services.list_queried_packages(), ["github.com/a/open 1.0.0"]);
}

#[test]
fn omits_maven_artifacts_of_same_organization_or_other_repository() {
    let build_pom = |extra_fields: &str| {
        let format_dependency = |group| {
            format!("<dependency><groupId>{group}</groupId><artifactId>a</artifactId><version>1</version></dependency>")
        };
        let dependencies = ["com.acme.billing", "org.open"].map(format_dependency).concat();
        format!(
            "<project><groupId>com.acme.shop</groupId><dependencies>{dependencies}</dependencies>{extra_fields}</project>"
        )
    };
    assert_eq!(collect_queried_packages(&[], &[("pom.xml", &build_pom(""))]), ["org.open:a 1"]);
    let repository = "<repositories><repository><url>https://acme.example</url></repository></repositories>";
    assert_eq!(collect_queried_packages(&[], &[("pom.xml", &build_pom(repository))]), EMPTY_LIST);
}

#[test]
fn applies_public_registry_and_private_name_policy() {
    let policy = "[dependencies]\nadvisories = true\nlicences = ['MIT']\npublic-registries = ['acme.example']\nprivate = ['Acme_*']\n";
    let services = MockServices::with_records(Vec::new());
    let requirements = ("requirements.txt", "-i https://acme.example/simple\nopen==1.0\nacme-billing==1.0\n");
    services.audit_with_full(&[(ADVISORY_POLICY.0, policy)], &[requirements]).assert_exit_code(0);
    assert_eq!(services.list_queried_packages(), ["open 1.0"]);
    assert_eq!(services.list_request_paths(), ["/v1/querybatch", "/v3/systems/pypi/packages/open/versions/1.0"]);
}

#[test]
fn a_recorded_host_waits_for_policy_to_list_it() {
    let resolved = r#", "resolved": "https://user:word@registry.example/open/-/open-1.0.0.tgz""#;
    let lock = build_package_lock(&[("open", resolved)]);
    let services = MockServices::with_records(Vec::new());
    let run = services.audit_with_full(&[ADVISORY_POLICY], &[("package-lock.json", &lock)]);
    run.assert_output_contains(r#"If that registry is public, add `public-registries = [\"registry.example\"]`"#);
    assert_eq!(services.list_request_paths(), EMPTY_LIST);

    let project = Project::with_files(&[("package-lock.json", &lock)]);
    project
        .run_tribunal(&["init", "--advisories", "--forge", "github"])
        .assert_exit_code(0)
        .assert_output_contains("those of registry.example");
    let confirmed_policy = project.read_file(ADVISORY_POLICY.0).replace("# public-registries", "public-registries");
    services.audit_with_full(&[(ADVISORY_POLICY.0, &confirmed_policy)], &[("package-lock.json", &lock)]);
    assert_eq!(services.list_queried_packages(), ["open 1.0.0"]);
}
