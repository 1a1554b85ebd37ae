//! Finds the matches of one rule on each side, and pairs them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::DocumentPattern;
use crate::analysis::document::{Document, Location, Node};
use crate::change::Change;
use crate::engines::checks::Rule;
use crate::verdict::Side;

/// The scope and name of a document. It is equal on both sides, even if the file was renamed.
type DocumentId<'a> = (&'a str, &'a str);
/// The index of a pattern, a document, and the keys that lead to a node in it.
type NodeId<'a> = (usize, DocumentId<'a>, Vec<&'a str>);

pub struct Match<'a> {
    pub pattern: &'a DocumentPattern,
    pub document: &'a Document,
    pub node: &'a Node,
    pub evidence: Vec<&'a Node>,
    /// A pattern with `$ports` has one match for each port, so that narrowing a range introduces none.
    pub port: Option<u16>,
    node_id: NodeId<'a>,
}

pub struct RuleMatches<'a> {
    matches: Vec<Match<'a>>,
    document_ids: FxHashSet<DocumentId<'a>>,
    /// The nodes that satisfy the `was` condition of a pattern.
    protected_nodes: FxHashSet<NodeId<'a>>,
}

impl<'a> RuleMatches<'a> {
    pub fn find(rule: &'a Rule, change: &'a Change, side: Side, documents: Vec<&'a Document>) -> Self {
        let mut found =
            Self { matches: Vec::new(), document_ids: FxHashSet::default(), protected_nodes: FxHashSet::default() };
        let patterns =
            rule.document.as_deref().filter(|_| !documents.is_empty()).map_or_default(|list| list.get_patterns());
        for document in documents {
            let scope = change.find_file(&document.scope).map_or(&document.scope, |file| &file.path);
            let document_id = (scope.as_str(), document.name.as_str());
            found.document_ids.insert(document_id);
            for (index, pattern) in
                patterns.iter().enumerate().filter(|(_, pattern)| pattern.accepts_format(document.format))
            {
                pattern.selector.visit_nodes(&document.root, &mut |node, keys| {
                    found.test_node(pattern, document, node, side, || (index, document_id, keys.to_vec()));
                });
            }
        }

        // A module or template is read once for each set of inputs. Equal evidence is one match.
        let mut seen = FxHashSet::default();
        found.matches.sort_by_key(|candidate| candidate.document.is_disabled);
        found.matches.retain(|candidate| seen.insert((candidate.get_kind(), candidate.list_locations())));
        found
    }

    fn test_node(
        &mut self,
        pattern: &'a DocumentPattern,
        document: &'a Document,
        node: &'a Node,
        side: Side,
        build_id: impl Fn() -> NodeId<'a>,
    ) {
        let base_condition = pattern.base_condition.as_ref().filter(|_| side == Side::Base && !document.is_disabled);
        if base_condition.is_some_and(|condition| condition.find_evidence(node).is_some()) {
            self.protected_nodes.insert(build_id());
        }
        let Some(evidence) = pattern.condition.find_evidence(node) else { return };
        let ports = evidence.ports.iter().copied().map(Some).chain(evidence.ports.is_empty().then_some(None));
        let to_match =
            |port| Match { pattern, document, node, evidence: evidence.nodes.clone(), port, node_id: build_id() };
        self.matches.extend(ports.map(to_match));
    }
}

impl<'a> Match<'a> {
    /// Only matches of one kind are paired.
    fn get_kind(&self) -> (&'a str, Option<u16>) {
        (&self.pattern.message, self.port)
    }

    /// Returns the locations of the evidence and of the matched node, the most specific first.
    pub fn list_locations(&self) -> Vec<&'a Location> {
        let definitions = self.evidence.iter().map(|node| &node.location);
        let references = self.evidence.iter().flat_map(|node| &node.references);
        definitions.chain(references).chain([&self.node.location]).collect()
    }

    fn list_values(&self) -> Vec<&'a str> {
        self.evidence.iter().filter_map(|node| node.as_text()).collect()
    }
}

