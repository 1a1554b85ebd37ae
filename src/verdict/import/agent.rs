//! Imports the common agent format: `{"findings": [{file, line, severity, category, message, suggestion}]}`.

use serde_json::Value;

use super::fields::{build_field_error, format_line_range, get_items, get_text};
use super::severity::{derive_verdict, parse_level};
use crate::verdict::{Coverage, Decision, Finding, InvalidVerdict, Verdict};

const APPROVING_DECISIONS: &[&str] = &["approve", "approved", "pass", "passed", "lgtm", "ok", "clean"];

/// Returns whether `report` has this format. A native verdict that lacks a required field must not match, because
/// this format requires fewer fields.
pub fn is_report(report: &Value) -> bool {
    let has_any_key = |value: &Value, keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    let Some(findings) = report["findings"].as_array() else { return false };
    match findings.first() {
        Some(finding) => {
            has_any_key(finding, &["file", "path", "line", "message"])
                && !has_any_key(finding, &["filePath", "lineRange"])
        }
        None if has_any_key(report, &["agentPersona", "confidenceScore"]) => false,
        None => !has_any_key(report, &["verdict"]) || has_any_key(report, &["agent", "reviewer"]),
    }
}

pub fn read_report(report: &Value, file_stem: &str) -> Result<Verdict, InvalidVerdict> {
    let report_confidence = get_confidence(report);
    let items = get_items(&report["findings"]).iter().enumerate();
    let findings = items.map(|(index, item)| read_finding(item, index, report_confidence)).collect::<Result<_, _>>()?;
    let reviewer_name = find_text(report, &["agentPersona", "agent", "reviewer", "persona"]).unwrap_or(file_stem);

    let mut verdict = derive_verdict(reviewer_name, findings);
    verdict.confidence_score = report_confidence.unwrap_or(verdict.confidence_score);
    if let Some(decision) = find_text(report, &["verdict"]).map(str::to_lowercase) {
        let rejects_without_findings = verdict.findings.is_empty() && !APPROVING_DECISIONS.contains(&decision.as_str());
        if decision.contains("human") || rejects_without_findings {
            verdict.verdict = Decision::NeedsHumanElevation;
        }
    }
    if let Some(message) = get_error_message(&report["error"]) {
        verdict.coverage = Some(Coverage { failed: true, concerns: vec![message], ..Coverage::default() });
    }
    Ok(verdict)
}

/// Returns `None` if `error` is null, false, zero or empty.
fn get_error_message(error: &Value) -> Option<String> {
    if matches!(error.to_string().as_str(), "null" | "false" | "0" | "\"\"" | "[]" | "{}") {
        return None;
    }
    let message = get_text(error).or(get_text(&error["message"]));
    Some(message.map_or_else(|| format!("error {error}"), str::to_owned))
}

fn read_finding(item: &Value, index: usize, report_confidence: Option<f64>) -> Result<Finding, InvalidVerdict> {
    let qualify_field = |name: &str| format!("findings[{index}].{name}");
    let Some(level) = get_text(&item["severity"]) else {
        let expected = "a level such as critical, warning or info";
        return Err(build_field_error(&qualify_field("severity"), expected, &item["severity"]));
    };
    let defaults = parse_level(level, &qualify_field("severity"))?;

    let title = find_text(item, &["title"]);
    let message = find_text(item, &["message", "description", "body"]);
    let description = title.into_iter().chain(message).collect::<Vec<_>>().join(": ");
    if description.is_empty() {
        return Err(build_field_error(&qualify_field("message"), "text", &item["message"]));
    }

    let find_string = |keys: &[&str]| find_text(item, keys).map(str::to_owned);
    let start_line = find_value(item, &["line", "start_line", "startLine", "line_start"]);
    let end_line = find_value(item, &["end_line", "endLine", "line_end"]);
    Ok(Finding {
        file_path: find_string(&["file", "path"]).unwrap_or_default(),
        line_range: format_line_range(start_line, end_line),
        rule_id: find_string(&["rule", "ruleId", "rule_id"]).unwrap_or_default(),
        description,
        suggested_fix: find_string(&["suggestion", "fix"]),
        category: find_string(&["category"]),
        cwe: item.get("cwe").map(|cwe| cwe.as_str().map_or_else(|| cwe.to_string(), str::to_owned)),
        confidence: get_confidence(item).or(report_confidence).or(defaults.confidence),
        ..defaults
    })
}

/// Returns the first non-null value among `keys`.
fn find_value<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().map(|key| &object[key]).find(|value| !value.is_null()).unwrap_or(&Value::Null)
}

/// Returns the first non-blank string among `keys`.
fn find_text<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| get_text(&object[key]))
}

fn get_confidence(object: &Value) -> Option<f64> {
    find_value(object, &["confidence", "confidenceScore"]).as_f64().filter(|number| (0.0..=1.0).contains(number))
}
