//! Reads and writes variables, and stores modified objects.

use std::rc::Rc;

use super::evaluate::evaluate;
use super::events::{self, Event};
use super::frame::Frame;
use super::{classes, collections, members, modules, templates};
use crate::analysis::ir::{Expression, Kind, Span, TOP_LEVEL, VariableId};
use crate::analysis::taint::domain::{
    Closure, FunctionRef, HopKind, NamePath, Reference, Shape, Slot, SlotKind, Type, Value,
};
use crate::analysis::taint::model::Category;

pub fn read_variable<'a>(frame: &mut Frame<'_, 'a>, id: VariableId) -> Value<'a> {
    if let Some(value) = frame.state.get(Slot::from_variable(frame.file, id)) {
        return value.clone();
    }
    let variable = &frame.file.ir.variables[id];
    let mut value = match &variable.constant {
        Some(constant) => evaluate(frame, constant),
        None if frame.file.is_template
            && variable.function == TOP_LEVEL
            && let Some(value) = templates::read_variable(frame, &variable.name, Span::default()) =>
        {
            value
        }
        None if variable.function == frame.function.id => Value::default(),
        None => modules::read_outer_variable(frame.solver, frame.file, id),
    };
    if value.path.is_none() {
        value.path = Some(NamePath::from_variable(&variable.name));
    }
    value
}

/// Returns the variable that holds the receiver of the innermost enclosing method.
pub fn find_receiver_variable(function: FunctionRef<'_>) -> Option<VariableId> {
    let ir = &function.file.ir;
    ir.list_enclosing_functions(function.id).find_map(|id| ir.functions[id].receiver)
}

pub fn read_receiver<'a>(frame: &mut Frame<'_, 'a>) -> Option<Value<'a>> {
    Some(read_variable(frame, find_receiver_variable(frame.function)?))
}

/// Reads a name that no scope declares: a field of the receiver, or a declaration of another file.
pub fn read_free_name<'a>(frame: &mut Frame<'_, 'a>, name: &'a str, span: Span) -> Value<'a> {
    if let Some(value) = frame.state.get(Slot::from_name(frame.file, name)) {
        return value.clone();
    }
    if let Some(value) = frame.file.is_template.then(|| templates::read_variable(frame, name, span)).flatten() {
        return value;
    }
    if let Some((owner, _)) = find_field_owner(frame, name) {
        let mut value = members::read_field(frame, &owner, name, span);
        value.path.get_or_insert_with(|| NamePath::from_variable(name));
        return value;
    }
    if frame.library.has_name(Category::InputMembers, &[name]) {
        return frame.create_input(name, span).with_path(NamePath::from_variable(name));
    }
    Value::from(Reference::Free(frame.file, name)).with_path(NamePath::from_resolved([name]))
}

/// Returns the receiver or class that has the unqualified field `name`, and the variable that holds the receiver.
fn find_field_owner<'a>(frame: &mut Frame<'_, 'a>, name: &'a str) -> Option<(Value<'a>, Option<VariableId>)> {
    if !frame.library.has_implicit_receiver {
        return None;
    }
    let ir = &frame.file.ir;
    let own_class =
        ir.list_enclosing_functions(frame.function.id).find_map(|id| FunctionRef { file: frame.file, id }.get_owner());
    // A nested class also sees the fields of the classes around it.
    let outer_classes = ir.classes.iter().filter(|class| class.fields.iter().any(|field| *field.name == *name));
    let outer_classes = outer_classes.map(|class| classes::create_class_ref(frame.file, class));
    let mut candidates = own_class.into_iter().chain(outer_classes);
    let (class, field) = candidates.find_map(|class| classes::find_field(frame.solver, class, name))?;

    let variable = find_receiver_variable(frame.function).filter(|_| !field.is_static);
    Some(match variable {
        Some(id) => (read_variable(frame, id), variable),
        None => (Shape::Class(class).into(), None),
    })
}

/// Returns `function` with the tainted variables that it captures. It reads the others from its environment.
pub fn create_closure<'a>(frame: &Frame<'_, 'a>, function: FunctionRef<'a>) -> Value<'a> {
    let declaration = function.get_function();
    if declaration.parent == Some(TOP_LEVEL) {
        return function.into();
    }
    let read_capture = |id: &VariableId| {
        let value = frame.state.get(Slot::from_variable(frame.file, *id))?;
        value.is_tainted().then(|| (*id, value.clone()))
    };
    let captures = declaration.captures.iter().filter_map(read_capture).collect();
    Value::from(Shape::Function(Rc::new(Closure { function, receiver: None, captures }))).into_bounded()
}

