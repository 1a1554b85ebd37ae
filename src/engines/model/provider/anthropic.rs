//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::errors;
use super::json::{read_array, read_count, read_string, read_tool_call};
use super::protocol::{Completion, CompletionRequest, DEFAULT_MAX_OUTPUT_TOKENS, HistoryEntry, ProviderApi};
use crate::engines::model::ModelError;
use crate::engines::model::budget::TokenUsage;
use crate::engines::model::environment::{read_env, require_env};
use crate::engines::model::tools::{ToolCall, ToolDefinition};

pub struct MessagesApi;

impl ProviderApi for MessagesApi {
    fn get_base_url(&self) -> Result<String, ModelError> {
        Ok(read_env("ANTHROPIC_BASE_URL").unwrap_or_else(|| "https://api.anthropic.com".into()))
    }

    fn get_headers(&self) -> Result<Vec<(&'static str, String)>, ModelError> {
        let credential = match read_env("ANTHROPIC_AUTH_TOKEN") {
            Some(token) => ("authorization", format!("Bearer {token}")),
            None => ("x-api-key", require_env("ANTHROPIC_API_KEY")?),
        };
        Ok(vec![credential, ("anthropic-version", "2023-06-01".into())])
    }

    fn encode_request(&self, request: &CompletionRequest<'_>) -> (String, Value) {
        let mut body = json!({
            "model": request.model,
            "max_tokens": request.max_output_tokens.unwrap_or(DEFAULT_MAX_OUTPUT_TOKENS),
            "system": [encode_cached_block(request.system)],
            "messages": encode_messages(request),
            "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
        });

        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(encode_tool).collect();
            if !request.allow_tool_calls {
                body["tool_choice"] = json!({"type": "none"});
            } else if !request.history.is_empty() {
                // The next turn then reads this one from the prompt cache.
                body["cache_control"] = json!({"type": "ephemeral"});
            }
        }
        ("v1/messages".into(), body)
    }

    fn decode_response(&self, _: &CompletionRequest<'_>, body: &Value) -> Option<Completion> {
        let content = body.get("content")?;
        let error = match body["stop_reason"].as_str()? {
            "end_turn" | "tool_use" | "stop_sequence" => None,
            "max_tokens" => Some(ModelError::Truncated),
            "model_context_window_exceeded" => Some(ModelError::ContextOverflow),
            "refusal" => {
                let category = body["stop_details"]["category"].as_str();
                Some(ModelError::Refused(category.unwrap_or("no reason given").into()))
            }
            reason => Some(errors::classify_stop_reason(reason)),
        };

        let find_blocks = |kind: &'static str| read_array(content).filter(move |block| block["type"] == kind);
        let decode_tool_call = |block: &Value| read_tool_call(&block["id"], &block["name"], &block["input"]);
        Some(Completion {
            message: content.clone(),
            text: find_blocks("text").map(|block| read_string(&block["text"])).collect(),
            tool_calls: find_blocks("tool_use").map(decode_tool_call).collect(),
            usage: decode_usage(&body["usage"]),
            error,
        })
    }
}

/// Decodes a `usage` object, whose `input_tokens` excludes cache reads and writes.
pub fn decode_usage(usage: &Value) -> TokenUsage {
    let cache_read = read_count(&usage["cache_read_input_tokens"]);
    let cache_written = read_count(&usage["cache_creation_input_tokens"]);
    TokenUsage {
        input: read_count(&usage["input_tokens"]) + cache_read + cache_written,
        cache_read,
        cache_written,
        output: read_count(&usage["output_tokens"]),
        billed_cost: None,
    }
}

fn encode_messages(request: &CompletionRequest<'_>) -> Vec<Value> {
    let mut first_blocks = Vec::new();
    if !request.shared_prefix.is_empty() {
        first_blocks.push(encode_cached_block(request.shared_prefix));
    }
    first_blocks.push(encode_text_block(request.user_message));

    let encode_user_message = |blocks: Vec<Value>| json!({"role": "user", "content": blocks});
    let mut messages = vec![encode_user_message(first_blocks)];
    messages.extend(request.history.iter().map(|entry| match entry {
        HistoryEntry::Assistant(content) => json!({"role": "assistant", "content": content}),
        HistoryEntry::ToolResults(results) => encode_user_message(results.iter().map(encode_tool_result).collect()),
        HistoryEntry::User(text) => encode_user_message(vec![encode_text_block(text)]),
    }));
    messages
}

fn encode_text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn encode_cached_block(text: &str) -> Value {
    json!({"type": "text", "text": text, "cache_control": {"type": "ephemeral"}})
}

fn encode_tool(tool: &ToolDefinition) -> Value {
    json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
}

fn encode_tool_result((call, result): &(ToolCall, String)) -> Value {
    json!({"type": "tool_result", "tool_use_id": call.id, "content": result})
}
