//! OpenAI's Responses API, which its current models require for tool calls. Azure implements it too.

use serde_json::{Value, json};

use super::chat::{self, ChatCompletionsApi};
use super::errors;
use super::json::{read_array, read_count, read_string, read_tool_call};
use super::protocol::{Completion, CompletionRequest, DEFAULT_MAX_OUTPUT_TOKENS, HistoryEntry, ProviderApi};
use crate::engines::model::ModelError;
use crate::engines::model::budget::TokenUsage;
use crate::engines::model::environment::require_env;
use crate::engines::model::tools::ToolDefinition;

pub struct ResponsesApi;

impl ProviderApi for ResponsesApi {
    fn get_base_url(&self) -> Result<String, ModelError> {
        Ok(ChatCompletionsApi.get_base_url().unwrap_or_else(|_| "https://api.openai.com/v1".into()))
    }

    fn get_headers(&self) -> Result<Vec<(&'static str, String)>, ModelError> {
        if chat::get_azure_url().is_none() {
            require_env("OPENAI_API_KEY")?;
        }
        ChatCompletionsApi.get_headers()
    }

    fn encode_request(&self, request: &CompletionRequest<'_>) -> (String, Value) {
        let mut body = json!({
            "model": request.model,
            "instructions": request.system,
            "max_output_tokens": request.max_output_tokens.unwrap_or(DEFAULT_MAX_OUTPUT_TOKENS),
            "text": {"format": {"type": "json_schema", "name": "answer", "strict": true, "schema": request.schema}},
            "prompt_cache_key": &request.prefix_digest[..32],
            // The provider stores no copy of the change, so each turn has to include the earlier reasoning.
            "store": false,
        });

        // Older models reject the newer fields.
        let version = parse_gpt_version(request.model);
        if version.is_none_or(|version| version >= (5, 0)) {
            body["include"] = json!(["reasoning.encrypted_content"]);
        }

        let mut first_parts = Vec::new();
        if !request.shared_prefix.is_empty() {
            let mut prefix_part = encode_text_part(request.shared_prefix);
            if version >= Some((5, 6)) {
                prefix_part["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
                body["prompt_cache_options"] = json!({"mode": "explicit"});
            }
            first_parts.push(prefix_part);
        }
        first_parts.push(encode_text_part(request.user_message));
        body["input"] = encode_input(first_parts, request.history).into();

        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(encode_tool).collect();
            body["tool_choice"] = json!(if request.allow_tool_calls { "auto" } else { "none" });
        }
        ("responses".into(), body)
    }

    fn decode_response(&self, _: &CompletionRequest<'_>, body: &Value) -> Option<Completion> {
        let output = body.get("output")?;
        let find_items = |kind: &'static str| read_array(output).filter(move |item| item["type"] == kind);
        let final_messages = find_items("message").filter(|message| message["phase"] != "commentary");
        let parts: Vec<&Value> = final_messages.flat_map(|message| read_array(&message["content"])).collect();

        let counts = &body["usage"];
        let usage = TokenUsage {
            input: read_count(&counts["input_tokens"]),
            cache_read: read_count(&counts["input_tokens_details"]["cached_tokens"]),
            cache_written: read_count(&counts["input_tokens_details"]["cache_write_tokens"]),
            output: read_count(&counts["output_tokens"]),
            billed_cost: None,
        };

        let decode_tool_call = |call: &Value| read_tool_call(&call["call_id"], &call["name"], &call["arguments"]);
        Some(Completion {
            message: output.clone(),
            text: parts.iter().map(|part| read_string(&part["text"])).collect(),
            tool_calls: find_items("function_call").map(decode_tool_call).collect(),
            usage,
            error: find_error(body, &parts),
        })
    }
}

/// Returns the reason that the response `body`, whose final messages have `parts`, is unusable.
fn find_error(body: &Value, parts: &[&Value]) -> Option<ModelError> {
    if let Some(refusal) = parts.iter().find_map(|part| part["refusal"].as_str()) {
        return Some(ModelError::Refused(errors::summarize_message(refusal)));
    }
    match body["incomplete_details"]["reason"].as_str().or(body["status"].as_str())? {
        "completed" => None,
        "max_output_tokens" => Some(ModelError::Truncated),
        "content_filter" => Some(ModelError::Refused(errors::CONTENT_FILTER_MESSAGE.into())),
        reason => Some(errors::classify_stop_reason(reason)),
    }
}

/// Encodes the first user message, which consists of `first_parts`, followed by `history`.
fn encode_input(first_parts: Vec<Value>, history: &[HistoryEntry]) -> Vec<Value> {
    let mut input = vec![json!({"role": "user", "content": first_parts})];
    for entry in history {
        match entry {
            HistoryEntry::Assistant(output) => input.extend(read_array(output).cloned()),
            HistoryEntry::ToolResults(results) => {
                for (call, result) in results {
                    input.push(json!({"type": "function_call_output", "call_id": call.id, "output": result}));
                }
            }
            HistoryEntry::User(text) => input.push(json!({"role": "user", "content": [encode_text_part(text)]})),
        }
    }
    input
}

fn encode_text_part(text: &str) -> Value {
    json!({"type": "input_text", "text": text})
}

fn encode_tool(tool: &ToolDefinition) -> Value {
    json!({
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters,
        "strict": true,
    })
}

/// Returns the major and minor version in `model`, such as `(6, 2)` for `gpt-6.2-sol`.
fn parse_gpt_version(model: &str) -> Option<(u32, u32)> {
    let is_delimiter = |character: char| !character.is_ascii_digit() && character != '.';
    let version = model.strip_prefix("gpt-")?.split(is_delimiter).next()?;
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    major.parse().ok().zip(minor.parse().ok())
}
