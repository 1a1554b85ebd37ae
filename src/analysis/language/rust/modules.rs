//! Extracts the contents of a Rust module: imports, submodules, macros and items.

use std::sync::Arc;

use super::attributes::{Attributes, list_attributed_items};
use super::context::ItemContext;
use super::items::{parse_impl_block, parse_item};
use super::paths::normalize_path;
use crate::analysis::index::{Symbol, SymbolKind, SymbolReference, Visibility};
use crate::syntax::node::Node;

/// One name that a `use` declaration binds.
pub struct UseBinding<'t> {
    pub name: String,
    pub segments: Vec<String>,
    pub node: Node<'t>,
}

/// Adds the items in `block` to `module`, and its `use` bindings to `imports` too. `scope` holds the keys of the
/// enclosing inline modules.
pub fn add_items(module: &mut Symbol, block: Node<'_>, scope: &[String], imports: &mut Vec<Arc<Symbol>>) {
    for extension in collect_items(module, block, scope, imports) {
        module.add_member_with_key(format!("impl {}", extension.name), extension);
    }
}

/// Like [`add_items`], but returns the `impl` blocks, at any depth, whose type `module` does not declare.
fn collect_items(
    module: &mut Symbol,
    block: Node<'_>,
    scope: &[String],
    imports: &mut Vec<Arc<Symbol>>,
) -> Vec<Symbol> {
    let path = Arc::clone(&module.path);
    let mut extensions = Vec::new();

    for (node, attributes) in list_attributed_items(block) {
        match node.kind() {
            "use_declaration" => {
                for import in parse_use_declaration(node, &attributes, &path, scope) {
                    imports.push(Arc::new(import.clone()));
                    match import.name.as_str() {
                        "*" => module.bases.push(Arc::new(import)),
                        "_" => {}
                        _ => module.add_member(import),
                    }
                }
            }
            "mod_item" => {
                let (submodule, inner_extensions) = parse_submodule(node, &attributes, &path, scope, imports);
                extensions.extend(inner_extensions);
                module.add_member_with_key(format!("{}::", submodule.name), submodule);
            }
            "macro_definition" if attributes.has_attribute("macro_export") => {
                let name = node.get_field_text("name");
                let symbol = Symbol::new(name, SymbolKind::Macro, &path, node);
                module.add_member_with_key(
                    format!("{name}!"),
                    symbol.with_visibility(attributes.get_implicit_visibility()),
                );
            }
            "macro_invocation" | "expression_statement" => module.is_dynamic = true,
            "foreign_mod_item" => {
                if let Some(body) = node.get_field("body") {
                    add_items(module, body, scope, imports);
                }
            }
            "impl_item" => extensions.extend(parse_impl_block(node, &attributes, &path, scope)),
            _ => {
                extensions.extend(parse_nested_impl_blocks(node, &attributes, &path, scope));
                if let Some(item) = parse_item(node, &attributes, &ItemContext::new(&path, "")) {
                    module.add_member(item);
                }
            }
        }
    }

    // An `impl` block merges into its type if this module declares that type.
    let mut foreign_extensions = Vec::new();
    for mut extension in extensions {
        let member = module.members.get(&extension.name);
        if member.is_some_and(|member| member.kind.is_type()) {
            module.add_member(extension);
            continue;
        }
        // `use Type as Alias` renames the type.
        if let Some(target) = member.and_then(|member| member.target.as_ref()) {
            extension.name = target.get_name().into();
        }
        foreign_extensions.push(extension);
    }
    foreign_extensions
}

/// Parses the `impl` blocks in the body of a function or a constant such as `const _`, except those of its local types.
fn parse_nested_impl_blocks(item: Node<'_>, attributes: &Attributes, path: &Arc<str>, scope: &[String]) -> Vec<Symbol> {
    let body = item.get_field("value").or_else(|| item.get_field("body")).filter(|body| body.kind() == "block");
    let Some(body) = body.filter(|body| body.get_text().contains("impl")) else { return Vec::new() };

    let items = list_attributed_items(body);
    let is_local_type = |name: &str| items.iter().any(|(node, _)| node.get_field_text("name") == name);
    let blocks = items.iter().filter(|(node, _)| node.kind() == "impl_item");
    let extensions = blocks.filter_map(|(node, attributes)| parse_impl_block(*node, attributes, path, scope));
    restrict_test_extensions(extensions.filter(|extension| !is_local_type(&extension.name)).collect(), attributes)
}

