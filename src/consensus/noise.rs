//! Decides whether a calibration has enough evidence to hide an issue that the default weights show.

use std::collections::BTreeSet;

use super::index::IndexedFinding;
use super::probability::compute_wilson_interval;
use super::score::Scorer;
use crate::record::{Calibration, TrackRecord};

/// A record is noisy if its precision is below this, with 95% confidence.
const MAX_NOISY_PRECISION: f64 = 0.5;
/// The equivalent for a record without a count of fixed findings, as the first release wrote it.
const MAX_NOISY_RELIABILITY: f64 = -1.0;

/// Returns whether most past findings of the reviewers of `findings`, or of each one's rule, were not fixed.
pub fn is_known_noise(findings: &[&IndexedFinding<'_>], scorer: &Scorer<'_>, calibration: &Calibration) -> bool {
    let reviewer_indices: BTreeSet<usize> = findings.iter().map(|finding| finding.reviewer_index).collect();
    let reviewer_records: Vec<_> = reviewer_indices.into_iter().map(|index| scorer.get_track_record(index)).collect();
    let has_noisy_rule = |finding: &&IndexedFinding<'_>| {
        finding.list_rule_keys().filter_map(|key| calibration.rules.get(key)).any(|record| is_noisy(&[*record]))
    };
    is_noisy(&reviewer_records) || findings.iter().all(has_noisy_rule)
}

/// Pools `records`. It returns false if one of them has no history.
fn is_noisy(records: &[TrackRecord]) -> bool {
    let answered_count = records.iter().fold(0, |sum: usize, record| sum.saturating_add(record.answered_count));
    match records.iter().try_fold(0, |sum: usize, record| sum.checked_add(record.fixed_count?)) {
        Some(fixed_count) => compute_wilson_interval(fixed_count, answered_count)
            .is_some_and(|[_, upper_bound]| upper_bound < MAX_NOISY_PRECISION),
        None => records.iter().all(|record| record.reliability <= MAX_NOISY_RELIABILITY),
    }
}
