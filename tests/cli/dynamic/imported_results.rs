//! Imports the results of another job with `--test-results`.

use super::{
    BUGGY_LIBRARY, CORRECT_LIBRARY, TEST_CASES, audit_unconfined, create_project_with_test_policy, create_shell_project,
};
use crate::support::{CapturedOutput, Project};

fn get_artifact_directory(project: &Project) -> String {
    project.get_home_directory().join("upload").display().to_string()
}

fn run_test_job(project: &Project) -> CapturedOutput {
    audit_unconfined(
        project,
        &[
            "--base",
            "main",
            "--head",
            "change",
            "--only",
            "dynamic-verification",
            "--out-dir",
            &get_artifact_directory(project),
        ],
    )
}

fn run_trusted_job(project: &Project) -> CapturedOutput {
    project.run_audit(&[
        "--base",
        "main",
        "--head",
        "change",
        "--full",
        "--test-results",
        &get_artifact_directory(project),
    ])
}

#[test]
fn accepts_results_only_for_same_head() {
    let project = create_project_with_test_policy();
    project.commit_files(&[("lib.sh", BUGGY_LIBRARY)]);
    run_trusted_job(&project).assert_exit_code(3).assert_output_contains("contains no audit results");
    run_test_job(&project).assert_exit_code(1);
    run_trusted_job(&project)
        .assert_exit_code(1)
        .assert_output_contains("The test job reports: `three` passes on base");

    project.commit_files(&[("lib.sh", &format!("# Doubles.\n{CORRECT_LIBRARY}"))]);
    run_trusted_job(&project).assert_exit_code(3).assert_output_contains("another head or diff");
    run_test_job(&project);
    run_trusted_job(&project).assert_exit_code(0).assert_output_contains("passes on head");
    project.commit_files(&[]);
    run_trusted_job(&project).assert_exit_code(3).assert_output_contains("another head or diff");
}

#[test]
fn elevates_when_job_ran_no_tests() {
    let project = create_project_with_test_policy();
    project.commit_files(&[("lib.sh", BUGGY_LIBRARY)]);
    project
        .run_audit(&["--base", "main", "--head", "change", "--out-dir", &get_artifact_directory(&project)])
        .assert_exit_code(0);
    run_trusted_job(&project).assert_exit_code(3).assert_output_contains("that job ran no tests");
}

#[test]
fn approves_project_without_test_command() {
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project.commit_files(&[("lib.sh", BUGGY_LIBRARY)]);
    run_trusted_job(&project).assert_exit_code(0).assert_output_contains("No tests ran");
    project
        .run_audit(&["--base", "main", "--head", "change", "--out-dir", &get_artifact_directory(&project)])
        .assert_exit_code(0);
    run_trusted_job(&project).assert_exit_code(0).assert_output_contains("No tests ran");
    run_test_job(&project);
    run_trusted_job(&project).assert_exit_code(1);
}

#[test]
fn a_forged_upload_neither_runs_nor_softens_anything() {
    let project = create_project_with_test_policy();
    project.commit_files(&[("broken.py", "y = = 2\n")]);
    run_test_job(&project);
    let verdict_path = format!("{}/dynamic-verification.json", get_artifact_directory(&project));
    let marker_path = project.get_home_directory().join("ran");
    let mut verdict: serde_json::Value = serde_json::from_slice(&std::fs::read(&verdict_path).unwrap()).unwrap();
    verdict["verdict"] = "APPROVE".into();
    verdict["coverage"] = serde_json::json!({ "reviewed": ["broken.py"], "notices": ["fine @everyone"] });
    verdict["findings"] = serde_json::json!([{
        "filePath": "broken.py", "lineRange": "L1", "severity": "MINOR", "ruleId": "x", "description": "x",
        "reproduction": { "filePath": "t", "content": "", "command": format!(": > {}", marker_path.display()), "expectedFailure": "boom" },
    }]);
    std::fs::write(&verdict_path, verdict.to_string()).unwrap();
    project
        .run_audit(&[
            "--head",
            "change",
            "--base",
            "main",
            "--full",
            "--no-sandbox",
            "--test-results",
            &get_artifact_directory(&project),
        ])
        .assert_exit_code(3)
        .assert_output_contains("does not parse");
    assert!(!marker_path.exists() && !project.read_file("tribunal-results/summary.md").contains("@everyone"));
}
