//! Retains the data of a ruling that is about to be replaced.

use super::builder::Discussion;
use super::record::RulingHistory;
use super::review_markers::{LocatedFinding, MAX_RUNS, ReviewRun};
use super::tracked::{Origin, TrackedFinding};
use crate::record::Ruling;
use crate::report::messages;
use crate::text;

const MAX_DROPPED: usize = 50;
const MAX_RENAMED: usize = 200;

/// Returns the history to store when `next_ruling` replaces the ruling in `discussion.record`.
pub fn update_history(discussion: &Discussion, next_ruling: &Ruling) -> RulingHistory {
    let RulingHistory { mut dropped, mut renamed, mut runs } = discussion.record.history.clone();
    let panel_findings = || discussion.findings.iter().filter(|finding| finding.origin == Origin::Panel);
    let has_disappeared = |finding: &&TrackedFinding| {
        (finding.current.is_some() || finding.has_open_thread())
            && !messages::iter_visible_issues(next_ruling).any(|issue| finding.has_id(&issue.id))
    };
    let mut disappeared: Vec<_> = panel_findings().filter(has_disappeared).collect();
    for issue in messages::iter_visible_issues(next_ruling)
        .filter(|issue| !panel_findings().any(|known| known.has_id(&issue.id)))
    {
        if let Some(index) = disappeared.iter().position(|known| known.latest().finding.matches_issue(issue))
            && renamed.len() < MAX_RENAMED
        {
            renamed.insert(issue.id.clone(), disappeared.remove(index).original_id().to_owned());
        }
    }
    for finding in disappeared.into_iter().filter(|finding| finding.thread.is_none()) {
        if !dropped.iter().any(|located| finding.has_id(&located.finding.id)) {
            let mut located = finding.latest().clone();
            located.finding.description = text::truncate_text(&located.finding.description, 200);
            dropped.push(located);
        }
    }
    // Rejected findings are evicted last, because an evicted finding can be reported again.
    let is_evictable =
        |located: &LocatedFinding| discussion.find_by_id(&located.finding.id).all(|known| known.rejection().is_none());
    while dropped.len() > MAX_DROPPED {
        dropped.remove(dropped.iter().position(is_evictable).unwrap_or(0));
    }

    if let Some(mut previous_run) = discussion.record.ruling.as_ref().map(ReviewRun::from_ruling)
        && previous_run.reviewers != ReviewRun::from_ruling(next_ruling).reviewers
    {
        previous_run.reviewers.retain(|reviewer| reviewer.usage.is_some());
        runs.extend((!previous_run.reviewers.is_empty()).then_some(previous_run));
    }
    runs.drain(..runs.len().saturating_sub(MAX_RUNS));
    RulingHistory { dropped, renamed, runs }
}
