//! PHP's functions, classes and constants.

use super::requests::annotate_route_parameter;
use crate::analysis::index::Visibility;
use crate::analysis::ir::{
    Annotation, Builder, Class, ClassKind, Expression, Field, FunctionHeader, Kind, ParameterKind, TypeName,
};
use crate::analysis::language::php::declarations::parse_visibility;
use crate::analysis::language::php::imports::{get_unqualified_name, list_base_names};
use crate::syntax::node::Node;

/// Types that say nothing about a value's class or contents.
const OPAQUE_TYPES: &[&str] = &["array", "callable", "iterable", "mixed", "never", "object", "self", "static", "void"];

pub fn lower_definition<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "anonymous_function" | "arrow_function" => {
            return Some(lower_function(builder, node, FunctionHeader::default()));
        }
        "function_definition" => {
            let name = Some(node.get_field_text("name"));
            lower_function(builder, node, FunctionHeader { name, is_public: true, ..FunctionHeader::default() });
        }
        "const_declaration" => {
            for (name, value) in list_constants(node) {
                let value = builder.lower(value);
                let target = builder.get_export(name.get_text(), name);
                builder.emit_assignment(target, value, node);
            }
        }
        _ if node.has_kind(node.get_kinds().named_types) => drop(lower_class(builder, node)),
        _ => return None,
    }
    Some(Expression::default())
}

fn list_constants(declaration: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let elements = declaration.list_children().into_iter().filter(|child| child.kind() == "const_element");
    elements.filter_map(|element| element.get_first_child().zip(element.list_children().pop()))
}

fn list_attributes(node: Node<'_>) -> Vec<Annotation> {
    let attributes = node.list_field_children("attributes").into_iter().flat_map(Node::list_children);
    let create_annotation = |attribute: Node<'_>| {
        let name = get_unqualified_name(attribute.get_first_child().map_or("", Node::get_text));
        Annotation { name: vec![name.into()], span: attribute.into() }
    };
    attributes.map(create_annotation).collect()
}

/// Returns the unqualified name in the `field` of `node`, if that type has one alternative besides `null` and `false`.
fn find_type_name<'t>(node: Node<'t>, field: &str) -> Option<Node<'t>> {
    let mut alternatives = node.get_field(field)?.find_all(|part| part.has_kind(&["named_type", "primitive_type"]));
    alternatives.retain(|alternative| !matches!(alternative.get_text(), "null" | "false"));
    let [alternative] = alternatives[..] else { return None };
    alternative.list_tokens().pop().filter(|name| !OPAQUE_TYPES.contains(&name.get_text()))
}

/// Lowers a class, an interface, a trait or an enum, and returns a reference to it.
pub fn lower_class<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let name = node.get_field("name").map_or("class@anonymous", Node::get_text);
    let kind = match node.kind() {
        "interface_declaration" => ClassKind::Interface,
        "enum_declaration" => ClassKind::Enum,
        _ => ClassKind::Class,
    };
    let bases =
        list_base_names(node).into_iter().map(|base| TypeName::from_name(get_unqualified_name(base.get_text())));

    let class = Class {
        name: name.into(),
        kind,
        bases: bases.collect(),
        annotations: list_attributes(node),
        fields: Vec::new(),
    };
    builder.build_class(class, |builder| {
        for member in node.list_field_children("body") {
            lower_member(builder, member);
        }
    });
    Expression::new(Kind::Class(name.into()), node)
}

fn lower_member<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    match node.kind() {
        "method_declaration" => {
            let name = node.get_field_text("name");
            let header = FunctionHeader {
                is_public: parse_visibility(node) == Visibility::Public,
                is_static: node.has_child("static_modifier"),
                is_constructor: name == "__construct",
                ..create_method_header(builder, name)
            };
            lower_function(builder, node, header);
        }
        "property_declaration" => {
            for element in node.list_children().into_iter().filter(|child| child.kind() == "property_element") {
                add_property(builder, node, element.get_field_text("name"), element.get_field("default_value"));
            }
        }
        "const_declaration" => {
            for (name, value) in list_constants(node) {
                let field = Field { name: name.get_text().into(), is_static: true, ..Field::default() };
                builder.add_field(field, Some(value), None);
            }
        }
        "use_declaration" | "enum_case" => {}
        _ => drop(builder.lower_statements([node])),
    }
}

