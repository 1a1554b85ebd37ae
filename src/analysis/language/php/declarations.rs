//! Extracts PHP's functions, constants and types, with their members.

use std::sync::Arc;

use super::imports::{get_unqualified_name, list_base_names, list_file_statements, list_use_clauses};
use super::resolution::split_namespace;
use super::types::tokenize_type;
use crate::analysis::index::{
    CONSTRUCTOR, FileSymbols, Parameter, ParameterKind, Signature, Symbol, SymbolKind, SymbolProperty, SymbolReference,
    Visibility,
};
use crate::paths::get_stem;
use crate::syntax::node::Node;

const MAGIC_METHOD_KEYS: &[&str] = &["__call()", "__callstatic()", "__get()"];

/// The names of functions ignore case.
pub fn build_function_key(name: &str) -> String {
    format!("{}()", name.to_ascii_lowercase())
}

pub fn extract_symbols(path: &Arc<str>, root: Node<'_>) -> FileSymbols {
    let mut module = Symbol::new(get_stem(path), SymbolKind::Module, path, root);
    for statement in list_file_statements(root) {
        add_declaration(&mut module, statement);
    }

    let mut file = FileSymbols { module: Arc::new(module), ..FileSymbols::default() };
    for clause in list_use_clauses(root) {
        let build_key = |name: &str| if clause.is_function { build_function_key(name) } else { name.to_owned() };
        let key = build_key(clause.imported_name);
        let specifier = format!("{}.{key}", split_namespace(&clause.specifier).0);
        let target = SymbolReference::from_module(specifier.trim_start_matches('.'), &[&key]);
        // An import loads nothing, so only its uses can break, and `file.imports` omits it.
        let import = Symbol::new_import(clause.local_name, target, path, clause.node);
        file.locals.insert(build_key(clause.local_name), Arc::new(import));
    }
    file
}

fn add_declaration(module: &mut Symbol, node: Node<'_>) {
    match node.kind() {
        "function_definition" => {
            let function = parse_function(node, &module.path);
            module.add_member_with_key(build_function_key(&function.name), function);
        }
        "const_declaration" => add_constants(module, node),
        // A conditional declaration, as in a polyfill.
        "if_statement" | "else_clause" | "else_if_clause" | "compound_statement" | "colon_block" => {
            node.list_children().into_iter().for_each(|child| add_declaration(module, child));
        }
        _ if node.has_kind(node.get_kinds().named_types) => module.add_member(parse_type(node, &module.path)),
        _ => {}
    }
}

/// Returns true if the documentation comment of `declaration` has `tag`.
pub fn has_doc_tag(declaration: Node<'_>, tag: &str) -> bool {
    let comment = declaration.get_previous_sibling().filter(|sibling| sibling.is_comment());
    comment.is_some_and(|comment| comment.get_text().split_whitespace().any(|word| word == tag))
}

/// Returns the visibility for reading. `private(set)` restricts only writing.
pub fn parse_visibility(declaration: Node<'_>) -> Visibility {
    let modifiers = declaration.list_children().into_iter().filter(|child| child.kind() == "visibility_modifier");
    let parse_modifier = |modifier: Node<'_>| match modifier.get_text() {
        "private" => Some(Visibility::Private),
        "protected" => Some(Visibility::Protected),
        _ => None,
    };
    modifiers.filter_map(parse_modifier).min().unwrap_or_default()
}

fn create_symbol(name: &str, kind: SymbolKind, declaration: Node<'_>, path: &Arc<str>) -> Symbol {
    let max_visibility = if has_doc_tag(declaration, "@internal") { Visibility::Internal } else { Visibility::Public };
    Symbol::new(name, kind, path, declaration).with_visibility(parse_visibility(declaration).min(max_visibility))
}

fn parse_type(node: Node<'_>, path: &Arc<str>) -> Symbol {
    let kind = match node.kind() {
        "interface_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        _ => SymbolKind::Class,
    };
    let is_final = node.has_child("final_modifier") || kind == SymbolKind::Enum || has_doc_tag(node, "@final");

    let mut symbol = create_symbol(node.get_field_text("name"), kind, node, path);
    symbol.is_exhaustive = kind == SymbolKind::Interface || node.has_child("abstract_modifier");
    symbol.add_guarantee_if(!is_final, SymbolProperty::Subclassable);
    symbol.add_restriction_if(node.has_child("abstract_modifier"), SymbolProperty::Abstract);
    for base in list_base_names(node) {
        symbol.add_base(parse_class_reference(base.get_text()), base);
    }
    for member in node.list_field_children("body") {
        add_member(&mut symbol, member, node);
    }

    let has_magic_members = MAGIC_METHOD_KEYS.iter().any(|key| symbol.members.contains_key(*key));
    // `use A { b as c; }` adds a method under another name.
    let has_aliases = node.list_field_children("body").iter().any(|member| member.has_child("use_list"));
    symbol.is_dynamic = has_magic_members || has_aliases;
    for member in symbol.members.values_mut().filter(|member| is_final && member.visibility == Visibility::Protected) {
        Arc::make_mut(member).visibility = Visibility::Internal;
    }
    symbol
}

