//! Measures how often users agree with the judge. Users mostly mark the outcomes that look wrong, so only a
//! pseudorandom sample gives an unbiased rate.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::ledger::ChangeHistory;
use crate::record::{Decider, LedgerRow};
use crate::text;

const FINDINGS_PER_SAMPLE: usize = 5;

/// Selects one in `FINDINGS_PER_SAMPLE` of `judged_keys`, rounded up. Every machine selects the same keys.
pub fn select_sample<'a>(change_name: &str, judged_keys: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut keys: Vec<&str> = judged_keys.collect();
    keys.sort_by_cached_key(|key| text::compute_digest(["spot check", change_name, key]));
    keys.truncate(keys.len().div_ceil(FINDINGS_PER_SAMPLE));
    keys
}

/// Returns the id prefix that all rows of one finding share, or `None` if `row` has no finding.
pub(super) fn get_finding_key(row: &LedgerRow) -> Option<&str> {
    row.id.as_deref().filter(|_| row.finding.is_some())?.split('/').next()
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AgreementReport {
    #[serde(rename = "judged")]
    pub judged_count: usize,
    pub in_sample: AgreementCounts,
    pub outside_sample: AgreementCounts,
    /// The sampled findings that no user has marked yet.
    #[serde(rename = "toCheck")]
    pub pending: Vec<PendingSpotCheck>,
}

#[derive(Debug, Default, Serialize)]
pub struct AgreementCounts {
    pub checked: usize,
    pub agreed: usize,
}

/// A sampled finding. The judge's outcome is omitted so that it does not bias the user.
#[derive(Debug, Serialize)]
pub struct PendingSpotCheck {
    pub change: String,
    pub id: String,
    pub description: String,
}

pub fn compute_agreement(histories: &[ChangeHistory]) -> AgreementReport {
    let is_judged = |row: &&LedgerRow| row.labels.iter().any(|answer| answer.decided_by == Decider::Judge);
    let mut report = AgreementReport::default();

    for ChangeHistory { change, rows, .. } in histories {
        let judged_rows: BTreeMap<_, _> =
            rows.iter().filter(is_judged).filter_map(|row| Some((get_finding_key(row)?, row))).collect();
        let sample = select_sample(change, judged_rows.keys().copied());
        report.judged_count += judged_rows.len();

        for (key, row) in judged_rows {
            let is_sampled = sample.contains(&key);
            if let Some(is_agreed) = row.is_judge_confirmed() {
                let counts = if is_sampled { &mut report.in_sample } else { &mut report.outside_sample };
                counts.checked += 1;
                counts.agreed += usize::from(is_agreed);
            } else if is_sampled && let Some(finding) = &row.finding {
                let description = finding.description.clone();
                report.pending.push(PendingSpotCheck { change: change.clone(), id: key.to_owned(), description });
            }
        }
    }
    report
}
