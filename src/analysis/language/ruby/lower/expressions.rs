//! Ruby's expressions and assignments.

use super::nodes::{find_heredoc_body, list_operands};
use crate::analysis::ir::{Argument, BLOCK_ARGUMENT, Builder, Expression, Field, Kind, Operator};
use crate::syntax::node::Node;

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let kind = match node.kind() {
        "identifier" | "hash_key_symbol" => return Some(read_local(builder, node)),
        "constant" | "self" | "global_variable" => return Some(builder.read_identifier(node)),
        "instance_variable" | "class_variable" => {
            return Some(match builder.find_variable("self", node) {
                Some(receiver) => receiver.into_member(node.get_text().trim_start_matches('@'), node),
                None => builder.read_identifier(node),
            });
        }
        "scope_resolution" => match node.get_field("scope") {
            Some(scope) => return Some(builder.lower(scope).into_member(node.get_field_text("name"), node)),
            None => return Some(builder.lower_field(node, "name")),
        },
        "call" | "super" | "yield" => return Some(lower_call(builder, node)),
        "string" | "bare_string" | "bare_symbol" | "delimited_symbol" => return Some(lower_string(builder, node)),
        "heredoc_beginning" => return Some(lower_string(builder, find_heredoc_body(node)?)),
        "chained_string" => return Some(Expression::from_string_parts(builder.lower_children(node), node)),
        "subshell" => {
            let command = lower_string(builder, node);
            return Some(Expression::new(Kind::Free("``".into()), node).into_call(vec![command.into()], node));
        }
        "regex" if node.has_child("interpolation") => {
            let constructor = builder.read_name("Regexp", node).into_member("new", node);
            return Some(constructor.into_call(vec![lower_string(builder, node).into()], node));
        }
        // `^` and `$` always match at line breaks.
        "regex" => {
            let pattern: String = node.list_children().into_iter().map(Node::get_text).collect();
            Kind::Regex(format!("(?m{}){pattern}", if node.get_text().ends_with('i') { "i" } else { "" }).into())
        }
        "simple_symbol" => Kind::Text(node.get_unquoted_text().into()),
        "integer" => return Some(Expression::from_number(node)),
        "true" => Kind::Bool(true),
        "false" => Kind::Bool(false),
        "nil" => Kind::Null,
        "array" | "string_array" | "symbol_array" | "right_assignment_list" => {
            Kind::List(list_operands(node).into_iter().map(|item| builder.lower(item)).collect())
        }
        "hash" => Kind::Record(lower_arguments(builder, Some(node))),
        "pair" => Kind::Record(vec![lower_argument(builder, node)]),
        "element_reference" => {
            let object = builder.lower_field(node, "object");
            return Some(match list_operands(node)[..] {
                [_, key] if key.kind() != "range" => object.into_index(builder.lower(key), node),
                _ => object.into_slice(node),
            });
        }
        "binary" => return Some(lower_binary(builder, node)),
        "unary" | "range" => {
            let operands = builder.lower_children(node);
            return Some(Expression::from_symbol(node.get_field_text("operator"), operands, node));
        }
        "assignment" | "operator_assignment" => return lower_assignment(builder, node),
        "splat_argument" | "hash_splat_argument" | "block_argument" | "pattern" | "in" => {
            return Some(builder.lower_first_child(node));
        }
        "float" | "rational" | "complex" | "character" | "file" | "line" | "encoding" | "forward_argument"
        | "heredoc_body" | "uninterpreted" | "empty_statement" | "alias" | "undef" | "redo" | "retry"
        | "test_pattern" | "match_pattern" => Kind::Unknown,
        _ => return None,
    };
    Some(Expression::new(kind, node))
}

/// A name is a local variable if one has been assigned above it, and otherwise a call.
fn read_local<'t>(builder: &Builder<'t>, node: Node<'t>) -> Expression {
    let name = node.get_text();
    builder
        .find_variable(name, node)
        .unwrap_or_else(|| Expression::new(Kind::Free(name.into()), node).into_call(Vec::new(), node))
}

