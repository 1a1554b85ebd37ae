//! Detects code that expects a name to be missing or a call to fail.

use crate::syntax::node::Node;

/// Returns true if `node` catches, asserts or tests for a missing name or a failing call.
pub fn is_guard(node: Node<'_>) -> bool {
    (node.get_definition().is_existence_guard)(node)
}

pub fn has_marker_on_first_line(node: Node<'_>, markers: &[&str]) -> bool {
    let first_line = node.get_text().lines().next().unwrap_or_default();
    markers.iter().any(|marker| first_line.contains(marker))
}
