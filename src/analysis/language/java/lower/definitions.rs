//! Java's types, methods and imports.

use super::expressions::import_type;
use crate::analysis::ir::{
    Annotation, Builder, Class, ClassKind, Expression, Field, FunctionHeader, ParameterKind, TypeName,
};
use crate::syntax::node::Node;

pub fn lower_definition<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "lambda_expression" => {
            return Some(builder.build_function(FunctionHeader::default(), node, |builder| {
                let list = node.get_field("parameters")?;
                lower_parameters(builder, if list.kind() == "identifier" { vec![list] } else { list.list_children() });
                Some(builder.lower_field(node, "body"))
            }));
        }
        "class_declaration" | "record_declaration" => lower_class(builder, node, ClassKind::Class),
        "interface_declaration" => lower_class(builder, node, ClassKind::Interface),
        "enum_declaration" => lower_class(builder, node, ClassKind::Enum),
        "enum_body_declarations" => drop(builder.lower_statements(node.list_children())),
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" | "static_initializer" => {
            let owner = builder.get_class_name();
            lower_method(builder, node, owner);
        }
        "field_declaration" | "constant_declaration" => {
            for declarator in node.list_field_nodes("declarator") {
                let is_static = node.kind() == "constant_declaration" || has_modifier(node, "static");
                let field = Field { is_static, ..create_field(node, declarator) };
                builder.add_field(field, declarator.get_field("value"), Some("this"));
            }
        }
        "import_declaration" => {
            let parts: Vec<&str> = node.get_first_child()?.get_text().split('.').collect();
            if !node.has_child("asterisk") {
                builder.declare_constant(parts.last()?, import_type(&parts, node));
            } else if node.has_child("static") {
                builder.add_wildcard_import(import_type(&parts, node));
            }
        }
        "enum_constant" | "annotation_type_declaration" => {}
        _ => return None,
    }
    Some(Expression::default())
}

/// Returns the methods of the anonymous class that `creation` declares, as closures.
pub fn lower_anonymous_methods<'t>(builder: &mut Builder<'t>, creation: Node<'t>) -> Vec<Expression> {
    let members = creation.find_child("class_body").map(Node::list_children).unwrap_or_default();
    let (methods, other_members): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|member| member.kind() == "method_declaration");
    builder.lower_statements(other_members);
    methods.into_iter().map(|method| lower_method(builder, method, None)).collect()
}

fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    node.find_child("modifiers").is_some_and(|modifiers| modifiers.has_child(keyword))
}

fn list_annotations(node: Node<'_>) -> Vec<Annotation> {
    let annotations = node.find_child("modifiers").map(Node::list_children).unwrap_or_default();
    annotations.into_iter().map(Annotation::from_node).collect()
}

fn create_field(declaration: Node<'_>, declarator: Node<'_>) -> Field {
    Field {
        name: declarator.get_field_text("name").into(),
        type_name: declaration.get_field("type").and_then(TypeName::from_node),
        annotations: list_annotations(declaration),
        ..Field::default()
    }
}

fn lower_class<'t>(builder: &mut Builder<'t>, node: Node<'t>, kind: ClassKind) {
    let interface_list = node.get_field("interfaces").or_else(|| node.find_child("extends_interfaces"));
    let interfaces = interface_list.and_then(Node::get_first_child).map(Node::list_children).unwrap_or_default();
    let base_nodes = node.list_field_children("superclass").into_iter().chain(interfaces);
    let components = node.list_field_children("parameters");
    let class = Class {
        name: node.get_field_text("name").into(),
        kind,
        bases: base_nodes.filter_map(TypeName::from_node).collect(),
        fields: components.into_iter().map(|component| create_field(component, component)).collect(),
        annotations: list_annotations(node),
    };
    builder.build_class(class, |builder| drop(builder.lower_statements(node.list_field_children("body"))));
}

fn lower_method<'t>(builder: &mut Builder<'t>, node: Node<'t>, owner: Option<Box<str>>) -> Expression {
    let is_in_interface = builder.get_current_class().is_some_and(|class| class.kind == ClassKind::Interface);
    let header = FunctionHeader {
        name: node.get_field("name").map(Node::get_text),
        receiver: owner.is_some().then_some("this"),
        annotations: list_annotations(node),
        return_type: node.get_field("type"),
        is_public: owner.is_some() && (is_in_interface || has_modifier(node, "public")),
        is_static: has_modifier(node, "static"),
        is_constructor: node.kind() == "constructor_declaration",
        owner,
        ..FunctionHeader::default()
    };
    builder.build_function(header, node, |builder| {
        lower_parameters(builder, node.list_field_children("parameters"));
        Some(builder.lower(node.get_field("body").or_else(|| node.find_child("block"))?))
    })
}

fn lower_parameters<'t>(builder: &mut Builder<'t>, parameters: Vec<Node<'t>>) {
    for parameter in parameters.into_iter().filter(|parameter| parameter.kind() != "receiver_parameter") {
        let (declarator, kind) = match parameter.find_child("variable_declarator") {
            Some(declarator) => (declarator, ParameterKind::Rest),
            None => (parameter, ParameterKind::Single),
        };
        let target = builder.declare_identifier(declarator.get_field("name").unwrap_or(declarator));
        builder.add_parameter(target, kind, parameter.get_field("type"), list_annotations(parameter));
    }
}
