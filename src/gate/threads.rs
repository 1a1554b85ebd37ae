//! Plans one thread for each gating issue, for as long as the issue exists. It performs no I/O.

use super::anchor::Diff;
use super::inline::render_comment;
use super::snapshot::Snapshot;
use super::write::Write;
use crate::discussion::marker::FindingMarker;
use crate::discussion::review_markers::has_completed;
use crate::forge::{Thread, ThreadDraft, User};
use crate::record::{Disposition, Issue, Ruling};
use crate::text;

/// Closing a thread takes two writes, and GitHub allows 80 a minute. The next publish closes the rest.
const MAX_CLOSED_PER_PUBLISH: usize = 30;

/// A thread whose issue existed at the last publish.
struct OpenThread<'a> {
    thread: &'a Thread,
    marker: FindingMarker,
    visible_text: &'a str,
}

fn list_open_threads(threads: &[Thread], is_token_owner: impl Fn(&User) -> bool) -> Vec<OpenThread<'_>> {
    let own_threads = threads.iter().filter(|thread| is_token_owner(&thread.first_comment.author));
    let open_threads = own_threads.filter_map(|thread| {
        let (marker, visible_text) = FindingMarker::parse(&thread.first_comment.body)?;
        marker.gone_in.is_none().then_some(OpenThread { thread, marker, visible_text })
    });
    open_threads.collect()
}

/// Lists the token owner's threads that have no replies and duplicate an older thread or one with replies.
///
/// Concurrent runs agree on the thread to keep, because the choice depends only on replies and comment ids.
pub fn find_duplicate_threads(threads: &[Thread], is_token_owner: impl Fn(&User) -> bool) -> Vec<&Thread> {
    let open_threads = list_open_threads(threads, is_token_owner);
    let is_duplicate = |candidate: &&OpenThread| {
        let is_preferred_copy = |other: &OpenThread| {
            other.marker.id == candidate.marker.id
                && other.marker.personal == candidate.marker.personal
                && (!other.thread.replies.is_empty()
                    || other.thread.first_comment.id < candidate.thread.first_comment.id)
        };
        candidate.thread.replies.is_empty() && open_threads.iter().any(is_preferred_copy)
    };
    open_threads.iter().filter(is_duplicate).map(|open| open.thread).collect()
}

/// Lists the token owner's open threads for the panel, without duplicates.
fn list_panel_threads(snapshot: &Snapshot) -> Vec<OpenThread<'_>> {
    let is_token_owner = |user: &User| snapshot.accounts().is_token_owner(user);
    let duplicates = find_duplicate_threads(&snapshot.activity.threads, is_token_owner);
    let mut threads = list_open_threads(&snapshot.activity.threads, is_token_owner);
    threads.retain(|open| !open.marker.personal && !duplicates.contains(&open.thread));
    threads
}

fn iter_inline_issues(ruling: &Ruling) -> impl Iterator<Item = &Issue> {
    ruling.issues.iter().filter(|issue| issue.disposition.is_gating() && issue.start_line.is_some())
}

/// Returns true if an issue of `ruling` lacks a thread, so that [`plan_thread_writes`] needs the forge's diff.
pub fn needs_diff(snapshot: &Snapshot, ruling: &Ruling) -> bool {
    let threads = list_panel_threads(snapshot);
    iter_inline_issues(ruling).any(|issue| threads.iter().all(|open| open.marker.id != issue.id))
}

pub fn plan_thread_writes(snapshot: &Snapshot, ruling: &Ruling, diff: &Diff, max_inline_comments: usize) -> Vec<Write> {
    let displayed: Vec<&Issue> = ruling.issues.iter().filter(|issue| issue.disposition > Disposition::Quiet).collect();
    let (matched, mut unmatched): (Vec<OpenThread>, Vec<OpenThread>) = list_panel_threads(snapshot)
        .into_iter()
        .partition(|open| displayed.iter().any(|issue| issue.id == open.marker.id));
    let lacks_thread = |issue: &Issue| matched.iter().all(|open| open.marker.id != issue.id);

    let mut writes = Vec::new();
    let mut drafts = Vec::new();
    let anchored = iter_inline_issues(ruling).filter_map(|issue| Some((issue, diff.find_anchor(issue)?)));
    for (issue, anchor) in anchored.take(max_inline_comments).filter(|(issue, _)| lacks_thread(issue)) {
        let body = render_comment(issue, &anchor, snapshot.forge_kind, false);
        match unmatched.iter().position(|open| open.marker.matches_issue(issue)) {
            Some(index) => {
                let thread = unmatched.remove(index).thread.clone();
                writes.push(Write::EditThread { thread, issue_id: issue.id.clone(), body });
            }
            None => drafts.push(ThreadDraft { anchor, body }),
        }
    }
    let head = &snapshot.pull.head;
    if !drafts.is_empty() {
        let heading = format!("Tribunal raised {} on {head:.7}.", text::format_count(drafts.len(), "issue"));
        writes.push(Write::OpenThreads { heading, drafts });
    }

    let is_fixed = |open: &OpenThread| {
        was_fully_reviewed(ruling, &open.thread.path)
            && !displayed.iter().any(|issue| open.marker.matches_issue(issue) && lacks_thread(issue))
    };
    let fixed = unmatched.into_iter().filter(is_fixed).take(MAX_CLOSED_PER_PUBLISH);
    writes.extend(fixed.map(|open| plan_close(open, head)));
    writes
}

/// The edited comment shows the fix where a thread cannot be resolved, and its marker prevents a second close.
fn plan_close(OpenThread { thread, marker, visible_text }: OpenThread<'_>, head: &str) -> Write {
    let folded = format!("<details><summary>What was raised</summary>\n\n{visible_text}\n\n</details>");
    let marker = FindingMarker { gone_in: Some(head.to_owned()), ..marker };
    let body = marker.prepend_to(&format!("**No longer found** in {head:.7}.\n\n{folded}"));
    Write::CloseThread { thread: thread.clone(), issue_id: marker.id, body }
}

/// A failed or partial review does not prove that an issue in `path` is fixed.
fn was_fully_reviewed(ruling: &Ruling, path: &str) -> bool {
    ruling.skipped_steps.is_empty()
        && ruling.reviewers.iter().all(has_completed)
        && ruling.unreviewed.iter().all(|file| file.file_path != path)
}
