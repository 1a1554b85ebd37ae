//! The decision on a change.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Binding, Disposition, Issue, SkippedPersona};
use crate::text;
use crate::verdict::{Decision, EngineId, SkippedFile, Usage};

/// The maximum number of issues or files that one reason names.
const MAX_LISTED_ITEMS: usize = 3;

/// The decision on a change, with its issues and coverage.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", remote = "Self")]
#[schemars(rename = "Ruling", transform = add_derived_properties)]
pub struct Ruling {
    pub schema_version: u32,
    /// Sorted with the most severe first.
    pub issues: Vec<Issue>,
    /// Reasons for human review other than issues: a failed reviewer, an invalid verdict, a reserved path.
    pub concerns: Vec<String>,
    /// The files that needed a review and got none. Each elevates.
    pub unreviewed: Vec<SkippedFile>,
    /// The files that need no review: excluded by policy, or not text.
    pub excluded: Vec<SkippedFile>,
    /// The files that got text checks only: docs, data, configuration and `paths.text-only-languages`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub text_only: Vec<String>,
    pub notices: Vec<String>,
    /// The steps that policy requires and this run skipped. Unless it is empty, an approval cannot be published.
    #[serde(rename = "leftOut")]
    pub skipped_steps: Vec<String>,
    #[serde(rename = "seats")]
    pub reviewers: Vec<ReviewerReport>,
    #[serde(rename = "absent")]
    pub skipped_personas: Vec<SkippedPersona>,
    /// The number of changed files. Absent, like `binding`, when no audit wrote to the results directory.
    pub changed_files: Option<usize>,
    pub binding: Option<Binding>,
    /// The estimated probability that no defect remains. It does not affect `verdict`.
    pub merge_score: f64,
}

/// The result of one reviewer's run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SeatReport")]
pub struct ReviewerReport {
    pub agent_persona: String,
    pub source: String,
    pub engine: Option<EngineId>,
    pub state: ReviewerState,
    pub verdict: Option<Decision>,
    #[serde(rename = "findings")]
    pub finding_count: usize,
    pub usage: Option<Usage>,
    /// True if this reviewer started the test command, or imported its results.
    #[serde(default, rename = "testsRan", skip_serializing_if = "std::ops::Not::not")]
    pub has_run_tests: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "SeatState")]
pub enum ReviewerState {
    Reviewed,
    /// Not written by this audit, so it may be stale: its findings count as votes, and its silence is ignored.
    Unstamped,
    Failed,
    /// In the run manifest, but without a verdict file.
    Missing,
    /// Its file is not a valid verdict.
    Invalid,
}

impl Ruling {
    pub const VERSION: u32 = 1;

    /// Returns the strictest verdict that `issues`, `concerns` and `unreviewed` require.
    pub fn get_verdict(&self) -> Decision {
        let strictest_disposition = self.issues.iter().map(|issue| issue.disposition).max();
        match strictest_disposition {
            Some(Disposition::Block) => Decision::RequestChanges,
            Some(Disposition::Elevate) => Decision::NeedsHumanElevation,
            _ if self.concerns.is_empty() && self.unreviewed.is_empty() => Decision::Approve,
            _ => Decision::NeedsHumanElevation,
        }
    }

    /// Returns every reason that the change is not approved, or else one summary of the approval.
    pub fn list_reasons(&self) -> Vec<String> {
        let mut reasons = Vec::new();
        reasons.extend(self.summarize_issues("blocking", |issue| issue.disposition == Disposition::Block));
        reasons.extend(self.summarize_issues("for human review", |issue| issue.disposition == Disposition::Elevate));
        reasons.extend(self.concerns.iter().cloned());

        if !self.unreviewed.is_empty() {
            let files: Vec<String> =
                self.unreviewed.iter().map(|file| format!("{} ({})", file.file_path, file.reason)).collect();
            reasons.push(format!("Not reviewed: {}", text::format_truncated_list(&files, MAX_LISTED_ITEMS)));
        }

        if reasons.is_empty() {
            reasons.push(self.describe_approval());
        }
        reasons
    }

    fn describe_approval(&self) -> String {
        if let Some(summary) = self.summarize_issues("waived", |issue| issue.waiver.is_some()) {
            return summary;
        }
        if self.changed_files == Some(0) {
            return "The change is empty".to_owned();
        }
        match self.issues.iter().filter(|issue| issue.disposition == Disposition::Note).count() {
            0 => "No blocking issues".to_owned(),
            note_count => format!("No blocking issues, {}", text::format_count(note_count, "note")),
        }
    }

    /// Returns `N issues {status}: …` for the issues that match `predicate`, or `None` if none does.
    fn summarize_issues(&self, status: &str, predicate: fn(&Issue) -> bool) -> Option<String> {
        let labels: Vec<String> = self.issues.iter().filter(|issue| predicate(issue)).map(format_issue_label).collect();
        if labels.is_empty() {
            return None;
        }
        let issue_count = text::format_count(labels.len(), "issue");
        Some(format!("{issue_count} {status}: {}", text::format_truncated_list(&labels, MAX_LISTED_ITEMS)))
    }
}

/// Writes the derived `verdict` and `reasons` beside the stored fields.
impl Serialize for Ruling {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct RulingJson<'a> {
            verdict: Decision,
            reasons: Vec<String>,
            #[serde(flatten, serialize_with = "Ruling::serialize")]
            stored: &'a Ruling,
        }
        RulingJson { verdict: self.get_verdict(), reasons: self.list_reasons(), stored: self }.serialize(serializer)
    }
}

/// Ignores `verdict` and `reasons`, so that they cannot contradict the issues.
impl<'de> Deserialize<'de> for Ruling {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ruling::deserialize(deserializer)
    }
}

fn add_derived_properties(schema: &mut schemars::Schema) {
    let properties = [
        ("reasons", serde_json::json!({ "type": "array", "items": { "type": "string" } })),
        ("verdict", serde_json::json!({ "$ref": "#/definitions/Decision" })),
    ];
    // Both follow `schemaVersion`.
    for (name, property) in properties {
        if let Some(existing) = schema.get_mut("properties").and_then(serde_json::Value::as_object_mut) {
            existing.shift_insert(1, name.into(), property);
        }
        if let Some(required) = schema.get_mut("required").and_then(serde_json::Value::as_array_mut) {
            required.insert(1, name.into());
        }
    }
}

fn format_issue_label(issue: &Issue) -> String {
    let title =
        if issue.rule_id.is_empty() { text::truncate_text(&issue.description, 60) } else { issue.rule_id.clone() };
    match issue.format_location() {
        Some(location) => format!("{title} at {location}"),
        None => title,
    }
}
