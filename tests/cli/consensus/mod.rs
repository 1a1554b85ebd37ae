//! Verdict files, consensus, the ledger and calibration.

mod coverage;
mod files;
mod grouping;
mod importing;
mod learning;
mod ledger;
mod live;
mod properties;
mod ruling;
mod scanners;
mod traces;

use serde_json::{Value, json};

use crate::support::{CapturedOutput, Project};

const INJECTION_DESCRIPTION: &str = "SQL injection: the user id is concatenated into the query";

/// `location` is `path:lines`, or empty.
fn build_finding(location: &str, severity: &str, rule_id: &str, description: &str) -> Value {
    let (path, lines) = location.split_once(':').unwrap_or((location, ""));
    json!({"filePath": path, "lineRange": lines, "severity": severity, "ruleId": rule_id, "description": description})
}

fn build_injection(severity: &str) -> Value {
    build_finding("src/user.ts:L42-L48", severity, "sql-injection", INJECTION_DESCRIPTION)
}

fn build_verdict(persona: &str, confidence: f64, findings: &[Value]) -> Value {
    let decision =
        if findings.iter().any(|finding| finding["severity"] != "MINOR") { "REQUEST_CHANGES" } else { "APPROVE" };
    json!({"agentPersona": persona, "verdict": decision, "confidenceScore": confidence, "findings": findings})
}

/// Returns `object` with `fields` added or overwritten.
fn merge_fields(mut object: Value, fields: Value) -> Value {
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

/// Creates a directory outside any repository, with `reports` in `tribunal-results` as `0.json`, `1.json` and so on.
fn create_results_project(reports: &[Value]) -> Project {
    let project = Project::without_repository();
    for (index, report) in reports.iter().enumerate() {
        project.write_file(format!("tribunal-results/{index}.json"), report.to_string());
    }
    project
}

fn run_consensus(project: &Project, options: &[&str]) -> CapturedOutput {
    CapturedOutput::from_command(project.build_command(&["consensus", "--format", "json"]).args(options))
}

fn run_on_reports(reports: &[Value]) -> CapturedOutput {
    run_consensus(&create_results_project(reports), &[])
}

/// Returns the score of the most severe issue.
fn get_top_score(run: &CapturedOutput) -> f64 {
    run.parse_json()["issues"][0]["score"].as_f64().unwrap()
}

fn to_json_lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}
