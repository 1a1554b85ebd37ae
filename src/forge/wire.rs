//! The response types and endpoints that GitHub and Gitea share.

use jiff::Timestamp;
use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use super::api::{ApiClient, encode_segment, ignore_not_found};
use super::{self as forge, Error, PullFilter, PullState, ReviewState, STATUS_NAME};

#[derive(Deserialize)]
pub struct User {
    login: String,
    /// Negative for Gitea's system accounts.
    #[serde(default)]
    id: i64,
    #[serde(rename = "type")]
    kind: Option<String>,
}

pub fn convert_user(user: Option<User>) -> forge::User {
    user.map_or_else(forge::User::default, |user| forge::User {
        is_bot: user.kind.as_deref() == Some("Bot") || user.id < 0,
        id: user.id.try_into().unwrap_or_default(),
        login: user.login,
    })
}

#[derive(Deserialize)]
pub struct Label {
    #[serde(default)]
    pub id: u64,
    pub name: String,
    pub description: Option<String>,
}

#[derive(Deserialize)]
pub struct Repository {
    full_name: String,
    pub permissions: Option<Permissions>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Permissions {
    pub admin: bool,
    pub push: bool,
}

#[derive(Deserialize)]
struct Branch {
    #[serde(rename = "ref")]
    name: String,
    sha: String,
    repo: Option<Repository>,
}

#[derive(Deserialize)]
struct Pull {
    number: u64,
    html_url: String,
    title: String,
    body: Option<String>,
    user: Option<User>,
    state: String,
    draft: Option<bool>,
    labels: Option<Vec<Label>>,
    base: Branch,
    head: Branch,
    merge_base: Option<String>,
    changed_files: Option<usize>,
    updated_at: Timestamp,
    merged_at: Option<Timestamp>,
    merge_commit_sha: Option<String>,
}

impl From<Pull> for forge::PullRequest {
    fn from(pull: Pull) -> Self {
        let base_repository = pull.base.repo.map(|repository| repository.full_name).unwrap_or_default();
        let head_repository = pull.head.repo.map(|repository| repository.full_name).unwrap_or_default();
        Self {
            number: pull.number,
            url: pull.html_url,
            title: pull.title,
            description: pull.body.unwrap_or_default(),
            author: convert_user(pull.user),
            state: match pull.state.as_str() {
                "open" => PullState::Open,
                _ if pull.merged_at.is_some() => PullState::Merged,
                _ => PullState::Closed,
            },
            draft: pull.draft.unwrap_or_default(),
            labels: pull.labels.into_iter().flatten().map(|label| label.name).collect(),
            base_branch: pull.base.name,
            base: pull.base.sha,
            diff_base: None,
            merge_base: pull.merge_base.filter(|commit| !commit.is_empty()),
            head_branch: pull.head.name,
            head: pull.head.sha,
            fork: (head_repository != base_repository).then_some(head_repository),
            changed_files: pull.changed_files,
            updated_at: pull.updated_at,
            // Before the merge, GitHub reports its test merge commit here.
            merge_commit: pull.merged_at.and(pull.merge_commit_sha),
            merged_at: pull.merged_at,
            pipeline: None,
        }
    }
}

#[derive(Deserialize)]
pub struct Comment {
    id: u64,
    user: Option<User>,
    body: Option<String>,
    #[serde(default)]
    html_url: String,
    created_at: Timestamp,
    updated_at: Timestamp,
}

impl From<Comment> for forge::Comment {
    fn from(comment: Comment) -> Self {
        let Comment { id, html_url: url, created_at, updated_at, .. } = comment;
        Self {
            id,
            author: convert_user(comment.user),
            body: comment.body.unwrap_or_default(),
            url,
            created_at,
            updated_at,
        }
    }
}

#[derive(Deserialize)]
pub struct Review {
    pub id: u64,
    user: Option<User>,
    pub state: String,
    pub commit_id: Option<String>,
    body: Option<String>,
    submitted_at: Option<Timestamp>,
    #[serde(default)]
    dismissed: bool,
    #[serde(default)]
    pub comments_count: usize,
}

#[derive(Deserialize)]
struct File {
    filename: String,
    previous_filename: Option<String>,
    status: String,
    patch: Option<String>,
}

#[derive(Deserialize)]
struct Status {
    id: u64,
    context: String,
    #[serde(alias = "status")]
    state: String,
    description: Option<String>,
    target_url: Option<String>,
    created_at: Timestamp,
}

pub async fn fetch_pull(api: &ApiClient, number: u64) -> Result<forge::PullRequest, Error> {
    Ok(api.fetch_pull::<Pull>(&format!("pulls/{number}"), number).await?.into())
}

/// `sort_query` is the forge's query string for sorting by update time, descending.
pub async fn list_pulls(
    api: &ApiClient,
    filter: PullFilter,
    sort_query: &str,
) -> Result<Vec<forge::PullRequest>, Error> {
    let (state, since) = match filter {
        PullFilter::Open => ("open", None),
        PullFilter::UpdatedSince(since) => ("all", since),
    };
    let path = format!("pulls?state={state}&{sort_query}");
    let pulls = api.list_while(&path, |pull: &Pull| Some(pull.updated_at) >= since).await?;
    Ok(pulls.into_iter().rev().map(Into::into).collect())
}

pub async fn list_changed_files(api: &ApiClient, number: u64) -> Result<Vec<forge::ChangedFile>, Error> {
    let convert_file = |file: File| forge::ChangedFile {
        added: matches!(file.status.as_str(), "added" | "copied"),
        deleted: matches!(file.status.as_str(), "removed" | "deleted"),
        old_path: file.previous_filename.filter(|old| !old.is_empty() && file.status != "copied"),
        path: file.filename,
        patch: file.patch,
    };
    Ok(api.list_all(&format!("pulls/{number}/files")).await?.into_iter().map(convert_file).collect())
}

pub async fn can_write(api: &ApiClient, user: &forge::User) -> Result<bool, Error> {
    #[derive(Deserialize)]
    struct Access {
        permission: String,
    }
    if user.login.is_empty() {
        return Ok(false);
    }
    let access = ignore_not_found(
        api.get_json::<Access>(&format!("collaborators/{}/permission", encode_segment(&user.login))).await,
    )?;
    Ok(access.is_some_and(|access| matches!(access.permission.as_str(), "owner" | "admin" | "write")))
}

pub async fn create_comment(api: &ApiClient, number: u64, body: &str) -> Result<(), Error> {
    api.send_json(Method::POST, &format!("issues/{number}/comments"), json!({ "body": body })).await
}

pub async fn edit_comment(api: &ApiClient, id: u64, body: &str) -> Result<(), Error> {
    api.send_json(Method::PATCH, &format!("issues/comments/{id}"), json!({ "body": body })).await
}

pub async fn list_reviews(api: &ApiClient, number: u64) -> Result<Vec<forge::PullReview>, Error> {
    let convert_review = |review: Review| {
        let state = match review.state.as_str() {
            _ if review.dismissed => ReviewState::Dismissed,
            "APPROVED" => ReviewState::Approved,
            "CHANGES_REQUESTED" | "REQUEST_CHANGES" => ReviewState::ChangesRequested,
            "COMMENTED" | "COMMENT" => ReviewState::Commented,
            "DISMISSED" => ReviewState::Dismissed,
            _ => return None,
        };
        let commit = review.commit_id.unwrap_or_default();
        let body = review.body.unwrap_or_default();
        Some(forge::PullReview {
            author: convert_user(review.user),
            state,
            commit,
            body,
            created_at: review.submitted_at?,
        })
    };
    Ok(api.list_all(&format!("pulls/{number}/reviews")).await?.into_iter().filter_map(convert_review).collect())
}

pub async fn list_statuses(api: &ApiClient, commit: &str) -> Result<Vec<(forge::Status, Timestamp)>, Error> {
    let mut statuses: Vec<Status> = api.list_all(&format!("commits/{}/statuses", encode_segment(commit))).await?;
    statuses.retain(|status| status.context == STATUS_NAME);
    statuses.sort_by_key(|status| status.id);
    let convert = |Status { state, description, target_url, created_at, .. }| {
        (forge::Status::from_wire(&state, description, target_url.as_deref()), created_at)
    };
    Ok(statuses.into_iter().map(convert).collect())
}

pub async fn set_status(api: &ApiClient, pull_url: &str, commit: &str, status: &forge::Status) -> Result<(), Error> {
    let target_url = status.format_target_url(pull_url);
    let body = json!({ "state": status.state, "context": STATUS_NAME, "description": status.description, "target_url": target_url });
    api.build_request(Method::POST, &format!("statuses/{}", encode_segment(commit)))
        .with_body(body)
        .allow_retry()
        .send()
        .await
        .map(drop)
}
