//! The client for GitLab, where a pull request is a merge request and a thread is a discussion.

mod wire;

use std::time::Duration;

use jiff::Timestamp;
use reqwest::Method;
use serde_json::json;

use super::api::{ApiClient, encode_segment, ignore_not_found};
use super::{
    ChangedFile, Comment, Error, EventKind, Forge, ForgeFuture, Label, PullFilter, PullRequest, PullReview, PullState,
    RepositoryLocation, ReviewState, STATUS_NAME, Status, StatusState, Thread, ThreadDraft, TimelineEvent,
    TokenPermissions, User,
};
use crate::change::TreeEntry;
use crate::http::{Attempt, run_with_retries};
use crate::verdict::Side;

const DEVELOPER_ACCESS_LEVEL: u32 = 30;

pub struct GitLab(pub ApiClient);

fn format_pull_path(pull: &PullRequest, path: &str) -> String {
    format!("merge_requests/{}/{path}", pull.number)
}

impl GitLab {
    /// Lists the top-level notes: system notes if `system` is true, otherwise user comments.
    async fn list_notes(&self, pull: &PullRequest, system: bool) -> Result<Vec<Comment>, Error> {
        let notes: Vec<wire::Note> =
            self.0.list_all(&format_pull_path(pull, "notes?order_by=created_at&sort=asc")).await?;
        let top_level_notes = notes.into_iter().filter(|note| note.system == system && note.position.is_none());
        Ok(top_level_notes.map(|note| note.into_comment(pull)).collect())
    }

    async fn list_versions(&self, pull: &PullRequest) -> Result<Vec<wire::Version>, Error> {
        let mut versions: Vec<wire::Version> = self.0.list_all(&format_pull_path(pull, "versions")).await?;
        versions.sort_by_key(|version| version.created_at);
        Ok(versions)
    }

    /// Reads the merge request, retrying until GitLab has computed the diff of its head.
    async fn wait_for_diff(&self, number: u64) -> Result<PullRequest, Error> {
        run_with_retries(6, Duration::ZERO, move || async move {
            let path = format!("merge_requests/{number}");
            match self.0.fetch_pull::<wire::MergeRequest>(&path, number).await.map(PullRequest::from) {
                Ok(pull) if pull.base.is_empty() && pull.state == PullState::Open => {
                    let kind = self.0.location.kind;
                    let endpoint = format!("GET {path}");
                    let hint = "Push a commit to it, or run it again in a moment.".to_owned();
                    Attempt::Transient(
                        Err(Error::NotFound { kind, resource: format!("diff yet for `{endpoint}`"), hint }),
                        None,
                    )
                }
                other => Attempt::Final(other),
            }
        })
        .await
    }

    async fn change_labels(&self, pull: &PullRequest, operation: &str, name: &str) -> Result<(), Error> {
        self.0.send_json(Method::PUT, &format!("merge_requests/{}", pull.number), json!({ operation: name })).await
    }
}

impl Forge for GitLab {
    fn location(&self) -> &RepositoryLocation {
        &self.0.location
    }

