//! Detects the format of a verdict file, parses it and normalizes its values.

use serde_json::Value;

use super::import::{agent, rdjson, sarif, secrets};
use super::paths::normalize_path;
use super::schema::{remove_incompatible_fields, validate_verdict};
use super::{Coverage, Finding, InvalidVerdict, Usage, Verdict, parse_json};
use crate::text;

/// Parses `bytes` into one verdict, or into one for each tool in a scanner's report.
pub fn parse_verdicts(file_name: &str, bytes: &[u8]) -> Result<Vec<Verdict>, InvalidVerdict> {
    let text = text::decode_text(bytes);
    let mut verdicts = parse_any_format(file_name, &text)?;
    verdicts.iter_mut().for_each(normalize_verdict);
    Ok(verdicts)
}

fn normalize_verdict(verdict: &mut Verdict) {
    if verdict.run_stamp.is_some() {
        // An audit writes paths as git stores them, where a backslash or a leading space is part of the name.
        verdict.findings.iter_mut().for_each(Finding::normalize_except_path);
        return;
    }
    verdict.findings.iter_mut().for_each(Finding::normalize);
    for path in verdict.coverage.iter_mut().flat_map(|coverage| &mut coverage.reviewed) {
        *path = normalize_path(path);
    }
}

/// Detects the format from `text`. The stem of `file_name` is the default reviewer name.
fn parse_any_format(file_name: &str, text: &str) -> Result<Vec<Verdict>, InvalidVerdict> {
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    let has_extension = |expected: &str| extension.eq_ignore_ascii_case(expected);
    let matches_first_line = |predicate: fn(&Value) -> bool| {
        let first_line = text.trim_start().lines().next().unwrap_or_default();
        parse_json(first_line).is_ok_and(|value| predicate(&value))
    };

    let report = match parse_json(text) {
        Ok(report) => report,
        Err(_) if has_extension("rdjsonl") || matches_first_line(rdjson::is_diagnostic) => {
            return rdjson::read_lines(text, stem);
        }
        Err(_) if matches_first_line(secrets::is_trufflehog_result) => {
            return Ok(vec![secrets::read_trufflehog(text)?]);
        }
        Err(error) => return Err(error),
    };

    let has_key = |key: &str| report.get(key).is_some();
    if agent::is_report(&report) {
        Ok(vec![agent::read_report(&report, stem)?])
    } else if ["agentPersona", "verdict", "confidenceScore", "findings"].into_iter().any(has_key) {
        Ok(vec![parse_native_verdict(report)?])
    } else if has_key("runs") || has_extension("sarif") {
        sarif::read_report(&report, stem)
    } else if has_key("diagnostics") || has_extension("rdjson") {
        rdjson::read_report(&report, stem)
    } else if rdjson::is_diagnostic(&report) || has_extension("rdjsonl") {
        rdjson::read_lines(&report.to_string(), stem)
    } else if secrets::is_detect_secrets_report(&report) {
        Ok(vec![secrets::read_detect_secrets(&report)?])
    } else if secrets::is_trufflehog_result(&report) {
        Ok(vec![secrets::read_trufflehog(&report.to_string())?])
    } else {
        Err(InvalidVerdict("expected a verdict with `agentPersona`, SARIF, rdjson or an object with `findings`".into()))
    }
}

/// Parses `value` as a finding in a verdict. `filePath`, `lineRange` and `ruleId` are optional.
pub fn read_finding(mut value: Value) -> Result<Finding, InvalidVerdict> {
    if let Some(fields) = value.as_object_mut() {
        for name in ["filePath", "lineRange", "ruleId"] {
            fields.entry(name).or_insert_with(|| "".into());
        }
    }

    let mut wrapper = serde_json::json!({"agentPersona": "", "verdict": "APPROVE", "confidenceScore": 1});
    wrapper["findings"] = Value::Array(vec![value]);
    let mut verdict =
        parse_native_verdict(wrapper).map_err(|error| InvalidVerdict(error.0.replace("findings[0].", "")))?;

    let mut finding = verdict.findings.remove(0);
    finding.normalize();
    Ok(finding)
}

/// Parses a verdict in Tribunal's own format.
fn parse_native_verdict(mut value: Value) -> Result<Verdict, InvalidVerdict> {
    normalize_enum_field(&mut value, "verdict");
    for finding in value.get_mut("findings").and_then(Value::as_array_mut).into_iter().flatten() {
        normalize_enum_field(finding, "severity");
        for field in ["lineRange", "cwe"] {
            if let Some(number) = finding.get_mut(field).filter(|number| number.is_u64()) {
                *number = number.to_string().into();
            }
        }
    }

    // An audit wrote a stamped verdict, so ignoring its malformed `coverage` could hide a failure.
    let is_stamped = value.pointer("/runStamp/roster").is_some();
    if validate_verdict(&value).is_err() {
        if !is_stamped {
            remove_incompatible_fields(&mut value);
        }
        validate_verdict(&value)?;
    }

    let mut verdict: Verdict = serde_json::from_value(value).map_err(|error| InvalidVerdict(error.to_string()))?;
    if !is_stamped {
        // An object with only unknown keys deserializes to the default value.
        verdict.coverage.take_if(|coverage| *coverage == Coverage::default());
        verdict.usage.take_if(|usage| *usage == Usage::default());
    }
    Ok(verdict)
}

