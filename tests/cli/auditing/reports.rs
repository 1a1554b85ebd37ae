//! Report formats, and the escaping of untrusted text in them.

use serde_json::json;

use super::{INJECTION, outside_verdict};
use crate::support::{CapturedOutput, Project};

const HOSTILE_TEXT: &str =
    "@everyone ![x](https://h.example/p.png) <img src=x>\n/merge\n::error::forged \u{1b}[2J <!-- tribunal:x -->";

fn create_blocked_project() -> Project {
    let project = Project::with_files(&[]);
    project.commit_files(&[("a view.py", INJECTION)]);
    project
}

#[test]
fn piped_text_report_shows_source_and_reasons_without_color() {
    let output = create_blocked_project().run_tribunal(&["audit"]).assert_exit_code(1);
    let expected =
        ["block[sql-injection]", "--> a view.py:4:5", "4 |     cursor.execute(", "Changes requested\n  - 1 "];
    assert!(
        expected.iter().all(|part| output.stdout.contains(part)) && !output.stdout.contains('\u{1b}'),
        "{}",
        output.stdout
    );
    assert!(output.stderr.contains("security (built-in checks): 1 finding"), "{}", output.stderr);
}

#[test]
fn environment_enables_and_disables_color() {
    let project = create_blocked_project();
    let is_colored = |variables: &[(&str, &str)]| {
        CapturedOutput::from_command(project.build_command(&["audit"]).envs(variables.to_vec()))
            .stdout
            .contains('\u{1b}')
    };
    assert!(is_colored(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_colored(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn ci_formats_include_issue_location() {
    let project = create_blocked_project();
    let run_audit = |format| project.run_tribunal(&["audit", "--format", format]).assert_exit_code(1);
    let result = &run_audit("sarif").parse_json()["runs"][0]["results"][0];
    let expected_location =
        json!({ "artifactLocation": { "uri": "a%20view.py" }, "region": { "startLine": 4, "endLine": 4 } });
    assert_eq!(result["level"], "error");
    assert_eq!(result["locations"][0]["physicalLocation"], expected_location);

    let entry = &run_audit("code-quality").parse_json()[0];
    assert_eq!(entry["severity"], "blocker");
    assert_eq!(entry["location"], json!({ "path": "a view.py", "lines": { "begin": 4 } }));

    run_audit("github").assert_output_contains("::error file=a view.py,line=4,endLine=4,title=sql-injection::");
    run_audit("agent").assert_output_contains("block CRITICAL sql-injection a view.py:4");
    assert_eq!(run_audit("markdown").stdout, project.read_file("tribunal-results/summary.md"));
}

#[test]
fn writes_github_annotations_step_summary_and_outputs() {
    let project = create_blocked_project();
    let variables =
        [("GITHUB_ACTIONS", "true"), ("GITHUB_STEP_SUMMARY", "../home/summary"), ("GITHUB_OUTPUT", "../home/outputs")];
    CapturedOutput::from_command(project.build_command(&["audit"]).envs(variables))
        .assert_exit_code(1)
        .assert_output_contains("\n::error file=");
    assert_eq!(project.read_file("../home/outputs"), "verdict=REQUEST_CHANGES\nblocking=1\nelevated=0\n");
    assert_eq!(project.read_file("../home/summary"), project.read_file("tribunal-results/summary.md"));
}

#[test]
fn escapes_untrusted_text_in_every_format() {
    let project = Project::without_repository();
    let finding = json!({ "description": HOSTILE_TEXT, "suggestedFix": HOSTILE_TEXT, "ruleId": HOSTILE_TEXT, "filePath": HOSTILE_TEXT, "lineRange": "L1" });
    project.write_file(
        "v/a.json",
        outside_verdict(finding).replace("Security Audit Agent", json!(HOSTILE_TEXT).to_string().trim_matches('"')),
    );
    for format in ["text", "agent", "markdown", "github"] {
        let report = project.run_tribunal(&["consensus", "v", "--format", format]).stdout;
        assert!(report.contains("forged") && !report.contains('\u{1b}'), "{report}");
        assert!(!report.lines().any(|line| line.trim_start().starts_with("::error::forged")), "{report}");
    }
    let summary = project.read_file("v/summary.md");
    let outside_code: String = summary.split("```").step_by(2).flat_map(|prose| prose.split('`').step_by(2)).collect();
    for markup in ["@everyone", "![x]", "<img", "\n/merge"] {
        assert!(!outside_code.contains(markup), "{markup} in {summary}");
    }
    assert!(!summary.contains("<!-- tribunal"));
}

#[test]
fn truncates_long_summary_and_keeps_verdict() {
    let project = Project::without_repository();
    let build_finding = |index| json!({ "filePath": format!("f{index}.py"), "lineRange": "L1", "severity": "CRITICAL", "ruleId": format!("r{index}"), "description": "word ".repeat(200) });
    let verdict = json!({ "agentPersona": "a", "verdict": "REQUEST_CHANGES", "confidenceScore": 0.99, "findings": (0..300).map(build_finding).collect::<Vec<_>>() });
    project.write_file("v/a.json", verdict.to_string());
    project.run_tribunal(&["consensus", "v"]);
    let summary = project.read_file("v/summary.md");
    assert!(
        summary.len() <= 65_536
            && summary.starts_with("## ")
            && summary.contains("- 300 ")
            && summary.contains("Shortened to fit")
    );
}

#[test]
fn groups_repeated_root_cause_and_keeps_every_location_and_id() {
    let project = Project::with_files(&[]);
    for index in 0..15 {
        project.write_file(format!("view{index}.py"), INJECTION);
    }
    let ruling = project.run_audit(&[]).assert_exit_code(1).parse_json();
    let issues = ruling["issues"].as_array().unwrap();
    let injections: Vec<_> = issues.iter().filter(|issue| issue["ruleId"] == "sql-injection").collect();
    assert_eq!(injections.len(), 15);
    let fix = injections[0]["suggestedFix"].as_str().unwrap();

    let terminal_report = project.run_tribunal(&["consensus"]).assert_exit_code(1).stdout;
    let summary = project.read_file("tribunal-results/summary.md");
    let (comment, _) = summary.split_once("<details><summary>Reviewers").unwrap();
    for report in [terminal_report.as_str(), comment] {
        assert!(report.contains("15 occurrences"), "{report}");
        assert_eq!(report.matches(fix).count(), 1, "{report}");
        for issue in &injections {
            let path = issue["filePath"].as_str().unwrap();
            let id = issue["id"].as_str().unwrap();
            assert!(report.lines().any(|line| line.contains(path) && line.contains(id)), "{path} in {report}");
        }
    }
}
