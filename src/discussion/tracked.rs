//! A finding tracked across review runs, with its replies.

use jiff::Timestamp;
use serde::Serialize;

use super::reply_parser::is_waiver_command;
use super::review_markers::LocatedFinding;
use crate::forge::{Thread, User};
use crate::record::{Decider, Outcome, OutcomeLabel};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Panel,
    /// A developer's own reviewers, through `tribunal review`.
    Personal,
    /// Another bot, another agent or a person.
    Other,
}

/// One finding across all the review runs that reported it.
#[derive(Debug, Clone)]
pub struct TrackedFinding {
    /// The ledger key. It is unique within the pull request and stable under rewording.
    pub key: String,
    /// The ids under which it was displayed, from the original to the current one. Never empty.
    pub(super) ids: Vec<String>,
    pub origin: Origin,
    pub author: User,
    pub created_at: Option<Timestamp>,
    /// The finding as first reported.
    pub first: LocatedFinding,
    /// The finding in its reviewer's latest run, if that run reported it.
    pub current: Option<LocatedFinding>,
    pub thread: Option<Thread>,
    /// The replies of authorized accounts, oldest first.
    pub replies: Vec<Reply>,
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub rank: Decider,
    pub login: String,
    pub updated_at: Timestamp,
    pub text: String,
    /// Present if a marker states the outcome or the text is unambiguous.
    pub answer: Option<OutcomeLabel>,
}

/// A finding that has no reply.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct UnansweredFinding {
    pub id: String,
    /// For example `app.py:3`.
    #[serde(rename = "place")]
    pub location: Option<String>,
    /// `None` for the panel's findings, which the summary already lists.
    pub reviewer: Option<String>,
}

impl TrackedFinding {
    pub fn id(&self) -> &str {
        self.ids.last().unwrap_or(&self.key)
    }

    pub(super) fn original_id(&self) -> &str {
        self.ids.first().unwrap_or(&self.key)
    }

    /// Iterates over every id and the key.
    pub fn iter_ids(&self) -> impl Iterator<Item = &str> {
        self.ids.iter().chain([&self.key]).map(String::as_str)
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.iter_ids().any(|known_id| known_id.eq_ignore_ascii_case(id))
    }

    /// Returns the lead reviewer's persona.
    pub fn reviewer(&self) -> &str {
        self.first.finding.raised_by.first().map_or("", |lead| &lead.persona)
    }

    /// Returns the lowercase login of the account whose reviewers reported it, or an empty string for the panel.
    pub(super) fn owner_login(&self) -> String {
        if self.origin == Origin::Panel { String::new() } else { self.author.login.to_lowercase() }
    }

    pub fn has_open_thread(&self) -> bool {
        self.thread.is_some() && self.first.finding.gone_in.is_none()
    }

    pub fn latest(&self) -> &LocatedFinding {
        self.current.as_ref().unwrap_or(&self.first)
    }

    /// Returns the latest answer of the highest rank.
    pub fn answer(&self) -> Option<&OutcomeLabel> {
        self.replies.iter().filter_map(|reply| reply.answer.as_ref()).max_by_key(|answer| answer.decided_by)
    }

    pub fn outcome(&self) -> Outcome {
        self.answer().map_or(Outcome::Unanswered, |answer| answer.outcome)
    }

    /// Returns [`Self::answer`] if it declines or refutes the finding.
    pub fn rejection(&self) -> Option<&OutcomeLabel> {
        self.answer().filter(|answer| matches!(answer.outcome, Outcome::Declined | Outcome::Refuted))
    }

    /// Returns true if the author replied, or another account stated an outcome or a waiver.
    pub fn has_reply(&self) -> bool {
        self.replies
            .iter()
            .any(|reply| reply.rank == Decider::Author || reply.answer.is_some() || is_waiver_command(&reply.text))
    }

    /// Returns true if the personal reviewers of `account` reported it.
    pub fn belongs_to(&self, account: &User) -> bool {
        self.origin != Origin::Panel && self.author.has_login(&account.login)
    }
}
