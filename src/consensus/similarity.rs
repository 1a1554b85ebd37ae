//! The similarity of two findings, from their location, defect kind and description.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::defect_kind::DefectKind;
use super::index::{FindingIndex, IndexedFinding};
use super::terms::TermVector;
use crate::verdict::{LineRange, Side};

/// Two findings, or two groups on average, with at least this similarity describe one defect.
pub const MIN_MERGE_SIMILARITY: f64 = 0.32;
/// With fewer items than this for each thread, parallelism costs more than it saves.
pub const MIN_ITEMS_PER_THREAD: usize = 2000;
/// Findings that are more than this many lines apart are never similar.
pub const MAX_LINE_DISTANCE: u32 = 15;
/// The minimum similarity of two reviewers' findings that report the same advisory.
const SAME_ADVISORY_SIMILARITY: f64 = 0.6;

/// Compares the findings of `index` by their ids.
pub struct SimilarityModel<'a> {
    pub index: &'a FindingIndex<'a>,
    /// The term vector of each finding's description.
    pub term_vectors: Vec<TermVector>,
    features: Vec<FindingFeatures>,
}

/// The compared attributes of a finding. Strings are interned, because a large input compares millions of pairs.
struct FindingFeatures {
    reviewer_index: usize,
    is_built_in: bool,
    is_external_scanner: bool,
    advisories: Vec<u32>,
    path: Option<u32>,
    lines: Option<LineRange>,
    side: Side,
    cwe: Option<u32>,
    kind: Option<DefectKind>,
    category: Option<u32>,
    rule: Option<u32>,
    has_descriptive_rule: bool,
}

impl<'a> SimilarityModel<'a> {
    pub fn new(index: &'a FindingIndex<'a>) -> Self {
        let mut string_ids: FxHashMap<Cow<'_, str>, u32> = FxHashMap::default();
        let mut intern_string = |string: Cow<'a, str>| {
            let next_id = string_ids.len() as u32;
            *string_ids.entry(string).or_insert(next_id)
        };
        let features = index.findings.iter().map(|finding| {
            let rule_id = &finding.original.rule_id;
            let reviewer = index.get_reviewer(finding);
            FindingFeatures {
                reviewer_index: finding.reviewer_index,
                is_built_in: reviewer.is_built_in(),
                is_external_scanner: reviewer.is_external_scanner(),
                advisories: finding
                    .advisory_ids
                    .iter()
                    .map(|id| intern_string(id.to_ascii_lowercase().into()))
                    .collect(),
                path: finding.path.map(|path| intern_string(path.into())),
                lines: finding.lines,
                side: finding.side,
                cwe: finding.cwe,
                kind: finding.kind,
                category: finding.category.map(|name| intern_string(name.into())),
                rule: (!rule_id.is_empty()).then(|| intern_string(rule_id.to_ascii_lowercase().into())),
                has_descriptive_rule: is_descriptive_rule_id(rule_id),
            }
        });
        let features = features.collect();

