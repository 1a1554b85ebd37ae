//! The client for Gitea and Forgejo. Their API resembles GitHub's, but has little validation and no threads.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::ApiClient;
use super::{
    ChangedFile, Comment, Error, EventKind, FINDING_MARKER, Forge, ForgeFuture, Label, PullFilter, PullRequest,
    PullReview, RepositoryLocation, Status, Thread, ThreadDraft, TimelineEvent, TokenPermissions, User, contents, wire,
};
use crate::change::{TreeEntry, parse_header_paths};
use crate::http::{Attempt, run_with_retries};
use crate::verdict::Side;

/// The marker that appends the parent comment's id to a reply, because several threads may share a line.
const REPLY_MARKER: &str = "\n\n<!-- tribunal:reply-to ";

pub struct Gitea(pub ApiClient);

#[derive(Deserialize)]
struct InlineComment {
    #[serde(flatten)]
    comment: wire::Comment,
    path: String,
    position: u32,
    original_position: u32,
    resolver: Option<wire::User>,
}

#[derive(Deserialize)]
struct TimelineItem {
    #[serde(rename = "type")]
    kind: String,
    user: Option<wire::User>,
    body: String,
    label: Option<wire::Label>,
    created_at: Timestamp,
}

impl Gitea {
    async fn submit_review(
        &self,
        pull: &PullRequest,
        commit: &str,
        heading: &str,
        comments: Vec<Value>,
    ) -> Result<(), Error> {
        let review = json!({ "commit_id": commit, "event": "COMMENT", "body": heading, "comments": comments });
        self.0.send_json(Method::POST, &format!("pulls/{}/reviews", pull.number), review).await
    }

    /// Returns the id of `label`, creating it if necessary. Gitea ignores unknown names and allows duplicates.
    async fn ensure_label(&self, label: &Label) -> Result<u64, Error> {
        let labels: Vec<wire::Label> = self.0.list_all("labels").await?;
        if let Some(existing) = labels.iter().find(|existing| existing.name == label.name) {
            return Ok(existing.id);
        }
        let request = self.0.build_request(Method::POST, "labels").with_body(label.to_json("#"));
        Ok(request.fetch_json::<wire::Label>().await?.id)
    }

    /// Waits until the pull request's ref matches `pull.head`. Until then, Gitea lists the previous head's files.
    async fn wait_for_diff(&self, pull: &PullRequest) -> Result<(), Error> {
        let path = format!("git/refs/pull/{}/head", pull.number);
        run_with_retries(6, Duration::ZERO, || async {
            match self.0.get_json::<Value>(&path).await {
                Ok(refs) if refs.get(0).unwrap_or(&refs)["object"]["sha"] != *pull.head => {
                    Attempt::Transient(Err(Error::PullChanged), None)
                }
                other => Attempt::Final(other.map(drop)),
            }
        })
        .await
    }
}

impl Forge for Gitea {
    fn location(&self) -> &RepositoryLocation {
        &self.0.location
    }

