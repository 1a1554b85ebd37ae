//! Parses JSON that may be wrapped in a Markdown code fence, and rejects ambiguous input.

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::InvalidVerdict;

/// Parses the single JSON value in `text`, which is either bare or in a Markdown code fence.
pub fn parse_json(text: &str) -> Result<Value, InvalidVerdict> {
    if text.trim().is_empty() {
        return Err(InvalidVerdict("the file is empty: expected a JSON object".into()));
    }
    match serde_json::from_str::<UniqueKeyValue>(strip_code_fence(text)?) {
        Ok(value) => Ok(value.0),
        Err(error) if error.is_data() => Err(InvalidVerdict(error.to_string())),
        Err(error) => Err(InvalidVerdict(format!("expected JSON: {error}"))),
    }
}

/// Returns the content of the only fenced block in `text`, or all of `text` if it has no fence.
fn strip_code_fence(text: &str) -> Result<&str, InvalidVerdict> {
    // A JSON string cannot contain a line break, so a line that starts with a fence is never inside one.
    let mut fences = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence)) {
            fences.push(offset..offset + line.len());
        }
        offset += line.len();
    }

    let has_findings_key = |prose: &str| prose.contains("\"findings\"");
    match fences.as_slice() {
        [] => Ok(text),
        [open, close] if !has_findings_key(&text[..open.start]) && !has_findings_key(&text[close.end..]) => {
            Ok(&text[open.end..close.start])
        }
        [_] => Err(InvalidVerdict("a Markdown fence is not closed: expected one whole block of JSON".into())),
        _ => Err(InvalidVerdict("ambiguous: expected one block of JSON, found more than one block".into())),
    }
}

/// A JSON value without duplicate object keys. Parsers disagree on which duplicate applies.
struct UniqueKeyValue(Value);

impl<'de> Deserialize<'de> for UniqueKeyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UniqueKeyVisitor).map(Self)
    }
}

struct UniqueKeyVisitor;

macro_rules! impl_scalar_visits {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        })*
    };
}

impl<'de> Visitor<'de> for UniqueKeyVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("JSON")
    }

    impl_scalar_visits!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut array = Vec::new();
        while let Some(UniqueKeyValue(item)) = items.next_element()? {
            array.push(item);
        }
        Ok(Value::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some((key, UniqueKeyValue(value))) = entries.next_entry::<String, _>()? {
            if object.contains_key(&key) {
                return Err(A::Error::custom(format!("ambiguous: expected `{key}` once, found it again")));
            }
            object.insert(key, value);
        }
        Ok(Value::Object(object))
    }
}
