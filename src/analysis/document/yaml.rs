//! Parses YAML into nodes, with aliases and merge keys expanded.

use rustc_hash::FxHashMap;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::SyntaxError;
use super::node::{Entry, Location, Node, Value};

/// A sequence or mapping whose end has not been reached. The children of a mapping alternate between key and value.
struct OpenCollection {
    children: Vec<Node>,
    anchor_id: usize,
    location: Location,
}

/// Returns the root of each document in `text`, whose first line is at `origin`.
pub fn parse_stream(text: &str, origin: &Location) -> Result<Vec<Node>, SyntaxError> {
    let mut roots = Vec::new();
    let mut stack: Vec<OpenCollection> = Vec::new();
    let mut anchors: FxHashMap<usize, Node> = FxHashMap::default();
    let mut total_size = 0;

    for result in Parser::new_from_str(text) {
        let (event, span) = result.map_err(|error| SyntaxError::new(error.marker().line() as u32, error.info()))?;
        let location = origin.add_lines(span.start.line().saturating_sub(1));
        let (node, anchor_id) = match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                stack.push(OpenCollection { children: Vec::new(), anchor_id, location });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(OpenCollection { children, anchor_id, location }) = stack.pop() else { continue };
                match event {
                    Event::SequenceEnd { .. } => (Node::from_items(children, location), anchor_id),
                    _ => (Node::from_entries(pair_entries(children), location), anchor_id),
                }
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let node = match &*value {
                    // A custom tag, such as `!Ref`, is a function call.
                    _ if tag.is_some_and(|tag| tag.is_custom()) => Node::from_unknown(&value, location),
                    "" | "~" | "null" if matches!(style, ScalarStyle::Plain { .. }) => Node::new(Value::Null, location),
                    text => Node::from_text(text, location),
                };
                (node, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                (anchors.get(&anchor_id).cloned().unwrap_or_else(|| Node::new(Value::Null, location)), 0)
            }
            _ => continue,
        };

        if stack.is_empty() {
            total_size += node.size();
        }
        if node.exceeds_limits() || total_size > super::node::MAX_SIZE {
            return Err(SyntaxError::from_exceeded_limit());
        }
        if anchor_id != 0 {
            anchors.insert(anchor_id, node.clone());
        }
        stack.last_mut().map_or(&mut roots, |parent| &mut parent.children).push(node);
    }
    Ok(roots)
}

fn pair_entries(children: Vec<Node>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::with_capacity(children.len() / 2);
    let mut merged_mappings = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
        let Value::Scalar(name) = key.value else { continue };
        if &*name == "<<" {
            merged_mappings.extend_from_slice(value.items());
            merged_mappings.push(value);
            continue;
        }
        if value.as_text().is_none() {
            value.location = key.location;
        }
        entries.push((name, value));
    }

    if !merged_mappings.is_empty() {
        let mut names: rustc_hash::FxHashSet<_> = entries.iter().map(|(name, _)| name.clone()).collect();
        let inherited_entries = merged_mappings.iter().flat_map(Node::entries);
        entries.extend(inherited_entries.filter(|(name, _)| names.insert(name.clone())).cloned());
    }
    entries
}
