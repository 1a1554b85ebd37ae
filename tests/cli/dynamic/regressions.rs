//! Compares the test results of head and base.

use super::{
    BUGGY_LIBRARY, CORRECT_LIBRARY, TEST_CASES, audit_unconfined, create_project_with_test_policy, create_shell_project,
};
use crate::support::{CapturedOutput, Project};

#[test]
fn blocks_regression_with_test_name_and_output() {
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project.write_file("lib.sh", BUGGY_LIBRARY);
    let ruling = audit_unconfined(&project, &[])
        .assert_exit_code(1)
        .assert_output_contains("`three` passes on base and fails on head")
        .parse_json();
    assert!(ruling["issues"][0]["evidence"].to_string().contains("three went wrong"), "{ruling}");
    project.run_tribunal(&["consensus"]).assert_exit_code(1);
}

#[test]
fn skips_base_when_head_passes() {
    let project = create_shell_project(BUGGY_LIBRARY, TEST_CASES);
    project.write_file("lib.sh", CORRECT_LIBRARY);
    let counter_path = project.get_home_directory().join("runs");
    let command = format!("echo run >> {}; sh run.sh", counter_path.display());
    project
        .run_audit(&["--no-sandbox", "--test-command", &command])
        .assert_exit_code(0)
        .assert_output_contains("passes on head: 2 tests");
    assert_eq!(std::fs::read_to_string(counter_path).unwrap(), "run\n");
}

#[test]
fn reports_regression_beside_preexisting_failure() {
    let project = create_shell_project(CORRECT_LIBRARY, &format!("old false\n{TEST_CASES}"));
    project.write_file("lib.sh", format!("# Doubles.\n{CORRECT_LIBRARY}"));
    audit_unconfined(&project, &[])
        .assert_exit_code(0)
        .assert_output_contains("Ignored because they also fail on base: `old`");
    project.write_file("lib.sh", BUGGY_LIBRARY);
    audit_unconfined(&project, &[]).assert_exit_code(1).assert_output_contains("`three` passes on base");
    project.write_file("lib.sh", "double() {\n");
    audit_unconfined(&project, &[]).assert_exit_code(1).assert_output_contains("runs on base and fails on head");
}

#[test]
fn elevates_crash_after_preexisting_failure() {
    let project = create_shell_project(CORRECT_LIBRARY, "first true\nold false\nlast double 2\n");
    project.write_file("lib.sh", "double() { exit 1; }\n");
    audit_unconfined(&project, &[])
        .assert_exit_code(3)
        .assert_output_contains("Passing on base, with no result on head: `last`");
    project.write_file("lib.sh", CORRECT_LIBRARY);
    project.write_file("tests/cases", "first true\nold false\n");
    audit_unconfined(&project, &[]).assert_exit_code(0);
}

#[test]
fn elevates_failure_of_test_that_base_never_reached() {
    let format_report = |test| format!("  1 passing (1ms)\n  1 failing\n\n  1) {test}:\n     Error: wrong\n");
    let project = Project::with_files(&[("report.txt", &format_report("first"))]);
    // The color code keeps the name out of the change's text, where it would mark a new test.
    project.write_file("report.txt", format_report("sec\x1b[0mond"));
    let audit_with_command = |command| project.run_audit(&["--no-sandbox", "--test-command", command]);
    audit_with_command("cat report.txt; false").assert_exit_code(1);
    audit_with_command("cat report.txt; false --bail").assert_exit_code(3).assert_output_contains("no result on base");
}

#[test]
fn blocks_regression_when_change_deletes_unrelated_file() {
    // Mocha counts passes without naming them, and this failure has no stack frame that names its file.
    let project = Project::with_files(&[
        ("passing.txt", "  2 passing (1ms)\n"),
        ("failing.txt", "  1 passing (1ms)\n  1 failing\n\n  1) doubles:\n     Error: timeout\n"),
        ("run.sh", "cat passing.txt\n"),
        ("notes.txt", "Obsolete.\n"),
    ]);
    project.run_git(&["rm", "-q", "notes.txt"]);
    project.write_file("run.sh", "cat failing.txt\n");
    let run = project.run_audit(&["--no-sandbox", "--test-command", "sh < run.sh"]);
    run.assert_exit_code(1).assert_output_contains("`doubles` passes on base and fails on head");
}

