//! The abstract values of a shell script.

use crate::analysis::document::node::format_placeholder;
use crate::analysis::document::{Location, Node};

const MAX_SOURCES: usize = 8;

/// The value of a word, or the output of a command.
#[derive(Clone, Default)]
pub struct Data {
    pub text: String,
    /// The downloads, decoders and request variables that contribute to it, as mappings with a `source` key.
    pub sources: Vec<Node>,
    /// The assignments that contribute to it.
    pub references: Vec<Location>,
}

impl Data {
    pub fn append(&mut self, other: Self) {
        self.text += &other.text;
        self.sources.extend(other.sources.into_iter().take(MAX_SOURCES.saturating_sub(self.sources.len())));
        self.references.extend(other.references.into_iter().take(MAX_SOURCES.saturating_sub(self.references.len())));
    }

    /// Returns the data with an unknown text.
    pub fn hide_text(self, name: &str) -> Self {
        Self { text: format_placeholder(name), ..self }
    }
}

pub fn join_words(words: &[Data]) -> Data {
    words.iter().cloned().fold(Data::default(), |mut joined, word| {
        joined.append(word);
        joined
    })
}

pub fn create_source(kind: &str, variable: &str, location: &Location) -> Node {
    let entries = [("source", kind), ("variable", variable)];
    Node::from_entries(entries.map(|(key, text)| (key, Node::from_text(text, location.clone()))), location.clone())
}
