//! An issue: the findings that describe one defect, and their effect on the ruling.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fact;
use crate::verdict::{EngineId, LineRange, RelatedLocation, Severity, Side};

const OMITTED_HOPS_SUFFIX: &str = " (the next hops are omitted to fit the comment)";

/// An issue's effect on the ruling, ordered from mildest to strictest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Disposition {
    /// Kept in the JSON and counted in the summary.
    #[default]
    Quiet,
    /// Shown, and does not gate.
    Note,
    Elevate,
    Block,
}

impl Disposition {
    pub fn is_gating(self) -> bool {
        self >= Self::Elevate
    }
}

/// One defect, with the description and location of its lead finding.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Issue {
    /// A short id for use in replies. It is stable across moved lines and reruns.
    pub id: String,
    pub disposition: Disposition,
    /// The probability that the issue is real.
    pub score: f64,
    pub severity: Severity,
    pub category: Option<String>,
    pub cwe: Option<String>,
    pub rule_id: String,
    pub description: String,
    pub file_path: Option<String>,
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
    #[serde(default, skip_serializing_if = "Side::is_head")]
    pub diff_side: Side,
    /// The masked source of the whole lines, if Tribunal could read them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggested_fix: Option<String>,
    /// Code that replaces the lines. Present only when it applies and parses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacement_code: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "relatedPlaces")]
    pub related_locations: Vec<RelatedLocation>,
    /// True if `relatedPlaces` is a data flow trace, ordered from source to sink.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_trace: bool,
    /// The lead comes first.
    pub findings: Vec<Vote>,
    /// One line for each log-odds term of the score, and one for any limit on the disposition.
    pub factors: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiver: Option<Waiver>,
}

impl Issue {
    pub(crate) fn get_lines(&self) -> Option<LineRange> {
        let start = self.start_line?;
        Some(LineRange::new(start, self.end_line.unwrap_or(start)))
    }

    /// Returns true if verification refuted the issue and it does not gate. It is listed, but needs no action.
    pub fn is_dismissed(&self) -> bool {
        !self.disposition.is_gating() && self.evidence.iter().any(|fact| matches!(fact, Fact::Refuted { .. }))
    }

    /// Returns the hops from source to sink, or an empty slice if the issue has no trace.
    pub fn get_trace(&self) -> &[RelatedLocation] {
        if self.is_trace { &self.related_locations } else { &[] }
    }

    /// Keeps at most `max_count` related locations. A trace loses its middle hops and keeps its source and sink.
    pub fn truncate_related_locations(&mut self, max_count: usize) {
        if !self.is_trace {
            return self.related_locations.truncate(max_count);
        }

        let end_count = (max_count / 2).max(1);
        let hop_count = self.related_locations.len();
        if hop_count > max_count.max(2) {
            self.related_locations.drain(end_count..hop_count - end_count);
            let note = &mut self.related_locations[end_count - 1].note;
            if !note.ends_with(OMITTED_HOPS_SUFFIX) {
                note.push_str(OMITTED_HOPS_SUFFIX);
            }
        }
    }

    /// Returns `path:line`, only the path when `start_line` is `None`, or `None` without a `file_path`.
    pub fn format_location(&self) -> Option<String> {
        let path = self.file_path.as_ref()?;
        Some(self.start_line.map_or_else(|| path.clone(), |line| format!("{path}:{line}")))
    }
}

/// A reference to one finding of one verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Vote {
    pub agent_persona: String,
    /// The name of the verdict file.
    pub source: String,
    /// The zero-based index in the verdict's `findings`.
    pub index: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<EngineId>,
}

/// A human decision that an issue does not gate.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Waiver {
    pub by: String,
    pub reason: String,
}
