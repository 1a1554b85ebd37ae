//! Parses JSON and YAML files into one value type.

use serde_json::Value;

/// Parses `text` as JSON if `path` ends in `.json`, and as YAML otherwise. The error is a single line.
pub fn parse_document(path: &str, text: &str) -> Result<Value, String> {
    let parsed = if path.ends_with(".json") {
        serde_json::from_str(text).map_err(|error| error.to_string())
    } else {
        serde_saphyr::from_str_with_options(text, build_yaml_options()).map_err(|error| error.to_string())
    };
    parsed.map_err(|error| error.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned())
}

/// Raises the parser's limits for large generated files, and parses `no` and `on` as strings.
fn build_yaml_options() -> serde_saphyr::Options {
    serde_saphyr::options! {
        strict_booleans: true,
        budget: serde_saphyr::budget! { max_nodes: 2_000_000, max_events: 8_000_000, max_depth: 128 },
    }
}

/// Yields the entries of `value`, or nothing if it is not an object.
pub fn iter_object_entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Returns the items of `value`, or an empty slice if it is not an array.
pub fn get_array_items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