    fn fetch_token_owner(&self) -> ForgeFuture<'_, User> {
        Box::pin(async { self.0.get_json("/user").await.map(wire::convert_user) })
    }

    fn probe_permissions(&self) -> ForgeFuture<'_, TokenPermissions> {
        Box::pin(async {
            let permissions = self.0.get_json::<wire::Repository>("").await?.permissions.unwrap_or_default();
            // One probe for each scope: issues and repositories. An empty repository has no `pulls` endpoint.
            let write = permissions.push && self.0.can_post("labels").await? && self.0.can_post("branches").await?;
            Ok(TokenPermissions { can_write: write, can_look_up_access: permissions.admin })
        })
    }

    fn can_write<'a>(&'a self, user: &'a User) -> ForgeFuture<'a, bool> {
        Box::pin(wire::can_write(&self.0, user))
    }

    fn list_writers(&self) -> ForgeFuture<'_, Vec<User>> {
        // Unlike the collaborators, the assignees include the owner and the members of teams.
        Box::pin(async {
            Ok(self.0.get_json::<Vec<_>>("assignees").await?.into_iter().map(wire::convert_user).collect())
        })
    }

    fn fetch_pull(&self, number: u64) -> ForgeFuture<'_, PullRequest> {
        Box::pin(wire::fetch_pull(&self.0, number))
    }

    fn list_pulls(&self, filter: PullFilter) -> ForgeFuture<'_, Vec<PullRequest>> {
        Box::pin(wire::list_pulls(&self.0, filter, "sort=recentupdate"))
    }

    fn fetch_merge_base<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, String> {
        Box::pin(async {
            pull.merge_base.clone().ok_or_else(|| self.0.build_malformed_error("pulls", "it names no merge base"))
        })
    }

    fn list_changed_files<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<ChangedFile>> {
        Box::pin(async {
            self.wait_for_diff(pull).await?;
            let mut files = wire::list_changed_files(&self.0, pull.number).await?;
            let diff = self.0.build_request(Method::GET, &format!("pulls/{}.diff", pull.number)).send().await?;
            let mut patches = split_diff(&String::from_utf8_lossy(&diff.body));
            files.iter_mut().for_each(|file| file.patch = patches.remove(&file.path));
            Ok(files)
        })
    }

    fn fetch_file<'a>(&'a self, commit: &'a str, path: &'a str) -> ForgeFuture<'a, Option<TreeEntry>> {
        Box::pin(contents::fetch_file(&self.0, commit, path))
    }

    fn list_paths_under<'a>(&'a self, commit: &'a str, directory: &'a str) -> ForgeFuture<'a, Vec<String>> {
        Box::pin(contents::list_paths_under(&self.0, commit, directory))
    }

    fn list_comments<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<Comment>> {
        Box::pin(async {
            // This endpoint ignores pagination.
            let comments: Vec<wire::Comment> = self.0.get_json(&format!("issues/{}/comments", pull.number)).await?;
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
            let path = format!("pulls/{}/reviews", pull.number);
            let reviews: Vec<wire::Review> = self.0.list_all(&path).await?;
            let mut single_comment_threads = Vec::new();
            for review in reviews.iter().filter(|review| review.comments_count > 0 && review.state != "PENDING") {
                let comments: Vec<InlineComment> = self.0.get_json(&format!("{path}/{}/comments", review.id)).await?;
                single_comment_threads.extend(comments.into_iter().map(|inline| Thread {
                    path: inline.path,
                    line: Some(inline.position.max(inline.original_position)),
                    side: if inline.position == 0 { Side::Base } else { Side::Head },
                    commit: review.commit_id.clone().unwrap_or_default(),
                    resolved: inline.resolver.is_some(),
                    first_comment: inline.comment.into(),
                    ..Thread::default()
                }));
            }
            Ok(group_threads(single_comment_threads))
        })
    }

    fn open_threads<'a>(
        &'a self,
        pull: &'a PullRequest,
        heading: &'a str,
        drafts: &'a [ThreadDraft],
    ) -> ForgeFuture<'a, ()> {
        let to_json = |ThreadDraft { anchor, body }: &ThreadDraft| {
            build_inline_comment(&anchor.path, anchor.side, anchor.lines.end, body)
        };
        Box::pin(self.submit_review(pull, &pull.head, heading, drafts.iter().map(to_json).collect()))
    }

    fn edit_thread<'a>(&'a self, _: &'a PullRequest, thread: &'a Thread, body: &'a str) -> ForgeFuture<'a, ()> {
        Box::pin(wire::edit_comment(&self.0, thread.first_comment.id, body))
    }

    fn delete_thread<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread) -> ForgeFuture<'a, ()> {
        self.delete_comment(pull, thread.first_comment.id)
    }

    fn create_reply<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread, body: &'a str) -> ForgeFuture<'a, ()> {
        let body = format!("{body}{REPLY_MARKER}{} -->", thread.first_comment.id);
        let comment = build_inline_comment(&thread.path, thread.side, thread.line.unwrap_or(1), &body);
        Box::pin(self.submit_review(pull, &thread.commit, "", vec![comment]))
    }

    fn resolve_thread<'a>(&'a self, _: &'a PullRequest, _: &'a Thread) -> ForgeFuture<'a, bool> {
        Box::pin(async { Ok(false) })
    }

    fn list_reviews<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<PullReview>> {
        Box::pin(wire::list_reviews(&self.0, pull.number))
    }

    fn list_events<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<TimelineEvent>> {
        let convert_event = |item: TimelineItem| {
            let kind = match item.kind.as_str() {
                "label" if item.body == "1" => EventKind::Labeled(item.label?.name),
                "label" => EventKind::Unlabeled(item.label?.name),
                "change_target_branch" => EventKind::Retargeted,
                "pull_push" => {
                    let push: Value = serde_json::from_str(&item.body).unwrap_or_default();
                    let head = push["commit_ids"].as_array().and_then(|commits| commits.last()?.as_str());
                    EventKind::Pushed(head.map(str::to_owned))
                }
                _ => return None,
            };
            Some(TimelineEvent { kind, actor: wire::convert_user(item.user), created_at: item.created_at })
        };
        Box::pin(async move {
            // Without `page`, the response is complete. Pages are filtered after slicing, so the last is undetectable.
            let items: Option<Vec<_>> = self.0.get_json(&format!("issues/{}/timeline", pull.number)).await?;
            Ok(items.into_iter().flatten().filter_map(convert_event).collect())
        })
    }

    fn create_label<'a>(&'a self, label: &'a Label) -> ForgeFuture<'a, ()> {
        Box::pin(async { self.ensure_label(label).await.map(drop) })
    }

    fn add_label<'a>(&'a self, pull: &'a PullRequest, label: &'a Label) -> ForgeFuture<'a, ()> {
        Box::pin(async {
            let id = self.ensure_label(label).await?;
            self.0.send_json(Method::POST, &format!("issues/{}/labels", pull.number), json!({ "labels": [id] })).await
        })
    }

    fn remove_label<'a>(&'a self, pull: &'a PullRequest, name: &'a str) -> ForgeFuture<'a, ()> {
        Box::pin(async move {
            let path = format!("issues/{}/labels", pull.number);
            for label in self.0.get_json::<Vec<wire::Label>>(&path).await?.iter().filter(|label| label.name == name) {
                self.0.delete_resource(&format!("{path}/{}", label.id)).await?;
            }
            Ok(())
        })
    }

    fn list_statuses<'a>(&'a self, commit: &'a str) -> ForgeFuture<'a, Vec<(Status, Timestamp)>> {
        Box::pin(wire::list_statuses(&self.0, commit))
    }

    fn set_status<'a>(&'a self, pull: &'a PullRequest, commit: &'a str, status: &'a Status) -> ForgeFuture<'a, ()> {
        Box::pin(wire::set_status(&self.0, &pull.url, commit, status))
    }
}