fn parse_class_reference(name: &str) -> SymbolReference {
    let specifier = match name.strip_prefix('\\') {
        Some(absolute_name) => absolute_name.to_owned(),
        None if name.contains('\\') => format!("\\{name}"),
        None => return SymbolReference::from_scope(&[], vec![name.into()]),
    };
    SymbolReference::from_module(&specifier.replace('\\', "."), &[get_unqualified_name(name)])
}

fn add_member(owner: &mut Symbol, node: Node<'_>, declaration: Node<'_>) {
    match node.kind() {
        "method_declaration" => add_method(owner, node, declaration),
        "const_declaration" => add_constants(owner, node),
        "enum_case" => {
            owner.add_member(create_symbol(node.get_field_text("name"), SymbolKind::Variant, node, &owner.path))
        }
        "property_declaration" => {
            for element in node.list_children().into_iter().filter(|child| child.kind() == "property_element") {
                add_property(owner, node, element);
            }
        }
        _ => {}
    }
}

fn add_method(owner: &mut Symbol, node: Node<'_>, declaration: Node<'_>) {
    let mut method = parse_function(node, &owner.path);
    method.is_required = node.get_field("body").is_none();
    method.is_overridable = declaration.kind() == "trait_declaration";
    method.add_guarantee_if(node.has_child("static_modifier"), SymbolProperty::Static);
    method.add_restriction_if(node.has_child("final_modifier"), SymbolProperty::Final);

    let is_constructor = method.name == "__construct";
    let key = if is_constructor { CONSTRUCTOR.into() } else { build_function_key(&method.name) };
    if is_constructor {
        method.name.clone_from(&owner.name);
    }
    owner.add_member_with_key(key, method);
    for parameter in node.list_field_children("parameters") {
        if parameter.kind() == "property_promotion_parameter" {
            add_property(owner, parameter, parameter);
        }
    }
}

fn add_property(owner: &mut Symbol, declaration: Node<'_>, element: Node<'_>) {
    let name = element.get_field_text("name").trim_start_matches(['&', '$']);
    let mut property = create_symbol(name, SymbolKind::Field, declaration, &owner.path);
    property.type_tokens = tokenize_type(declaration.get_field("type"));
    property.is_computed = declaration.has_child("property_hook_list");
    property.add_invariant_if(declaration.has_child("static_modifier"), SymbolProperty::Static);
    owner.add_member(property);
}

fn add_constants(owner: &mut Symbol, declaration: Node<'_>) {
    let elements = declaration.list_children().into_iter().filter(|child| child.kind() == "const_element");
    for name in elements.filter_map(Node::get_first_child) {
        owner.add_member(create_symbol(name.get_text(), SymbolKind::Constant, declaration, &owner.path));
    }
}

fn parse_function(node: Node<'_>, path: &Arc<str>) -> Symbol {
    let mut parameters: Vec<_> = node.list_field_children("parameters").into_iter().map(parse_parameter).collect();
    // Every function accepts more arguments than it declares.
    if !parameters.iter().any(|parameter| parameter.kind.is_variadic()) {
        parameters.push(Parameter::new("", ParameterKind::Variadic));
    } else {
        parameters.push(Parameter::new("named arguments", ParameterKind::VariadicKeyword));
    }

    let mut function = create_symbol(node.get_field_text("name"), SymbolKind::Function, node, path);
    let return_type = tokenize_type(node.get_field("return_type"));
    function.signatures.push(Signature { parameters, return_type, ..Signature::default() });
    function
}

fn parse_parameter(node: Node<'_>) -> Parameter {
    let is_variadic = node.kind() == "variadic_parameter";
    let kind = if is_variadic { ParameterKind::Variadic } else { ParameterKind::PositionalOrKeyword };
    Parameter {
        is_optional: is_variadic || node.get_field("default_value").is_some(),
        type_tokens: tokenize_type(node.get_field("type")),
        ..Parameter::new(node.get_field_text("name").trim_start_matches(['&', '$']), kind)
    }
}
