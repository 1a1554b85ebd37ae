//! Evaluates operators.

use super::evaluate::evaluate_operands;
use super::frame::Frame;
use super::regex::Anchoring;
use super::{collections, guards, members, regex};
use crate::analysis::ir::{Expression, Operator, Span};
use crate::analysis::taint::domain::{NamePath, Shape, Value, concatenate, fill_template};

pub fn evaluate_operation<'a>(
    frame: &mut Frame<'_, 'a>,
    operator: Operator,
    operands: &'a [Expression],
    span: Span,
) -> Value<'a> {
    let values = evaluate_operands(frame, operands);
    let result = match (operator, &values[..]) {
        (Operator::Not, [operand]) => Some(guards::negate(&guards::test_truth(frame, operand))),
        (Operator::Slice, [operand]) => Some(match operand.get_items() {
            Some(items) => Value::from_items(items.to_vec(), false),
            None => members::derive_part(frame, [operand], span),
        }),
        (Operator::Equal, [left, right]) => Some(guards::test_equality(frame, left, right)),
        (Operator::In, [item, container]) => Some(guards::test_membership(frame, container, item)),
        (Operator::Match, _) => regex::test_match(frame, &values, Anchoring::None, span),
        (Operator::Append, [target, addition]) => {
            Some(collections::append(frame, operands.first(), target, std::slice::from_ref(addition)))
        }
        (_, [left, right]) => evaluate_binary(frame, operator, left, right),
        _ => None,
    };
    let result = result.unwrap_or_else(|| members::derive_harmless(frame, &values));
    let is_presence_test = operator == Operator::Equal
        && values.iter().any(|value| matches!(value.to_constant().as_deref(), Some("" | "null")));
    if is_presence_test {
        guards::inherit_if_empty(result, &values)
    } else {
        guards::inherit_condition(result, &values)
    }
}

fn evaluate_binary<'a>(
    frame: &Frame<'_, 'a>,
    operator: Operator,
    left: &Value<'a>,
    right: &Value<'a>,
) -> Option<Value<'a>> {
    Some(match (operator, &left.shape, &right.shape) {
        (_, Shape::Number(left), Shape::Number(right)) => {
            compute_arithmetic(operator, *left, *right).unwrap_or_default().into()
        }
        // The position that a search returns is compared with 0 or -1.
        (Operator::Greater, _, Shape::Number(-1 | 0)) | (Operator::GreaterOrEqual, _, Shape::Number(0))
            if left.condition.is_some() =>
        {
            guards::negate(&guards::negate(left))
        }
        (Operator::Less, _, Shape::Number(0)) if left.condition.is_some() => guards::negate(left),
        (Operator::Add, Shape::List { items, is_ordered }, _) => match &right.shape {
            Shape::List { items: more, is_ordered: is_more_ordered } => {
                Value::from_items([&items[..], more].concat(), *is_ordered && *is_more_ordered)
            }
            _ => Value::from_items([items, std::slice::from_ref(right)].concat(), false),
        },
        (Operator::Add, Shape::Unknown | Shape::Reference(_), Shape::List { items, .. }) => {
            Value::from_items([std::slice::from_ref(left), items].concat(), false)
        }
        (Operator::Add, ..) => concatenate([left, right]),
        (Operator::Remainder, Shape::Text(_), Shape::List { items, .. }) => {
            fill_template(left, &Vec::from_iter(items), |_| None)
        }
        (Operator::Remainder, Shape::Text(_), Shape::Record) => fill_template(left, &[], |key| right.get_field(key)),
        (Operator::Remainder, Shape::Text(_), _) => fill_template(left, &[right], |_| Some(right)),
        (Operator::Remainder, Shape::Unknown | Shape::Reference(_), Shape::Unknown | Shape::List { .. }) => {
            members::derive_text(frame, [left, right])
        }
        (Operator::Divide, _, Shape::Text(_) | Shape::Unknown) => {
            concatenate([left, &Value::from_text("/"), right]).with_path(NamePath::from_resolved(["pathlib", "Path"]))
        }
        _ => return None,
    })
}

fn compute_arithmetic<'a>(operator: Operator, left: i64, right: i64) -> Option<Shape<'a>> {
    Some(match operator {
        Operator::Add => Shape::Number(left.checked_add(right)?),
        Operator::Subtract => Shape::Number(left.checked_sub(right)?),
        Operator::Multiply => Shape::Number(left.checked_mul(right)?),
        // Languages differ on a division with a remainder, and on the sign of that remainder.
        Operator::Divide if left.checked_rem(right)? == 0 => Shape::Number(left.checked_div(right)?),
        Operator::Remainder if left >= 0 && right > 0 => Shape::Number(left % right),
        Operator::Less => Shape::Bool(left < right),
        Operator::LessOrEqual => Shape::Bool(left <= right),
        Operator::Greater => Shape::Bool(left > right),
        Operator::GreaterOrEqual => Shape::Bool(left >= right),
        _ => return None,
    })
}