        let findings = index.findings.par_iter().with_min_len(MIN_ITEMS_PER_THREAD);
        let term_vectors = findings.map(|finding| TermVector::from_text(&finding.original.description)).collect();
        Self { index, term_vectors, features }
    }

    /// Returns the interned ids of the advisory that the finding `id` reports.
    pub fn get_advisories(&self, id: usize) -> &[u32] {
        &self.features[id].advisories
    }

    /// Returns a sort key that puts the findings which can veto a merge first.
    pub fn get_veto_rank(&self, id: usize) -> impl Ord + use<> {
        let features = &self.features[id];
        (!features.is_built_in, features.advisories.is_empty(), !features.is_external_scanner)
    }

    /// Returns whether both findings have the same path, or either has none.
    pub fn have_compatible_paths(&self, left_id: usize, right_id: usize) -> bool {
        self.features[left_id].path.zip(self.features[right_id].path).is_none_or(|(left, right)| left == right)
    }

    /// Returns whether `later_id`, which sorts after `id`, starts within `MAX_LINE_DISTANCE` lines of its end.
    pub fn is_nearby(&self, id: usize, later_id: usize) -> bool {
        let earlier = &self.features[id];
        let later = &self.features[later_id];
        let ranges = earlier.lines.zip(later.lines);
        ranges.is_some_and(|(earlier, later)| later.start <= earlier.end.saturating_add(MAX_LINE_DISTANCE))
            && earlier.path == later.path
            && earlier.side == later.side
    }

    /// Returns `None` when the two findings cannot be one defect, whatever else is in their groups.
    pub fn compute_similarity(&self, left_id: usize, right_id: usize) -> Option<f64> {
        let left = &self.features[left_id];
        let right = &self.features[right_id];
        let is_same_reviewer = left.reviewer_index == right.reviewer_index;
        let has_two_advisories = !left.advisories.is_empty() && !right.advisories.is_empty();
        let is_same_advisory = left.advisories.iter().any(|id| right.advisories.contains(id));
        let is_other_rule_of_scanner = is_same_reviewer && left.is_external_scanner && left.rule != right.rule;
        if has_two_advisories && !is_same_advisory || is_other_rule_of_scanner {
            return None;
        }

        let similarity = self.compute_content_similarity(left_id, right_id)?;
        Some(if is_same_advisory && !is_same_reviewer { similarity.max(SAME_ADVISORY_SIMILARITY) } else { similarity })
    }

    /// Sums the location, kind and description terms of the similarity.
    fn compute_content_similarity(&self, left_id: usize, right_id: usize) -> Option<f64> {
        let left = &self.features[left_id];
        let right = &self.features[right_id];
        let findings = &self.index.findings;
        if !self.have_compatible_paths(left_id, right_id) {
            return None;
        }
        if left.is_built_in && right.is_built_in && !is_duplicate(&findings[left_id], &findings[right_id]) {
            return None;
        }

        let compare_descriptions = || self.term_vectors[left_id].compute_similarity(&self.term_vectors[right_id]);
        let Some((left_lines, right_lines)) = left.lines.zip(right.lines).filter(|_| left.side == right.side) else {
            return Some(compare_descriptions() + compute_kind_similarity(left, right).max(-0.1) / 2.0);
        };

        let distance = compute_line_distance(left_lines, right_lines);
        // One reviewer's findings at two locations are two defects.
        if distance > MAX_LINE_DISTANCE || distance > 0 && left.reviewer_index == right.reviewer_index {
            return None;
        }
        let location_similarity = if distance == 0 { 0.25 } else { (0.1 - 0.018 * f64::from(distance)).max(-0.25) };
        Some(location_similarity + compute_kind_similarity(left, right) + compare_descriptions() / 2.0)
    }
}

/// Returns whether `left` and `right` have the same location, CWE, rule id and description.
pub fn is_duplicate(left: &IndexedFinding<'_>, right: &IndexedFinding<'_>) -> bool {
    (left.lines, left.side, left.cwe, left.path) == (right.lines, right.side, right.cwe, right.path)
        && left.original.rule_id == right.original.rule_id
        && left.original.description == right.original.description
}

/// Returns 0 for overlapping ranges and 1 for adjacent ones.
pub fn compute_line_distance(left: LineRange, right: LineRange) -> u32 {
    left.start.max(right.start).saturating_sub(left.end.min(right.end))
}

/// Returns the similarity term from the CWEs, rules and categories of `left` and `right`.
fn compute_kind_similarity(left: &FindingFeatures, right: &FindingFeatures) -> f64 {
    let is_same_rule = left.rule.is_some() && left.rule == right.rule;
    let is_same_reviewer = left.reviewer_index == right.reviewer_index;
    match (left.kind, right.kind) {
        // One reviewer's findings with two CWEs are usually two defects.
        _ if is_same_reviewer && left.lines.is_some() && left.cwe != right.cwe => -0.15,
        (Some(left_kind), Some(right_kind)) if left_kind == right_kind => 0.28,
        (Some(DefectKind::Family(_)), Some(DefectKind::Family(_))) => -0.25,
        _ if is_same_rule && !is_same_reviewer && left.has_descriptive_rule => 0.28,
        (Some(_), Some(_)) => -0.1,
        _ if left.category.zip(right.category).is_some_and(|(left, right)| left != right) => -0.15,
        // A reviewer rarely reports one defect twice.
        _ if is_same_reviewer && left.lines.is_some() => -0.15,
        _ if is_same_rule || left.lines.is_none() || right.lines.is_none() => 0.0,
        _ => -0.03,
    }
}

/// Returns whether `rule_id` has at least two words, as `null-check` does. Ids such as `bug`, `N/A` and `SEC-001`
/// match by coincidence.
fn is_descriptive_rule_id(rule_id: &str) -> bool {
    rule_id.split(|character: char| !character.is_alphabetic()).filter(|word| word.len() > 1).nth(1).is_some()
}
