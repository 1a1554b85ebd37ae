//! The error for input that is not a valid verdict.

/// A message that names the invalid field and the expected value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidVerdict(pub String);
