//! The client for GitHub and GitHub Enterprise. It uses REST wherever possible.

mod graphql;

use std::collections::BTreeMap;

use jiff::Timestamp;
use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use super::api::{ApiClient, encode_path, encode_segment};
use super::{
    ChangedFile, Comment, Error, EventKind, Forge, ForgeFuture, Label, PullFilter, PullRequest, PullReview, PullState,
    RepositoryLocation, Status, Thread, ThreadDraft, TimelineEvent, TokenPermissions, User, contents, wire,
};
use crate::change::TreeEntry;
use crate::verdict::Side;

const INSTALLATION_TOKEN_PREFIX: &str = "ghs_";

pub struct GitHub(pub ApiClient);

#[derive(Deserialize)]
struct InlineComment {
    #[serde(flatten)]
    comment: wire::Comment,
    in_reply_to_id: Option<u64>,
    path: String,
    original_line: Option<u32>,
    side: Option<String>,
    #[serde(default)]
    original_commit_id: String,
}

#[derive(Deserialize)]
struct IssueEvent {
    event: String,
    actor: Option<wire::User>,
    created_at: Timestamp,
    label: Option<wire::Label>,
}

#[derive(Deserialize)]
struct Push {
    after: String,
    actor: Option<wire::User>,
    timestamp: Timestamp,
}

impl Forge for GitHub {
    fn location(&self) -> &RepositoryLocation {
        &self.0.location
    }

