//! A verdict: one reviewer's decision, findings and coverage.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Finding;

/// The confidence that reviewers typically state when they have no specific estimate.
pub const DEFAULT_CONFIDENCE: f64 = 0.8;

/// The decision on a change, ordered from mildest to strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Decision {
    Approve,
    NeedsHumanElevation,
    RequestChanges,
}

impl Decision {
    pub fn to_exit_status(self) -> u8 {
        match self {
            Self::Approve => 0,
            Self::RequestChanges => 1,
            Self::NeedsHumanElevation => 3,
        }
    }
}

/// One reviewer's verdict on a change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub agent_persona: String,
    pub verdict: Decision,
    #[schemars(range(min = 0, max = 1))]
    pub confidence_score: f64,
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<EngineId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_stamp: Option<RunStamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mandate: Option<Mandate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

impl Verdict {
    /// Creates a verdict with only the required fields.
    pub fn new(agent_persona: impl Into<String>, verdict: Decision, confidence: f64, findings: Vec<Finding>) -> Self {
        Self {
            agent_persona: agent_persona.into(),
            verdict,
            confidence_score: confidence,
            findings,
            engine: None,
            run_stamp: None,
            mandate: None,
            coverage: None,
            usage: None,
        }
    }
}

/// Identifies the engine that ran a persona. A reviewer is a pair of a persona and an engine.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Engine")]
pub struct EngineId {
    pub kind: EngineKind,
    /// The model as `PROVIDER/NAME`, or the program. Empty for built-in engines.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EngineKind {
    Checks,
    Model,
    Command,
    Dynamic,
}

impl std::fmt::Display for EngineId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self.kind {
            EngineKind::Checks | EngineKind::Dynamic => "built-in checks",
            EngineKind::Model | EngineKind::Command => &self.name,
        })
    }
}

/// Identifies the audit that wrote a verdict, and the reviewer in its run manifest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Stamp")]
pub struct RunStamp {
    /// The digest of the audit's run manifest.
    #[serde(rename = "roster")]
    pub manifest_digest: String,
    #[serde(rename = "seat")]
    pub reviewer_id: String,
}

/// The defects that a reviewer looks for. Its silence counts only against findings in this scope.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mandate {
    /// Empty for a generalist.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    /// For a scanner, the only kinds of defect that it has rules for: CWEs and rule ids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kinds: Option<Vec<String>>,
}

/// The files that a reviewer read, and those that it could not.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Coverage {
    /// The files in which the reviewer read every changed line.
    pub reviewed: Vec<String>,
    /// The files that the reviewer should have read and did not. Each elevates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreviewed: Vec<SkippedFile>,
    /// Files that a scanner could not parse. Under `consensus --base`, another verdict must cover those that changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unparsed: Vec<String>,
    /// The cause of a failure, or other reasons for human review. Each elevates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concerns: Vec<String>,
    /// Informational messages, such as that no tests ran. These do not gate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// True if the reviewer did not finish, so its silence is ignored.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub failed: bool,
    /// True if dynamic verification started the test command, or imported its results.
    #[serde(rename = "testsRan", skip_serializing_if = "std::ops::Not::not")]
    pub has_run_tests: bool,
}

/// A file, or part of one, that was not reviewed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Gap")]
pub struct SkippedFile {
    pub file_path: String,
    pub reason: String,
}

/// A reviewer's model requests, tokens, cost and duration.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Usage {
    pub requests: u64,
    /// Includes the cached tokens.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
    /// In US dollars. Absent when the model's price is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    pub milliseconds: u64,
}
