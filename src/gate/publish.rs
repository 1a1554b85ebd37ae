//! Runs fetch, evaluate, plan and apply until the forge matches the gate state. Each pass is idempotent.

use std::time::Duration;

use super::anchor::Diff;
use super::apply::{WriteLog, apply_writes};
use super::approvals::evaluate_with_approvals;
use super::context::Gate;
use super::evaluate::Evaluation;
use super::plan::{plan_label_writes, plan_status_writes, plan_writes};
use super::reconcile::reconcile_ruling;
use super::shared_status::fetch_status_context;
use super::snapshot::{Snapshot, fetch_snapshot};
use super::state::{GateReport, GateState};
use super::threads::{needs_diff, plan_thread_writes};
use super::write::{OptionalCategory, Write};
use crate::config::gate::GateMode;
use crate::discussion::OverrideKind;
use crate::discussion::review_markers::get_head;
use crate::forge::{Error, Status, StatusCode, StatusState};
use crate::record::Ruling;
use crate::verdict::Decision;

/// The limit on passes that end in a transient error.
const MAX_FAILED_PASSES: u32 = 3;
/// The limit on completed passes, which ends a race with other runs.
const MAX_COMPLETED_PASSES: u32 = 4;

#[derive(Debug, Clone)]
pub struct PublishResult {
    pub report: GateReport,
    /// The new ruling, with carried issues and waivers.
    pub ruling: Option<Ruling>,
    /// Describes each completed write. Empty if the forge was up to date.
    pub writes: Vec<String>,
    /// Failures that do not affect the gate state.
    pub warnings: Vec<String>,
    /// The forge's error if the token may not write the status or the summary, as in a fork's job.
    pub refusal: Option<String>,
}

/// Returns the current gate state without writing anything.
pub async fn fetch_report(gate: &Gate) -> Result<GateReport, Error> {
    Ok(fetch_and_evaluate(gate, None).await?.1.report)
}

/// Sets the status to pending at the start of an audit, unless an override label or a skip is active.
pub async fn announce_audit(gate: &Gate) -> Result<(), Error> {
    if gate.mode() == GateMode::Observe {
        return Ok(());
    }
    let (snapshot, evaluation) = fetch_and_evaluate(gate, None).await?;
    let status = match evaluation.report.state.active_override() {
        Some(active) if active.kind != OverrideKind::Approval => evaluation.report.to_status(),
        _ => build_status(gate, StatusState::Pending, StatusCode::Unruled, "The audit is running"),
    };
    let context = fetch_status_context(gate, status.state).await?;
    let mut writes = plan_status_writes(&snapshot, status, &context, true);
    if evaluation.report.state == GateState::NoRuling {
        writes.extend(plan_label_writes(gate.pull(), &Evaluation { removes_override_label: false, ..evaluation }));
    }
    apply_writes(gate.forge(), gate.pull(), &writes, &mut WriteLog::default()).await
}

/// For a closed pull request, sets the status of its head to that of the open pull requests that share it.
/// Returns the closed pull request's gate state, and whether a status was written.
pub async fn release_shared_status(gate: &Gate) -> Result<(GateReport, bool), Error> {
    let (snapshot, Evaluation { report, .. }) = fetch_and_evaluate(gate, None).await?;
    let status = report.to_status();
    let context = fetch_status_context(gate, status.state).await?;
    let mut log = WriteLog::default();
    if !context.siblings.is_empty() {
        apply_writes(gate.forge(), gate.pull(), &plan_status_writes(&snapshot, status, &context, false), &mut log)
            .await?;
    }
    Ok((report, !log.completed.is_empty()))
}

/// Publishes `new_ruling`, which [`bind_ruling`](super::bind_ruling) returned. With `None`, it updates the status,
/// the label and the summary from the stored ruling.
pub async fn publish_gate(gate: &mut Gate, new_ruling: Option<&Ruling>) -> Result<PublishResult, Error> {
    let mut log = WriteLog::default();
    let result = run_passes(gate, new_ruling, &mut log).await;
    let restricts_head =
        |ruling: &Ruling| ruling.get_verdict() != Decision::Approve && get_head(ruling) == gate.pull().head;
    if !log.is_ruling_stored && gate.mode() != GateMode::Observe && new_ruling.is_some_and(restricts_head) {
        // This invalidates the stored ruling. It is a failure because GitLab cannot replace a pending status.
        let description = "The ruling could not be published: run it again";
        let status = build_status(gate, StatusState::Failure, StatusCode::RulingLost, description);
        // `result` holds the error to report.
        let _ = gate.forge().set_status(gate.pull(), &gate.pull().head, &status).await;
    }
    result
}

