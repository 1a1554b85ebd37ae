//! Ollama's native chat API. Its chat completions API can neither set the context size nor disable truncation.

use serde_json::{Value, json};

use super::chat;
use super::json::read_count;
use super::protocol::{Completion, CompletionRequest, ProviderApi};
use crate::engines::model::budget::TokenUsage;
use crate::engines::model::environment::read_env;
use crate::engines::model::{ModelError, schema};

const DEFAULT_CONTEXT_TOKENS: u64 = 32_768;
const DEFAULT_PORT: &str = "11434";

pub struct OllamaApi;

impl ProviderApi for OllamaApi {
    fn get_base_url(&self) -> Result<String, ModelError> {
        Ok(build_base_url(&read_env("OLLAMA_HOST").unwrap_or_default()))
    }

    fn get_headers(&self) -> Result<Vec<(&'static str, String)>, ModelError> {
        Ok(chat::get_bearer_headers("OLLAMA_API_KEY"))
    }

    fn encode_request(&self, request: &CompletionRequest<'_>) -> (String, Value) {
        let context_tokens =
            read_env("OLLAMA_CONTEXT_LENGTH").and_then(|value| value.parse().ok()).unwrap_or(DEFAULT_CONTEXT_TOKENS);
        let mut body = json!({
            "model": request.model,
            "messages": chat::encode_messages(request),
            "format": schema::remove_descriptions(request.schema),
            "stream": false,
            "truncate": false,
            "shift": false,
            "options": {"num_ctx": context_tokens},
        });

        if let Some(limit) = request.max_output_tokens {
            body["options"]["num_predict"] = json!(limit);
        }
        if request.can_call_tools() {
            body["tools"] = request.tools.iter().map(chat::encode_tool).collect();
        }
        ("api/chat".into(), body)
    }

    fn decode_response(&self, request: &CompletionRequest<'_>, body: &Value) -> Option<Completion> {
        let usage = TokenUsage {
            input: read_count(&body["prompt_eval_count"]),
            output: read_count(&body["eval_count"]),
            ..TokenUsage::default()
        };

        // Older versions of Ollama ignore `truncate`.
        let error = if chat::is_prompt_truncated(request, usage.input) {
            Some(ModelError::ContextOverflow)
        } else if body["done_reason"] == "length" || body["done"] == false {
            Some(chat::classify_truncation(usage))
        } else {
            None
        };
        Some(Completion { usage, error, ..chat::decode_message(body.get("message")?) })
    }
}

/// Expands `host_setting`, the value of `OLLAMA_HOST`, which may omit the scheme, the host or the port.
fn build_base_url(host_setting: &str) -> String {
    if host_setting.contains("://") {
        return host_setting.to_owned();
    }

    let authority = host_setting.trim_end_matches('/');
    let is_bare_ipv6 = authority.ends_with(']');
    let (host, port) = authority.rsplit_once(':').filter(|_| !is_bare_ipv6).unwrap_or((authority, DEFAULT_PORT));
    let host = if matches!(host, "" | "0.0.0.0") { "127.0.0.1" } else { host };
    format!("http://{host}:{port}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn base_url_defaults_the_scheme_host_and_port() {
        for (host_setting, expected_url) in [
            ("", "http://127.0.0.1:11434"),
            ("0.0.0.0", "http://127.0.0.1:11434"),
            (":80", "http://127.0.0.1:80"),
            ("gpu", "http://gpu:11434"),
            ("[::1]", "http://[::1]:11434"),
            ("https://gpu", "https://gpu"),
        ] {
            assert_eq!(super::build_base_url(host_setting), expected_url);
        }
    }
}
