//! Compares the shadow merge score with the defects that were found later.

use serde::Serialize;

use super::issues::ReviewedChange;
use super::statistics::{CalibrationBin, Proportion, bin_predictions};
use crate::record::{ChangeEvent, LedgerRow, Outcome, RulingSummary};
use crate::verdict::{Decision, Severity};

/// An approval with at least this merge score is a candidate for merging without human review.
pub const MIN_CANDIDATE_SCORE: f64 = 0.8;
/// The tolerated fraction of candidates that contain a defect.
pub const MAX_DEFECT_RATE: f64 = 0.01;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MergeScoreStatistics {
    /// The last merge score of each change, against the fraction in which no defect was found later.
    pub bins: Vec<CalibrationBin>,
    /// The proportion of candidates in which a defect was found later.
    pub defective_candidates: Proportion,
    /// The number of changes to security or architecture, which are never candidates.
    #[serde(rename = "keptForPeople")]
    pub human_review_count: usize,
    /// The number of further defect-free candidates needed to show `MAX_DEFECT_RATE` with 95% confidence.
    pub clean_changes_needed: usize,
}

impl MergeScoreStatistics {
    pub(super) fn new(changes: &[ReviewedChange<'_>]) -> Self {
        let label_ruling = |change| find_last_ruling(change).map(|ruling| (ruling, has_later_defect(change, ruling)));
        let rulings: Vec<(&RulingSummary, bool)> = changes.iter().filter_map(label_ruling).collect();
        let candidates = rulings.iter().filter(|(ruling, _)| is_candidate(ruling));
        let defective_candidates: Proportion = candidates.map(|(_, is_defective)| *is_defective).collect();

        let meets_target = |clean_count: &usize| {
            let proportion = Proportion { total: defective_candidates.total + clean_count, ..defective_candidates };
            proportion.compute_interval().is_some_and(|[_, upper_bound]| upper_bound <= MAX_DEFECT_RATE)
        };
        Self {
            bins: bin_predictions(rulings.iter().map(|(ruling, is_defective)| (ruling.merge_score, !is_defective))),
            defective_candidates,
            human_review_count: rulings.iter().filter(|(ruling, _)| ruling.needs_human_review).count(),
            clean_changes_needed: (0..).take_while(|clean_count| !meets_target(clean_count)).count(),
        }
    }
}

fn is_candidate(ruling: &RulingSummary) -> bool {
    ruling.verdict == Decision::Approve && ruling.merge_score >= MIN_CANDIDATE_SCORE && !ruling.needs_human_review
}

fn find_last_ruling<'a>(change: &ReviewedChange<'a>) -> Option<&'a RulingSummary> {
    let rulings = change.history.events.iter().filter_map(|event| match event {
        ChangeEvent::Ruling(ruling) => Some(ruling),
        _ => None,
    });
    rulings.max_by_key(|ruling| ruling.timestamp)
}

/// Returns whether `change` has a recorded miss, or a fixed finding that is newer than `ruling`, above MINOR.
fn has_later_defect(change: &ReviewedChange<'_>, ruling: &RulingSummary) -> bool {
    let is_serious_miss =
        |event: &ChangeEvent| matches!(event, ChangeEvent::Miss(miss) if miss.severity != Some(Severity::Minor));
    let is_later_defect = |row: &LedgerRow| {
        ruling.timestamp.is_some_and(|timestamp| row.timestamp > Some(timestamp))
            && row.get_outcome() == Outcome::Fixed
            && row.finding.as_ref().is_some_and(|finding| finding.severity > Severity::Minor)
    };
    change.history.events.iter().any(is_serious_miss) || change.list_findings().any(is_later_defect)
}
