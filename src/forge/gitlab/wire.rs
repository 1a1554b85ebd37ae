//! GitLab's response types.

use jiff::Timestamp;
use serde::Deserialize;

use crate::forge::{self, PullRequest, PullState};

#[derive(Deserialize)]
pub struct User {
    id: u64,
    username: String,
    #[serde(default)]
    bot: bool,
    /// Present only in member lists.
    #[serde(default)]
    pub access_level: u32,
}

pub fn convert_user(user: Option<User>) -> forge::User {
    user.map_or_else(forge::User::default, |user| {
        // Most responses omit `bot`. The account of an access token is named like `project_12_bot_…`.
        let name: Vec<_> = user.username.split('_').collect();
        let is_token = matches!(name[..], ["project" | "group", _, bot, ..] if bot.starts_with("bot"));
        forge::User { is_bot: user.bot || is_token, id: user.id, login: user.username }
    })
}

#[derive(Default, Deserialize)]
struct DiffRefs {
    base_sha: Option<String>,
    start_sha: Option<String>,
    head_sha: Option<String>,
}

#[derive(Deserialize)]
struct Pipeline {
    id: u64,
    sha: String,
    project_id: Option<u64>,
}

#[derive(Deserialize)]
pub struct MergeRequest {
    iid: u64,
    web_url: String,
    title: String,
    description: Option<String>,
    author: Option<User>,
    state: String,
    #[serde(default)]
    draft: bool,
    labels: Vec<String>,
    target_branch: String,
    source_branch: String,
    target_project_id: u64,
    source_project_id: Option<u64>,
    sha: Option<String>,
    diff_refs: Option<DiffRefs>,
    /// A count such as `12` or `1000+`.
    changes_count: Option<String>,
    updated_at: Timestamp,
    merged_at: Option<Timestamp>,
    merge_commit_sha: Option<String>,
    squash_commit_sha: Option<String>,
    head_pipeline: Option<Pipeline>,
}

impl From<MergeRequest> for PullRequest {
    fn from(request: MergeRequest) -> Self {
        let refs = request.diff_refs.unwrap_or_default();
        let head = request.sha.unwrap_or_default();
        // The diff is computed asynchronously, and describes the previous push until then.
        let refs = if refs.head_sha.as_ref() == Some(&head) { refs } else { DiffRefs::default() };
        let project = Some(request.target_project_id);
        let parse_count = |count: String| match count.strip_suffix('+') {
            Some(lower_bound) => lower_bound.parse::<usize>().ok().map(|lower_bound| lower_bound + 1),
            None => count.parse().ok(),
        };
        Self {
            number: request.iid,
            url: request.web_url,
            title: request.title,
            description: request.description.unwrap_or_default(),
            author: convert_user(request.author),
            state: match request.state.as_str() {
                "opened" | "locked" => PullState::Open,
                "merged" => PullState::Merged,
                _ => PullState::Closed,
            },
            draft: request.draft,
            labels: request.labels,
            base_branch: request.target_branch,
            base: refs.start_sha.clone().unwrap_or_default(),
            diff_base: refs.start_sha,
            merge_base: refs.base_sha,
            head_branch: request.source_branch,
            fork: (request.source_project_id != project).then(|| request.source_project_id.unwrap_or(0).to_string()),
            changed_files: request.changes_count.and_then(parse_count),
            updated_at: request.updated_at,
            merged_at: request.merged_at,
            merge_commit: request.merge_commit_sha.or(request.squash_commit_sha),
            pipeline: request
                .head_pipeline
                .filter(|pipeline| pipeline.sha == head && pipeline.project_id == project)
                .map(|pipeline| pipeline.id),
            head,
        }
    }
}

#[derive(Deserialize)]
pub struct Diff {
    old_path: String,
    new_path: String,
    new_file: bool,
    deleted_file: bool,
    diff: Option<String>,
}

impl From<Diff> for forge::ChangedFile {
    fn from(diff: Diff) -> Self {
        Self {
            old_path: Some(diff.old_path).filter(|old| *old != diff.new_path),
            path: diff.new_path,
            added: diff.new_file,
            deleted: diff.deleted_file,
            patch: diff.diff.filter(|patch| patch.starts_with("@@")),
        }
    }
}

#[derive(Deserialize)]
pub struct Discussion {
    pub id: String,
    pub notes: Vec<Note>,
}

#[derive(Deserialize)]
pub struct Note {
    id: u64,
    author: Option<User>,
    body: String,
    created_at: Timestamp,
    updated_at: Timestamp,
    /// True if GitLab generated the note to record an action of `author`.
    pub system: bool,
    pub position: Option<Position>,
    pub resolved: Option<bool>,
}

impl Note {
    pub fn into_comment(self, pull: &PullRequest) -> forge::Comment {
        let Self { id, body, created_at, updated_at, .. } = self;
        let url = format!("{}#note_{id}", pull.url);
        forge::Comment { id, author: convert_user(self.author), body, url, created_at, updated_at }
    }
}

#[derive(Deserialize)]
pub struct Position {
    pub head_sha: Option<String>,
    pub new_path: Option<String>,
    pub new_line: Option<u32>,
    pub old_line: Option<u32>,
}

/// The merge request's diff after one push.
#[derive(Deserialize)]
pub struct Version {
    pub head_commit_sha: String,
    pub created_at: Timestamp,
}

#[derive(Deserialize)]
pub struct Approvals {
    pub approved_by: Vec<Approver>,
}

#[derive(Deserialize)]
pub struct Approver {
    pub user: Option<User>,
}

#[derive(Deserialize)]
pub struct LabelEvent {
    pub user: Option<User>,
    pub action: String,
    /// `None` if the label has been deleted.
    pub label: Option<Label>,
    pub created_at: Timestamp,
}

#[derive(Deserialize)]
pub struct Label {
    pub name: String,
}

#[derive(Deserialize)]
pub struct File {
    pub content: String,
}

#[derive(Deserialize)]
pub struct TreeItem {
    #[serde(rename = "type")]
    pub kind: String,
    pub path: String,
}

#[derive(Deserialize)]
pub struct Status {
    pub id: u64,
    pub status: String,
    pub description: Option<String>,
    pub target_url: Option<String>,
    pub created_at: Timestamp,
}
