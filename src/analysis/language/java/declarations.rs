//! Extracts Java types and their members.

use std::sync::Arc;

use super::grammar::{GRAMMAR, TYPE_DECLARATION_KINDS};
use crate::analysis::index::type_tokens::{format_type, tokenize_type};
use crate::analysis::index::{
    CONSTRUCTOR, Parameter, ParameterKind, Signature, Symbol, SymbolKind, SymbolProperty, SymbolReference,
    TypeParameter, Visibility,
};
use crate::syntax::node::Node;

/// Name prefixes of the JDK's common unchecked exceptions, which place no obligation on callers.
const UNCHECKED_EXCEPTION_PREFIXES: &[&str] = &[
    "Runtime",
    "Illegal",
    "NullPointer",
    "Unsupported",
    "IndexOutOf",
    "Unchecked",
    "NoSuchElement",
    "ClassCast",
    "NumberFormat",
    "Arithmetic",
    "Security",
];

/// The properties of the enclosing types that affect a declaration.
#[derive(Clone, Default)]
struct DeclarationContext<'t> {
    /// The names of the enclosing types, outermost first.
    scope: Vec<String>,
    type_parameter_names: Vec<&'t str>,
    /// The first bound of each of `type_parameter_names`.
    erasure_bounds: Vec<Vec<String>>,
    is_interface: bool,
    is_abstract: bool,
    /// True if code outside the package can subclass the enclosing type.
    is_subclassable: bool,
    /// True if an annotation processor adds members.
    has_generated_members: bool,
}

pub fn parse_top_level_type(node: Node<'_>, path: &Arc<str>, has_generated_members: bool) -> Symbol {
    parse_type(node, path, &DeclarationContext { has_generated_members, ..DeclarationContext::default() })
}

fn has_modifier(node: Node<'_>, modifier: &str) -> bool {
    node.find_child("modifiers").is_some_and(|modifiers| modifiers.has_child(modifier))
}

fn is_visible_to_subclasses(node: Node<'_>) -> bool {
    has_modifier(node, "public") || has_modifier(node, "protected")
}

fn find_annotation<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    let annotations = node.find_child("modifiers")?.list_children();
    annotations.into_iter().find(|annotation| annotation.get_field_text("name").rsplit('.').next() == Some(name))
}

/// Creates a symbol with the visibility that the modifiers of `node` give it in `context`.
fn create_symbol(
    name: &str,
    kind: SymbolKind,
    node: Node<'_>,
    path: &Arc<str>,
    context: &DeclarationContext<'_>,
) -> Symbol {
    let visibility = if has_modifier(node, "private") {
        Visibility::Private
    } else if has_modifier(node, "public") || context.is_interface {
        Visibility::Public
    } else if has_modifier(node, "protected") && context.is_subclassable {
        Visibility::Protected
    } else {
        Visibility::Internal
    };
    Symbol::new(name, kind, path, node).with_visibility(visibility)
}

/// Returns the type parameters of `node`, and adds them to those in scope in `context`.
fn parse_type_parameters<'t>(node: Node<'t>, context: &mut DeclarationContext<'t>) -> Vec<TypeParameter> {
    let declarations = node.list_field_children("type_parameters");
    let names = declarations.iter().filter_map(|declaration| declaration.find_child("type_identifier"));
    context.type_parameter_names.extend(names.map(Node::get_text));

    let mut type_parameters = Vec::new();
    for declaration in declarations {
        let bound_nodes = declaration.find_child("type_bound").map(Node::list_children).unwrap_or_default();
        let bounds: Vec<_> =
            bound_nodes.into_iter().map(|bound| tokenize_type(Some(bound), &context.type_parameter_names)).collect();
        context.erasure_bounds.push(bounds.first().cloned().unwrap_or_default());

        let bounds = bounds.into_iter().filter(|bound| bound != &["Object"]).collect();
        type_parameters.push(TypeParameter { bounds, has_default: false });
    }
    type_parameters
}

