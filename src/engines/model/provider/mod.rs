//! Each provider encodes a [`CompletionRequest`] and decodes its response to a [`Completion`], and does nothing else.

mod agent;
mod agent_clis;
mod anthropic;
mod chat;
mod errors;
mod gemini;
mod json;
mod ollama;
mod protocol;
mod responses;

use serde_json::Value;

pub use protocol::{Completion, CompletionRequest, HistoryEntry};

use super::ModelError;
use super::catalog::Provider;
use crate::http;
use agent::AgentCli;
use protocol::{ProviderApi, REQUEST_TIMEOUT};

/// The implementation of a provider.
enum Backend {
    Api(&'static dyn ProviderApi),
    Agent(&'static AgentCli),
}

fn get_backend(provider: Provider) -> Backend {
    match provider {
        Provider::Anthropic => Backend::Api(&anthropic::MessagesApi),
        Provider::OpenAi => Backend::Api(&responses::ResponsesApi),
        Provider::Gemini => Backend::Api(&gemini::GenerateContentApi),
        Provider::Ollama => Backend::Api(&ollama::OllamaApi),
        Provider::OpenAiChat => Backend::Api(&chat::ChatCompletionsApi),
        Provider::ClaudeCli => Backend::Agent(&agent_clis::CLAUDE),
        Provider::CodexCli => Backend::Agent(&agent_clis::CODEX),
        Provider::GeminiCli => Backend::Agent(&agent_clis::GEMINI),
    }
}

/// Returns the base URL of `provider`, or an empty string if it has none.
pub fn get_base_url(provider: Provider) -> String {
    match get_backend(provider) {
        Backend::Api(api) => api.get_base_url().unwrap_or_default(),
        Backend::Agent(_) => String::new(),
    }
}

/// Sends requests to one provider.
pub enum ProviderClient {
    Api(&'static dyn ProviderApi, http::HttpClient),
    Agent(&'static AgentCli),
}

impl ProviderClient {
    /// Creates the client for `provider`, with the base URL and credentials from the environment.
    pub fn new(provider: Provider) -> Result<Self, ModelError> {
        match get_backend(provider) {
            Backend::Agent(agent) => Ok(Self::Agent(agent)),
            Backend::Api(api) => {
                let client = http::HttpClient::new(&api.get_base_url()?, &api.get_headers()?, REQUEST_TIMEOUT);
                Ok(Self::Api(api, client.map_err(errors::classify_http_error)?))
            }
        }
    }

    pub async fn send_request(&self, request: &CompletionRequest<'_>) -> Result<Completion, ModelError> {
        match self {
            Self::Api(api, client) => send_api_request(*api, client, request).await,
            Self::Agent(agent) => agent.send_request(request).await,
        }
    }
}

async fn send_api_request(
    api: &dyn ProviderApi,
    client: &http::HttpClient,
    request: &CompletionRequest<'_>,
) -> Result<Completion, ModelError> {
    let (path, request_body) = api.encode_request(request);
    let http_request = client.build_request(reqwest::Method::POST, &path).map_err(errors::classify_http_error)?;
    let response = client.send_request(http_request.json(&request_body)).await.map_err(errors::classify_http_error)?;
    let response_body = serde_json::from_slice(&response.body).unwrap_or(Value::Null);

    // Routers report an upstream failure in the body of a 200 response.
    let is_success = response.status.is_success() && response_body["error"].is_null();
    if is_success && let Some(completion) = api.decode_response(request, &response_body) {
        return Ok(completion);
    }
    Err(errors::classify_response(&response, &response_body))
}
