//! Runs the functions that are passed to library calls.

use super::call_site::CallSite;
use super::frame::Frame;
use super::summary::{self, CallRequest};
use super::{arguments, collections, entry, loops, members, modules};
use crate::analysis::ir::{BLOCK_ARGUMENT, TOP_LEVEL};
use crate::analysis::taint::domain::{Closure, Condition, NamePath, Shape, Slot, Value};
use crate::analysis::taint::model::{Category, Operation, QualifiedName};

/// Performs `operation`, which takes a callback. Returns `None` if `site` does not have the operands for it.
pub fn call_with_callback<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    operation: Operation,
) -> Option<Value<'a>> {
    if frame.context.is_collecting {
        return None;
    }
    let closure = find_callback(frame, site);
    let collection =
        site.list_data_operands().into_iter().find(|operand| !matches!(operand.shape, Shape::Function(_))).cloned();
    let collection = collection.unwrap_or_default();
    let run = |frame: &mut Frame<'_, 'a>, closure: &Closure<'a>, value: Value<'a>| {
        // A pair is destructured into the first two parameters, and an accumulator precedes the item.
        let count = if matches!(site.get_last_word(), "reduce" | "inject" | "each_pair")
            || frame.library.has_uniform_access && site.get_last_word() != "each_with_index"
        {
            2
        } else {
            1
        };
        run_callback(frame, site, closure, vec![value; count], operation == Operation::Iterate)
    };

    Some(match (operation, closure) {
        (Operation::Iterate, Some(closure)) => {
            let item_name = closure
                .function
                .get_function()
                .parameters
                .first()
                .map_or("", |parameter| closure.function.file.get_text(parameter.span));
            let exits_early = ["break", "return"]
                .iter()
                .any(|keyword| frame.library.has_uniform_access && frame.file.get_text(site.span).contains(keyword));
            let item = match exits_early {
                true => collections::read_any_item(&collection),
                false => loops::read_item(frame, &collection, site.get_receiver_place(), item_name, site.span),
            };
            Value::from_items(vec![run(frame, &closure, item)], false)
        }
        (Operation::Transform, Some(closure)) => {
            Value::from_items(vec![run(frame, &closure, collections::read_any_item(&collection))], false)
        }
        // A converter that is passed by name.
        (Operation::Iterate | Operation::Transform, None)
            if site.arguments.iter().any(|argument| names_converter(frame, argument)) =>
        {
            Value::from_items(vec![members::derive_harmless(frame, [&collection])], false)
        }
        (Operation::Spawn, Some(closure)) => {
            let values =
                site.list_positional().skip_while(|value| !is_function(frame, value)).skip(1).cloned().collect();
            run_callback(frame, site, &closure, values, false)
        }
        (Operation::Enqueue, _) => {
            let task = site.receiver.clone()?;
            let method = modules::find_member(frame.solver, &task, "perform").unwrap_or(task);
            let Shape::Function(closure) = &method.shape else { return None };
            run_callback(frame, site, closure, site.list_positional().cloned().collect(), false);
            Value::default()
        }
        (Operation::Then, Some(closure)) => run(frame, &closure, collection),
        (Operation::Filter, Some(closure)) => {
            let [_, when_true] = run(frame, &closure, collections::read_any_item(&collection)).to_condition().edges;
            let mut kept =
                collection.get_items().map_or(collection.clone(), |items| Value::from_items(items.to_vec(), false));
            kept.apply_checks(
                &when_true.filter(|_| !frame.solver.ignores_protections).unwrap_or_default(),
                &frame.solver.labels,
            );
            kept
        }
        (Operation::All | Operation::Any, closure) => {
            let item = collections::read_any_item(&collection);
            let test = closure.map_or(item.clone(), |closure| run(frame, &closure, item));
            let truth = operation == Operation::All;
            Value::from_condition(Condition::from_edge(
                truth,
                test.to_condition().edges[usize::from(truth)].clone().unwrap_or_default(),
            ))
        }
        (Operation::Promise, Some(closure)) => {
            run_callback(frame, site, &closure, vec![Shape::Resolver(site.span.start).into()], false);
            frame.state.remove(Slot::from_promise(site.span.start)).unwrap_or_default()
        }
        (Operation::InputCallback, Some(closure)) => {
            let is_lifecycle_event = site.arguments.first().and_then(Value::to_constant).is_some_and(|event| {
                matches!(
                    &*event,
                    "connect" | "connection" | "disconnect" | "close" | "open" | "end" | "error" | "finish"
                )
            });
            let parameters = closure.function.get_function().parameters.iter().filter(|_| !is_lifecycle_event);
            let mut values: Vec<_> = parameters
                .take(2)
                .map(|parameter| entry::create_parameter_input(frame, closure.function.file, parameter.span))
                .collect();
            if site.arguments[0].to_constant().as_deref() == Some("connection") {
                values.push(Value::default().with_path(NamePath::from_resolved(["socket"])));
            }
            run_callback(frame, site, &closure, values, false);
            site.receiver.clone().unwrap_or_default()
        }
        (Operation::Route, Some(closure)) => {
            let route = site.arguments.first()?.to_constant()?;
            let values = entry::create_route_values(frame, closure.function, Some(&route));
            run_callback(frame, site, &closure, values, false);
            Value::default()
        }
        (Operation::Invoke, _) => {
            let Shape::Function(closure) = &modules::find_callable(frame.solver, site.receiver.clone()?).shape else {
                return None;
            };
            let closure = Closure { receiver: site.arguments.first().cloned(), ..(**closure).clone() };
            let values = match (site.get_last_word(), site.arguments.get(1..).unwrap_or_default()) {
                ("bind", _) => return Some(Value::from(Shape::Function(closure.into())).into_bounded()),
                ("apply", [list]) => {
                    vec![collections::read_any_item(list); closure.function.get_function().parameters.len()]
                }
                // A Ruby block takes no receiver.
                _ if frame.library.has_uniform_access => site.arguments.clone(),
                (_, values) => values.to_vec(),
            };
            run_callback(frame, site, &closure, values, true)
        }
        _ => return None,
    })
}