/// If `attributes` limit the item around `extensions` to tests, keeps only their members, and makes those internal.
fn restrict_test_extensions(mut extensions: Vec<Symbol>, attributes: &Attributes) -> Vec<Symbol> {
    if attributes.has_attribute("test") || attributes.list_arguments("cfg") == ["test"] {
        for extension in &mut extensions {
            extension.bases.clear();
            extension.guarantees.clear();
            for member in extension.members.values_mut().map(Arc::make_mut) {
                member.visibility = member.visibility.min(Visibility::Internal);
            }
        }
    }
    extensions
}

/// Parses an inline module and its `impl` blocks for outer types, or returns an import of the file for `mod name;`.
fn parse_submodule(
    node: Node<'_>,
    attributes: &Attributes,
    path: &Arc<str>,
    scope: &[String],
    imports: &mut Vec<Arc<Symbol>>,
) -> (Symbol, Vec<Symbol>) {
    let name = node.get_field_text("name");
    let inner_scope = [scope, &[format!("{name}::")]].concat();

    let mut submodule = Symbol::new(name, SymbolKind::Module, path, node);
    let mut extensions = Vec::new();
    match node.get_field("body") {
        Some(body) => extensions = collect_items(&mut submodule, body, &inner_scope, imports),
        None if attributes.has_attribute("path") => submodule.is_dynamic = true,
        None => {
            let specifier = format!("./{}", inner_scope.concat().replace("::", "/"));
            submodule = Symbol::new_import(name, SymbolReference::from_module(&specifier, &[]), path, node);
        }
    }
    (submodule.with_visibility(attributes.get_visibility(node)), restrict_test_extensions(extensions, attributes))
}

fn parse_use_declaration(node: Node<'_>, attributes: &Attributes, path: &Arc<str>, scope: &[String]) -> Vec<Symbol> {
    let visibility = attributes.get_visibility(node);
    let create_import = |binding: UseBinding<'_>| {
        let target = normalize_path(scope, binding.segments);
        Symbol::new_import(&binding.name, target, path, binding.node).with_visibility(visibility)
    };
    list_use_bindings(node).into_iter().map(create_import).collect()
}

pub fn list_use_bindings(declaration: Node<'_>) -> Vec<UseBinding<'_>> {
    let mut bindings = Vec::new();
    if let Some(tree) = declaration.get_field("argument") {
        flatten_use_tree(tree, Vec::new(), &mut bindings);
    }
    bindings
}

/// Appends the names that `tree` binds to `bindings`. `segments` is the path of the enclosing trees.
fn flatten_use_tree<'t>(tree: Node<'t>, mut segments: Vec<String>, bindings: &mut Vec<UseBinding<'t>>) {
    match tree.kind() {
        "use_list" => {
            for subtree in tree.list_children() {
                flatten_use_tree(subtree, segments.clone(), bindings);
            }
        }
        "scoped_use_list" => {
            segments.extend(split_path(tree.get_field("path")));
            if let Some(list) = tree.get_field("list") {
                flatten_use_tree(list, segments, bindings);
            }
        }
        "use_wildcard" => {
            segments.extend(split_path(tree.get_first_child()));
            bindings.push(UseBinding { name: "*".into(), segments, node: tree });
        }
        kind => {
            segments.extend(split_path(if kind == "use_as_clause" { tree.get_field("path") } else { Some(tree) }));
            segments.pop_if(|segment| segment == "self");
            let alias = tree.get_field("alias").map(|alias| alias.get_text().to_owned());
            let name = alias.or_else(|| segments.last().cloned()).unwrap_or_default();
            bindings.push(UseBinding { name, segments, node: tree });
        }
    }
}

fn split_path(path: Option<Node<'_>>) -> impl Iterator<Item = String> {
    let segments = path.map_or("", Node::get_text).split("::").map(str::trim);
    segments.filter(|segment| !segment.is_empty()).map(str::to_owned)
}
