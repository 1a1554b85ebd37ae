//! The `Self` type and the type parameters that are in scope for a Rust item.

use std::sync::Arc;

use crate::analysis::index::type_tokens::tokenize_type;
use crate::syntax::node::Node;

#[derive(Clone)]
pub struct ItemContext<'a> {
    pub path: &'a Arc<str>,
    /// The type that `Self` refers to. It is empty in a trait and at module level.
    pub self_type: &'a str,
    pub is_trait_body: bool,
    type_parameter_names: Vec<&'a str>,
}

impl<'a> ItemContext<'a> {
    pub fn new(path: &'a Arc<str>, self_type: &'a str) -> Self {
        Self { path, self_type, is_trait_body: false, type_parameter_names: Vec::new() }
    }

    /// Returns a copy in which the type parameters of `item` are also in scope.
    pub fn with_type_parameters(&self, item: Node<'a>) -> Self {
        let declarations =
            item.list_field_children("type_parameters").into_iter().filter(|node| node.kind() != "lifetime_parameter");

        let mut context = self.clone();
        context.type_parameter_names.extend(declarations.map(|declaration| declaration.get_field_text("name")));
        context
    }

    /// Returns the tokens of the type `node`, without lifetimes and with `self_type` substituted for `Self`.
    pub fn normalize_type(&self, node: Option<Node<'_>>) -> Vec<String> {
        let tokens = tokenize_type(node, &self.type_parameter_names);

        // Removing lifetimes leaves stray commas and empty argument lists.
        let mut text = format!(" {} ", tokens.join(" ")).replace("< ,", "<").replace(", >", ">").replace("< >", "");
        if !self.self_type.is_empty() {
            text = text.replace(" Self ", &format!(" {} ", self.self_type));
        }
        text.split_whitespace().map(str::to_owned).collect()
    }
}
