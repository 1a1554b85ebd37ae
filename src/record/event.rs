//! The ledger entries that apply to a whole change.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Ruling;
use super::timestamp::deserialize_timestamp;
use crate::verdict::{Decision, Severity};

/// A change with an issue in one of these categories always needs human review before it merges.
const SENSITIVE_CATEGORIES: [&str; 3] = ["security", "architecture", "api"];

/// A defect that every reviewer missed, and that a human or production found later.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MissedDefect {
    pub description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found_by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_timestamp")]
    #[serde(rename = "at")]
    pub timestamp: Option<Timestamp>,
}

/// A human override of a ruling, or a waiver of one of its issues.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Override {
    pub by: String,
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// `None` when the whole ruling was overridden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issue_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_timestamp")]
    #[serde(rename = "at")]
    pub timestamp: Option<Timestamp>,
}

/// The fields of a ruling that the ledger stores. A change has one summary for each `head`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RulingSummary {
    pub verdict: Decision,
    pub merge_score: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// True if the change affects security or architecture, so that no `merge_score` would merge it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[serde(rename = "needsPerson")]
    pub needs_human_review: bool,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "deserialize_timestamp")]
    #[serde(rename = "at")]
    pub timestamp: Option<Timestamp>,
}

impl RulingSummary {
    /// Reserved paths appear in `ruling.concerns`. A caller that knows of sensitive paths also sets
    /// `needs_human_review`.
    pub fn from_ruling(ruling: &Ruling, timestamp: Option<Timestamp>) -> Self {
        let mut categories = ruling.issues.iter().filter_map(|issue| issue.category.as_deref());
        let has_sensitive_issue = categories.any(|category| SENSITIVE_CATEGORIES.contains(&category));
        Self {
            verdict: ruling.get_verdict(),
            merge_score: ruling.merge_score,
            head: ruling.binding.as_ref().and_then(|binding| binding.head.clone()),
            needs_human_review: has_sensitive_issue || !ruling.concerns.is_empty(),
            timestamp,
        }
    }
}

/// An event that applies to a whole change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeEvent {
    Miss(MissedDefect),
    Override(Override),
    Ruling(RulingSummary),
}

impl ChangeEvent {
    pub fn get_timestamp(&self) -> Option<Timestamp> {
        match self {
            Self::Miss(defect) => defect.timestamp,
            Self::Override(details) => details.timestamp,
            Self::Ruling(summary) => summary.timestamp,
        }
    }
}
