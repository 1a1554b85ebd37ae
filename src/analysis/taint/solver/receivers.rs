//! Completes the types of results, and records the receivers of members. It runs only if the rules resolve types.

use rustc_hash::FxHashMap;

use super::call_site::CallSite;
use super::frame::Frame;
use super::{classes, members, orm, places};
use crate::analysis::ir::{Kind, Span};
use crate::analysis::taint::domain::{Shape, Type, Value};

/// The names by which a method's return type refers to the type of its receiver.
const SELF_TYPES: &[&str] = &["Self", "self", "static", "this"];

/// The receiver of each watched member access, by file id, span and name. `None` until the access has run.
pub type WatchedReceivers<'a> = FxHashMap<(u64, Span, &'a str), Option<Value<'a>>>;

/// Handles a read of the member `name` of `object` at `span`, and returns its `value`.
pub fn observe_read<'a>(
    frame: &mut Frame<'_, 'a>,
    object: &Value<'a>,
    name: &'a str,
    span: Span,
    value: Value<'a>,
) -> Value<'a> {
    if !is_enabled(frame) {
        return value;
    }
    record_receiver(frame, object, name, span);
    orm::read_member(frame, object, name, span, value)
}

/// Handles the call at `site`, and returns its `result`.
pub fn observe_call<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, mut result: Value<'a>) -> Value<'a> {
    if !is_enabled(frame) {
        return result;
    }
    let name = site.get_last_word();
    let is_implicit = frame.library.has_implicit_receiver && matches!(site.call.callee.kind, Kind::Free(_));
    let receiver = site.receiver.clone().or_else(|| places::read_receiver(frame).filter(|_| is_implicit));
    if let Some(receiver) = &receiver {
        record_receiver(frame, receiver, name, site.call.callee.span);
        apply_return_type(frame, receiver, name, &mut result);
        if let Some(property) = find_read_property(frame, site, receiver) {
            result = orm::read_member(frame, receiver, property, site.span, result);
        }
    }
    orm::apply_call(frame, site, result)
}

fn is_enabled(frame: &Frame<'_, '_>) -> bool {
    frame.solver.rules.resolves_types && !frame.context.is_collecting
}

fn record_receiver<'a>(frame: &mut Frame<'_, 'a>, receiver: &Value<'a>, name: &'a str, span: Span) {
    if let Some(recorded) = frame.solver.receivers.get_mut(&(frame.file.id, span, name))
        && recorded.as_ref().is_none_or(|known| known.class.is_none())
    {
        *recorded = Some(receiver.clone());
    }
}

/// Gives `result` the type that the method `name` of `receiver` declares, even if the method has not run.
fn apply_return_type<'a>(frame: &mut Frame<'_, 'a>, receiver: &Value<'a>, name: &'a str, result: &mut Value<'a>) {
    let receiver_type =
        if let Shape::Class(class) = receiver.shape { Some(Type::Resolved(class)) } else { receiver.class };
    if result.class.is_none()
        && result.get_items().is_none()
        && let Some(class) = receiver_type.and_then(|receiver_type| classes::resolve_type(frame.solver, receiver_type))
        && let Some(method) = classes::find_methods(frame.solver, class, name).first()
        && let Some(return_type) = &method.get_function().return_type
    {
        result.class = Some(Type::Declared(method.file, members::unwrap_type(frame.library, return_type)));
    }
    if matches!(result.class, Some(Type::Declared(_, type_name)) if SELF_TYPES.contains(&type_name.get_name())) {
        result.class = receiver_type;
    }
}

/// Returns the field that `site` reads, if it is a getter's call or the language has no other member access.
fn find_read_property<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, receiver: &Value<'a>) -> Option<&'a str> {
    let name = site.arguments.is_empty().then(|| site.get_last_word())?;
    if frame.library.has_uniform_access {
        return Some(name);
    }
    let property = name.strip_prefix("get").filter(|_| frame.file.adapter.get_grammar().is_compiled)?;
    let class = classes::resolve_type(frame.solver, receiver.class?)?;
    let lineage = classes::get_lineage(frame.solver, class);
    let declarations = lineage.classes.iter().flat_map(|class| classes::list_declarations(*class));
    let mut names = declarations.flat_map(|declaration| &declaration.fields).map(|field| &*field.name);
    names.find(|name| name.eq_ignore_ascii_case(property))
}
