//! Reproduction tests and fixes that come with findings.

use serde_json::{Value, json};

use super::{BUGGY_LIBRARY, CORRECT_LIBRARY, audit_unconfined, create_shell_project};
use crate::models::server::{MockModelServer, respond_with_findings, respond_with_text};
use crate::support::{CapturedOutput, Project};

const REPRODUCTION_SCRIPT: &str = ". ./lib.sh\n[ $(double 5) = 10 ] || { echo 'five is not doubled'; exit 1; }\n";

/// Creates a project that changes `lib.sh` from `before` to `after`. The project's own tests pass on both.
fn create_project(before: &str, after: &str) -> Project {
    let project = create_shell_project(before, "two [ $(double 2) = 4 ]\n");
    project.write_file("lib.sh", format!("{after}# Edited.\n"));
    project
}

/// Writes an external verdict to the results directory. Its finding has `extra_fields` in addition to the defaults.
pub fn write_external_verdict(project: &Project, extra_fields: Value) {
    write_persona_verdict("logic", project, extra_fields);
}

fn write_persona_verdict(persona: &str, project: &Project, extra_fields: Value) {
    let mut finding = json!({
        "filePath": "lib.sh", "lineRange": "L1", "severity": "CRITICAL", "ruleId": "wrong-sum", "description": "It adds.",
    });
    finding.as_object_mut().unwrap().extend(extra_fields.as_object().unwrap().clone());
    let verdict =
        json!({ "agentPersona": persona, "verdict": "REQUEST_CHANGES", "confidenceScore": 0.6, "findings": [finding] });
    project.write_file(format!("tribunal-results/{persona}-agent.json"), verdict.to_string());
}

fn build_reproduction(content: &str) -> Value {
    json!({ "filePath": "tests/new/five.sh", "content": content, "command": "sh tests/new/five.sh", "expectedFailure": "five is not doubled" })
}

/// Returns the first fact of `kind` in the ruling of `run`, and panics if there is none.
pub fn get_fact(run: &CapturedOutput, kind: &str) -> Value {
    let ruling = run.parse_json();
    let facts = ruling["issues"].as_array().unwrap().iter().filter_map(|issue| issue["evidence"].as_array()).flatten();
    facts.into_iter().find(|fact| fact["kind"] == kind).unwrap_or_else(|| panic!("no {kind} in {ruling:#}")).clone()
}

#[test]
fn a_reproduction_confirms_an_issue_and_can_be_rerun() {
    let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
    write_external_verdict(&project, json!({ "reproduction": build_reproduction(REPRODUCTION_SCRIPT) }));
    project.run_audit(&[]).assert_exit_code(3);
    let command = get_fact(&audit_unconfined(&project, &[]).assert_exit_code(1), "reproduced")["command"].clone();
    assert!(!project.get_root_directory().join("tests/new").exists());
    CapturedOutput::from_command(project.build_program_command("sh").args(["-c", command.as_str().unwrap()]))
        .assert_exit_code(1)
        .assert_output_contains("five is not doubled");
    assert!(!project.get_root_directory().join("tests/new/five.sh").exists());

    project.write_file("tests/new/five.sh", "mine");
    project.write_file("lib.sh", CORRECT_LIBRARY);
    CapturedOutput::from_command(project.build_program_command("sh").args(["-c", command.as_str().unwrap()]))
        .assert_exit_code(0);
    assert_eq!(project.read_file("tests/new/five.sh"), "mine");
}

#[test]
fn a_test_that_passes_on_head_lowers_the_score() {
    let project = create_project(CORRECT_LIBRARY, CORRECT_LIBRARY);
    write_external_verdict(&project, json!({ "reproduction": build_reproduction(REPRODUCTION_SCRIPT) }));
    get_fact(&audit_unconfined(&project, &[]).assert_exit_code(0), "not-reproduced");
}

#[test]
fn a_defect_on_both_sides_is_older_than_the_change() {
    let project = create_project(BUGGY_LIBRARY, BUGGY_LIBRARY);
    write_external_verdict(&project, json!({ "reproduction": build_reproduction(REPRODUCTION_SCRIPT) }));
    get_fact(&audit_unconfined(&project, &[]).assert_exit_code(0), "older-than-change");
}