#[test]
fn approves_flaky_test() {
    let project = create_shell_project(CORRECT_LIBRARY, "flaky [ -e ~/ran ] || ! touch ~/ran\n");
    project.write_file("lib.sh", format!("# Doubles.\n{CORRECT_LIBRARY}"));
    audit_unconfined(&project, &[]).assert_exit_code(0).assert_output_contains("Ignored as flaky: `flaky`");
}

#[test]
fn elevates_failing_new_test() {
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project.write_file("tests/cases", format!("{TEST_CASES}four false\n"));
    audit_unconfined(&project, &[]).assert_exit_code(3).assert_output_contains("new-test-fails");
}

#[test]
fn elevates_edit_or_deletion_of_failing_test() {
    for cases in [TEST_CASES.replace("= 6", "= 5"), TEST_CASES.lines().next().unwrap().to_owned() + "\n"] {
        let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
        project.commit_files(&[("lib.sh", BUGGY_LIBRARY), ("tests/cases", &cases)]);
        audit_unconfined(&project, &[])
            .assert_exit_code(3)
            .assert_output_contains("As written on base, `three` fails against the new code");
    }
}

#[test]
fn elevates_failing_test_disabled_in_runner_settings() {
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project.commit_files(&[("lib.sh", BUGGY_LIBRARY), ("pytest.ini", "[pytest]\naddopts = -k two\n")]);
    let command = "[ ! -e pytest.ini ] || echo 'two true' > tests/cases; sh run.sh";
    project
        .run_audit(&["--no-sandbox", "--test-command", command])
        .assert_exit_code(3)
        .assert_output_contains("As written on base, `three` fails");
}

#[test]
fn approves_harmless_test_edit() {
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project.commit_files(&[
        ("lib.sh", &format!("# Doubles.\n{CORRECT_LIBRARY}")),
        ("tests/cases", &TEST_CASES.replace("three", "third")),
    ]);
    audit_unconfined(&project, &[]).assert_exit_code(0);
}

#[test]
fn falls_back_to_exit_status() {
    let project = Project::with_files(&[("answer.txt", "42\n")]);
    project.write_file("answer.txt", "41\n");
    let audit_with_command = |command| project.run_audit(&["--no-sandbox", "--test-command", command]);
    audit_with_command("grep -q 42 answer.txt")
        .assert_exit_code(1)
        .assert_output_contains("passes on base and fails on head");
    audit_with_command("grep -q 4 answer.txt").assert_exit_code(0);
    audit_with_command("no-such-runner")
        .assert_exit_code(3)
        .assert_output_contains("The tests could not be run")
        .assert_output_contains("not found");
    audit_with_command("echo 'TAP version 13'; echo 'ok 1 - a # SKIP'")
        .assert_exit_code(3)
        .assert_output_contains("without running a test");
    audit_with_command(" ").assert_exit_code(2);
}

#[test]
fn elevates_timeout_on_both_sides() {
    let project = create_shell_project(CORRECT_LIBRARY, "slow sleep 30\n");
    project.write_file("lib.sh", BUGGY_LIBRARY);
    audit_unconfined(&project, &["--test-timeout", "1"])
        .assert_exit_code(3)
        .assert_output_contains("raise --test-timeout");
}

#[test]
fn names_unfinished_test_beside_failures() {
    let format_progress = |first_status, second_status| {
        format!("=== test session starts ===\nt.py::first {first_status}\nt.py::second {second_status}")
    };
    let project = Project::with_files(&[("report.txt", &format_progress("PASSED", "PASSED\n"))]);
    project.write_file("report.txt", format_progress("FAILED", ""));
    let run = project.run_audit(&["--no-sandbox", "--test-command", "cat report.txt"]).assert_exit_code(1);
    run.assert_output_contains("`t.py::first`, `t.py::second` pass on base and failed or did not finish on head");
}

