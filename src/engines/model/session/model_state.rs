//! The availability, capabilities and context limit of one model, as observed during a run.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tokio::sync::Mutex;

use crate::engines::model::ModelError;
use crate::engines::model::catalog::Provider;
use crate::engines::model::provider::CompletionRequest;

/// After this many consecutive requests have exhausted their retries, the model gets no more requests.
const MAX_CONSECUTIVE_FAILURES: u32 = 3;

#[derive(Default)]
pub struct ModelState {
    /// The error that every later request fails with.
    fatal_error: RefCell<Option<ModelError>>,
    consecutive_failures: Cell<u32>,
    rejects_tools: Cell<bool>,
    rejects_schemas: Cell<bool>,
    /// The size of the smallest request that overflowed the context window.
    min_overflow_bytes: Cell<Option<usize>>,
    prefix_locks: RefCell<FxHashMap<String, Rc<Mutex<bool>>>>,
}

impl ModelState {
    pub fn supports_tools(&self) -> bool {
        !self.rejects_tools.get()
    }

    pub fn supports_schemas(&self) -> bool {
        !self.rejects_schemas.get()
    }

    /// Returns the lock that the first request with `prefix_digest` holds while it is in flight. Its value is true
    /// once the prefix is in the provider's cache.
    pub fn get_prefix_lock(&self, prefix_digest: &str) -> Rc<Mutex<bool>> {
        Rc::clone(self.prefix_locks.borrow_mut().entry(prefix_digest.to_owned()).or_default())
    }

    /// Fails if earlier results show that a request of `request_bytes` bytes cannot succeed.
    pub fn check_request(&self, request_bytes: usize) -> Result<(), ModelError> {
        if let Some(error) = self.fatal_error.borrow().clone() {
            return Err(error);
        }
        if self.min_overflow_bytes.get().is_some_and(|overflow_bytes| request_bytes >= overflow_bytes) {
            return Err(ModelError::ContextOverflow);
        }
        Ok(())
    }

    /// Records the final result of a request of `request_bytes` bytes. `error` is `None` if it succeeded.
    pub fn record_result(&self, request_bytes: usize, error: Option<&ModelError>) {
        let is_transient = matches!(error, Some(ModelError::Transient { .. }));
        self.consecutive_failures.update(|count| if is_transient { count + 1 } else { 0 });

        let is_failing_repeatedly = self.consecutive_failures.get() >= MAX_CONSECUTIVE_FAILURES;
        if error == Some(&ModelError::ContextOverflow) {
            self.min_overflow_bytes.update(|previous| Some(previous.unwrap_or(request_bytes).min(request_bytes)));
        } else if is_failing_repeatedly || matches!(error, Some(ModelError::Unavailable(_))) {
            self.fatal_error.replace(error.cloned());
        }
    }

    /// Disables the feature of `request` that the provider's `rejection` message names. Returns false if it names none.
    ///
    /// Self-hosted servers differ in the features that they support, and report it only by rejecting a request.
    pub fn disable_rejected_feature(
        &self,
        provider: Provider,
        request: &CompletionRequest<'_>,
        rejection: &str,
    ) -> bool {
        let rejection = rejection.to_lowercase();
        let mentions_any = |keywords: &[&str]| keywords.iter().any(|keyword| rejection.contains(keyword));

        if !request.tools.is_empty() && mentions_any(&["tool", "function"]) {
            self.rejects_tools.set(true);
            return true;
        }

        let has_optional_schema = request.enforce_schema && provider == Provider::OpenAiChat;
        if has_optional_schema && mentions_any(&["response_format", "json_schema"]) {
            self.rejects_schemas.set(true);
            return true;
        }
        false
    }
}
