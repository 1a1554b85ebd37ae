//! Recommends which reviewers to keep. A smaller panel of the best reviewers rules better than a large, mixed one.

use std::collections::BTreeSet;

use serde::Serialize;

use super::issues::{ReviewedChange, is_accepted};
use super::reviewers::{MIN_SAMPLE_SIZE, ReviewerScore};
use super::statistics::Proportion;
use crate::record::{LedgerRow, Outcome};

/// The number of best-ranked reviewers that are always kept.
pub const PANEL_SIZE: usize = 5;
/// Any other reviewer is kept if more than this fraction of its accepted issues would be lost without it, as a
/// specialist's would.
const MAX_LOST_FRACTION: f64 = 0.5;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recommendation {
    pub agent_persona: String,
    pub keep: bool,
    /// Of its accepted issues, those that none of the other best-ranked reviewers reported.
    pub unique_issues: Proportion,
}

/// Returns a recommendation for each of the ranked `reviewers` that has enough answered findings, if there are more
/// than `PANEL_SIZE` of those.
pub fn recommend_reviewers(changes: &[ReviewedChange<'_>], reviewers: &[ReviewerScore]) -> Vec<Recommendation> {
    let measured_reviewers = reviewers.iter().filter(|reviewer| reviewer.outcomes.count_answered() >= MIN_SAMPLE_SIZE);
    let names: Vec<&str> = measured_reviewers.map(|reviewer| reviewer.agent_persona.as_str()).collect();
    if names.len() <= PANEL_SIZE {
        return Vec::new();
    }
    let best_names = &names[..PANEL_SIZE];
    let accepted_issues = changes.iter().flat_map(|change| &change.issues).filter(|issue| is_accepted(issue));
    let reporter_sets: Vec<_> = accepted_issues.map(|issue| list_reporters(issue)).collect();

    let build_recommendation = |name: &&str| {
        let is_unique =
            |reporters: &BTreeSet<&str>| best_names.iter().all(|best| best == name || !reporters.contains(best));
        let unique_issues: Proportion =
            reporter_sets.iter().filter(|reporters| reporters.contains(name)).map(is_unique).collect();
        let is_irreplaceable = unique_issues.to_fraction().is_some_and(|fraction| fraction > MAX_LOST_FRACTION);
        Recommendation {
            agent_persona: (*name).to_owned(),
            keep: best_names.contains(name) || is_irreplaceable,
            unique_issues,
        }
    };
    names.iter().map(build_recommendation).collect()
}

fn list_reporters<'a>(issue: &[&'a LedgerRow]) -> BTreeSet<&'a str> {
    issue.iter().filter(|row| row.get_outcome() != Outcome::Refuted).map(|row| row.agent_persona.as_str()).collect()
}
