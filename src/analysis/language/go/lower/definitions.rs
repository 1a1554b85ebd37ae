//! Go's functions, types and imports.

use crate::analysis::ir::{
    Annotation, Builder, Class, ClassKind, Expression, Field, FunctionHeader, ParameterKind, TypeName,
};
use crate::syntax::node::Node;

pub fn lower_definition<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "func_literal" => return Some(lower_function(builder, node, None)),
        "function_declaration" => {
            let function = lower_function(builder, node, None);
            builder.declare_constant(node.get_field_text("name"), function);
        }
        "method_declaration" => {
            let receiver_type = node.get_field("receiver")?.get_first_child()?.get_field("type");
            let owner = receiver_type.and_then(TypeName::from_node).map(|name| name.get_name().into());
            lower_function(builder, node, owner);
        }
        "type_declaration" | "import_declaration" | "import_spec_list" => {
            builder.lower_statements(node.list_children());
        }
        "type_spec" | "type_alias" => lower_type(builder, node),
        "import_spec" => lower_import(builder, node),
        _ => return None,
    }
    Some(Expression::default())
}

fn lower_function<'t>(builder: &mut Builder<'t>, node: Node<'t>, owner: Option<Box<str>>) -> Expression {
    let name = node.get_field("name").map(Node::get_text);
    let receiver = node.get_field("receiver").and_then(Node::get_first_child);
    let result = node.get_field("result");
    let result_list = result.filter(|result| result.kind() == "parameter_list").map(Node::list_children);
    let header = FunctionHeader {
        name,
        owner,
        receiver: receiver.map(|receiver| receiver.get_field_text("name")),
        return_type: result_list.as_ref().map_or(result, |results| results.first()?.get_field("type")),
        is_public: name.is_some_and(|name| name.starts_with(char::is_uppercase)),
        ..FunctionHeader::default()
    };

    builder.build_function(header, node, |builder| {
        for declaration in node.list_field_children("parameters") {
            let is_variadic = declaration.kind() == "variadic_parameter_declaration";
            let kind = if is_variadic { ParameterKind::Rest } else { ParameterKind::Single };
            let names = declaration.list_field_nodes("name");
            for name in if names.is_empty() { vec![declaration] } else { names } {
                let target = builder.declare_identifier(name);
                builder.add_parameter(target, kind, declaration.get_field("type"), Vec::new());
            }
        }
        for declaration in result_list.unwrap_or_default() {
            for name in declaration.list_field_nodes("name") {
                let target = builder.declare_identifier(name);
                builder.emit_assignment(target, Expression::default().with_type(declaration.get_field("type")), name);
            }
        }
        Some(builder.lower(node.get_field("body")?))
    })
}

fn lower_type<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let Some(definition) = node.get_field("type") else { return };
    let mut class = Class { name: node.get_field_text("name").into(), ..Class::default() };
    match definition.kind() {
        "struct_type" => {
            for declaration in definition.get_first_child().map(Node::list_children).unwrap_or_default() {
                add_fields(&mut class, declaration);
            }
        }
        "interface_type" => {
            class.kind = ClassKind::Interface;
            let embedded = definition.list_children().into_iter().filter(|member| member.kind() == "type_elem");
            class.bases.extend(embedded.filter_map(TypeName::from_node));
        }
        _ => class.bases.extend(TypeName::from_node(definition)),
    }

    builder.build_class(class, |builder| {
        for method in definition.list_children().into_iter().filter(|member| member.kind() == "method_elem") {
            let owner = builder.get_class_name();
            lower_function(builder, method, owner);
        }
    });
}

fn add_fields(class: &mut Class, declaration: Node<'_>) {
    let type_name = declaration.get_field("type").and_then(TypeName::from_node);
    let mut names: Vec<&str> = declaration.list_field_nodes("name").into_iter().map(Node::get_text).collect();
    if let Some(embedded) = type_name.as_ref().filter(|_| names.is_empty()) {
        class.bases.push(embedded.clone());
        names.push(embedded.get_name());
    }
    class.fields.extend(names.into_iter().map(|name| Field {
        name: name.into(),
        type_name: type_name.clone(),
        annotations: declaration.get_field("tag").into_iter().map(Annotation::from_node).collect(),
        ..Field::default()
    }));
}

fn lower_import<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let specifier = node.get_field("path").map_or("", Node::get_unquoted_text);
    let import = Expression::from_import(specifier, &[], node);
    let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last_part = specifier.rsplit(['/', '.']).find(|part| !is_version(part)).unwrap_or_default();
    match node.get_field("name").map_or(last_part.trim_start_matches("go-"), Node::get_text) {
        "." => builder.add_wildcard_import(import),
        name => drop(builder.declare_constant(name, import)),
    }
}