fn create_method_header<'t>(builder: &mut Builder<'t>, name: &'t str) -> FunctionHeader<'t> {
    FunctionHeader {
        name: Some(name),
        owner: builder.get_class_name(),
        receiver: Some("this"),
        ..FunctionHeader::default()
    }
}

fn add_property<'t>(
    builder: &mut Builder<'t>,
    declaration: Node<'t>,
    variable: &'t str,
    initializer: Option<Node<'t>>,
) {
    let name = variable.trim_start_matches(['&', '$']);
    let field = Field {
        name: name.into(),
        type_name: find_type_name(declaration, "type").and_then(TypeName::from_node),
        annotations: list_attributes(declaration),
        is_static: declaration.has_child("static_modifier"),
        initializer: None,
    };
    builder.add_field(field, initializer, None);

    for hook in declaration.find_child("property_hook_list").map(Node::list_children).unwrap_or_default() {
        let header = create_method_header(builder, name);
        lower_function(builder, hook, header);
    }
}

fn lower_function<'t>(builder: &mut Builder<'t>, node: Node<'t>, header: FunctionHeader<'t>) -> Expression {
    let is_action = header.is_public
        && !header.is_static
        && header.owner.is_some()
        && builder.get_current_class().is_some_and(|class| is_controller(class))
        && header.name.is_some_and(|name| name == "__invoke" || !name.starts_with('_'));
    let header = FunctionHeader {
        annotations: list_attributes(node),
        return_type: find_type_name(node, "return_type"),
        ..header
    };

    builder.build_function(header, node, |builder| {
        // An arrow function captures every variable that it mentions.
        let captures = node.find_child("anonymous_function_use_clause");
        let captures = captures.or_else(|| node.get_field("body").filter(|_| node.kind() == "arrow_function"));
        for variable in captures.iter().flat_map(|clause| clause.find_all(|part| part.kind() == "variable_name")) {
            let name =
                variable.get_first_child().filter(|name| builder.find_variable(name.get_text(), *name).is_some());
            name.into_iter().for_each(|name| builder.declare_nonlocal(name));
        }
        for parameter in node.list_field_children("parameters") {
            lower_parameter(builder, parameter, is_action);
        }

        let body = node.get_field("body")?;
        let value = builder.lower(body);
        Some(if body.kind() == "compound_statement" { Expression::new(Kind::Null, node) } else { value })
    })
}

fn is_controller(class: &Class) -> bool {
    class.bases.iter().map(TypeName::get_name).chain([&*class.name]).any(|name| name.ends_with("Controller"))
}

fn lower_parameter<'t>(builder: &mut Builder<'t>, parameter: Node<'t>, is_of_action: bool) {
    let Some(variable) = parameter.get_field("name") else { return };
    let name = variable.get_text().trim_start_matches(['&', '$']);
    let target = Expression::new(Kind::Variable(builder.declare_name(name)), variable);

    let mut annotations = list_attributes(parameter);
    if is_of_action && annotations.is_empty() {
        annotations.extend(annotate_route_parameter(parameter));
    }
    let kind = if parameter.kind() == "variadic_parameter" { ParameterKind::Rest } else { ParameterKind::Single };
    builder.add_parameter(target.clone(), kind, find_type_name(parameter, "type"), annotations);

    if parameter.kind() == "property_promotion_parameter" {
        add_property(builder, parameter, name, None);
        let property = builder.read_name("this", parameter).into_member(name, parameter);
        builder.emit_assignment(property, target, parameter);
    }
}
