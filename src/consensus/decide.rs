//! Decides an issue's disposition from its score, severity and evidence.

use std::collections::BTreeSet;

use super::index::{FindingIndex, IndexedFinding};
use crate::record::{Calibration, Disposition, Fact, Probability, Thresholds};
use crate::verdict::Severity;

/// The score thresholds from policy, with unset ones taken from the calibration and then from the defaults.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EffectiveThresholds {
    pub block_critical: f64,
    pub block: f64,
    pub elevate: f64,
    pub note: f64,
}

impl EffectiveThresholds {
    pub fn new(policy: &Thresholds, calibration: Option<&Calibration>) -> Self {
        let resolve_threshold = |get_field: fn(&Thresholds) -> Option<Probability>, default| {
            get_field(policy).or_else(|| get_field(&calibration?.thresholds)).map_or(default, Probability::get)
        };
        let block_critical = resolve_threshold(|thresholds| thresholds.block_critical, 0.67);
        let block = resolve_threshold(|thresholds| thresholds.block, 0.73);
        let elevate = resolve_threshold(|thresholds| thresholds.elevate, 0.65).min(block);
        let note = resolve_threshold(|thresholds| thresholds.note, 0.33).min(elevate);
        Self { block_critical, block, elevate, note }
    }

    /// Returns the disposition for `severity` and `score`, before any cap applies.
    pub fn get_disposition(&self, severity: Severity, score: f64) -> Disposition {
        match severity {
            Severity::Critical if score >= self.block_critical => Disposition::Block,
            Severity::Critical => Disposition::Elevate,
            Severity::Major if score >= self.block => Disposition::Block,
            Severity::Major if score >= self.elevate => Disposition::Elevate,
            _ if score >= self.note => Disposition::Note,
            _ => Disposition::Quiet,
        }
    }
}

