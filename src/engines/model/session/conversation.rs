//! The conversation loop for all providers: tool calls, retries and repair.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Session;
use super::model_state::ModelState;
use super::prompt::Prompt;
use crate::change::Change;
use crate::engines::model::budget::{self, Charge, TokenUsage, UsageMeter};
use crate::engines::model::cache::CachedResponse;
use crate::engines::model::catalog::Model;
use crate::engines::model::provider::{Completion, CompletionRequest, HistoryEntry, ProviderClient};
use crate::engines::model::response_parser::{self, ResponseParseError};
use crate::engines::model::tools::{self, TOOLS, ToolCall};
use crate::engines::model::{ModelError, schema};
use crate::http::{self, Attempt};
use crate::text;

const MAX_ATTEMPTS: u32 = 5;
/// The limit on attempts while the provider specifies a retry delay.
const MAX_ATTEMPTS_WITH_RETRY_DELAY: u32 = 10;
const MAX_RETRY_DELAY: Duration = Duration::from_secs(90);
const MAX_TOOL_CALLS_PER_TURN: usize = 8;
const MAX_ERROR_CHARS: usize = 200;
/// Requesting only valid JSON would invite the model to drop a refusal or a defect that it stated in prose.
const REPAIR_INSTRUCTIONS: &str = "Answer now, with only the JSON object. Put every conclusion in the schema's \
                                   fields. If you could not do the task, say so in those fields.";

/// The exchange of messages for one prompt with one model.
pub struct Conversation<'a> {
    session: &'a Session,
    prompt: &'a Prompt<'a>,
    model: &'a Model,
    meter: &'a UsageMeter,
    model_state: Rc<ModelState>,
    history: Vec<HistoryEntry>,
    /// The masked tool calls in `history`, each with the digest of its result.
    tool_calls: Vec<(ToolCall, String)>,
    remaining_tool_turns: usize,
}

impl<'a> Conversation<'a> {
    pub fn new(session: &'a Session, prompt: &'a Prompt<'a>, model: &'a Model, meter: &'a UsageMeter) -> Self {
        Self {
            session,
            prompt,
            model,
            meter,
            model_state: session.get_model_state(model),
            history: Vec::new(),
            tool_calls: Vec::new(),
            remaining_tool_turns: session.policy.tool_turns,
        }
    }

    /// Runs turns until the model returns a valid `T`, or a second invalid response.
    pub async fn run_to_completion<T: DeserializeOwned>(mut self) -> Result<(T, CachedResponse), ModelError> {
        let mut is_repair_requested = false;
        loop {
            let completion = match self.run_turn().await {
                Err(ModelError::ContextOverflow) if !self.tool_calls.is_empty() => {
                    self.restart_without_tools();
                    continue;
                }
                result => result?,
            };

            if !completion.tool_calls.is_empty()
                && self.remaining_tool_turns > 0
                && let Some(change) = self.prompt.change
            {
                self.run_tool_calls(completion, change);
                continue;
            }

            match self.parse_completion(&completion) {
                Ok((json, _)) if (self.prompt.is_refusal)(&json) => {
                    return Err(ModelError::Refused("it reports that it did not review the change".into()));
                }
                Ok((json, value)) => {
                    let model = self.model.to_string();
                    return Ok((value, CachedResponse { model, value: json, tool_calls: self.tool_calls }));
                }
                Err(error) if is_repair_requested => {
                    let message = self.mask_secrets(&error.to_string());
                    return Err(ModelError::InvalidResponse(text::truncate_text(&message, MAX_ERROR_CHARS)));
                }
                Err(error) => {
                    is_repair_requested = true;
                    self.request_repair(completion, &error);
                }
            }
        }
    }

    /// Discards tool results that overflowed the context window, so that the model reviews the change alone.
    fn restart_without_tools(&mut self) {
        self.history.clear();
        self.tool_calls.clear();
        self.remaining_tool_turns = 0;
    }

    /// Runs the tool calls in `completion`, and appends its message and their results to the history.
    fn run_tool_calls(&mut self, completion: Completion, change: &Change) {
        let mut results = Vec::new();
        for (index, call) in completion.tool_calls.into_iter().enumerate() {
            // Providers require a result for every call, including those over the limit.
            if index >= MAX_TOOL_CALLS_PER_TURN {
                results.push((call, "Error: too many calls at once.".into()));
                continue;
            }
            let result = self.prompt.tool_runner.run_tool(&call, change);
            self.tool_calls.push((self.mask_tool_call(&call), text::compute_digest([&result])));
            results.push((call, result));
        }

        self.history.push(HistoryEntry::Assistant(completion.message));
        self.history.push(HistoryEntry::ToolResults(results));
        self.remaining_tool_turns -= 1;
    }

    /// Appends the invalid `completion` and a message that reports `error` to the history.
    fn request_repair(&mut self, completion: Completion, error: &ResponseParseError) {
        // Providers reject an empty message, and a tool call that has no result.
        if completion.tool_calls.is_empty() && !completion.text.trim().is_empty() {
            self.history.push(HistoryEntry::Assistant(completion.message));
        }
        self.history.push(HistoryEntry::User(format!("Your answer was unusable: {error}. {REPAIR_INSTRUCTIONS}")));
        self.remaining_tool_turns = 0;
    }

