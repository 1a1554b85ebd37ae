//! Extracts Python imports and decides which of them are re-exports.

use std::sync::Arc;

use super::declarations::infer_visibility;
use crate::analysis::index::{FileSymbols, Symbol, SymbolReference, Visibility, is_guard};
use crate::syntax::node::Node;

/// Adds the top-level imports in `root` to `module`, and those inside functions and classes to `file.locals`.
pub fn add_imports(module: &mut Symbol, file: &mut FileSymbols, root: Node<'_>, is_package: bool) {
    let mut nested_imports = Symbol::default();

    for statement in
        root.find_all_containing("import", |node| node.has_kind(&["import_statement", "import_from_statement"]))
    {
        let ancestors: Vec<_> = statement.ancestors().collect();
        let is_nested = ancestors.iter().any(|node| node.has_kind(&["function_definition", "class_definition"]));
        let is_type_only = ancestors.iter().any(|node| node.get_field_text("condition").contains("TYPE_CHECKING"));
        let is_optional = ancestors.iter().copied().any(is_guard);
        let source_module = statement.get_field("module_name").map(Node::get_text);

        for node in statement.list_field_nodes("name").into_iter().chain(statement.find_child("wildcard_import")) {
            let mut import = parse_import(node, source_module, &module.path, is_package);
            if !is_optional {
                file.imports.push(Arc::new(import.clone()));
            }
            if is_type_only && !is_package {
                import.visibility = Visibility::Private;
            }

            if import.name == "*" {
                module.bases.push(Arc::new(import));
            } else if is_nested {
                nested_imports.add_member(import);
            } else {
                module.add_member(import);
            }
        }
    }

    // A name is ambiguous if a nested import and the top level bind it to different targets.
    for (name, import) in nested_imports.members {
        let is_ambiguous = module.members.get(&name).is_some_and(|global| global.target != import.target);
        file.locals.insert(name, if is_ambiguous { Arc::default() } else { import });
    }
}

/// Parses one imported name. `source_module` is `module` in `from module import name`.
fn parse_import(node: Node<'_>, source_module: Option<&str>, path: &Arc<str>, is_package: bool) -> Symbol {
    let name = node.get_field("name").unwrap_or(node).get_text();
    let alias = node.get_field("alias").map(Node::get_text);
    let root_name = name.split('.').next().unwrap_or(name);
    let target = match source_module {
        Some(module) if name == "*" => SymbolReference::from_module(module, &[]),
        Some(".") if is_package => SymbolReference::from_module(&format!(".{name}"), &[]),
        Some(module) => SymbolReference::from_module(module, &[name]),
        None if alias.is_some() => SymbolReference::from_module(name, &[]),
        None => SymbolReference::from_module(root_name, &[]),
    };

    let is_first_party = |module: &str| {
        module.starts_with('.') || path.split('/').any(|component| module.split('.').next() == Some(component))
    };
    let is_reexport = alias == Some(name) || (is_package || name == "*") && source_module.is_some_and(is_first_party);
    let bound_name = alias.unwrap_or(root_name);
    let visibility = if is_reexport { infer_visibility(bound_name) } else { Visibility::Private };
    Symbol::new_import(bound_name, target, path, node).with_visibility(visibility)
}
