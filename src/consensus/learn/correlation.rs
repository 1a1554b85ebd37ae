//! Finds the pairs of reviewers that share more false positives than unrelated reviewers do.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::training::TrainingChange;
use crate::consensus::probability::round_to_thousandths;
use crate::record::Correlation;

/// The approximate overlap of any two reviewers, which `Weights::agreement` already accounts for.
const BASELINE_OVERLAP: f64 = 0.25;
/// Pseudo-count of false positives that a pair does not share, so that a short history gives little overlap.
const PRIOR_UNSHARED_COUNT: f64 = 8.0;
const MIN_OVERLAP: f64 = 0.05;
/// Bounds the number of pairs that one issue adds.
const MAX_VOTERS: usize = 32;

/// Counts of refuted issues.
#[derive(Default)]
struct FalsePositiveCounts<'a> {
    by_pair: BTreeMap<[&'a str; 2], f64>,
    /// Keyed by reviewer name, then by the index of each change that it reviewed.
    by_reviewer: FxHashMap<&'a str, FxHashMap<usize, f64>>,
}

pub fn find_correlations(changes: &[TrainingChange<'_>]) -> Vec<Correlation> {
    let mut counts = FalsePositiveCounts::default();
    for (change_index, change) in changes.iter().enumerate() {
        counts.add_change(change_index, change);
    }
    counts.by_pair.iter().filter_map(|(pair, shared_count)| counts.compute_correlation(*pair, *shared_count)).collect()
}

impl<'a> FalsePositiveCounts<'a> {
    fn add_change(&mut self, change_index: usize, change: &TrainingChange<'a>) {
        let index = change.similarity.index;
        let mut reviewer_counts = vec![0.0; index.reviewers.len()];
        for group in &change.groups {
            let refuted_findings = change.list_labels(group).filter(|(_, label)| *label == 0.0);
            let voters: FxHashSet<usize> = refuted_findings.map(|(id, _)| index.findings[id].reviewer_index).collect();
            for voter in &voters {
                reviewer_counts[*voter] += 1.0;
            }

            let names: Vec<&str> =
                voters.iter().take(MAX_VOTERS).map(|voter| index.reviewers[*voter].name.as_str()).collect();
            for left in &names {
                for right in names.iter().filter(|right| left < *right) {
                    *self.by_pair.entry([*left, *right]).or_default() += 1.0;
                }
            }
        }

        for (reviewer, count) in index.reviewers.iter().zip(reviewer_counts) {
            self.by_reviewer.entry(&reviewer.name).or_default().insert(change_index, count);
        }
    }

    /// Returns the pair's overlap above the baseline on the changes that both reviewed, or `None` below `MIN_OVERLAP`.
    fn compute_correlation(&self, [left, right]: [&str; 2], shared_count: f64) -> Option<Correlation> {
        let right_counts = &self.by_reviewer[right];
        let left_counts = self.by_reviewer[left].iter();
        let total_count: f64 = left_counts.filter_map(|(change, count)| Some(count + right_counts.get(change)?)).sum();

        let jaccard_index = shared_count / (total_count - shared_count + PRIOR_UNSHARED_COUNT);
        let overlap = round_to_thousandths((jaccard_index - BASELINE_OVERLAP) / (1.0 - BASELINE_OVERLAP));
        if overlap < MIN_OVERLAP {
            return None;
        }
        Some(Correlation { reviewers: [left.into(), right.into()], overlap: overlap.try_into().ok()? })
    }
}
