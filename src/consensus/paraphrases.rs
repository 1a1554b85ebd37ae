//! Finds the groups that quote the same code and explain it alike. A model chooses its rule ids and categories
//! freely, so they do not tell two defects apart.

use std::collections::BTreeMap;

use super::index::{FindingIndex, IndexedFinding};
use super::terms::TermVector;

/// Two single findings need this similarity, because two defects on one line also share some words.
const MIN_PAIR_SIMILARITY: f64 = 0.3;
/// Two larger groups of equal size need this mean similarity. A smaller group needs less to join a larger one, whose
/// many wordings each match only a part of it.
const MIN_GROUP_SIMILARITY: f64 = 0.21;
/// Bounds the comparisons for one quote.
const MAX_FINDINGS_PER_QUOTE: usize = 48;

/// The findings of one group that have the same quote.
struct Wordings<'a> {
    first_id: usize,
    explanations: Vec<(&'a IndexedFinding<'a>, TermVector)>,
}

/// Returns pairs of finding ids whose groups describe one defect. `group_by_finding` gives the group of each id.
pub fn list_paraphrase_links(index: &FindingIndex<'_>, group_by_finding: &[usize]) -> Vec<[usize; 2]> {
    let mut ids_by_quote: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (id, finding) in index.findings.iter().enumerate() {
        let is_comparable = finding.is_valid_vote() && !index.get_reviewer(finding).is_scanner();
        if let Some(quote) = finding.original.quote.as_ref().filter(|_| is_comparable) {
            let compact_quote: String = quote.split_whitespace().collect();
            ids_by_quote.entry((finding.path, finding.side, compact_quote)).or_default().push(id);
        }
    }

    let mut links = Vec::new();
    for ids in ids_by_quote.values().filter(|ids| ids.len() > 1) {
        let mut wordings_by_group = BTreeMap::new();
        for &id in ids.iter().take(MAX_FINDINGS_PER_QUOTE) {
            let finding = &index.findings[id];
            let wordings = wordings_by_group
                .entry(group_by_finding[id])
                .or_insert(Wordings { first_id: id, explanations: Vec::new() });
            wordings.explanations.push((finding, build_explanation(finding)));
        }

        let mut groups: Vec<_> = wordings_by_group.into_values().collect();
        while let Some((left, right)) = find_closest_groups(&groups) {
            let Wordings { first_id, explanations } = groups.remove(right);
            links.push([groups[left].first_id, first_id]);
            groups[left].explanations.extend(explanations);
        }
    }
    links
}

/// Returns the terms of the rule id and description. Any defect on the quoted line may use those of the quote.
fn build_explanation(finding: &IndexedFinding<'_>) -> TermVector {
    let text = format!("{} {}", finding.original.rule_id, finding.original.description);
    TermVector::from_text_excluding(&text, finding.original.quote.as_deref().unwrap_or_default())
}

/// Returns the ascending indexes of the two `groups` that exceed their threshold by the largest factor.
fn find_closest_groups(groups: &[Wordings<'_>]) -> Option<(usize, usize)> {
    let pairs = (0..groups.len()).flat_map(|right| (0..right).map(move |left| (left, right)));
    pairs
        .filter_map(|(left, right)| Some(((left, right), compute_relative_similarity(&groups[left], &groups[right])?)))
        .filter(|(_, ratio)| *ratio >= 1.0)
        .max_by(|left, right| left.1.total_cmp(&right.1))
        .map(|(pair, _)| pair)
}

/// Returns the mean similarity divided by its threshold, or `None` if two findings cannot be one defect.
fn compute_relative_similarity(left: &Wordings<'_>, right: &Wordings<'_>) -> Option<f64> {
    let mut total_similarity = 0.0;
    for (left_finding, left_vector) in &left.explanations {
        for (right_finding, right_vector) in &right.explanations {
            if !left_finding.lines?.overlaps(right_finding.lines?) || left_finding.has_conflicting_kind(right_finding) {
                return None;
            }
            total_similarity += left_vector.compute_similarity(right_vector);
        }
    }

    let [left_size, right_size] = [left, right].map(|group| group.explanations.len() as f64);
    let pair_count = left_size * right_size;
    let size_ratio = left_size.min(right_size) / left_size.max(right_size);
    let threshold = if pair_count == 1.0 { MIN_PAIR_SIMILARITY } else { MIN_GROUP_SIMILARITY * size_ratio.sqrt() };
    Some(total_similarity / pair_count / threshold)
}
