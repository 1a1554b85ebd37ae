//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::messages;
use crate::record::{Disposition, Issue, Ruling};
use crate::verdict::Severity;

pub fn build_code_quality_report(ruling: &Ruling) -> Value {
    messages::iter_visible_issues(ruling).map(build_entry).collect()
}

fn build_entry(issue: &Issue) -> Value {
    let severity = match (issue.disposition, issue.severity) {
        (Disposition::Block, _) => "blocker",
        (Disposition::Elevate, Severity::Critical) => "critical",
        (Disposition::Elevate, _) => "major",
        (_, Severity::Minor) => "info",
        _ => "minor",
    };
    json!({
        "description": issue.description,
        "check_name": messages::get_rule_name(issue),
        "fingerprint": issue.id,
        "severity": severity,
        "location": {
            "path": issue.file_path.as_deref().unwrap_or("."),
            "lines": { "begin": issue.start_line.unwrap_or(1) },
        },
    })
}
