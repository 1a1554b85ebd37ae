//! Runs the tests on head, on base when something fails, and again to detect flaky tests.

use std::time::{Duration, Instant};

use super::compare::{self, FailureKind, RunHistory};
use super::suite::TestSuite;
use super::{hidden_failures, preexisting_failures};
use crate::change::{Change, TreeSnapshot};
use crate::sandbox;

/// The reruns of head that a failure which can gate always gets. A run that exceeded a limit gets one fewer.
const MIN_RERUNS: usize = 2;
const MAX_RERUNS: usize = 4;
/// A fast suite is rerun on both sides, up to `MAX_RERUNS` times, while the reruns fit in this total.
const RERUN_BUDGET: Duration = Duration::from_secs(5);

pub async fn run_head_and_base(
    change: &Change,
    suite: &TestSuite<'_>,
    head_snapshot: &TreeSnapshot,
) -> Result<RunHistory, sandbox::Error> {
    let first_run = suite.run_tests(head_snapshot).await?;
    if first_run.is_passing() && !hidden_failures::needs_base_run(&first_run) {
        return Ok(RunHistory { heads: vec![first_run], bases: Vec::new() });
    }

    let has_exceeded_limit = first_run.has_exceeded_limit();
    let pair_duration = first_run.elapsed * 2;
    let base_snapshot = change.base.to_snapshot()?;
    let base_run = suite.run_tests(&base_snapshot).await?;
    let rerun_suite =
        if has_exceeded_limit { suite.with_timeout_from(&base_run).with_serial_execution() } else { suite.clone() };
    let mut runs = RunHistory { heads: vec![first_run], bases: vec![base_run] };

    let start_time = Instant::now();
    for rerun_index in 0..MAX_RERUNS {
        let failures = compare::classify_failures(Some(change), &runs.heads, &runs.bases);
        let can_gate = failures.iter().any(|failure| failure.kind.can_gate());
        let is_unconfirmed = failures.iter().any(|failure| failure.kind == FailureKind::Unconfirmed);
        let is_required = rerun_index < MIN_RERUNS && (!has_exceeded_limit || rerun_index == 0 || is_unconfirmed);
        let is_within_budget = !has_exceeded_limit && start_time.elapsed() + pair_duration < RERUN_BUDGET;
        if !can_gate || !is_required && !is_within_budget {
            break;
        }
        runs.heads.push(rerun_suite.run_tests(head_snapshot).await?);
        if is_within_budget {
            runs.bases.push(suite.run_tests(&base_snapshot).await?);
        }
    }

    // A second run of each side tells a changed failure from a message that differs in every run.
    if runs.bases.len() == 1 && !has_exceeded_limit && preexisting_failures::has_changed_failure(change, &runs) {
        runs.heads.push(suite.run_tests(head_snapshot).await?);
        runs.bases.push(suite.run_tests(&base_snapshot).await?);
    }
    Ok(runs)
}