fn parse_type<'t>(node: Node<'t>, path: &Arc<str>, outer: &DeclarationContext<'t>) -> Symbol {
    let name = node.get_field_text("name");
    let kind = match node.kind() {
        "interface_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        "annotation_type_declaration" => SymbolKind::Annotation,
        _ => SymbolKind::Class,
    };
    let members = list_members(node);
    let constructors: Vec<_> = members.iter().filter(|member| member.kind() == "constructor_declaration").collect();
    let is_class = node.kind() == "class_declaration";
    let is_constructible =
        constructors.is_empty() || constructors.iter().any(|constructor| is_visible_to_subclasses(**constructor));

    let mut context = outer.clone();
    context.scope.push(name.into());
    context.is_interface = matches!(kind, SymbolKind::Interface | SymbolKind::Annotation);
    context.is_abstract = is_class && has_modifier(node, "abstract");
    context.is_subclassable = (context.is_interface || is_class && is_constructible)
        && !has_modifier(node, "final")
        && !has_modifier(node, "sealed");

    let mut symbol = create_symbol(name, kind, node, path, outer);
    symbol.is_dynamic = outer.has_generated_members;
    symbol.type_parameters = parse_type_parameters(node, &mut context);
    symbol.erasure_bounds = context.erasure_bounds.clone();
    symbol.is_exhaustive = context.is_subclassable && !(is_class && members.iter().any(is_hidden_abstract_method));

    let is_nested_class = is_class && !outer.scope.is_empty() && !outer.is_interface;
    symbol.add_guarantee_if(symbol.is_exhaustive, SymbolProperty::ImplementableOutsidePackage);
    symbol.add_guarantee_if(context.is_subclassable, SymbolProperty::Subclassable);
    symbol.add_guarantee_if(find_annotation(node, "Repeatable").is_some(), SymbolProperty::Repeatable);
    symbol.add_restriction_if(context.is_abstract && is_constructible, SymbolProperty::Abstract);
    symbol.add_invariant_if(is_nested_class && has_modifier(node, "static"), SymbolProperty::Static);
    if kind == SymbolKind::Annotation {
        add_annotation_targets(&mut symbol, node);
    }

    add_supertypes(&mut symbol, node, &outer.scope);
    for member in &members {
        add_member(&mut symbol, *member, &context);
    }
    if node.kind() == "record_declaration" || is_class && constructors.is_empty() && !outer.has_generated_members {
        add_implicit_constructor(&mut symbol, node, &context);
    }
    add_record_accessors(&mut symbol, node, &context);
    symbol
}

/// Returns the member declarations of the type `node`, including those after the constants of an enum.
fn list_members(node: Node<'_>) -> Vec<Node<'_>> {
    let children = node.list_field_children("body").into_iter();
    children
        .flat_map(|child| if child.kind() == "enum_body_declarations" { child.list_children() } else { vec![child] })
        .collect()
}

/// Returns true if `member` is an abstract method that code outside the package cannot see, and so cannot implement.
fn is_hidden_abstract_method(member: &Node<'_>) -> bool {
    member.kind() == "method_declaration" && has_modifier(*member, "abstract") && !is_visible_to_subclasses(*member)
}

fn add_annotation_targets(annotation: &mut Symbol, node: Node<'_>) {
    const ELEMENT_TYPES: &[&str] =
        &["TYPE", "FIELD", "METHOD", "PARAMETER", "CONSTRUCTOR", "LOCAL_VARIABLE", "PACKAGE"];

    let target_tokens = find_annotation(node, "Target").map(Node::list_tokens);
    for &element_type in ELEMENT_TYPES {
        let is_allowed =
            target_tokens.as_ref().is_none_or(|tokens| tokens.iter().any(|token| token.get_text() == element_type));
        annotation.add_guarantee_if(is_allowed, SymbolProperty::AnnotationTarget(element_type));
    }
}

fn add_supertypes(owner: &mut Symbol, node: Node<'_>, scope: &[String]) {
    let type_lists = [
        node.get_field("interfaces").and_then(Node::get_first_child),
        node.find_child("extends_interfaces").and_then(Node::get_first_child),
        node.get_field("superclass"),
    ];
    let supertypes = type_lists.into_iter().flatten().flat_map(Node::list_children);

    for supertype in supertypes.filter(|supertype| supertype.get_text() != "Object") {
        let segments = GRAMMAR.parse_qualified_name(supertype).unwrap_or_default();
        owner.add_base(SymbolReference::from_scope(scope, segments), supertype);
    }
}

/// Adds the default constructor of a class or the canonical constructor of a record.
fn add_implicit_constructor(owner: &mut Symbol, node: Node<'_>, context: &DeclarationContext<'_>) {
    let max_visibility = if has_modifier(node, "abstract") { Visibility::Protected } else { Visibility::Public };

    let mut constructor = Symbol::new(&owner.name, SymbolKind::Function, &owner.path, node);
    constructor.visibility = owner.visibility.min(max_visibility);
    constructor.signatures.push(parse_signature(node, &context.type_parameter_names));
    owner.add_member_with_key(CONSTRUCTOR.into(), constructor);
}

fn add_record_accessors(owner: &mut Symbol, node: Node<'_>, context: &DeclarationContext<'_>) {
    for component in node.list_field_children("parameters") {
        let mut accessor = Symbol::new(component.get_field_text("name"), SymbolKind::Function, &owner.path, component);
        accessor.signatures.push(parse_signature(component, &context.type_parameter_names));
        owner.members.entry(format!("{}()", accessor.name)).or_insert(Arc::new(accessor));
    }
}

fn add_member<'t>(owner: &mut Symbol, node: Node<'t>, context: &DeclarationContext<'t>) {
    match node.kind() {
        kind if TYPE_DECLARATION_KINDS.contains(&kind) => owner.add_member(parse_type(node, &owner.path, context)),
        "enum_constant" => {
            owner.add_member(Symbol::new(node.get_field_text("name"), SymbolKind::Variant, &owner.path, node))
        }
        "field_declaration" | "constant_declaration" => add_fields(owner, node, context),
        "method_declaration" | "constructor_declaration" | "annotation_type_element_declaration" => {
            add_method(owner, node, context);
        }
        _ => {}
    }
}

