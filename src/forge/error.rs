//! The errors of the forge clients.

use super::ForgeKind;
use crate::error::Hint;
use crate::http;

/// An error in locating a forge or in a request to it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not a pull request number or URL")]
    InvalidPullReference(String),
    #[error("could not determine the pull request: {0}")]
    NoPullRequest(String),
    #[error("could not determine the repository: no git remote points to a forge")]
    NoRepository,
    #[error("could not determine the forge type of {0}")]
    UnknownForge(String),
    #[error("{kind} rejected the credentials: {message}")]
    Unauthorized { kind: ForgeKind, message: String, hint: String },
    #[error("{kind} does not allow `{endpoint}`: {message}")]
    Denied { kind: ForgeKind, endpoint: String, message: String, hint: String },
    #[error("{kind} has no {resource}")]
    NotFound { kind: ForgeKind, resource: String, hint: String },
    #[error("{kind} rejected `{endpoint}` with status {status}: {message}")]
    Rejected { kind: ForgeKind, endpoint: String, status: u16, message: String },
    #[error("{0} rate limit exceeded")]
    RateLimited(ForgeKind),
    #[error("{kind} responded to `{endpoint}` with status {status}")]
    Unavailable { kind: ForgeKind, endpoint: String, status: u16 },
    #[error("could not parse the response of {kind} to `{endpoint}`: {problem}")]
    Malformed { kind: ForgeKind, endpoint: String, problem: String },
    #[error("the pull request changed while it was being read")]
    PullChanged,
    #[error("`{0}` exceeds the list size limit")]
    ListTooLong(String),
    #[error(transparent)]
    Http(#[from] http::Error),
}

impl Error {
    /// Returns true if a retry may succeed. The failed request may have taken effect.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unavailable { .. } | Self::PullChanged | Self::Http(http::Error::Transport { .. }))
    }

    /// Returns true if the token lacks a permission. Forges also return 404 to hide private resources.
    pub fn is_access_denied(&self) -> bool {
        matches!(self, Self::Denied { .. } | Self::NotFound { .. })
    }
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        match self {
            Self::InvalidPullReference(_) | Self::NoPullRequest(_) => "Pass --pr NUMBER or --pr URL.",
            Self::NoRepository => "Pass the pull request's URL: --pr URL.",
            Self::UnknownForge(_) => "Pass --forge github, --forge gitlab or --forge gitea.",
            Self::Unauthorized { hint, .. } | Self::Denied { hint, .. } | Self::NotFound { hint, .. } => hint,
            Self::Rejected { .. } | Self::Malformed { .. } => "Check the forge's URL and --forge.",
            Self::RateLimited(_) => "Wait for the limit to reset, then run it again.",
            Self::Unavailable { .. } | Self::PullChanged => "Run it again: nothing will be posted twice.",
            Self::ListTooLong(_) => "Narrow the request, or open a new pull request.",
            Self::Http(error) => return error.get_hint(),
        }
        .into()
    }
}
