//! Fetches reviews on demand, because only an elevation depends on them.

use super::evaluate::{Evaluation, evaluate_gate};
use super::policy::GatePolicy;
use super::snapshot::{Snapshot, fetch_approvals};
use crate::forge::Error;
use crate::forge::source::PullSource;
use crate::record::Ruling;

/// Evaluates `snapshot`. If an approval could change the result, fetches the reviews and evaluates it again.
pub async fn evaluate_with_approvals(
    source: PullSource<'_>,
    snapshot: &mut Snapshot,
    policy: &GatePolicy,
    new_ruling: Option<&Ruling>,
) -> Result<Evaluation, Error> {
    let evaluation = evaluate_gate(snapshot, policy, new_ruling);
    if !evaluation.accepts_approval {
        return Ok(evaluation);
    }
    fetch_approvals(source, snapshot).await?;
    Ok(evaluate_gate(snapshot, policy, new_ruling))
}