fn is_function<'a>(frame: &mut Frame<'_, 'a>, value: &Value<'a>) -> bool {
    matches!(modules::load_value(frame, value.clone()).shape, Shape::Function(_))
}

/// Returns true if `value` is a function, or the name of a method, that converts text to a number or the like.
pub fn names_converter(frame: &Frame<'_, '_>, value: &Value<'_>) -> bool {
    let method_name = value.to_constant();
    let parts = method_name.as_deref().map_or_else(|| value.get_path_parts().to_vec(), |name| vec![name]);
    frame.library.performs(Operation::Convert, QualifiedName::from_parts(&parts))
}

/// Returns the block of `site`, or else its first argument that is a function.
fn find_callback<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Option<Closure<'a>> {
    let load_closure = |argument: &Value<'a>| match &modules::load_value(frame, argument.clone()).shape {
        Shape::Function(closure) if !closure.function.get_function().blocks.is_empty() => Some((**closure).clone()),
        _ => None,
    };
    site.find_keyword(BLOCK_ARGUMENT).into_iter().chain(&site.arguments).find_map(load_closure)
}

/// Runs the closures that are passed to unknown code, directly or in a list or record.
pub fn run_unknown_callbacks<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) {
    if frame.context.is_collecting {
        return;
    }
    let options = site.arguments.iter().filter(|argument| argument.is_container()).flat_map(Value::list_parts);
    for value in site.arguments.iter().chain(options) {
        let Shape::Function(closure) = &value.shape else { continue };
        let function = closure.function.get_function();
        let is_server = frame.library.get_names(Category::Servers).matches(site.get_name());
        let is_inline = closure.function.file.id == frame.file.id && site.span.contains(function.span.start);
        if !is_inline && !is_server && (function.parent == Some(TOP_LEVEL) || function.owner.is_some()) {
            continue;
        }

        let mut values = entry::create_route_values(frame, closure.function, None);
        // The callback may get something of the receiver.
        let context = members::derive_text(frame, &site.receiver)
            .map_taints(|taint| taint.is_indirect = taint.origin.is_external());
        values.iter_mut().for_each(|value| value.add_taints(context.list_taints()));
        for (value, role) in
            values.iter_mut().zip(["req", "res"]).filter(|_| is_server && function.parameters.len() < 4)
        {
            value.path = Some(NamePath::from_resolved([role]));
        }
        run_callback(frame, site, closure, values, false);
    }
}

/// Calls `closure` with `values`. If `is_certain`, it runs before the call at `site` returns.
fn run_callback<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    closure: &Closure<'a>,
    values: Vec<Value<'a>>,
    is_certain: bool,
) -> Value<'a> {
    if frame.focus.as_ref().is_some_and(|focus| !focus.iter().any(|span| span.overlaps(site.span))) {
        return Value::default();
    }
    let mut bindings = arguments::bind_values(closure.function.get_function(), values);
    arguments::bind_receiver(&mut bindings, closure, None);
    let passed_to = Some(site.in_source.as_slice().into());
    let request =
        CallRequest { is_certain, is_sequential: is_certain, passed_to, ..CallRequest::new(closure, site.span) };
    let result = summary::call_function(frame, &request, bindings).map(|outcome| outcome.result);
    // A loop may have no iteration, so the code after it is reachable even if the body always throws.
    frame.is_reachable = true;
    result.unwrap_or_default()
}