    /// Returns the masked JSON of a final `completion`, and that JSON parsed as `T`.
    fn parse_completion<T: DeserializeOwned>(&self, completion: &Completion) -> Result<(Value, T), ResponseParseError> {
        if !completion.tool_calls.is_empty() {
            return Err(ResponseParseError::UnexpectedToolCall);
        }
        let mut json = response_parser::parse_object(&completion.text)?;
        response_parser::check_fields(&json, self.prompt.schema, self.prompt.extra_fields)?;
        schema::normalize_strings(&mut json, self.prompt.schema, &|text| self.mask_secrets(text));
        let value = T::deserialize(&json).map_err(ResponseParseError::SchemaMismatch)?;
        Ok((json, value))
    }

    fn mask_tool_call(&self, call: &ToolCall) -> ToolCall {
        let mut masked_call = call.clone();
        schema::normalize_strings(&mut masked_call.arguments, &Value::Null, &|text| self.mask_secrets(text));
        masked_call
    }

    fn mask_secrets(&self, text: &str) -> String {
        tools::mask_secrets(self.prompt.change, text)
    }

    /// Gets the next completion. The first request with a shared prefix runs alone, so that the others hit the cache.
    async fn run_turn(&self) -> Result<Completion, ModelError> {
        let client = self.session.get_client(self.model.provider)?;

        let prefix_lock = self.model_state.get_prefix_lock(self.prompt.get_prefix_digest());
        let mut first_request_guard = None;
        if !self.prompt.shared_prefix.is_empty() && self.model.provider.supports_prefix_caching() {
            first_request_guard = Some(prefix_lock.lock().await).filter(|is_cached| !**is_cached);
        }

        let _permit = self.session.request_permits.acquire().await;
        let result = self.send_with_supported_features(&client).await;

        if let Some(is_cached) = &mut first_request_guard {
            **is_cached = true;
        }
        result
    }

    /// Sends the request, and resends it without each optional feature that the server rejects.
    async fn send_with_supported_features(&self, client: &ProviderClient) -> Result<Completion, ModelError> {
        loop {
            let request = self.build_request();
            let result = self.send_with_retries(client, &request).await;
            let Err(ModelError::Rejected(message)) = &result else { return result };
            if !self.model_state.disable_rejected_feature(self.model.provider, &request, message) {
                return result;
            }
        }
    }

    fn build_request(&self) -> CompletionRequest<'_> {
        let policy = &self.session.policy;
        let has_tools = self.prompt.change.is_some() && policy.tool_turns > 0 && self.model_state.supports_tools();
        CompletionRequest {
            model: &self.model.name,
            system: self.prompt.system,
            shared_prefix: self.prompt.shared_prefix,
            prefix_digest: self.prompt.get_prefix_digest(),
            user_message: self.prompt.user_message,
            history: &self.history,
            schema: self.prompt.schema,
            enforce_schema: self.model_state.supports_schemas(),
            tools: if has_tools { &*TOOLS } else { &[] },
            allow_tool_calls: self.remaining_tool_turns > 0,
            max_output_tokens: policy.max_output_tokens.map(Into::into),
        }
    }

    async fn send_with_retries(
        &self,
        client: &ProviderClient,
        request: &CompletionRequest<'_>,
    ) -> Result<Completion, ModelError> {
        let history_bytes: usize = request.history.iter().map(HistoryEntry::count_bytes).sum();
        let request_bytes = self.prompt.count_bytes() + history_bytes;
        self.model_state.check_request(request_bytes)?;

        let attempt_count = Cell::new(0);
        let run_attempt = || async {
            attempt_count.update(|count| count + 1);
            let result = self.send_request(client, request, request_bytes).await;
            let Err(ModelError::Transient { retry_after, .. }) = result else { return Attempt::Final(result) };
            if retry_after.is_some() || attempt_count.get() < MAX_ATTEMPTS {
                Attempt::Transient(result, retry_after)
            } else {
                Attempt::Final(result)
            }
        };
        let result = http::run_with_retries(MAX_ATTEMPTS_WITH_RETRY_DELAY, MAX_RETRY_DELAY, run_attempt).await;

        self.model_state.record_result(request_bytes, result.as_ref().err());
        result
    }

    /// Sends `request` once, and records it in the budget, the usage meter and the trace.
    async fn send_request(
        &self,
        client: &ProviderClient,
        request: &CompletionRequest<'_>,
        request_bytes: usize,
    ) -> Result<Completion, ModelError> {
        let Session { policy, budget, tracer, .. } = self.session;
        let estimated_usage = TokenUsage::from_prompt_size(request_bytes);
        let reserved_charge = Charge::new(estimated_usage, self.model, policy);
        budget.reserve_charge(reserved_charge, policy)?;

        let start_time = SystemTime::now();
        let response = client.send_request(request).await;

        let usage = response.as_ref().ok().map(|completion| resolve_usage(completion, estimated_usage));
        let cost = usage.and_then(|usage| usage.compute_cost(self.model, policy));
        budget.replace_charge(reserved_charge, Charge::new(usage.unwrap_or_default(), self.model, policy));
        if let Some(usage) = usage {
            self.meter.record_request(usage, cost);
        }

        let result = response.and_then(|mut completion| completion.error.take().map_or(Ok(completion), Err));
        tracer.record_request(self.prompt.requester, self.model, start_time, usage, cost, result.as_ref().err());
        result
    }
}

/// Returns the usage of `completion`. If the server reports none, it is estimated, so that the budget still applies.
fn resolve_usage(completion: &Completion, estimated_usage: TokenUsage) -> TokenUsage {
    if completion.usage.input > 0 {
        return completion.usage;
    }
    TokenUsage { output: budget::estimate_tokens(completion.message.to_string().len()), ..estimated_usage }
}
