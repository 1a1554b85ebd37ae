//! Computes the writes that make the forge match an evaluation. It performs no I/O.

use super::evaluate::Evaluation;
use super::labels::{OVERRIDE_LABEL, find_label, get_verdict_label};
use super::shared_status::{Sibling, StatusContext};
use super::snapshot::Snapshot;
use super::summary::render_summary;
use super::threads::find_duplicate_threads;
use super::write::Write;
use crate::config::gate::GateMode;
use crate::forge::{ForgeKind, PullRequest, PullState, Status, StatusCode, StatusState};
use crate::text;
use crate::verdict::Decision;

/// Returns only the writes that change something. A pending or failing status is first and a success is last, so
/// an interrupted run never leaves a success that the summary does not justify.
pub fn plan_writes(snapshot: &Snapshot, evaluation: &Evaluation, context: &StatusContext) -> Vec<Write> {
    let mut writes = plan_summary_writes(snapshot, evaluation);
    let changes_summary = writes.iter().any(|write| matches!(write, Write::SaveSummary { .. }));
    let duplicates =
        find_duplicate_threads(&snapshot.activity.threads, |user| snapshot.accounts().is_token_owner(user));
    writes.extend(duplicates.into_iter().cloned().map(Write::DeleteThread));
    if evaluation.report.mode == GateMode::Observe {
        return writes;
    }
    writes.extend(plan_label_writes(&snapshot.pull, evaluation));
    if evaluation.new_ruling.is_some() && snapshot.iter_own_summaries().next().is_none() {
        // People can select only a label that exists.
        writes.push(Write::CreateLabel(OVERRIDE_LABEL));
    }
    let status_writes = plan_status_writes(snapshot, evaluation.report.to_status(), context, changes_summary);
    let is_success =
        |write: &Write| matches!(write, Write::SetStatus { status, .. } if status.state == StatusState::Success);
    let (successes, restrictions): (Vec<Write>, Vec<Write>) = status_writes.into_iter().partition(is_success);
    [restrictions, writes, successes].concat()
}

/// Keeps the oldest summary of the token's account, and deletes the others.
fn plan_summary_writes(snapshot: &Snapshot, evaluation: &Evaluation) -> Vec<Write> {
    let body = render_summary(&evaluation.record, &evaluation.report);
    let mut summaries = snapshot.iter_own_summaries();
    let oldest = summaries.next();
    let is_outdated = match oldest {
        Some(summary) => summary.body.replace("\r\n", "\n").trim_end() != body,
        None => !evaluation.record.is_empty(),
    };
    let update = is_outdated.then(|| Write::SaveSummary { comment_id: oldest.map(|summary| summary.id), body });
    update.into_iter().chain(summaries.map(|summary| Write::DeleteSummary { comment_id: summary.id })).collect()
}

pub fn plan_label_writes(pull: &PullRequest, evaluation: &Evaluation) -> Vec<Write> {
    let expected_verdict = evaluation.report.state.label_verdict();
    let is_obsolete =
        |verdict: &Decision| Some(*verdict) != expected_verdict && !evaluation.retained_labels.contains(verdict);
    let verdicts = [Decision::Approve, Decision::NeedsHumanElevation, Decision::RequestChanges];
    let obsolete = verdicts.into_iter().filter(is_obsolete).map(get_verdict_label);
    let removals = obsolete.chain(evaluation.removes_override_label.then_some(OVERRIDE_LABEL));
    let addition = expected_verdict.map(get_verdict_label).filter(|label| find_label(pull, *label).is_none());
    let removals = removals.filter_map(|label| find_label(pull, label).cloned()).map(Write::RemoveLabel);
    removals.chain(addition.map(Write::AddLabel)).collect()
}

/// Plans the status of the head and of the merge queue's commit. `force` also writes an unchanged status.
pub fn plan_status_writes(snapshot: &Snapshot, own: Status, context: &StatusContext, force: bool) -> Vec<Write> {
    let pull = &snapshot.pull;
    let build_write = |pull: &PullRequest, commit: &str, status: Status| Write::SetStatus {
        pull: Box::new(pull.clone()),
        commit: commit.to_owned(),
        status,
    };
    let deciding_sibling = find_deciding_sibling(pull, own.state, &context.siblings);
    let shared = deciding_sibling.map_or_else(
        || own.clone(),
        |Sibling { pull, status }| {
            let description = format!("Pull request {} has the same head. {}", pull.number, status.description);
            let description = text::truncate_text(&description, Status::MAX_DESCRIPTION_CHARS);
            Status { state: status.state, description, ..own.clone() }
        },
    );
    // GitLab rejects a pending status that follows another.
    let is_gitlab_pending = snapshot.forge_kind == ForgeKind::Gitlab && shared.state == StatusState::Pending;
    let is_unchanged = snapshot.statuses.last().is_some_and(|(latest, _)| {
        let keeps_description =
            is_gitlab_pending || deciding_sibling.is_some() && latest.pull_number != own.pull_number;
        latest.state == shared.state && (keeps_description || latest.description == shared.description)
    });
    let replaces_lost_ruling = own.code == StatusCode::Ruled && snapshot.has_lost_ruling();

    let mut writes = Vec::new();
    if replaces_lost_ruling && is_gitlab_pending {
        writes.push(build_write(pull, &pull.head, Status { state: StatusState::Failure, ..shared.clone() }));
    }
    if force || replaces_lost_ruling || !is_unchanged {
        // On GitLab, a status belongs to one pipeline, and each merge request may have its own.
        let other_pipelines =
            context.siblings.iter().map(|sibling| &sibling.pull).filter(|other| other.pipeline != pull.pipeline);
        writes.extend(other_pipelines.chain([pull]).map(|target| build_write(target, &pull.head, shared.clone())));
    }
    if let Some((commit, latest)) = &context.queue {
        // A merge queue checks once, so a pending status would stall it until its timeout.
        let state = if own.state == StatusState::Success { own.state } else { StatusState::Failure };
        let status = Status { state, ..own };
        writes.extend((latest.as_ref() != Some(&status)).then(|| build_write(pull, commit, status)));
    }
    writes
}

/// Returns the strictest of `siblings` if it is stricter than `own_state`, or if `pull` is closed.
fn find_deciding_sibling<'a>(
    pull: &PullRequest,
    own_state: StatusState,
    siblings: &'a [Sibling],
) -> Option<&'a Sibling> {
    let strictest = siblings.iter().rev().max_by_key(|sibling| sibling.status.state)?;
    (strictest.status.state > own_state || pull.state != PullState::Open).then_some(strictest)
}
