//! Converts JavaScript and TypeScript declarations and values to symbols.

use std::sync::Arc;

use super::functions::{parse_function, tokenize_annotation};
use super::grammar::GRAMMAR;
use crate::analysis::index::{
    CONSTRUCTOR, Symbol, SymbolKind, SymbolProperty, SymbolReference, TypeParameter, Visibility,
};
use crate::syntax::node::Node;

/// Returns the visibility that a leading `#` or `_` gives `name`.
pub fn infer_visibility(name: &str) -> Visibility {
    match name.chars().next() {
        Some('#') => Visibility::Private,
        Some('_') => Visibility::Internal,
        _ => Visibility::Public,
    }
}

/// Returns the specifier if `node` is `require("specifier")`.
pub fn get_required_module(node: Node<'_>) -> Option<&str> {
    let argument = node.get_field("arguments")?.get_first_child().filter(|argument| argument.kind() == "string")?;
    (node.get_field_text("function") == "require").then(|| argument.get_unquoted_text())
}

pub fn parse_declaration(node: Node<'_>, path: &Arc<str>) -> Option<Symbol> {
    let node = node.find_child("internal_module").unwrap_or(node);
    let name = node.get_field("name")?.get_text();
    let mut symbol = match node.kind() {
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            return Some(parse_function(name, node, path));
        }
        "class_declaration" | "abstract_class_declaration" => parse_container(name, SymbolKind::Class, node, path),
        "interface_declaration" => parse_container(name, SymbolKind::Interface, node, path),
        "enum_declaration" => parse_container(name, SymbolKind::Enum, node, path),
        "type_alias_declaration" => parse_type_alias(name, node, path)?,
        "internal_module" => parse_namespace(name, node, path),
        _ => return None,
    };

    for declaration in node.list_field_children("type_parameters") {
        let has_default = declaration.get_field("value").is_some();
        symbol.type_parameters.push(TypeParameter { has_default, ..TypeParameter::default() });
    }
    Some(symbol)
}

fn parse_type_alias(name: &str, node: Node<'_>, path: &Arc<str>) -> Option<Symbol> {
    let aliased_type = node.get_field("value")?;
    let mut alias = Symbol::new(name, SymbolKind::Alias, path, node);

    if aliased_type.kind() == "object_type" {
        add_members(&mut alias, aliased_type.list_children());
    } else {
        alias.is_dynamic = true;
        alias.type_tokens = tokenize_annotation(Some(aliased_type));
    }
    Some(alias)
}

fn parse_namespace(name: &str, node: Node<'_>, path: &Arc<str>) -> Symbol {
    let mut namespace = Symbol { is_dynamic: true, ..Symbol::new(name, SymbolKind::Module, path, node) };
    let exports =
        node.list_field_children("body").into_iter().filter_map(|statement| statement.get_field("declaration"));

    for member in exports.filter_map(|declaration| parse_declaration(declaration, path)) {
        namespace.add_member(member);
    }
    namespace
}

/// Returns the symbol that results from binding the expression `node` to `name`.
pub fn parse_value(name: &str, node: Node<'_>, path: &Arc<str>) -> Symbol {
    if node.has_kind(GRAMMAR.function_kinds) {
        let mut function = parse_function(name, node, path);
        // A type annotation on the variable overrides the function's own parameters.
        if node.parent().is_some_and(|parent| parent.get_field("type").is_some()) {
            function.is_dynamic = true;
            function.signatures.clear();
        }
        return function;
    }
    if let Some(specifier) = get_required_module(node) {
        return Symbol::new_import(name, SymbolReference::from_module(specifier, &[]), path, node);
    }
    if let Some(specifier) = node.get_field("object").and_then(get_required_module) {
        let target = SymbolReference::from_module(specifier, &[node.get_field_text("property")]);
        return Symbol::new_import(name, target, path, node);
    }

    match node.kind() {
        "class" => parse_container(name, SymbolKind::Class, node, path),
        "object" => {
            let mut object = Symbol::new(name, SymbolKind::Unknown, path, node);
            add_members(&mut object, node.list_children());
            object
        }
        "string" | "number" | "true" | "false" => Symbol::new(name, SymbolKind::Constant, path, node),
        _ => match GRAMMAR.parse_qualified_name(node) {
            Some(segments) => Symbol::new_import(name, SymbolReference::from_scope(&[], segments), path, node),
            None => Symbol { is_computed: true, ..Symbol::new(name, SymbolKind::Unknown, path, node) },
        },
    }
}