    fn fetch_token_owner(&self) -> ForgeFuture<'_, User> {
        Box::pin(async { self.0.get_json("/user").await.map(wire::convert_user) })
    }

    fn probe_permissions(&self) -> ForgeFuture<'_, TokenPermissions> {
        Box::pin(async {
            let write = self.can_write(&self.fetch_token_owner().await?).await? && self.0.can_post("labels").await?;
            Ok(TokenPermissions { can_write: write, can_look_up_access: true })
        })
    }

    fn can_write<'a>(&'a self, user: &'a User) -> ForgeFuture<'a, bool> {
        Box::pin(async {
            let member = ignore_not_found(self.0.get_json::<wire::User>(&format!("members/all/{}", user.id)).await)?;
            Ok(member.is_some_and(|member| member.access_level >= DEVELOPER_ACCESS_LEVEL))
        })
    }

    fn list_writers(&self) -> ForgeFuture<'_, Vec<User>> {
        Box::pin(async {
            let members: Vec<wire::User> = self.0.list_all("members/all").await?;
            let writers = members.into_iter().filter(|member| member.access_level >= DEVELOPER_ACCESS_LEVEL);
            Ok(writers.map(|member| wire::convert_user(Some(member))).collect())
        })
    }

    fn fetch_pull(&self, number: u64) -> ForgeFuture<'_, PullRequest> {
        Box::pin(async move {
            let mut pull = self.wait_for_diff(number).await?;
            if pull.state == PullState::Open {
                // `start_sha` is not updated when the target branch advances.
                let endpoint = format!("repository/branches/{}", encode_segment(&pull.base_branch));
                pull.base = self.0.fetch_commit_id(&endpoint, "/commit/id").await?;
            }
            Ok(pull)
        })
    }

    fn list_pulls(&self, filter: PullFilter) -> ForgeFuture<'_, Vec<PullRequest>> {
        let query = match filter {
            PullFilter::Open => "state=opened".to_owned(),
            PullFilter::UpdatedSince(None) => "state=all".to_owned(),
            PullFilter::UpdatedSince(Some(time)) => {
                format!("state=all&updated_after={}", encode_segment(&time.to_string()))
            }
        };
        Box::pin(async move {
            // In descending order, a concurrent update causes a duplicate entry instead of a missing one.
            let path = format!("merge_requests?{query}&order_by=updated_at&sort=desc");
            Ok(self.0.list_all::<wire::MergeRequest>(&path).await?.into_iter().rev().map(Into::into).collect())
        })
    }

    fn fetch_merge_base<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, String> {
        let build_error = || self.0.build_malformed_error("merge_requests", "it names no merge base");
        Box::pin(async move { pull.merge_base.clone().ok_or_else(build_error) })
    }

    fn list_changed_files<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<ChangedFile>> {
        Box::pin(async {
            let diffs: Vec<wire::Diff> = self.0.list_all(&format_pull_path(pull, "diffs")).await?;
            Ok(diffs.into_iter().map(Into::into).collect())
        })
    }

    fn fetch_file<'a>(&'a self, commit: &'a str, path: &'a str) -> ForgeFuture<'a, Option<TreeEntry>> {
        Box::pin(async {
            let endpoint = format!("repository/files/{}?ref={}", encode_segment(path), encode_segment(commit));
            let file = ignore_not_found(self.0.get_json::<wire::File>(&endpoint).await)?;
            file.map(|file| super::contents::decode_file(&self.0, &endpoint, &file.content)).transpose()
        })
    }

    fn list_paths_under<'a>(&'a self, commit: &'a str, directory: &'a str) -> ForgeFuture<'a, Vec<String>> {
        Box::pin(async move {
            let endpoint = format!(
                "repository/tree?path={}&ref={}&recursive=true",
                encode_segment(directory),
                encode_segment(commit)
            );
            let items = ignore_not_found(self.0.list_all::<wire::TreeItem>(&endpoint).await)?.unwrap_or_default();
            if items.is_empty() {
                // GitLab gives the same response for a missing path and for a tree that it cannot read.
                let root: Vec<wire::TreeItem> =
                    self.0.list_all(&format!("repository/tree?ref={}", encode_segment(commit))).await?;
                if root.iter().any(|item| item.kind == "tree" && item.path == directory) {
                    return Err(self.0.build_malformed_error(
                        &endpoint,
                        format!("`{directory}` is in the root tree but has no listing"),
                    ));
                }
            }
            let mut paths: Vec<_> =
                items.into_iter().filter(|item| item.kind != "tree").map(|item| item.path).collect();
            paths.sort();
            Ok(paths)
        })
    }

    fn list_comments<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<Comment>> {
        Box::pin(self.list_notes(pull, false))
    }

    fn create_comment<'a>(&'a self, pull: &'a PullRequest, body: &'a str) -> ForgeFuture<'a, ()> {
        Box::pin(async move {
            self.0.send_json(Method::POST, &format_pull_path(pull, "notes"), json!({ "body": body })).await
        })
    }

    fn edit_comment<'a>(&'a self, pull: &'a PullRequest, id: u64, body: &'a str) -> ForgeFuture<'a, ()> {
        let path = format_pull_path(pull, &format!("notes/{id}"));
        Box::pin(async move { self.0.send_json(Method::PUT, &path, json!({ "body": body })).await })
    }

    fn delete_comment<'a>(&'a self, pull: &'a PullRequest, id: u64) -> ForgeFuture<'a, ()> {
        Box::pin(async move { self.0.delete_resource(&format_pull_path(pull, &format!("notes/{id}"))).await })
    }

    fn list_threads<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<Thread>> {
        let convert_discussion = |discussion: wire::Discussion| {
            let mut notes = discussion.notes.into_iter().filter(|note| !note.system);
            let mut first_note = notes.next()?;
            let position = first_note.position.take()?;
            Some(Thread {
                id: discussion.id,
                path: position.new_path?,
                line: position.new_line.or(position.old_line),
                side: if position.new_line.is_none() && position.old_line.is_some() { Side::Base } else { Side::Head },
                commit: position.head_sha.unwrap_or_default(),
                resolved: first_note.resolved.unwrap_or_default(),
                first_comment: first_note.into_comment(pull),
                replies: notes.map(|note| note.into_comment(pull)).collect(),
            })
        };
        Box::pin(async move {
            let discussions = self.0.list_all(&format_pull_path(pull, "discussions")).await?;
            Ok(discussions.into_iter().filter_map(convert_discussion).collect())
        })
    }

    fn open_threads<'a>(&'a self, pull: &'a PullRequest, _: &'a str, drafts: &'a [ThreadDraft]) -> ForgeFuture<'a, ()> {
        Box::pin(async move {
            let mut rejection = Ok(());
            for ThreadDraft { anchor, body } in drafts {
                let mut position = json!({
                    "position_type": "text", "base_sha": pull.merge_base, "start_sha": pull.diff_base, "head_sha": pull.head,
                    "old_path": anchor.old_path, "new_path": anchor.path,
                });
                let (line_key, opposite_key) =
                    if anchor.side.is_head() { ("new_line", "old_line") } else { ("old_line", "new_line") };
                position[line_key] = anchor.lines.end.into();
                if let Some(line) = anchor.opposite_line {
                    position[opposite_key] = line.into();
                }
                let discussion = json!({ "body": body, "position": position });
                match self.0.send_json(Method::POST, &format_pull_path(pull, "discussions"), discussion).await {
                    rejected @ Err(Error::Rejected { .. }) => rejection = rejected,
                    other => other?,
                }
            }
            rejection
        })
    }

    fn edit_thread<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread, body: &'a str) -> ForgeFuture<'a, ()> {
        let path = format_pull_path(
            pull,
            &format!("discussions/{}/notes/{}", encode_segment(&thread.id), thread.first_comment.id),
        );
        Box::pin(async move { self.0.send_json(Method::PUT, &path, json!({ "body": body })).await })
    }

    fn delete_thread<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread) -> ForgeFuture<'a, ()> {
        self.delete_comment(pull, thread.first_comment.id)
    }

    fn create_reply<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread, body: &'a str) -> ForgeFuture<'a, ()> {
        let path = format_pull_path(pull, &format!("discussions/{}/notes", encode_segment(&thread.id)));
        Box::pin(async move { self.0.send_json(Method::POST, &path, json!({ "body": body })).await })
    }

    fn resolve_thread<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread) -> ForgeFuture<'a, bool> {
        let path = format_pull_path(pull, &format!("discussions/{}", encode_segment(&thread.id)));
        Box::pin(async move {
            match self.0.send_json(Method::PUT, &path, json!({ "resolved": true })).await {
                Err(error) if error.is_access_denied() => Ok(false),
                other => other.map(|()| true),
            }
        })
    }

    fn list_reviews<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<PullReview>> {
        Box::pin(async {
            let approvals: wire::Approvals = self.0.get_json(&format_pull_path(pull, "approvals")).await?;
            if approvals.approved_by.is_empty() {
                return Ok(Vec::new());
            }
            // An approval has no commit and may persist after a push. The time of its system note identifies the head.
            let notes = self.list_notes(pull, true).await?;
            let versions = self.list_versions(pull).await?;
            let convert_approver = |approver: wire::Approver| {
                let author = wire::convert_user(approver.user);
                let is_approval =
                    |note: &&Comment| note.author.id == author.id && note.body.starts_with("approved this");
                let approved_at = notes.iter().rfind(is_approval)?.created_at;
                let commit = versions.iter().rfind(|version| version.created_at < approved_at)?.head_commit_sha.clone();
                Some(PullReview {
                    author,
                    state: ReviewState::Approved,
                    commit,
                    body: String::new(),
                    created_at: approved_at,
                })
            };
            let mut reviews: Vec<_> = approvals.approved_by.into_iter().filter_map(convert_approver).collect();
            reviews.sort_by_key(|review| review.created_at);
            Ok(reviews)
        })
    }

    fn list_events<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<TimelineEvent>> {
        let convert_label_event = |event: wire::LabelEvent| {
            let kind = if event.action == "add" { EventKind::Labeled } else { EventKind::Unlabeled };
            Some(TimelineEvent {
                kind: kind(event.label?.name),
                actor: wire::convert_user(event.user),
                created_at: event.created_at,
            })
        };
        let convert_version = |version: wire::Version| TimelineEvent {
            kind: EventKind::Pushed(Some(version.head_commit_sha)),
            actor: User::default(),
            created_at: version.created_at,
        };
        let convert_retarget_note = |note: Comment| {
            let event = TimelineEvent { kind: EventKind::Retargeted, actor: note.author, created_at: note.created_at };
            note.body.starts_with("changed target branch").then_some(event)
        };
        Box::pin(async move {
            let labels = self.0.list_all(&format_pull_path(pull, "resource_label_events")).await?;
            let mut events: Vec<_> = labels.into_iter().filter_map(convert_label_event).collect();
            events.extend(self.list_versions(pull).await?.into_iter().map(convert_version));
            events.extend(self.list_notes(pull, true).await?.into_iter().filter_map(convert_retarget_note));
            events.sort_by_key(|event| event.created_at);
            Ok(events)
        })
    }

    fn create_label<'a>(&'a self, label: &'a Label) -> ForgeFuture<'a, ()> {
        Box::pin(self.0.create_label(label, "#"))
    }

    fn add_label<'a>(&'a self, pull: &'a PullRequest, label: &'a Label) -> ForgeFuture<'a, ()> {
        Box::pin(async {
            self.create_label(label).await?;
            self.change_labels(pull, "add_labels", label.name).await
        })
    }

    fn remove_label<'a>(&'a self, pull: &'a PullRequest, name: &'a str) -> ForgeFuture<'a, ()> {
        Box::pin(self.change_labels(pull, "remove_labels", name))
    }

    fn list_statuses<'a>(&'a self, commit: &'a str) -> ForgeFuture<'a, Vec<(Status, Timestamp)>> {
        Box::pin(async {
            let path = format!("repository/commits/{}/statuses?name={STATUS_NAME}&all=true", encode_segment(commit));
            let mut statuses: Vec<wire::Status> = self.0.list_all(&path).await?;
            statuses.sort_by_key(|status| status.id);
            let convert = |wire::Status { status, description, target_url, created_at, .. }| {
                (Status::from_wire(&status, description, target_url.as_deref()), created_at)
            };
            Ok(statuses.into_iter().map(convert).collect())
        })
    }

    fn set_status<'a>(&'a self, pull: &'a PullRequest, commit: &'a str, status: &'a Status) -> ForgeFuture<'a, ()> {
        let state = if status.state == StatusState::Failure { json!("failed") } else { json!(status.state) };
        let target_url = status.format_target_url(&pull.url);
        let mut body =
            json!({ "state": state, "name": STATUS_NAME, "description": status.description, "target_url": target_url });
        match pull.pipeline {
            Some(pipeline) => body["pipeline_id"] = pipeline.into(),
            None => body["ref"] = pull.head_branch.as_str().into(),
        }
        Box::pin(async {
            let request = self.0.build_request(Method::POST, &format!("statuses/{}", encode_segment(commit)));
            match request.with_body(body).allow_retry().send().await {
                // The status is already pending.
                Err(Error::Rejected { message, .. })
                    if status.state == StatusState::Pending && message.contains("Cannot transition status") =>
                {
                    Ok(())
                }
                other => other.map(drop),
            }
        })
    }
}
