//! Measures each reviewer's duration, which an external agent rarely reports.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::discussion::review_markers::ReviewerUsage;
use crate::record::Reviewer;
use crate::scheduler::ProgressListener;
use crate::verdict::{EngineId, Verdict};

/// Records durations, and forwards each event to `inner`.
pub struct TimedProgress<'a> {
    inner: &'a dyn ProgressListener,
    /// Keyed by reviewer id.
    start_times: RefCell<HashMap<String, Instant>>,
    /// Keyed by persona and engine.
    durations: RefCell<HashMap<(String, Option<EngineId>), Duration>>,
}

impl<'a> TimedProgress<'a> {
    pub fn new(inner: &'a dyn ProgressListener) -> Self {
        Self { inner, start_times: RefCell::default(), durations: RefCell::default() }
    }

    /// Sets the duration of `reviewer` to the measured one, unless it reported its own.
    pub fn fill_duration(&self, reviewer: &mut ReviewerUsage) {
        if let Some(duration) = self.durations.borrow().get(&(reviewer.persona.clone(), reviewer.engine.clone()))
            && reviewer.usage.is_none_or(|usage| usage.milliseconds == 0)
        {
            reviewer.usage.get_or_insert_default().milliseconds = duration.as_millis() as u64;
        }
    }
}

impl ProgressListener for TimedProgress<'_> {
    fn on_reviewer_started(&self, reviewer: &Reviewer) {
        self.start_times.borrow_mut().insert(reviewer.id.clone(), Instant::now());
        self.inner.on_reviewer_started(reviewer);
    }

    fn on_reviewer_finished(&self, reviewer: &Reviewer, verdict: &Verdict) {
        let duration = self.start_times.borrow().get(&reviewer.id).map(Instant::elapsed).unwrap_or_default();
        self.durations.borrow_mut().insert((reviewer.persona.clone(), Some(reviewer.engine.clone())), duration);
        self.inner.on_reviewer_finished(reviewer, verdict);
    }
}
