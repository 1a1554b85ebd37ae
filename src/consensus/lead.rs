//! Selects the lead of an issue: the finding whose description and location the issue shows.

use std::cmp::Reverse;

use super::score::Scorer;
use super::similarity::SimilarityModel;
use crate::record::Fact;

/// The number of findings in a group that each candidate is compared with.
const MAX_PEERS: usize = 12;
/// A longer description does not make a better lead.
const MAX_REWARDED_DESCRIPTION_BYTES: usize = 400;

/// Returns the finding ids in `group`, sorted with the best lead first.
pub fn rank_findings(similarity: &SimilarityModel<'_>, scorer: &Scorer<'_>, group: &[usize]) -> Vec<usize> {
    let index = similarity.index;
    let peer_ids = &group[..group.len().min(MAX_PEERS)];
    let mut ranked_ids = group.to_vec();
    ranked_ids.sort_by_cached_key(|&id| {
        let finding = &index.findings[id];
        // A built-in check gives the same description on every run, which keeps the issue id stable.
        let is_built_in = index.get_reviewer(finding).is_built_in();
        let is_reproduced = finding.has_fact(|fact| matches!(fact, Fact::Reproduced { .. }));
        let is_on_changed_code = !finding.has_fact(|fact| *fact == Fact::Untouched);
        let has_lines = finding.lines.is_some();
        let quality = (compute_lead_quality(similarity, scorer, id, peer_ids) * 1e6) as i64;
        let severity = finding.original.severity;
        Reverse((finding.is_valid_vote(), is_built_in, is_reproduced, severity, is_on_changed_code, has_lines, quality))
    });
    ranked_ids
}

/// Rates the finding `id` higher when it is similar to `peer_ids`, has a long description and a narrow line range,
/// comes early in its verdict, and comes from a reliable reviewer.
fn compute_lead_quality(similarity: &SimilarityModel<'_>, scorer: &Scorer<'_>, id: usize, peer_ids: &[usize]) -> f64 {
    let findings = &similarity.index.findings;
    let finding = &findings[id];
    let other_ids = peer_ids.iter().filter(|peer_id| **peer_id != id);
    let peer_similarities = other_ids.clone().map(|&peer_id| {
        let has_same_cwe = finding.cwe.is_some() && finding.cwe == findings[peer_id].cwe;
        similarity.compute_similarity(id, peer_id).unwrap_or(0.0) + if has_same_cwe { 0.4 } else { 0.0 }
    });
    let mean_similarity = peer_similarities.sum::<f64>() / other_ids.count().max(1) as f64;

    let description_length = finding.original.description.len().clamp(1, MAX_REWARDED_DESCRIPTION_BYTES) as f64;
    let line_span = finding.lines.map_or(0, |lines| lines.end - lines.start);
    mean_similarity + 0.3 * description_length.ln()
        - 0.08 * f64::from(line_span).ln_1p()
        - 0.08 * (finding.index_in_file as f64).ln_1p()
        + 0.05 * scorer.compute_corroboration(finding.reviewer_index, true)
        + 0.15 * scorer.sum_track_records(finding)
}
