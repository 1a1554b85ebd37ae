//! The ledger's rows: findings and their outcomes.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::timestamp::deserialize_timestamp;
use crate::verdict::{EngineId, Finding, Usage};

/// How a finding was resolved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// Valid, and worth reporting.
    Fixed,
    /// Valid, but not worth reporting.
    Declined,
    /// A false positive.
    Refuted,
    #[default]
    Unanswered,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The role that decided an outcome, in ascending order of precedence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decider {
    /// The change's author, or their agent, in a reply.
    #[default]
    Author,
    Judge,
    #[serde(rename = "person")]
    Human,
}

/// The outcome that one `Decider` assigned to a finding.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OutcomeLabel {
    pub outcome: Outcome,
    pub decided_by: Decider,
    /// True if a model decided `outcome`, or inferred it from a reply.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub model_labelled: bool,
    /// The login or the model name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_by: Option<String>,
    /// Of two labels with the same `decided_by`, the later one applies.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_timestamp")]
    pub answered_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// One reviewer's finding on one change. With no `finding`, it records that the reviewer ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LedgerRow {
    /// The id of the change: any string that is equal on all of its entries.
    pub change: String,
    pub agent_persona: String,
    /// Distinguishes the reviewer's rows on one change: a thread id, or the commit of a review run.
    /// If `None`, a digest of `finding` is used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The ruling's id for the issue that the finding belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issue_id: Option<String>,
    /// The time of the review.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_timestamp")]
    #[serde(rename = "at")]
    pub timestamp: Option<Timestamp>,
    /// The author of the change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<EngineId>,
    /// The verdict's confidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence_score: Option<f64>,
    /// The issue's score in the ruling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Usage is summed over a reviewer's rows, so only one row of a review has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    #[serde(skip)]
    pub finding: Option<Finding>,
    /// At most one label for each `Decider`.
    #[serde(skip)]
    pub labels: Vec<OutcomeLabel>,
}

impl LedgerRow {
    /// Returns whether the human label equals the judge's, or `None` unless both exist. A label that a model
    /// inferred from a reply does not count, because it is no independent check of a model.
    pub fn is_judge_confirmed(&self) -> Option<bool> {
        let find_label = |decider| self.labels.iter().find(|label| label.decided_by == decider);
        let human_label = find_label(Decider::Human).filter(|label| !label.model_labelled)?;
        let judge_label = find_label(Decider::Judge)?;
        Some(judge_label.outcome == human_label.outcome)
    }

    /// Returns `id`, or else a digest of `finding`, or else an empty string.
    pub fn compute_id(&self) -> String {
        let compute_digest = |finding: &Finding| {
            crate::text::compute_digest([&finding.compute_key(), finding.cwe.as_deref().unwrap_or_default()])[..12]
                .to_owned()
        };
        self.id.clone().or_else(|| self.finding.as_ref().map(compute_digest)).unwrap_or_default()
    }

    /// Overwrites the fields and labels that `newer`, a later copy of this row, sets.
    pub fn merge_from(&mut self, newer: Self) {
        let older = std::mem::take(self);
        *self = Self {
            issue_id: newer.issue_id.or(older.issue_id),
            timestamp: newer.timestamp.or(older.timestamp),
            author: newer.author.or(older.author),
            engine: newer.engine.or(older.engine),
            confidence_score: newer.confidence_score.or(older.confidence_score),
            score: newer.score.or(older.score),
            usage: newer.usage.or(older.usage),
            finding: newer.finding.or(older.finding),
            ..older
        };

        for label in newer.labels {
            match self.labels.iter_mut().find(|existing| existing.decided_by == label.decided_by) {
                Some(existing) if label.answered_at.is_some() && label.answered_at < existing.answered_at => {}
                Some(existing) => *existing = label,
                None => self.labels.push(label),
            }
        }
    }

    /// Returns the label whose `decided_by` has the highest precedence.
    pub fn get_effective_label(&self) -> Option<&OutcomeLabel> {
        self.labels.iter().max_by_key(|label| label.decided_by)
    }

    pub fn get_outcome(&self) -> Outcome {
        self.get_effective_label().map_or(Outcome::Unanswered, |label| label.outcome)
    }
}
