//! Mutation testing of the changed lines.

use crate::support::Project;

const AGE_SOURCE: &str = "def is_adult(age):\n    return age >= 18\n\ndef next_year(age):\n    return age + 1\n";
const NEXT_YEAR_TEST: &str = "grep -q 'age + 1' age.py";

fn create_project(policy: &str) -> Project {
    let project = Project::with_files(&[("age.py", ""), (".tribunal/config.toml", policy)]);
    project.write_file("age.py", AGE_SOURCE);
    project
}

#[test]
fn reports_surviving_mutant_as_note() {
    let project = create_project("");
    let run = project.run_audit(&["--no-sandbox", "--mutants", "--test-command", NEXT_YEAR_TEST]).assert_exit_code(0);
    assert!(
        run.list_visible_issues().contains(&"note surviving-mutant age.py:2".into()),
        "{:?}",
        run.list_visible_issues()
    );
    run.assert_output_contains("`age >= 18` becomes `age > 18`")
        .assert_output_contains("Tested 2 of 2 mutants: 1 survived");
    assert_eq!(project.read_file("age.py"), AGE_SOURCE);
}

#[test]
fn runs_mutants_only_on_request_and_when_tests_pass() {
    let project = create_project("[tests]\nmutant-seconds = 60\n");
    let run_audit =
        |extra_arguments: &[&str]| project.run_audit(&[&["--no-sandbox", "--test-command"], extra_arguments].concat());
    assert!(!run_audit(&[NEXT_YEAR_TEST]).stdout.contains("mutant"));
    run_audit(&[NEXT_YEAR_TEST, "--full"]).assert_output_contains("1 survived");
    run_audit(&["false", "--mutants"]).assert_output_contains("Mutation testing was skipped");
}

#[test]
fn does_not_count_mutant_interrupted_by_budget() {
    let hanging_command = format!("{NEXT_YEAR_TEST} && grep -q '>= 18' age.py || sleep 60");
    let run = create_project("").run_audit(&["--no-sandbox", "--mutants", "1", "--test-command", &hanging_command]);
    run.assert_exit_code(0).assert_output_contains("Tested 0 of 2 mutants");
}
