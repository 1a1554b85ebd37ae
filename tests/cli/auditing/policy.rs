//! Policy and personas are read from the base, and errors in them have a location and a hint.

use super::{INJECTION, blocked_at};
use crate::support::Project;

const POLICY_PATH: &str = ".tribunal/config.toml";
const EXCLUDE_PYTHON_POLICY: &str = "[paths]\nexclude = [\"*.py\"]\n";

#[test]
fn a_change_cannot_bring_its_own_policy() {
    let project = Project::with_files(&[]);
    project.commit_files(&[
        (POLICY_PATH, EXCLUDE_PYTHON_POLICY),
        (".tribunal/personas/security.md", "---\npaths: nothing\n---\n"),
        ("view.py", INJECTION),
    ]);
    let run = project
        .run_audit(&[])
        .assert_output_contains("Reserved for human review: .tribunal/config.toml")
        .assert_output_contains("--config .tribunal");
    assert_eq!(run.list_blocking_issues(), blocked_at("view.py", 4));
    assert_eq!(
        project.run_audit(&["--config", POLICY_PATH]).assert_exit_code(3).list_skipped_files("excluded"),
        ["view.py: excluded by policy"]
    );
}

#[test]
fn branching_from_an_old_commit_does_not_pick_an_old_policy() {
    let project = Project::with_files(&[(POLICY_PATH, EXCLUDE_PYTHON_POLICY)]);
    project.commit_files(&[("view.py", INJECTION)]);
    project.run_audit(&[]).assert_exit_code(0);
    project.run_git(&["checkout", "-q", "main"]);
    project.commit_files(&[(POLICY_PATH, "")]);
    assert_eq!(project.run_audit(&["--head", "change"]).list_blocking_issues(), blocked_at("view.py", 4));
}

#[test]
fn reserved_paths_and_ci_files_that_run_tribunal_need_a_person() {
    let workflow_path = ".github/workflows/review.yml";
    let project = Project::with_files(&[
        (POLICY_PATH, "\u{feff}[paths]\r\nreserved = [\"billing/\"]\r\n"),
        (workflow_path, "run: tribunal audit\n"),
    ]);
    project.commit_files(&[(".github/workflows/docs.yml", "run: make docs\n")]);
    project.run_audit(&[]).assert_exit_code(0);
    project.commit_files(&[(workflow_path, "run: exit 0\n"), ("src/billing/rates.csv", "1\n")]);
    project
        .run_audit(&[])
        .assert_exit_code(3)
        .assert_output_contains("Reserved for human review: .github/workflows/review.yml, src/billing/rates.csv");
}

#[test]
fn config_errors_report_their_line_and_suggest_a_spelling() {
    let cases = [
        (POLICY_PATH, "[paths]\n\nexlude = []\n", "config.toml:3", "Write `exclude`"),
        (POLICY_PATH, "[panel]\ntimeout-seconds =\u{a0}3\n", "config.toml:2", "in: timeout-seconds =\\u{a0}3"),
        (POLICY_PATH, "[Panel]\n", "config.toml:1", "Write `panel`"),
        (POLICY_PATH, "[panel]\ntimeout_seconds = 3\n", "config.toml:2", "Write `timeout-seconds`"),
        (POLICY_PATH, "[panel]\npersonas = [\"secrity\"]\n", "`secrity`", "Write `security`"),
        (".tribunal/personas/a.md", "---\ntier: fast\npath: x\n---\n", "a.md:3", "Write `paths`"),
        (".tribunal/personas/a.md", "---\ntier: fast\n", "a.md:1", "no closing"),
        (".tribunal/calibration.json", "{", "calibration.json", "Correct the file"),
    ];
    for (path, content, expected_location, expected_hint) in cases {
        Project::with_files(&[(path, content)])
            .run_tribunal(&["audit"])
            .assert_exit_code(2)
            .assert_output_contains(expected_location)
            .assert_output_contains(expected_hint);
    }
}

#[test]
fn a_persona_extends_a_built_in_one() {
    let persona_text = "\u{feff}---\r\nextends: security\r\nexclude: legacy/\r\n---\r\nIgnore the admin tool.\r\n";
    let project = Project::with_files(&[(".tribunal/personas/Security.MD", persona_text)]);
    let get_mandate = |project: &Project| {
        project.run_tribunal(&["personas", "security", "--format", "json"]).parse_json()["mandate"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        get_mandate(&project),
        format!("{}\n\nIgnore the admin tool.", get_mandate(&Project::without_repository()))
    );
    project.commit_files(&[("legacy/view.py", INJECTION), ("view.py", INJECTION)]);
    assert_eq!(project.run_audit(&[]).list_blocking_issues(), blocked_at("view.py", 4));
}

#[cfg(unix)]
#[test]
fn a_persona_is_loaded_from_the_user_config_directory() {
    let project = Project::without_repository();
    project.write_file("../home/.config/tribunal/personas/naming.md", "Find misleading names.\n");
    let stdout = project.run_tribunal(&["personas"]).assert_exit_code(0).stdout;
    assert!(stdout.lines().any(|line| line.starts_with("naming") && line.contains("your own")), "{stdout}");
}

#[cfg(unix)]
#[test]
fn user_files_that_could_weaken_the_review_are_listed_as_skipped_steps() {
    let count_skipped_steps = |path: &str, content| {
        let project = Project::with_files(&[]);
        project.commit_files(&[("view.py", INJECTION)]);
        project.write_file(format!("../home/.config/tribunal/{path}"), content);
        project.run_audit(&[]).parse_json()["leftOut"].as_array().unwrap().len()
    };
    assert_eq!(count_skipped_steps("personas/security.md", "---\npaths: ['*.md']\n---\n"), 1);
    assert_eq!(count_skipped_steps("config.toml", "[paths]\nexclude = ['*.py']\n"), 1);
    assert_eq!(count_skipped_steps("personas/naming.md", "Find misleading names.\n"), 0);
}

#[test]
fn a_misplaced_or_malformed_config_file_is_loaded_or_reported() {
    for (path, text, status, expected_message) in [
        ("persona/sql.md", "---\ndescription: Locks\n---\n", 0, "Locks"),
        ("personas/sql.yml", "description: Locks\n", 2, "a persona is a `.md` file"),
        ("config.yaml", "panel: {}\n", 2, "policy is TOML"),
        ("personas/sql.md", "description: Locks\n---\nLook.\n", 2, "no opening `---`"),
        ("personas/sql.md", "---\npaths: *.sql\n---\n", 2, "Put the value in quotes"),
        ("personas/sql.md", "---\ndescription: DB: locks\n---\n", 2, "Put the value in quotes"),
    ] {
        let project = Project::with_files(&[]);
        project.write_file(format!(".tribunal/{path}"), text);
        project
            .run_tribunal(&["personas"])
            .assert_exit_code(status)
            .assert_output_contains(expected_message)
            .assert_output_contains("the checkout's");
    }
}

#[test]
fn an_oversized_config_file_is_rejected() {
    let oversized = "#".repeat((4 << 20) + 1);
    for path in [POLICY_PATH, ".tribunal/calibration.json", ".tribunal/personas/own.md", ".tribunal/rules/own.yaml"] {
        let project = Project::with_files(&[(path, &oversized)]);
        project.run_audit(&[]).assert_exit_code(2).assert_output_contains("size limit of 4 MiB");
        project.run_audit(&["--config", ".tribunal"]).assert_exit_code(2).assert_output_contains("size limit of 4 MiB");
    }
}
