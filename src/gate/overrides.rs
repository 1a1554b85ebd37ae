//! Human decisions on a whole pull request: a manual block, an approval, the override label and the skip marker.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::labels::{
    BLOCKING_VERDICTS, OVERRIDE_LABEL, count_label_removals, find_label, find_label_event, get_verdict_label,
};
use super::policy::GatePolicy;
use super::snapshot::{SKIP_MARKER, Snapshot, has_skip_marker, list_head_approvals};
use crate::discussion::{DenialReason, GateOverride, GateRecord, OverrideKind};
use crate::forge::{Comment, EventKind, TimelineEvent, User};
use crate::verdict::Decision;

/// The longest delay between a summary and its label in version 0.1.0, which did not record its labels.
const MAX_LABEL_DELAY: SignedDuration = SignedDuration::from_mins(1);

/// The result of checking one way to pass the gate.
#[derive(Debug, Clone, PartialEq)]
pub enum OverrideResult {
    Absent,
    Valid(GateOverride),
    /// Contains the notice that explains the rejection.
    Rejected(String),
    /// Not valid now, but it may become valid when the forge provides more data. Contains the notice.
    Unverified(String),
}

impl OverrideResult {
    /// Returns the override if it is valid and not older than any of `blocks`.
    pub fn filter_after(&self, blocks: &[ManualBlock]) -> Option<GateOverride> {
        let Self::Valid(valid) = self else { return None };
        let is_after = |block: &ManualBlock| block.timestamp.is_some() && valid.timestamp >= block.timestamp;
        blocks.iter().all(is_after).then(|| valid.clone())
    }

    pub fn into_notice(self) -> Option<String> {
        match self {
            Self::Rejected(notice) | Self::Unverified(notice) => Some(notice),
            Self::Absent | Self::Valid(_) => None,
        }
    }
}

/// A verdict label that a person set.
#[derive(Debug, Clone, PartialEq)]
pub struct ManualBlock {
    pub verdict: Decision,
    pub login: String,
    /// `None` until the forge lists the label event.
    pub timestamp: Option<Timestamp>,
}

/// Lists the blocking labels that Tribunal did not set, strictest first.
pub fn find_manual_blocks(snapshot: &Snapshot) -> Vec<ManualBlock> {
    let blocks = BLOCKING_VERDICTS.into_iter().filter_map(|verdict| {
        let label = get_verdict_label(verdict);
        find_label(&snapshot.pull, label)?;
        let event = find_label_event(&snapshot.events, label).map(|(event, _)| event);
        if event.is_some_and(|event| is_automatic_label(snapshot, verdict, event)) {
            return None;
        }
        let login = event.map(|event| event.actor.login.as_str()).filter(|login| !login.is_empty());
        Some(ManualBlock {
            verdict,
            login: login.unwrap_or("someone").into(),
            timestamp: event.map(|event| event.created_at),
        })
    });
    blocks.collect()
}

/// Returns true if Tribunal caused `event`, which added the label of `verdict`.
///
/// A person's account can both run Tribunal and set labels, so its summary must record the label.
fn is_automatic_label(snapshot: &Snapshot, verdict: Decision, event: &TimelineEvent) -> bool {
    let label = get_verdict_label(verdict);
    let records_label = |summary: &Comment| match GateRecord::parse(&summary.body) {
        Some(GateRecord { added_labels: Some(added_labels), .. }) => {
            added_labels.get(label.name) == Some(&count_label_removals(&snapshot.events, label))
        }
        Some(GateRecord { ruling: Some(ruling), .. }) => {
            ruling.get_verdict() == verdict
                && summary.created_at <= event.created_at
                && event.created_at.duration_since(summary.updated_at) < MAX_LABEL_DELAY
        }
        _ => false,
    };
    event.actor.is_bot && snapshot.accounts().is_publisher(&event.actor)
        || snapshot.iter_summaries().filter(|summary| summary.author.has_login(&event.actor.login)).any(records_label)
}

/// Returns [`GateRecord::added_labels`] for the token's summary, given that the gate displays `displayed_verdict`.
pub fn record_added_labels(
    snapshot: &Snapshot,
    displayed_verdict: Option<Decision>,
) -> Option<BTreeMap<String, usize>> {
    let owner = snapshot.accounts().token_owner.as_ref().filter(|owner| !owner.is_bot)?;
    let own_record = snapshot.iter_own_summaries().find_map(|summary| GateRecord::parse(&summary.body));
    let mut added_labels = own_record.and_then(|record| record.added_labels).unwrap_or_default();
    for verdict in BLOCKING_VERDICTS {
        let label = get_verdict_label(verdict);
        let is_added_by_tribunal = match find_label(&snapshot.pull, label) {
            None => displayed_verdict == Some(verdict),
            Some(_) => find_label_event(&snapshot.events, label).is_some_and(|(event, _)| {
                owner.has_login(&event.actor.login) && is_automatic_label(snapshot, verdict, event)
            }),
        };
        if is_added_by_tribunal {
            added_labels.insert(label.name.to_owned(), count_label_removals(&snapshot.events, label));
        }
    }
    Some(added_labels)
}

