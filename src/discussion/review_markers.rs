//! The markers of the review loop: personal reviews, outcomes and misses.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::marker::{self, FindingMarker};
use crate::forge::Thread;
use crate::record::{Decider, Issue, MissedDefect, Outcome, ReviewerReport, ReviewerState, Ruling};
use crate::text;
use crate::verdict::{EngineId, Finding, LineRange, Side, Usage};

/// The share of a comment's 65,536 characters that a marker may use.
const MAX_MARKER_BYTES: usize = 40_000;
pub(super) const MAX_RUNS: usize = 20;
const MISS_KIND: &str = "miss";

/// A finding and its location in one commit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LocatedFinding {
    pub finding: FindingMarker,
    pub commit: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<LineRange>,
    #[serde(default, skip_serializing_if = "Side::is_head")]
    pub side: Side,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwe: Option<String>,
    /// The confidence that its reviewer stated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// True if applying its suggestion would revert an accepted fix.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undoes_fix: bool,
}

impl LocatedFinding {
    pub fn from_issue(issue: &Issue, commit: &str, personal: bool) -> Self {
        Self {
            finding: FindingMarker::from_issue(issue, personal),
            commit: commit.to_owned(),
            path: issue.file_path.clone(),
            lines: issue.get_lines(),
            side: issue.diff_side,
            cwe: issue.cwe.as_deref().map(|cwe| text::truncate_text(cwe, 20)),
            confidence: None,
            undoes_fix: false,
        }
    }

    pub(super) fn from_thread(finding: FindingMarker, thread: &Thread) -> Self {
        Self {
            finding,
            commit: thread.commit.clone(),
            path: Some(thread.path.clone()),
            lines: thread.line.map(LineRange::from_line),
            side: thread.side,
            cwe: None,
            confidence: None,
            undoes_fix: false,
        }
    }

    /// Returns `path:line`, only the path if there is no line, or `None` if there is no path.
    pub fn format_location(&self) -> Option<String> {
        let path = self.path.as_ref()?;
        Some(self.lines.map_or_else(|| path.clone(), |lines| format!("{path}:{}", lines.start)))
    }

    /// Converts to the finding type of a verdict.
    pub fn to_finding(&self) -> Finding {
        Finding {
            file_path: self.path.clone().unwrap_or_default(),
            line_range: self.lines.map(|lines| lines.to_string()).unwrap_or_default(),
            severity: self.finding.severity,
            rule_id: self.finding.rule_id.clone(),
            description: self.finding.description.clone(),
            category: self.finding.category.clone(),
            cwe: self.cwe.clone(),
            confidence: self.confidence.map(|confidence| confidence.clamp(0.0, 1.0)),
            diff_side: self.side,
            ..Finding::default()
        }
    }
}

/// Returns `login/persona`, replacing any login that `persona` already has.
pub fn qualify_persona(login: &str, persona: &str) -> String {
    format!("{login}/{}", persona.rsplit('/').next().unwrap_or(persona))
}

/// One review of one head.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReviewRun {
    pub head: String,
    #[serde(rename = "at", default, skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<Timestamp>,
    /// True if no reviewer failed.
    pub complete: bool,
    #[serde(rename = "seats")]
    pub reviewers: Vec<ReviewerUsage>,
}

/// One reviewer of a [`ReviewRun`], and its cost.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReviewerUsage {
    pub persona: String,
    pub engine: Option<EngineId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

impl ReviewRun {
    /// Omits the reviewers that failed without incurring a cost.
    pub fn from_ruling(ruling: &Ruling) -> Self {
        let reports = ruling.reviewers.iter().filter(|report| has_completed(report) || report.usage.is_some());
        let reviewers = reports.map(|report| ReviewerUsage {
            persona: text::truncate_text(&report.agent_persona, 100),
            engine: report.engine.clone(),
            usage: report.usage,
        });
        Self {
            head: get_head(ruling).into(),
            timestamp: None,
            complete: ruling.reviewers.iter().all(has_completed),
            reviewers: reviewers.collect(),
        }
    }
}

/// Returns true if the reviewer produced a valid verdict.
pub fn has_completed(report: &ReviewerReport) -> bool {
    matches!(report.state, ReviewerState::Reviewed | ReviewerState::Unstamped)
}

/// Returns the commit that `ruling` is bound to, or an empty string.
pub fn get_head(ruling: &Ruling) -> &str {
    ruling.binding.as_ref().and_then(|binding| binding.head.as_deref()).unwrap_or_default()
}

/// The results of one developer's own reviewers on a pull request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PersonalReviews {
    /// Oldest first.
    #[serde(rename = "sittings")]
    pub runs: Vec<ReviewRun>,
    /// The findings of each reviewer's latest run, most severe first.
    pub findings: Vec<LocatedFinding>,
    /// Previous findings that have no thread.
    pub dropped: Vec<LocatedFinding>,
}

