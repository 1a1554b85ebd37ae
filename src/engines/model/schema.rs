//! Builds response schemas that every provider accepts, and normalizes responses against them.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// Returns the JSON Schema of `T` in the subset that all providers support: closed objects whose properties are all
/// required, string enums, and no references or bounds.
pub fn build_schema<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    simplify_schema(generator.into_root_schema_for::<T>().as_value())
}

fn simplify_schema(schema: &Value) -> Value {
    let mut simplified = Map::new();

    // schemars emits `oneOf` for an enum whose variants have doc comments.
    if let Some(variants) = schema["oneOf"].as_array() {
        let list_names =
            |variant: &Value| variant["enum"].as_array().cloned().unwrap_or_else(|| vec![variant["const"].clone()]);
        simplified.insert("type".into(), json!("string"));
        simplified.insert("enum".into(), variants.iter().flat_map(list_names).collect());
    }

    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let value = match (keyword.as_str(), value) {
            ("type" | "enum" | "description", _) => value.clone(),
            // The description of the list's field already says what its items are.
            ("items", _) => {
                let mut items = simplify_schema(value);
                items.as_object_mut().and_then(|keywords| keywords.shift_remove("description"));
                items
            }
            ("anyOf", Value::Array(alternatives)) => alternatives.iter().map(simplify_schema).collect(),
            ("properties", Value::Object(properties)) => {
                simplified.insert("required".into(), properties.keys().cloned().collect());
                simplified.insert("additionalProperties".into(), json!(false));
                properties.iter().map(|(name, property)| (name.clone(), simplify_schema(property))).collect()
            }
            _ => continue,
        };
        simplified.insert(keyword.clone(), value);
    }
    simplified.into()
}

/// Returns the structure of `schema`, which is all that constrained decoding needs.
pub fn remove_descriptions(schema: &Value) -> Value {
    match schema {
        // A property that is named `description` is an object.
        Value::Object(fields) => (fields.iter())
            .filter(|(keyword, value)| *keyword != "description" || !value.is_string())
            .map(|(keyword, value)| (keyword.clone(), remove_descriptions(value)))
            .collect(),
        _ => schema.clone(),
    }
}

/// Returns one line for each field of `schema`, with its values and description. Nested fields are indented.
pub fn describe_fields(schema: &Value) -> String {
    let mut output = String::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let is_list = field["items"].is_object();
        let variants: Vec<&str> = field["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let details =
            [if is_list { "[]" } else { "" }, &variants.join("|"), field["description"].as_str().unwrap_or_default()];
        let details: Vec<&str> = details.into_iter().filter(|detail| !detail.is_empty()).collect();
        output += format!("{name}: {}", details.join(" ").replace('\n', " ")).trim_end_matches([':', ' ']);
        output += "\n";
        output.extend(
            describe_fields(if is_list { &field["items"] } else { field }).lines().map(|line| format!("  {line}\n")),
        );
    }
    output
}

/// Rewrites each enum string in `value` to its spelling in `schema`, and applies `mask` to every other string.
pub fn normalize_strings(value: &mut Value, schema: &Value, mask: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) => {
            let mut variants = schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let variant = variants.find(|variant| variant.eq_ignore_ascii_case(text.trim()));
            *text = variant.map_or_else(|| mask(text), str::to_owned);
        }
        Value::Array(items) => {
            for item in items {
                normalize_strings(item, &schema["items"], mask);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                normalize_strings(field, &schema["properties"][name], mask);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(JsonSchema)]
    #[expect(dead_code)]
    struct SampleResponse {
        /// Why.
        reason: Option<String>,
        lines: Vec<u32>,
        kind: SampleKind,
    }

    #[derive(JsonSchema)]
    #[expect(dead_code)]
    enum SampleKind {
        Plain,
        /// Documented.
        Odd,
    }

    #[test]
    fn schemas_are_closed_and_free_of_bounds_references_and_one_of() {
        let properties = json!({
            "reason": {"description": "Why.", "type": ["string", "null"]},
            "lines": {"type": "array", "items": {"type": "integer"}},
            "kind": {"type": "string", "enum": ["Plain", "Odd"]},
        });
        let required = ["reason", "lines", "kind"];
        let expected =
            json!({"type": "object", "required": required, "additionalProperties": false, "properties": properties});
        assert_eq!(build_schema::<SampleResponse>(), expected);
    }

    #[test]
    fn enum_values_take_the_case_of_the_schema() {
        let mut response = json!({"kind": "ODD"});
        normalize_strings(&mut response, &build_schema::<SampleResponse>(), &str::to_owned);
        assert_eq!(response, json!({"kind": "Odd"}));
    }
}
