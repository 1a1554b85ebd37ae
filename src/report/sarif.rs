//! SARIF 2.1.0, with every field that GitHub code scanning requires.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::messages;
use crate::record::{Disposition, Issue, Ruling};
use crate::text;
use crate::verdict::{RelatedLocation, Severity};

const MAX_RESULTS: usize = 25_000;
const MAX_RULE_DESCRIPTION_LENGTH: usize = 1024;
const PATH_ENCODE_SET: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn build_sarif_log(ruling: &Ruling) -> Value {
    let issues: Vec<&Issue> = messages::iter_visible_issues(ruling).take(MAX_RESULTS).collect();
    // `issues` is sorted by severity, so in reverse each rule keeps its most severe issue.
    let issue_by_rule: BTreeMap<&str, &Issue> =
        issues.iter().rev().map(|issue| (messages::get_rule_name(issue), *issue)).collect();
    let rules: Vec<Value> = issue_by_rule.into_iter().map(|(id, issue)| build_rule(id, issue)).collect();
    let warnings: Vec<Value> = messages::iter_concerns(ruling)
        .map(|concern| json!({ "level": "warning", "message": { "text": concern } }))
        .collect();

    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Tribunal",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            } },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": warnings }],
            "results": issues.into_iter().map(build_result).collect::<Vec<_>>(),
            "properties": { "verdict": ruling.get_verdict() },
        }],
    })
}

fn build_rule(id: &str, issue: &Issue) -> Value {
    let cwe_tag = issue.cwe.iter().map(|cwe| format!("external/cwe/{}", cwe.to_lowercase()));
    let mut properties = json!({ "tags": issue.category.iter().cloned().chain(cwe_tag).collect::<Vec<_>>() });
    if issue.category.as_deref() == Some("security") {
        properties["security-severity"] = json!(match issue.severity {
            Severity::Critical => "9.1",
            Severity::Major => "7.0",
            Severity::Minor => "3.0",
        });
    }

    json!({
        "id": id,
        "shortDescription": { "text": text::truncate_text(id, MAX_RULE_DESCRIPTION_LENGTH) },
        "fullDescription": { "text": text::truncate_text(get_message(issue), MAX_RULE_DESCRIPTION_LENGTH) },
        "help": { "text": messages::get_suggested_fix(issue).unwrap_or(get_message(issue)) },
        "properties": properties,
    })
}

fn build_result(issue: &Issue) -> Value {
    let level = match issue.disposition {
        Disposition::Block => "error",
        Disposition::Elevate => "warning",
        Disposition::Note | Disposition::Quiet => "note",
    };
    // Code scanning requires a location in the head revision for every result.
    let (start_line, end_line) = messages::get_head_lines(issue).unwrap_or((1, 1));
    let location = build_physical_location(issue.file_path.as_deref().unwrap_or("."), start_line, end_line);
    let related_locations =
        issue.related_locations.iter().enumerate().map(|(id, related)| build_related_location(id, related));

    let mut result = json!({
        "ruleId": messages::get_rule_name(issue),
        "level": level,
        "message": build_message(get_message(issue)),
        "locations": [{ "physicalLocation": location }],
        "relatedLocations": related_locations.collect::<Vec<_>>(),
        "partialFingerprints": { "primaryLocationLineHash": issue.id },
        "properties": { "score": issue.score, "severity": issue.severity, "raisedBy": messages::format_reviewer_names(issue) },
    });

    // A thread flow needs at least one location, and location ids are unique within a result.
    if let hops @ [_, ..] = issue.get_trace() {
        let build_step = |(index, hop)| json!({ "location": build_related_location(hops.len() + index, hop) });
        let steps: Vec<Value> = hops.iter().enumerate().map(build_step).collect();
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps }] }]);
    }
    result
}

fn build_related_location(id: usize, related: &RelatedLocation) -> Value {
    json!({
        "id": id,
        "physicalLocation": build_physical_location(&related.file_path, related.line, related.line),
        "message": build_message(&related.note),
    })
}

/// Escapes the brackets in `text`, which are link syntax in SARIF, and any backslashes that could cancel the escapes.
fn build_message(text: &str) -> Value {
    if !text.contains(['[', ']']) {
        return json!({ "text": text });
    }
    json!({ "text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") })
}

fn get_message(issue: &Issue) -> &str {
    if issue.description.is_empty() { messages::get_rule_name(issue) } else { &issue.description }
}

fn build_physical_location(path: &str, start_line: u32, end_line: u32) -> Value {
    json!({
        "artifactLocation": { "uri": utf8_percent_encode(path, PATH_ENCODE_SET).to_string() },
        "region": { "startLine": start_line.max(1), "endLine": end_line.max(1) },
    })
}
