//! Kotlin's classes and objects. The members of an object or a companion are static members.

use super::calls::lower_arguments;
use super::functions::{
    convert_annotations, declare_members, find_initializer, find_type, is_public, lower_accessor, lower_function,
    lower_parameters,
};
use crate::analysis::index::find_word;
use crate::analysis::ir::{
    Argument, Builder, Class, ClassKind, Expression, Field, FunctionHeader, Kind, Span, TypeName,
};
use crate::analysis::language::java;
use crate::analysis::language::kotlin::fields::{list_accessors, list_modifiers, list_parameters, list_supertypes};
use crate::syntax::node::Node;

pub fn lower_class<'t>(builder: &mut Builder<'t>, node: Node<'t>) {
    let kind = match (node.has_child("interface"), node.has_child("enum")) {
        (true, _) => ClassKind::Interface,
        (_, true) => ClassKind::Enum,
        _ => ClassKind::Class,
    };
    let properties = list_parameters(node).into_iter().filter(|parameter| parameter.is_property());
    let class = Class {
        name: node.get_field_text("name").into(),
        kind,
        bases: list_supertypes(node).into_iter().filter_map(|(base, _)| TypeName::from_node(base)).collect(),
        fields: properties.map(|property| create_field(property.declaration, false)).collect(),
        annotations: convert_annotations(&list_modifiers(node)),
    };
    builder.build_class(class, |builder| builder.with_scope(|builder| lower_members(builder, node)));
}

fn create_field(property: Node<'_>, is_static: bool) -> Field {
    Field {
        name: property.get_field_text("name").into(),
        type_name: find_type(property).and_then(TypeName::from_node),
        annotations: convert_annotations(&list_modifiers(property)),
        is_static,
        ..Field::default()
    }
}

fn create_method_header<'t>(builder: &mut Builder<'t>, member: Node<'t>, is_static: bool) -> FunctionHeader<'t> {
    let owner = builder.get_class_name();
    FunctionHeader { owner, receiver: Some("this"), is_public: is_public(member), is_static, ..Default::default() }
}

/// Adds the members of `container`, which is a class, an object or a companion, to the current class.
fn lower_members<'t>(builder: &mut Builder<'t>, container: Node<'t>) {
    let is_static = container.kind() != "class_declaration";
    let members = container.list_field_children("body");
    let companions = members.iter().filter(|member| member.kind() == "companion_object");
    declare_members(builder, companions.flat_map(|companion| companion.list_field_children("body")));
    declare_members(builder, list_parameters(container).iter().map(|parameter| parameter.declaration));
    declare_members(builder, members.iter().copied());

    let mut initializers = members.clone();
    initializers.retain(|member| is_constructor_code(container, *member));
    lower_primary_constructor(builder, container, &initializers);

    for member in members {
        let mut create_header = || create_method_header(builder, member, is_static);
        match member.kind() {
            "function_declaration" => {
                let header = create_header();
                lower_function(builder, member, header);
            }
            "property_declaration" => {
                let initializer = find_initializer(member).filter(|_| !initializers.contains(&member));
                builder.add_field(create_field(member, is_static), initializer, Some("this"));
                for accessor in list_accessors(member) {
                    let header = create_method_header(builder, member, is_static);
                    lower_accessor(builder, member, accessor, header);
                }
            }
            "secondary_constructor" => lower_secondary_constructor(builder, container, member),
            "companion_object" | "enum_entry" => lower_members(builder, member),
            "anonymous_initializer" => {}
            _ => drop(builder.lower_statements([member])),
        }
    }

    // Java code reaches the members of an object through this field.
    if let Some(class) = builder.get_current_class().filter(|_| is_static && container.kind() != "enum_entry") {
        let name = if container.kind() == "companion_object" { "Companion" } else { "INSTANCE" };
        let type_name = Some(TypeName::from_name(&class.name));
        class.fields.push(Field { name: name.into(), type_name, is_static, ..Field::default() });
    }
}

