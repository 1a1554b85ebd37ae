//! Groups the findings that describe one defect, by average linkage on a sparse similarity graph.
//!
//! Two groups merge only when their findings are similar on average, so a vague finding that resembles
//! two defects joins one of them and cannot chain them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::merge_linked_groups;
use super::similarity::{MIN_ITEMS_PER_THREAD, MIN_MERGE_SIMILARITY, SimilarityModel, is_duplicate};

/// Bounds that keep the cost linear. A typical input does not reach them.
struct SearchLimits {
    /// The number of later findings in its file that a finding is compared with.
    max_neighbors: usize,
    /// A term in more findings than this is too common for a full search.
    max_postings: usize,
    /// The number of edges that a finding keeps, and of members that represent a group.
    max_edges: usize,
}

impl SearchLimits {
    fn from_node_count(node_count: usize) -> Self {
        match node_count {
            ..5000 => Self { max_neighbors: 32, max_postings: 48, max_edges: 8 },
            _ => Self { max_neighbors: 16, max_postings: 32, max_edges: 3 },
        }
    }
}

/// A node holds the finding id that represents a run of duplicates, and an edge holds a similarity.
type SimilarityGraph = UnGraph<usize, f64>;

/// Returns groups of finding ids. Each finding is in exactly one group.
pub fn cluster_findings(similarity: &SimilarityModel<'_>) -> Vec<Vec<usize>> {
    let findings = &similarity.index.findings;
    let starts_run = |id: &usize| *id == 0 || !is_duplicate(&findings[id - 1], &findings[*id]);
    let run_starts: Vec<usize> = (0..findings.len()).filter(starts_run).collect();
    let list_duplicates = |node: usize| run_starts[node]..run_starts.get(node + 1).copied().unwrap_or(findings.len());
    // The duplicate that can veto a merge represents the others: a built-in check's, or else a scanner's.
    let select_representative = |node: usize| list_duplicates(node).min_by_key(|id| similarity.get_veto_rank(*id));
    let finding_ids: Vec<usize> = (0..run_starts.len()).filter_map(select_representative).collect();

    let limits = SearchLimits::from_node_count(finding_ids.len());
    let graph = GraphBuilder::new(similarity, &finding_ids, &limits).build_graph();
    let sets = merge_groups(&graph, similarity, &limits);

    let mut groups = vec![Vec::new(); finding_ids.len()];
    for (node, root) in sets.into_labeling().into_iter().enumerate() {
        groups[root].extend(list_duplicates(node));
    }
    groups.retain(|group| !group.is_empty());
    merge_linked_groups(similarity, groups)
}

/// Connects each node to the most similar of a bounded set of candidates.
struct GraphBuilder<'a> {
    similarity: &'a SimilarityModel<'a>,
    /// The finding id of each node, sorted by location.
    finding_ids: &'a [usize],
    limits: &'a SearchLimits,
    /// For each term, the nodes that contain it in ascending order, and its weight in each. Empty unless a node
    /// needs a term search.
    postings_by_term: FxHashMap<u32, Vec<(u32, f32)>>,
    nodes_by_advisory: FxHashMap<AdvisoryKey<'a>, Vec<usize>>,
}

/// A file path and an interned advisory id.
type AdvisoryKey<'a> = (Option<&'a str>, u32);

impl<'a> GraphBuilder<'a> {
    fn new(similarity: &'a SimilarityModel<'a>, finding_ids: &'a [usize], limits: &'a SearchLimits) -> Self {
        let mut builder = Self {
            similarity,
            finding_ids,
            limits,
            postings_by_term: FxHashMap::default(),
            nodes_by_advisory: FxHashMap::default(),
        };

        if (0..finding_ids.len()).any(|node| builder.needs_term_search(node)) {
            for (node, id) in finding_ids.iter().enumerate() {
                for (term, weight) in &similarity.term_vectors[*id].weights {
                    builder.postings_by_term.entry(*term).or_default().push((node as u32, *weight));
                }
            }
        }

        for node in 0..finding_ids.len() {
            for key in builder.list_advisory_keys(node) {
                builder.nodes_by_advisory.entry(key).or_default().push(node);
            }
        }
        builder
    }

