//! Evaluates blocks, with `count`, `for_each` and `dynamic` expanded.

use super::expression::{Evaluator, list_elements};
use super::syntax::Syntax;
use crate::analysis::document::node::Entry;
use crate::analysis::document::{Location, Node};

/// Above this `count`, the block is evaluated once with an unknown index.
const MAX_COUNT: usize = 64;

/// One instance of a top-level block.
pub struct BlockInstance {
    /// Its references are the locations of the value of `count` or `for_each`.
    pub body: Node,
    /// True if a variable makes `count` zero or `for_each` empty.
    pub is_disabled: bool,
}

impl<'f> Evaluator<'f> {
    pub fn instantiate_block(&mut self, block: Syntax<'f>) -> Vec<BlockInstance> {
        let count = block.find_attribute("count").map(|count| self.evaluate(count));
        let collection = block.find_attribute("for_each").map(|collection| self.evaluate(collection));
        let (name, iterators) = match (&count, &collection) {
            (Some(count), _) => ("count", list_count_iterators(count)),
            (None, collection) => ("each", collection.as_ref().and_then(list_iterators)),
        };

        let controller = count.or(collection);
        let is_disabled = iterators.as_ref().is_some_and(Vec::is_empty);
        if is_disabled && controller.as_ref().is_some_and(|value| value.references.is_empty()) {
            return Vec::new();
        }
        let mut bodies = self.evaluate_for_each(block, name, iterators.filter(|_| !is_disabled));
        for body in &mut bodies {
            body.references.extend(controller.iter().flat_map(Node::iter_locations).cloned());
        }
        bodies.into_iter().map(|body| BlockInstance { body, is_disabled }).collect()
    }

    /// Evaluates `block` with `name` bound to each of `iterators`, or once if they are unknown.
    fn evaluate_for_each(&mut self, block: Syntax<'f>, name: &'f str, iterators: Option<Vec<Node>>) -> Vec<Node> {
        let iterators = iterators.unwrap_or_else(|| vec![Node::from_unknown(name, block.location())]);
        let mut bodies = Vec::new();
        for iterator in iterators.into_iter().take_while(|_| self.budget.spend(1)) {
            self.bindings.push((name, iterator));
            bodies.push(self.evaluate_body(block));
            self.bindings.pop();
        }
        bodies
    }

    /// Returns the mapping of the attributes and nested blocks of a file or block.
    pub fn evaluate_body(&mut self, block: Syntax<'f>) -> Node {
        let attributes = block.list_attributes().into_iter();
        let mut entries: Vec<Entry> = attributes.map(|(name, value)| (name.into(), self.evaluate(value))).collect();
        for nested_block in block.iter_blocks() {
            let (name, bodies) = match nested_block.list_labels()[..] {
                ["dynamic", name] => (name, self.expand_dynamic_block(nested_block, name).unwrap_or_default()),
                [name, ..] => (name, vec![self.evaluate_body(nested_block)]),
                [] => continue,
            };
            entries.extend(bodies.into_iter().map(|body| (name.into(), body)));
        }
        Node::from_entries(entries, block.location())
    }

    fn expand_dynamic_block(&mut self, block: Syntax<'f>, name: &'f str) -> Option<Vec<Node>> {
        let collection = self.evaluate(block.find_attribute("for_each")?);
        let name = block.find_attribute("iterator").map_or(name, Syntax::text);
        let bodies = self.evaluate_for_each(block.iter_blocks().next()?, name, list_iterators(&collection));
        Some(bodies.iter().map(|body| body.with_references(collection.iter_locations())).collect())
    }
}

/// Returns the value of `each` for each element of `collection`, or `None` if it is unknown.
fn list_iterators(collection: &Node) -> Option<Vec<Node>> {
    let is_set = collection.entries().is_empty();
    let to_iterator = |(key, value): (Node, Node)| {
        let key = if is_set { value.clone() } else { key };
        Node::from_entries([("key", key), ("value", value)], collection.location.clone())
    };
    Some(list_elements(collection)?.into_iter().map(to_iterator).collect())
}

fn list_count_iterators(count: &Node) -> Option<Vec<Node>> {
    let location: &Location = &count.location;
    let count = count.as_text()?.parse::<usize>().ok().filter(|count| *count <= MAX_COUNT)?;
    Some((0..count).map(|index| Node::from_text(&index.to_string(), location.clone()).nest_under("index")).collect())
}
