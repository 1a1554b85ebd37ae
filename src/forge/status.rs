//! The commit status, and the machine-readable code that it carries in the fragment of its URL.

const FRAGMENT_PREFIX: &str = "#tribunal-";

/// Ordered from the most permissive to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StatusState {
    Success,
    Pending,
    Failure,
}

/// The condition of a pull request's ruling when a status was set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatusCode {
    /// The status was derived from a valid ruling.
    Ruled,
    /// A ruling could not be stored, so the ruling in the summary is outdated.
    RulingLost,
    /// The status carries no information about a ruling.
    Unruled,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Status {
    pub state: StatusState,
    /// Display text of at most [`Self::MAX_DESCRIPTION_CHARS`] characters.
    pub description: String,
    pub code: StatusCode,
    /// The pull request that `code` refers to. `None` in a status written by version 0.1.0.
    pub pull_number: Option<u64>,
}

impl StatusCode {
    fn as_str(self) -> &'static str {
        match self {
            Self::Ruled => "ruled",
            Self::RulingLost => "lost",
            Self::Unruled => "unruled",
        }
    }

    /// Version 0.1.0 stored no code. These are its fixed descriptions, independent of the current wording.
    fn from_first_release(description: &str) -> Self {
        const UNRULED: [&str; 5] = ["The audit is running", "No ruling for", "Held by", "Overridden by", "Skipped by"];
        match description {
            "The ruling could not be published: run it again" => Self::RulingLost,
            _ if UNRULED.iter().any(|prefix| description.starts_with(prefix)) => Self::Unruled,
            _ => Self::Ruled,
        }
    }
}

impl Status {
    pub const MAX_DESCRIPTION_CHARS: usize = 140;

    pub(super) fn from_wire(state: &str, description: Option<String>, target_url: Option<&str>) -> Self {
        let state = match state {
            "success" => StatusState::Success,
            "pending" | "running" => StatusState::Pending,
            _ => StatusState::Failure,
        };
        let description = description.unwrap_or_default();
        let (code, pull_number) = target_url.and_then(parse_fragment).unzip();
        let code = code.unwrap_or_else(|| StatusCode::from_first_release(&description));
        Self { state, description, code, pull_number }
    }

    /// Returns `pull_url` with `code` and `pull_number` in its fragment.
    pub(super) fn format_target_url(&self, pull_url: &str) -> String {
        format!("{pull_url}{FRAGMENT_PREFIX}{}-{}", self.code.as_str(), self.pull_number.unwrap_or_default())
    }
}

fn parse_fragment(url: &str) -> Option<(StatusCode, u64)> {
    let (name, number) = url.rsplit_once(FRAGMENT_PREFIX)?.1.rsplit_once('-')?;
    let code = [StatusCode::Ruled, StatusCode::RulingLost].into_iter().find(|code| code.as_str() == name);
    Some((code.unwrap_or(StatusCode::Unruled), number.parse().ok()?))
}
