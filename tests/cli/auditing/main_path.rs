//! The basic audit workflow, its error messages and its log.

use crate::support::{CapturedOutput, Project};

const LIBRARY_SOURCE: &str =
    "def total(items):\n    return sum(items)\n\n\ndef average(items):\n    return total(items) / len(items)\n";
const CALLER_SOURCE: &str = "from shop.maths import average\n\nprint(average([1, 2]))\n";

fn create_shop_project() -> Project {
    Project::with_files(&[("shop/__init__.py", ""), ("shop/maths.py", LIBRARY_SOURCE), ("report.py", CALLER_SOURCE)])
}

#[test]
fn blocks_defects_from_three_personas_and_approves_their_fix() {
    let project = create_shop_project();
    let fetch_in_loop = "export async function load(ids) {\n  const users = [];\n  for (const id of ids) {\n    \
                   users.push(await fetch(`https://api.example/users/${id}`));\n  }\n  return users;\n}\n";
    project.commit_files(&[
        ("view.py", super::INJECTION),
        ("load.ts", fetch_in_loop),
        ("shop/maths.py", "def total(items):\n    return sum(items)\n"),
    ]);
    let ruling = project.run_audit(&[]).assert_exit_code(1).parse_json();
    let blocking_issues = ruling["issues"].as_array().unwrap().iter().filter(|issue| issue["disposition"] == "block");
    let mut locations: Vec<_> = blocking_issues
        .map(|issue| {
            format!("{} {} {}", issue["findings"][0]["agentPersona"], issue["filePath"], issue["startLine"])
                .replace('"', "")
        })
        .collect();
    locations.sort();
    assert_eq!(locations, ["api-compatibility shop/maths.py 5", "performance load.ts 4", "security view.py 4"]);

    let batched_fetch =
        "export async function load(ids) {\n  return fetch(`https://api.example/users?ids=${ids.join()}`);\n}\n";
    project.commit_files(&[("view.py", super::SAFE), ("load.ts", batched_fetch), ("shop/maths.py", LIBRARY_SOURCE)]);
    assert_eq!(project.run_audit(&[]).assert_exit_code(0).parse_json()["verdict"], "APPROVE");
}

#[test]
fn approves_empty_change() {
    let project = create_shop_project();
    project.run_tribunal(&["audit"]).assert_exit_code(0).assert_output_contains("The change is empty");
    project.run_tribunal(&["consensus"]).assert_exit_code(0).assert_output_contains("The change is empty");
}

#[test]
fn reports_invalid_input_as_one_error_with_a_hint() {
    let failures = [
        (Project::without_repository().run_tribunal(&["audit"]), "not a git repository"),
        (create_shop_project().run_tribunal(&["audit", "--base", "nowhere"]), "unknown revision `nowhere`"),
        (create_shop_project().run_tribunal(&["audit", "--base", "mian"]), "Write `main`"),
        (create_shop_project().run_tribunal(&["audit", "--base=--output=x"]), "unknown revision"),
        (create_shop_project().run_tribunal(&["audit", "--diff", "absent.patch"]), "could not read absent.patch"),
        (create_shop_project().run_tribunal(&["audit", "--only", "secruity"]), "Write `security`"),
        (create_shop_project().run_tribunal(&["consensus"]), "tribunal-results"),
    ];
    for (output, expected_message) in failures {
        let output = output.assert_exit_code(2).assert_output_contains(expected_message);
        assert_eq!(output.stdout, "");
        assert_eq!(
            output.stderr.lines().map(|line| line.split(':').next().unwrap()).collect::<Vec<_>>(),
            ["error", "help"]
        );
    }
}

#[test]
fn blocks_example_patch() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/orders.patch");
    Project::without_repository()
        .run_tribunal(&["audit", "--diff", example])
        .assert_exit_code(1)
        .assert_output_contains("shop/orders.js:8");
}

#[test]
fn verbose_logs_steps_reviewers_and_file_coverage_to_stderr() {
    let project = create_shop_project();
    project.commit_files(&[("view.py", super::SAFE), ("main.c", "int count;\n"), ("notes.txt", "Notes\n")]);
    let default_output = project.run_audit(&[]).assert_exit_code(3);
    let verbose_output = project.run_audit(&["--verbose"]).assert_exit_code(3);
    assert_eq!(verbose_output.stdout, default_output.stdout);
    assert!(!default_output.stderr.contains("debug:"), "{}", default_output.stderr);

    let expected_lines = [
        ["change loaded", "files=3"],
        ["file classified path=view.py", "coverage=reviewed reason="],
        ["file classified path=main.c", "coverage=unreviewed reason="],
        ["file classified path=notes.txt", "coverage=text-only reason="],
        ["persona skipped persona=logic", "reason=no model configured"],
        ["reviewer started reviewer=security", "files="],
        ["reviewer finished reviewer=security", "duration_ms="],
        ["ruling saved", "issues="],
    ];
    let log = verbose_output.stderr;
    for fragments in expected_lines {
        let is_logged = log.lines().any(|line| fragments.iter().all(|fragment| line.contains(fragment)));
        assert!(is_logged, "expected {fragments:?} in:\n{log}");
    }
    project.run_tribunal(&["--verbose", "consensus"]).assert_exit_code(3).assert_output_contains("verdicts loaded");
}

#[test]
fn verbose_masks_secrets_in_logged_values() {
    let project = create_shop_project();
    let token = super::token();
    let password = ["plain", "lowercase", "words"].join("-");
    project.commit_files(&[
        (&format!("keys/{token}.txt"), "Notes\n"),
        (&format!("old {password} copy.txt"), "More notes\n"),
    ]);

    let mut command = project.build_command(&["audit", "--verbose"]);
    let log = CapturedOutput::from_command(command.env("DATABASE_PASSWORD", &password)).stderr;
    assert!(log.contains("path=keys/[masked]") && log.contains("path=old [masked] copy"), "{log}");
    assert!(!log.contains(&token) && !log.contains(&password), "{log}");
}

#[cfg(unix)]
#[test]
fn verbose_escapes_control_characters_in_logged_values() {
    let project = create_shop_project();
    project.commit_files(&[("a\u{1b}[2J\n::error::forged.txt", "Notes\n")]);

    let log = project.run_audit(&["--verbose"]).stderr;
    assert!(log.contains("forged") && !log.contains('\u{1b}'), "{log}");
    assert!(log.lines().filter(|line| line.contains("forged")).all(|line| line.starts_with("debug: ")), "{log}");
}