pub fn assign<'a>(frame: &mut Frame<'_, 'a>, target: &'a Expression, mut value: Value<'a>, span: Span) {
    let ir = &frame.file.ir;
    if let Kind::Index(object, key_expression) = &target.kind {
        let key = evaluate(frame, key_expression);
        let mut name = ir.list_name_parts(object);
        name.push(if let Kind::Text(key) = &key_expression.kind { key } else { "[]" });
        let container = evaluate(frame, object);
        let event = Event {
            key: Some(&key),
            target: Some((target, &container)),
            ..Event::from_assignment(&name, &value, span)
        };
        events::report_sinks(frame, &event);
        return collections::put(frame, Some(object), &container, &key, value);
    }

    if let Kind::Variable(id) = target.kind
        && value.class.is_none()
        && frame.file.adapter.get_grammar().is_compiled
        && let Some(Type::Declared(file, type_name)) =
            frame.state.get(Slot::from_variable(frame.file, id)).and_then(|old| old.class)
    {
        value = members::apply_type_in(frame, value, file, Some(type_name));
    }
    let name = ir.list_name_parts(target);
    if name != ["?"] {
        events::report_sinks(frame, &Event::from_assignment(&name, &value, span));
        let location = frame.locate(target.span);
        value.update_taints(&mut |taint| taint.trace.push(HopKind::Assignment, location));
        if value.path.is_none() && name.len() == 1 {
            value.path = Some(NamePath::from_variable(name[0]));
        }
    }
    if value.identity == 0 && value.get_truth().is_none() {
        value.identity = frame.solver.create_identity();
    }
    write_place(frame, target, value);
}

/// Stores `object`, which has been modified, at `place` and in each of its aliases.
pub fn store_object<'a>(frame: &mut Frame<'_, 'a>, place: Option<&'a Expression>, object: &Value<'a>) {
    if let Shape::Class(class) = object.shape {
        return frame.state.set(Slot::from_name(class.file, class.name), object.clone());
    }
    let arguments = frame.state.iter().take_while(|(slot, _)| slot.kind == SlotKind::Argument);
    let arguments: Vec<_> = arguments.map(|(slot, value)| (slot, value.clone())).collect();
    frame.solver.step_count += frame.state.count_slots();
    frame.state.replace_object(object);
    for (slot, old_value) in arguments {
        if frame.state.get(slot).is_some_and(|value| !value.is_same(&old_value)) && !frame.mutated_slots.contains(&slot)
        {
            frame.mutated_slots.push(slot);
        }
    }
    if let Some(place) = place {
        write_place(frame, place, object.clone());
    }
}

fn write_place<'a>(frame: &mut Frame<'_, 'a>, place: &'a Expression, value: Value<'a>) {
    match &place.kind {
        Kind::Variable(id) => frame.state.set(Slot::from_variable(frame.file, *id), value),
        Kind::Free(name) => match find_field_owner(frame, name) {
            Some((owner, variable)) => {
                let owner = write_field(frame, None, owner, name, value);
                variable.into_iter().for_each(|id| frame.state.set(Slot::from_variable(frame.file, id), owner.clone()));
            }
            None => frame.state.set(Slot::from_name(frame.file, name), value),
        },
        Kind::Member(object, name) => {
            let mut owner = evaluate(frame, object);
            if value.has_input() {
                owner = modules::load_value(frame, owner);
            }
            write_field(frame, Some(object), owner, name, value);
        }
        Kind::Index(object, key) => {
            let [container, key] = [object, key].map(|operand| evaluate(frame, operand));
            collections::put(frame, Some(object), &container, &key, value);
        }
        Kind::Typed(inner, _) => write_place(frame, inner, value),
        _ => {}
    }
}

/// Sets the field `name` of `owner`, which is stored at `place`. Returns the modified owner.
pub fn write_field<'a>(
    frame: &mut Frame<'_, 'a>,
    place: Option<&'a Expression>,
    owner: Value<'a>,
    name: &str,
    value: Value<'a>,
) -> Value<'a> {
    let mut owner = members::read_static_fields(frame, &owner).unwrap_or(owner);
    owner.set_field(name, value);
    let owner = owner.into_bounded();
    store_object(frame, place, &owner);
    owner
}
