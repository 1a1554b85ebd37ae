use crate::error::Hint;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no token for this host")]
    NoToken { hint: String },
    #[error("no personal reviewer is defined in {0}")]
    NoReviewer(String),
    #[error("pull request {0} is not open")]
    NotOpen(u64),
    #[error("pull request {0} is not merged")]
    NotMerged(u64),
    #[error("`{0}` is not a pull request of this repository")]
    OtherRepository(String),
    #[error("the pull request has no finding `{0}`")]
    UnknownFinding(String),
    #[error("{login} is not authorized to {action} on this pull request")]
    NotAuthorized { action: &'static str, login: String },
    #[error("the pull request's commits are not in a local clone")]
    NoClone,
    #[error("cannot push untested fixes: the policy has a test command that this run does not use")]
    UntestedFixes,
    #[error("Tribunal cannot push to a fork on GitLab")]
    GitLabFork,
    #[error("{0}")]
    Incomplete(String),
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        match self {
            Self::NoToken { hint } => hint,
            Self::NoReviewer(_) => "Add a persona to that directory, or select built-in ones with --only and --model.",
            Self::NotOpen(_) => "Check the number. For a merged pull request, use `tribunal judge`.",
            Self::NotMerged(_) => "Run it after the merge.",
            Self::OtherRepository(_) => "Pass the pull request's URL.",
            Self::UnknownFinding(_) => "Use an id from its comments, or from `tribunal ledger export`.",
            Self::NotAuthorized { .. } => "Ask a user who has write access and is not the author of the change.",
            Self::NoClone => "Run it in a clone of the repository.",
            Self::UntestedFixes => "Pass --full, or --test-command.",
            Self::GitLabFork => "Run it without --push, then push the listed commits yourself.",
            Self::Incomplete(_) => "Resolve the warnings above and run it again. Completed work is saved.",
        }
        .into()
    }
}
