//! Lenient accessors for the JSON fields of a report.

use serde_json::Value;

use crate::text;
use crate::verdict::{InvalidVerdict, LineRange};

/// Returns the error for a `field` whose value is `actual`. A null value is reported as missing.
pub fn build_field_error(field: &str, expected: &str, actual: &Value) -> InvalidVerdict {
    if actual.is_null() {
        return InvalidVerdict(format!("`{field}` is missing: expected {expected}"));
    }
    let excerpt = text::truncate_text(&text::mask_secrets(&actual.to_string()), 40);
    InvalidVerdict(format!("`{field}`: expected {expected}, found {excerpt}"))
}

/// Returns the string in `value`, or `None` if it is blank or not a string.
pub fn get_text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

/// Returns the elements of `value`, or an empty slice if it is not an array.
pub fn get_items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Parses `start` and the optional `end`. Each is a number, or a string that may itself be a range.
pub fn parse_line_range(start: &Value, end: &Value) -> Option<LineRange> {
    let parse_bound = |value: &Value| match value {
        Value::String(text) => LineRange::parse(text),
        _ => LineRange::parse(&value.as_f64()?.to_string()),
    };
    let start_range = parse_bound(start)?;
    let end_line = parse_bound(end).map_or(start_range.end, |end_range| end_range.end.max(start_range.end));
    Some(LineRange::new(start_range.start, end_line))
}

/// Returns the range as `L1-L2`, or an empty string if `start` is not a line number.
pub fn format_line_range(start: &Value, end: &Value) -> String {
    parse_line_range(start, end).map(|lines| lines.to_string()).unwrap_or_default()
}
