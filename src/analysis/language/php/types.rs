//! Union types, and the subtypes among PHP's own types.

use super::imports::get_unqualified_name;
use crate::analysis::index::{TypeChange, TypePosition};
use crate::syntax::node::Node;

/// Each entry is a type followed by its subtypes.
const BUILTIN_HIERARCHY: &[&str] = &[
    "bool true false",
    "float int",
    "iterable array Traversable Iterator Generator",
    "callable Closure",
    "self static",
    "Traversable Iterator IteratorAggregate Generator",
    "DateTimeInterface DateTime DateTimeImmutable",
    "Throwable Exception Error RuntimeException LogicException InvalidArgumentException",
];

/// Returns the alternatives of the type `node` without their namespaces, separated by `|` tokens.
pub fn tokenize_type(node: Option<Node<'_>>) -> Vec<String> {
    let text = node.map_or("", Node::get_text).replace('?', "null|");
    let alternatives = text.split('|').map(|name| get_unqualified_name(name.trim())).filter(|name| !name.is_empty());
    alternatives.flat_map(|name| ["|", name]).skip(1).map(str::to_owned).collect()
}

pub fn is_builtin_subtype(subtype: &str, supertype: &str) -> bool {
    let entries = BUILTIN_HIERARCHY.iter().filter_map(|entry| entry.strip_prefix(supertype)?.strip_prefix(' '));
    supertype == "mixed"
        || subtype == "never"
        || supertype == "object" && subtype.starts_with(char::is_uppercase)
        || entries.flat_map(|names| names.split(' ')).any(|name| name == subtype)
}

/// Returns true if a parameter accepts, or a result is, whatever it was before `change`.
pub fn is_compatible(change: &TypeChange<'_>) -> bool {
    let (source, target) = change.get_required_assignment();
    // `self` is a class whose name is not known here.
    let is_own_class = |name: &str| matches!(name, "self" | "static");
    let is_subtype = |subtype: &str, supertype: &str| {
        (change.is_named_subtype)(subtype, supertype)
            || is_own_class(subtype) && (is_own_class(supertype) || supertype.starts_with(char::is_uppercase))
            || is_own_class(supertype) && subtype.starts_with(char::is_uppercase)
    };

    change.position == TypePosition::Return && change.old_tokens == ["void"]
        || source.iter().step_by(2).all(|name| target.iter().step_by(2).any(|other| is_subtype(name, other)))
}
