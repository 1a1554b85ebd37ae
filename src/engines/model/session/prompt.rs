//! The input of one conversation.

use std::cell::OnceCell;

use serde_json::Value;

use crate::change::Change;
use crate::engines::model::catalog::Model;
use crate::engines::model::tools::{self, ToolRunner};
use crate::text;

/// A prompt whose text is already masked, with the models and tools that it runs with.
pub struct Prompt<'a> {
    /// The persona name, or the purpose of a standalone request.
    pub requester: &'a str,
    pub model: &'a Model,
    pub fallback: Option<&'a Model>,
    pub system: &'a str,
    /// The text that other prompts also start with, which the provider can cache. It may be empty.
    pub shared_prefix: &'a str,
    pub user_message: &'a str,
    pub schema: &'a Value,
    /// Top-level fields that a response may have although `schema` does not list them.
    pub extra_fields: &'a [&'a str],
    pub change: Option<&'a Change>,
    pub tool_runner: &'a ToolRunner,
    /// Detects a refusal in a valid response, because a schema-constrained model can refuse only within the schema.
    pub is_refusal: fn(&Value) -> bool,
    pub prefix_digest: OnceCell<String>,
}

impl Prompt<'_> {
    /// Returns the size of the text, the schema and the tool definitions.
    pub fn count_bytes(&self) -> usize {
        let text_bytes = self.system.len() + self.shared_prefix.len() + self.user_message.len();
        let tool_bytes = if self.change.is_some() { *tools::DEFINITION_BYTES } else { 0 };
        text_bytes + self.schema.to_string().len() + tool_bytes
    }

    /// Returns the digest of `system`, `schema` and `shared_prefix`, which are the part that a provider can cache.
    pub fn get_prefix_digest(&self) -> &str {
        self.prefix_digest
            .get_or_init(|| text::compute_digest([self.system, &self.schema.to_string(), self.shared_prefix]))
    }
}
