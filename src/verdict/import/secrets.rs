//! The JSON reports of detect-secrets and TruffleHog. No field that holds a credential is copied.

use serde_json::Value;

use super::fields::{build_field_error, format_line_range, get_items, get_text};
use super::severity::{derive_verdict, parse_level};
use crate::verdict::{CREDENTIAL_CWE, Finding, InvalidVerdict, Mandate, Verdict, parse_json};

pub fn is_detect_secrets_report(report: &Value) -> bool {
    report["plugins_used"].is_array()
}

pub fn is_trufflehog_result(result: &Value) -> bool {
    result["DetectorName"].is_string()
}

pub fn read_detect_secrets(report: &Value) -> Result<Verdict, InvalidVerdict> {
    let Some(results_by_path) = report["results"].as_object() else {
        return Err(build_field_error("results", "a JSON object", &Value::Null));
    };
    let mut findings = Vec::new();
    for (path, results) in results_by_path {
        // `detect-secrets audit` sets `is_secret` to false on a false positive.
        for result in get_items(results).iter().filter(|result| result["is_secret"] != false) {
            let detector = get_text(&result["type"]).unwrap_or("Secret");
            findings.push(build_finding(detector, path, &result["line_number"], result["is_verified"] == true)?);
        }
    }
    Ok(build_verdict("detect-secrets", findings))
}

/// Reads the output of `trufflehog --json`: one result a line.
pub fn read_trufflehog(text: &str) -> Result<Verdict, InvalidVerdict> {
    let mut findings = Vec::new();
    for (line_number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let result = parse_json(line).ok().filter(is_trufflehog_result);
        let result =
            result.ok_or_else(|| InvalidVerdict(format!("line {line_number}: expected a TruffleHog result")))?;
        // The only key of `Data` is the source type, such as `Git` or `Filesystem`.
        let sources = result["SourceMetadata"]["Data"].as_object();
        let source = sources.and_then(|sources| sources.values().next()).unwrap_or(&Value::Null);
        let detector = get_text(&result["DetectorName"]).unwrap_or("Secret");
        let path = get_text(&source["file"]).unwrap_or_default();
        findings.push(build_finding(detector, path, &source["line"], result["Verified"] == true)?);
    }
    Ok(build_verdict("TruffleHog", findings))
}

fn build_finding(detector: &str, path: &str, line: &Value, is_verified: bool) -> Result<Finding, InvalidVerdict> {
    let (level, status) = if is_verified { ("critical", "verified") } else { ("error", "possible") };
    Ok(Finding {
        file_path: path.to_owned(),
        line_range: format_line_range(line, &Value::Null),
        rule_id: detector.to_owned(),
        description: format!("The file contains a {status} credential ({detector})."),
        category: Some("security".into()),
        cwe: Some(CREDENTIAL_CWE.into()),
        ..parse_level(level, "level")?
    })
}

fn build_verdict(tool_name: &str, findings: Vec<Finding>) -> Verdict {
    let mandate = Mandate { kinds: Some(vec![CREDENTIAL_CWE.into()]), ..Mandate::default() };
    Verdict { mandate: Some(mandate), ..derive_verdict(tool_name, findings) }
}
