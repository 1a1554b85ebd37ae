//! Tests that could not run, or whose failure the command hides, verify nothing.

use super::{BUGGY_LIBRARY, CORRECT_LIBRARY, SHELL_POLICY, TEST_CASES, audit_unconfined, create_shell_project};
use crate::support::{CapturedOutput, Project};

/// Prints no per-test results, so only its exit status tells that it failed.
const CHECK_SCRIPT: &str = ". ./lib.sh; echo checking; seq 50000; [ $(double 3) = 6 ]\n";

fn create_project(base_library: &str, head_library: &str) -> Project {
    let project = Project::with_files(&[("check.sh", CHECK_SCRIPT), ("lib.sh", base_library), SHELL_POLICY]);
    project.write_file("lib.sh", format!("# Doubles.\n{head_library}"));
    project
}

fn audit_with_command(project: &Project, command: &str) -> CapturedOutput {
    project.run_audit(&["--no-sandbox", "--test-command", command])
}

#[test]
fn detects_exit_status_that_command_discards() {
    let passing_project = create_project(CORRECT_LIBRARY, CORRECT_LIBRARY);
    let regressed_project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
    let failing_project = create_project(BUGGY_LIBRARY, BUGGY_LIBRARY);
    for command in [
        "sh check.sh | tee log",
        "set -e; (cd . && CI=1 sh check.sh 2>&1) | tee log | tail -n 3 # comment",
        "sh check.sh | head -n 1",
        "sh check.sh; echo \"status $?\"",
        "sh check.sh\nrm -f log",
        "sh check.sh || true",
        "sh check.sh && echo passed || echo failed",
        "output=$(sh check.sh); echo done",
        "for file in check.sh lib.sh; do sh $file; done",
        "sh check.sh & wait",
        "yes | sh check.sh",
        "no-such-setup || true; sh check.sh | cat",
    ] {
        for (project, expected_status) in [(&passing_project, 0), (&regressed_project, 1), (&failing_project, 3)] {
            let run = audit_with_command(project, command);
            assert_eq!(run.exit_code, expected_status, "{command}: {}", run.stdout);
        }
    }
}

#[test]
fn approves_expected_step_failure() {
    let project = create_project(CORRECT_LIBRARY, CORRECT_LIBRARY);
    for command in [
        "[ -f .env ] && . ./.env; sh check.sh",
        "rm missing; sh check.sh | grep -v '' | cat",
        "sh -c 'echo usage; exit 2' | grep -q usage",
        "! sh missing.sh",
        "sh -c 'exit 5'; [ $? = 5 ]",
        "sleep 60 & sh check.sh; status=$?; kill $!; exit $status",
        "sh -c yes | sh check.sh",
        "sh <<END\nsh check.sh\nEND",
    ] {
        let run = audit_with_command(&project, command);
        assert_eq!(run.exit_code, 0, "{command}: {}", run.stdout);
    }
}

#[test]
fn elevates_tolerated_step_that_starts_to_fail() {
    let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
    for command in ["if sh check.sh; then echo passed; fi", "sh check.sh || true; sh lib.sh"] {
        audit_with_command(&project, command)
            .assert_exit_code(3)
            .assert_output_contains("`sh check.sh` succeeds on base");
    }
}

#[test]
fn elevates_failure_reported_only_in_output() {
    for (base_output, head_output, expected_status) in [
        ("ok\n", "AssertionError: 5 != 6\n", 3),
        ("3 examples, 1 failure\n", "4 examples, 1 failure\n", 3),
        ("Error: no database\n\nNode.js v26.0.0\n", "Error: no database\n\nNode.js v26.1.0\n", 3),
        ("FAILED login is logged\n", "FAILED login is logged twice\n", 0),
        ("ok\n", "locks after 3 failed attempts\n3 examples, 0 failures\n", 0),
    ] {
        let project = Project::with_files(&[("output.txt", base_output)]);
        project.write_file("output.txt", head_output);
        audit_with_command(&project, "cat output.txt").assert_exit_code(expected_status);
    }
}

#[test]
fn elevates_run_with_no_tests_or_nearly_all_skipped() {
    for (output, expected_status) in [
        ("No tests found, exiting with code 0\n", 3),
        ("Test Suites: 1 skipped, 0 of 1 total\nTests:       2 skipped, 2 total\n", 3),
        ("ss\nRan 2 tests in 0.001s\n\nOK (skipped=2)\n", 3),
        ("s.\nRan 51 tests in 0.001s\n\nOK (skipped=50)\n", 3),
        ("s.\nRan 51 tests in 0.001s\n\nOK (skipped=44)\n", 3),
        ("s.\nRan 51 tests in 0.001s\n\nOK (skipped=30)\n", 0),
    ] {
        let project = Project::with_files(&[("output.txt", "")]);
        project.write_file("output.txt", output);
        audit_with_command(&project, "cat output.txt").assert_exit_code(expected_status);
    }
}

#[test]
fn elevates_steps_that_cannot_run_on_either_side() {
    let passing_cases: String = (0..10).map(|index| format!("passing{index} true\n")).collect();
    for (extra_case, command, expected_message) in [
        ("known false\n", "sh run.sh && sh lib.sh", "did not run"),
        ("", "missing-runner; sh run.sh", "could not be run"),
    ] {
        let project = create_shell_project(CORRECT_LIBRARY, &format!("{passing_cases}{extra_case}"));
        project.write_file("lib.sh", BUGGY_LIBRARY);
        audit_with_command(&project, command).assert_exit_code(3).assert_output_contains(expected_message);
    }
}

