//! The chat completions API, which llama.cpp, vLLM, OpenRouter, Azure and many other servers implement.

use serde_json::{Value, json};

use super::errors;
use super::json::{read_array, read_count, read_string, read_tool_call};
use super::protocol::{Completion, CompletionRequest, HistoryEntry, ProviderApi};
use crate::engines::model::budget::TokenUsage;
use crate::engines::model::environment::{read_env, require_env};
use crate::engines::model::tools::ToolDefinition;
use crate::engines::model::{ModelError, schema};

pub struct ChatCompletionsApi;

/// Returns the base URL of Azure OpenAI, if it is set and `OPENAI_BASE_URL` does not override it.
pub fn get_azure_url() -> Option<String> {
    if read_env("OPENAI_BASE_URL").is_some() {
        return None;
    }
    let endpoint = read_env("AZURE_OPENAI_ENDPOINT")?;
    Some(format!("{}/openai/v1", endpoint.trim_end_matches('/').trim_end_matches("/openai/v1")))
}

impl ProviderApi for ChatCompletionsApi {
    fn get_base_url(&self) -> Result<String, ModelError> {
        get_azure_url().map_or_else(|| require_env("OPENAI_BASE_URL"), Ok)
    }

    fn get_headers(&self) -> Result<Vec<(&'static str, String)>, ModelError> {
        if get_azure_url().is_some() {
            return Ok(vec![("api-key", require_env("AZURE_OPENAI_API_KEY")?)]);
        }
        Ok(get_bearer_headers("OPENAI_API_KEY"))
    }

    fn encode_request(&self, request: &CompletionRequest<'_>) -> (String, Value) {
        let mut body = json!({"model": request.model, "messages": encode_messages(request)});
        if request.enforce_schema {
            let schema =
                json!({"name": "answer", "strict": true, "schema": schema::remove_descriptions(request.schema)});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        if let Some(limit) = request.max_output_tokens {
            body["max_completion_tokens"] = json!(limit);
        }
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(encode_tool).collect();
            if !request.allow_tool_calls {
                body["tool_choice"] = json!("none");
            }
        }
        ("chat/completions".into(), body)
    }

    fn decode_response(&self, request: &CompletionRequest<'_>, body: &Value) -> Option<Completion> {
        let choice = &body["choices"][0];
        let message = choice.get("message").filter(|message| message.is_object())?;

        let counts = &body["usage"];
        let usage = TokenUsage {
            input: read_count(&counts["prompt_tokens"]),
            cache_read: read_count(&counts["prompt_tokens_details"]["cached_tokens"]),
            cache_written: read_count(&counts["prompt_tokens_details"]["cache_write_tokens"]),
            output: read_count(&counts["completion_tokens"]),
            billed_cost: counts["cost"].as_f64(),
        };
        Some(Completion { usage, error: find_error(request, choice, usage), ..decode_message(message) })
    }
}

/// Returns the reason that `choice` is unusable, if there is one.
fn find_error(request: &CompletionRequest<'_>, choice: &Value, usage: TokenUsage) -> Option<ModelError> {
    if is_prompt_truncated(request, usage.input) {
        return Some(ModelError::ContextOverflow);
    }
    if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
        return Some(ModelError::Refused(errors::summarize_message(refusal)));
    }
    match choice["finish_reason"].as_str()? {
        "" | "stop" | "eos" | "end_turn" | "tool_calls" | "function_call" => None,
        "length" => Some(classify_truncation(usage)),
        "content_filter" => Some(ModelError::Refused(errors::CONTENT_FILTER_MESSAGE.into())),
        "error" => Some(ModelError::Transient { message: "the response ended in an error".into(), retry_after: None }),
        reason => Some(errors::classify_stop_reason(reason)),
    }
}

/// Returns the `authorization` header for the API key in `variable`, or no header if the variable is unset.
pub fn get_bearer_headers(variable: &str) -> Vec<(&'static str, String)> {
    Vec::from_iter(read_env(variable).map(|key| ("authorization", format!("Bearer {key}"))))
}

pub fn encode_messages(request: &CompletionRequest<'_>) -> Vec<Value> {
    let encode_message = |role: &str, content: &str| json!({"role": role, "content": content});
    let mut messages = vec![
        encode_message("system", &request.format_system_with_schema()),
        encode_message("user", &request.format_first_message()),
    ];
    for entry in request.history {
        match entry {
            HistoryEntry::Assistant(message) => messages.push(message.clone()),
            HistoryEntry::ToolResults(results) => {
                for (call, result) in results {
                    messages.push(json!({"role": "tool", "tool_call_id": call.id, "content": result}));
                }
            }
            HistoryEntry::User(text) => messages.push(encode_message("user", text)),
        }
    }
    messages
}

pub fn encode_tool(tool: &ToolDefinition) -> Value {
    let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
    json!({"type": "function", "function": function})
}

/// Decodes the text and tool calls of an assistant `message`. The caller sets the usage and the error.
pub fn decode_message(message: &Value) -> Completion {
    let tool_calls = read_array(&message["tool_calls"])
        .map(|call| read_tool_call(&call["id"], &call["function"]["name"], &call["function"]["arguments"]))
        .collect();

    // Strict servers reject their own empty fields when the message is sent back.
    let is_empty = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    let fields = message.as_object().into_iter().flatten().filter(|(_, value)| !is_empty(value));
    Completion {
        message: fields.map(|(name, value)| (name.clone(), value.clone())).collect(),
        text: read_string(&message["content"]),
        tool_calls,
        ..Completion::default()
    }
}

/// Detects a server that silently truncates the prompt: `input_tokens` stops at a typical context window size,
/// although the word count of `request` implies more tokens.
pub fn is_prompt_truncated(request: &CompletionRequest<'_>, input_tokens: u64) -> bool {
    if !is_context_window_size(input_tokens) {
        return false;
    }
    let word_count = count_words(&request.format_system_with_schema()) + count_words(&request.format_first_message());
    input_tokens < word_count * 3 / 2
}

/// Classifies a truncated response. If the prompt almost filled the context window, a smaller prompt can succeed.
pub fn classify_truncation(usage: TokenUsage) -> ModelError {
    let is_context_full = is_context_window_size(usage.input + usage.output);
    if is_context_full && usage.output < usage.input / 4 { ModelError::ContextOverflow } else { ModelError::Truncated }
}

fn count_words(text: &str) -> u64 {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).count() as u64
}

/// Returns true if `token_count` is within 8 of a power of two from 2^10 to 2^19.
fn is_context_window_size(token_count: u64) -> bool {
    (10..20).any(|exponent| token_count.abs_diff(1 << exponent) <= 8)
}
