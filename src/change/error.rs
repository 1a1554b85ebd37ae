//! The errors of reading a change.

use crate::error::{FileError, Hint};

/// A failure to read a change from git or from a patch.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("could not run git: {0}")]
    NoGit(std::io::Error),
    #[error("not a git repository: {0}")]
    NotARepository(String),
    #[error("unknown revision `{name}`")]
    UnknownRevision { name: String, nearest: Option<String> },
    #[error("could not determine the default branch")]
    NoDefaultBranch,
    #[error("`{base}` and `{head}` have no merge base{}", if *shallow { " in this shallow clone" } else { "" })]
    NoMergeBase { base: String, head: String, shallow: bool },
    #[error("`{0}` has an unresolved merge conflict")]
    Conflict(String),
    #[error("the patch is empty")]
    EmptyPatch,
    #[error("the input has no unified diff; the output of --stat, --name-only or --summary has no file contents")]
    NoDiff,
    #[error("the patch is a word diff (--word-diff) at line {line}, and a unified diff is required")]
    WordDiff { line: usize },
    #[error("the patch has ANSI color codes at line {line}, from --color or a word diff with --color-words")]
    ColoredPatch { line: usize },
    #[error("the patch is malformed at line {line}: {problem}")]
    MalformedPatch { line: usize, problem: String },
    #[error("the change is too large to review: {0}")]
    TooLarge(String),
    #[error("git {command} failed: {message}")]
    Git { command: String, message: String },
    #[error(transparent)]
    File(#[from] FileError),
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        match self {
            Self::NoGit(_) => "Install git and put it on the PATH.",
            Self::NotARepository(_) => {
                "Run it inside a repository. Outside one, `audit` takes --diff FILE or --pr URL."
            }
            Self::UnknownRevision { name, nearest: Some(nearest) } => {
                return format!("Write `{nearest}`, or fetch `{name}` first with `git fetch`.");
            }
            Self::UnknownRevision { .. } => "Check the spelling, or fetch it first with `git fetch`.",
            Self::NoDefaultBranch => {
                "Commit to `main` first, or give `audit` the branch to compare with: --base BRANCH."
            }
            Self::NoMergeBase { shallow: true, .. } => {
                "Run `git fetch --unshallow`. In CI, check out with full history (fetch-depth: 0)."
            }
            Self::NoMergeBase { .. } => "Pass a --base that shares history with the head.",
            Self::Conflict(_) => "Resolve the conflict and stage the file.",
            Self::EmptyPatch => "Check that the command that produced the patch succeeded and found changes.",
            Self::NoDiff => "Pass the output of `git diff`, `git format-patch --stdout` or `diff -u`.",
            Self::WordDiff { .. } | Self::ColoredPatch { .. } => {
                "Create the patch with `git diff --no-color`, without --word-diff or --color-words."
            }
            Self::MalformedPatch { .. } => "Regenerate the patch with `git diff` or `git format-patch`.",
            Self::TooLarge(_) => "Split the change, or check that --base is the right one.",
            Self::Git { .. } => "Fix the git error and run the command again.",
            Self::File(error) => return error.get_hint(),
        }
        .into()
    }
}