    fn build_graph(&self) -> SimilarityGraph {
        let nodes = (0..self.finding_ids.len()).into_par_iter().with_min_len(MIN_ITEMS_PER_THREAD);
        let edge_lists = nodes.map_init(FxHashMap::default, |scratch, node| self.find_edges(node, scratch));
        let edges: Vec<_> = edge_lists.flatten_iter().collect();

        let mut graph = SimilarityGraph::with_capacity(self.finding_ids.len(), edges.len());
        for id in self.finding_ids {
            graph.add_node(*id);
        }
        for edge in edges {
            graph.add_edge(NodeIndex::new(edge.source), NodeIndex::new(edge.target), edge.similarity);
        }
        graph
    }

    /// Returns the strongest edges from `node`. `scratch` is a buffer that is reused between calls.
    fn find_edges(&self, node: usize, scratch: &mut FxHashMap<u32, f32>) -> Vec<SimilarityEdge> {
        let mut candidates: Vec<usize> = self.list_neighbors(node).take(self.limits.max_neighbors).collect();
        for key in self.list_advisory_keys(node) {
            let advisory_nodes = &self.nodes_by_advisory[&key];
            let later_nodes = &advisory_nodes[advisory_nodes.partition_point(|candidate| *candidate <= node)..];
            candidates.extend(later_nodes.iter().take(self.limits.max_neighbors));
        }
        if !self.postings_by_term.is_empty() && self.needs_term_search(node) {
            candidates.extend(self.search_by_terms(node, scratch));
        }

        let build_edge = |target: usize| {
            let similarity = self.similarity.compute_similarity(self.finding_ids[node], self.finding_ids[target])?;
            (similarity >= MIN_MERGE_SIMILARITY).then_some(SimilarityEdge { source: node, target, similarity })
        };
        let mut edges: Vec<_> = candidates.into_iter().filter_map(build_edge).collect();
        edges.sort_by(|left, right| right.similarity.total_cmp(&left.similarity).then(left.target.cmp(&right.target)));
        edges.dedup();
        edges.truncate(self.limits.max_edges);
        edges
    }

    /// Yields the nearby nodes after `node`. They are consecutive, because nodes are sorted by location.
    fn list_neighbors(&self, node: usize) -> impl Iterator<Item = usize> {
        let is_nearby =
            move |later: &usize| self.similarity.is_nearby(self.finding_ids[node], self.finding_ids[*later]);
        (node + 1..self.finding_ids.len()).take_while(is_nearby)
    }

    fn list_advisory_keys(&self, node: usize) -> impl Iterator<Item = AdvisoryKey<'a>> + use<'a> {
        let id = self.finding_ids[node];
        let path = self.similarity.index.findings[id].path;
        self.similarity.get_advisories(id).iter().map(move |advisory| (path, *advisory))
    }

    /// Returns whether `node` has no lines on head, or more neighbors than `max_neighbors`.
    fn needs_term_search(&self, node: usize) -> bool {
        let finding = &self.similarity.index.findings[self.finding_ids[node]];
        finding.lines.is_none()
            || !finding.side.is_head()
            || self.list_neighbors(node).nth(self.limits.max_neighbors).is_some()
    }