/// Finds the latest approval of the head by a person with write access other than the author.
pub fn check_approval(snapshot: &Snapshot) -> OverrideResult {
    let mut result = OverrideResult::Absent;
    for review in list_head_approvals(&snapshot.reviews, &snapshot.pull) {
        let permission = match snapshot.accounts().is_pull_author(&review.author) {
            true => Err(DenialReason::Author),
            false => snapshot.permissions.check_writer(&review.author),
        };
        let was_retargeted = snapshot
            .events
            .iter()
            .any(|event| event.kind == EventKind::Retargeted && event.created_at >= review.created_at);
        let reason = match permission {
            Err(denial) => denial.to_string(),
            Ok(()) if was_retargeted => "the base branch changed after it".to_owned(),
            Ok(()) => return grant_override(snapshot, OverrideKind::Approval, &review.author, Some(review.created_at)),
        };
        result = OverrideResult::Rejected(format!("The approval by {} does not count: {reason}", review.author.login));
    }
    result
}

/// Checks the override label, which is valid only for the head and base branch on which it was set.
pub fn check_override_label(snapshot: &Snapshot) -> OverrideResult {
    let pull = &snapshot.pull;
    if find_label(pull, OVERRIDE_LABEL).is_none() {
        return OverrideResult::Absent;
    }
    let Some((event, later_events)) = find_label_event(&snapshot.events, OVERRIDE_LABEL) else {
        return OverrideResult::Unverified(format!("The forge does not say yet who set `{}`", OVERRIDE_LABEL.name));
    };
    let actor = &event.actor;
    let format_notice = |reason: &str| format!("The override by {} does not count: {reason}", actor.login);
    match snapshot.permissions.check_override(actor) {
        Err(denial @ DenialReason::LookupDenied) => {
            return OverrideResult::Unverified(format_notice(&denial.to_string()));
        }
        Err(denial) => return OverrideResult::Rejected(format_notice(&denial.to_string())),
        Ok(()) => {}
    }
    let has_later_change =
        later_events.iter().any(|event| matches!(event.kind, EventKind::Pushed(_) | EventKind::Retargeted));
    let recorded = snapshot.discussion.record.overrides.iter().rfind(|recorded| {
        recorded.kind == OverrideKind::Label
            && recorded.timestamp == Some(event.created_at)
            && actor.has_login(&recorded.login)
    });
    let is_recorded_here =
        recorded.is_some_and(|recorded| recorded.head == pull.head && recorded.base_branch == pull.base_branch);
    if !has_later_change && (is_recorded_here || was_pushed_before(snapshot, event.created_at, recorded.is_some())) {
        grant_override(snapshot, OverrideKind::Label, actor, Some(event.created_at))
    } else if has_later_change || recorded.is_some() && !is_recorded_here {
        OverrideResult::Rejected(format!("The override by {} lapsed with a push or a new base branch", actor.login))
    } else {
        OverrideResult::Unverified(format_notice("nothing shows that it came after the last push. Set the label again"))
    }
}

/// Returns true if the head was pushed before `labelled_at`, given that no listed push is later than that.
fn was_pushed_before(snapshot: &Snapshot, labeled_at: Timestamp, is_recorded_elsewhere: bool) -> bool {
    let last_pushed_head = snapshot.events.iter().rev().find_map(|event| match &event.kind {
        EventKind::Pushed(head) => head.as_ref(),
        _ => None,
    });
    match last_pushed_head {
        Some(head) => *head == snapshot.pull.head,
        None if is_recorded_elsewhere => false,
        // Either the label is the latest update, or this pull request's head had a status before the label was set.
        None => {
            labeled_at >= snapshot.pull.updated_at
                || snapshot.statuses.iter().any(|(status, created_at)| {
                    *created_at < labeled_at && status.pull_number.is_none_or(|number| number == snapshot.pull.number)
                })
        }
    }
}

pub fn check_skip_marker(snapshot: &Snapshot, policy: &GatePolicy) -> OverrideResult {
    let author = &snapshot.pull.author;
    let reason = match snapshot.permissions.check_writer(author) {
        _ if !has_skip_marker(&snapshot.pull) => return OverrideResult::Absent,
        _ if !policy.settings.allow_skip => "policy does not set `gate.allow-skip`".to_owned(),
        Err(denial) => denial.to_string(),
        Ok(()) => return grant_override(snapshot, OverrideKind::Skip, author, None),
    };
    OverrideResult::Rejected(format!("`{SKIP_MARKER}` from {} does not count: {reason}", author.login))
}

fn grant_override(
    snapshot: &Snapshot,
    kind: OverrideKind,
    user: &User,
    timestamp: Option<Timestamp>,
) -> OverrideResult {
    OverrideResult::Valid(GateOverride {
        kind,
        login: user.login.clone(),
        timestamp,
        head: snapshot.pull.head.clone(),
        base_branch: snapshot.pull.base_branch.clone(),
    })
}
