//! The data types that all forges share.

use jiff::Timestamp;

use crate::verdict::{LineRange, Side};

/// An account. `login` is empty if the account is deleted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct User {
    pub login: String,
    pub id: u64,
    pub is_bot: bool,
}

impl User {
    pub fn has_login(&self, login: &str) -> bool {
        !login.is_empty() && self.login.eq_ignore_ascii_case(login)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TokenPermissions {
    /// True if the token may create comments, labels and statuses.
    pub can_write: bool,
    /// True if the token may query other users' write access, which overrides, waivers and approvals require.
    pub can_look_up_access: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PullState {
    #[default]
    Open,
    Closed,
    Merged,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PullRequest {
    pub number: u64,
    pub url: String,
    pub title: String,
    pub description: String,
    pub author: User,
    pub state: PullState,
    pub draft: bool,
    pub labels: Vec<String>,
    pub base_branch: String,
    /// The commit at which policy is read. For an open pull request from [`Forge::pull`](super::Forge::pull), it is
    /// the current tip of the base branch. Otherwise it is the tip as the forge last recorded it.
    pub base: String,
    /// The base commit of GitLab's current diff, which the position of an inline comment must name.
    pub diff_base: Option<String>,
    /// `None` if the forge's pull request response omits it.
    pub merge_base: Option<String>,
    pub head_branch: String,
    pub head: String,
    /// The repository of the head branch, if it differs from the base repository.
    pub fork: Option<String>,
    /// The number of changed files. `None` in list responses.
    pub changed_files: Option<usize>,
    pub updated_at: Timestamp,
    pub merged_at: Option<Timestamp>,
    pub merge_commit: Option<String>,
    /// The id of GitLab's pipeline for the head. A status blocks the merge only if it belongs to this pipeline.
    pub pipeline: Option<u64>,
}

/// Selects the pull requests to list. GitLab's list responses omit the base commits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PullFilter {
    Open,
    /// Pull requests in any state with `updated_at` at or after this time. `None` matches all.
    UpdatedSince(Option<Timestamp>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedFile {
    pub path: String,
    pub old_path: Option<String>,
    pub added: bool,
    pub deleted: bool,
    /// The forge's diff hunks, starting at the first `@@`. `None` for a binary or very large file.
    pub patch: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Comment {
    pub id: u64,
    pub author: User,
    pub body: String,
    pub url: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// An inline comment and its replies.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Thread {
    /// The id for resolving the thread, or empty. On GitHub, `load_resolution` sets this and `resolved`.
    pub id: String,
    pub path: String,
    /// The last commented line in `commit`. `None` for a file-level comment.
    pub line: Option<u32>,
    pub side: Side,
    /// The head commit when the thread was created.
    pub commit: String,
    pub resolved: bool,
    pub first_comment: Comment,
    pub replies: Vec<Comment>,
}

impl Thread {
    /// Iterates over the first comment and its replies.
    pub fn iter_comments(&self) -> impl Iterator<Item = &Comment> {
        [&self.first_comment].into_iter().chain(&self.replies)
    }
}

/// A line range within one hunk of the forge's diff.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Anchor {
    pub path: String,
    pub old_path: String,
    pub side: Side,
    pub lines: LineRange,
    /// The number of the last line on the opposite side, if that line is unchanged.
    pub opposite_line: Option<u32>,
}

/// A thread that has not been created yet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ThreadDraft {
    pub anchor: Anchor,
    pub body: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReviewState {
    Approved,
    ChangesRequested,
    Commented,
    Dismissed,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PullReview {
    pub author: User,
    pub state: ReviewState,
    /// The reviewed head commit. Empty if the forge does not report it.
    pub commit: String,
    pub body: String,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TimelineEvent {
    pub kind: EventKind,
    pub actor: User,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EventKind {
    Labeled(String),
    Unlabeled(String),
    /// Contains the new head, if the forge reports it. GitHub omits some pushes.
    Pushed(Option<String>),
    Retargeted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label {
    pub name: &'static str,
    /// Six hex digits.
    pub color: &'static str,
    pub description: &'static str,
}

impl Label {
    pub(super) fn to_json(self, color_prefix: &str) -> serde_json::Value {
        let color = format!("{color_prefix}{}", self.color);
        serde_json::json!({ "name": self.name, "color": color, "description": self.description })
    }
}
