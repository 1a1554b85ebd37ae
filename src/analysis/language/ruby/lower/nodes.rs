//! Ruby's grammar puts the text of a heredoc after the line that opens it, as a child of any node.

use crate::syntax::node::Node;

/// Returns the children of `node`, without the texts of heredocs.
pub fn list_operands(node: Node<'_>) -> Vec<Node<'_>> {
    let mut children = node.list_children();
    children.retain(|child| child.kind() != "heredoc_body");
    children
}

/// Returns the text of the first heredoc that starts after the line of `opener`.
pub fn find_heredoc_body(opener: Node<'_>) -> Option<Node<'_>> {
    let root = opener.ancestors().last()?;
    let opener_end = opener.get_byte_range().end - root.get_byte_range().start;
    let line_end = opener_end + root.get_text().get(opener_end..)?.find('\n')?;
    let inner = root.find_covering_node(line_end + 1..line_end + 2)?;
    std::iter::once(inner).chain(inner.ancestors()).find(|node| node.kind() == "heredoc_body")
}
