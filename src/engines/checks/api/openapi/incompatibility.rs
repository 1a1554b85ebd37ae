//! The result of comparing two descriptions.

use super::document::ApiNode;

/// One change that breaks clients.
pub struct Incompatibility<'d> {
    /// A code for the kind of change, or the schema keyword that changed. Equal kinds are reported together.
    pub kind: &'static str,
    /// The affected node on base and on head. Either may be missing, or both may be the same node.
    pub nodes: [ApiNode<'d>; 2],
    pub message: String,
    /// True if most clients tolerate the change, which makes it a note.
    pub is_minor: bool,
}

impl<'d> Incompatibility<'d> {
    pub fn new(kind: &'static str, nodes: [&ApiNode<'d>; 2], message: String, is_minor: bool) -> Self {
        Self { kind, nodes: nodes.map(ApiNode::clone), message, is_minor }
    }
}
