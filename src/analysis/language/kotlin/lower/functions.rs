//! Kotlin's files, functions and variables.

use super::classes;
use super::names::EXTENSION_RECEIVER;
use crate::analysis::ir::{Annotation, Builder, Expression, FunctionHeader, Kind, ParameterKind};
use crate::analysis::language::java;
use crate::analysis::language::kotlin::fields::{
    has_modifier, list_accessors, list_modifiers, list_parameters, parse_import,
};
use crate::syntax::node::Node;

pub fn lower_declaration<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "source_file" => lower_file(builder, node),
        "import_list" => drop(builder.lower_statements(node.list_children())),
        "import_header" => lower_import(builder, node),
        "class_declaration" | "object_declaration" => classes::lower_class(builder, node),
        "anonymous_function" => return Some(lower_function(builder, node, FunctionHeader::default())),
        "function_declaration" => {
            let function = lower_function(builder, node, FunctionHeader::default());
            let variable = builder.declare_identifier(node.get_field("name")?);
            builder.emit_assignment(variable, function, node);
        }
        "property_declaration" | "destructuring_declaration" => {
            let pattern = node.find_child("variable_declaration").or(node.find_child("multi_variable_declaration"))?;
            let value = builder.lower_optional(find_initializer(node));
            bind_pattern(builder, pattern, value, node);
            for accessor in list_accessors(node) {
                lower_accessor(builder, node, accessor, FunctionHeader::default());
            }
        }
        // An accessor is lowered with its property.
        "getter" | "setter" => {}
        "annotation" | "file_annotation" | "package_header" | "shebang_line" | "type_alias" => {}
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_file<'t>(builder: &mut Builder<'t>, root: Node<'t>) {
    // A function or class can use a property that is declared below it.
    let mut children = root.list_children();
    children.sort_by_key(|child| child.has_kind(&["function_declaration", "class_declaration", "object_declaration"]));
    let is_function = |node: &Node<'t>| node.kind() == "function_declaration";
    declare_members(builder, children.iter().copied().filter(is_function));

    for child in children {
        if is_function(&child) {
            lower_function(builder, child, FunctionHeader { is_public: is_public(child), ..FunctionHeader::default() });
        } else {
            builder.lower_statements([child]);
        }
    }
}

/// Records the names of `declarations`. An extension is omitted, because its uses need a receiver.
pub fn declare_members<'t>(builder: &mut Builder<'t>, declarations: impl Iterator<Item = Node<'t>>) {
    let members = declarations.filter(|declaration| declaration.get_field("receiver").is_none());
    for name in members.filter_map(|member| member.get_field("name")) {
        builder.declare_member(name.get_text());
    }
}

fn lower_import<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let Some((segments, local_name)) = parse_import(node) else { return };
    let mut parts = segments.clone();
    parts.retain(|segment| *segment != "Companion");
    if parts.is_empty() {
        return;
    }
    let names_type = parts.iter().any(|part| part.starts_with(char::is_uppercase));
    match local_name {
        // An imported top-level function may be an extension, so the solver resolves it like one of the same package.
        Some(name) if !names_type && segments.last() == Some(&name) => {}
        Some(name) => drop(builder.declare_constant(name, java::import_type(&parts, node))),
        None if names_type => builder.add_wildcard_import(java::import_type(&parts, node)),
        None => {}
    }
}

pub fn is_public(declaration: Node<'_>) -> bool {
    !["private", "internal", "protected"].iter().any(|keyword| has_modifier(declaration, keyword))
}

