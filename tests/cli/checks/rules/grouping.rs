//! Breaking changes with one root cause are reported as one issue with a count.

use serde_json::Value;

use crate::support::{CapturedOutput, Project};

const OPENAPI_HEADER: &str = "openapi: 3.0.0\npaths:\n";

fn audit_change(base: &[(&str, &str)], head: &[(&str, &str)]) -> CapturedOutput {
    let project = Project::with_files(base);
    project.commit_files(head);
    project.run_audit(&["--only", "api-compatibility"])
}

fn audit_openapi(base: &str, head: &str) -> CapturedOutput {
    audit_change(&[("api.yaml", base)], &[("api.yaml", head)])
}

fn get_only_issue(run: &CapturedOutput) -> Value {
    assert_eq!(run.list_visible_issues().len(), 1, "{:?}", run.list_visible_issues());
    run.parse_json()["issues"][0].clone()
}

/// Returns a description with one operation a line. The first `nullable_count` of them may return `null`.
fn build_description(operation_count: usize, nullable_count: usize) -> String {
    let format_operation = |index: usize| {
        let schema = format!("{{ type: string, nullable: {} }}", index < nullable_count);
        let response = format!("{{ content: {{ application/json: {{ schema: {schema} }} }} }}");
        format!("  /items{index:03}: {{ get: {{ responses: {{ '200': {response} }} }} }}\n")
    };
    OPENAPI_HEADER.to_owned() + &(0..operation_count).map(format_operation).collect::<String>()
}

#[test]
fn merges_one_kind_of_change_across_many_operations() {
    let run = audit_openapi(&build_description(150, 0), &build_description(150, 150)).assert_exit_code(3);
    assert_eq!(run.list_visible_issues(), ["elevate openapi-break api.yaml:3"]);

    let issue = get_only_issue(&run);
    assert!(issue["description"].as_str().unwrap().contains("the first of 150 changes"), "{issue}");
    let related_lines: Vec<u64> =
        issue["relatedPlaces"].as_array().unwrap().iter().map(|location| location["line"].as_u64().unwrap()).collect();
    assert_eq!(related_lines, Vec::from_iter(4..24));
}

#[test]
fn keeps_other_kinds_and_unrelated_pairs_separate() {
    let mut issues = audit_openapi(&build_description(5, 0), &build_description(3, 3)).list_visible_issues();
    issues.sort();
    assert_eq!(issues, [3, 6, 7].map(|line| format!("elevate openapi-break api.yaml:{line}")));
}

#[test]
fn merges_changes_to_one_shared_schema() {
    let build_with_id_type = |id_type: &str| {
        let body = "{ content: { application/json: { schema: { $ref: '#/components/schemas/User' } } } }";
        format!(
            "{OPENAPI_HEADER}  /users: {{ post: {{ requestBody: {body}, responses: {{ '200': {body} }} }} }}\n\
             components:\n  schemas:\n    User:\n      properties:\n        id: {{ type: {id_type} }}\n"
        )
    };
    let run = audit_openapi(&build_with_id_type("integer"), &build_with_id_type("string"));
    assert_eq!(
        run.assert_output_contains("the first of 2 changes").list_visible_issues(),
        ["elevate openapi-break api.yaml:8"]
    );
}

#[test]
fn does_not_merge_a_gating_change_into_notes() {
    let deprecated: String = (0..3).map(|index| format!("  /a{index}: {{ get: {{ deprecated: true }} }}\n")).collect();
    let base = format!("{OPENAPI_HEADER}{deprecated}  /b: {{ get: {{}} }}\n");
    let run = audit_openapi(&base, "openapi: 3.0.0\npaths: {}\n").assert_exit_code(3);
    assert_eq!(run.list_visible_issues(), ["elevate openapi-break api.yaml:6", "note openapi-break api.yaml:3"]);
}

#[test]
fn suppresses_only_the_commented_member_of_a_group() {
    let add_comment = |description: String| description.replacen(" }\n", " } # tribunal-ignore: openapi-break\n", 1);
    let base = add_comment(build_description(4, 0));
    let run = audit_openapi(&base, "openapi: 3.0.0\npaths: {}\n")
        .assert_exit_code(3)
        .assert_output_contains("A comment suppresses");
    assert_eq!(
        run.assert_output_contains("the first of 3 changes").list_visible_issues(),
        ["elevate openapi-break api.yaml:4"]
    );
}

#[test]
fn changes_issue_id_when_a_group_grows() {
    let get_issue_id = |nullable_count: usize| {
        let run = audit_openapi(&build_description(5, 0), &build_description(5, nullable_count));
        get_only_issue(&run)["id"].clone()
    };
    assert_ne!(get_issue_id(3), get_issue_id(4), "a waiver of three changes must not cover a fourth");
}

#[test]
fn merges_one_kind_of_protobuf_change_across_files() {
    let build_messages = |names: &str, id_type: &str| -> String {
        names.chars().map(|name| format!("message {name} {{\n  {id_type} id = 1;\n}}\n")).collect()
    };
    let run = audit_change(
        &[("a.proto", &build_messages("AB", "int32")), ("b.proto", &build_messages("CD", "int32"))],
        &[("a.proto", &build_messages("AB", "string")), ("b.proto", &build_messages("CD", "string"))],
    );
    assert_eq!(get_only_issue(&run)["relatedPlaces"][2]["filePath"], "b.proto");
    assert_eq!(
        run.assert_output_contains("the first of 4 changes").list_visible_issues(),
        ["elevate protobuf-break a.proto:2"]
    );
}
