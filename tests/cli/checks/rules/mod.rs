//! Rule files and the `rules` command.

mod grouping;

use std::fmt::Write;

use tribunal::config::Config;
use tribunal::engines::checks::RuleSet;
use tribunal::text::format_code_block;

use crate::support::{Project, assert_generated_file};

const CUSTOM_RULE_PATH: &str = ".tribunal/rules/no-print.yaml";
const CUSTOM_RULE: &str = "\
summary: A service prints instead of logging.
persona: performance
category: style
severity: MAJOR
confidence: 0.95
explanation: Standard output is not collected.
fix: Use the logger.
languages: [python]
pattern:
  rule:
    pattern: print($$$)
examples:
  fires:
    - head: { app.py: print(1) }
  silent:
    - head: { app.py: log.info(1) }
";

#[test]
fn passes_examples_of_every_built_in_rule() {
    Project::without_repository()
        .run_tribunal(&["rules", "test"])
        .assert_exit_code(0)
        .assert_output_contains("all passed");
}

#[test]
fn lists_and_shows_rules() {
    let project = Project::without_repository();
    project
        .run_tribunal(&["rules"])
        .assert_exit_code(0)
        .assert_output_contains("sql-injection")
        .assert_output_contains("CRITICAL");
    let rules = project.run_tribunal(&["rules", "list", "--format", "json"]).parse_json();
    assert!(rules.as_array().unwrap().iter().any(|rule| rule["id"] == "sql-injection" && rule["cwe"] == "CWE-89"));
    project
        .run_tribunal(&["rules", "show", "call-in-loop"])
        .assert_exit_code(0)
        .assert_output_contains("Fix: ")
        .assert_output_contains("Fires on")
        .assert_output_contains("Silent on");
    project
        .run_tribunal(&["rules", "show", "sql-injektion"])
        .assert_exit_code(2)
        .assert_output_contains("Write `sql-injection`");
}

#[test]
fn accepts_copy_of_built_in_rule_as_custom_rule() {
    let project = Project::without_repository();
    project.write_file(
        "mine.yaml",
        project.run_tribunal(&["rules", "show", "call-in-loop", "--source"]).assert_exit_code(0).stdout,
    );
    project.run_tribunal(&["rules", "test", "mine.yaml"]).assert_exit_code(0).assert_output_contains("1 rule, ");
}

#[test]
fn tests_custom_rule_from_checkout_and_applies_it_once_merged() {
    let project = Project::with_files(&[("app.py", "x = 1\n")]);
    project.commit_files(&[(CUSTOM_RULE_PATH, CUSTOM_RULE), ("app.py", "print(1)\n")]);
    project
        .run_tribunal(&["rules", "test", "no-print"])
        .assert_exit_code(0)
        .assert_output_contains("2 examples")
        .assert_output_contains("the checkout's");
    assert_eq!(project.run_audit(&[]).assert_exit_code(3).list_blocking_issues(), [""; 0]);
    assert_eq!(project.run_audit(&["--config", ".tribunal"]).list_blocking_issues(), ["block no-print app.py:1"]);

    let project = Project::with_files(&[(CUSTOM_RULE_PATH, CUSTOM_RULE)]);
    project.commit_files(&[("app.py", "print(1)\n")]);
    assert_eq!(project.run_audit(&[]).assert_exit_code(1).list_blocking_issues(), ["block no-print app.py:1"]);
}

#[test]
fn reports_each_failing_example() {
    let project = Project::without_repository();
    project.write_file("no-print.yaml", CUSTOM_RULE.replace("print($$$)", "log.info($$$)"));
    let run = project.run_tribunal(&["rules", "test", "no-print.yaml"]).assert_exit_code(1);
    run.assert_output_contains("`fires` example 1 (app.py): it does not fire")
        .assert_output_contains("`silent` example 1 (app.py): it fires on lines [1]");
}

#[test]
fn rejects_invalid_rule_with_reason() {
    for (valid_text, invalid_text, expected_message) in [
        ("confidence: 0.95", "confidence: 95", "from 0 to 1"),
        ("fix:", "fixes:", "Write `fix`."),
        ("severity: MAJOR", "severity: major", "Write `MAJOR`."),
        ("persona: performance", "persona: perfomance", "Write `performance`."),
        ("persona: performance", "persona: speed", "Set `persona` to one of"),
        ("pattern: print($$$)", "kind: no_such_node", "no_such_node"),
        ("pattern:\n  rule:\n    pattern: print($$$)", "analysis: test-change", "Write `test-changes`."),
        ("languages: [python]\n", "", "needs `languages`"),
    ] {
        let project = Project::with_files(&[(CUSTOM_RULE_PATH, &CUSTOM_RULE.replace(valid_text, invalid_text))]);
        project.commit_files(&[("app.py", "x = 1\n")]);
        project
            .run_audit(&[])
            .assert_exit_code(2)
            .assert_output_contains("no-print.yaml")
            .assert_output_contains(expected_message);
    }
}

#[test]
fn applies_disable_and_severity_from_policy() {
    let audit_with_policy = |policy: &str| {
        let project = Project::with_files(&[(CUSTOM_RULE_PATH, CUSTOM_RULE), (".tribunal/config.toml", policy)]);
        project.commit_files(&[("app.py", "print(1)\n")]);
        project.run_audit(&[])
    };
    assert_eq!(
        audit_with_policy("[checks]\ndisable = ['no-print']").assert_exit_code(0).list_visible_issues(),
        [""; 0]
    );
    assert_eq!(
        audit_with_policy("[checks.severity]\nno-print = 'MINOR'").assert_exit_code(0).list_visible_issues(),
        ["note no-print app.py:1"]
    );
    audit_with_policy("[checks]\ndisable = ['no-prnt']").assert_exit_code(2).assert_output_contains("Write `no-print`");
}

#[test]
fn keeps_generated_rule_reference_current() {
    let rule_set = RuleSet::load_with_examples(&Config::default()).unwrap_or_else(|error| panic!("{error}"));
    let mut page = "# Rule reference\n\n<!-- Generated: TRIBUNAL_REGENERATE=1 cargo test -->\n\n\
                    [Built-in checks](checks.md) says how rules run. `tribunal rules show ID` prints all of a rule's \
                    examples and near misses.\n\n| Rule | Severity | Finds |\n|---|---|---|\n"
        .to_owned();
    for rule in rule_set.rules() {
        writeln!(page, "| [`{0}`](#{0}) | {1} | {2} |", rule.id, rule.severity, rule.summary).unwrap();
    }
    for rule in rule_set.rules() {
        writeln!(page, "\n## {}\n\n{} {}\n", rule.id, rule.summary, rule.explanation.trim()).unwrap();
        for (name, value) in rule.list_properties().into_iter().chain([("fix", rule.fix.trim().to_owned())]) {
            writeln!(page, "- **{name}:** {}", if name == "fix" { value } else { value.replace('*', "\\*") }).unwrap();
        }
        for (title, code) in rule.examples.fires.first().iter().flat_map(|example| example.list_files()) {
            writeln!(page, "\n{title}:\n\n{}", format_code_block("text", code.trim_end()).trim_end()).unwrap();
        }
    }
    assert_generated_file("docs/rules.md", &page);
}
