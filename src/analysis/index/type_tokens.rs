//! Types as normalized token lists.

use crate::syntax::node::Node;

/// Returns the tokens of the type `node`, without qualifiers and parameter names.
///
/// A name in `type_parameters` becomes `#` and its 1-based index, so renaming a type parameter changes no token.
pub fn tokenize_type(node: Option<Node<'_>>, type_parameters: &[&str]) -> Vec<String> {
    let Some(node) = node else { return Vec::new() };
    let kinds = node.get_kinds();
    let mut tokens = Vec::new();
    let mut parameter_names = Vec::new();
    node.walk_subtree(|descendant| {
        if descendant.has_kind(kinds.function_type_parameters) {
            parameter_names.extend(descendant.list_field_nodes("name"));
        }
        if descendant.has_kind(kinds.type_decorations)
            || descendant.is_comment()
            || parameter_names.contains(&descendant)
        {
            return false;
        }

        let leaf = if descendant.has_kind(kinds.qualified_types) {
            descendant.list_children().pop()
        } else {
            descendant.is_leaf().then_some(descendant)
        };
        let Some(leaf) = leaf else { return true };
        tokens.push(match type_parameters.iter().rposition(|name| *name == leaf.get_text()) {
            Some(index) => format!("#{}", index + 1),
            None => leaf.get_text().to_owned(),
        });
        false
    });
    tokens
}

/// Joins `tokens` with conventional spacing, for messages.
pub fn format_type(tokens: &[String]) -> String {
    let is_word_character = |character: char| character.is_alphanumeric() || matches!(character, '_' | '#');

    let mut text = String::new();
    for token in tokens {
        let follows_word = text.ends_with(is_word_character) || text.ends_with("<?");
        if follows_word && token.starts_with(is_word_character) || text.ends_with([',', '|']) || token == "|" {
            text.push(' ');
        }
        text.push_str(token);
    }
    text
}