/// Returns true if `member` is an `init` block, or a property that is computed from a parameter of `class`.
fn is_constructor_code(class: Node<'_>, member: Node<'_>) -> bool {
    let initializer = Some(member).filter(|member| member.kind() == "property_declaration").and_then(find_initializer);
    let Some(code) = initializer.map(Node::get_text) else { return member.kind() == "anonymous_initializer" };
    // A lambda that reads a property runs later, like a method.
    let has_lambda = code.contains("{\n") || code.contains("{\r") || code.contains("{ ");
    list_parameters(class).iter().any(|parameter| {
        find_word(code, parameter.declaration.get_field_text("name")).next().is_some()
            && !(has_lambda && parameter.is_property())
    })
}

fn lower_primary_constructor<'t>(builder: &mut Builder<'t>, class: Node<'t>, initializers: &[Node<'t>]) {
    let mut specifiers: Vec<_> = list_supertypes(class).into_iter().map(|(_, specifier)| specifier).collect();
    specifiers.retain(|specifier| specifier.has_kind(&["constructor_invocation", "explicit_delegation"]));
    let declaration = class.find_child("primary_constructor");
    let spans = declaration.iter().chain(&specifiers).chain(initializers).map(|part| Span::from(*part));
    let Some(span) = spans.reduce(|first, last| Span { end: last.end, ..first }) else { return };

    let is_class = class.kind() == "class_declaration";
    let header = FunctionHeader {
        name: class.get_field("name").map(Node::get_text),
        is_constructor: is_class,
        ..create_method_header(builder, declaration.unwrap_or(class), !is_class)
    };
    builder.build_function(header, span, |builder| {
        lower_parameters(builder, class);
        for specifier in specifiers {
            let value = match specifier.get_field("arguments") {
                Some(_) => lower_delegation_call(builder, Expression::new(Kind::Super, specifier), specifier),
                None => builder.lower_optional(specifier.list_children().pop()),
            };
            builder.emit_value(value);
        }
        let properties = list_parameters(class).into_iter().filter(|parameter| parameter.is_property());
        for name in properties.filter_map(|property| property.declaration.get_field("name")) {
            assign_field(builder, name, builder.read_identifier(name));
        }
        for member in initializers {
            let value = builder.lower(find_initializer(*member).unwrap_or(*member));
            member.get_field("name").into_iter().for_each(|name| assign_field(builder, name, value.clone()));
        }
        Some(Expression::default())
    });
}

fn assign_field<'t>(builder: &mut Builder<'t>, name: Node<'t>, value: Expression) {
    let span = Span { end: value.span.end.max(Span::from(name).end), ..name.into() };
    builder.emit_assignment(builder.read_name("this", name).into_member(name.get_text(), name), value, span);
}

fn lower_delegation_call<'t>(builder: &mut Builder<'t>, callee: Expression, call: Node<'t>) -> Expression {
    callee.into_call(lower_arguments(builder, &call.list_field_children("arguments")), call)
}

fn lower_secondary_constructor<'t>(builder: &mut Builder<'t>, class: Node<'t>, node: Node<'t>) {
    let name = class.get_field_text("name");
    let header =
        FunctionHeader { name: Some(name), is_constructor: true, ..create_method_header(builder, node, false) };
    builder.build_function(header, node, |builder| {
        lower_parameters(builder, node);
        if let Some(call) = node.find_child("constructor_delegation_call") {
            let callee = match call.has_child("super") {
                true => Expression::new(Kind::Super, call),
                false => builder.read_name("this", call).into_member(name, call),
            };
            let value = lower_delegation_call(builder, callee, call);
            builder.emit_value(value);
        }
        Some(builder.lower_statements(node.find_child("statements")))
    });
}

/// Lowers `object : Type { … }` as a call of `Type`, which takes the methods as closures.
pub fn lower_object_literal<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    builder.with_scope(|builder| {
        let supertypes = list_supertypes(node);
        let callee = supertypes.first().map(|(base, _)| java::lower_type(builder, *base)).unwrap_or_default();
        let argument_nodes = supertypes.iter().flat_map(|(_, specifier)| specifier.list_field_children("arguments"));
        let mut arguments = lower_arguments(builder, &argument_nodes.collect::<Vec<_>>());

        let (methods, other_members): (Vec<_>, Vec<_>) =
            node.list_field_children("body").into_iter().partition(|member| member.kind() == "function_declaration");
        builder.lower_statements(other_members);
        for method in methods {
            arguments.push(Argument::from(lower_function(builder, method, FunctionHeader::default())));
        }
        callee.into_call(arguments, node)
    })
}
