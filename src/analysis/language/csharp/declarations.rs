//! Extracts C# types and their members.

use std::sync::Arc;

use super::grammar::{GRAMMAR, TYPE_DECLARATION_KINDS};
use super::nodes::{
    find_attribute, has_modifier, is_extension_block, list_base_types, list_declarations, list_parameters,
};
use crate::analysis::index::type_tokens::tokenize_type;
use crate::analysis::index::{
    CONSTRUCTOR, Parameter, ParameterKind, Signature, Symbol, SymbolKind, SymbolProperty, SymbolReference,
    TypeParameter, Visibility,
};
use crate::syntax::node::Node;

/// The properties of the enclosing types that affect a declaration.
#[derive(Clone, Default)]
struct Container<'t> {
    namespace: &'t str,
    /// The names of the enclosing types, outermost first.
    scope: Vec<String>,
    type_parameter_names: Vec<&'t str>,
    is_interface: bool,
    is_subclassable: bool,
}

/// Adds the types in `parent`, which is the body of `namespace`, and in its nested namespaces to `module`.
pub fn add_types<'t>(module: &mut Symbol, parent: Node<'t>, mut namespace: &'t str) {
    for node in list_declarations(parent) {
        match node.kind() {
            "namespace_declaration" if let Some(body) = node.get_field("body") => {
                add_types(module, body, node.get_field_text("name"))
            }
            "file_scoped_namespace_declaration" => namespace = node.get_field_text("name"),
            // An alias or a static import may supply any name.
            "using_directive" => module.is_dynamic |= node.has_child("static") || node.has_child("="),
            _ => add_member(module, node, &Container { namespace, ..Container::default() }),
        }
    }
}

fn get_visibility(node: Node<'_>, container: &Container<'_>) -> Visibility {
    let is_private = has_modifier(node, "private") || has_modifier(node, "file");
    let is_protected = has_modifier(node, "protected");
    let is_internal = has_modifier(node, "internal");
    if has_modifier(node, "public") || container.is_interface && !is_private && !is_internal {
        Visibility::Public
    } else if is_protected && !is_private && container.is_subclassable {
        Visibility::Protected
    } else if is_protected || is_internal || container.scope.is_empty() && !is_private {
        Visibility::Internal
    } else {
        Visibility::Private
    }
}

fn create_symbol(kind: SymbolKind, node: Node<'_>, path: &Arc<str>, container: &Container<'_>) -> Symbol {
    let mut symbol =
        Symbol::new(node.get_field_text("name"), kind, path, node).with_visibility(get_visibility(node, container));
    symbol.is_deprecated |= find_attribute(node, &["Obsolete"]).is_some();
    symbol.is_override = has_modifier(node, "override") || has_modifier(node, "new");
    symbol
}

/// Returns the type parameters of `node`, and adds their names to those in scope in `container`.
fn parse_type_parameters<'t>(node: Node<'t>, container: &mut Container<'t>) -> Vec<TypeParameter> {
    let declarations = node.find_child("type_parameter_list").map(Node::list_children).unwrap_or_default();
    container.type_parameter_names.extend(declarations.iter().map(|declaration| declaration.get_field_text("name")));
    vec![TypeParameter::default(); declarations.len()]
}

