//! Fits the score thresholds to the outcomes of past issues.

use super::training::{MIN_ANSWERED_ISSUES, TrainingChange};
use crate::consensus::lead::rank_findings;
use crate::consensus::probability::{round_to_thousandths, to_probability};
use crate::consensus::score::Scorer;
use crate::record::{Calibration, Probability, Thresholds};
use crate::verdict::Severity;

/// The lowest blocking threshold, in percent. Each block must be probable, whatever the average precision.
const MIN_BLOCK_PERCENT: u8 = 68;
/// Pseudo-count of issues with scores spread evenly above the threshold. They dominate when history has few issues.
const PRIOR_ISSUE_COUNT: f64 = 4.0;

struct LabeledIssue {
    severity: Severity,
    score: f64,
    is_fixed: bool,
}

/// Returns the lowest blocking thresholds at which past issues reach `precision`, and the best note threshold.
pub fn fit_thresholds(changes: &[TrainingChange<'_>], calibration: &Calibration, precision: f64) -> Thresholds {
    let issues: Vec<LabeledIssue> = changes.iter().flat_map(|change| score_issues(change, calibration)).collect();
    Thresholds {
        block_critical: fit_block_threshold(&issues, Severity::Critical, precision),
        block: fit_block_threshold(&issues, Severity::Major, precision),
        elevate: None,
        note: fit_note_threshold(&issues),
    }
}

/// Scores each answered group of `change`. Its best-ranked answered finding gives the label.
fn score_issues(change: &TrainingChange<'_>, calibration: &Calibration) -> Vec<LabeledIssue> {
    let index = change.similarity.index;
    let scorer = Scorer::new(index, &change.groups, calibration);
    let score_issue = |group: &Vec<usize>| {
        let ranked_ids = rank_findings(&change.similarity, &scorer, group);
        let lead_label = change.list_labels(&ranked_ids).next().map(|(_, label)| label);
        let log_odds = scorer.pool_votes(group).compute_log_odds(&calibration.weights);
        LabeledIssue {
            severity: index.list_findings(group).map(|finding| finding.original.severity).max().unwrap_or_default(),
            score: round_to_thousandths(to_probability(log_odds)),
            is_fixed: lead_label == Some(1.0),
        }
    };
    change.list_answered_groups().map(score_issue).collect()
}

fn fit_block_threshold(issues: &[LabeledIssue], severity: Severity, precision: f64) -> Option<Probability> {
    let issues: Vec<_> = issues.iter().filter(|issue| issue.severity == severity).collect();
    if issues.len() < MIN_ANSWERED_ISSUES {
        return None;
    }
    let mut candidates = (MIN_BLOCK_PERCENT..=100).map(|percent| f64::from(percent) / 100.0);
    let threshold = candidates.find(|threshold| estimate_precision(&issues, *threshold) >= precision);
    threshold.unwrap_or(1.0).try_into().ok()
}

/// Returns the smoothed fraction of fixed issues among those that score at least `threshold`.
fn estimate_precision(issues: &[&LabeledIssue], threshold: f64) -> f64 {
    let mut issue_count = PRIOR_ISSUE_COUNT;
    let mut fixed_count = PRIOR_ISSUE_COUNT * (1.0 + threshold) / 2.0;
    for issue in issues.iter().filter(|issue| issue.score >= threshold) {
        issue_count += 1.0;
        fixed_count += f64::from(issue.is_fixed);
    }
    fixed_count / issue_count
}

/// Returns half of the best expected F1, clamped. Showing an issue improves F1 exactly when its score exceeds that.
fn fit_note_threshold(issues: &[LabeledIssue]) -> Option<Probability> {
    if issues.len() < MIN_ANSWERED_ISSUES {
        return None;
    }
    let mut scores: Vec<f64> = issues.iter().map(|issue| issue.score).collect();
    scores.sort_by(|left, right| right.total_cmp(left));

    let expected_defects: f64 = scores.iter().sum();
    let mut true_positives = 0.0;
    let mut best_f1: f64 = 0.0;
    for (score, shown_count) in scores.iter().zip(1_u32..) {
        true_positives += score;
        best_f1 = best_f1.max(2.0 * true_positives / (expected_defects + f64::from(shown_count)));
    }

    let threshold = (best_f1 * 50.0).round().clamp(25.0, 45.0) / 100.0;
    threshold.try_into().ok()
}
