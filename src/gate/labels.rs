//! The gate's labels, and their history in a pull request's events.

use crate::forge::{EventKind, Label, PullRequest, TimelineEvent};
use crate::verdict::Decision;

pub const OVERRIDE_LABEL: Label =
    Label { name: "tribunal/override", color: "8250df", description: "Set it to pass the gate until the next push" };
/// The verdicts whose labels a person can set to block the merge, strictest first.
pub const BLOCKING_VERDICTS: [Decision; 2] = [Decision::RequestChanges, Decision::NeedsHumanElevation];

pub fn get_verdict_label(verdict: Decision) -> Label {
    let (name, color, description) = match verdict {
        Decision::Approve => ("tribunal/approved", "2da44e", "Ready for the human reviewer"),
        Decision::NeedsHumanElevation => ("tribunal/needs-human", "d4a72c", "Tribunal requests a human review"),
        Decision::RequestChanges => ("tribunal/changes-requested", "cf222e", "Tribunal blocks the merge"),
    };
    Label { name, color, description }
}

/// Returns the name of `label` as `pull` spells it, if it is set.
pub fn find_label(pull: &PullRequest, label: Label) -> Option<&String> {
    pull.labels.iter().find(|name| name.eq_ignore_ascii_case(label.name))
}

/// Returns the event that added `label` and all later events, or `None` if `events` do not show it as set.
pub fn find_label_event(events: &[TimelineEvent], label: Label) -> Option<(&TimelineEvent, &[TimelineEvent])> {
    let index = events.iter().rposition(|event| match &event.kind {
        EventKind::Labeled(name) | EventKind::Unlabeled(name) => name.eq_ignore_ascii_case(label.name),
        _ => false,
    })?;
    events[index..].split_first().filter(|(event, _)| matches!(event.kind, EventKind::Labeled(_)))
}

pub fn count_label_removals(events: &[TimelineEvent], label: Label) -> usize {
    let is_removal = |event: &&TimelineEvent| matches!(&event.kind, EventKind::Unlabeled(name) if name.eq_ignore_ascii_case(label.name));
    events.iter().filter(is_removal).count()
}
