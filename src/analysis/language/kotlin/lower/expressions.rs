//! Kotlin's operators and literals.

use std::ops::Range;

use super::{calls, classes, functions, names};
use crate::analysis::ir::{Builder, Expression, Kind, Span};
use crate::analysis::language::java;
use crate::syntax::node::Node;

pub fn lower_expression<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let create = |kind| Expression::new(kind, node);
    Some(match node.kind() {
        "interpolated_identifier" if node.get_text() == "this" => names::read_this(builder, node),
        "simple_identifier" | "interpolated_identifier" | "type_identifier" => names::read_identifier(builder, node),
        "this_expression" => names::read_this(builder, node),
        "super_expression" => create(Kind::Super),
        "call_expression" => calls::lower_call(builder, node),
        "navigation_expression" => lower_navigation(builder, node),
        "indexing_expression" | "directly_assignable_expression" => lower_suffixes(builder, node)?,
        "callable_reference" => match node.list_children()[..] {
            [owner, name] => builder.read_identifier(owner).into_member(name.get_text(), node),
            [owner] if owner.kind() == "type_identifier" => builder.read_identifier(owner).into_member("class", node),
            [name] => builder.read_identifier(name),
            _ => Expression::default(),
        },
        "lambda_literal" => functions::lower_lambda(builder, node, true, Vec::new()),
        "object_literal" => classes::lower_object_literal(builder, node),
        "string_literal" => lower_string(builder, node),
        "character_literal" => {
            Expression::from_escaped_source(node.get_text().get(1..node.get_text().len() - 1).unwrap_or_default(), node)
        }
        "integer_literal" => Expression::from_number(node),
        "boolean_literal" => create(Kind::Bool(node.get_text() == "true")),
        "null_literal" => create(Kind::Null),
        "bin_literal" | "hex_literal" | "long_literal" | "real_literal" | "unsigned_literal" => create(Kind::Unknown),
        "collection_literal" => create(Kind::List(builder.lower_children(node))),
        "parenthesized_expression" | "interpolated_expression" | "spread_expression" | "property_delegate" => {
            builder.lower_first_child(node)
        }
        "as_expression" => builder.lower_first_child(node).with_type(functions::find_type(node)),
        "prefix_expression" | "postfix_expression" => lower_unary(builder, node)?,
        "assignment" => {
            let value = builder.lower_field(node, "right");
            let target = builder.lower_field(node, "left");
            let target = names::qualify_property(builder, target);
            let assigned = builder.emit_update(target, find_operator(node)?.get_text(), value, node);
            // A value that is no place, such as the result of a getter, is left unassigned and unevaluated.
            if matches!(assigned.kind, Kind::Member(..) | Kind::Index(..) | Kind::Free(_)) {
                Expression::default()
            } else {
                builder.emit_value(assigned)
            }
        }
        "infix_expression" => lower_infix(builder, node)?,
        "additive_expression"
        | "multiplicative_expression"
        | "comparison_expression"
        | "equality_expression"
        | "conjunction_expression"
        | "disjunction_expression"
        | "elvis_expression"
        | "range_expression"
        | "check_expression" => lower_binary(builder, node)?,
        _ => return None,
    })
}

/// Returns the token after the first operand of `node`.
fn find_operator(node: Node<'_>) -> Option<Node<'_>> {
    node.list_all_children().into_iter().filter(|child| !child.is_comment()).nth(1)
}

fn lower_navigation<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let name = node.get_field("member").map_or("class", Node::get_text);
    if name.starts_with(char::is_uppercase) {
        let parts: Vec<&str> = node.get_text().split('.').map(str::trim).collect();
        if java::is_qualified_type(&parts) && builder.find_variable(parts[0], node).is_none() {
            return java::import_type(&parts, node);
        }
    }
    names::read_property(builder.lower_field(node, "object"), name, node)
}

