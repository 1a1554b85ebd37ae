//! The errors of a model request.

use std::fmt;
use std::time::Duration;

use crate::error::Hint;

/// The reason that a model request produced no usable response.
#[derive(Debug, Clone, PartialEq)]
pub enum ModelError {
    NoModel,
    /// Every later request would fail too: a missing key, an exhausted quota or a retired model.
    Unavailable(String),
    /// A retry may succeed. `retry_after` is the delay that the provider requested.
    Transient {
        message: String,
        retry_after: Option<Duration>,
    },
    Rejected(String),
    ContextOverflow,
    Refused(String),
    Truncated,
    InvalidResponse(String),
    /// Holds the limit that was reached, with its unit.
    BudgetExhausted(String),
    Timeout,
}

impl ModelError {
    /// Describes the kind of error, without the provider's or the parser's message.
    pub(super) fn get_summary(&self) -> String {
        let summary = match self {
            Self::NoModel => "no model was requested",
            Self::Unavailable(_) => "the model is unavailable",
            Self::Transient { .. } => "the request failed after retries",
            Self::Rejected(_) => "the provider rejected the request",
            Self::ContextOverflow => "the prompt exceeds the model's context window",
            Self::Refused(_) => "the model refused",
            Self::Truncated => "the response was truncated at the output token limit",
            Self::InvalidResponse(_) => "the response was still invalid after a repair request",
            Self::BudgetExhausted(limit) => return format!("the budget of {limit} is exhausted"),
            Self::Timeout => "the model request timed out",
        };
        summary.into()
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = self.get_summary();
        match self {
            Self::Unavailable(message)
            | Self::Transient { message, .. }
            | Self::Rejected(message)
            | Self::Refused(message)
            | Self::InvalidResponse(message) => write!(formatter, "{summary}: {message}"),
            _ => formatter.write_str(&summary),
        }
    }
}

impl std::error::Error for ModelError {}

impl Hint for ModelError {
    fn get_hint(&self) -> String {
        let hint = match self {
            Self::NoModel => "Pass --model, or pass --full to use the models in the policy.",
            Self::Unavailable(_) | Self::Rejected(_) => "Check the model name, base URL, API key and quota.",
            Self::Transient { .. } => "Check the server and rerun, or set `models.fallback`.",
            Self::ContextOverflow => "Give the model a larger context window.",
            Self::Refused(_) | Self::InvalidResponse(_) => "Try another model, or set `models.fallback`.",
            Self::Truncated => "Raise `models.max-output-tokens`.",
            Self::BudgetExhausted(_) => "Rerun to resume from the cache, or raise the budget under `[models]`.",
            Self::Timeout => "Rerun to resume from the cache, or raise `panel.timeout-seconds`.",
        };
        hint.into()
    }
}
