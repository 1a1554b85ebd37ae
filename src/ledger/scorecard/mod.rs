//! Statistics on each reviewer and on the team, computed from the ledger.

mod issues;
mod merge_score;
mod recommendation;
mod reviewers;
mod statistics;
mod team;

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

pub use merge_score::{MAX_DEFECT_RATE, MIN_CANDIDATE_SCORE, MergeScoreStatistics};
pub use recommendation::{PANEL_SIZE, Recommendation};
pub use reviewers::ReviewerScore;
pub use statistics::{CalibrationBin, OutcomeCounts, Proportion};
pub use team::{AuthorReplies, CalibrationCurves, ChangeOverride, ReviewerAgreement, RuleOutcomes, WeeklyOutcomes};

use self::issues::ReviewedChange;
use super::ChangeHistory;
use crate::record::LedgerRow;

/// An inclusive time range. A change belongs to the period of its first review.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Period {
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

impl Period {
    fn contains(self, timestamp: Timestamp) -> bool {
        self.since.is_none_or(|since| timestamp >= since) && self.until.is_none_or(|until| timestamp <= until)
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scorecard {
    pub schema_version: u32,
    pub period: Period,
    #[serde(rename = "changes")]
    pub change_count: usize,
    /// The number of changes that are excluded because `period` is bounded and they have no timestamp.
    #[serde(rename = "undated")]
    pub undated_count: usize,
    #[serde(flatten)]
    pub outcomes: OutcomeCounts,
    /// The number of outcomes that a model decided, or inferred from a reply.
    pub model_labelled: usize,
    /// The proportion of the judge's outcomes that a human confirmed, among those that a human checked.
    pub judge_upheld: Proportion,
    /// Sorted with the best first.
    pub reviewers: Vec<ReviewerScore>,
    /// Empty unless there are enough reviewers to choose from.
    pub recommendations: Vec<Recommendation>,
    pub agreement: Vec<ReviewerAgreement>,
    pub authors: Vec<AuthorReplies>,
    pub noisiest_rules: Vec<RuleOutcomes>,
    pub overrides: Vec<ChangeOverride>,
    pub weeks: Vec<WeeklyOutcomes>,
    pub calibration: CalibrationCurves,
    pub merge_score: MergeScoreStatistics,
}

impl Scorecard {
    pub fn from_histories(histories: &[ChangeHistory], period: Period) -> Self {
        let is_bounded = period != Period::default();
        let is_in_period = |history: &&ChangeHistory| match history.find_first_timestamp() {
            Some(timestamp) => period.contains(timestamp),
            None => !is_bounded,
        };
        let changes: Vec<_> = histories.par_iter().filter(is_in_period).map(ReviewedChange::new).collect();
        let undated_histories =
            histories.iter().filter(|history| is_bounded && history.find_first_timestamp().is_none());

        let list_findings = || changes.iter().flat_map(ReviewedChange::list_findings);
        let reviewers = reviewers::score_reviewers(&changes);
        Self {
            schema_version: 1,
            period,
            change_count: changes.len(),
            undated_count: undated_histories.count(),
            outcomes: list_findings().collect(),
            model_labelled: list_findings()
                .filter_map(LedgerRow::get_effective_label)
                .filter(|label| label.model_labelled)
                .count(),
            judge_upheld: list_findings().filter_map(LedgerRow::is_judge_confirmed).collect(),
            agreement: team::compute_agreement(&changes, &reviewers),
            recommendations: recommendation::recommend_reviewers(&changes, &reviewers),
            reviewers,
            authors: team::count_author_replies(&changes),
            noisiest_rules: team::find_noisiest_rules(&changes),
            overrides: team::list_overrides(&changes),
            weeks: team::group_by_week(&changes),
            calibration: team::compute_calibration_curves(&changes),
            merge_score: MergeScoreStatistics::new(&changes),
        }
    }
}
