//! C#'s objects, collections and their initializers.

use super::super::grammar::GRAMMAR;
use super::super::nodes::{get_declared_type, get_simple_name};
use super::calls::lower_call;
use super::expressions::lower_operand;
use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

pub fn lower_creation<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let kind = match node.kind() {
        "object_creation_expression" => return Some(lower_object(builder, node.get_field("type"), node)),
        "implicit_object_creation_expression" => return Some(lower_object(builder, find_target_type(node), node)),
        "anonymous_object_creation_expression" => Kind::Record(lower_anonymous_members(builder, node)),
        "with_expression" => return Some(lower_copy(builder, node)),
        "initializer_expression" | "collection_expression" | "element_binding_expression" | "tuple_expression" => {
            Kind::List(builder.lower_children(node))
        }
        "array_creation_expression"
        | "implicit_array_creation_expression"
        | "stackalloc_expression"
        | "implicit_stackalloc_expression" => match node.find_child("initializer_expression") {
            Some(initializer) => return Some(builder.lower(initializer)),
            None if ["byte[", "char["].iter().any(|buffer| node.get_field_text("type").starts_with(buffer)) => {
                Kind::Unknown
            }
            None => Kind::List(Vec::new()),
        },
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

/// Returns the type that `new()` creates, if a declaration around it names that type.
fn find_target_type(creation: Node<'_>) -> Option<Node<'_>> {
    let parent = creation.parent()?;
    let declaration = match parent.kind() {
        "variable_declarator" | "arrow_expression_clause" => parent.parent()?,
        "return_statement" => parent.ancestors().find(|ancestor| ancestor.has_kind(GRAMMAR.function_kinds))?,
        "property_declaration" => parent,
        _ => return None,
    };
    get_declared_type(declaration)
}

fn lower_object<'t>(builder: &mut Builder<'t>, type_node: Option<Node<'t>>, node: Node<'t>) -> Expression {
    let class = type_node.map(|type_node| lower_type(builder, type_node)).unwrap_or_default();
    let object = lower_call(builder, class, node.find_child("argument_list"), node);
    let Some(initializer) = node.find_child("initializer_expression") else { return object };

    // The variable has the name of the type, so that a rule can name the assignment as `Type.Member`.
    let variable = builder.with_scope(|builder| builder.declare_name(type_node.map_or("", get_simple_name)));
    let object =
        builder.emit_assignment(Expression::new(Kind::Variable(variable), type_node.unwrap_or(node)), object, node);
    initialize_object(builder, &object, initializer);
    object
}

/// Lowers the name of a type, which no variable or property shadows.
fn lower_type<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    match node.kind() {
        "nullable_type" => node.get_field("type").map(|inner| lower_type(builder, inner)).unwrap_or_default(),
        "qualified_name" => builder.lower(node),
        _ => {
            let name = get_simple_name(node);
            builder.find_import(name, node).unwrap_or_else(|| Expression::new(Kind::Free(name.into()), node))
        }
    }
}

fn initialize_object<'t>(builder: &mut Builder<'t>, object: &Expression, initializer: Node<'t>) {
    for entry in initializer.list_children() {
        let (target, value) = match (entry.kind(), &entry.list_children()[..]) {
            ("assignment_expression", [name, value]) if name.kind() == "identifier" => {
                (object.clone().into_member(name.get_text(), *name), *value)
            }
            ("assignment_expression", [subscript, value]) => {
                (object.clone().into_index(lower_operand(builder, *subscript), *subscript), *value)
            }
            ("initializer_expression", [key, value]) => (object.clone().into_index(builder.lower(*key), *key), *value),
            ("assignment_expression", _) => continue,
            _ => {
                let item = builder.lower(entry);
                builder.emit_value(object.clone().into_member("Add", entry).into_call(vec![item.into()], entry));
                continue;
            }
        };
        if value.kind() == "initializer_expression" {
            initialize_object(builder, &target, value);
        } else {
            let value = builder.lower(value);
            builder.emit_assignment(target, value, entry);
        }
    }
}

/// Lowers the members of `new { Name = value, source.Other }`.
fn lower_anonymous_members<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Vec<Argument> {
    let mut tokens = node.list_all_children();
    tokens.retain(|token| !token.is_comment() && !token.has_kind(&["new", "{", "}"]));
    let lower_member = |member: &[Node<'t>]| {
        let (name, value) = member.first().zip(member.last())?;
        Some(Argument::named(get_simple_name(*name), builder.lower(*value), *value))
    };
    tokens.split(|token| token.kind() == ",").filter_map(lower_member).collect()
}

/// Lowers `original with { Name = value }`.
fn lower_copy<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let mut entries = vec![Argument::spread(builder.lower_optional(node.list_all_children().first().copied()))];
    for entry in node.list_children().into_iter().filter(|child| child.kind() == "with_initializer") {
        let name = entry.get_first_child().map_or("", Node::get_text);
        entries.push(Argument::named(name, lower_operand(builder, entry), entry));
    }
    Expression::new(Kind::Record(entries), node)
}
