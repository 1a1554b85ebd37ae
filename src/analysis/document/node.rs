//! The tree that every reader produces.

use std::sync::Arc;

/// YAML aliases and Terraform locals can expand exponentially, so readers bound the expanded tree.
pub(super) const MAX_SIZE: usize = 2_000_000;
const MAX_DEPTH: usize = 300;
const MAX_REFERENCES: usize = 8;
/// This many bytes of text count as one node.
const BYTES_PER_NODE: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: Arc<str>,
    pub line: u32,
}

impl Location {
    pub fn new(path: &str, line: u32) -> Self {
        Self { path: path.into(), line }
    }

    /// Returns the location that is `line_count` lines below this one.
    pub fn add_lines(&self, line_count: usize) -> Self {
        Self { path: Arc::clone(&self.path), line: self.line + line_count as u32 }
    }
}

pub type Entry = (Arc<str>, Node);

#[derive(Debug, Clone)]
pub enum Value {
    Null,
    /// A string, number or boolean. A part that a reader cannot evaluate has the form `${source}`.
    Scalar(Arc<str>),
    Sequence(Arc<[Node]>),
    /// A key may repeat, as Terraform blocks do.
    Mapping(Arc<[Entry]>),
}

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    /// Where the value is written.
    pub location: Location,
    /// The variable references and conditions through which the value takes effect.
    pub references: Vec<Location>,
    size: usize,
    depth: usize,
}

impl Node {
    pub fn new(value: Value, location: Location) -> Self {
        let mut node = Self { value, location, references: Vec::new(), size: 1, depth: 0 };
        let text_size = node.as_text().map_or(1, |text| 1 + text.len() / BYTES_PER_NODE);
        (node.size, node.depth) = node
            .iter_children()
            .fold((text_size, 0), |(size, depth), child| (size.saturating_add(child.size), depth.max(child.depth + 1)));
        node
    }

    pub fn from_text(text: &str, location: Location) -> Self {
        Self::new(Value::Scalar(text.into()), location)
    }

    /// Creates the placeholder for an expression whose value is unknown.
    pub fn from_unknown(source: &str, location: Location) -> Self {
        Self::from_text(&format_placeholder(source), location)
    }

    pub fn from_items(items: impl IntoIterator<Item = Node>, location: Location) -> Self {
        Self::new(Value::Sequence(items.into_iter().collect()), location)
    }

    pub fn from_entries<K: Into<Arc<str>>>(entries: impl IntoIterator<Item = (K, Node)>, location: Location) -> Self {
        Self::new(Value::Mapping(entries.into_iter().map(|(key, node)| (key.into(), node)).collect()), location)
    }

    /// Returns a mapping whose only entry is this node under `key`.
    pub fn nest_under(self, key: &str) -> Self {
        let location = self.location.clone();
        Self::from_entries([(key, self)], location)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Scalar(text) = &self.value { Some(text) } else { None }
    }

    /// Returns the text of a scalar that has no placeholder.
    pub fn as_known_text(&self) -> Option<&str> {
        self.as_text().filter(|text| !text.contains("${"))
    }

    pub fn is_unknown(&self) -> bool {
        self.as_text().is_some() && self.as_known_text().is_none()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn items(&self) -> &[Node] {
        if let Value::Sequence(items) = &self.value { items } else { &[] }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Value::Mapping(entries) = &self.value { entries } else { &[] }
    }

    pub fn iter_children(&self) -> impl Iterator<Item = &Node> {
        self.items().iter().chain(self.entries().iter().map(|(_, child)| child))
    }

    /// Returns the value of the last entry named `key`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|(name, _)| **name == *key).map(|(_, node)| node)
    }

    pub fn get_text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    /// Yields `location` and then `references`.
    pub fn iter_locations(&self) -> impl Iterator<Item = &Location> + Clone {
        std::iter::once(&self.location).chain(&self.references)
    }

    /// The number of nodes in the expanded tree.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn exceeds_limits(&self) -> bool {
        self.size > MAX_SIZE || self.depth > MAX_DEPTH
    }

    /// Returns a copy in which `convert` has replaced each child. It receives the key of an entry.
    pub fn map_children(&self, mut convert: impl FnMut(Option<&str>, &Node) -> Node) -> Self {
        let value = match &self.value {
            Value::Sequence(items) => Value::Sequence(items.iter().map(|item| convert(None, item)).collect()),
            Value::Mapping(entries) => {
                Value::Mapping(entries.iter().map(|(key, node)| (Arc::clone(key), convert(Some(key), node))).collect())
            }
            leaf => leaf.clone(),
        };
        Self { references: self.references.clone(), ..Self::new(value, self.location.clone()) }
    }

    /// Returns a copy in which every node also has `locations` as references.
    pub fn with_references<'l>(&self, locations: impl Iterator<Item = &'l Location> + Clone) -> Self {
        let mut node = self.map_children(|_, child| child.with_references(locations.clone()));
        for location in locations {
            if node.references.len() < MAX_REFERENCES && !node.iter_locations().any(|known| known == location) {
                node.references.push(location.clone());
            }
        }
        node
    }
}

/// Formats `source` as `${source}`, without the characters that would end a JSON string or the placeholder.
pub fn format_placeholder(source: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || "._-[]()".contains(*character);
    format!("${{{}}}", source.chars().filter(is_kept).take(120).collect::<String>())
}
