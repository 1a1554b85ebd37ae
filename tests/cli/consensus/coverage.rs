//! Under `consensus --base`, changed code needs a verdict that covers it.

use serde_json::{Value, json};

use super::scanners::{build_report, build_result};
use super::{build_verdict, merge_fields, run_consensus};
use crate::support::Project;

fn build_empty_report(tool_name: &str, rule_ids: &[&str], run_fields: Value) -> Value {
    let rules: Vec<Value> = rule_ids.iter().map(|id| json!({"id": id})).collect();
    let mut report = build_report(tool_name, &rules, &[]);
    report["runs"][0] = merge_fields(report["runs"][0].take(), run_fields);
    report
}

#[test]
fn changed_code_that_no_verdict_covers_elevates() {
    let project = Project::with_files(&[("old.py", "x = 1\n")]);
    project.commit_files(&[("app.py", "y = 2\n"), ("page.php", "<?php echo 1;\n"), ("notes.md", "Notes\n")]);
    let build_bandit_metrics =
        |path: &str| json!({"properties": {"metrics": {"_totals": {"loc": 1}, path: {"loc": 1}}}});
    let location = json!({"physicalLocation": {"artifactLocation": {"uri": "app.py"}}});
    let syntax_error = json!({"level": "error", "message": {"text": "syntax error"}, "locations": [location]});
    let parse_failure = json!({"invocations": [{"toolConfigurationNotifications": [syntax_error]}]});
    let artifacts = json!({"artifacts": [{"location": {"uri": "file:///build/page.php"}}]});
    let python_note = build_result("R1", Some("note"), "Unused name", "old.py", json!({"startLine": 1}));
    let agent = build_verdict("agent", 0.9, &[]);
    for (report, expected_paths) in [
        (build_empty_report("Bandit", &[], json!({})), "page.php"),
        (build_empty_report("Bandit", &[], build_bandit_metrics("./app.py")), "page.php"),
        (build_empty_report("Bandit", &[], build_bandit_metrics("./old.py")), "app.py page.php"),
        (build_empty_report("Bandit", &[], parse_failure), "app.py page.php"),
        (build_empty_report("gitleaks", &[], json!({})), "app.py page.php"),
        (build_empty_report("CodeQL", &["py/sql-injection"], json!({})), "page.php"),
        (build_empty_report("Semgrep OSS", &["php.lang.exec", "python.lang.exec"], json!({})), ""),
        (build_empty_report("unknown", &[], json!({})), "app.py page.php"),
        (build_empty_report("unknown", &[], artifacts), "app.py"),
        (build_report("unknown", &[], &[python_note]), "page.php"),
        (json!({"source": {"name": "phpstan"}, "diagnostics": []}), "app.py"),
        (merge_fields(agent.clone(), json!({"coverage": {"reviewed": ["./app.py"]}})), "page.php"),
        (agent, ""),
    ] {
        project.write_file("tribunal-results/scan.json", report.to_string());
        let run = run_consensus(&project, &["--base", "main"]);
        let unreviewed_files = run.list_skipped_files("unreviewed");
        let paths: Vec<&str> = unreviewed_files.iter().filter_map(|entry| entry.split(':').next()).collect();
        assert_eq!(paths.join(" "), expected_paths, "{report}");
        run.assert_exit_code(if expected_paths.is_empty() { 0 } else { 3 });
    }
}

#[test]
fn excluded_and_deleted_files_need_no_further_verdict() {
    let policy = (".tribunal/config.toml", "[paths]\nexclude = ['legacy/**']\n");
    let project = Project::with_files(&[policy, ("old.py", "x = 1\n")]);
    project.run_git(&["rm", "-q", "old.py"]);
    project.commit_files(&[("app.py", "import os\n"), ("legacy/page.php", "<?php echo 1;\n")]);
    let report = build_empty_report("Bandit", &[], json!({"properties": {"metrics": {"./app.py": {"loc": 1}}}}));
    project.write_file("tribunal-results/scan.sarif", report.to_string());
    run_consensus(&project, &["--base", "main"]).assert_exit_code(0);
}