    /// Returns the nodes whose term vectors have the largest dot product with that of `node`.
    fn search_by_terms(&self, node: usize, dot_products: &mut FxHashMap<u32, f32>) -> Vec<usize> {
        let id = self.finding_ids[node];
        let window_radius = self.limits.max_edges / 2;
        let max_results = 2 * self.limits.max_edges;

        dot_products.clear();
        for (term, weight) in &self.similarity.term_vectors[id].weights {
            let mut postings = self.postings_by_term[term].as_slice();
            // A common term carries little information, so only the postings next to `node` are read.
            if postings.len() > self.limits.max_postings {
                let position = postings.partition_point(|(candidate, _)| (*candidate as usize) < node);
                let window_end = postings.len().min(position + window_radius + 1);
                postings = &postings[position.saturating_sub(window_radius)..window_end];
            }
            for (candidate, candidate_weight) in postings {
                *dot_products.entry(*candidate).or_default() += weight * candidate_weight;
            }
        }

        let is_eligible = |candidate: usize| {
            candidate != node && self.similarity.have_compatible_paths(id, self.finding_ids[candidate])
        };
        let mut ranked_candidates: Vec<_> = dot_products
            .iter()
            .map(|(candidate, dot_product)| (Reverse(dot_product.to_bits()), *candidate as usize))
            .filter(|(_, candidate)| is_eligible(*candidate))
            .collect();
        if ranked_candidates.len() > max_results {
            ranked_candidates.select_nth_unstable(max_results);
            ranked_candidates.truncate(max_results);
        }
        ranked_candidates.into_iter().map(|(_, candidate)| candidate).collect()
    }
}

#[derive(PartialEq)]
struct SimilarityEdge {
    source: usize,
    target: usize,
    similarity: f64,
}

/// A pair of groups in the merge queue. The derived order puts the most similar pair first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MergeCandidate {
    /// Positive floats have the same order as their bits.
    similarity_bits: u64,
    nodes: Reverse<(usize, usize)>,
    /// The total size of both groups when the similarity was computed.
    combined_size: u32,
}

impl MergeCandidate {
    fn new(similarity: f64, left: usize, right: usize, combined_size: u32) -> Self {
        Self {
            similarity_bits: similarity.to_bits(),
            nodes: Reverse((left.min(right), left.max(right))),
            combined_size,
        }
    }
}

/// Merges the most similar pair of groups first. A merged group is never more similar to a third than the closer
/// of its halves was, so a stale similarity is recomputed only when it reaches the top of the queue.
fn merge_groups(graph: &SimilarityGraph, similarity: &SimilarityModel<'_>, limits: &SearchLimits) -> UnionFind<usize> {
    let mut sets = UnionFind::new(graph.node_count());
    let mut representatives: Vec<Vec<usize>> = graph.node_weights().map(|id| vec![*id]).collect();
    let mut sizes = vec![1_u32; graph.node_count()];
    let mut recomputed_pairs = FxHashSet::default();
    let mut queue: BinaryHeap<_> = graph
        .edge_references()
        .map(|edge| MergeCandidate::new(*edge.weight(), edge.source().index(), edge.target().index(), 2))
        .collect();

    while let Some(candidate) = queue.pop() {
        let Reverse((left_node, right_node)) = candidate.nodes;
        let left = sets.find_mut(left_node);
        let right = sets.find_mut(right_node);
        if left == right {
            continue;
        }

        let combined_size = sizes[left] + sizes[right];
        if combined_size == candidate.combined_size {
            let mut merged_ids = std::mem::take(&mut representatives[left]);
            merged_ids.extend(std::mem::take(&mut representatives[right]));
            merged_ids.sort_by_key(|id| similarity.get_veto_rank(*id));
            merged_ids.truncate(limits.max_edges);

            sets.union(left, right);
            let root = sets.find_mut(left);
            representatives[root] = merged_ids;
            sizes[root] = combined_size;
        } else if recomputed_pairs.insert((left.min(right) as u32, left.max(right) as u32, combined_size))
            && let Some(mean) = compute_mean_similarity(similarity, &representatives[left], &representatives[right])
            && mean >= MIN_MERGE_SIMILARITY
        {
            queue.push(MergeCandidate::new(mean, left, right, combined_size));
        }
    }
    sets
}

/// Returns the mean over all pairs from `left_ids` and `right_ids`, or `None` if any pair cannot be one defect.
fn compute_mean_similarity(similarity: &SimilarityModel<'_>, left_ids: &[usize], right_ids: &[usize]) -> Option<f64> {
    let pair_similarities =
        left_ids.iter().flat_map(|left| right_ids.iter().map(|right| similarity.compute_similarity(*left, *right)));
    Some(pair_similarities.sum::<Option<f64>>()? / (left_ids.len() * right_ids.len()) as f64)
}