    fn fetch_token_owner(&self) -> ForgeFuture<'_, User> {
        Box::pin(async {
            // `/user` always denies an installation token, such as a workflow's.
            if self.0.location.token().is_some_and(|token| token.starts_with(INSTALLATION_TOKEN_PREFIX)) {
                return graphql::fetch_app_account(&self.0).await;
            }
            match self.0.get_json("/user").await {
                Err(Error::Denied { .. }) => graphql::fetch_app_account(&self.0).await,
                user => user.map(wire::convert_user),
            }
        })
    }

    fn probe_permissions(&self) -> ForgeFuture<'_, TokenPermissions> {
        Box::pin(async {
            let invalid_status_path = format!("statuses/{}", "0".repeat(40));
            let write = self.0.can_post("labels").await? && self.0.can_post(&invalid_status_path).await?;
            Ok(TokenPermissions { can_write: write, can_look_up_access: write })
        })
    }

    fn can_write<'a>(&'a self, user: &'a User) -> ForgeFuture<'a, bool> {
        Box::pin(wire::can_write(&self.0, user))
    }

    fn list_writers(&self) -> ForgeFuture<'_, Vec<User>> {
        #[derive(Deserialize)]
        struct Collaborator {
            #[serde(flatten)]
            user: wire::User,
            permissions: Option<wire::Permissions>,
        }
        Box::pin(async {
            let collaborators: Vec<Collaborator> = self.0.list_all("collaborators").await?;
            let writers = collaborators
                .into_iter()
                .filter(|collaborator| collaborator.permissions.as_ref().is_none_or(|permissions| permissions.push));
            Ok(writers.map(|collaborator| wire::convert_user(Some(collaborator.user))).collect())
        })
    }

    fn fetch_pull(&self, number: u64) -> ForgeFuture<'_, PullRequest> {
        Box::pin(async move {
            let mut pull = wire::fetch_pull(&self.0, number).await?;
            if pull.state == PullState::Open {
                // `base.sha` is not updated when the base branch advances.
                let endpoint = format!("git/ref/heads/{}", encode_path(&pull.base_branch));
                pull.base = self.0.fetch_commit_id(&endpoint, "/object/sha").await?;
            }
            Ok(pull)
        })
    }

    fn list_pulls(&self, filter: PullFilter) -> ForgeFuture<'_, Vec<PullRequest>> {
        Box::pin(wire::list_pulls(&self.0, filter, "sort=updated&direction=desc"))
    }

    fn fetch_merge_base<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, String> {
        Box::pin(async {
            let endpoint =
                format!("compare/{}...{}?per_page=1", encode_segment(&pull.base), encode_segment(&pull.head));
            self.0.fetch_commit_id(&endpoint, "/merge_base_commit/sha").await
        })
    }

    fn list_changed_files<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<ChangedFile>> {
        Box::pin(wire::list_changed_files(&self.0, pull.number))
    }

    fn fetch_file<'a>(&'a self, commit: &'a str, path: &'a str) -> ForgeFuture<'a, Option<TreeEntry>> {
        Box::pin(contents::fetch_file(&self.0, commit, path))
    }

    fn list_paths_under<'a>(&'a self, commit: &'a str, directory: &'a str) -> ForgeFuture<'a, Vec<String>> {
        Box::pin(contents::list_paths_under(&self.0, commit, directory))
    }

    fn list_comments<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<Comment>> {
        Box::pin(async {
            let comments: Vec<wire::Comment> = self.0.list_all(&format!("issues/{}/comments", pull.number)).await?;
            Ok(comments.into_iter().map(Into::into).collect())
        })
    }

    fn create_comment<'a>(&'a self, pull: &'a PullRequest, body: &'a str) -> ForgeFuture<'a, ()> {
        Box::pin(wire::create_comment(&self.0, pull.number, body))
    }

    fn edit_comment<'a>(&'a self, _: &'a PullRequest, id: u64, body: &'a str) -> ForgeFuture<'a, ()> {
        Box::pin(wire::edit_comment(&self.0, id, body))
    }

    fn delete_comment<'a>(&'a self, _: &'a PullRequest, id: u64) -> ForgeFuture<'a, ()> {
        Box::pin(async move { self.0.delete_resource(&format!("issues/comments/{id}")).await })
    }

    fn list_threads<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<Thread>> {
        Box::pin(async {
            let mut threads = BTreeMap::<u64, Thread>::new();
            for inline in self.0.list_all::<InlineComment>(&format!("pulls/{}/comments", pull.number)).await? {
                let comment = Comment::from(inline.comment);
                if let Some(thread) = inline.in_reply_to_id.and_then(|id| threads.get_mut(&id)) {
                    thread.replies.push(comment);
                    continue;
                }
                let side = if inline.side.as_deref() == Some("LEFT") { Side::Base } else { Side::Head };
                let thread = Thread {
                    path: inline.path,
                    line: inline.original_line,
                    side,
                    commit: inline.original_commit_id,
                    first_comment: comment,
                    ..Thread::default()
                };
                threads.insert(thread.first_comment.id, thread);
            }

            Ok(threads.into_values().collect())
        })
    }

    fn open_threads<'a>(
        &'a self,
        pull: &'a PullRequest,
        heading: &'a str,
        drafts: &'a [ThreadDraft],
    ) -> ForgeFuture<'a, ()> {
        let to_json = |ThreadDraft { anchor, body }: &ThreadDraft| {
            let side = if anchor.side.is_head() { "RIGHT" } else { "LEFT" };
            let mut comment = json!({ "path": anchor.path, "body": body, "line": anchor.lines.end, "side": side });
            if anchor.lines.start < anchor.lines.end {
                comment["start_line"] = anchor.lines.start.into();
                comment["start_side"] = side.into();
            }
            comment
        };
        let comments: Vec<_> = drafts.iter().map(to_json).collect();
        let review = json!({ "commit_id": pull.head, "event": "COMMENT", "body": heading, "comments": comments });
        Box::pin(async { self.0.send_json(Method::POST, &format!("pulls/{}/reviews", pull.number), review).await })
    }

    fn edit_thread<'a>(&'a self, _: &'a PullRequest, thread: &'a Thread, body: &'a str) -> ForgeFuture<'a, ()> {
        let path = format!("pulls/comments/{}", thread.first_comment.id);
        Box::pin(async move { self.0.send_json(Method::PATCH, &path, json!({ "body": body })).await })
    }

    fn delete_thread<'a>(&'a self, _: &'a PullRequest, thread: &'a Thread) -> ForgeFuture<'a, ()> {
        Box::pin(async { self.0.delete_resource(&format!("pulls/comments/{}", thread.first_comment.id)).await })
    }

    fn create_reply<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread, body: &'a str) -> ForgeFuture<'a, ()> {
        let path = format!("pulls/{}/comments/{}/replies", pull.number, thread.first_comment.id);
        Box::pin(async move { self.0.send_json(Method::POST, &path, json!({ "body": body })).await })
    }

    fn load_resolution<'a>(&'a self, pull: &'a PullRequest, threads: Vec<&'a mut Thread>) -> ForgeFuture<'a, ()> {
        Box::pin(graphql::load_resolution(&self.0, pull.number, threads))
    }

    fn resolve_thread<'a>(&'a self, _: &'a PullRequest, thread: &'a Thread) -> ForgeFuture<'a, bool> {
        Box::pin(graphql::resolve_thread(&self.0, &thread.id))
    }

    fn list_reviews<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<PullReview>> {
        Box::pin(wire::list_reviews(&self.0, pull.number))
    }

    fn list_events<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<TimelineEvent>> {
        let convert_event = |event: IssueEvent| {
            let kind = match event.event.as_str() {
                "labeled" => EventKind::Labeled(event.label?.name),
                "unlabeled" => EventKind::Unlabeled(event.label?.name),
                "head_ref_force_pushed" => EventKind::Pushed(None),
                "base_ref_changed" | "automatic_base_change_succeeded" => EventKind::Retargeted,
                _ => return None,
            };
            Some(TimelineEvent { kind, actor: wire::convert_user(event.actor), created_at: event.created_at })
        };
        Box::pin(async move {
            let events = self.0.list_all(&format!("issues/{}/events", pull.number)).await?;
            Ok(events.into_iter().filter_map(convert_event).collect())
        })
    }

    fn fetch_unlisted_push<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Option<TimelineEvent>> {
        let repository = encode_path(pull.fork.as_ref().unwrap_or(&self.0.location.repository));
        let branch = encode_segment(&format!("refs/heads/{}", pull.head_branch));
        let convert_push = |push: Push| TimelineEvent {
            kind: EventKind::Pushed(Some(push.after)),
            actor: wire::convert_user(push.actor),
            created_at: push.timestamp,
        };
        Box::pin(async move {
            // A commit's date is set by its author, so it cannot prove the time of a push.
            match self.0.get_json::<Vec<Push>>(&format!("/repos/{repository}/activity?ref={branch}&per_page=1")).await {
                Err(error) if error.is_access_denied() => Ok(None),
                pushes => Ok(pushes?.into_iter().next().map(convert_push)),
            }
        })
    }

    fn create_label<'a>(&'a self, label: &'a Label) -> ForgeFuture<'a, ()> {
        Box::pin(self.0.create_label(label, ""))
    }

    fn add_label<'a>(&'a self, pull: &'a PullRequest, label: &'a Label) -> ForgeFuture<'a, ()> {
        Box::pin(async {
            // Adding an undefined label creates it with the default color and no description.
            let request = self.0.build_request(Method::POST, &format!("issues/{}/labels", pull.number)).allow_retry();
            let labels: Vec<wire::Label> = request.with_body(json!({ "labels": [label.name] })).fetch_json().await?;
            if labels.iter().any(|added| added.name == label.name && added.description.is_none()) {
                let appearance = json!({ "color": label.color, "description": label.description });
                let path = format!("labels/{}", encode_segment(label.name));
                match self.0.send_json(Method::PATCH, &path, appearance).await {
                    Err(error) if error.is_access_denied() => {}
                    other => other?,
                }
            }
            Ok(())
        })
    }

    fn remove_label<'a>(&'a self, pull: &'a PullRequest, name: &'a str) -> ForgeFuture<'a, ()> {
        Box::pin(async {
            self.0.delete_resource(&format!("issues/{}/labels/{}", pull.number, encode_segment(name))).await
        })
    }

    fn list_statuses<'a>(&'a self, commit: &'a str) -> ForgeFuture<'a, Vec<(Status, Timestamp)>> {
        Box::pin(wire::list_statuses(&self.0, commit))
    }

    fn set_status<'a>(&'a self, pull: &'a PullRequest, commit: &'a str, status: &'a Status) -> ForgeFuture<'a, ()> {
        Box::pin(wire::set_status(&self.0, &pull.url, commit, status))
    }
}
