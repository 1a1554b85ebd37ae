//! Google's Gemini API.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::{read_array, read_count, read_string, read_tool_call};
use super::protocol::{Completion, CompletionRequest, DEFAULT_MAX_OUTPUT_TOKENS, HistoryEntry, ProviderApi};
use crate::engines::model::ModelError;
use crate::engines::model::budget::TokenUsage;
use crate::engines::model::environment::{read_env, require_env};
use crate::engines::model::tools::{ToolCall, ToolDefinition};

/// The characters of a model name that are percent-encoded in the request path.
const PATH_ENCODE_SET: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub struct GenerateContentApi;

impl ProviderApi for GenerateContentApi {
    fn get_base_url(&self) -> Result<String, ModelError> {
        Ok(read_env("GOOGLE_GEMINI_BASE_URL").unwrap_or_else(|| "https://generativelanguage.googleapis.com".into()))
    }

    fn get_headers(&self) -> Result<Vec<(&'static str, String)>, ModelError> {
        let key = require_env("GEMINI_API_KEY").or_else(|error| read_env("GOOGLE_API_KEY").ok_or(error))?;
        Ok(vec![("x-goog-api-key", key)])
    }

    fn encode_request(&self, request: &CompletionRequest<'_>) -> (String, Value) {
        let mut body = json!({
            "systemInstruction": {"parts": [{"text": request.system}]},
            "contents": encode_contents(request),
            "generationConfig": {
                "responseMimeType": "application/json",
                "responseJsonSchema": request.schema,
                "maxOutputTokens": request.max_output_tokens.unwrap_or(DEFAULT_MAX_OUTPUT_TOKENS),
            },
        });

        if !request.tools.is_empty() {
            let declarations: Value = request.tools.iter().map(encode_tool).collect();
            body["tools"] = json!([{"functionDeclarations": declarations}]);
            if !request.allow_tool_calls {
                body["toolConfig"] = json!({"functionCallingConfig": {"mode": "NONE"}});
            }
        }

        let model = utf8_percent_encode(request.model.trim_start_matches("models/"), PATH_ENCODE_SET);
        (format!("v1beta/models/{model}:generateContent"), body)
    }

    fn decode_response(&self, _: &CompletionRequest<'_>, body: &Value) -> Option<Completion> {
        let candidate = &body["candidates"][0];
        let stop_reason = body["promptFeedback"]["blockReason"].as_str().or(candidate["finishReason"].as_str())?;
        let error = match stop_reason {
            "STOP" => None,
            "MAX_TOKENS" | "CONTINUATION" => Some(ModelError::Truncated),
            "MALFORMED_FUNCTION_CALL" => Some(ModelError::Transient { message: stop_reason.into(), retry_after: None }),
            _ => Some(ModelError::Refused(stop_reason.into())),
        };

        let counts = &body["usageMetadata"];
        let usage = TokenUsage {
            input: read_count(&counts["promptTokenCount"]),
            cache_read: read_count(&counts["cachedContentTokenCount"]),
            output: read_count(&counts["candidatesTokenCount"]) + read_count(&counts["thoughtsTokenCount"]),
            ..TokenUsage::default()
        };

        let parts = &candidate["content"]["parts"];
        let text_parts = read_array(parts).filter(|part| part["thought"] != true);
        let function_calls = read_array(parts).filter_map(|part| part.get("functionCall"));
        Some(Completion {
            message: parts.clone(),
            text: text_parts.map(|part| read_string(&part["text"])).collect(),
            tool_calls: function_calls.map(|call| read_tool_call(&call["id"], &call["name"], &call["args"])).collect(),
            usage,
            error,
        })
    }
}

fn encode_contents(request: &CompletionRequest<'_>) -> Vec<Value> {
    let encode_user_content = |parts: Value| json!({"role": "user", "parts": parts});
    let mut contents = vec![encode_user_content(json!([{"text": request.format_first_message()}]))];
    contents.extend(request.history.iter().map(|entry| match entry {
        HistoryEntry::Assistant(parts) => json!({"role": "model", "parts": parts}),
        HistoryEntry::ToolResults(results) => encode_user_content(results.iter().map(encode_tool_result).collect()),
        HistoryEntry::User(text) => encode_user_content(json!([{"text": text}])),
    }));
    contents
}

fn encode_tool(tool: &ToolDefinition) -> Value {
    json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters})
}

fn encode_tool_result((call, result): &(ToolCall, String)) -> Value {
    let mut response = json!({"name": call.tool, "response": {"output": result}});
    if !call.id.is_empty() {
        response["id"] = json!(call.id);
    }
    json!({"functionResponse": response})
}
