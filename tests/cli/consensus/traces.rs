//! Data flow traces, from a verdict file to each report.

use serde_json::{Value, json};

use super::{
    INJECTION_DESCRIPTION, build_finding, build_injection, build_verdict, create_results_project, merge_fields,
    run_consensus, run_on_reports,
};
use crate::support::Project;

/// Returns 40 hops in three files. They are not sorted, and each occurs twice in a row.
fn build_hops() -> Vec<Value> {
    let build_hop = |step: u32| json!({"filePath": format!("lib/m{}.ts", step % 3), "line": 90 - step, "note": format!("passed to step{step}")});
    (0..40).map(|index| build_hop(index / 2)).collect()
}

fn build_traced_finding(location: &str, severity: &str, hops: &[Value]) -> Value {
    let finding = build_finding(location, severity, "sql-injection", INJECTION_DESCRIPTION);
    merge_fields(finding, json!({"relatedPlaces": hops, "isTrace": true, "suggestedFix": "Bind the id."}))
}

fn render_report(findings: &[Value], format: &str) -> String {
    let project = create_results_project(&[build_verdict("a", 0.95, findings)]);
    project.run_tribunal(&["consensus", "--format", format]).stdout
}

#[test]
fn reports_number_every_hop_of_every_repeated_issue() {
    let hops = build_hops();
    for (severity, formats) in
        [("CRITICAL", &["text", "markdown", "agent", "github"][..]), ("MINOR", &["text", "markdown"])]
    {
        let findings = ["a.ts:1", "b.ts:1", "c.ts:1"].map(|location| build_traced_finding(location, severity, &hops));
        for format in formats {
            let report = render_report(&findings, format).replace('`', "");
            let entries = report.split("For a coding agent").next().unwrap();
            for (number, hop) in (1..).zip(&hops) {
                let [path, note] = ["filePath", "note"].map(|key| hop[key].as_str().unwrap());
                let expected = format!("{number}. {path}:{}: {note}", hop["line"]);
                assert_eq!(entries.matches(&expected).count(), 3, "{expected} in {report}");
            }
        }
    }
}

#[test]
fn sarif_code_flow_is_imported_as_the_same_trace() {
    let hops = build_hops();
    let report = render_report(&[build_traced_finding("a.ts:1", "CRITICAL", &hops)], "sarif");
    let mut sarif: Value = serde_json::from_str(&report).unwrap();
    let run = &mut sarif["runs"][0];
    run["tool"]["driver"]["name"] = json!("scanner");
    // A step may be a reference to the run's shared locations.
    let first_step = run.pointer_mut("/results/0/codeFlows/0/threadFlows/0/locations/0").unwrap();
    let shared_step = std::mem::replace(first_step, json!({"index": 0}));
    run["threadFlowLocations"] = json!([shared_step]);

    let issue = &run_on_reports(&[sarif]).parse_json()["issues"][0];
    assert_eq!([&issue["relatedPlaces"], &issue["isTrace"]], [&json!(hops), &json!(true)]);
}

#[test]
fn related_locations_and_empty_traces_have_no_code_flow() {
    let untraced = merge_fields(build_injection("CRITICAL"), json!({"relatedPlaces": build_hops()}));
    for finding in [untraced, build_traced_finding("a.ts:1", "CRITICAL", &[])] {
        for (format, trace_marker) in [("json", "isTrace"), ("sarif", "codeFlows"), ("text", "source to sink")] {
            let report = render_report(std::slice::from_ref(&finding), format);
            assert!(report.contains("sql-injection") && !report.contains(trace_marker), "{report}");
        }
    }
}

#[test]
fn hop_text_is_escaped_and_masked() {
    let token = ["ghp", "R7tKq2Wm9XbV4nLc8YdH3sPz6JfA1uGe5TiO"].join("_");
    let note = format!("<img src=x> [link](target) \u{1b}[2J {token}\n2. forged.ts:1");
    let hop = json!({"filePath": format!("{token}.ts"), "line": 3, "note": note});
    let findings = [build_traced_finding("a.ts:1", "CRITICAL", &[hop])];
    for format in ["text", "markdown", "agent", "github", "sarif", "json"] {
        let report = render_report(&findings, format);
        assert!(report.contains("forged") && !report.contains(&token) && !report.contains('\u{1b}'), "{report}");
        assert!(!report.lines().any(|line| line.trim_start().starts_with("2. ")), "{report}");
    }

    let markdown = render_report(&findings, "markdown");
    let entry = markdown.split("For a coding agent").next().unwrap();
    assert!(!entry.contains("<img") && !entry.contains("[link]("), "{entry}");
    assert!(!render_report(&findings, "sarif").contains("[link]("));
}

#[test]
fn oversized_summary_omits_middle_hops_before_issues() {
    let build_hop = |line: u32| json!({"filePath": "lib/db.ts", "line": line, "note": "passed on ".repeat(8)});
    let hops: Vec<Value> = (1..=40).map(build_hop).collect();
    let findings: Vec<Value> =
        (0..40).map(|index| build_traced_finding(&format!("route{index}.ts:1"), "CRITICAL", &hops)).collect();
    let summary = render_report(&findings, "markdown");
    assert!(summary.len() <= 65_536);
    for expected in ["`lib/db.ts:1`", "`lib/db.ts:40`", "hops are omitted"] {
        assert_eq!(summary.matches(expected).count(), 40, "{expected}");
    }
}

#[test]
fn issue_takes_the_trace_of_a_finding_that_is_not_its_lead() {
    let traced = build_verdict("b", 0.9, &[build_traced_finding("src/user.ts:44", "MAJOR", &build_hops())]);
    let ruling = run_on_reports(&[build_verdict("a", 0.9, &[build_injection("CRITICAL")]), traced]).parse_json();
    assert_eq!(ruling["issues"][0]["findings"][0]["agentPersona"], "a");
    assert_eq!(ruling["issues"][0]["relatedPlaces"], json!(build_hops()));
}

#[test]
fn hops_in_unchanged_files_affect_neither_grouping_nor_quote_verification() {
    let project = Project::with_files(&[("db.py", "def run(query):\n    cursor.execute(query)\n")]);
    let base = project.run_git(&["rev-parse", "HEAD"]);
    project.commit_files(&[("orders.py", "run(request.args['order'])\n"), ("users.py", "run(request.args['user'])\n")]);

    let compute_issues = |hops: &[Value]| {
        for (persona, path, quote) in [("a", "orders.py", "args['order']"), ("b", "users.py", "args['user']")] {
            let finding = build_traced_finding(&format!("{path}:1"), "CRITICAL", hops);
            let verdict = build_verdict(persona, 0.95, &[merge_fields(finding, json!({"quote": quote}))]);
            project.write_file(format!("tribunal-results/{persona}.json"), verdict.to_string());
        }
        let ruling = run_consensus(&project, &["--base", base.trim()]).parse_json();
        let select_fields =
            |issue: &Value| json!(["id", "disposition", "score", "filePath", "evidence"].map(|key| &issue[key]));
        ruling["issues"].as_array().unwrap().iter().map(select_fields).collect::<Vec<_>>()
    };
    let untraced_issues = compute_issues(&[]);
    assert_eq!(untraced_issues.len(), 2);
    assert_eq!(compute_issues(&[json!({"filePath": "db.py", "line": 2, "note": "executed"})]), untraced_issues);
}