pub fn find_initializer(property: Node<'_>) -> Option<Node<'_>> {
    property.get_field("value").or_else(|| property.find_child("property_delegate"))
}

/// Returns the declared type of `node`, unless it is a function type.
pub fn find_type(node: Node<'_>) -> Option<Node<'_>> {
    node.get_field("type").filter(|type_node| !type_node.get_text().contains("->"))
}

pub fn convert_annotations(modifiers: &[Node<'_>]) -> Vec<Annotation> {
    modifiers.iter().copied().filter(|modifier| modifier.is_decorator()).map(Annotation::from_node).collect()
}

/// Declares the variable or the destructured variables of `pattern`, and assigns `value`. Returns the whole value.
pub fn bind_pattern<'t>(builder: &mut Builder<'t>, pattern: Node<'t>, value: Expression, node: Node<'t>) -> Expression {
    let target = declare_pattern(builder, pattern);
    builder.emit_assignment(target, value.with_type(find_type(pattern)), node)
}

fn declare_pattern<'t>(builder: &mut Builder<'t>, pattern: Node<'t>) -> Expression {
    if pattern.kind() != "multi_variable_declaration" {
        return pattern.get_field("name").map(|name| builder.declare_identifier(name)).unwrap_or_default();
    }
    let targets = pattern.list_children().into_iter().map(|part| declare_pattern(builder, part)).collect();
    Expression::new(Kind::List(targets), pattern)
}

/// Lowers the function `node`. `header` holds the properties that depend on where it is declared.
pub fn lower_function<'t>(builder: &mut Builder<'t>, node: Node<'t>, header: FunctionHeader<'t>) -> Expression {
    let header = FunctionHeader {
        name: node.get_field("name").map(Node::get_text),
        annotations: convert_annotations(&list_modifiers(node)),
        return_type: find_type(node),
        is_extension: node.get_field("receiver").is_some(),
        is_async: has_modifier(node, "suspend"),
        ..header
    };
    builder.build_function(header, node, |builder| {
        add_receiver_parameter(builder, node);
        lower_parameters(builder, node);
        let body = node.get_field("body")?;
        let result = builder.lower(body);
        Some(if body.has_child("=") { result } else { builder.emit_value(result) })
    })
}

/// Lowers the getter or setter of `property`. Only a getter has the property's name.
pub fn lower_accessor<'t>(
    builder: &mut Builder<'t>,
    property: Node<'t>,
    accessor: Node<'t>,
    header: FunctionHeader<'t>,
) {
    let Some(body) = accessor.get_field("body") else { return };
    let is_getter = accessor.kind() == "getter";
    let name = property.get_field("name").map(Node::get_text).filter(|_| is_getter);
    builder.build_function(FunctionHeader { name, is_getter, ..header }, accessor, |builder| {
        add_receiver_parameter(builder, property);
        if let Some(parameter) = accessor.find_child("parameter_with_optional_type") {
            let target = declare_pattern(builder, parameter);
            builder.add_parameter(target, ParameterKind::Single, find_type(property), Vec::new());
        }
        Some(builder.lower(body))
    });
}

fn add_receiver_parameter<'t>(builder: &mut Builder<'t>, declaration: Node<'t>) {
    let Some(receiver_type) = declaration.get_field("receiver") else { return };
    let target = Expression::new(Kind::Variable(builder.declare_name(EXTENSION_RECEIVER)), receiver_type);
    builder.add_parameter(target, ParameterKind::Single, Some(receiver_type), Vec::new());
}

pub fn lower_parameters<'t>(builder: &mut Builder<'t>, declaration: Node<'t>) {
    for parameter in list_parameters(declaration) {
        builder.lower_statements(parameter.default_value);
        let kind = if parameter.is_variadic() { ParameterKind::Rest } else { ParameterKind::Single };
        let target = declare_pattern(builder, parameter.declaration);
        builder.add_parameter(
            target,
            kind,
            find_type(parameter.declaration),
            convert_annotations(&parameter.modifiers),
        );
    }
}

/// Lowers `lambda` as a closure. If `declares_it` and it lists no parameters, it has the parameter `it`.
pub fn lower_lambda<'t>(
    builder: &mut Builder<'t>,
    lambda: Node<'t>,
    declares_it: bool,
    annotations: Vec<Annotation>,
) -> Expression {
    builder.build_function(FunctionHeader { annotations, ..FunctionHeader::default() }, lambda, |builder| {
        if let Some(list) = lambda.find_child("lambda_parameters") {
            for pattern in list.list_children().into_iter().filter(|child| child.kind().ends_with("_declaration")) {
                let target = declare_pattern(builder, pattern);
                builder.add_parameter(target, ParameterKind::Single, find_type(pattern), Vec::new());
            }
        } else if let Some(brace) = lambda.find_child("{").filter(|_| declares_it) {
            let target = Expression::new(Kind::Variable(builder.declare_name("it")), brace);
            builder.add_parameter(target, ParameterKind::Single, None, Vec::new());
        }
        Some(builder.lower_field(lambda, "body"))
    })
}
