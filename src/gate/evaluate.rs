//! Computes the gate state from a snapshot. It performs no I/O.

use super::binding::BindingMismatch;
use super::overrides::{
    ManualBlock, OverrideResult, check_approval, check_override_label, check_skip_marker, find_manual_blocks,
    record_added_labels,
};
use super::policy::GatePolicy;
use super::snapshot::Snapshot;
use super::state::{GateReport, GateState};
use super::truncate::truncate_ruling;
use super::votes::apply_personal_votes;
use super::waiver::{apply_waivers, resolve_waivers};
use super::waiver_command::{WaiverRequest, collect_requests, list_invalid_commands};
use crate::config::gate::GateMode;
use crate::discussion::{
    Discussion, FindingScope, GateOverride, GateRecord, OverrideKind, RoleResolver, UnansweredFinding, update_history,
};
use crate::record::Ruling;
use crate::text;
use crate::verdict::Decision;

/// Any commenter can cause a notice, so their number is limited.
const MAX_NOTICES: usize = 10;
const MAX_RECORDED_OVERRIDES: usize = 50;

/// The result of [`evaluate_gate`].
#[derive(Debug, Clone)]
pub struct Evaluation {
    pub report: GateReport,
    /// The record that the summary should store.
    pub record: GateRecord,
    /// The new ruling with waivers applied, not truncated.
    pub new_ruling: Option<Ruling>,
    /// The reason why the new ruling is not valid for this snapshot, if it is not.
    pub new_ruling_mismatch: Option<BindingMismatch>,
    /// The verdicts whose labels a person set and that must remain.
    pub retained_labels: Vec<Decision>,
    pub removes_override_label: bool,
    /// True if the result depends on [`Snapshot::reviews`].
    pub accepts_approval: bool,
}