pub fn find_max_severity(findings: &[&IndexedFinding<'_>]) -> Severity {
    findings.iter().map(|finding| finding.original.severity).max().unwrap_or_default()
}

/// Returns the disposition of the issue that `findings` form, and the reason if it differs from what `score` alone
/// gives.
pub fn decide_disposition(
    index: &FindingIndex<'_>,
    findings: &[&IndexedFinding<'_>],
    score: f64,
    thresholds: &EffectiveThresholds,
) -> (Disposition, Option<&'static str>) {
    let severity = find_max_severity(findings);
    let group = ScoredGroup { index, findings, severity, score };
    let disposition = thresholds.get_disposition(severity, score);

    if disposition > Disposition::Note
        && let Some(reason) = group.find_reason_not_to_gate(thresholds)
    {
        return (Disposition::Note, Some(reason));
    }
    if disposition > Disposition::Elevate
        && let Some(reason) = group.find_reason_not_to_block(thresholds)
    {
        return (Disposition::Elevate, Some(reason));
    }
    if disposition == Disposition::Quiet && severity > Severity::Minor && group.is_refuted() {
        return (Disposition::Note, Some("Is listed: a refuted issue is always shown with its proof"));
    }
    (disposition, None)
}

/// The findings of one issue, with their maximum severity and their score.
struct ScoredGroup<'a> {
    index: &'a FindingIndex<'a>,
    findings: &'a [&'a IndexedFinding<'a>],
    severity: Severity,
    score: f64,
}

impl<'a> ScoredGroup<'a> {
    /// Returns the first reason to cap the disposition at `Note`.
    fn find_reason_not_to_gate(&self, thresholds: &EffectiveThresholds) -> Option<&'static str> {
        if self.is_reproduced() {
            None
        } else if self.has_fact(|fact| matches!(fact, Fact::Preexisting { .. })) {
            Some("Does not gate: its test fails without the change too")
        } else if self.is_refuted() && self.list_valid_votes().next().is_none() {
            Some("Does not gate: its quote is not in the source, and verification refuted it")
        } else if self.is_on_unchanged_code() && !self.is_critical_for_model_or_agent() {
            Some("Does not gate: the change did not touch this code")
        } else if self.score < thresholds.elevate && self.has_fact(|fact| matches!(fact, Fact::NotReproduced { .. })) {
            Some("Does not gate: a test run did not reproduce it")
        } else if self.severity == Severity::Major && !self.is_verified() && self.is_disputed_lint() {
            Some("Does not gate: only a linter's level makes it MAJOR, and another reviewer rates it MINOR")
        } else {
            None
        }
    }

    /// Returns the first reason to cap the disposition at `Elevate`.
    fn find_reason_not_to_block(&self, thresholds: &EffectiveThresholds) -> Option<&'static str> {
        let is_marginal_major = self.severity == Severity::Major && self.score < (1.0 + thresholds.block) / 2.0;
        if !self.is_reproduced() && self.is_on_unchanged_code() {
            Some("Does not block: the change did not touch this code")
        } else if self.may_be_intended() {
            Some("Does not block: it may be intentional")
        } else if !self.is_verified() && self.is_from_single_model() {
            Some("Does not block: only one model reported it, and it is neither verified nor reproduced")
        } else if is_marginal_major && !self.is_verified() && self.is_from_single_external_reviewer() {
            Some("Does not block: only one reviewer reported it, and it is not verified")
        } else if !self.is_verified() && 2 * self.count_voters(Severity::Major) < self.count_voters(Severity::Minor) {
            Some("Does not block: most reviewers that reported it rate it MINOR")
        } else {
            None
        }
    }

    fn has_fact(&self, predicate: fn(&Fact) -> bool) -> bool {
        self.findings.iter().any(|finding| finding.has_fact(predicate))
    }

    fn is_reproduced(&self) -> bool {
        self.has_fact(|fact| matches!(fact, Fact::Reproduced { .. }))
    }

    fn is_refuted(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_refuted()) && !self.is_verified()
    }

    fn is_verified(&self) -> bool {
        self.has_fact(|fact| matches!(fact, Fact::Reproduced { .. } | Fact::Upheld { .. }))
    }

    fn is_built_in(&self, finding: &IndexedFinding<'_>) -> bool {
        self.index.get_reviewer(finding).is_built_in()
    }

    fn list_valid_votes(&self) -> impl Iterator<Item = &'a IndexedFinding<'a>> {
        self.findings.iter().copied().filter(|finding| finding.is_valid_vote())
    }

    fn list_most_severe(&self) -> impl Iterator<Item = &'a IndexedFinding<'a>> {
        self.findings.iter().copied().filter(|finding| finding.original.severity == self.severity)
    }

    /// Returns the number of reviewers with a valid vote of at least `min_severity`.
    fn count_voters(&self, min_severity: Severity) -> usize {
        let votes = self.list_valid_votes().filter(|finding| finding.original.severity >= min_severity);
        votes.map(|finding| finding.reviewer_index).collect::<BTreeSet<_>>().len()
    }

    /// Built-in checks compare base and head, so their findings are new even on an unchanged line.
    fn is_on_unchanged_code(&self) -> bool {
        self.list_most_severe()
            .all(|finding| !self.is_built_in(finding) && finding.has_fact(|fact| *fact == Fact::Untouched))
    }

    /// A model or an agent was given the diff, so it may mean that the change breaks unchanged lines.
    fn is_critical_for_model_or_agent(&self) -> bool {
        self.severity == Severity::Critical
            && self.list_most_severe().any(|finding| self.index.get_reviewer(finding).is_model_or_agent())
    }

    /// Only a built-in check's `may_be_intended` overrides the reviewers that did not set it.
    fn may_be_intended(&self) -> bool {
        self.list_most_severe().all(|finding| finding.original.may_be_intended)
            || self.list_most_severe().any(|finding| finding.original.may_be_intended && self.is_built_in(finding))
    }

    fn is_from_single_model(&self) -> bool {
        let models: BTreeSet<_> =
            self.list_valid_votes().map(|finding| self.index.get_reviewer(finding).get_model()).collect();
        models.len() == 1 && !models.contains(&None)
    }

    fn is_from_single_external_reviewer(&self) -> bool {
        self.count_voters(Severity::Minor) == 1 && !self.list_valid_votes().any(|finding| self.is_built_in(finding))
    }

    /// Some linters report every result as an error, so a MINOR vote disputes a severity that only linters give.
    fn is_disputed_lint(&self) -> bool {
        let is_lint = |finding: &IndexedFinding<'_>| {
            self.index.get_reviewer(finding).is_external_scanner() && !finding.is_about_security()
        };
        self.list_most_severe().all(is_lint)
            && self.list_valid_votes().any(|finding| finding.original.severity == Severity::Minor)
    }
}
