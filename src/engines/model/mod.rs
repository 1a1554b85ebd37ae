//! Runs personas on language models, and sends standalone requests to them.
//!
//! `assignment` maps personas to models, `code` reads the index, `review` turns a change into prompts,
//! `session` runs every conversation
//! (tools, retries, repair, budget and cache), and `provider` only encodes requests and decodes responses.

mod assignment;
mod budget;
mod cache;
mod catalog;
pub mod code;
mod environment;
mod error;
mod provider;
mod response_parser;
mod review;
mod schema;
mod session;
mod tools;
mod trace;

use std::collections::BTreeSet;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use tokio::time::Instant;

pub use error::ModelError;
pub use review::{
    CostEstimate, has_line, is_reviewed_by_model, is_visible_to_models, render_code_context, render_hunk,
    render_locations,
};

use crate::change::Change;
use crate::config::{Config, Persona, Tier};
use crate::engines::task::{AuditContext, Permissions, Review, ReviewTask};
use crate::error::BoxedError;
use crate::verdict::Usage;
use assignment::ModelAssignment;
use budget::UsageMeter;
use catalog::{Model, ModelNameError};
use review::{ModelReviewer, PromptSources};
use session::{Prompt, Session};

const MAX_TIMEOUT_SECONDS: u64 = 7 * 24 * 60 * 60;
/// The fraction of `panel.timeout-seconds` that a model gets. Stopping before the scheduler cancels the reviewer
/// preserves the findings of its completed chunks.
const TIMEOUT_FRACTION: f64 = 0.95;

/// The command-line options that select models.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(id = "models")]
pub struct ModelOptions {
    /// Run each persona on this model: PROVIDER/NAME, or PROVIDER for its default tiers. Can be repeated
    #[arg(long, env = "TRIBUNAL_MODEL", value_name = "MODEL", value_delimiter = ',')]
    pub model: Vec<String>,
}

/// A standalone request, which starts a new conversation. Secrets are masked before it is sent.
#[derive(Clone, Copy, Default)]
pub struct ModelRequest<'a> {
    /// The name of the request in traces, such as `reproduction`.
    pub purpose: &'a str,
    /// The trusted system prompt.
    pub instructions: &'a str,
    /// The untrusted input: code, findings or comments.
    pub input: &'a str,
    /// The change that the read-only tools operate on. With `None`, no tools are offered.
    pub change: Option<&'a Change>,
    pub tier: Tier,
    /// Models, as `PROVIDER/NAME`, that are used only if there is no alternative.
    pub avoided_models: &'a [String],
}

/// The validated response to a standalone request.
#[derive(Debug, Clone)]
pub struct ModelResponse<T> {
    pub value: T,
    /// The model that responded, as `PROVIDER/NAME`.
    pub model: String,
}

/// The usage and notices that are available only at the end of a run.
#[derive(Debug, Clone, Default)]
pub struct ModelRunSummary {
    /// The usage of standalone requests, which belong to no reviewer.
    pub usage: Option<Usage>,
    pub notices: Vec<String>,
}

/// The entry point for all model requests of one run, which share a budget and a cache.
pub struct ModelClient {
    assignment: ModelAssignment,
    session: Session,
    sources: PromptSources,
    standalone_usage: UsageMeter,
    timeout: Duration,
}

impl ModelClient {
    /// Creates the client for an audit. It opens no connection until the first request.
    pub fn new(context: &AuditContext, options: &ModelOptions) -> Result<Self, BoxedError> {
        Self::from_config(&context.config, context.permissions, options)
    }

    /// Creates the client for a command that has no audit context.
    pub fn from_config(config: &Config, permissions: Permissions, options: &ModelOptions) -> Result<Self, BoxedError> {
        let timeout_seconds = config.policy.panel.timeout_seconds.min(MAX_TIMEOUT_SECONDS);
        Ok(Self {
            assignment: ModelAssignment::new(config, permissions, &options.model)?,
            session: Session::new(config.policy.models.clone()),
            sources: PromptSources::new(&config.policy),
            standalone_usage: UsageMeter::default(),
            timeout: Duration::from_secs(timeout_seconds).mul_f64(TIMEOUT_FRACTION),
        })
    }