impl PersonalReviews {
    const KIND: &str = "review";

    pub fn parse(body: &str) -> Option<Self> {
        marker::decode(body, Self::KIND).map(|(reviews, _)| reviews)
    }

    /// Encodes within `MAX_MARKER_BYTES`, discarding history first and then the least severe findings.
    pub fn into_marker(mut self) -> String {
        self.runs.drain(..self.runs.len().saturating_sub(MAX_RUNS));
        loop {
            let marker = marker::encode(Self::KIND, &self);
            match (self.dropped.len(), self.runs.len(), self.findings.len()) {
                _ if marker.len() <= MAX_MARKER_BYTES => return marker,
                (dropped_count @ 1.., ..) => drop(self.dropped.drain(..dropped_count.div_ceil(10))),
                (_, 4.., _) => drop(self.runs.remove(0)),
                (.., 0) => return marker,
                (.., finding_count) => self.findings.truncate(finding_count * 9 / 10),
            }
        }
    }
}

/// The outcomes that `respond`, `judge` or `ledger mark` publishes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutcomesMarker {
    /// The claimed rank. The effective rank depends on the comment's author.
    #[serde(rename = "by")]
    pub rank: Decider,
    pub outcomes: Vec<OutcomeEntry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutcomeEntry {
    /// A finding's key or id.
    pub id: String,
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The model that chose the outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

impl OutcomeEntry {
    pub fn new(id: &str, outcome: Outcome, reason: Option<&str>, model: Option<&str>) -> Self {
        let reason = reason.map(|reason| text::truncate_text(&text::mask_secrets(reason), 300));
        Self { id: id.to_owned(), outcome, reason, model: model.map(str::to_owned) }
    }
}

impl OutcomesMarker {
    const KIND: &str = "outcomes";

    pub fn parse(body: &str) -> Option<Self> {
        marker::decode(body, Self::KIND).map(|(outcomes, _)| outcomes)
    }

    /// Omits the reasons if the marker would exceed `MAX_MARKER_BYTES`.
    pub fn to_marker(&self) -> String {
        let full_marker = marker::encode(Self::KIND, self);
        if full_marker.len() <= MAX_MARKER_BYTES {
            return full_marker;
        }
        let outcomes = self.outcomes.iter().map(|entry| OutcomeEntry { reason: None, ..entry.clone() }).collect();
        marker::encode(Self::KIND, &Self { rank: self.rank, outcomes })
    }
}

pub fn encode_miss(miss: &MissedDefect) -> String {
    marker::encode(MISS_KIND, miss)
}

pub fn parse_miss(body: &str) -> Option<MissedDefect> {
    marker::decode(body, MISS_KIND).map(|(miss, _)| miss)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_release_markers_still_parse() {
        let review = r#"<!-- tribunal:review v1 {"sittings":[{"head":"h","at":"2026-01-01T00:00:00Z","complete":true,"seats":[{"persona":"a/b","engine":{"kind":"model","name":"p/m"}}]}],"findings":[{"finding":{"id":"0a1b2c3d","raisedBy":[],"personal":true,"ruleId":"r","severity":"MAJOR","category":null,"score":0.9,"description":"d","code":"c"},"commit":"h","path":"a.py","lines":{"start":3,"end":4}}],"later":1} -->"#;
        let review = PersonalReviews::parse(review).unwrap();
        assert!(review.runs[0].complete);
        assert_eq!(review.findings[0].format_location().unwrap(), "a.py:3");
        let outcomes = r#"<!-- tribunal:outcomes v1 {"by":"judge","outcomes":[{"id":"k","outcome":"refuted"}]} -->"#;
        assert_eq!(
            OutcomesMarker::parse(outcomes).unwrap().outcomes,
            [OutcomeEntry::new("k", Outcome::Refuted, None, None)]
        );
        assert_eq!(parse_miss(r#"<!-- tribunal:miss v1 {"description":"d"} -->"#).unwrap().description, "d");
    }

    #[test]
    fn a_long_review_keeps_its_worst_findings_and_fits_a_comment() {
        let issue = |n: u32| Issue { id: n.to_string(), description: "<".repeat(900), ..Issue::default() };
        let findings = (0..500).map(|n| LocatedFinding::from_issue(&issue(n), "h", true)).collect();
        let marker = PersonalReviews { findings, ..PersonalReviews::default() }.into_marker();
        assert!(marker.len() <= MAX_MARKER_BYTES);
        assert_eq!(PersonalReviews::parse(&marker).unwrap().findings[0].finding.id, "0");
    }
}