#[test]
fn elevates_missing_dependency() {
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project
        .commit_files(&[("lib.sh", "echo \"No module named 'left'\"; exit 1\n"), ("requirements.txt", "left==1.0\n")]);
    audit_unconfined(&project, &[]).assert_exit_code(3).assert_output_contains("a dependency that is not installed");
}

#[test]
fn policy_runs_tests_only_under_full_and_only_from_base() {
    let project = create_project_with_test_policy();
    project.commit_files(&[("lib.sh", BUGGY_LIBRARY)]);
    project
        .run_audit(&["--no-sandbox"])
        .assert_exit_code(0)
        .assert_output_contains("pass --full")
        .assert_output_contains("the tests (`sh run.sh`)");
    project.commit_files(&[(".tribunal/config.toml", "[tests]\ncommand = \"true\"\n")]);
    project.run_audit(&["--no-sandbox", "--full"]).assert_exit_code(1);
}

#[test]
fn without_a_sandbox_nothing_runs() {
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project.write_file("lib.sh", BUGGY_LIBRARY);
    let git_path =
        CapturedOutput::from_command(project.build_program_command("sh").args(["-c", "command -v git"])).stdout;
    std::os::unix::fs::symlink(git_path.trim(), project.get_home_directory().join("git")).unwrap();
    let marker_path = project.get_home_directory().join("ran");
    let mut audit = project.build_command(&["audit", "--test-command", &format!(": > {}", marker_path.display())]);
    CapturedOutput::from_command(audit.env("PATH", project.get_home_directory()))
        .assert_exit_code(3)
        .assert_output_contains("--no-sandbox");
    assert!(!marker_path.exists());

    let bwrap = project.get_home_directory().join("bwrap");
    std::fs::write(&bwrap, "#!/bin/sh\necho 'bwrap: no permission to create a namespace' >&2; exit 1\n").unwrap();
    CapturedOutput::from_command(project.build_program_command("chmod").arg("+x").arg(bwrap)).assert_exit_code(0);
    let expected_hint = if cfg!(target_os = "linux") { "Allow unprivileged user namespaces" } else { "it needs Linux" };
    CapturedOutput::from_command(&mut audit).assert_exit_code(3).assert_output_contains(expected_hint);
    assert!(!marker_path.exists());
    CapturedOutput::from_command(project.build_command(&["audit"]).env("PATH", project.get_home_directory()))
        .assert_exit_code(0);
    assert!(project.read_file("tribunal-results/summary.md").contains("No tests ran"));
}

#[test]
fn rejects_no_sandbox_key_in_policy() {
    let project = Project::with_files(&[(".tribunal/config.toml", "[tests]\ncommand = \"true\"\nno-sandbox = true\n")]);
    project.write_file("a.txt", "a\n");
    project.run_audit(&["--full"]).assert_exit_code(2).assert_output_contains("no-sandbox");
}

#[test]
fn ignores_committed_junit_report() {
    let project = Project::with_files(&[("answer.txt", "42\n")]);
    project.commit_files(&[("report.xml", "<testsuite><testcase name=\"all is well\"/></testsuite>")]);
    let audit_with_command =
        |command| project.run_audit(&["--no-sandbox", "--test-command", command]).assert_exit_code(0);
    assert!(!audit_with_command("true").stdout.contains("1 test"));
    audit_with_command("sleep 0.1; cp report.xml written.xml").assert_output_contains("passes on head: 1 test");
}

#[test]
fn secrets_in_test_output_are_masked() {
    let token = ["ghp", "_", "Zq7rT2mXv9LkB4nWc8YdF1sHj6PaE3uGo5Ri"].concat();
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project.write_file("lib.sh", format!("echo \"Error: {}\"\"{}\"; exit 1\n", &token[..9], &token[9..]));
    let run = audit_unconfined(&project, &[]).assert_exit_code(1).assert_output_contains("[masked]");
    let grep_run =
        CapturedOutput::from_command(project.build_program_command("grep").args(["-r", &token, "tribunal-results"]));
    assert!(!run.stdout.contains(&token) && grep_run.exit_code == 1, "{grep_run:?}");
}