/// The reason why no ruling is valid.
#[derive(Debug, thiserror::Error)]
enum MissingRuling {
    #[error("No ruling has been published")]
    NeverPublished,
    #[error("The last ruling does not count: {0}")]
    Mismatch(#[from] BindingMismatch),
    #[error("A later ruling could not be published: run the audit again")]
    Lost,
}

/// The validated facts that determine the [`GateState`].
struct StateInputs {
    ruling_verdict: Option<Decision>,
    manual_block: Option<ManualBlock>,
    approval: Option<GateOverride>,
    override_label: Option<GateOverride>,
    skip_marker: Option<GateOverride>,
    lacks_replies: bool,
}

/// Defines the precedence of all inputs: the first matching arm wins.
fn decide_state(inputs: StateInputs) -> GateState {
    use Decision::{Approve, NeedsHumanElevation, RequestChanges};
    match inputs {
        StateInputs { override_label: Some(label), .. } => GateState::Overridden(label),
        StateInputs { ruling_verdict: Some(Approve), manual_block: None, lacks_replies: false, .. } => {
            GateState::Approved
        }
        StateInputs { approval: Some(approval), lacks_replies: false, .. } => GateState::Overridden(approval),
        StateInputs { skip_marker: Some(skip), .. } => GateState::Overridden(skip),
        StateInputs { approval: Some(_), .. } => GateState::AwaitingReplies,
        StateInputs { manual_block: Some(ManualBlock { verdict, login, .. }), ruling_verdict, .. }
            if Some(verdict) >= ruling_verdict =>
        {
            GateState::ManuallyBlocked { verdict, login }
        }
        StateInputs { ruling_verdict: None, .. } => GateState::NoRuling,
        StateInputs { ruling_verdict: Some(Approve), .. } => GateState::AwaitingReplies,
        StateInputs { ruling_verdict: Some(NeedsHumanElevation), .. } => GateState::NeedsHuman,
        StateInputs { ruling_verdict: Some(RequestChanges), .. } => GateState::Blocked,
    }
}

/// Returns the gate state that publishing `new_ruling` would produce, or the current state if it is `None`.
pub fn evaluate_gate(snapshot: &Snapshot, policy: &GatePolicy, new_ruling: Option<&Ruling>) -> Evaluation {
    let add_votes = |ruling: &Ruling| apply_personal_votes(ruling.clone(), &snapshot.personal_votes, policy);
    let mut record = snapshot.discussion.record.clone();

    // A waiver refers to the ruling that the summary displayed, not to `new_ruling`.
    let requests = collect_requests(&snapshot.activity, snapshot.accounts());
    let displayed_ruling = record.ruling.as_ref().filter(|_| !requests.is_empty()).map(add_votes);
    let (waivers, waiver_notices) =
        resolve_waivers(&requests, displayed_ruling.as_ref(), &snapshot.permissions, &mut record);

    let accepted_ruling = new_ruling.filter(|ruling| !is_superseded(ruling, snapshot, policy));
    let unanswered = match accepted_ruling {
        Some(ruling) => store_ruling(&mut record, ruling, snapshot, &requests),
        None => snapshot.discussion.list_unanswered(),
    };
    let validated = match validate_ruling(record.ruling.as_ref(), snapshot, policy) {
        Ok(_) if accepted_ruling.is_none() && snapshot.has_lost_ruling() => Err(MissingRuling::Lost),
        result => result.map(|ruling| apply_waivers(add_votes(ruling), &waivers)),
    };
    let ruling_verdict = validated.as_ref().ok().map(|ruling| ruling.get_verdict());

    let manual_blocks = find_manual_blocks(snapshot);
    let strictest_verdict = ruling_verdict.max(manual_blocks.first().map(|block| block.verdict));
    // An approval clears only an elevation, and only if there is a ruling.
    let accepts_approval = ruling_verdict.is_some() && strictest_verdict == Some(Decision::NeedsHumanElevation);
    let approval = if accepts_approval { check_approval(snapshot) } else { OverrideResult::Absent };
    let override_label = check_override_label(snapshot);
    let skip_marker = check_skip_marker(snapshot, policy);
    let state = decide_state(StateInputs {
        ruling_verdict,
        manual_block: manual_blocks.first().cloned(),
        approval: approval.filter_after(&manual_blocks),
        override_label: override_label.filter_after(&manual_blocks),
        skip_marker: skip_marker.filter_after(&manual_blocks),
        lacks_replies: policy.settings.require_replies && !unanswered.is_empty(),
    });

    let mode = policy.settings.mode;
    let removes_override_label = matches!(override_label, OverrideResult::Rejected(_));
    record_overrides(&mut record, &state, &override_label, &snapshot.pull.head);
    record.mode = Some(mode);
    record.added_labels = record_added_labels(snapshot, state.label_verdict().filter(|_| mode != GateMode::Observe));

    let mut notices = Vec::from_iter(approval.into_notice());
    notices.extend(override_label.into_notice().or_else(|| find_rejection_notice(&record, &snapshot.pull.head)));
    if state.verdict() != Decision::Approve {
        notices.extend(skip_marker.into_notice());
        notices.extend(list_invalid_commands(&snapshot.activity).into_iter().rev());
        notices.extend(describe_ignored_summary(snapshot).filter(|_| record.ruling.is_none()));
        notices.extend(waiver_notices.into_iter().rev());
    }
    notices.dedup();
    notices.truncate(MAX_NOTICES);

    let retained_blocks = manual_blocks.iter().filter(|_| state.active_override().is_none());
    Evaluation {
        retained_labels: retained_blocks.map(|block| block.verdict).collect(),
        report: GateReport {
            reasons: list_reasons(&state, &validated, &unanswered),
            state,
            mode,
            pull_number: snapshot.pull.number,
            head: snapshot.pull.head.clone(),
            notices,
            ruling: validated.ok(),
            unanswered,
        },
        record,
        new_ruling: new_ruling.map(|ruling| apply_waivers(ruling.clone(), &waivers)),
        new_ruling_mismatch: new_ruling
            .and_then(|ruling| snapshot.validate_binding(ruling.binding.as_ref()?, policy).err()),
        removes_override_label,
        accepts_approval,
    }
}

fn validate_ruling<'a>(
    ruling: Option<&'a Ruling>,
    snapshot: &Snapshot,
    policy: &GatePolicy,
) -> Result<&'a Ruling, MissingRuling> {
    let ruling = ruling.ok_or(MissingRuling::NeverPublished)?;
    snapshot.validate_binding(ruling.binding.as_ref().ok_or(MissingRuling::NeverPublished)?, policy)?;
    Ok(ruling)
}

