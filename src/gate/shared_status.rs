//! A status belongs to a commit, so it must be the strictest among the open pull requests with that head.

use super::approvals::evaluate_with_approvals;
use super::context::Gate;
use super::snapshot::fetch_snapshot;
use crate::config::gate::GateMode;
use crate::forge::source::PullSource;
use crate::forge::{Error, PullFilter, PullRequest, PullState, Status, StatusState};

/// Another open pull request with the same head, and the status that it would have alone.
#[derive(Debug, Clone)]
pub struct Sibling {
    pub pull: PullRequest,
    pub status: Status,
}

/// The state outside one pull request that its status writes depend on.
#[derive(Debug, Clone, Default)]
pub struct StatusContext {
    /// Sorted by number.
    pub siblings: Vec<Sibling>,
    /// The merge queue's commit, and its latest status.
    pub queue: Option<(String, Option<Status>)>,
}

/// `own_state` is the status of the gate's pull request alone.
pub async fn fetch_status_context(gate: &Gate, own_state: StatusState) -> Result<StatusContext, Error> {
    let mut context = StatusContext::default();
    if gate.mode() == GateMode::Observe {
        return Ok(context);
    }
    // No sibling can be stricter than a failure.
    if own_state != StatusState::Failure || gate.pull().state != PullState::Open {
        context.siblings = fetch_siblings(gate).await?;
    }
    if let Some(commit) = gate.queue_commit() {
        let latest = gate.forge().list_statuses(commit).await?.pop().map(|(status, _)| status);
        context.queue = Some((commit.to_owned(), latest));
    }
    Ok(context)
}

/// Evaluates each sibling under the policy of its own base branch. Siblings in `observe` mode are omitted.
async fn fetch_siblings(gate: &Gate) -> Result<Vec<Sibling>, Error> {
    let is_sibling = |pull: &PullRequest| {
        pull.state == PullState::Open && pull.head == gate.pull().head && pull.number != gate.pull().number
    };
    let open_pulls = gate.forge().list_pulls(PullFilter::Open).await?;
    let numbers =
        std::collections::BTreeSet::from_iter(open_pulls.into_iter().filter(is_sibling).map(|pull| pull.number));
    let mut siblings = Vec::new();
    for number in numbers {
        // A listed pull request lacks its base branch's tip.
        let pull = gate.forge().fetch_pull(number).await?;
        if !is_sibling(&pull) {
            continue;
        }
        let source = PullSource { pull: &pull, ..gate.source() };
        let mut policy = gate.options.load_policy(source).await?;
        let mut snapshot = fetch_snapshot(gate, source, &policy, None).await?;
        // The sibling's own CI job may set a stricter mode than this job does.
        policy.settings.mode = match (policy.settings.mode, snapshot.discussion.record.mode) {
            (GateMode::Observe, Some(recorded)) | (_, Some(recorded @ GateMode::Enforce)) => recorded,
            (configured, _) => configured,
        };
        if policy.settings.mode != GateMode::Observe {
            let evaluation = evaluate_with_approvals(source, &mut snapshot, &policy, None).await?;
            siblings.push(Sibling { status: evaluation.report.to_status(), pull });
        }
    }
    Ok(siblings)
}
