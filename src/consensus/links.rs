//! Merges the groups that describe one defect although they are not similar: paraphrases, or a cause and its effect.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::index::{FindingIndex, IndexedFinding};
use super::paraphrases::list_paraphrase_links;
use super::similarity::SimilarityModel;
use crate::record::Fact;
use crate::verdict::{LineRange, RelatedLocation, Side};

/// The similarity of descriptions that a one-way reference needs, because a related location may have its own defect.
const MIN_DESCRIPTION_SIMILARITY: f64 = 0.2;
/// The number of findings that start at or before a related location and are checked for containing it.
const MAX_CANDIDATES: usize = 32;

/// Returns `groups` with the linked ones merged.
pub fn merge_linked_groups(similarity: &SimilarityModel<'_>, mut groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let index = similarity.index;
    let mut group_by_finding = vec![0; index.findings.len()];
    for (group_index, group) in groups.iter().enumerate() {
        group.iter().for_each(|id| group_by_finding[*id] = group_index);
    }

    let mut sets = UnionFind::new(groups.len());
    let links =
        [list_paraphrase_links(index, &group_by_finding), list_reference_links(similarity), list_verified_links(index)];
    for link in links.into_iter().flatten() {
        let [left, right] = link.map(|id| sets.find_mut(group_by_finding[id]));
        if left != right && can_merge(index, &groups[left], &groups[right]) {
            let mut merged = [left, right].map(|group_index| std::mem::take(&mut groups[group_index])).concat();
            merged.sort_unstable();
            sets.union(left, right);
            groups[sets.find_mut(left)] = merged;
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Returns the pairs of findings in which one gives the other's lines as a related location.
fn list_reference_links(similarity: &SimilarityModel<'_>) -> Vec<[usize; 2]> {
    let index = similarity.index;
    let mut links = Vec::new();
    for (id, finding) in index.findings.iter().enumerate() {
        let locations = finding.original.related_locations.iter();
        let target_ids = locations.flat_map(|location| find_findings_at(index, location));
        links.extend(target_ids.filter(|target| is_same_defect(similarity, id, *target)).map(|target| [id, target]));
    }
    links
}

fn find_findings_at(index: &FindingIndex<'_>, location: &RelatedLocation) -> impl Iterator<Item = usize> {
    let key = (Some(location.file_path.as_str()), Side::Head, Some(location.line));
    let end = index
        .findings
        .partition_point(|finding| (finding.path, finding.side, finding.lines.map(|lines| lines.start)) <= key);
    (end.saturating_sub(MAX_CANDIDATES)..end).filter(move |id| contains_location(&index.findings[*id], location))
}

fn contains_location(finding: &IndexedFinding<'_>, location: &RelatedLocation) -> bool {
    finding.path == Some(&location.file_path)
        && finding.side.is_head()
        && finding.lines.is_some_and(|lines| lines.overlaps(LineRange::from_line(location.line)))
}

/// Returns whether the finding `id`, which refers to the lines of `target_id`, describes the same defect.
fn is_same_defect(similarity: &SimilarityModel<'_>, id: usize, target_id: usize) -> bool {
    let index = similarity.index;
    let pair @ [finding, target] = [&index.findings[id], &index.findings[target_id]];
    let has_model_or_agent = pair.iter().any(|finding| !index.get_reviewer(finding).is_scanner());
    // Similarity alone decides between findings on the same lines.
    let is_same_location = finding.path == target.path
        && finding.lines.zip(target.lines).is_some_and(|(left, right)| left.overlaps(right));
    let has_valid_quotes = pair.into_iter().all(IndexedFinding::is_valid_vote);
    if !has_model_or_agent || is_same_location || !has_valid_quotes || finding.has_conflicting_kind(target) {
        return false;
    }

    let is_mutual = target.original.related_locations.iter().any(|location| contains_location(finding, location));
    let is_same_kind = finding.kind.is_some() && finding.kind == target.kind;
    let vectors = &similarity.term_vectors;
    is_mutual || is_same_kind || vectors[id].compute_similarity(&vectors[target_id]) >= MIN_DESCRIPTION_SIMILARITY
}

/// Returns the pairs of findings that a verifier identified as duplicates.
fn list_verified_links(index: &FindingIndex<'_>) -> Vec<[usize; 2]> {
    let mut duplicates = Vec::new();
    for (id, finding) in index.findings.iter().enumerate() {
        duplicates.extend(finding.facts.iter().filter_map(|fact| match fact {
            Fact::Duplicate { of: key, .. } => Some((id, key)),
            _ => None,
        }));
    }
    // A key is a digest, so it is computed only when there is a duplicate.
    if duplicates.is_empty() {
        return Vec::new();
    }

    let ids_by_key: FxHashMap<String, usize> =
        index.findings.iter().enumerate().map(|(id, finding)| (finding.original.compute_key(), id)).collect();
    duplicates.into_iter().filter_map(|(id, key)| Some([id, *ids_by_key.get(key)?])).collect()
}

/// Two results of the built-in checks or of one scanner are two defects, and a refutation covers only its own group.
fn can_merge(index: &FindingIndex<'_>, left_ids: &[usize], right_ids: &[usize]) -> bool {
    let is_refuted = |ids| index.list_findings(ids).any(IndexedFinding::is_refuted);
    let is_same_scanner = |left: &IndexedFinding<'_>, right: &IndexedFinding<'_>| {
        let [left_reviewer, right_reviewer] = [left, right].map(|finding| index.get_reviewer(finding));
        left_reviewer.is_built_in() && right_reviewer.is_built_in()
            || left_reviewer.is_scanner() && left.reviewer_index == right.reviewer_index
    };
    let has_same_scanner = index
        .list_findings(left_ids)
        .any(|left| index.list_findings(right_ids).any(|right| is_same_scanner(left, right)));
    !has_same_scanner && is_refuted(left_ids) == is_refuted(right_ids)
}