fn lower_binary<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let symbol = node.get_field_text("operator");
    let operator = match symbol {
        "=~" | "!~" => Operator::Match,
        "<<" => Operator::Append,
        _ => return builder.lower_binary(node),
    };
    let operands = vec![builder.lower_field(node, "left"), builder.lower_field(node, "right")];
    let operation = Expression::new(Kind::Operation(operator, operands), node);
    if symbol == "!~" { operation.into_negation() } else { operation }
}

fn lower_assignment<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let left = node.get_field("left")?;
    if left.kind() == "constant" && builder.get_current_class().is_some() {
        let field = Field { name: left.get_text().into(), is_static: true, ..Field::default() };
        builder.add_field(field, node.get_field("right"), None);
        return Some(Expression::default());
    }
    let value = builder.lower_field(node, "right");
    let target = lower_target(builder, left);
    Some(builder.emit_update(target, node.get_field_text("operator"), value, node))
}

pub fn lower_target<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    match node.kind() {
        "identifier" | "constant" => {
            builder.find_variable(node.get_text(), node).unwrap_or_else(|| builder.declare_in_function(node))
        }
        "left_assignment_list" | "destructured_left_assignment" => {
            let targets = node.list_children().into_iter().map(|child| lower_target(builder, child));
            Expression::new(Kind::List(targets.collect()), node)
        }
        "rest_assignment" | "exception_variable" => {
            node.get_first_child().map(|child| lower_target(builder, child)).unwrap_or_default()
        }
        "call" => builder.lower_field(node, "receiver").into_member(node.get_field_text("method"), node),
        _ => builder.lower(node),
    }
}

fn lower_call<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let name =
        if node.kind() == "call" { node.get_field("method").map_or("call", Node::get_text) } else { node.kind() };
    let callee = match (node.get_field("receiver"), name) {
        (Some(receiver), _) => builder.lower(receiver).into_member(name, node),
        (None, "yield") => builder.read_name(BLOCK_ARGUMENT, node),
        (None, "super") => {
            let method_name = builder.get_current_function().name.clone().unwrap_or_default();
            Expression::new(Kind::Super, node).into_member(&method_name, node)
        }
        (None, _) => Expression::new(Kind::Free(name.into()), node),
    };

    let mut arguments = lower_arguments(builder, node.find_child("argument_list"));
    if let Some(block) = node.get_field("block") {
        arguments.push(Argument::named(BLOCK_ARGUMENT, builder.lower(block), block));
    }
    callee.into_call(arguments, node)
}

fn lower_arguments<'t>(builder: &mut Builder<'t>, list: Option<Node<'t>>) -> Vec<Argument> {
    list.map(list_operands).unwrap_or_default().into_iter().map(|node| lower_argument(builder, node)).collect()
}

fn lower_argument<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Argument {
    match (node.kind(), node.get_field("key")) {
        ("pair", Some(key)) => {
            let value = builder.lower(node.get_field("value").unwrap_or(key));
            Argument::named(key.get_unquoted_text(), value, node)
        }
        ("forward_argument", _) => Argument::spread(builder.read_identifier(node)),
        ("block_argument", _) => Argument::named(BLOCK_ARGUMENT, builder.lower(node), node),
        ("splat_argument" | "hash_splat_argument", _) => Argument::spread(builder.lower(node)),
        _ => builder.lower(node).into(),
    }
}

fn lower_string<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let lower_part = |part: Node<'t>| match part.kind() {
        "interpolation" => Some(builder.lower_sequence(part.list_children())),
        "heredoc_end" => None,
        _ => Some(Expression::from_escaped_text(part)),
    };
    Expression::from_string_parts(node.list_children().into_iter().filter_map(lower_part).collect(), node)
}
