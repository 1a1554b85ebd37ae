//! Turns tests into conditions: the checks that hold on each edge of a branch.

use std::rc::Rc;

use super::frame::Frame;
use super::members;
use crate::analysis::taint::domain::{Check, Checks, Condition, Shape, Value};
use crate::analysis::taint::model::{CharacterSet, Origin};

/// Returns `check` for all untrusted data in `values`.
pub fn check_values<'v, 'a: 'v>(values: impl IntoIterator<Item = &'v Value<'a>>, check: Check) -> Checks {
    let mut labels = Vec::new();
    for value in values {
        value.visit_taints(&mut |taint| labels.extend((taint.origin != Origin::Item).then_some(taint.label)));
    }
    Checks::from_labels(labels, check)
}

/// Returns the checks that hold if `value` is one of some trusted values.
pub fn trust_value<'a>(frame: &Frame<'_, 'a>, value: &Value<'a>) -> Checks {
    check_values([value], Check::from_trusted(frame.solver.rules.get_checkable_rules()))
}

/// Records that code which the analysis cannot judge has accepted `values`.
pub fn assume_unverified<'v, 'a: 'v>(frame: &mut Frame<'_, 'a>, values: impl IntoIterator<Item = &'v Value<'a>>) {
    frame.assume(&check_values(values, Check::from_unverified(frame.solver.rules.get_checkable_rules())));
}

/// Adds to `value` that it is empty if it is false.
pub fn test_truth<'a>(frame: &Frame<'_, 'a>, value: &Value<'a>) -> Value<'a> {
    if value.condition.is_some() || value.taints.is_empty() {
        return value.clone();
    }
    let own_data = Value::from_taints(value.taints.iter().cloned());
    value.clone().with_condition(Condition::from_edge(false, trust_value(frame, &own_data)))
}

pub fn negate<'a>(value: &Value<'a>) -> Value<'a> {
    let mut negated = Value::from(value.get_truth().map_or(Shape::Unknown, |truth| Shape::Bool(!truth)));
    negated.condition = value.condition.as_deref().cloned().map(|mut condition| {
        condition.edges.reverse();
        Rc::new(condition)
    });
    negated
}

pub fn test_equality<'a>(frame: &Frame<'_, 'a>, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
    if let Some((left, right)) = left.to_constant().zip(right.to_constant()) {
        return Shape::Bool(left == right).into();
    }
    for (tested, other) in [(left, right), (right, left)] {
        match other.shape {
            _ if tested.condition.as_ref().is_none_or(|condition| condition.is_inherited) => {}
            Shape::Null | Shape::Bool(false) | Shape::Number(-1) => return negate(tested),
            Shape::Bool(true) | Shape::Number(0) => return negate(&negate(tested)),
            _ => {}
        }
    }

    let mut checks = Checks::default();
    for (tested, other) in [(left, right), (right, left)] {
        if !is_untrusted(other, tested) {
            checks.extend(trust_value(frame, tested).iter());
        } else if other.taints.iter().any(|taint| tested.taints.iter().any(|own| own.label == taint.label)) {
            // Data that equals a cleaned copy of itself is clean.
            let excluded = other.taints.iter().fold(CharacterSet::ALL, |excluded, taint| excluded & taint.excluded);
            let safe =
                other.taints.iter().fold(frame.solver.rules.get_checkable_rules(), |safe, taint| safe & !taint.rules);
            checks.extend(check_values([tested], Check { safe, excluded, ..Check::default() }).iter());
        }
    }
    // A query builder's condition carries the loop item that it is about.
    let result = members::derive_harmless(frame, [left, right])
        .map_taints(|taint| taint.rules *= u64::from(taint.origin == Origin::Item));
    result.with_condition(Condition::from_edge(true, checks))
}

/// Returns true if an attacker who controls `subject` may control `value` too.
fn is_untrusted<'a>(value: &Value<'a>, subject: &Value<'a>) -> bool {
    let shares_origin = |origin| subject.has_taint(&|taint| taint.origin == origin);
    value.has_taint(&|taint| {
        taint.origin != Origin::Item
            && !taint.is_indirect
            && (taint.origin == Origin::Input || shares_origin(taint.origin))
    })
}

pub fn test_membership<'a>(frame: &mut Frame<'_, 'a>, container: &Value<'a>, item: &Value<'a>) -> Value<'a> {
    if let Some((text, part)) = container.to_constant().zip(item.to_constant()) {
        return Shape::Bool(text.contains(&*part)).into();
    }
    if let (Shape::List { items, is_ordered: true }, Some(constant)) = (&container.shape, item.to_constant())
        && !items.is_empty()
        && container.identity == 0
        && let Some(options) = items.iter().map(Value::to_constant).collect::<Option<Vec<_>>>()
    {
        return Shape::Bool(options.contains(&constant)).into();
    }
    if item.is_tainted() && !is_untrusted(container, item) {
        return Value::from_condition(Condition::from_edge(true, trust_value(frame, item)));
    }
    let check = match item.to_constant() {
        Some(part) => Check::from_excluded(CharacterSet::from_substring(&part)),
        // Any of several forbidden strings.
        None if matches!(item.shape, Shape::Text(_)) || item.path.is_some() && !item.is_tainted() => {
            Check::from_unverified(frame.solver.rules.get_checkable_rules())
        }
        None => Check::default(),
    };
    Value::from_condition(Condition::from_edge(false, check_values([container], check)))
}

