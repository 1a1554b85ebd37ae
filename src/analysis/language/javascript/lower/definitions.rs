//! JavaScript's functions and classes, and TypeScript's type declarations.

use super::bindings::{Declaration, lower_pattern};
use crate::analysis::ir::{
    Annotation, Builder, Class, ClassKind, Expression, Field, FunctionHeader, Kind, ParameterKind, TypeName,
};
use crate::syntax::node::Node;

const FUNCTION_VALUE_KINDS: &[&str] =
    &["arrow_function", "function_expression", "generator_function", "method_definition"];

pub fn lower_definition<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let name = node.get_field_text("name");
    match node.kind() {
        kind if FUNCTION_VALUE_KINDS.contains(&kind) => {
            let header =
                FunctionHeader { name: Some(name).filter(|name| !name.is_empty()), ..FunctionHeader::default() };
            return Some(lower_function(builder, node, header));
        }
        "class" => return Some(lower_class(builder, node, if name.is_empty() { "default" } else { name })),
        "function_declaration" | "generator_function_declaration" => {
            let function =
                lower_function(builder, node, FunctionHeader { name: Some(name), ..FunctionHeader::default() });
            let variable = builder.declare_constant_in_function(name, function.clone());
            builder.publish_if_escaping(&function, variable);
        }
        "class_declaration"
        | "abstract_class_declaration"
        | "interface_declaration"
        | "type_alias_declaration"
        | "enum_declaration" => {
            let class = lower_class(builder, node, name);
            // A type may share its name with a value.
            if builder.find_variable(name, node).is_none() {
                builder.declare_constant(name, class);
            }
        }
        "internal_module" | "module" => drop(builder.lower_statements(node.list_field_children("body"))),
        "ambient_declaration" | "function_signature" | "import_alias" => {}
        _ => return None,
    }
    Some(Expression::default())
}

/// Lowers `node`. A function or class takes `name`, the name of what it is assigned to.
pub fn lower_named_value<'t>(
    builder: &mut Builder<'t>,
    node: Node<'t>,
    name: &'t str,
    owner: Option<&str>,
) -> Expression {
    let own_name = node.get_field("name").map(Node::get_text);
    if node.kind() == "class" {
        return lower_class(builder, node, own_name.unwrap_or(name));
    }
    if !node.has_kind(FUNCTION_VALUE_KINDS) {
        return builder.lower(node);
    }
    let name = if name.is_empty() { own_name.unwrap_or("default") } else { name };
    let header =
        FunctionHeader { name: Some(name), owner: owner.map(Into::into), is_public: true, ..FunctionHeader::default() };
    lower_function(builder, node, header)
}

fn lower_function<'t>(builder: &mut Builder<'t>, node: Node<'t>, header: FunctionHeader<'t>) -> Expression {
    let is_arrow = node.kind() == "arrow_function";
    // A plain callback is usually bound to the receiver of the code around it.
    let inherits_receiver = header.owner.is_none() && (is_arrow || header.name.is_none());
    let header = FunctionHeader {
        receiver: (!inherits_receiver).then_some("this"),
        return_type: node.get_field("return_type"),
        is_async: node.has_child("async"),
        ..header
    };

    builder.build_function(header, node, |builder| {
        for parameter in node.get_field("parameter").into_iter().chain(node.list_field_children("parameters")) {
            lower_parameter(builder, parameter);
        }
        let body = node.get_field("body")?;
        if !is_arrow && body.get_text().contains("arguments") {
            let target =
                Expression::new(Kind::Variable(builder.declare_name("arguments")), node.get_field("parameters")?);
            builder.add_parameter(target, ParameterKind::All, None, Vec::new());
        }
        if body.kind() != "statement_block" {
            return Some(builder.lower(body));
        }
        builder.lower_statements(body.list_children());
        Some(Expression::new(Kind::Null, node))
    })
}

