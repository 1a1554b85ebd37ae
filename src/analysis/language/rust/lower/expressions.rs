//! Rust's expressions.

use super::macros::lower_macro;
use crate::analysis::ir::{Argument, Builder, Expression, Kind};
use crate::syntax::node::Node;

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let kind = match node.kind() {
        "identifier" | "type_identifier" | "self" | "primitive_type" => match node.get_text() {
            "None" => Kind::Null,
            "Self" => Kind::Class(builder.get_class_name()?),
            _ => return Some(builder.read_identifier(node)),
        },
        "_" => Kind::Unknown,
        "crate" => return Some(Expression::from_import("crate", &[], node)),
        "super" => return Some(Expression::from_import("./super/", &[], node)),
        "scoped_identifier" | "scoped_type_identifier" => {
            let scope = match node.get_field("path") {
                Some(path) if path.kind() != "self" => builder.lower(path),
                _ => return Some(builder.lower_field(node, "name")),
            };
            return Some(scope.into_member(node.get_field_text("name"), node));
        }
        "field_expression" => {
            return Some(builder.lower_field(node, "value").into_member(node.get_field_text("field"), node));
        }
        "call_expression" => {
            let callee = builder.lower_field(node, "function");
            let arguments = lower_operands(builder, node.get_field("arguments")?);
            return Some(callee.into_call(arguments.into_iter().map(Argument::from).collect(), node));
        }
        "macro_invocation" => return lower_macro(builder, node),
        "string_literal" => {
            let parts = node.list_children().into_iter().map(Expression::from_escaped_text).collect();
            return Some(Expression::from_string_parts(parts, node));
        }
        "raw_string_literal" => Kind::Text(node.get_first_child().map_or("", Node::get_text).into()),
        "char_literal" => Kind::Text(node.get_text().get(1..node.get_text().len() - 1)?.into()),
        "integer_literal" => return Some(Expression::from_number(node)),
        "boolean_literal" => Kind::Bool(node.get_text() == "true"),
        "index_expression" => {
            let [object, key] = node.list_children().try_into().ok()?;
            let object = builder.lower(object);
            let is_slice = key.kind() == "range_expression";
            return Some(if is_slice { object.into_slice(node) } else { object.into_index(builder.lower(key), node) });
        }
        "array_expression" | "tuple_expression" => Kind::List(lower_operands(builder, node)),
        "struct_expression" => {
            let entries =
                node.list_field_children("body").into_iter().map(|entry| lower_field(builder, entry)).collect();
            let record = Expression::new(Kind::Record(entries), node);
            return Some(record.with_type(node.get_field("name")));
        }
        "reference_expression" => return Some(builder.lower_field(node, "value")),
        "type_cast_expression" => return Some(builder.lower_field(node, "value").with_type(node.get_field("type"))),
        "await_expression" => return Some(builder.lower_first_child(node).into_awaited()),
        "parenthesized_expression"
        | "try_expression"
        | "generic_function"
        | "generic_type"
        | "generic_type_with_turbofish"
        | "yield_expression" => return Some(builder.lower_first_child(node)),
        "binary_expression" => return Some(builder.lower_binary(node)),
        "unary_expression" if node.get_text().starts_with('*') => return Some(builder.lower_first_child(node)),
        "unary_expression" => {
            return Some(Expression::from_symbol(node.get_text().get(..1)?, builder.lower_children(node), node));
        }
        "range_expression" => return Some(Expression::from_symbol("..", builder.lower_children(node), node)),
        "assignment_expression" | "compound_assignment_expr" => {
            let value = builder.lower_field(node, "right");
            let target = builder.lower_field(node, "left");
            builder.emit_update(target, node.get_field_text("operator"), value, node);
            Kind::Unknown
        }
        "float_literal" | "negative_literal" | "unit_expression" | "bracketed_type" | "metavariable" | "label"
        | "mutable_specifier" => Kind::Unknown,
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

fn lower_operands<'t>(builder: &mut Builder<'t>, list: Node<'t>) -> Vec<Expression> {
    let operands = list.list_children().into_iter().filter(|child| child.kind() != "attribute_item");
    operands.map(|operand| builder.lower(operand)).collect()
}

fn lower_field<'t>(builder: &mut Builder<'t>, entry: Node<'t>) -> Argument {
    let value_node = entry.list_children().pop();
    let value = builder.lower_optional(value_node);
    match entry.get_field("field").or(value_node).filter(|_| entry.kind() != "base_field_initializer") {
        Some(name) => Argument::named(name.get_text(), value, entry),
        None => Argument::spread(value),
    }
}