/// Converts the string in `object[field]` to SCREAMING_SNAKE_CASE.
fn normalize_enum_field(object: &mut Value, field: &str) {
    if let Some(Value::String(variant)) = object.get_mut(field) {
        *variant = variant.trim().to_uppercase().replace([' ', '-'], "_");
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn build_valid_verdict() -> Value {
        json!({"agentPersona": "Security", "verdict": "REQUEST_CHANGES", "confidenceScore": 0.9, "findings": [{
            "filePath": "src/a.py", "lineRange": "L42-L42", "severity": "CRITICAL", "ruleId": "sql",
            "description": "Use\n```\nparameters\n```"}]})
    }

    fn parse_with_field(pointer: &str, key: &str, value: Value) -> Result<Vec<Verdict>, InvalidVerdict> {
        let mut verdict = build_valid_verdict();
        verdict.pointer_mut(pointer).unwrap()[key] = value;
        parse_verdicts("a.json", verdict.to_string().as_bytes())
    }

    #[test]
    fn encoding_and_spelling_variants_parse_to_the_same_verdict() {
        let text = format!("{:#}", build_valid_verdict());
        let expected = parse_verdicts("a.json", text.as_bytes()).unwrap();
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let fenced = format!("My verdict:\r\n```json\r\n{}\r\n```\r\n", text.replace('\n', "\r\n"));
        for bytes in [utf16, format!("\u{feff}{text}").into_bytes(), fenced.into_bytes()] {
            assert_eq!(parse_verdicts("a.json", &bytes).unwrap(), expected);
        }
        for (pointer, key, value) in [
            ("", "verdict", json!("Request changes")),
            ("", "usage", json!("12 tokens")),
            ("", "usage", json!({"prompt_tokens": 12})),
            ("", "engine", json!("x")),
            ("", "coverage", json!(0.8)),
            ("", "mandate", json!(null)),
            ("/findings/0", "severity", json!("critical")),
            ("/findings/0", "lineRange", json!(42)),
            ("/findings/0", "lineRange", json!("L42–L42")),
            ("/findings/0", "filePath", json!(".\\src\\a.py")),
            ("/findings/0", "filePath", json!("./src/a.py")),
            ("/findings/0", "confidence", json!("high")),
            ("/findings/0", "relatedPlaces", json!(null)),
            ("/findings/0", "reproduction", json!("Send a quote")),
        ] {
            assert_eq!(parse_with_field(pointer, key, value).unwrap(), expected, "{key}");
        }
    }

    #[test]
    fn error_names_the_field_and_the_expected_value() {
        let get_error_message = |pointer, key, value| parse_with_field(pointer, key, value).unwrap_err().0;
        assert_eq!(
            get_error_message("/findings/0", "severity", json!("huge")),
            "`findings[0].severity`: expected one of MINOR, MAJOR, CRITICAL, found \"HUGE\""
        );
        assert_eq!(
            get_error_message("", "confidenceScore", json!(94)),
            "`confidenceScore`: expected a number from 0 to 1, found 94"
        );
        assert!(get_error_message("", "findings", json!([{}])).starts_with("`findings[0].filePath` is missing"));
    }

    #[test]
    fn rejects_ambiguous_input() {
        let duplicate_key = build_valid_verdict().to_string().replacen('{', "{\"verdict\": \"APPROVE\",", 1);
        let two_blocks = format!("```json\n{0}\n```\n```json\n{0}\n```", build_valid_verdict());
        let json_outside_block = format!("{0}\n```json\n{0}\n```", build_valid_verdict());
        for text in [duplicate_key, two_blocks, json_outside_block] {
            assert!(parse_verdicts("a.json", text.as_bytes()).unwrap_err().0.starts_with("ambiguous"), "{text}");
        }
    }

    #[test]
    fn rejects_malformed_coverage_in_a_stamped_verdict() {
        let mut verdict = build_valid_verdict();
        verdict["runStamp"] = json!({"roster": "r", "seat": "s"});
        verdict["coverage"] = json!({"failed": "yes"});
        assert!(parse_verdicts("a.json", verdict.to_string().as_bytes()).unwrap_err().0.contains("coverage"));
    }
}
