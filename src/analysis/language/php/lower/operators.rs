//! PHP's operators, casts and assignments.

use super::create_call;
use crate::analysis::ir::{Argument, Builder, Expression, Kind, Operator};
use crate::syntax::node::Node;

pub fn lower_operation<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Option<Expression> {
    Some(match node.kind() {
        "binary_expression" => lower_binary(builder, node),
        "unary_op_expression" => {
            let operand = builder.lower_first_child(node);
            Expression::from_symbol(node.get_text().get(..1)?, vec![operand], node)
        }
        "cast_expression" => {
            let value = builder.lower_field(node, "value");
            match &*node.get_field_text("type").to_ascii_lowercase() {
                "string" | "binary" | "array" | "object" => value,
                "bool" | "boolean" => value.into_negation().into_negation(),
                _ => create_call("intval", [value], node),
            }
        }
        "conditional_expression" => {
            let condition = builder.lower_field(node, "condition");
            let lower_alternative = |builder: &mut Builder<'t>| builder.lower_field(node, "alternative");
            match node.get_field("body") {
                Some(body) => builder.build_if(condition, |builder| builder.lower(body), lower_alternative, node),
                None => builder.build_logical(false, condition, lower_alternative, node),
            }
        }
        "update_expression" => {
            let target = builder.lower_first_child(node);
            let value = Expression::from_symbol("++", vec![target.clone()], node);
            builder.emit_assignment(target, value, node)
        }
        "assignment_expression" | "reference_assignment_expression" => {
            let value = builder.lower_field(node, "right");
            assign_target(builder, node.get_field("left")?, value, node)
        }
        "augmented_assignment_expression" => {
            let value = builder.lower_field(node, "right");
            let target = builder.lower_field(node, "left");
            match node.get_field_text("operator").trim_end_matches('=') {
                "??" => builder.emit_update(target, "??", value, node),
                symbol => builder.emit_assignment(target.clone(), create_binary(symbol, target, value, node), node),
            }
        }
        _ => return None,
    })
}

/// Assigns `value` to `target`, which may be a pattern or the end of an array. `node` is the assignment.
pub fn assign_target<'t>(builder: &mut Builder<'t>, target: Node<'t>, value: Expression, node: Node<'t>) -> Expression {
    if let ("subscript_expression", [array]) = (target.kind(), &target.list_children()[..]) {
        let append = Kind::Operation(Operator::Append, vec![builder.lower(*array), value]);
        return Expression::new(append, node);
    }
    if target.kind() != "list_literal" {
        let target = builder.lower(target);
        return builder.emit_assignment(target, value, node);
    }

    let array = builder.store_temporary(value);
    let parts = target.list_all_children();
    for (index, element) in parts.split(|part| part.kind() == ",").enumerate() {
        let mut operands = element.iter().filter(|part| target.list_children().contains(part));
        let Some(&element_target) = operands.next_back() else { continue };
        let key = operands.next().map_or(Expression::new(Kind::Number(index as i64), node), |key| builder.lower(*key));
        let result = assign_target(builder, element_target, array.clone().into_index(key, element_target), node);
        builder.emit_value(result);
    }
    array
}

fn lower_binary<'t>(builder: &mut Builder<'t>, node: Node<'t>) -> Expression {
    // The token's kind is in lowercase, and is right in masked text too.
    let symbol = node.get_field("operator").map_or("", Node::kind);
    let left = builder.lower_field(node, "left");
    let lower_right = |builder: &mut Builder<'t>| builder.lower_field(node, "right");
    match symbol {
        "&&" | "and" => builder.build_logical(true, left, lower_right, node),
        "||" | "or" | "??" => builder.build_logical(false, left, lower_right, node),
        _ => create_binary(symbol, left, lower_right(builder), node),
    }
}

fn create_binary(symbol: &str, left: Expression, right: Expression, node: Node<'_>) -> Expression {
    let is_array = |operand: &Expression| matches!(operand.kind, Kind::List(_) | Kind::Record(_));
    match symbol {
        "." => {
            let mut parts = if let Kind::Concatenation(parts) = left.kind { parts } else { vec![left] };
            parts.push(right);
            Expression::from_string_parts(parts, node)
        }
        "|>" => right.into_call(vec![left.into()], node),
        "+" if is_array(&left) || is_array(&right) => {
            Expression::new(Kind::Record(vec![Argument::spread(right), Argument::spread(left)]), node)
        }
        // These convert text to a number.
        "+" | "/" | "%" => Expression::new(Kind::Operation(Operator::Other, vec![left, right]), node),
        "!=" | "!==" | "<>" => create_binary("==", left, right, node).into_negation(),
        "==" | "===" => match (&left.kind, &right.kind) {
            (Kind::Call(_), Kind::Number(number)) => compare_result(left, *number, node),
            (Kind::Number(number), Kind::Call(_)) => compare_result(right, *number, node),
            _ => Expression::from_symbol(symbol, vec![left, right], node),
        },
        _ => Expression::from_symbol(symbol, vec![left, right], node),
    }
}

/// Returns `result == number`, as a plain test if the called function reports its outcome as a number.
fn compare_result(mut result: Expression, number: i64, node: Node<'_>) -> Expression {
    if let Kind::Call(call) = &mut result.kind
        && let Kind::Free(name) = &mut call.callee.kind
    {
        match (&**name, number) {
            ("preg_match", 1) => return result,
            ("preg_match", 0) => return result.into_negation(),
            ("strpos" | "stripos" | "mb_strpos" | "strncmp" | "strncasecmp", 0) => {
                *name = "str_starts_with".into();
                call.arguments.truncate(2);
                return result;
            }
            ("strcmp" | "strcasecmp", 0) => {
                let operands = call.arguments.drain(..).map(|argument| argument.value).collect();
                return Expression::from_symbol("==", operands, node);
            }
            _ => {}
        }
    }
    Expression::from_symbol("==", vec![result, Expression::new(Kind::Number(number), node)], node)
}