fn add_fields(owner: &mut Symbol, node: Node<'_>, context: &DeclarationContext<'_>) {
    for declarator in node.list_field_nodes("declarator") {
        let mut field = create_symbol(declarator.get_field_text("name"), SymbolKind::Field, node, &owner.path, context);
        field.line = declarator.get_start_line();
        field.erasure_bounds = context.erasure_bounds.clone();
        field.type_tokens = tokenize_variable_type(node, declarator, &context.type_parameter_names);
        field.add_invariant_if(has_modifier(node, "static") || context.is_interface, SymbolProperty::Static);
        field.add_restriction_if(has_modifier(node, "final") || context.is_interface, SymbolProperty::Final);
        owner.add_member(field);
    }
}

/// Returns the type in `declaration`, followed by any array dimensions after the name in `declarator`.
fn tokenize_variable_type(declaration: Node<'_>, declarator: Node<'_>, type_parameter_names: &[&str]) -> Vec<String> {
    let mut tokens = tokenize_type(declaration.get_field("type"), type_parameter_names);
    tokens.extend(tokenize_type(declarator.get_field("dimensions"), type_parameter_names));
    tokens
}

fn add_method<'t>(owner: &mut Symbol, node: Node<'t>, context: &DeclarationContext<'t>) {
    let name = node.get_field_text("name");
    let is_constructor = node.kind() == "constructor_declaration";
    let is_final = has_modifier(node, "final");
    let is_static = has_modifier(node, "static");
    let is_universal = GRAMMAR.is_universal_member(name);
    let has_implementation =
        node.get_field("body").or(node.get_field("value")).is_some() || has_modifier(node, "native");

    let mut method_context = context.clone();
    let mut method = create_symbol(name, SymbolKind::Function, node, &owner.path, context);
    method.type_parameters = parse_type_parameters(node, &mut method_context);
    method.signatures.push(parse_signature(node, &method_context.type_parameter_names));
    method.erasure_bounds = method_context.erasure_bounds;
    if is_constructor && context.is_abstract {
        method.visibility = method.visibility.min(Visibility::Protected);
    }

    method.is_overridable = context.is_subclassable && !is_constructor && !is_final && !is_static;
    method.is_override = is_universal || find_annotation(node, "Override").is_some() && !owner.bases.is_empty();
    method.is_required = !has_implementation && !is_universal;
    method.add_invariant_if(is_static, SymbolProperty::Static);
    method.add_restriction_if(is_final && context.is_subclassable, SymbolProperty::Final);

    let key = if is_constructor { CONSTRUCTOR.into() } else { format!("{name}()") };
    owner.add_overload(key, method);
}

fn parse_signature(node: Node<'_>, type_parameter_names: &[&str]) -> Signature {
    let parameter_nodes = node.list_field_children("parameters").into_iter();
    let exception_nodes = node.find_child("throws").map(Node::list_children).unwrap_or_default().into_iter();
    let exceptions =
        exception_nodes.map(|exception| format_type(&tokenize_type(Some(exception), type_parameter_names)));

    Signature {
        parameters: parameter_nodes.filter_map(|parameter| parse_parameter(parameter, type_parameter_names)).collect(),
        return_type: tokenize_type(node.get_field("type"), type_parameter_names),
        checked_exceptions: exceptions.filter(|name| is_checked_exception(name)).collect(),
        ..Signature::default()
    }
}

fn parse_parameter(node: Node<'_>, type_parameter_names: &[&str]) -> Option<Parameter> {
    if node.kind() == "spread_parameter" {
        let name = node.find_child("variable_declarator")?.get_text();
        let element_type = node.list_children().into_iter().find(|child| child.kind() != "modifiers");
        let type_tokens = tokenize_type(element_type, type_parameter_names);
        return Some(Parameter { type_tokens, ..Parameter::new(name, ParameterKind::Variadic) });
    }

    let name = node.get_field("name")?.get_text();
    let type_tokens = tokenize_variable_type(node, node, type_parameter_names);
    Some(Parameter { type_tokens, ..Parameter::new(name, ParameterKind::Positional) })
}

fn is_checked_exception(name: &str) -> bool {
    !name.ends_with("Error") && !UNCHECKED_EXCEPTION_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
