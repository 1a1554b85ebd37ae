//! Lenient accessors for providers' JSON. A missing or mistyped field gives an empty value.

use serde_json::Value;

use crate::engines::model::tools::ToolCall;

pub fn read_string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Reads a token count, capped at `u32::MAX` so that sums cannot overflow.
pub fn read_count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default().min(u32::MAX.into())
}

pub fn read_array(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Reads a call whose `arguments` are an object or its JSON text. Invalid JSON is passed on for the tool to reject.
pub fn read_tool_call(id: &Value, tool: &Value, arguments: &Value) -> ToolCall {
    let parsed_arguments = arguments.as_str().and_then(|json| serde_json::from_str(json).ok());
    ToolCall {
        id: read_string(id),
        tool: read_string(tool),
        arguments: parsed_arguments.unwrap_or_else(|| arguments.clone()),
    }
}
