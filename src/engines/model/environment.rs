//! Reads provider and tracing settings from environment variables.

use super::ModelError;

/// Returns the trimmed value of the variable `name`. A blank value counts as unset, as a missing CI secret is blank.
pub fn read_env(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?.trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// Returns the value of the variable `name`, or an error that names it.
pub fn require_env(name: &str) -> Result<String, ModelError> {
    read_env(name).ok_or_else(|| ModelError::Unavailable(format!("{name} is not set")))
}