#[test]
fn a_test_dismisses_neither_a_finding_on_new_lines_nor_one_without_a_file() {
    let project = create_project(BUGGY_LIBRARY, BUGGY_LIBRARY);
    write_external_verdict(
        &project,
        json!({ "reproduction": build_reproduction(REPRODUCTION_SCRIPT), "lineRange": "L2" }),
    );
    audit_unconfined(&project, &[])
        .assert_exit_code(3)
        .assert_output_contains("the change modified the reported lines");
    write_external_verdict(
        &project,
        json!({ "reproduction": build_reproduction("true\n"), "filePath": "", "lineRange": "" }),
    );
    audit_unconfined(&project, &[])
        .assert_exit_code(3)
        .assert_output_contains("cannot be shown to use the reported code");
}

#[test]
fn a_test_that_fails_even_with_the_fix_is_inconclusive() {
    let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
    let always_fails = build_reproduction(". ./lib.sh\necho 'five is not doubled'; exit 1\n");
    write_external_verdict(&project, json!({ "reproduction": always_fails, "replacementCode": CORRECT_LIBRARY }));
    audit_unconfined(&project, &[])
        .assert_exit_code(3)
        .assert_output_contains("passes neither on base nor with the fix");
}

#[test]
fn a_test_that_crashes_or_ignores_the_code_proves_nothing() {
    for (content, reason) in [
        ("echo 'five is not doubled'; exit 1", "does not pass on base"),
        ("true", "does not use the file"),
        (". ./missing.sh", "for a reason other than the expected one"),
        (
            "set -v\n. ./lib.sh; [ $(double 1) = 2 ] || exit 9; echo 'five is not doubled' >/dev/null\n",
            "for a reason other than the expected one",
        ),
    ] {
        let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
        write_external_verdict(&project, json!({ "reproduction": build_reproduction(content) }));
        let fact = get_fact(&audit_unconfined(&project, &[]).assert_exit_code(3), "inconclusive");
        assert!(fact["reason"].as_str().unwrap().contains(reason), "{content}: {fact}");
    }
}

#[test]
fn a_test_may_not_replace_the_code_or_leave_the_copy() {
    for path in ["lib.sh", "../five.sh"] {
        let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
        let mut test = build_reproduction(REPRODUCTION_SCRIPT);
        test["filePath"] = path.into();
        write_external_verdict(&project, json!({ "reproduction": test }));
        audit_unconfined(&project, &[])
            .assert_exit_code(3)
            .assert_output_contains("outside the repository or over its code");
    }
}

#[test]
fn a_test_may_not_replace_a_file_under_a_test_path_that_product_code_imports() {
    let project =
        Project::with_files(&[("main.py", "from exams.tests import view\n"), ("exams/tests/view.py", "LIMIT = 3\n")]);
    project.commit_files(&[("exams/tests/view.py", "LIMIT = 4\n")]);
    let mut test = build_reproduction(REPRODUCTION_SCRIPT);
    test["filePath"] = "exams/tests/view.py".into();
    write_external_verdict(&project, json!({ "filePath": "exams/tests/view.py", "reproduction": test }));
    project
        .run_audit(&["--full", "--no-sandbox"])
        .assert_exit_code(3)
        .assert_output_contains("outside the repository or over its code");
}

#[test]
fn new_code_is_confirmed_by_its_fix() {
    let project = create_shell_project(CORRECT_LIBRARY, "two [ $(double 2) = 4 ]\n");
    project.write_file("new.sh", BUGGY_LIBRARY);
    let test = build_reproduction(&REPRODUCTION_SCRIPT.replace("lib.sh", "new.sh"));
    write_external_verdict(
        &project,
        json!({ "filePath": "new.sh", "reproduction": test, "replacementCode": CORRECT_LIBRARY }),
    );
    let run = audit_unconfined(&project, &[]).assert_exit_code(1);
    get_fact(&run, "reproduced");
    assert_eq!(get_fact(&run, "fix-applies")["testsPass"], true);
}

