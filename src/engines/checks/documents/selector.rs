//! Paths of keys, such as `**.containers.securityContext`.

use serde::Deserialize;

use crate::analysis::document::{Node, Value};

#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct Selector {
    segments: Vec<Segment>,
}

enum Segment {
    /// `**`, which matches any number of keys.
    AnyDepth,
    /// Alternative key patterns, in lower case and without separators. `*` matches any text.
    Keys(Vec<String>),
}

fn normalize_key(key: &str) -> impl Iterator<Item = u8> + Clone {
    key.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
}

fn matches_key(pattern: &[u8], mut key: impl Iterator<Item = u8> + Clone) -> bool {
    for (index, expected) in pattern.iter().enumerate() {
        if *expected == b'*' {
            while !matches_key(&pattern[index + 1..], key.clone()) {
                if key.next().is_none() {
                    return false;
                }
            }
            return true;
        }
        if key.next() != Some(*expected) {
            return false;
        }
    }
    key.next().is_none()
}

impl Segment {
    fn matches(&self, key: &str) -> bool {
        match self {
            Self::AnyDepth => true,
            Self::Keys(patterns) => patterns.iter().any(|pattern| matches_key(pattern.as_bytes(), normalize_key(key))),
        }
    }
}

impl From<String> for Selector {
    fn from(path: String) -> Self {
        Self::parse(&path)
    }
}

impl Selector {
    /// An empty `path` selects the node that it is applied to.
    pub fn parse(path: &str) -> Self {
        let parse_segment = |segment: &str| match segment {
            "**" => Segment::AnyDepth,
            keys => Segment::Keys(
                keys.split('|').map(|key| key.trim().to_ascii_lowercase().replace(['_', '-'], "")).collect(),
            ),
        };
        Self { segments: path.split('.').filter(|segment| !segment.is_empty()).map(parse_segment).collect() }
    }

    /// Returns the nodes at this path below `root`. A sequence stands for each of its items, and null for none.
    pub fn select_nodes<'n>(&self, root: &'n Node) -> Vec<&'n Node> {
        let mut nodes = Vec::new();
        self.visit_nodes(root, &mut |node, _| nodes.push(node));
        nodes
    }

    /// Like [`Self::select_nodes`], but also passes the keys, and the `name` of each item, that lead to the node.
    pub fn visit_nodes<'n>(&self, root: &'n Node, visit: &mut dyn FnMut(&'n Node, &[&'n str])) {
        visit_matches(root, &self.segments, &mut Vec::new(), visit);
    }
}

fn visit_matches<'n>(
    node: &'n Node,
    segments: &[Segment],
    keys: &mut Vec<&'n str>,
    visit: &mut dyn FnMut(&'n Node, &[&'n str]),
) {
    match (&node.value, segments) {
        (Value::Null, _) => {}
        (Value::Sequence(items), _) => {
            for item in items.iter() {
                keys.push(item.get_text("name").unwrap_or_default());
                visit_matches(item, segments, keys, visit);
                keys.pop();
            }
        }
        (_, []) => visit(node, keys),
        (_, [segment, rest @ ..]) => {
            let is_any_depth = matches!(segment, Segment::AnyDepth);
            if is_any_depth {
                visit_matches(node, rest, keys, visit);
            }
            for (key, child) in node.entries().iter().filter(|(key, _)| segment.matches(key)) {
                keys.push(key);
                visit_matches(child, if is_any_depth { segments } else { rest }, keys, visit);
                keys.pop();
            }
        }
    }
}