fn build_inline_comment(path: &str, side: Side, line: u32, body: &str) -> Value {
    json!({ "path": path, "body": body, (if side.is_head() { "new_position" } else { "old_position" }): line })
}

/// Groups single-comment threads. A comment joins the thread that it names, or else the latest one on its line.
fn group_threads(mut single_comment_threads: Vec<Thread>) -> Vec<Thread> {
    single_comment_threads.sort_by_key(|comment| comment.first_comment.id);
    let mut threads = Vec::<Thread>::new();
    let mut latest_by_position = HashMap::new();
    for mut comment in single_comment_threads {
        let position = (comment.path.clone(), comment.side, comment.line);
        let parent = comment.first_comment.body.rsplit_once(REPLY_MARKER).and_then(|(body, id)| {
            let id: u64 = id.strip_suffix(" -->")?.parse().ok()?;
            Some((body.len(), threads.binary_search_by_key(&id, |thread| thread.first_comment.id).ok()?))
        });
        let thread_index = match parent {
            Some((body_length, index)) => {
                comment.first_comment.body.truncate(body_length);
                Some(index)
            }
            None => latest_by_position
                .get(&position)
                .copied()
                .filter(|_| !comment.first_comment.body.starts_with(FINDING_MARKER)),
        };
        match thread_index {
            Some(index) => threads[index].replies.push(comment.first_comment),
            None => {
                latest_by_position.insert(position, threads.len());
                threads.push(comment);
            }
        }
    }
    threads
}

/// Maps each file path in `diff` to its hunks.
fn split_diff(diff: &str) -> HashMap<String, String> {
    let parse_section = |section: &str| {
        let hunks_offset = section.find("\n@@ ")? + 1;
        let (old, new) = section[..hunks_offset - 1].split_once("\n--- ")?.1.split_once("\n+++ ")?;
        let (old, new) = parse_header_paths(old, new);
        Some((new.or(old)?, section[hunks_offset..].to_owned()))
    };
    diff.split("\ndiff --git ").filter_map(parse_section).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn split_diff_handles_spaces_and_quoted_paths() {
        let diff = "diff --git a/a b.py b/a b.py\n--- a/a b.py\t\n+++ b/a b.py\t\n@@ -1 +1 @@\n--- x\n+y\n\
            diff --git \"a/\\303\\251\" \"b/\\303\\251\"\n--- \"a/\\303\\251\"\n+++ /dev/null\n@@ -1 +0,0 @@\n-z\n\
            diff --git a/p.png b/p.png\nBinary files differ\n";
        let patches = super::split_diff(diff);
        assert_eq!(patches["a b.py"], "@@ -1 +1 @@\n--- x\n+y");
        assert_eq!(patches["é"], "@@ -1 +0,0 @@\n-z");
        assert_eq!(patches.len(), 2);
    }
}