fn lower_parameter<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let pattern = node.get_field("pattern").unwrap_or(node);
    if pattern.kind() == "this" {
        return;
    }
    let kind = if pattern.kind() == "rest_pattern" { ParameterKind::Rest } else { ParameterKind::Single };
    let type_node = node.get_field("type");
    let target = lower_pattern(builder, pattern, Declaration::Block);
    builder.add_parameter(target.clone(), kind, type_node, list_decorators(node));

    // A constructor parameter with a modifier is also a field.
    if node.has_child("accessibility_modifier") || node.has_child("readonly") {
        let name = pattern.get_text();
        let field = Field { name: name.into(), type_name: type_node.and_then(TypeName::from_node), ..Field::default() };
        builder.add_field(field, None, None);
        let member = builder.read_name("this", pattern).into_member(name, pattern);
        builder.emit_assignment(member, target, node);
    }
}

fn list_decorators(node: Node<'_>) -> Vec<Annotation> {
    node.list_field_nodes("decorator").into_iter().map(Annotation::from_node).collect()
}

fn lower_class<'t>(builder: &mut Builder<'t>, node: Node<'t>, name: &str) -> Expression {
    let aliased_type = node.get_field("value");
    let mut bases: Vec<_> = list_base_nodes(node).into_iter().filter_map(TypeName::from_node).collect();
    bases.extend(aliased_type.and_then(TypeName::from_node));
    let kind = match node.kind() {
        _ if bases.first().is_some_and(|base| base.get_name() == "enum") => ClassKind::Enum,
        "enum_declaration" => ClassKind::Enum,
        "interface_declaration" | "type_alias_declaration" => ClassKind::Interface,
        _ => ClassKind::Class,
    };

    let body = node.get_field("body").or(aliased_type).filter(|_| kind != ClassKind::Enum);
    let class = Class { name: name.into(), kind, bases, annotations: list_decorators(node), fields: Vec::new() };
    builder.build_class(class, |builder| {
        let mut annotations = Vec::new();
        for member in body.map(Node::list_children).unwrap_or_default() {
            if member.kind() == "decorator" {
                annotations.push(Annotation::from_node(member));
            } else {
                annotations.extend(list_decorators(member));
                lower_member(builder, member, std::mem::take(&mut annotations));
            }
        }
    });
    Expression::new(Kind::Class(name.into()), node)
}

fn list_base_nodes(class: Node<'_>) -> Vec<Node<'_>> {
    let heritage = class.find_child("class_heritage").or_else(|| class.find_child("extends_type_clause"));
    let clauses = heritage.map(Node::list_children).unwrap_or_default();
    let list_types =
        |clause| if Node::kind(clause).ends_with("_clause") { clause.list_children() } else { vec![clause] };
    clauses.into_iter().flat_map(list_types).filter(|base| base.kind() != "type_arguments").collect()
}

fn lower_member<'t>(builder: &mut Builder<'t>, member: Node<'t>, annotations: Vec<Annotation>) {
    let name = member.get_field("name").or_else(|| member.get_field("property")).map_or("", Node::get_unquoted_text);
    let value = member.get_field("value");
    let is_static = member.has_child("static");
    let function = match member.kind() {
        "method_definition" | "abstract_method_signature" | "class_static_block" => Some(member),
        "field_definition" | "public_field_definition" | "property_signature" => {
            value.filter(|value| value.has_kind(FUNCTION_VALUE_KINDS))
        }
        _ => return,
    };

    let Some(function) = function else {
        let type_name = member.get_field("type").and_then(TypeName::from_node);
        let field = Field { name: name.into(), type_name, annotations, is_static, initializer: None };
        return builder.add_field(field, value, Some("this"));
    };
    let modifier = member.find_child("accessibility_modifier").map(Node::get_text);
    let header = FunctionHeader {
        name: Some(name),
        owner: builder.get_class_name(),
        annotations,
        is_public: modifier != Some("private") && !name.starts_with(['#', '_']),
        is_static,
        is_constructor: name == "constructor",
        is_getter: member.has_child("get"),
        ..FunctionHeader::default()
    };
    lower_function(builder, function, header);
}
