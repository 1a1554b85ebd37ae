//! Decides which open pull requests need a personal review.

use std::fs::{File, TryLockError};

use crate::discussion::review_markers::{PersonalReviews, ReviewRun};
use crate::error::{BoxedError, FileError};
use crate::forge::{self, PullRequest, User};
use crate::gate::Gate;
use crate::store::cache::Cache;
use crate::text;

/// Limits the cost of a reviewer that fails on the same head at every poll.
const MAX_ATTEMPTS_PER_HEAD: usize = 3;

/// Watches one repository for one account. Published runs are read from the forge, and the others from the cache.
pub struct Watcher {
    should_publish: bool,
    /// A digest of the repository, the account and `should_publish`.
    id: String,
    cache: Cache,
    _lock: File,
}

/// Whether a pull request should be reviewed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Eligibility {
    Eligible,
    /// A draft, the user's own pull request, or a head that was already reviewed.
    Skipped,
    /// From a fork, by an author without write access.
    UntrustedFork,
}

impl Watcher {
    /// Returns `None` while another process on this machine holds the lock for the same `id`.
    pub async fn try_acquire(gate: &Gate, should_publish: bool) -> Result<Option<Self>, BoxedError> {
        let location = gate.forge().location();
        let user = gate.fetch_token_owner().await?;
        let id = text::compute_digest([
            "watch",
            &location.web_url,
            &location.repository,
            &user.login,
            &should_publish.to_string(),
        ]);

        let cache = Cache::for_current_user().ok_or_else(|| {
            FileError::wrap_io("find", "a cache directory")(std::io::Error::other("set TRIBUNAL_CACHE_DIR"))
        })?;
        let lock_path = cache.directory().join(&id).with_extension("lock");
        let lock = std::fs::create_dir_all(cache.directory())
            .and_then(|()| File::create(&lock_path))
            .map_err(FileError::wrap_io("create", &lock_path))?;

        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { should_publish, id, cache, _lock: lock })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(FileError::wrap_io("lock", &lock_path)(error).into()),
        }
    }

    pub async fn check_eligibility(&self, gate: &Gate) -> Result<Eligibility, forge::Error> {
        let pull = gate.pull();
        let user = gate.fetch_token_owner().await?;
        if pull.draft || pull.author.has_login(&user.login) {
            return Ok(Eligibility::Skipped);
        }

        let published_runs = if self.should_publish { fetch_published_runs(gate, user).await? } else { Vec::new() };
        let cached_runs = self.load_cached_runs(pull);
        let is_reviewed = published_runs.iter().chain(&cached_runs).any(|run| run.complete);
        let attempt_count = published_runs.len().max(cached_runs.len());
        if is_reviewed || attempt_count >= MAX_ATTEMPTS_PER_HEAD {
            return Ok(Eligibility::Skipped);
        }

        let is_untrusted = pull.fork.is_some()
            && !gate.forge().list_writers().await?.iter().any(|writer| writer.has_login(&pull.author.login));
        Ok(if is_untrusted { Eligibility::UntrustedFork } else { Eligibility::Eligible })
    }

    /// Caches `run` as an attempt on the head of `pull`. `run.complete` must be false if publishing it failed.
    pub fn record_run(&self, pull: &PullRequest, run: ReviewRun) -> Result<(), FileError> {
        let mut runs = self.load_cached_runs(pull);
        runs.push(run);
        self.cache
            .put(&self.compute_cache_key(pull), &runs)
            .map_err(FileError::wrap_io("write to", self.cache.directory()))
    }

    fn load_cached_runs(&self, pull: &PullRequest) -> Vec<ReviewRun> {
        self.cache.get(&self.compute_cache_key(pull)).unwrap_or_default()
    }

    fn compute_cache_key(&self, pull: &PullRequest) -> String {
        text::compute_digest([&self.id, &pull.number.to_string(), &pull.head])
    }
}

/// Fetches the runs that `user` has published for the current head.
async fn fetch_published_runs(gate: &Gate, user: &User) -> Result<Vec<ReviewRun>, forge::Error> {
    let comments = gate.forge().list_comments(gate.pull()).await?;
    let runs = comments
        .into_iter()
        .filter(|comment| comment.author.has_login(&user.login))
        .filter_map(|comment| PersonalReviews::parse(&comment.body))
        .flat_map(|reviews| reviews.runs);
    Ok(runs.filter(|run| run.head == gate.pull().head).collect())
}
