//! The published JSON schema of a verdict, and validation against it.

use std::sync::LazyLock;

use jsonschema::error::{TypeKind, ValidationErrorKind};
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use super::{InvalidVerdict, Verdict};
use crate::text;

/// Returns the published JSON schema of a verdict.
pub fn build_schema() -> Value {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    generator.into_root_schema_for::<Verdict>().to_value()
}

static VALIDATOR: LazyLock<Validator> =
    LazyLock::new(|| jsonschema::draft7::new(&build_schema()).expect("the generated schema is valid"));

/// Validates `verdict` against the schema. The error describes up to three violations.
pub fn validate_verdict(verdict: &Value) -> Result<(), InvalidVerdict> {
    if VALIDATOR.is_valid(verdict) {
        return Ok(());
    }
    let violations: Vec<String> = VALIDATOR.iter_errors(verdict).map(|error| describe_violation(&error)).collect();
    Err(InvalidVerdict(text::format_truncated_list(&violations, 3)))
}

/// Removes each optional field that violates the schema, because its writer gave the name another meaning.
pub(super) fn remove_incompatible_fields(verdict: &mut Value) {
    const REQUIRED_VERDICT_FIELDS: [&str; 4] = ["agentPersona", "verdict", "confidenceScore", "findings"];
    const REQUIRED_FINDING_FIELDS: [&str; 5] = ["filePath", "lineRange", "severity", "ruleId", "description"];
    const GATING_COVERAGE_FIELDS: [&str; 3] = ["failed", "unreviewed", "concerns"];

    let pointers: Vec<String> = VALIDATOR.iter_errors(verdict).map(|error| error.instance_path().to_string()).collect();
    let has_gating_coverage = GATING_COVERAGE_FIELDS.iter().any(|key| verdict["coverage"].get(key).is_some());
    for pointer in pointers {
        let segments: Vec<&str> = pointer.split('/').skip(1).collect();
        let (parent_pointer, field) = match segments[..] {
            ["findings", index, field, ..] if !REQUIRED_FINDING_FIELDS.contains(&field) => {
                (format!("/findings/{index}"), field)
            }
            ["coverage", ..] if has_gating_coverage => continue,
            [field, ..] if !REQUIRED_VERDICT_FIELDS.contains(&field) => (String::new(), field),
            _ => continue,
        };
        if let Some(object) = verdict.pointer_mut(&parent_pointer).and_then(Value::as_object_mut) {
            object.remove(field);
        }
    }
}

fn describe_violation(error: &ValidationError<'_>) -> String {
    let mut field = String::new();
    for segment in error.instance_path().to_string().split('/').skip(1) {
        field += &if segment.parse::<usize>().is_ok() { format!("[{segment}]") } else { format!(".{segment}") };
    }

    let expected = match error.kind() {
        ValidationErrorKind::Required { property } => {
            let name = format!("{field}.{}", property.as_str().unwrap_or_default());
            return format!("`{}` is missing", &name[1..]);
        }
        ValidationErrorKind::Enum { options } => {
            let options = options.as_array().into_iter().flatten();
            format!("one of {}", options.filter_map(Value::as_str).collect::<Vec<_>>().join(", "))
        }
        ValidationErrorKind::Type { kind: TypeKind::Single(kind) } => format!("a JSON {kind}"),
        ValidationErrorKind::Minimum { .. } | ValidationErrorKind::Maximum { .. } if field.contains("confidence") => {
            "a number from 0 to 1".into()
        }
        _ => "a value that matches the verdict schema".into(),
    };

    let actual = text::truncate_text(&text::mask_secrets(&error.instance().to_string()), 40);
    match field.strip_prefix('.') {
        Some(field) => format!("`{field}`: expected {expected}, found {actual}"),
        None => format!("expected {expected}, found {actual}"),
    }
}
