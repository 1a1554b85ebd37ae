//! Imports SARIF 2.1.0. Each run becomes one verdict.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::classify::{ResultMetadata, classify_finding};
use super::fields::{build_field_error, format_line_range, get_items, get_text, parse_line_range};
use super::severity::{derive_verdict, parse_level};
use crate::text;
use crate::verdict::paths::normalize_path;
use crate::verdict::{Coverage, Finding, InvalidVerdict, Mandate, RelatedLocation, Scanner, Verdict, parse_cwe_number};

const MAX_RELATED_LOCATIONS: usize = 10;
/// Bounds the resolution of `uriBaseId` references, which may form a cycle.
const MAX_URI_BASE_DEPTH: usize = 8;
/// Any other `kind` counts as `fail`, so that a misspelled one cannot drop a result.
const NON_FAILURE_KINDS: [&str; 5] = ["pass", "notApplicable", "informational", "open", "review"];

pub fn read_report(report: &Value, file_stem: &str) -> Result<Vec<Verdict>, InvalidVerdict> {
    if !get_text(&report["version"]).is_some_and(|version| version.starts_with("2.1")) {
        return Err(build_field_error("version", "SARIF 2.1.0", &report["version"]));
    }
    if get_items(&report["runs"]).is_empty() {
        return Err(build_field_error("runs", "at least one run", &report["runs"]));
    }

    // A ruling saved in the results directory must not count as a vote for its own issues.
    let runs =
        get_items(&report["runs"]).iter().enumerate().filter(|(_, run)| run["tool"]["driver"]["name"] != "Tribunal");
    runs.map(|(index, run)| SarifRun::new(run, file_stem).read_verdict(index)).collect()
}

struct SarifRun<'a> {
    json: &'a Value,
    rules: FxHashMap<&'a str, &'a Value>,
    tool_name: &'a str,
    scanner: Option<&'static Scanner>,
}

impl<'a> SarifRun<'a> {
    fn new(json: &'a Value, file_stem: &'a str) -> Self {
        let components = get_items(&json["tool"]["extensions"]).iter().chain([&json["tool"]["driver"]]);
        let rules = components.flat_map(|component| get_items(&component["rules"]));
        let rules = rules.filter_map(|rule| Some((get_text(&rule["id"])?, rule))).collect();
        let tool_name = get_text(&json["tool"]["driver"]["name"]).unwrap_or(file_stem);
        Self { json, rules, tool_name, scanner: Scanner::from_tool_name(tool_name) }
    }

    fn read_verdict(&self, run_index: usize) -> Result<Verdict, InvalidVerdict> {
        let results = &self.json["results"];
        if !results.is_array() && !results.is_null() {
            return Err(build_field_error(&format!("runs[{run_index}].results"), "a JSON array", results));
        }

        let mut findings = Vec::new();
        for (index, result) in get_items(results).iter().enumerate().filter(|(_, result)| is_active_failure(result)) {
            findings.push(self.read_finding(result, &format!("runs[{run_index}].results[{index}]"))?);
        }

        let rule_cwes = self.rules.values().flat_map(|rule| list_cwes(rule));
        let kinds: BTreeSet<String> = self.rules.keys().map(|id| id.to_string()).chain(rule_cwes).collect();
        Ok(Verdict {
            mandate: Some(Mandate { kinds: Some(kinds.into_iter().collect()), ..Mandate::default() }),
            coverage: self.read_coverage(),
            ..derive_verdict(self.tool_name, findings)
        })
    }

    /// Returns the files that the run lists and the errors that it reports, or `None` when it has neither.
    fn read_coverage(&self) -> Option<Coverage> {
        let invocations = get_items(&self.json["invocations"]);
        let list_notifications = |invocation: &'a Value| {
            ["toolExecutionNotifications", "toolConfigurationNotifications"].map(|list| get_items(&invocation[list]))
        };
        let notifications = invocations.iter().flat_map(list_notifications).flatten();
        let errors: Vec<&Value> = notifications.filter(|notification| notification["level"] == "error").collect();
        let describe_error = |error: &&Value| {
            let prefix =
                self.resolve_location_path(&error["locations"][0]).map(|path| format!("{path}: ")).unwrap_or_default();
            prefix + &text::truncate_text(get_text(&error["message"]["text"]).unwrap_or("an error"), 200)
        };
        let error_summary = text::format_truncated_list(&errors.iter().map(describe_error).collect::<Vec<_>>(), 3);

        // The standard requires a tool that could not start to omit `results`.
        let has_failed =
            |invocation: &Value| !matches!(invocation["executionSuccessful"], Value::Null | Value::Bool(true));
        if self.json["results"].is_null() || invocations.iter().any(has_failed) {
            let reason =
                if errors.is_empty() { "its report says that the run did not finish".into() } else { error_summary };
            return Some(Coverage { failed: true, concerns: vec![reason], ..Coverage::default() });
        }

