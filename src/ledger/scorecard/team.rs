//! Statistics on the team as a whole.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::issues::ReviewedChange;
use super::reviewers::ReviewerScore;
use super::statistics::{CalibrationBin, OutcomeCounts, Proportion, bin_predictions};
use crate::record::{ChangeEvent, Decider, LedgerRow, Outcome, Override};

/// The number of pairs is quadratic, so only the reviewers with the most findings are compared. Each is one bit of
/// a `u64`.
const MAX_COMPARED_REVIEWERS: usize = 50;
const MAX_NOISY_RULES: usize = 10;

#[derive(Debug, Serialize)]
pub struct ReviewerAgreement {
    pub reviewers: [String; 2],
    /// The number of changes that both reviewed.
    #[serde(rename = "changes")]
    pub change_count: usize,
    /// The proportion of issues that both reported, among those that either reported on those changes.
    #[serde(rename = "issues")]
    pub shared_issues: Proportion,
}

/// Returns the agreement of each pair of `reviewers`, sorted by its lower confidence bound, highest first.
pub fn compute_agreement(changes: &[ReviewedChange<'_>], reviewers: &[ReviewerScore]) -> Vec<ReviewerAgreement> {
    let names = select_compared_reviewers(reviewers);
    let indices_by_name: FxHashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let get_reviewer_bit =
        |row: &&LedgerRow| indices_by_name.get(row.agent_persona.as_str()).map_or(0, |index| 1_u64 << index);
    let build_reviewer_mask =
        |issue: &Vec<&LedgerRow>| issue.iter().map(get_reviewer_bit).fold(0, |mask, bit| mask | bit);

    let mut pairs: BTreeMap<[usize; 2], ReviewerAgreement> = BTreeMap::new();
    for change in changes {
        let issue_masks: Vec<u64> = change.issues.iter().map(build_reviewer_mask).collect();
        let indices: Vec<usize> =
            change.reviewers.iter().filter_map(|name| indices_by_name.get(name).copied()).collect();
        for &left in &indices {
            for &right in indices.iter().filter(|right| left < **right) {
                let pair = pairs.entry([left, right]).or_insert_with(|| ReviewerAgreement {
                    reviewers: [names[left].to_owned(), names[right].to_owned()],
                    change_count: 0,
                    shared_issues: Proportion::default(),
                });
                pair.change_count += 1;

                let pair_mask = 1 << left | 1 << right;
                for issue_mask in issue_masks.iter().filter(|mask| *mask & pair_mask != 0) {
                    pair.shared_issues.add_trial(issue_mask & pair_mask == pair_mask);
                }
            }
        }
    }

    let mut pairs: Vec<_> = pairs.into_values().filter(|pair| pair.shared_issues.total > 0).collect();
    let get_lower_bound =
        |pair: &ReviewerAgreement| pair.shared_issues.compute_interval().map_or(0.0, |[lower, _]| lower);
    pairs.sort_by(|left, right| get_lower_bound(right).total_cmp(&get_lower_bound(left)));
    pairs
}

/// Returns the sorted names of the `MAX_COMPARED_REVIEWERS` reviewers with the most findings.
fn select_compared_reviewers(reviewers: &[ReviewerScore]) -> Vec<&str> {
    let mut active_reviewers: Vec<_> =
        reviewers.iter().filter(|reviewer| reviewer.outcomes.finding_count > 0).collect();
    active_reviewers.sort_by_key(|reviewer| Reverse(reviewer.outcomes.finding_count));
    active_reviewers.truncate(MAX_COMPARED_REVIEWERS);

    let mut names: Vec<&str> = active_reviewers.iter().map(|reviewer| reviewer.agent_persona.as_str()).collect();
    names.sort_unstable();
    names
}

#[derive(Debug, Serialize)]
pub struct AuthorReplies {
    pub author: String,
    /// The proportion of the findings on the author's changes that the author answered.
    pub replies: Proportion,
}

/// Returns each author's reply rate, sorted with the most unanswered findings first.
pub fn count_author_replies(changes: &[ReviewedChange<'_>]) -> Vec<AuthorReplies> {
    let mut replies_by_author: BTreeMap<&str, Proportion> = BTreeMap::new();
    for change in changes {
        let Some(author) = change.history.find_author() else { continue };
        for row in change.list_findings() {
            let has_reply = row.labels.iter().any(|label| label.decided_by == Decider::Author);
            replies_by_author.entry(author).or_default().add_trial(has_reply);
        }
    }

    let mut authors: Vec<_> = replies_by_author
        .into_iter()
        .map(|(author, replies)| AuthorReplies { author: author.to_owned(), replies })
        .collect();
    authors.sort_by_key(|author| Reverse(author.replies.total - author.replies.count));
    authors
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RuleOutcomes {
    pub rule_id: String,
    #[serde(flatten)]
    pub outcomes: OutcomeCounts,
}

/// Returns the `MAX_NOISY_RULES` rules with the most declined or refuted findings.
pub fn find_noisiest_rules(changes: &[ReviewedChange<'_>]) -> Vec<RuleOutcomes> {
    let mut outcomes_by_rule: BTreeMap<&str, OutcomeCounts> = BTreeMap::new();
    for row in changes.iter().flat_map(ReviewedChange::list_findings) {
        if let Some(finding) = row.finding.as_ref().filter(|finding| !finding.rule_id.is_empty()) {
            outcomes_by_rule.entry(&finding.rule_id).or_default().add_finding(row);
        }
    }

    let count_rejected = |outcomes: &OutcomeCounts| outcomes.declined + outcomes.refuted;
    let mut rules: Vec<_> = outcomes_by_rule.into_iter().filter(|(_, outcomes)| count_rejected(outcomes) > 0).collect();
    rules.sort_by_key(|(_, outcomes)| Reverse(count_rejected(outcomes)));
    rules.truncate(MAX_NOISY_RULES);
    rules.into_iter().map(|(rule_id, outcomes)| RuleOutcomes { rule_id: rule_id.to_owned(), outcomes }).collect()
}

#[derive(Debug, Serialize)]
pub struct ChangeOverride {
    pub change: String,
    #[serde(flatten)]
    pub details: Override,
}

/// Returns the overrides of `changes`, sorted with the newest first.
pub fn list_overrides(changes: &[ReviewedChange<'_>]) -> Vec<ChangeOverride> {
    let mut overrides = Vec::new();
    for history in changes.iter().map(|change| change.history) {
        for event in &history.events {
            if let ChangeEvent::Override(details) = event {
                overrides.push(ChangeOverride { change: history.change.clone(), details: details.clone() });
            }
        }
    }
    overrides.sort_by_key(|entry| Reverse(entry.details.timestamp));
    overrides
}

#[derive(Debug, Serialize)]
pub struct WeeklyOutcomes {
    /// The Monday of the week, in UTC.
    #[serde(rename = "week")]
    pub start_date: Date,
    #[serde(rename = "changes")]
    pub change_count: usize,
    #[serde(flatten)]
    pub outcomes: OutcomeCounts,
}

pub fn group_by_week(changes: &[ReviewedChange<'_>]) -> Vec<WeeklyOutcomes> {
    let mut weeks: BTreeMap<Date, WeeklyOutcomes> = BTreeMap::new();
    for change in changes {
        let Some(start_date) = change.history.find_first_timestamp().map(get_week_start) else { continue };
        let empty_week = WeeklyOutcomes { start_date, change_count: 0, outcomes: OutcomeCounts::default() };
        let week = weeks.entry(start_date).or_insert(empty_week);
        week.change_count += 1;
        change.list_findings().for_each(|row| week.outcomes.add_finding(row));
    }
    weeks.into_values().collect()
}

fn get_week_start(timestamp: Timestamp) -> Date {
    let date = jiff::tz::Offset::UTC.to_datetime(timestamp).date();
    date.saturating_sub(date.weekday().to_monday_zero_offset().days())
}

/// Predicted probabilities against the fraction of valid findings. A declined finding counts as valid.
#[derive(Debug, Serialize)]
pub struct CalibrationCurves {
    /// The scores that rulings gave to issues.
    pub scores: Vec<CalibrationBin>,
    /// The confidence that reviewers stated for their findings.
    pub confidence: Vec<CalibrationBin>,
}

pub fn compute_calibration_curves(changes: &[ReviewedChange<'_>]) -> CalibrationCurves {
    let is_valid = |row: &LedgerRow| row.get_effective_label().map(|label| label.outcome != Outcome::Refuted);
    let get_score_prediction = |issue: &Vec<&LedgerRow>| {
        let score = issue.iter().find_map(|row| row.score)?;
        let has_valid_finding = issue.iter().filter_map(|row| is_valid(row)).max()?;
        Some((score, has_valid_finding))
    };
    let get_confidence_prediction = |row: &LedgerRow| {
        let confidence = row.finding.as_ref()?.confidence.or(row.confidence_score)?;
        Some((confidence, is_valid(row)?))
    };

    let issues = changes.iter().flat_map(|change| &change.issues);
    let findings = changes.iter().flat_map(ReviewedChange::list_findings);
    CalibrationCurves {
        scores: bin_predictions(issues.filter_map(get_score_prediction)),
        confidence: bin_predictions(findings.filter_map(get_confidence_prediction)),
    }
}
