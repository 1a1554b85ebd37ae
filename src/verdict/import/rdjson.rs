//! Imports reviewdog's rdjson, and rdjsonl, which has one diagnostic on each line.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::classify::{ResultMetadata, classify_finding};
use super::fields::{build_field_error, format_line_range, get_items, get_text, parse_line_range};
use super::severity::{derive_verdict, parse_level};
use crate::verdict::{Coverage, Finding, InvalidVerdict, Mandate, RelatedLocation, Scanner, Verdict, parse_json};

pub fn is_diagnostic(value: &Value) -> bool {
    value["message"].is_string() && value["location"].is_object()
}

pub fn read_report(report: &Value, file_stem: &str) -> Result<Vec<Verdict>, InvalidVerdict> {
    let diagnostics = &report["diagnostics"];
    // Protocol buffers omit an empty list.
    let is_clean = diagnostics.is_null() && get_text(&report["source"]["name"]).is_some();
    if !diagnostics.is_array() && !is_clean {
        return Err(build_field_error("diagnostics", "a JSON array", diagnostics));
    }

    let mut findings_by_tool = FindingsByTool::default();
    for (index, diagnostic) in get_items(diagnostics).iter().enumerate() {
        findings_by_tool.add_diagnostic(diagnostic, report, file_stem, &format!("diagnostics[{index}]."))?;
    }
    if findings_by_tool.0.is_empty() {
        findings_by_tool.0.insert(get_text(&report["source"]["name"]).unwrap_or(file_stem).to_owned(), Vec::new());
    }
    Ok(findings_by_tool.into_verdicts())
}

pub fn read_lines(text: &str, file_stem: &str) -> Result<Vec<Verdict>, InvalidVerdict> {
    let mut findings_by_tool = FindingsByTool::default();
    // Files joined with `cat` keep their byte-order marks.
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}')).enumerate();
    for (index, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let result = parse_json(line)
            .and_then(|diagnostic| findings_by_tool.add_diagnostic(&diagnostic, &Value::Null, file_stem, ""));
        result.map_err(|error| InvalidVerdict(format!("line {}: {}", index + 1, error.0.replace("line 1 ", ""))))?;
    }
    if !findings_by_tool.0.is_empty() {
        return Ok(findings_by_tool.into_verdicts());
    }

    let notice = format!("{file_stem} wrote an empty file, which can mean a clean run or a crash, so it is ignored");
    let coverage = Some(Coverage { notices: vec![notice], ..Coverage::default() });
    Ok(vec![Verdict { confidence_score: 0.0, coverage, ..derive_verdict(file_stem, Vec::new()) }])
}

#[derive(Default)]
struct FindingsByTool(BTreeMap<String, Vec<Finding>>);

impl FindingsByTool {
    fn add_diagnostic(
        &mut self,
        diagnostic: &Value,
        report: &Value,
        file_stem: &str,
        field_prefix: &str,
    ) -> Result<(), InvalidVerdict> {
        let Some(message) = diagnostic["message"].as_str() else {
            return Err(build_field_error(&format!("{field_prefix}message"), "text", &diagnostic["message"]));
        };

        let level = get_level(diagnostic).or(get_level(report)).unwrap_or("warning");
        let location = &diagnostic["location"];
        let range = &location["range"];
        let finding = Finding {
            file_path: get_text(&location["path"]).unwrap_or_default().to_owned(),
            line_range: format_line_range(&range["start"]["line"], &range["end"]["line"]),
            rule_id: get_text(&diagnostic["code"]["value"]).unwrap_or_default().to_owned(),
            description: message.to_owned(),
            related_locations: get_items(&diagnostic["related_locations"])
                .iter()
                .filter_map(read_related_location)
                .collect(),
            ..parse_level(level, &format!("{field_prefix}severity"))?
        };

        let tool_name =
            get_text(&diagnostic["source"]["name"]).or(get_text(&report["source"]["name"])).unwrap_or(file_stem);
        let metadata = ResultMetadata { scanner: Scanner::from_tool_name(tool_name), ..ResultMetadata::default() };
        self.0.entry(tool_name.to_owned()).or_default().push(classify_finding(finding, &metadata));
        Ok(())
    }

    /// Returns one verdict for each tool. The format lists no rules, so a tool's mandate has only the reported ones.
    fn into_verdicts(self) -> Vec<Verdict> {
        let build_verdict = |(tool_name, findings): (String, Vec<Finding>)| {
            let rule_ids: BTreeSet<_> = findings.iter().map(|finding| &finding.rule_id).collect();
            let kinds = rule_ids.into_iter().filter(|id| !id.is_empty()).cloned().collect();
            let mandate = Mandate { kinds: Some(kinds), ..Mandate::default() };
            Verdict { mandate: Some(mandate), ..derive_verdict(&tool_name, findings) }
        };
        self.0.into_iter().map(build_verdict).collect()
    }
}

/// Returns the level in `object["severity"]`. Protocol buffers write an enum as its name or its number.
fn get_level(object: &Value) -> Option<&str> {
    match &object["severity"] {
        Value::String(name) => Some(name.as_str()).filter(|name| !name.is_empty() && *name != "UNKNOWN_SEVERITY"),
        number => ["error", "warning", "info"].get(number.as_u64()?.checked_sub(1)? as usize).copied(),
    }
}

fn read_related_location(related: &Value) -> Option<RelatedLocation> {
    let location = &related["location"];
    Some(RelatedLocation {
        file_path: get_text(&location["path"])?.to_owned(),
        line: parse_line_range(&location["range"]["start"]["line"], &Value::Null)?.start,
        note: get_text(&related["message"]).unwrap_or_default().to_owned(),
    })
}
