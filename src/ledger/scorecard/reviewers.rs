//! Each reviewer's statistics, and the advice that follows from them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::issues::{ReviewedChange, is_accepted};
use super::statistics::{OutcomeCounts, Proportion};
use crate::consensus::covers_category;
use crate::record::{ChangeEvent, LedgerRow, Outcome};

/// The minimum number of answered findings or accepted issues for any advice.
pub const MIN_SAMPLE_SIZE: usize = 10;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReviewerScore {
    pub agent_persona: String,
    /// The models or programs that ran it.
    pub engines: Vec<String>,
    #[serde(rename = "changes")]
    pub change_count: usize,
    #[serde(flatten)]
    pub outcomes: OutcomeCounts,
    pub precision_interval: Option<[f64; 2]>,
    /// The fraction of accepted issues that it reported, on changes with at least one other reviewer.
    pub depth: Option<f64>,
    pub accepted_issues: Proportion,
    pub declined_rate: Option<f64>,
    pub refuted_rate: Option<f64>,
    /// The number of defects in its mandate that no reviewer reported, on changes that it reviewed.
    #[serde(rename = "misses")]
    pub miss_count: usize,
    /// In US dollars, over the whole period.
    pub cost: Option<f64>,
    pub median_milliseconds: Option<u64>,
    pub advice: &'static str,
}

#[derive(Default)]
struct ReviewerTotals {
    engines: BTreeSet<String>,
    change_count: usize,
    outcomes: OutcomeCounts,
    accepted: Proportion,
    /// Excludes issues outside its mandate, so that a specialist is not advised to look for them.
    accepted_in_mandate: Proportion,
    miss_count: usize,
    cost: Option<f64>,
    /// The duration of each review, in milliseconds.
    durations: Vec<u64>,
}

/// Returns the statistics of each reviewer of `changes`, sorted with the best first.
pub fn score_reviewers(changes: &[ReviewedChange<'_>]) -> Vec<ReviewerScore> {
    let mut totals_by_name: BTreeMap<&str, ReviewerTotals> = BTreeMap::new();
    for change in changes {
        for row in &change.history.rows {
            totals_by_name.entry(&row.agent_persona).or_default().add_row(row);
        }
        let has_several_reviewers = change.reviewers.len() > 1;
        let accepted: Vec<_> =
            change.issues.iter().filter(|issue| has_several_reviewers && is_accepted(issue)).collect();
        for name in &change.reviewers {
            totals_by_name.entry(name).or_default().add_change(name, &accepted, &change.history.events);
        }
    }

    let mut reviewers: Vec<_> = totals_by_name.into_iter().map(|(name, totals)| totals.into_score(name)).collect();
    reviewers.sort_by(|left, right| {
        right.compute_rank_key().partial_cmp(&left.compute_rank_key()).unwrap_or(std::cmp::Ordering::Equal)
    });
    reviewers
}

impl ReviewerScore {
    /// Returns the harmonic mean of precision and depth, which rewards neither too few nor too many findings, and
    /// the lower bound of precision as a tiebreaker.
    fn compute_rank_key(&self) -> (f64, f64) {
        let precision = self.outcomes.precision.unwrap_or(0.0);
        let depth = self.depth.unwrap_or(0.0);
        let harmonic_mean = if precision * depth > 0.0 { 2.0 * precision * depth / (precision + depth) } else { 0.0 };
        (harmonic_mean, self.precision_interval.map_or(0.0, |[lower_bound, _]| lower_bound))
    }
}

impl ReviewerTotals {
    fn add_row(&mut self, row: &LedgerRow) {
        if row.finding.is_some() {
            self.outcomes.add_finding(row);
        }
        self.engines.extend(row.engine.as_ref().map(ToString::to_string));
        if let Some(usage) = row.usage {
            self.cost = self.cost.into_iter().chain(usage.cost).reduce(|sum, cost| sum + cost);
            self.durations.extend(Some(usage.milliseconds).filter(|duration| *duration > 0));
        }
    }

    fn add_change(&mut self, name: &str, accepted: &[&Vec<&LedgerRow>], events: &[ChangeEvent]) {
        let is_in_mandate = |category: Option<&str>| category.is_none_or(|category| covers_category(name, category));
        self.change_count += 1;
        for issue in accepted {
            // Authors answer only one of several similar comments, so an unanswered finding counts.
            let is_reported =
                issue.iter().any(|row| row.agent_persona == name && row.get_outcome() != Outcome::Refuted);
            self.accepted.add_trial(is_reported);
            if is_reported || is_in_mandate(issue.iter().find_map(|row| row.finding.as_ref()?.category.as_deref())) {
                self.accepted_in_mandate.add_trial(is_reported);
            }
        }
        let is_miss_in_mandate =
            |event: &&ChangeEvent| matches!(event, ChangeEvent::Miss(miss) if is_in_mandate(miss.category.as_deref()));
        self.miss_count += events.iter().filter(is_miss_in_mandate).count();
    }

    /// Returns the advice for the error rate that exceeds its limit by the most.
    fn select_advice(&self) -> &'static str {
        let defect_count = self.accepted_in_mandate.total + self.miss_count;
        let miss_rate = Proportion { count: defect_count - self.accepted_in_mandate.count, total: defect_count };
        let error_rates = [
            ("look for more", miss_rate, 0.5),
            ("drop the nits", self.outcomes.compute_rate(self.outcomes.declined), 0.25),
            ("verify before posting", self.outcomes.compute_rate(self.outcomes.refuted), 0.25),
        ];

        let measured_rates = error_rates.into_iter().filter(|(_, rate, _)| rate.total >= MIN_SAMPLE_SIZE);
        let excesses = measured_rates.filter_map(|(advice, rate, limit)| Some((advice, rate.to_fraction()? - limit)));
        match excesses.filter(|(_, excess)| *excess > 0.0).max_by(|left, right| left.1.total_cmp(&right.1)) {
            Some((advice, _)) => advice,
            None if self.outcomes.count_answered() >= MIN_SAMPLE_SIZE => "carry on",
            None => "too few answers to tell",
        }
    }

    fn into_score(mut self, name: &str) -> ReviewerScore {
        self.durations.sort_unstable();
        let outcomes = self.outcomes;
        ReviewerScore {
            agent_persona: name.to_owned(),
            advice: self.select_advice(),
            engines: self.engines.into_iter().collect(),
            change_count: self.change_count,
            outcomes,
            precision_interval: outcomes.compute_rate(outcomes.fixed).compute_interval(),
            depth: self.accepted.to_fraction(),
            accepted_issues: self.accepted,
            declined_rate: outcomes.compute_rate(outcomes.declined).to_fraction(),
            refuted_rate: outcomes.compute_rate(outcomes.refuted).to_fraction(),
            miss_count: self.miss_count,
            cost: self.cost,
            median_milliseconds: self.durations.get(self.durations.len() / 2).copied(),
        }
    }
}
