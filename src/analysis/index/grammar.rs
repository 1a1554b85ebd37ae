//! The tree-sitter node kinds and the scoping rules of a language.

use crate::syntax::node::Node;

/// The node kinds and names that are needed to find the usages of a symbol.
pub struct GrammarProfile {
    /// For `a.b`: the node kind, the field of `a` and the field of `b`. Empty fields mean the first and last child.
    pub member_accesses: &'static [(&'static str, &'static str, &'static str)],
    /// The node kind of a call and the field of its callee. The field is empty if the call node holds the name.
    pub calls: &'static [(&'static str, &'static str)],
    /// The node kind of an expression that creates an instance, and the field of its type. An empty field
    /// means the first child.
    pub instantiations: &'static [(&'static str, &'static str)],
    pub function_kinds: &'static [&'static str],
    /// Declarations inside which their own members are in scope or accessible through `self`.
    pub container_kinds: &'static [&'static str],
    /// The node kind that binds a name, and the field of the name. An empty field means every child.
    pub bindings: &'static [(&'static str, &'static str)],
    /// Names that need no declaration, separated by whitespace.
    pub predeclared_names: &'static str,
    /// Members that any type may have without declaring them, separated by whitespace.
    pub universal_members: &'static str,
    /// True if the members of enclosing types and modules are in scope unqualified.
    pub has_nested_scopes: bool,
    /// True if a compiler checks members against declared types, so no subclass or other file can supply one.
    pub is_compiled: bool,
}

impl GrammarProfile {
    pub fn is_predeclared(&self, name: &str) -> bool {
        contains_word(self.predeclared_names, name)
    }

    pub fn is_universal_member(&self, name: &str) -> bool {
        contains_word(self.universal_members, name)
    }

    /// Returns the segments of `a.b.c`, or of the head of a type such as `*a.B<C>`. Other expressions give `None`.
    pub fn parse_qualified_name(&self, node: Node<'_>) -> Option<Vec<String>> {
        if node.is_name() || node.has_kind(node.get_kinds().path_keywords) {
            return Some(vec![node.get_text().into()]);
        }
        if node.has_kind(node.get_kinds().dotted_types) {
            let segments = node.list_children().into_iter().filter(|child| child.is_name());
            return Some(segments.map(|segment| segment.get_text().into()).collect());
        }
        if node.has_kind(node.get_kinds().type_wrappers) {
            return self.parse_qualified_name(node.get_field("type").or_else(|| node.get_first_child())?);
        }

        let (object, member) = self.split_member_access(node)?;
        let mut segments = self.parse_qualified_name(object)?;
        segments.push(member.get_text().into());
        Some(segments)
    }

    /// Returns the object `a` and the member `b` if `node` is `a.b`.
    pub fn split_member_access<'t>(&self, node: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
        match self.member_accesses.iter().find(|(kind, ..)| *kind == node.kind())? {
            (_, "", _) => Some((node.get_first_child()?, node.list_children().pop()?)),
            (_, object_field, member_field) => Some((node.get_field(object_field)?, node.get_field(member_field)?)),
        }
    }
}

/// Returns true if the whitespace-separated `word_list` contains `word`.
pub fn contains_word(word_list: &str, word: &str) -> bool {
    word_list.split_whitespace().any(|entry| entry == word)
}
