//! The sandbox, tests on both sides, reproductions and mutants.
#![cfg(unix)]

mod confinement;
mod export;
mod imported_results;
mod mutants;
mod parsing;
mod regressions;
mod reproduction;
mod runners;
mod unverified;

use crate::support::{CapturedOutput, Project};

/// Runs each line of `tests/cases`, a name and a shell condition, and reports in TAP.
const TAP_RUNNER: &str = r#"echo 'TAP version 13'; . ./lib.sh; status=0
while read -r name check; do
  if eval "$check"; then echo "ok 1 - $name"; else echo "not ok 1 - $name"; echo "  Error: $name went wrong"; status=1; fi
done < tests/cases
exit $status
"#;
const CORRECT_LIBRARY: &str = "double() { echo $(($1 * 2)); }\n";
const BUGGY_LIBRARY: &str = "double() { echo $(($1 + 2)); }\n";
/// Without this policy, every edit of a shell script elevates as unreviewed code.
const SHELL_POLICY: (&str, &str) = (".tribunal/config.toml", "[paths]\ntext-only-languages = [\"Shell\"]\n");
const TEST_CASES: &str = "two [ $(double 2) = 4 ]\nthree [ $(double 3) = 6 ]\n";

/// Creates a project whose `lib.sh` is `library` and whose tests, `cases`, need only a shell.
fn create_shell_project(library: &str, cases: &str) -> Project {
    Project::with_files(&[("run.sh", TAP_RUNNER), ("lib.sh", library), ("tests/cases", cases), SHELL_POLICY])
}

/// Creates a passing shell project with the test command in base's policy.
fn create_project_with_test_policy() -> Project {
    let policy = format!("{}[tests]\ncommand = \"sh run.sh\"\n", SHELL_POLICY.1);
    Project::with_files(&[
        ("run.sh", TAP_RUNNER),
        ("lib.sh", CORRECT_LIBRARY),
        ("tests/cases", TEST_CASES),
        (SHELL_POLICY.0, &policy),
    ])
}

/// Audits `project` with `sh run.sh` as the test command, outside the sandbox.
fn audit_unconfined(project: &Project, extra_arguments: &[&str]) -> CapturedOutput {
    project.run_audit(&[&["--no-sandbox", "--test-command", "sh run.sh"], extra_arguments].concat())
}