/// A pass that writes is followed by one that verifies, because a concurrent run may have written in between.
async fn run_passes(
    gate: &mut Gate,
    mut new_ruling: Option<&Ruling>,
    log: &mut WriteLog,
) -> Result<PublishResult, Error> {
    let mut published_ruling = None;
    let mut failed_count = 0;
    let mut completed_count = 0;
    loop {
        let write_count = log.completed.len();
        match run_pass(gate, new_ruling, log).await {
            Ok((evaluation, refusal)) => {
                completed_count += 1;
                // Later passes use the stored ruling, so that two runs do not keep replacing each other's.
                new_ruling = None;
                published_ruling = published_ruling.or(evaluation.new_ruling);
                if refusal.is_some() || log.completed.len() == write_count || completed_count == MAX_COMPLETED_PASSES {
                    return Ok(PublishResult {
                        report: evaluation.report,
                        ruling: published_ruling,
                        writes: std::mem::take(&mut log.completed),
                        warnings: std::mem::take(&mut log.warnings),
                        refusal,
                    });
                }
            }
            Err(error) if error.is_transient() && failed_count + 1 < MAX_FAILED_PASSES => {
                failed_count += 1;
                tokio::time::sleep(Duration::from_millis(250 << failed_count)).await;
            }
            Err(error) => return Err(error),
        }
        gate.reload_pull_and_policy().await?;
    }
}

/// Returns the evaluation, and the forge's error if it refused a required write.
async fn run_pass(
    gate: &Gate,
    new_ruling: Option<&Ruling>,
    log: &mut WriteLog,
) -> Result<(Evaluation, Option<String>), Error> {
    let (snapshot, evaluation) = fetch_and_evaluate(gate, new_ruling).await?;
    let context = fetch_status_context(gate, evaluation.report.to_status().state).await?;
    let writes = plan_writes(&snapshot, &evaluation, &context);
    log.is_ruling_stored |= !writes.iter().any(|write| matches!(write, Write::SaveSummary { .. }));
    match apply_writes(gate.forge(), gate.pull(), &writes, log).await {
        Err(error) if error.is_access_denied() => return Ok((evaluation, Some(error.to_string()))),
        other => other?,
    }
    match (&evaluation.new_ruling, &evaluation.new_ruling_mismatch) {
        (_, Some(mismatch)) => {
            log.warnings.push(format!("This ruling does not count for the pull request: {mismatch}"))
        }
        (Some(ruling), None) => sync_threads(gate, &snapshot, ruling, log).await?,
        (None, None) => {}
    }
    Ok((evaluation, None))
}

/// Runs after the status is set, because the forge's diff can be slow or unavailable.
async fn sync_threads(gate: &Gate, snapshot: &Snapshot, ruling: &Ruling, log: &mut WriteLog) -> Result<(), Error> {
    let files =
        if needs_diff(snapshot, ruling) { gate.forge().list_changed_files(gate.pull()).await } else { Ok(Vec::new()) };
    match files {
        Ok(files) => {
            let mut writes = plan_thread_writes(snapshot, ruling, &Diff::new(files), gate.max_inline_comments());
            let closing_threads = writes.iter_mut().filter_map(|write| match write {
                Write::CloseThread { thread, .. } => Some(thread),
                _ => None,
            });
            gate.forge().load_resolution(gate.pull(), closing_threads.collect()).await?;
            apply_writes(gate.forge(), gate.pull(), &writes, log).await
        }
        Err(error) => log.tolerate_rejection(OptionalCategory::Threads, error),
    }
}

async fn fetch_and_evaluate(gate: &Gate, new_ruling: Option<&Ruling>) -> Result<(Snapshot, Evaluation), Error> {
    let mut snapshot = fetch_snapshot(gate, gate.source(), &gate.policy, new_ruling).await?;
    let reconciled = match new_ruling {
        Some(ruling) => Some(reconcile_ruling(gate.source(), &snapshot.discussion, ruling.clone()).await?),
        None => None,
    };
    let evaluation = evaluate_with_approvals(gate.source(), &mut snapshot, &gate.policy, reconciled.as_ref()).await?;
    Ok((snapshot, evaluation))
}

fn build_status(gate: &Gate, state: StatusState, code: StatusCode, description: &str) -> Status {
    Status { state, description: description.into(), code, pull_number: Some(gate.pull().number) }
}