fn parse_type<'t>(node: Node<'t>, path: &Arc<str>, outer: &Container<'t>) -> Symbol {
    let kind = match node.kind() {
        "interface_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        _ if node.has_child("struct") => SymbolKind::Struct,
        _ => SymbolKind::Class,
    };
    let members = node.get_field("body").map(list_declarations).unwrap_or_default();
    let is_constructor =
        |member: &&Node<'_>| member.kind() == "constructor_declaration" && !has_modifier(**member, "static");
    let constructors: Vec<_> = members.iter().filter(is_constructor).collect();
    let is_open =
        |constructor: &&Node<'_>| has_modifier(**constructor, "public") || has_modifier(**constructor, "protected");
    let is_static = has_modifier(node, "static");

    let mut symbol = create_symbol(kind, node, path, outer);
    let mut container = outer.clone();
    container.scope.push(symbol.name.clone());
    container.is_interface = kind == SymbolKind::Interface;
    container.is_subclassable = container.is_interface
        || kind == SymbolKind::Class
            && !is_static
            && !has_modifier(node, "sealed")
            && (constructors.is_empty() || constructors.iter().any(is_open));

    // Another file or a source generator may add members to a partial type, and its modifiers too.
    symbol.is_dynamic = has_modifier(node, "partial");
    symbol.type_parameters = parse_type_parameters(node, &mut container);
    symbol.add_guarantee_if(outer.scope.is_empty(), SymbolProperty::Namespace(outer.namespace.into()));
    symbol.is_exhaustive = container.is_subclassable;
    symbol.add_guarantee_if(container.is_subclassable && !symbol.is_dynamic, SymbolProperty::Subclassable);
    symbol.add_restriction_if(has_modifier(node, "abstract"), SymbolProperty::Abstract);
    for base in list_base_types(node).into_iter().filter(|_| kind != SymbolKind::Enum) {
        symbol.add_base(
            SymbolReference::from_scope(&outer.scope, GRAMMAR.parse_qualified_name(base).unwrap_or_default()),
            base,
        );
    }

    for member in &members {
        add_member(&mut symbol, *member, &container);
    }
    let has_default_constructor =
        kind == SymbolKind::Class && constructors.is_empty() && !is_static && !symbol.is_dynamic;
    if node.has_child("parameter_list") || has_default_constructor {
        add_primary_constructor(&mut symbol, node, &container);
    }
    symbol
}

/// Adds the primary or default constructor of the type `node`, and the properties that a record derives from it.
fn add_primary_constructor(owner: &mut Symbol, node: Node<'_>, container: &Container<'_>) {
    let mut constructor = Symbol::new(&owner.name, SymbolKind::Function, &owner.path, node);
    constructor.visibility = if has_modifier(node, "abstract") { Visibility::Protected } else { Visibility::Public };
    constructor.signatures.push(parse_signature(node, container));
    owner.add_overload(CONSTRUCTOR.into(), constructor);

    for parameter in list_parameters(node) {
        let mut field = Symbol::new(parameter.get_field_text("name"), SymbolKind::Field, &owner.path, parameter);
        field.visibility = if node.kind() == "record_declaration" { Visibility::Public } else { Visibility::Private };
        field.type_tokens = tokenize(parameter.get_field("type"), container);
        owner.members.entry(field.name.clone()).or_insert(Arc::new(field));
    }
}

fn add_member<'t>(owner: &mut Symbol, node: Node<'t>, container: &Container<'t>) {
    match node.kind() {
        "class_declaration" if is_extension_block(node) => owner.is_dynamic = true,
        kind if TYPE_DECLARATION_KINDS.contains(&kind) => add_type(owner, parse_type(node, &owner.path, container)),
        "delegate_declaration" => owner.add_member(create_symbol(SymbolKind::Unknown, node, &owner.path, container)),
        "enum_member_declaration" => {
            owner.add_member(
                create_symbol(SymbolKind::Variant, node, &owner.path, container).with_visibility(Visibility::Public),
            );
        }
        // An explicit implementation is reached only through its interface.
        _ if node.has_child("explicit_interface_specifier") => {}
        "field_declaration" | "event_field_declaration" => {
            let Some(declaration) = node.find_child("variable_declaration") else { return };
            for declarator in declaration.list_children().into_iter().skip(1) {
                let field = parse_field(node, declaration, &owner.path, container);
                owner.add_member(Symbol {
                    name: declarator.get_field_text("name").into(),
                    line: declarator.get_start_line(),
                    ..field
                });
            }
        }
        "property_declaration" | "event_declaration" => {
            owner.add_member(parse_field(node, node, &owner.path, container))
        }
        "method_declaration" => {
            owner.add_overload(node.get_field_text("name").into(), parse_method(node, &owner.path, container))
        }
        "constructor_declaration" if !has_modifier(node, "static") => {
            owner.add_overload(CONSTRUCTOR.into(), parse_method(node, &owner.path, container));
        }
        _ => {}
    }
}