/// Gives `result` the condition of an operand that passes it on, as the host of a URL does.
pub fn inherit_condition<'v, 'a: 'v>(
    result: Value<'a>,
    operands: impl IntoIterator<Item = &'v Value<'a>>,
) -> Value<'a> {
    add_inherited_checks(result, operands, true)
}

/// Like [`inherit_condition`], for a test of whether an operand is empty. Being nonempty proves nothing.
pub fn inherit_if_empty<'v, 'a: 'v>(result: Value<'a>, operands: impl IntoIterator<Item = &'v Value<'a>>) -> Value<'a> {
    add_inherited_checks(result, operands, false)
}

fn add_inherited_checks<'v, 'a: 'v>(
    mut result: Value<'a>,
    operands: impl IntoIterator<Item = &'v Value<'a>>,
    covers_both_edges: bool,
) -> Value<'a> {
    let conditions = operands.into_iter().filter_map(|operand| operand.condition.as_ref());
    for inherited in conditions.filter(|condition| condition.is_inherited) {
        let edges = inherited.edges.iter().flatten().cloned();
        let checks = edges.reduce(|left, right| left.to_intersection(&right)).unwrap_or_default();
        let mut condition = Condition { is_inherited: result.condition.is_none(), ..result.to_condition() };
        // Where the derived value equals a trusted one, the test is verified.
        for edge in condition.edges.iter_mut().flatten().filter(|edge| edge.iter().any(|(_, check)| check.safe != 0)) {
            edge.extend(checks.iter().map(|(label, check)| (label, Check { safe: check.unverified, ..check })));
        }
        result = result.with_condition(if covers_both_edges { condition.with_checks(&checks) } else { condition });
    }
    result
}

/// Marks `path` as having no `..` component but at its start. Below the root, it has none there either.
pub fn normalize_path<'a>(frame: &Frame<'_, 'a>, path: Value<'a>) -> Value<'a> {
    path.map_taints(|taint| {
        taint.is_normalized = true;
        if matches!(taint.get_prefix(), "/" | "//") && !frame.solver.ignores_protections {
            taint.excluded = taint.excluded | CharacterSet::PARENT_DIRECTORY;
        }
    })
}

/// Joins the `results` of a function's returns, each with the checks that hold there.
pub fn merge_results<'a>(results: &[(Value<'a>, Checks)]) -> Value<'a> {
    let get_length = |value: &Value<'a>| match &value.shape {
        Shape::List { items, is_ordered: true } => Some(items.len()),
        _ => None,
    };
    // A tuple's status has a condition of its own.
    if let Some(length @ 2..=4) = results.iter().find_map(|(value, _)| get_length(value)).filter(|_| results.len() > 1)
        && results
            .iter()
            .all(|(value, _)| get_length(value).is_none_or(|other| other == length) && value.get_truth().is_none())
    {
        let merge_elements = |index: usize| {
            let select_element = |(value, checks): &(Value<'a>, Checks)| {
                let whole = || if index == 0 { value.clone() } else { Value::from_condition(value.to_condition()) };
                (value.get_items().and_then(|items| items.get(index)).cloned().unwrap_or_else(whole), checks.clone())
            };
            merge_results(&results.iter().map(select_element).collect::<Vec<_>>())
        };
        return Value::from_items((0..length).map(merge_elements).collect(), true);
    }

    let mut merged = Value::join_all(results.iter().map(|(value, _)| value));
    // A function that returns `null` or `false` for one outcome returns something else for the other.
    let has_false_result = results.iter().any(|(value, _)| value.get_truth() == Some(false));
    let conditions = results.iter().map(|(value, checks)| {
        let mut condition = value.to_condition().with_checks(checks);
        if has_false_result && value.get_truth().is_none() && value.condition.is_none() {
            condition.edges[0] = None;
        }
        condition
    });
    if let Some(condition) = conditions.reduce(|left, right| left.join(&right)).filter(|_| results.len() > 1) {
        // An edge that only this heuristic ruled out stays possible.
        let edges = condition.edges.map(|edge| Some(edge.unwrap_or_default()));
        merged.condition = None;
        merged = merged.with_condition(Condition { edges, is_inherited: condition.is_inherited });
    }
    merged
}