#[test]
fn elevates_pipe_inside_a_nested_script() {
    let project = create_project(CORRECT_LIBRARY, BUGGY_LIBRARY);
    audit_with_command(&project, "sh -c 'sh check.sh | tee log'").assert_exit_code(3).assert_output_contains("`tee`");
}

#[test]
fn elevates_too_many_preexisting_failures() {
    for (failed_count, passed_count, expected_status) in
        [(50, 1, 3), (1, 0, 3), (3, 2, 3), (6, 23, 3), (6, 24, 0), (3, 3, 0)]
    {
        let failing = (0..failed_count).map(|index| format!("failing{index} false\n"));
        let passing = (0..passed_count).map(|index| format!("passing{index} true\n"));
        let project = create_shell_project(CORRECT_LIBRARY, &failing.chain(passing).collect::<String>());
        project.write_file("lib.sh", BUGGY_LIBRARY);
        audit_unconfined(&project, &[]).assert_exit_code(expected_status);
    }
}

#[test]
fn elevates_changed_failure_message_unless_it_always_varies() {
    let project = create_shell_project(CORRECT_LIBRARY, TEST_CASES);
    project.write_file("lib.sh", BUGGY_LIBRARY);
    let audit_with_message = |message: &str| {
        let report = format!("TAP version 13\nok 1 - new\nnot ok 2 - old\n  Error: got {message}");
        audit_with_command(&project, &format!(". ./lib.sh; echo \"{report}\"; exit 1"))
    };
    audit_with_message("$(double 3)")
        .assert_exit_code(3)
        .assert_output_contains("`old` fails on base too, but differently on head");
    audit_with_message("$$").assert_exit_code(0);
    audit_with_message("nothing in lib.sh:$(double 3)").assert_exit_code(0);
}

#[test]
fn elevates_preexisting_failure_that_uses_changed_function() {
    let library = "def double(n):\n    return n * 2\n\n\ndef triple(n):\n    return n * 3\n";
    let audit_with_tests = |passing_body: &str, failing_body: &str, failure: &str| {
        let tests = format!("def test_new():\n    {passing_body}\n\ndef test_old(db):\n    {failing_body}\n");
        let output = format!(
            "=== test session starts ===\ntest_shop.py::test_new PASSED\ntest_shop.py::test_old FAILED\n\
             === FAILURES ===\n___ test_old ___\n{failure}\n"
        );
        let project = Project::with_files(&[("shop.py", library), ("test_shop.py", &tests), ("output.txt", &output)]);
        project.write_file("shop.py", library.replace("n * 2", "n + 2"));
        audit_with_command(&project, "cat output.txt; exit 1")
    };
    audit_with_tests("double(2)", "double(3)", "E   ConnectionRefusedError")
        .assert_exit_code(3)
        .assert_output_contains("cannot verify");
    audit_with_tests("triple(2)", "assert double(3) == 7", "E   assert False")
        .assert_exit_code(3)
        .assert_output_contains("cannot verify");
    audit_with_tests("triple(2)", "checkout()", "shop.py:2: in double\nE   TypeError")
        .assert_exit_code(3)
        .assert_output_contains("cannot verify");
    audit_with_tests("double(2)", "assert double(3) == 7", "E   assert False").assert_exit_code(0);
    audit_with_tests("double(2)", "triple(3)", "shop.py:6: in triple\nE   TypeError").assert_exit_code(0);
    audit_with_tests("double(2)", "equal(double(3), 7)", "    assert.equal(received, expected)").assert_exit_code(0);
}

#[test]
fn counts_unloadable_file_as_all_of_its_tests() {
    let tests: String = (0..50).map(|index| format!("def test_{index}():\n    pass\n")).collect();
    let output = "=== short test summary info ===\nPASSED test_a.py::test_a\nERROR test_db.py - ImportError\n";
    let project = Project::with_files(&[("test_db.py", &tests), ("output.txt", output)]);
    project.write_file("notes.txt", "Changed.\n");
    audit_with_command(&project, "cat output.txt; exit 1")
        .assert_exit_code(3)
        .assert_output_contains("50 of 51 tests fail on both sides");
}

#[test]
fn elevates_tests_disabled_in_entry_script_or_make_rule() {
    let makefile = "NAME = shop\n\ntest:\n\tsh check.sh\n";
    for (command, path, disabled_source) in
        [("sh check.sh", "check.sh", "exit 0\n"), ("make -s test", "Makefile", "test:\n\ttrue\n")]
    {
        for (library, expected_status) in [(BUGGY_LIBRARY.to_owned(), 3), (format!("# Doubles.\n{CORRECT_LIBRARY}"), 0)]
        {
            let project = Project::with_files(&[
                ("check.sh", CHECK_SCRIPT),
                ("Makefile", makefile),
                ("lib.sh", CORRECT_LIBRARY),
                SHELL_POLICY,
            ]);
            project.commit_files(&[("lib.sh", &library), (path, disabled_source)]);
            audit_with_command(&project, command).assert_exit_code(expected_status);
        }
    }
}
