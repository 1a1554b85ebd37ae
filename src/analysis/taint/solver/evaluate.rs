//! Evaluates an expression to an abstract value.

use super::events::{self, Event};
use super::frame::Frame;
use super::{calls, collections, loops, members, modules, operators, places, receivers};
use crate::analysis::ir::{Argument, Expression, Kind};
use crate::analysis::taint::domain::{ClassRef, FunctionRef, NamePath, Shape, Slot, Value, concatenate};

pub fn evaluate<'a>(frame: &mut Frame<'_, 'a>, expression: &'a Expression) -> Value<'a> {
    frame.solver.step_count += 1;
    let span = expression.span;
    match &expression.kind {
        Kind::Unknown => Value::default(),
        Kind::Null => Shape::Null.into(),
        Kind::Bool(truth) => Shape::Bool(*truth).into(),
        Kind::Number(number) => Shape::Number(*number).into(),
        Kind::Text(text) => Value::from_text(text),
        Kind::Regex(pattern) => Shape::Regex((**pattern).into()).into(),
        Kind::Variable(id) if frame.file.ir.variables[*id].is_single_use => {
            frame.state.remove(Slot::from_variable(frame.file, *id)).unwrap_or_default()
        }
        Kind::Variable(id) => {
            let value = places::read_variable(frame, *id);
            events::observe_read(frame, expression, value)
        }
        Kind::Free(name) => {
            let value = places::read_free_name(frame, name, span);
            events::observe_read(frame, expression, value)
        }
        Kind::Super => places::read_receiver(frame).unwrap_or_default(),
        Kind::Import { specifier, members } => modules::create_import(frame.file, specifier, members),
        Kind::Member(object, name) => {
            let object = evaluate(frame, object);
            let value = members::read_member(frame, &object, name, expression);
            let value = receivers::observe_read(frame, &object, name, span, value);
            events::observe_read(frame, expression, value)
        }
        Kind::Index(object, key_expression) => {
            let container = evaluate(frame, object);
            let key = evaluate(frame, key_expression);
            let value = collections::read_element(frame, &container, &key, span);
            match &key_expression.kind {
                Kind::Text(key) => events::observe_keyed_read(frame, object, key, span, value),
                _ => value,
            }
        }
        Kind::Element { tuple, index, is_status } => {
            let tuple = evaluate(frame, tuple);
            collections::read_tuple_element(frame, &tuple, *index, *is_status, span)
        }
        Kind::Item(collection, loop_id) => {
            let collection = evaluate(frame, collection);
            loops::read_loop_item(frame, &collection, &frame.file.ir.loops[*loop_id])
        }
        Kind::Call(call) => calls::evaluate_call(frame, expression, call, true),
        Kind::Concatenation(parts) => concatenate(&evaluate_operands(frame, parts)),
        Kind::Operation(operator, operands) => operators::evaluate_operation(frame, *operator, operands, span),
        Kind::List(items) => Value::from_items(items.iter().map(|item| evaluate(frame, item)).collect(), true),
        Kind::Record(entries) => evaluate_record(frame, entries),
        Kind::Function(id) => places::create_closure(frame, FunctionRef { file: frame.file, id: *id }),
        Kind::Class(name) => {
            Value::from(Shape::Class(ClassRef { file: frame.file, name })).with_path(NamePath::from_resolved([&**name]))
        }
        Kind::Typed(value, type_name) => {
            let value = evaluate(frame, value);
            members::apply_type(frame, value, Some(type_name))
        }
    }
}

/// Evaluates `expression` for its effects.
pub fn evaluate_statement<'a>(frame: &mut Frame<'_, 'a>, expression: &'a Expression) {
    match &expression.kind {
        Kind::Call(call) => calls::evaluate_call(frame, expression, call, false),
        _ => evaluate(frame, expression),
    };
}

/// Like [`evaluate`], but does not use up a temporary.
pub fn evaluate_condition<'a>(frame: &mut Frame<'_, 'a>, condition: &'a Expression) -> Value<'a> {
    match condition.kind {
        Kind::Variable(id) => places::read_variable(frame, id),
        _ => evaluate(frame, condition),
    }
}

/// Evaluates `operands`, and loads the constants of other files among them.
pub fn evaluate_operands<'a>(frame: &mut Frame<'_, 'a>, operands: &'a [Expression]) -> Vec<Value<'a>> {
    let evaluate_operand = |operand| {
        let value = evaluate(frame, operand);
        modules::load_constant(frame, value)
    };
    operands.iter().map(evaluate_operand).collect()
}

/// Evaluates an argument or an entry. A named one is also an assignment to that name.
pub fn evaluate_argument<'a>(frame: &mut Frame<'_, 'a>, argument: &'a Argument) -> Value<'a> {
    let value = evaluate(frame, &argument.value);
    if let Some(name) = &argument.name {
        events::report_sinks(frame, &Event::from_assignment(&[name], &value, argument.span));
    }
    value
}

fn evaluate_record<'a>(frame: &mut Frame<'_, 'a>, entries: &'a [Argument]) -> Value<'a> {
    const MAX_NAMED_ENTRIES: usize = 300;

    let mut record = Value::from(Shape::Record);
    for (index, entry) in entries.iter().enumerate() {
        let value = evaluate_argument(frame, entry);
        match entry.name.as_ref().filter(|_| index < MAX_NAMED_ENTRIES) {
            Some(name) => record.set_field(name, value),
            None if entry.is_spread => collections::merge_entries(&mut record, &value),
            None => record.add_taints(value.list_taints()),
        }
    }
    record.into_bounded()
}
