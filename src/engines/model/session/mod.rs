//! The state that all conversations of a run share: the cache, the budget, the provider clients and model health.

mod conversation;
mod model_state;
mod prompt;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

pub use prompt::Prompt;

use super::ModelError;
use super::budget::{Budget, UsageMeter};
use super::cache::{CachedResponse, ResponseCache};
use super::catalog::{Model, Provider};
use super::provider::{self, ProviderClient};
use super::trace::Tracer;
use crate::config::models::ModelsPolicy as ModelPolicy;
use crate::text;
use conversation::Conversation;
use model_state::ModelState;

/// Part of every cache key. Increment it when a kind of response that was accepted becomes invalid.
const CACHE_VERSION: &str = "2";

pub struct Session {
    pub policy: ModelPolicy,
    pub tracer: Tracer,
    budget: Budget,
    cache: ResponseCache,
    /// Limits the requests in flight to `models.concurrency`.
    request_permits: Semaphore,
    clients: RefCell<FxHashMap<Provider, Result<Rc<ProviderClient>, ModelError>>>,
    model_states: RefCell<FxHashMap<Model, Rc<ModelState>>>,
}

impl Session {
    pub fn new(policy: ModelPolicy) -> Self {
        Self {
            request_permits: Semaphore::new(policy.concurrency.get().min(Semaphore::MAX_PERMITS)),
            policy,
            tracer: Tracer::default(),
            budget: Budget::default(),
            cache: ResponseCache::default(),
            clients: RefCell::default(),
            model_states: RefCell::default(),
        }
    }

    /// Returns the response to `prompt`, parsed as `T` and in its cached form. Usage is added to `meter`.
    pub async fn complete_prompt<T: DeserializeOwned>(
        &self,
        prompt: &Prompt<'_>,
        meter: &UsageMeter,
    ) -> Result<(T, CachedResponse), ModelError> {
        if let Some(cached) = self.get_cached_response(prompt) {
            return Ok(cached);
        }
        let (value, response) = self.complete_with_fallback(prompt, meter).await?;
        self.cache_response(prompt, &response);
        Ok((value, response))
    }

    pub fn get_cached_response<T: DeserializeOwned>(&self, prompt: &Prompt<'_>) -> Option<(T, CachedResponse)> {
        let response = self.cache.get_response(&self.compute_cache_key(prompt), prompt.change, prompt.tool_runner)?;
        Some((T::deserialize(&response.value).ok()?, response))
    }

    pub fn cache_response(&self, prompt: &Prompt<'_>, response: &CachedResponse) {
        self.cache.put_response(&self.compute_cache_key(prompt), prompt.change, response);
    }

    /// Prunes the cache and exports the trace. Returns a notice for each of the two that had a problem.
    pub async fn finish_run(&self) -> Vec<String> {
        self.cache.prune_entries();
        let cache_warning = self.cache.take_warning();
        let export_warning = self.tracer.export_spans().await.err();
        cache_warning.into_iter().chain(export_warning).collect()
    }

    async fn complete_with_fallback<T: DeserializeOwned>(
        &self,
        prompt: &Prompt<'_>,
        meter: &UsageMeter,
    ) -> Result<(T, CachedResponse), ModelError> {
        let run_model = |model| Conversation::new(self, prompt, model, meter).run_to_completion();
        let primary_error = match run_model(prompt.model).await {
            Err(error) if !matches!(error, ModelError::ContextOverflow | ModelError::BudgetExhausted(_)) => error,
            result => return result,
        };
        let Some(fallback) = prompt.fallback.filter(|fallback| *fallback != prompt.model) else {
            return Err(primary_error);
        };

        // The fallback's overflow is returned as it is, so that the caller splits the prompt.
        run_model(fallback)
            .await
            .map_err(|error| if error == ModelError::ContextOverflow { error } else { primary_error })
    }

    fn compute_cache_key(&self, prompt: &Prompt<'_>) -> String {
        let model = prompt.model.to_string();
        // The URL distinguishes two servers that use the same model name.
        let base_url = provider::get_base_url(prompt.model.provider);
        let limits = format!("{} {:?}", self.policy.tool_turns, self.policy.max_output_tokens);
        text::compute_digest([
            CACHE_VERSION,
            &model,
            &base_url,
            &limits,
            prompt.get_prefix_digest(),
            prompt.user_message,
        ])
    }

    fn get_model_state(&self, model: &Model) -> Rc<ModelState> {
        Rc::clone(self.model_states.borrow_mut().entry(model.clone()).or_default())
    }

    fn get_client(&self, provider: Provider) -> Result<Rc<ProviderClient>, ModelError> {
        self.clients.borrow_mut().entry(provider).or_insert_with(|| ProviderClient::new(provider).map(Rc::new)).clone()
    }
}
