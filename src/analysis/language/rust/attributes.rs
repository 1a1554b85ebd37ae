//! The outer attributes of Rust items.

use crate::analysis::index::Visibility;
use crate::syntax::node::Node;

/// The attributes of one item, each without brackets and whitespace.
#[derive(Default)]
pub struct Attributes(Vec<String>);

impl Attributes {
    pub fn has_attribute(&self, name: &str) -> bool {
        let mut suffixes = self.0.iter().filter_map(|attribute| attribute.strip_prefix(name));
        suffixes.any(|suffix| suffix.is_empty() || suffix.starts_with(['(', '=']))
    }

    /// Returns the comma-separated arguments of every attribute called `name`.
    pub fn list_arguments(&self, name: &str) -> Vec<&str> {
        let lists =
            self.0.iter().filter_map(|attribute| attribute.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')'));
        lists.flat_map(|list| list.split(',')).filter(|argument| !argument.is_empty()).collect()
    }

    /// Returns the features in `#[target_feature(enable = "…")]`.
    pub fn iter_target_features(&self) -> impl Iterator<Item = &str> {
        let lists = self.0.iter().filter_map(|attribute| attribute.strip_prefix("target_feature(enable="));
        lists.flat_map(|list| list.split(',')).map(|feature| feature.trim_matches(['"', ')']))
    }

    /// Returns true if the item is outside the public API: `#[cfg(test)]`, or `#[doc(hidden)]` and not deprecated.
    pub fn is_hidden(&self) -> bool {
        self.list_arguments("doc").contains(&"hidden") && !self.has_attribute("deprecated")
            || self.list_arguments("cfg") == ["test"]
    }

    /// Returns the visibility of `item`, from its modifier and these attributes.
    pub fn get_visibility(&self, item: Node<'_>) -> Visibility {
        match item.find_child("visibility_modifier").map(Node::get_text) {
            Some("pub") => self.get_implicit_visibility(),
            Some(_) => Visibility::Internal,
            None => Visibility::Private,
        }
    }

    /// Returns the visibility of an item that is public unless it is hidden, such as an enum variant.
    pub fn get_implicit_visibility(&self) -> Visibility {
        if self.is_hidden() { Visibility::Internal } else { Visibility::Public }
    }
}

/// Returns each item in `block` with the attributes that precede it.
pub fn list_attributed_items(block: Node<'_>) -> Vec<(Node<'_>, Attributes)> {
    let mut items = Vec::new();
    let mut attributes = Attributes::default();

    for node in block.list_children() {
        if node.kind() == "attribute_item" {
            attributes
                .0
                .extend(node.get_first_child().map(|attribute| attribute.get_text().split_whitespace().collect()));
        } else {
            items.push((node, std::mem::take(&mut attributes)));
        }
    }
    items
}

/// Returns the attributed items in the `body` field of `node`.
pub fn list_body_items(node: Node<'_>) -> Vec<(Node<'_>, Attributes)> {
    node.get_field("body").map(list_attributed_items).unwrap_or_default()
}
