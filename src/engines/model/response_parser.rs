//! Parses the text of a model's response. Anything that could qualify or contradict the JSON object is an error.

use std::collections::BTreeSet;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

const CODE_FENCE: &str = "```";

/// The reason that a response is invalid. The repair request quotes the message, so it is part of the prompt.
#[derive(Debug, thiserror::Error)]
pub enum ResponseParseError {
    #[error("its <think> block is not closed")]
    UnclosedReasoning,
    #[error("it holds no JSON object")]
    NoObject,
    #[error("it has text before the JSON object")]
    LeadingText,
    #[error("it is not exactly one valid JSON object: {0}")]
    InvalidJson(serde_json::Error),
    #[error("it has the field `{0}`, which is not in the schema")]
    UnexpectedField(String),
    #[error("{0}")]
    SchemaMismatch(serde_json::Error),
    #[error("it called a tool when it had to answer")]
    UnexpectedToolCall,
}

/// Returns the only JSON object in `response`, which may follow a closed reasoning block and be in one code fence.
pub fn parse_object(response: &str) -> Result<Value, ResponseParseError> {
    let json = strip_code_fence(strip_reasoning(response.trim())?);
    if !json.starts_with('{') {
        return Err(if json.contains('{') { ResponseParseError::LeadingText } else { ResponseParseError::NoObject });
    }
    serde_json::from_str::<UniqueKeys>(json).map_err(ResponseParseError::InvalidJson)?;
    serde_json::from_str(json).map_err(ResponseParseError::InvalidJson)
}

/// Rejects a non-empty top-level field that is in neither `schema` nor `extra_fields`, such as `error`.
pub fn check_fields(object: &Value, schema: &Value, extra_fields: &[&str]) -> Result<(), ResponseParseError> {
    for (name, value) in object.as_object().into_iter().flatten() {
        let is_expected = schema["properties"].get(name).is_some() || extra_fields.contains(&name.as_str());
        let is_empty = value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
        if !is_expected && !is_empty {
            return Err(ResponseParseError::UnexpectedField(name.clone()));
        }
    }
    Ok(())
}

fn strip_reasoning(response: &str) -> Result<&str, ResponseParseError> {
    if response.starts_with("<think>") {
        let (_, content) = response.split_once("</think>").ok_or(ResponseParseError::UnclosedReasoning)?;
        return Ok(content.trim_start());
    }
    if response.starts_with('{') || response.starts_with(CODE_FENCE) {
        return Ok(response);
    }
    // Some chat templates put the opening tag in the prompt, so the response has only the closing tag.
    Ok(response.split_once("\n</think>").map_or(response, |(_, content)| content.trim_start()))
}

fn strip_code_fence(text: &str) -> &str {
    let Some(fenced) = text.strip_prefix(CODE_FENCE).and_then(|rest| rest.strip_suffix(CODE_FENCE)) else {
        return text;
    };
    fenced.trim_start_matches(|character: char| character.is_ascii_alphanumeric()).trim()
}

/// Deserializes from JSON in which no object repeats a key. `Value` would keep the last occurrence silently.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept_scalars {
    ($($method:ident($($scalar:ty)?)),*) => {
        $(fn $method<E: Error>(self $(, _: $scalar)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a JSON value")
    }

    accept_scalars!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Self, A::Error> {
        while elements.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut keys = BTreeSet::new();
        while let Some((key, Self)) = entries.next_entry::<String, Self>()? {
            if let Some(duplicate) = keys.replace(key) {
                return Err(A::Error::custom(format!("duplicate key `{duplicate}`")));
            }
        }
        Ok(self)
    }
}