/// Returns the matches on `head` that have no counterpart on `base`, and the protections that only `base` has.
pub fn select_introduced<'a>(base: RuleMatches<'a>, head: RuleMatches<'a>) -> Vec<Match<'a>> {
    let (mut old_matches, mut new_matches) = (base.matches, head.matches);
    let (old, new) = (&mut old_matches, &mut new_matches);
    let pair_all = |_: &Match, _: &Match| true;
    remove_pairs(old, new, |found| (found.node_id.clone(), found.list_values()), pair_all);
    remove_pairs(old, new, |found| (found.node_id.1, found.list_values()), pair_all);
    remove_pairs(old, new, |found| found.node_id.1, pair_all);

    // A match that leaves one surviving resource and appears in another existing one did not move.
    let is_move = |old: &Match, new: &Match| {
        let (old_id, new_id) = (old.node_id.1, new.node_id.1);
        let is_resource_replaced = !head.document_ids.contains(&old_id) || !base.document_ids.contains(&new_id);
        let is_unnamed = new.document.name.is_empty() || old.document.name.is_empty();
        (is_resource_replaced || is_unnamed) && !base.protected_nodes.contains(&new.node_id)
    };
    remove_pairs(old, new, Match::list_values, is_move);
    remove_pairs(old, new, |_| (), is_move);

    new_matches.retain(|found| {
        let was_protected = found.pattern.base_condition.is_none() || base.protected_nodes.contains(&found.node_id);
        was_protected && !found.pattern.reports_deletion
    });
    let deletions = old_matches.into_iter().filter(|found| {
        found.pattern.reports_deletion
            && !found.document.is_disabled
            && protects_surviving_resource(found, &head.document_ids)
    });
    new_matches.into_iter().chain(deletions).collect()
}

fn protects_surviving_resource(found: &Match, head_ids: &FxHashSet<DocumentId>) -> bool {
    let Some(selector) = &found.pattern.protects else { return true };
    let (scope, _) = found.node_id.1;
    selector.select_nodes(found.node).into_iter().filter_map(Node::as_text).any(|reference| {
        // `${aws_s3_bucket.logs[0].id}` refers to `aws_s3_bucket.logs`.
        let address: Vec<&str> = reference.trim_start_matches("${").split(['.', '[']).take(2).collect();
        head_ids.contains(&(scope, &address.join(".")))
    })
}

/// Removes pairs of one `old` and one `new` match that have the same kind and key, and that `can_pair` accepts.
fn remove_pairs<'a, K: std::hash::Hash + Eq>(
    old: &mut Vec<Match<'a>>,
    new: &mut Vec<Match<'a>>,
    get_key: impl Fn(&Match<'a>) -> K,
    can_pair: impl Fn(&Match<'a>, &Match<'a>) -> bool,
) {
    let mut candidates: FxHashMap<_, Vec<(usize, Match)>> = FxHashMap::default();
    for (index, found) in old.drain(..).enumerate() {
        candidates.entry((found.get_kind(), get_key(&found))).or_default().push((index, found));
    }
    new.retain(|found| {
        let Some(group) = candidates.get_mut(&(found.get_kind(), get_key(found))) else { return true };
        // Enabling a resource introduces its matches.
        let is_counterpart = |(_, old): &(usize, Match<'a>)| {
            (found.document.is_disabled || !old.document.is_disabled || found.pattern.reports_deletion)
                && can_pair(old, found)
        };
        group.iter().position(is_counterpart).map(|index| group.remove(index)).is_none()
    });

    let mut unpaired: Vec<(usize, Match)> = candidates.into_values().flatten().collect();
    unpaired.sort_by_key(|(index, _)| *index);
    old.extend(unpaired.into_iter().map(|(_, found)| found));
}