        let unparsed_paths = errors.iter().filter_map(|error| self.resolve_location_path(&error["locations"][0]));
        let notice = (!errors.is_empty()).then(|| format!("{} reports {error_summary}", self.tool_name));
        let coverage = Coverage {
            reviewed: self.list_scanned_paths(),
            unparsed: unparsed_paths.map(|path| normalize_path(&path)).collect(),
            notices: notice.into_iter().collect(),
            ..Coverage::default()
        };
        (coverage != Coverage::default()).then_some(coverage)
    }

    /// Returns the run's `artifacts`, and the files for which Bandit gives metrics.
    fn list_scanned_paths(&self) -> Vec<String> {
        let artifacts = get_items(&self.json["artifacts"]).iter();
        let artifact_paths = artifacts.filter_map(|artifact| self.resolve_artifact_path(&artifact["location"]));
        let metrics = self.json["properties"]["metrics"].as_object().into_iter().flatten();
        let file_metrics = metrics.filter(|(key, counts)| *key != "_totals" && counts["loc"].is_number());
        let metric_paths = file_metrics.map(|(path, _)| path.clone());
        artifact_paths.chain(metric_paths).map(|path| normalize_path(&path)).collect()
    }

    /// Converts `result`. Errors name its JSON path, `field_path`.
    fn read_finding(&self, result: &Value, field_path: &str) -> Result<Finding, InvalidVerdict> {
        let rule = self.find_rule(result);
        let properties = [&result["properties"], &rule["properties"]];
        let score = properties.iter().find_map(|properties| parse_number(&properties["security-severity"]));
        let defaults = parse_level(select_level(result, rule, score), &format!("{field_path}.level"))?;
        let Some(description) = format_message(&result["message"], rule) else {
            return Err(build_field_error(&format!("{field_path}.message.text"), "text", &Value::Null));
        };

        let region = &result["locations"][0]["physicalLocation"]["region"];
        let trace = self.read_trace(result);
        let finding = Finding {
            file_path: self.resolve_location_path(&result["locations"][0]).unwrap_or_default(),
            line_range: format_line_range(&region["startLine"], &region["endLine"]),
            rule_id: get_text(&result["ruleId"]).or(get_text(&rule["id"])).unwrap_or_default().to_owned(),
            description,
            suggested_fix: get_text(&result["fixes"][0]["description"]["text"]).map(str::to_owned),
            cwe: list_cwes(result).chain(list_cwes(rule)).next(),
            confidence: defaults.confidence.map(|confidence| confidence.min(get_max_confidence(result, rule))),
            is_trace: !trace.is_empty(),
            related_locations: if trace.is_empty() { self.list_related_locations(result) } else { trace },
            ..defaults
        };

        let metadata = ResultMetadata {
            scanner: self.scanner,
            tags: list_tags(rule).chain(list_tags(result)).collect(),
            rule_titles: [&rule["name"], &rule["shortDescription"]["text"]].into_iter().filter_map(get_text).collect(),
            snippet: get_text(&region["snippet"]["text"]),
            has_security_score: score.is_some(),
            has_constant_level: self.tool_name.eq_ignore_ascii_case("osv-scanner"),
        };
        Ok(classify_finding(finding, &metadata))
    }

    fn find_rule(&self, result: &Value) -> &'a Value {
        let find_by_index = || {
            let tool = &self.json["tool"];
            let extension = result["rule"]["toolComponent"]["index"].as_u64();
            let component = extension.map_or(&tool["driver"], |index| &tool["extensions"][index as usize]);
            component["rules"].get(result["ruleIndex"].as_u64().or(result["rule"]["index"].as_u64())? as usize)
        };
        let id = get_text(&result["ruleId"]).or(get_text(&result["rule"]["id"]));
        id.and_then(|id| self.rules.get(id).copied()).or_else(find_by_index).unwrap_or(&Value::Null)
    }

    /// Returns the steps of the first code flow in `result`, except those without a file and a line.
    fn read_trace(&self, result: &Value) -> Vec<RelatedLocation> {
        let read_step = |step: &Value| {
            self.read_related_location(&step["location"]).or_else(|| {
                let shared_step = &self.json["threadFlowLocations"][step["index"].as_u64()? as usize];
                self.read_related_location(&shared_step["location"])
            })
        };
        get_items(&result["codeFlows"][0]["threadFlows"][0]["locations"]).iter().filter_map(read_step).collect()
    }

    fn list_related_locations(&self, result: &Value) -> Vec<RelatedLocation> {
        let locations = get_items(&result["relatedLocations"]).iter();
        locations.filter_map(|location| self.read_related_location(location)).take(MAX_RELATED_LOCATIONS).collect()
    }

    fn read_related_location(&self, location: &Value) -> Option<RelatedLocation> {
        Some(RelatedLocation {
            file_path: self.resolve_location_path(location)?,
            line: parse_line_range(&location["physicalLocation"]["region"]["startLine"], &Value::Null)?.start,
            note: get_text(&location["message"]["text"]).unwrap_or_default().to_owned(),
        })
    }

    fn resolve_location_path(&self, location: &Value) -> Option<String> {
        self.resolve_artifact_path(&location["physicalLocation"]["artifactLocation"])
    }

    fn resolve_artifact_path<'b>(&'b self, mut artifact: &'b Value) -> Option<String> {
        if artifact["uri"].is_null() {
            artifact = &self.json["artifacts"][artifact["index"].as_u64()? as usize]["location"];
        }

        let mut uri = get_text(&artifact["uri"])?.to_owned();
        for _ in 0..MAX_URI_BASE_DEPTH {
            let Some(id) = get_text(&artifact["uriBaseId"]).filter(|_| !uri.starts_with("file:")) else { break };
            artifact = &self.json["originalUriBaseIds"][id];
            uri.insert_str(0, get_text(&artifact["uri"]).unwrap_or_default());
        }

        let path = uri.strip_prefix("file://").or(uri.strip_prefix("file:")).unwrap_or(&uri);
        Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
    }
}

