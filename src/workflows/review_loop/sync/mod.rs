//! Rebuilds the ledger from the forge. Syncing a pull request is idempotent, so a sync can be killed, repeated or run
//! concurrently.

mod classify;
mod entries;

use std::collections::BTreeSet;

pub use entries::build_entries;
use jiff::Timestamp;

use crate::engines::model::ModelClient;
use crate::error::BoxedError;
use crate::forge::{self, PullFilter, PullRequest};
use crate::gate::Gate;
use crate::ledger::{Ledger, LedgerEntry};

#[derive(Debug, Default)]
pub struct SyncSummary {
    pub pull_count: usize,
    pub finding_count: usize,
    /// The number of ledger entries that were inserted or updated.
    pub changed_count: usize,
    /// The number of findings that have a reply and no outcome.
    pub unclassified_count: usize,
    /// The users whose replies were ignored because the token cannot look up their permissions.
    pub unverified_logins: BTreeSet<String>,
    /// The errors for the pull requests that the next sync will retry.
    pub failures: Vec<String>,
}

/// Syncs the pull requests updated since the stored cursor, or all of them if `ignore_cursor` is set.
pub async fn sync_repository(
    gate: &mut Gate,
    models: &ModelClient,
    ledger: &mut Ledger,
    ignore_cursor: bool,
) -> Result<SyncSummary, BoxedError> {
    let location = gate.forge().location();
    // A sync with a model has its own cursor, so it classifies the replies that a sync without one skipped.
    let cursor_name =
        format!("sync {}/{} model={}", location.web_url, location.repository.to_lowercase(), models.is_available());
    let since: Option<Timestamp> =
        ledger.get_cursor(&cursor_name)?.filter(|_| !ignore_cursor).and_then(|cursor| cursor.parse().ok());
    let (pulls, max_cursor) = fetch_pending_pulls(gate, since).await?;

    let mut summary = SyncSummary::default();
    for pull in pulls {
        let PullRequest { number, updated_at, .. } = pull;
        gate.select_pull(pull);
        match summary.sync_pull(gate, models, ledger).await {
            Err(failure) if failure.downcast::<forge::Error>().is_some_and(is_pull_specific_error) => {
                summary.failures.push(format!("pull request {number}: {failure}"));
            }
            result => result?,
        }

        if summary.failures.is_empty() && since <= Some(updated_at) && Some(updated_at) <= max_cursor {
            ledger
                .record_entries(&[LedgerEntry::Cursor { name: cursor_name.clone(), value: updated_at.to_string() }])?;
        }
    }
    Ok(summary)
}

/// Returns the pull requests to sync, oldest update first, and the latest timestamp that the cursor may advance to.
async fn fetch_pending_pulls(
    gate: &Gate,
    since: Option<Timestamp>,
) -> Result<(Vec<PullRequest>, Option<Timestamp>), forge::Error> {
    // Editing a comment does not always change `updated_at`, so open pull requests are always synced. They are
    // listed first, so that the cursor never passes a timestamp that the second list does not cover.
    let open_pulls = if since.is_some() { gate.forge().list_pulls(PullFilter::Open).await? } else { Vec::new() };
    let mut pulls = gate.forge().list_pulls(PullFilter::UpdatedSince(since)).await?;
    let updated_numbers: BTreeSet<u64> = pulls.iter().map(|pull| pull.number).collect();
    let max_cursor = pulls.iter().map(|pull| pull.updated_at).max();

    pulls.extend(open_pulls.into_iter().filter(|pull| !updated_numbers.contains(&pull.number)));
    pulls.sort_by_key(|pull| (pull.updated_at, pull.number));
    pulls.dedup_by_key(|pull| pull.number);
    Ok((pulls, max_cursor))
}

/// True if requests for other pull requests may still succeed after `error`.
pub(super) fn is_pull_specific_error(error: &forge::Error) -> bool {
    use forge::Error::{ListTooLong, Malformed, NotFound, Rejected, Unavailable};
    matches!(error, NotFound { .. } | Rejected { .. } | Unavailable { .. } | Malformed { .. } | ListTooLong(_))
}

impl SyncSummary {
    /// Writes the pull request that `gate` has selected to `ledger` in one transaction, and updates the counts.
    pub async fn sync_pull(
        &mut self,
        gate: &Gate,
        models: &ModelClient,
        ledger: &mut Ledger,
    ) -> Result<(), BoxedError> {
        let mut discussion = gate.fetch_discussion().await?;
        if let Some(error) = classify::classify_replies(models, &mut discussion.findings).await {
            self.failures.push(format!("pull request {}: could not classify every reply: {error}", gate.pull().number));
        }

        self.changed_count += ledger.record_entries(&build_entries(gate, &discussion))?;
        self.pull_count += 1;
        self.finding_count += discussion.findings.len();
        self.unclassified_count +=
            discussion.findings.iter().filter(|finding| finding.has_reply() && finding.answer().is_none()).count();
        self.unverified_logins.extend(discussion.unverified_logins);
        Ok(())
    }
}
