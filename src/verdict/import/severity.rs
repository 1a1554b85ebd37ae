//! Maps other tools' severity levels to a severity, a confidence and a decision.

use super::fields::build_field_error;
use crate::verdict::{DEFAULT_CONFIDENCE, Decision, Finding, InvalidVerdict, Severity, Verdict};

/// The confidence that the level `error` implies. A security finding with it elevates.
pub const ERROR_CONFIDENCE: f64 = 0.85;

/// Each severity, the confidence to assume when a tool states none, and the level names that map to both.
const LEVELS: [(Severity, f64, &[&str]); 4] = [
    (Severity::Critical, 0.9, &["critical", "block", "blocker", "blocking", "fatal", "p0"]),
    (Severity::Major, ERROR_CONFIDENCE, &["error", "high", "major", "important", "p1"]),
    (Severity::Major, 0.75, &["warning", "warn", "medium", "moderate", "p2"]),
    (
        Severity::Minor,
        DEFAULT_CONFIDENCE,
        &["info", "minor", "low", "note", "notice", "nit", "suggestion", "style", "hint", "none", "p3"],
    ),
];

/// Returns a finding with only the `severity` and `confidence` that `level` maps to. The error names `field`.
pub fn parse_level(level: &str, field: &str) -> Result<Finding, InvalidVerdict> {
    let contains_level = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(level.trim()));
    let Some(&(severity, confidence, _)) = LEVELS.iter().find(|(_, _, names)| contains_level(names)) else {
        return Err(build_field_error(field, "a level such as critical, error, warning or info", &level.into()));
    };
    Ok(Finding { severity, confidence: Some(confidence), ..Finding::default() })
}

/// Returns a verdict that requests changes if any of `findings` is above MINOR, and approves otherwise.
pub fn derive_verdict(reviewer_name: &str, findings: Vec<Finding>) -> Verdict {
    let requests_changes = findings.iter().any(|finding| finding.severity > Severity::Minor);
    let decision = if requests_changes { Decision::RequestChanges } else { Decision::Approve };
    Verdict::new(reviewer_name, decision, DEFAULT_CONFIDENCE, findings)
}
