//! Lists what an `import`, a re-export or a `require` call needs to exist.

use crate::analysis::index::find_word;
use crate::analysis::index::imports::{Import, is_outside};
use crate::syntax::node::Node;

/// The comments that tell a tool to accept or skip an import.
const IGNORE_DIRECTIVES: &[&str] =
    &["@ts-ignore", "@ts-expect-error", "webpackIgnore", "@vite-ignore", "no-unresolved"];
/// Code inside these may not run, or may handle a failure.
const CONDITIONAL_KINDS: &[&str] =
    &["try_statement", "if_statement", "ternary_expression", "switch_statement", "binary_expression"];

pub fn parse_imports(node: Node<'_>) -> Vec<Import> {
    let imports = if node.kind() == "call_expression" { parse_call(node) } else { parse_statement(node) };
    let has_directive = |node: Node<'_>| IGNORE_DIRECTIVES.iter().any(|directive| node.get_text().contains(directive));
    let is_ignored = || {
        let statements = std::iter::once(node).chain(node.ancestors());
        let mut comments = statements.filter_map(Node::get_previous_sibling).filter(|sibling| sibling.is_comment());
        has_directive(node) || comments.any(has_directive) || !is_outside(node, &["ambient_declaration"])
    };
    imports.filter(|_| !is_ignored()).unwrap_or_default()
}

fn parse_statement(statement: Node<'_>) -> Option<Vec<Import>> {
    let source = statement.find_child("import_require_clause").unwrap_or(statement).get_field("source")?;
    let module = Import::new(source.get_unquoted_text(), source);

    let specifiers = statement.find_all(|node| node.has_kind(&["import_specifier", "export_specifier"]));
    let mut imports: Vec<_> =
        specifiers.iter().filter_map(|specifier| Some(module.with_name(specifier.get_field("name")?))).collect();
    if let Some(binding) = statement.find_child("import_clause").and_then(|clause| clause.find_child("identifier")) {
        imports.push(Import { name: Some("default".into()), ..module.with_name(binding) });
    }
    imports.insert(0, module);
    Some(imports)
}

fn parse_call(call: Node<'_>) -> Option<Vec<Import>> {
    let callee = call.get_field_text("function");
    if !matches!(callee, "require" | "import") {
        return None;
    }
    let source = call.get_field("arguments")?.get_first_child().filter(|argument| argument.kind() == "string")?;

    // A bundle passes its own `require` to each module.
    let is_handled = |ancestor: Node<'_>| {
        ancestor.has_kind(CONDITIONAL_KINDS)
            || ancestor.get_field_text("property") == "catch"
            || find_word(ancestor.get_field_text("parameters"), "require").next().is_some()
    };
    if call.ancestors().any(is_handled) {
        return None;
    }

    let module = Import::new(source.get_unquoted_text(), source);
    let pattern = call.parent()?.get_field("name").filter(|pattern| pattern.kind() == "object_pattern");
    let root = call.ancestors().last()?;
    // Destructuring a missing export gives `undefined`, which is harmless until it is used.
    let find_used_key = |entry: Node<'_>| {
        let key = entry.get_field("key").unwrap_or(entry);
        let binding = entry.get_field("value").unwrap_or(entry);
        let is_used = binding.is_leaf() && find_word(root.get_text(), binding.get_text()).nth(1).is_some();
        (key.is_leaf() && is_used).then(|| module.with_name(key))
    };
    let entries = pattern.filter(|_| callee == "require").map(Node::list_children).unwrap_or_default();
    Some(std::iter::once(module.clone()).chain(entries.into_iter().filter_map(find_used_key)).collect())
}