/// Lowers an operand that is followed by indexes and members.
fn lower_suffixes<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let children = node.list_children();
    let (operand, suffixes) = children.split_first()?;
    let mut value = builder.lower(*operand);
    for suffix in suffixes {
        let span = Span { end: Span::from(*suffix).end, ..node.into() };
        value = match suffix.kind() {
            "indexing_suffix" => value.into_index(builder.lower_sequence(suffix.list_children()), span),
            _ => value.into_member(suffix.find_child("simple_identifier").map_or("", Node::get_text), span),
        };
    }
    Some(value)
}

fn lower_unary<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let tokens = node.list_all_children();
    let operator = if node.kind() == "prefix_expression" { tokens.first()? } else { tokens.last()? };
    let operand = builder.lower(node.list_children().pop()?);
    Some(match operator.kind() {
        "++" | "--" => {
            let value = Expression::from_symbol(operator.kind(), vec![operand.clone()], node);
            builder.emit_assignment(operand, value, node)
        }
        symbol @ ("!" | "-") => Expression::from_symbol(symbol, vec![operand], node),
        _ => operand,
    })
}

fn lower_binary<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let symbol = find_operator(node)?.kind();
    let right = node.list_children().pop();
    let left = builder.lower_first_child(node);
    let lower_right = |builder: &mut Builder<'t>| builder.lower_optional(right);
    Some(match symbol {
        "&&" => builder.build_logical(true, left, lower_right, node),
        "||" | "?:" => builder.build_logical(false, left, lower_right, node),
        _ if node.kind() == "check_expression" => lower_check(builder, left, node),
        _ => Expression::from_symbol(symbol, vec![left, lower_right(builder)], node),
    })
}

/// Lowers the `in`, `!in`, `is` or `!is` in `test`, whose left operand is `subject`.
pub fn lower_check<'t>(builder: &mut Builder<'t>, subject: Expression, test: Node<'t>) -> Expression {
    if !test.has_child("in") {
        return Expression::from_symbol("instanceof", vec![subject], test);
    }
    let container = builder.lower_optional(test.list_children().pop());
    Expression::from_symbol(if test.has_child("!") { "not in" } else { "in" }, vec![subject, container], test)
}

fn lower_infix<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    let [left, name, right] = node.list_children()[..] else { return None };
    let [left, right] = [left, right].map(|operand| builder.lower(operand));
    Some(match name.get_text() {
        "to" => Expression::new(Kind::List(vec![left, right]), node),
        "until" | "downTo" => Expression::from_symbol("..", vec![left, right], node),
        "step" => left,
        method => {
            let span = Span { end: Span::from(name).end, ..node.into() };
            left.into_member(method, span).into_call(vec![right.into()], node)
        }
    })
}

/// Takes the literal parts from the source, because the grammar omits some escapes from its content nodes.
fn lower_string<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    let source = node.get_text();
    let is_raw = source.trim_start_matches('$').starts_with("\"\"\"");
    let quote_length = if is_raw { 3 } else { 1 };
    let create_literal = |range: Range<usize>| match source.get(range).unwrap_or_default() {
        text if is_raw => Expression::from_text(text, node),
        text => Expression::from_escaped_source(&text.replace("\\$", "$"), node),
    };

    let node_start = node.get_byte_range().start;
    let mut literal_start = source.find('"').unwrap_or_default() + quote_length;
    let mut parts = Vec::new();
    for child in node.list_children().into_iter().filter(|child| child.kind() != "string_content") {
        let bytes = child.get_byte_range();
        match child.kind() {
            "interpolated_identifier" | "interpolated_expression" => parts.push(builder.lower(child)),
            "interpolation_expression_end" => {}
            _ => parts.push(create_literal(literal_start..bytes.start - node_start)),
        }
        literal_start = bytes.end - node_start;
    }
    parts.push(create_literal(literal_start..source.len().saturating_sub(quote_length)));
    Expression::from_string_parts(parts, node)
}
