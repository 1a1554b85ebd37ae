//! API clients for GitHub, GitLab and Gitea behind one trait. This layer is transport only, and applies no policy.

mod api;
pub mod ci;
mod contents;
mod environment;
mod error;
mod gitea;
mod github;
mod gitlab;
mod kind;
mod location;
mod repository_url;
pub mod source;
mod status;
mod target;
mod types;
mod wire;

pub use environment::Environment;
pub use error::Error;
pub use kind::ForgeKind;
pub use location::RepositoryLocation;
pub use status::{Status, StatusCode, StatusState};
pub use target::PullTarget;
pub use types::{
    Anchor, ChangedFile, Comment, EventKind, Label, PullFilter, PullRequest, PullReview, PullState, ReviewState,
    Thread, ThreadDraft, TimelineEvent, TokenPermissions, User,
};

use crate::change::TreeEntry;

/// The name of the commit status that branch protection should require.
pub const STATUS_NAME: &str = "tribunal";

/// The prefix of an inline comment that reports a finding. On Gitea, which has no threads, it starts a new one.
pub const FINDING_MARKER: &str = "<!-- tribunal:finding ";

pub type ForgeFuture<'a, T> = futures_util::future::BoxFuture<'a, Result<T, Error>>;

/// A client for one repository. Lists are complete and sorted oldest first.
///
/// Reads and edits are retried. A request that creates a resource is not, because it may have taken
/// effect: when its error [is transient](Error::is_transient), read back before calling again.
pub trait Forge: Send + Sync {
    fn location(&self) -> &RepositoryLocation;

    /// Fetches the account that owns the token.
    fn fetch_token_owner(&self) -> ForgeFuture<'_, User>;
    /// Probes the token's permissions in this repository, without side effects.
    fn probe_permissions(&self) -> ForgeFuture<'_, TokenPermissions>;
    fn can_write<'a>(&'a self, user: &'a User) -> ForgeFuture<'a, bool>;
    /// Lists the users with write access. On Gitea, the list may include users who can only review.
    fn list_writers(&self) -> ForgeFuture<'_, Vec<User>>;

    fn fetch_pull(&self, number: u64) -> ForgeFuture<'_, PullRequest>;
    /// Lists the pull requests that match `filter`, sorted by update time.
    fn list_pulls(&self, filter: PullFilter) -> ForgeFuture<'_, Vec<PullRequest>>;
    fn fetch_merge_base<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, String>;
    /// Lists the changed files. Forges truncate this list, so compare its length with [`PullRequest::changed_files`].
    fn list_changed_files<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<ChangedFile>>;
    fn fetch_file<'a>(&'a self, commit: &'a str, path: &'a str) -> ForgeFuture<'a, Option<TreeEntry>>;
    /// Lists the files below a top-level directory, at any depth. The list is empty only if the commit's root tree
    /// proves that the directory is absent.
    fn list_paths_under<'a>(&'a self, commit: &'a str, directory: &'a str) -> ForgeFuture<'a, Vec<String>>;

    /// Lists the top-level comments, excluding inline ones.
    fn list_comments<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<Comment>>;
    fn create_comment<'a>(&'a self, pull: &'a PullRequest, body: &'a str) -> ForgeFuture<'a, ()>;
    fn edit_comment<'a>(&'a self, pull: &'a PullRequest, id: u64, body: &'a str) -> ForgeFuture<'a, ()>;
    fn delete_comment<'a>(&'a self, pull: &'a PullRequest, id: u64) -> ForgeFuture<'a, ()>;

    fn list_threads<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<Thread>>;
    /// Creates `drafts` on the head, in one comment-only review if the forge supports reviews.
    fn open_threads<'a>(
        &'a self,
        pull: &'a PullRequest,
        heading: &'a str,
        drafts: &'a [ThreadDraft],
    ) -> ForgeFuture<'a, ()>;
    /// Replaces the body of the first comment of `thread`.
    fn edit_thread<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread, body: &'a str) -> ForgeFuture<'a, ()>;
    /// Deletes a thread that has no replies.
    fn delete_thread<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread) -> ForgeFuture<'a, ()>;
    fn create_reply<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread, body: &'a str) -> ForgeFuture<'a, ()>;
    /// Sets `id` and `resolved` of `threads`, on a forge where that takes an extra request.
    fn load_resolution<'a>(&'a self, _pull: &'a PullRequest, _threads: Vec<&'a mut Thread>) -> ForgeFuture<'a, ()> {
        Box::pin(async { Ok(()) })
    }
    /// Resolves `thread`. Returns false if the forge or the token cannot resolve threads.
    fn resolve_thread<'a>(&'a self, pull: &'a PullRequest, thread: &'a Thread) -> ForgeFuture<'a, bool>;

    fn list_reviews<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<PullReview>>;
    fn list_events<'a>(&'a self, pull: &'a PullRequest) -> ForgeFuture<'a, Vec<TimelineEvent>>;
    /// Fetches the latest push, on a forge whose events omit pushes.
    fn fetch_unlisted_push<'a>(&'a self, _: &'a PullRequest) -> ForgeFuture<'a, Option<TimelineEvent>> {
        Box::pin(async { Ok(None) })
    }

    /// Creates `label` in the repository, unless one with its name exists.
    fn create_label<'a>(&'a self, label: &'a Label) -> ForgeFuture<'a, ()>;
    /// Adds `label` to `pull`, creating it in the repository if necessary.
    fn add_label<'a>(&'a self, pull: &'a PullRequest, label: &'a Label) -> ForgeFuture<'a, ()>;
    fn remove_label<'a>(&'a self, pull: &'a PullRequest, name: &'a str) -> ForgeFuture<'a, ()>;

    /// Lists every status of `commit` named [`STATUS_NAME`], with its creation time.
    fn list_statuses<'a>(&'a self, commit: &'a str) -> ForgeFuture<'a, Vec<(Status, jiff::Timestamp)>>;
    /// `commit` is the pull request's head, or its commit in a merge queue.
    fn set_status<'a>(&'a self, pull: &'a PullRequest, commit: &'a str, status: &'a Status) -> ForgeFuture<'a, ()>;
}

impl RepositoryLocation {
    /// Creates the API client, without sending a request.
    pub fn connect(self) -> Result<Box<dyn Forge>, Error> {
        Ok(match self.kind {
            ForgeKind::Github => Box::new(github::GitHub(api::ApiClient::new(self)?)),
            ForgeKind::Gitlab => Box::new(gitlab::GitLab(api::ApiClient::new(self)?)),
            ForgeKind::Gitea => Box::new(gitea::Gitea(api::ApiClient::new(self)?)),
        })
    }
}