/// Returns whether `result` is a failure that is still present and not suppressed.
fn is_active_failure(result: &Value) -> bool {
    let is_accepted = |suppression: &Value| get_text(&suppression["status"]).is_none_or(|status| status == "accepted");
    get_text(&result["kind"]).is_none_or(|kind| !NON_FAILURE_KINDS.contains(&kind))
        && result["baselineState"] != "absent"
        && !get_items(&result["suppressions"]).iter().any(is_accepted)
}

/// Returns the level that GitHub's scale gives `security_score`, or else the level of `result` or `rule`.
fn select_level<'a>(result: &'a Value, rule: &'a Value, security_score: Option<f64>) -> &'a str {
    match security_score.filter(|score| *score > 0.0) {
        Some(9.0..) => "critical",
        Some(7.0..) => "high",
        Some(4.0..) => "medium",
        Some(_) => "low",
        None => get_text(&result["level"]).or(get_text(&rule["defaultConfiguration"]["level"])).unwrap_or("warning"),
    }
}

/// Returns the text of `message`, with each `{index}` placeholder replaced by its argument.
fn format_message(message: &Value, rule: &Value) -> Option<String> {
    let template = get_text(&message["text"])
        .or_else(|| get_text(&rule["messageStrings"][get_text(&message["id"])?]["text"]))
        .or(get_text(&message["markdown"]))
        .or(get_text(&rule["shortDescription"]["text"]))?;
    let get_argument = |index: &str| message["arguments"][index.parse::<usize>().ok()?].as_str();

    let mut segments = template.split('{');
    let mut text = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        let substitution = segment.split_once('}').and_then(|(index, suffix)| Some([get_argument(index)?, suffix]));
        text.extend(substitution.unwrap_or(["{", segment]));
    }
    Some(text)
}

fn list_tags(object: &Value) -> impl Iterator<Item = &str> {
    get_items(&object["properties"]["tags"]).iter().filter_map(get_text)
}

/// Returns the CWEs of a rule or result, which tools give as a tag, a property or a taxonomy reference.
fn list_cwes(object: &Value) -> impl Iterator<Item = String> {
    let property = &object["properties"]["cwe"];
    let cwe_tags = list_tags(object).filter(|tag| tag.to_lowercase().contains("cwe"));
    let targets = get_items(&object["relationships"])
        .iter()
        .map(|relationship| &relationship["target"])
        .chain(get_items(&object["taxa"]));
    let taxonomy_ids = targets.filter(|target| target["toolComponent"]["name"] == "CWE").map(|target| &target["id"]);
    let names = cwe_tags.chain(get_items(property).iter().chain([property]).chain(taxonomy_ids).filter_map(get_text));
    names.filter_map(parse_cwe_number).map(|number| format!("CWE-{number}"))
}

/// Returns the upper bound on a finding's confidence. Semgrep sets every rule's `precision` to very high
/// and gives the real value in a tag. Bandit uses the `issue_confidence` property.
fn get_max_confidence(result: &Value, rule: &Value) -> f64 {
    let precision = get_text(&result["properties"]["issue_confidence"])
        .or_else(|| list_tags(rule).find_map(|tag| tag.strip_suffix(" CONFIDENCE")))
        .or(get_text(&rule["properties"]["precision"]));
    match precision.map(str::to_lowercase).as_deref() {
        Some("low") => 0.6,
        Some("medium") => 0.83,
        _ => 1.0,
    }
}

fn parse_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}