/// A slow audit of a previous head must not replace a valid ruling, or one with issues to carry forward.
fn is_superseded(new_ruling: &Ruling, snapshot: &Snapshot, policy: &GatePolicy) -> bool {
    let stored = snapshot.discussion.record.ruling.as_ref();
    let has_gating_issue = stored.iter().flat_map(|ruling| &ruling.issues).any(|issue| issue.disposition.is_gating());
    validate_ruling(Some(new_ruling), snapshot, policy).is_err()
        && (has_gating_issue || validate_ruling(stored, snapshot, policy).is_ok())
}

/// Replaces the ruling in `record`, and returns the findings that are unanswered afterwards.
fn store_ruling(
    record: &mut GateRecord,
    ruling: &Ruling,
    snapshot: &Snapshot,
    requests: &[WaiverRequest<'_>],
) -> Vec<UnansweredFinding> {
    let truncated = truncate_ruling(ruling);
    if record.ruling.as_ref() == Some(&truncated) {
        return snapshot.discussion.list_unanswered();
    }
    record.history = update_history(&snapshot.discussion, &truncated);
    record.ruling = Some(truncated);
    let latest_request = requests.iter().map(|request| request.comment.created_at).max();
    record.waivers_until = record.waivers_until.max(latest_request);
    let roles = RoleResolver::new(&snapshot.permissions);
    Discussion::build(&snapshot.activity, roles, None, record.clone(), FindingScope::Bots).list_unanswered()
}

/// Records the active override or skip, and the notice for an override label that is about to be removed.
fn record_overrides(record: &mut GateRecord, state: &GateState, override_label: &OverrideResult, head: &str) {
    match override_label {
        OverrideResult::Rejected(notice) => record.rejected_override = Some((head.to_owned(), notice.clone())),
        OverrideResult::Valid(_) | OverrideResult::Unverified(_) => record.rejected_override = None,
        OverrideResult::Absent => {}
    }
    if let Some(active) = state.active_override()
        && active.kind != OverrideKind::Approval
        && !record.overrides.contains(active)
    {
        record.overrides.push(active.clone());
        record.overrides.drain(..record.overrides.len().saturating_sub(MAX_RECORDED_OVERRIDES));
    }
}

fn find_rejection_notice(record: &GateRecord, head: &str) -> Option<String> {
    let (rejected_head, notice) = record.rejected_override.as_ref()?;
    (rejected_head == head).then(|| notice.clone())
}

fn describe_ignored_summary(snapshot: &Snapshot) -> Option<String> {
    let summary =
        snapshot.iter_summaries().filter(|summary| !snapshot.accounts().is_publisher(&summary.author)).last()?;
    Some(format!("A summary by {} is ignored: it counts only if `gate.accounts` names them", summary.author.login))
}

fn list_reasons(
    state: &GateState,
    ruling: &Result<Ruling, MissingRuling>,
    unanswered: &[UnansweredFinding],
) -> Vec<String> {
    match (state, ruling) {
        (GateState::AwaitingReplies, _) => {
            let ids: Vec<&str> = unanswered.iter().map(|finding| finding.id.as_str()).collect();
            vec![format!("Policy requires a reply to {}", text::format_truncated_list(&ids, 10))]
        }
        (_, Ok(ruling)) => ruling.list_reasons(),
        (_, Err(missing)) => vec![missing.to_string()],
    }
}