/// Adds `symbol`. Types that differ only in their number of type parameters share a key, and are not compared.
fn add_type(owner: &mut Symbol, symbol: Symbol) {
    match owner.members.get_mut(&symbol.name) {
        Some(existing) => {
            let visibility = existing.visibility.max(symbol.visibility);
            let Symbol { name, path, line, .. } = symbol;
            *existing = Arc::new(Symbol { name, path, line, visibility, is_dynamic: true, ..Symbol::default() });
        }
        None => owner.add_member(symbol),
    }
}

/// Parses a field, a property or an event. `typed` is the node that has its type.
fn parse_field(node: Node<'_>, typed: Node<'_>, path: &Arc<str>, container: &Container<'_>) -> Symbol {
    let accessors = node.list_field_children("accessors");
    let is_public_setter =
        |accessor: &Node<'_>| accessor.get_field_text("name") == "set" && !accessor.has_child("modifier");
    let is_mutable = match node.kind() {
        "field_declaration" => !has_modifier(node, "readonly") && !has_modifier(node, "const"),
        _ => accessors.iter().any(is_public_setter),
    };
    let is_static = has_modifier(node, "static") || has_modifier(node, "const");
    let has_body =
        node.get_field("value").is_some() || accessors.iter().any(|accessor| accessor.get_field("body").is_some());

    let mut field = create_symbol(SymbolKind::Field, node, path, container);
    field.type_tokens = tokenize(typed.get_field("type"), container);
    field.is_required = is_required(node, has_body || is_static, container);
    field.add_invariant_if(is_static, SymbolProperty::Static);
    field.add_guarantee_if(is_mutable && field.visibility >= Visibility::Protected, SymbolProperty::Mutable);
    field
}

/// Returns true if a type that derives from the container must implement the member `node`.
fn is_required(node: Node<'_>, has_body: bool, container: &Container<'_>) -> bool {
    has_modifier(node, "abstract") || container.is_interface && !has_body
}

fn parse_method<'t>(node: Node<'t>, path: &Arc<str>, outer: &Container<'t>) -> Symbol {
    let mut container = outer.clone();
    let mut method = create_symbol(SymbolKind::Function, node, path, outer);
    method.type_parameters = parse_type_parameters(node, &mut container);
    method.signatures.push(parse_signature(node, &container));
    method.is_required = is_required(node, node.get_field("body").is_some(), outer);
    method.is_overridable = outer.is_subclassable && (method.is_required || has_modifier(node, "virtual"));
    method.add_invariant_if(has_modifier(node, "static"), SymbolProperty::Static);
    method
}

fn parse_signature(node: Node<'_>, container: &Container<'_>) -> Signature {
    let parse_parameter = |node: Node<'_>| {
        let kind = if node.has_child("params") { ParameterKind::Variadic } else { ParameterKind::PositionalOrKeyword };
        let mut parameter = Parameter::new(node.get_field_text("name"), kind);
        parameter.is_optional |= node.has_child("=");
        parameter.type_tokens = tokenize(node.get_field("type"), container);
        parameter
    };
    Signature {
        parameters: list_parameters(node).into_iter().map(parse_parameter).collect(),
        return_type: tokenize(node.get_field("returns"), container),
        ..Signature::default()
    }
}

/// Returns the tokens of a type without its nullability, which on a reference type only causes warnings.
fn tokenize(type_node: Option<Node<'_>>, container: &Container<'_>) -> Vec<String> {
    let mut tokens = tokenize_type(type_node, &container.type_parameter_names);
    tokens.retain(|token| token != "?");
    tokens
}