/// Parses a class, an interface or an enum.
fn parse_container(name: &str, kind: SymbolKind, node: Node<'_>, path: &Arc<str>) -> Symbol {
    let mut container = Symbol::new(name, kind, path, node);
    container.is_exhaustive = true;
    container.is_dynamic = node.has_child("decorator");
    container.add_restriction_if(node.kind() == "abstract_class_declaration", SymbolProperty::Abstract);

    let heritage = node.find_child("class_heritage").or(node.find_child("extends_type_clause"));
    for base in heritage.into_iter().flat_map(Node::list_children).filter(|base| base.kind() != "implements_clause") {
        let segments = GRAMMAR.parse_qualified_name(base.get_field("value").unwrap_or(base)).unwrap_or_default();
        container.add_base(SymbolReference::from_scope(&[], segments), base);
    }

    add_members(&mut container, node.list_field_children("body"));
    if kind == SymbolKind::Class {
        add_implicit_fields(&mut container, node);
        container.is_dynamic |= node.get_text().contains("Object.assign(this") || node.get_text().contains("this[");
    }
    container
}

/// Adds the fields that are created by `this.name = …` or by a parameter property.
fn add_implicit_fields(class: &mut Symbol, class_node: Node<'_>) {
    let assignments = class_node
        .find_all(|node| node.kind() == "assignment_expression" && node.get_field_text("left").starts_with("this."));
    let parameter_properties = class_node.find_all(|node| {
        node.kind().ends_with("_parameter") && (node.has_child("accessibility_modifier") || node.has_child("readonly"))
    });

    let assigned_names =
        assignments.iter().filter_map(|assignment| assignment.get_field("left")?.get_field("property"));
    let parameter_names = parameter_properties.iter().filter_map(|parameter| parameter.get_field("pattern"));
    for name in assigned_names.chain(parameter_names) {
        if !class.members.contains_key(name.get_text()) {
            let field = Symbol::new(name.get_text(), SymbolKind::Unknown, &class.path, name);
            class.add_member(field.with_visibility(Visibility::Internal));
        }
    }
}

fn add_members(owner: &mut Symbol, nodes: Vec<Node<'_>>) {
    for node in nodes {
        let key = node
            .get_field("name")
            .or(node.get_field("property"))
            .or(node.get_field("key"))
            .or(node.is_name().then_some(node));
        match key {
            Some(key) if key.kind() == "computed_property_name" => owner.is_dynamic = true,
            Some(key) => {
                let member = parse_member(owner, node, key);
                let member_key = if member.name == "constructor" { CONSTRUCTOR } else { &member.name };
                owner.add_member_with_key(member_key.to_owned(), member);
            }
            None => owner.is_dynamic |= node.has_kind(&["spread_element", "index_signature"]),
        }
    }
}

/// Parses `node`, the member of `owner` whose name is the node `key`.
fn parse_member(owner: &Symbol, node: Node<'_>, key: Node<'_>) -> Symbol {
    let name = key.get_unquoted_text();
    let path = &owner.path;
    let is_accessor = node.has_child("get") || node.has_child("set");

    let mut member = match node.get_field("value") {
        _ if owner.kind == SymbolKind::Enum => Symbol::new(name, SymbolKind::Variant, path, node),
        _ if is_accessor => Symbol::new(name, SymbolKind::Unknown, path, node),
        _ if node.get_field("parameters").is_some() => parse_function(name, node, path),
        Some(value) if node.kind() == "pair" || value.has_kind(GRAMMAR.function_kinds) => {
            parse_value(name, value, path)
        }
        _ if node.kind() == "shorthand_property_identifier" => parse_value(name, node, path),
        _ => {
            let type_tokens = tokenize_annotation(node.get_field("type"));
            Symbol { type_tokens, ..Symbol::new(name, SymbolKind::Field, path, node) }
        }
    };

    member.line = key.get_start_line();
    member.visibility = match node.find_child("accessibility_modifier").map(Node::get_text) {
        Some("private") => Visibility::Private,
        Some("protected") => Visibility::Protected,
        _ => infer_visibility(name),
    };
    member.add_invariant_if(node.has_child("static"), SymbolProperty::Static);
    member.is_required = node.has_child("abstract");
    member.is_computed = is_accessor;
    member.is_override = node.has_child("override_modifier") || node.get_text().contains(&format!("super.{name}("));
    member
}
