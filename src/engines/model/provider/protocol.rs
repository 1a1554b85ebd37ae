//! The provider-independent request and response types, and the trait that each HTTP API implements.

use std::time::Duration;

use serde_json::Value;

use crate::engines::model::budget::TokenUsage;
use crate::engines::model::tools::{ToolCall, ToolDefinition};
use crate::engines::model::{ModelError, schema};

/// The output limit for hosted APIs, whose models can otherwise generate for many minutes.
pub const DEFAULT_MAX_OUTPUT_TOKENS: usize = 16_000;
/// An upper bound. The reviewer's own timeout usually ends a request first.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(60 * 60);

/// One request, independent of any provider's wire format.
pub struct CompletionRequest<'a> {
    pub model: &'a str,
    pub system: &'a str,
    /// The cacheable text that precedes `user_message`. It may be empty.
    pub shared_prefix: &'a str,
    /// The digest of `system`, `schema` and `shared_prefix`.
    pub prefix_digest: &'a str,
    pub user_message: &'a str,
    pub history: &'a [HistoryEntry],
    pub schema: &'a Value,
    pub enforce_schema: bool,
    pub tools: &'a [ToolDefinition],
    /// When this is false, `tools` are still listed, because they are part of the cached prefix.
    pub allow_tool_calls: bool,
    pub max_output_tokens: Option<usize>,
}

impl CompletionRequest<'_> {
    /// Appends the field descriptions to `system`, for servers that constrain decoding without showing the schema to the
    /// model. If the server does not enforce the schema, all of it is appended instead.
    pub(super) fn format_system_with_schema(&self) -> String {
        if self.enforce_schema {
            format!(
                "{}\n\nAnswer with one JSON object with these fields:\n{}",
                self.system,
                schema::describe_fields(self.schema)
            )
        } else {
            format!("{}\n\nAnswer with one JSON object in this schema:\n{}", self.system, self.schema)
        }
    }

    pub(super) fn format_first_message(&self) -> String {
        [self.shared_prefix, self.user_message].concat()
    }

    pub(super) fn can_call_tools(&self) -> bool {
        self.allow_tool_calls && !self.tools.is_empty()
    }
}

/// A message that follows the first user message of a conversation.
pub enum HistoryEntry {
    /// The model's message, which is sent back unchanged, including any reasoning and signatures.
    Assistant(Value),
    ToolResults(Vec<(ToolCall, String)>),
    User(String),
}

impl HistoryEntry {
    pub fn count_bytes(&self) -> usize {
        match self {
            Self::Assistant(message) => message.to_string().len(),
            Self::ToolResults(results) => results.iter().map(|(_, result)| result.len()).sum(),
            Self::User(text) => text.len(),
        }
    }
}

/// One decoded response.
#[derive(Default)]
pub struct Completion {
    /// The assistant message in the provider's wire format.
    pub message: Value,
    pub text: String,
    pub tool_calls: Vec<ToolCall>,
    pub usage: TokenUsage,
    /// Set if the response was billed but is unusable, such as a refusal or truncated output.
    pub error: Option<ModelError>,
}

/// The wire format of one HTTP API.
pub trait ProviderApi {
    /// Reads the base URL from the environment.
    fn get_base_url(&self) -> Result<String, ModelError>;

    /// Returns the headers of every request, including the credentials from the environment.
    fn get_headers(&self) -> Result<Vec<(&'static str, String)>, ModelError>;

    /// Returns the path, relative to the base URL, and the body for `request`.
    fn encode_request(&self, request: &CompletionRequest<'_>) -> (String, Value);

    /// Decodes the response to `request`. Returns `None` if `body` is not in this API's format.
    fn decode_response(&self, request: &CompletionRequest<'_>, body: &Value) -> Option<Completion>;
}