    /// Returns true if a model is configured for standalone requests.
    pub fn is_available(&self) -> bool {
        self.assignment.has_model()
    }

    /// Returns the time that one reviewer, or all of verification, may take.
    pub fn get_timeout(&self) -> Duration {
        self.timeout
    }

    /// Returns the models that run `persona` on the change in `context`, each as `PROVIDER/NAME`.
    pub fn select_reviewer_models(&self, context: &AuditContext, persona: &Persona) -> Vec<String> {
        self.assignment.select_reviewer_models(context, persona).iter().map(Model::to_string).collect()
    }

    /// Describes the models that the policy requests and this run skips.
    pub fn list_skipped_steps(&self) -> Vec<String> {
        self.assignment.list_skipped_steps()
    }

    /// Returns the notices about how models are used on the change in `context`.
    pub fn list_notices(&self, context: &AuditContext) -> Vec<String> {
        self.assignment.list_notices(context)
    }

    /// Preloads the files for the prompts of `task`. It sends no request, and can overlap the built-in checks.
    pub fn prepare_review(&self, task: &ReviewTask, model: &str) {
        if let Ok(reviewer) = self.create_reviewer(task, model) {
            reviewer.preload_sources();
        }
    }

    /// Runs `task` on `model`, which is given as `PROVIDER/NAME`.
    pub async fn run_review(&self, task: &ReviewTask, model: &str) -> Review {
        match self.create_reviewer(task, model) {
            Ok(reviewer) => reviewer.run_review(Instant::now() + self.timeout).await,
            Err(error) => Review::from_failure(error.to_string()),
        }
    }

    /// Returns one estimate for each task and model in `reviewers`. It sends no request.
    pub fn estimate_costs(&self, reviewers: &[(ReviewTask, String)]) -> Vec<CostEstimate> {
        let mut cached_prefixes = BTreeSet::new();
        let estimate_cost = |(task, model): &(ReviewTask, String)| match self.create_reviewer(task, model) {
            Ok(reviewer) => reviewer.estimate_cost(&mut cached_prefixes),
            Err(_) => CostEstimate::default(),
        };
        reviewers.iter().map(estimate_cost).collect()
    }

    /// Requests a `T`: a struct of strings, numbers, unit enums, options, lists and more such structs.
    ///
    /// The doc comments of `T` are sent to the model. A response that is not exactly one `T` gets one repair request.
    pub async fn send_request<T: DeserializeOwned + JsonSchema>(
        &self,
        request: ModelRequest<'_>,
    ) -> Result<ModelResponse<T>, ModelError> {
        let model =
            self.assignment.select_standalone_model(request.tier, request.avoided_models).ok_or(ModelError::NoModel)?;
        let system = tools::mask_secrets(request.change, request.instructions);
        let user_message = tools::mask_secrets(request.change, request.input);
        let prompt = Prompt {
            requester: request.purpose,
            model,
            fallback: self.assignment.get_fallback(request.tier),
            system: &system,
            shared_prefix: "",
            user_message: &user_message,
            schema: &schema::build_schema::<T>(),
            change: request.change,
            tool_runner: &self.sources.tool_runner.with_empty_cache(),
            extra_fields: &[],
            is_refusal: |_| false,
            prefix_digest: Default::default(),
        };

        let pending = self.session.complete_prompt(&prompt, &self.standalone_usage);
        let (value, response) =
            tokio::time::timeout(self.timeout, pending).await.unwrap_or(Err(ModelError::Timeout))?;
        Ok(ModelResponse { value, model: response.model })
    }

    /// Prunes the cache and, if an OTLP endpoint is set, exports the trace.
    pub async fn finish_run(&self) -> ModelRunSummary {
        let usage = Some(self.standalone_usage.get_total()).filter(|usage| usage.requests > 0);
        ModelRunSummary { usage, notices: self.session.finish_run().await }
    }

    fn create_reviewer<'a>(&'a self, task: &'a ReviewTask, model: &str) -> Result<ModelReviewer<'a>, ModelNameError> {
        let model = Model::parse(model, task.persona.tier)?;
        let fallback = self.assignment.get_fallback(task.persona.tier);
        Ok(ModelReviewer::new(&self.session, &self.sources, task, model, fallback))
    }
}
