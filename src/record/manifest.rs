//! The plan of an audit. It is written before any reviewer runs, so that a missing verdict is detected.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Calibration, Thresholds};
use crate::verdict::{EngineId, SkippedFile};

/// The change and policy for which a ruling is valid.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    /// As in `owner/name`, when the audit was of a pull request.
    pub repository: Option<String>,
    pub pull_request: Option<u64>,
    /// The branch that the pull request would merge into.
    pub base_branch: Option<String>,
    /// The merge base. Absent for a patch with no repository.
    pub base: Option<String>,
    /// Absent when the change is not a commit: a working tree, the index or a patch.
    pub head: Option<String>,
    /// A digest of both sides of every changed file.
    pub diff: String,
    /// A digest of the policy, personas, rules and calibration.
    pub policy: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunManifest {
    pub schema_version: u32,
    pub binding: Binding,
    /// The paths that the change touches. An empty list means an empty change, which needs no reviewer.
    pub files: Vec<String>,
    #[serde(rename = "seats")]
    pub reviewers: Vec<Reviewer>,
    /// The personas that do not run.
    #[serde(rename = "absent")]
    pub skipped_personas: Vec<SkippedPersona>,
    /// Files that need no review: excluded by policy, or not text.
    pub excluded: Vec<SkippedFile>,
    /// Files that get text checks only, such as the search for secrets.
    #[serde(default)]
    pub text_only: Vec<String>,
    /// Files that need a review which no reviewer can give. Each elevates.
    pub unreviewed: Vec<SkippedFile>,
    /// Other reasons for human review, such as a reserved path. Each elevates.
    pub concerns: Vec<String>,
    pub notices: Vec<String>,
    /// The steps that policy requires and this run skips. Unless it is empty, an approval cannot be published.
    #[serde(rename = "leftOut")]
    pub skipped_steps: Vec<String>,
    pub thresholds: Thresholds,
    pub calibration: Option<Calibration>,
}

impl RunManifest {
    pub const VERSION: u32 = 1;

    /// Returns the digest in the `RunStamp` of the audit's verdicts. It is equal on every machine that audits the
    /// same change under the same policy.
    pub fn compute_digest(&self) -> String {
        let binding = &self.binding;
        let commits = [&binding.base, &binding.head].map(|commit| commit.as_deref().unwrap_or_default());
        let content_digests = [binding.diff.as_str(), &binding.policy];
        let reviewer_ids = self.reviewers.iter().map(|reviewer| reviewer.id.as_str());
        // A shard that skipped a step must not pass as part of a complete run.
        let skipped_steps = self.skipped_steps.iter().map(String::as_str);
        crate::text::compute_digest(commits.into_iter().chain(content_digests).chain(reviewer_ids).chain(skipped_steps))
    }
}

/// A persona run by one engine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reviewer {
    /// The verdict file is `<id>.json`. Shards of one reviewer have different ids.
    pub id: String,
    pub persona: String,
    pub engine: EngineId,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Absence")]
pub struct SkippedPersona {
    pub persona: String,
    pub reason: String,
}
