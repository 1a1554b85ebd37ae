//! C#'s namespaces, `using` directives, types and fields.

use super::super::nodes::{
    find_initializer, get_declared_type, get_simple_name, has_modifier, is_extension_block, list_base_types,
    list_declarations, list_parameters,
};
use super::frameworks;
use super::functions::{list_annotations, lower_accessors, lower_primary_constructor};
use crate::analysis::ir::{Builder, Class, ClassKind, Expression, Field, TypeName};
use crate::syntax::node::Node;

pub fn lower_declaration<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    match node.kind() {
        "namespace_declaration" => drop(builder.lower_statements(node.list_field_children("body"))),
        "class_declaration" if is_extension_block(node) => drop(builder.lower_statements(list_members(node))),
        "class_declaration" | "record_declaration" | "struct_declaration" => {
            lower_class(builder, node, ClassKind::Class)
        }
        "interface_declaration" => lower_class(builder, node, ClassKind::Interface),
        "enum_declaration" => lower_class(builder, node, ClassKind::Enum),
        "field_declaration" => {
            let declaration = node.find_child("variable_declaration")?;
            for declarator in declaration.list_children().into_iter().skip(1) {
                let type_name = get_declared_type(declaration).and_then(TypeName::from_node);
                let field = Field { name: declarator.get_field_text("name").into(), type_name, ..create_field(node) };
                builder.add_field(field, find_initializer(declarator), Some("this"));
            }
        }
        "property_declaration" => {
            let initializer = frameworks::build_binder(builder, node);
            let value = node
                .get_field("value")
                .filter(|value| initializer.is_none() && value.kind() != "arrow_expression_clause");
            builder.add_field(Field { initializer, ..create_field(node) }, value, Some("this"));
            lower_accessors(builder, node);
        }
        "indexer_declaration" | "event_declaration" => lower_accessors(builder, node),
        "using_directive" => {
            let target = node.list_children().pop()?;
            let specifier = target.get_text().split('<').next()?.trim_start_matches("global::");
            let import = Expression::from_import(specifier, &[get_simple_name(target)], node);
            if let Some(alias) = node.get_field("name") {
                builder.declare_constant(alias.get_text(), import);
            } else if node.has_child("static") {
                builder.add_wildcard_import(import);
            }
        }
        "file_scoped_namespace_declaration"
        | "extern_alias_directive"
        | "global_attribute"
        | "attribute_list"
        | "delegate_declaration"
        | "event_field_declaration"
        | "enum_member_declaration" => {}
        _ => return None,
    }
    Some(Expression::default())
}

fn list_members(declaration: Node<'_>) -> Vec<Node<'_>> {
    declaration.get_field("body").map(list_declarations).unwrap_or_default()
}

fn create_field(node: Node<'_>) -> Field {
    Field {
        name: node.get_field_text("name").into(),
        type_name: get_declared_type(node).and_then(TypeName::from_node),
        annotations: list_annotations(node),
        is_static: has_modifier(node, "static") || has_modifier(node, "const"),
        initializer: None,
    }
}

fn lower_class<'t>(builder: &mut Builder<'t>, node: Node<'t>, kind: ClassKind) {
    let name = node.get_field_text("name");
    let members = list_members(node);
    let class = Class {
        name: name.into(),
        kind,
        bases: list_base_types(node).into_iter().filter_map(TypeName::from_node).collect(),
        fields: list_parameters(node).into_iter().map(create_field).collect(),
        annotations: list_annotations(node),
    };
    builder.with_scope(|builder| {
        // A method's name is also a value, which a route or a query takes as its callback.
        for method in members.iter().filter(|member| member.kind() == "method_declaration") {
            let method_name = method.get_field_text("name");
            let reference =
                Expression::from_import("", &[name, method_name], method.get_field("name").unwrap_or(*method));
            builder.declare_constant(method_name, reference);
        }
        builder.build_class(class, |builder| {
            lower_primary_constructor(builder, node);
            builder.lower_statements(members);
        });
    });
}