#[test]
fn a_fix_that_breaks_the_tests_is_not_verified() {
    let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
    write_external_verdict(&project, json!({ "replacementCode": "double() { echo 0; }" }));
    let run = audit_unconfined(&project, &[]).assert_output_contains("The tests do not pass with the fix");
    assert_eq!(get_fact(&run, "fix-applies")["testsPass"], false);
}

#[test]
fn a_fix_that_leaves_the_reproduction_failing_is_not_verified() {
    let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
    write_external_verdict(
        &project,
        json!({ "reproduction": build_reproduction(REPRODUCTION_SCRIPT), "replacementCode": "double() { echo 4; }" }),
    );
    let run = audit_unconfined(&project, &[])
        .assert_exit_code(1)
        .assert_output_contains("The finding's test still fails with the fix");
    assert_eq!(get_fact(&run, "fix-applies")["testsPass"], false);
}

#[test]
fn one_fix_is_not_verified_by_the_run_of_another() {
    for (first, second) in [("logic", "other"), ("other", "logic")] {
        let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
        write_persona_verdict(
            first,
            &project,
            json!({ "replacementCode": CORRECT_LIBRARY, "description": "It adds two, where it should double." }),
        );
        write_persona_verdict(
            second,
            &project,
            json!({ "reproduction": build_reproduction(REPRODUCTION_SCRIPT), "replacementCode": "double() { echo 0; }" }),
        );
        let run = audit_unconfined(&project, &[]).assert_exit_code(1);
        let issue = &run.parse_json()["issues"][0];
        assert_eq!(issue["findings"].as_array().unwrap().len(), 2);
        assert!(
            issue["replacementCode"] == CORRECT_LIBRARY
                || !issue["evidence"].to_string().contains(r#""testsPass":true"#)
        );
    }
}

#[test]
fn only_a_fix_that_parses_is_offered_and_that_needs_no_run() {
    let project = Project::with_files(&[("a.py", "x = 1\n")]);
    project.write_file("a.py", "x = 2\n");
    for (code, expected_replacement) in [("x = 3", json!("x = 3")), ("x = = 3", Value::Null), ("x = 2", Value::Null)] {
        write_external_verdict(&project, json!({ "filePath": "a.py", "replacementCode": code }));
        assert_eq!(project.run_audit(&[]).parse_json()["issues"][0]["replacementCode"], expected_replacement);
    }
}

#[test]
fn a_proposed_test_must_run() {
    for (content, kind) in [(REPRODUCTION_SCRIPT, "test-runs"), ("if then", "inconclusive")] {
        let project = create_project(CORRECT_LIBRARY, CORRECT_LIBRARY);
        let mut test = build_reproduction(content);
        test["expectedFailure"] = "".into();
        write_external_verdict(&project, json!({ "severity": "MINOR", "reproduction": test }));
        get_fact(&audit_unconfined(&project, &[]), kind);
    }
}

#[test]
fn a_model_writes_the_reproduction_only_when_code_may_run() {
    let project = Project::with_files(&[("a.py", "x = 1\n")]);
    project.write_file("a.py", "x = 2\n");
    let server = MockModelServer::start(|request| match request.get_text() {
        _ if request.is_from("logic") => respond_with_findings(&[json!({
            "filePath": "a.py", "lineRange": "L1", "quote": "x = 2", "description": "It must be one.",
            "ruleId": "wrong-value", "severity": "CRITICAL", "confidence": 0.9,
        })]),
        text if text.contains("settles the claim") => respond_with_text(json!({ "test": {
            "filePath": "t.sh", "content": "grep -q 1 a.py || { echo not one; false; }", "command": "sh t.sh",
            "expectedFailure": "not one",
        } })),
        _ => respond_with_findings(&[]),
    });
    server.run_audit(&project, &["--only", "logic"]).assert_exit_code(3);
    assert!(server.take_requests().iter().all(|request| !request.get_text().contains("settles the claim")));
    get_fact(
        &server.run_audit(&project, &["--only", "logic", "--full", "--no-sandbox"]).assert_exit_code(1),
        "reproduced",
    );
}
