//! The gate's decision, and its representation as a status, a label and an exit status.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use super::labels::get_verdict_label;
use crate::config::gate::GateMode;
use crate::discussion::{GateOverride, OverrideKind, UnansweredFinding};
use crate::forge::{Status, StatusCode, StatusState};
use crate::record::{Disposition, Issue, Ruling};
use crate::text;
use crate::verdict::Decision;

/// Whether a pull request may merge, and why.
#[derive(Debug, Clone, PartialEq)]
pub enum GateState {
    /// A person passed the gate with an approval, the override label or the skip marker.
    Overridden(GateOverride),
    Approved,
    /// Only the replies that policy requires are missing.
    AwaitingReplies,
    /// A person set the label of `verdict`.
    ManuallyBlocked {
        verdict: Decision,
        login: String,
    },
    NoRuling,
    NeedsHuman,
    Blocked,
}

impl GateState {
    /// Returns the verdict that `enforce` mode applies.
    pub fn verdict(&self) -> Decision {
        match self {
            Self::Overridden(_) | Self::Approved => Decision::Approve,
            Self::AwaitingReplies | Self::NoRuling | Self::NeedsHuman => Decision::NeedsHumanElevation,
            Self::ManuallyBlocked { verdict, .. } => *verdict,
            Self::Blocked => Decision::RequestChanges,
        }
    }

    /// Returns the verdict whose label the pull request should have, if any.
    pub(super) fn label_verdict(&self) -> Option<Decision> {
        (*self != Self::NoRuling).then(|| self.verdict())
    }

    pub fn active_override(&self) -> Option<&GateOverride> {
        match self {
            Self::Overridden(active) => Some(active),
            _ => None,
        }
    }
}

/// A [`GateState`] with its details. `tribunal gate` prints it.
#[derive(Debug, Clone)]
pub struct GateReport {
    pub state: GateState,
    pub mode: GateMode,
    pub pull_number: u64,
    pub head: String,
    pub reasons: Vec<String>,
    /// Explains each rejected approval, override and waiver.
    pub notices: Vec<String>,
    /// The valid ruling for this head, after personal votes and waivers.
    pub ruling: Option<Ruling>,
    pub unanswered: Vec<UnansweredFinding>,
}

impl GateReport {
    /// `advise` mode passes an elevation, but not a missing ruling or a manual block.
    fn enforced_verdict(&self) -> Decision {
        match (self.mode, &self.state) {
            (GateMode::Advise, GateState::NeedsHuman | GateState::AwaitingReplies) => Decision::Approve,
            (_, state) => state.verdict(),
        }
    }

    pub fn exit_status(&self) -> u8 {
        match self.mode {
            GateMode::Observe => 0,
            GateMode::Advise | GateMode::Enforce => self.enforced_verdict().to_exit_status(),
        }
    }

    pub(super) fn iter_issues(&self) -> impl Iterator<Item = &Issue> {
        self.ruling.iter().flat_map(|ruling| &ruling.issues)
    }

    /// Returns a one-line description that contains no text from the change.
    pub fn format_headline(&self) -> String {
        match &self.state {
            GateState::Overridden(GateOverride { kind, login, .. }) => match kind {
                OverrideKind::Approval => format!("Cleared by the approving review of {login}"),
                OverrideKind::Label => format!("Overridden by {login}"),
                OverrideKind::Skip => format!("Skipped by {login}"),
            },
            GateState::ManuallyBlocked { verdict, login } => {
                format!("Blocked by the label {}, which {login} set", get_verdict_label(*verdict).name)
            }
            GateState::NoRuling => format!("No ruling for {:.7} yet", self.head),
            GateState::AwaitingReplies => {
                format!("Waiting for a reply to {}", text::format_count(self.unanswered.len(), "finding"))
            }
            GateState::Blocked => {
                let blocking_count = self.iter_issues().filter(|issue| issue.disposition == Disposition::Block).count();
                format!("Blocked by {}", text::format_count(blocking_count, "issue"))
            }
            GateState::Approved => self.format_approval(),
            GateState::NeedsHuman if self.mode == GateMode::Advise => {
                "Human review is recommended; advise mode does not require it".to_owned()
            }
            GateState::NeedsHuman => "Needs human review: an approving review of this commit clears it".to_owned(),
        }
    }

    fn format_approval(&self) -> String {
        let logins: Vec<&String> = self.iter_issues().filter_map(|issue| Some(&issue.waiver.as_ref()?.by)).collect();
        if logins.is_empty() {
            return "Approved: ready for the human reviewer".to_owned();
        }
        let waived = text::format_count(logins.len(), "issue");
        let distinct_logins = Vec::from_iter(BTreeSet::from_iter(logins));
        format!("Approved, with {waived} waived by {}", text::format_truncated_list(&distinct_logins, 2))
    }

    /// Returns the status for this pull request alone, regardless of others with the same head.
    pub(super) fn to_status(&self) -> Status {
        let state = match self.enforced_verdict() {
            Decision::Approve => StatusState::Success,
            Decision::NeedsHumanElevation => StatusState::Pending,
            Decision::RequestChanges => StatusState::Failure,
        };
        Status {
            state,
            description: text::truncate_text(&self.format_headline(), Status::MAX_DESCRIPTION_CHARS),
            code: if self.ruling.is_some() { StatusCode::Ruled } else { StatusCode::Unruled },
            pull_number: Some(self.pull_number),
        }
    }
}

/// The output of `tribunal gate --format json`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonReport<'a> {
    schema_version: u32,
    verdict: Decision,
    mode: GateMode,
    head: &'a str,
    reasons: &'a [String],
    notices: &'a [String],
    #[serde(rename = "clearance")]
    active_override: Option<&'a GateOverride>,
    #[serde(rename = "heldBy")]
    blocked_by: Option<&'a str>,
    ruling: Option<&'a Ruling>,
    unanswered: &'a [UnansweredFinding],
    awaits_replies: bool,
}

impl Serialize for GateReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let blocked_by = match &self.state {
            GateState::ManuallyBlocked { login, .. } => Some(login.as_str()),
            _ => None,
        };
        let json = JsonReport {
            schema_version: 1,
            verdict: self.state.verdict(),
            mode: self.mode,
            head: &self.head,
            reasons: &self.reasons,
            notices: &self.notices,
            active_override: self.state.active_override(),
            blocked_by,
            ruling: self.ruling.as_ref(),
            unanswered: &self.unanswered,
            awaits_replies: self.state == GateState::AwaitingReplies,
        };
        json.serialize(serializer)
    }
}
