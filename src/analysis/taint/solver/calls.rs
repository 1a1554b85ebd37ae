//! Evaluates a call: of a function in the repository, of a library, or of unknown code.

use super::call_site::CallSite;
use super::dispatch::{self, Target};
use super::evaluate::{evaluate, evaluate_argument};
use super::events::{self, Event};
use super::frame::Frame;
use super::{
    arguments, callbacks, classes, contexts, guards, library_calls, members, modules, places, receivers, summary,
    templates,
};
use crate::analysis::ir::{Call, Expression, Kind};
use crate::analysis::taint::domain::{ClassRef, Closure, NamePath, PLACEHOLDER, Reference, Shape, Slot, Value};
use crate::analysis::taint::model::{Category, Origin, RuleMask};

pub fn evaluate_call<'a>(
    frame: &mut Frame<'_, 'a>,
    expression: &'a Expression,
    call: &'a Call,
    is_result_used: bool,
) -> Value<'a> {
    let mut site = evaluate_site(frame, expression, call, is_result_used);
    if frame.library.get_names(Category::Pauses).matches(site.get_name()) {
        frame.pauses.push(site.span.start);
    }

    let targets = dispatch::find_targets(frame, &mut site);
    let insertion_count = frame.hits.count_insertions();
    let followed_result = call_targets(frame, &site, &targets);
    let is_followed = followed_result.is_some();
    let event = Event { is_followed, ..Event::from_call(&site) };
    if !is_followed || targets.iter().any(|target| target.get_file().is_some_and(|file| file.id != frame.file.id)) {
        let skipped_rules = if is_followed { frame.hits.list_rules_since(insertion_count) } else { 0 };
        events::report_sinks(frame, &Event { skipped_rules, ..event });
    }

    if !is_followed {
        templates::call_mapper(frame, &site);
    }

    let mut result = followed_result
        .or_else(|| templates::call_variable(frame, &site))
        .or_else(|| call_accessor(frame, &site))
        .or_else(|| library_calls::call_library(frame, &site))
        .or_else(|| read_attribute(frame, &site, expression))
        .unwrap_or_else(|| call_unknown(frame, &site));
    if !is_followed && result.is_tainted() && frame.library.get_names(Category::Normalizers).matches(site.get_name()) {
        result = guards::normalize_path(frame, result);
    }
    result = events::apply_call_sites(frame, &event, result, || targets.iter().any(Target::has_loop));
    if result.path.as_ref().is_none_or(|path| is_followed && !path.is_resolved) {
        result.path = Some(site.resolved.clone());
    }

    result = receivers::observe_call(frame, &site, result);
    result = guards::inherit_condition(result, site.list_operands());
    match call.arguments.first().map(|argument| &argument.value.kind) {
        Some(Kind::Text(key)) if is_keyed_read(site.get_last_word()) => {
            events::observe_keyed_read(frame, &call.callee, key, site.span, result)
        }
        None if frame.library.has_uniform_access => events::observe_read(frame, expression, result),
        _ => result,
    }
}

fn is_keyed_read(method: &str) -> bool {
    matches!(method, "get" | "Get" | "fetch" | "getenv" | "Getenv" | "getParameter" | "getHeader" | "GetHeader")
}

fn evaluate_site<'a>(
    frame: &mut Frame<'_, 'a>,
    expression: &'a Expression,
    call: &'a Call,
    is_result_used: bool,
) -> CallSite<'a> {
    let (receiver, callee, resolved) = match &call.callee.kind {
        Kind::Member(object, name) => {
            let receiver = evaluate(frame, object);
            let resolved = receiver.extend_path(name);
            (Some(receiver), None, Some(resolved))
        }
        Kind::Free(name) => {
            (None, Some(Reference::Free(frame.file, name).into()), Some(NamePath::from_resolved([&**name])))
        }
        _ => {
            let callee = match call.callee.kind {
                Kind::Variable(id) => places::read_variable(frame, id),
                _ => evaluate(frame, &call.callee),
            };
            let resolved = callee.path.clone();
            (None, Some(callee), resolved)
        }
    };
    let mut arguments: Vec<_> = call.arguments.iter().map(|argument| evaluate_argument(frame, argument)).collect();
    if receiver.iter().chain(&arguments).any(Value::is_tainted) {
        arguments = arguments.into_iter().map(|argument| modules::load_constant(frame, argument)).collect();
    }

    let in_source = frame.file.ir.list_name_parts(&call.callee);
    let resolved = resolved.unwrap_or_else(|| NamePath::from_variable("?"));
    CallSite { call, span: expression.span, in_source, resolved, receiver, callee, arguments, is_result_used }
}

/// Calls each of `targets`, any one of which may run. Returns `None` if none could be followed.
fn call_targets<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, targets: &[Target<'a>]) -> Option<Value<'a>> {
    let initial_state = (targets.len() > 1).then(|| frame.state.clone());
    let mut outcomes = Vec::new();
    let mut is_followed = false;
    for target in targets {
        let Some(result) = call_target(frame, site, target) else { continue };
        let Some(initial_state) = &initial_state else { return Some(result) };
        is_followed = true;
        let state = std::mem::replace(&mut frame.state, initial_state.clone());
        if std::mem::replace(&mut frame.is_reachable, true) {
            outcomes.push((result, state));
        }
    }

    let joined = outcomes.into_iter().reduce(|(left, mut state), (right, other)| {
        state.join(&other);
        (left.join(&right), state)
    });
    let Some((result, state)) = joined else { return is_followed.then(Value::default) };
    frame.state = state;
    Some(result)
}

fn call_target<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, target: &Target<'a>) -> Option<Value<'a>> {
    match target {
        Target::Function(closure) => {
            let (mut result, _) = call_closure(frame, site, closure, site.get_receiver_place())?;
            // A subclass may override a method that returns a constant.
            if closure.function.get_function().owner.is_some()
                && result.condition.is_none()
                && result.get_truth().is_some()
            {
                result = Value::default();
            }
            let return_type = closure.function.get_function().return_type.as_ref();
            if let Shape::List { items, is_ordered: true } = &result.shape
                && frame.library.has_structural_interfaces
                && items.len() > 1
            {
                // The declared type is that of the first of several results.
                let mut items = items.clone();
                items[0] = members::apply_type_in(frame, items[0].clone(), closure.function.file, return_type);
                return Some(Value::from_items(items, true));
            }
            Some(members::apply_type_in(frame, result, closure.function.file, return_type))
        }
        Target::Class(class) => Some(construct(frame, site, *class)),
        Target::Resolver(offset) => {
            let slot = Slot::from_promise(*offset);
            let value = Value::join_all(frame.state.get(slot).into_iter().chain(site.arguments.first()));
            frame.state.set(slot, value);
            Some(Value::default())
        }
    }
}

/// Calls `closure` with the arguments of `site`. Returns its result and its receiver afterwards.
fn call_closure<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    closure: &Closure<'a>,
    receiver_place: Option<&'a Expression>,
) -> Option<(Value<'a>, Option<Value<'a>>)> {
    let mut bindings = arguments::bind_arguments(site, closure.function);
    arguments::bind_receiver(&mut bindings, closure, receiver_place);
    let request = summary::CallRequest {
        callee: Some(&site.call.callee),
        is_awaited: site.call.is_awaited || contexts::is_result_awaited(frame, site.span),
        is_result_used: site.is_result_used,
        ..summary::CallRequest::new(closure, site.span)
    };
    let outcome = summary::call_function(frame, &request, bindings)?;

    // An unqualified call modifies the receiver of the current method.
    if let (Some(receiver), Kind::Free(_) | Kind::Super) = (&outcome.receiver, &site.call.callee.kind) {
        places::store_object(frame, None, receiver);
    }
    Some((outcome.result, outcome.receiver))
}

fn construct<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, class: ClassRef<'a>) -> Value<'a> {
    let lineage = classes::get_lineage(frame.solver, class);
    let mut instance = classes::create_instance(class);
    instance.identity = frame.solver.create_identity();

    let constructors = classes::find_constructors(&lineage.classes);
    if let Some(function) = dispatch::select_overload(&constructors, site) {
        let closure = Closure { function, receiver: Some(instance.clone()), captures: Vec::new() };
        return call_closure(frame, site, &closure, None).and_then(|(_, receiver)| receiver).unwrap_or(instance);
    }

    if lineage.external_bases.iter().any(|base| frame.library.has_name(Category::FormTypes, &[base]))
        && let Some(data) = site.find_keyword("data").or_else(|| site.list_positional().last())
    {
        return members::fill_form(frame, instance, class, data, site.span);
    }

    // Without a constructor, the arguments are the fields in order.
    let mut fields = classes::list_declarations(class).flat_map(|declaration| &declaration.fields);
    for (argument, value) in site.call.arguments.iter().zip(&site.arguments) {
        let has_own_layout = lineage.external_bases.is_empty() && !argument.is_spread;
        match argument.name.as_ref().or_else(|| fields.next().filter(|_| has_own_layout).map(|field| &field.name)) {
            Some(name) => {
                let value = match classes::find_field(frame.solver, class, name) {
                    Some((owner, field)) => members::apply_field_declaration(frame, value.clone(), owner.file, field),
                    None => value.clone(),
                };
                instance.set_field(name, value);
            }
            None if argument.is_spread
                || classes::list_declarations(class).all(|declaration| declaration.fields.is_empty()) =>
            {
                // A base class from a library decides what becomes of the data.
                let unverified_rules = if lineage.external_bases.is_empty() { 0 } else { RuleMask::MAX };
                instance
                    .add_taints(value.clone().map_taints(|taint| taint.unverified |= unverified_rules).list_taints());
            }
            None => instance.add_taints(pass_through_unknown_code(frame, site, [value]).list_taints()),
        }
    }
    callbacks::run_unknown_callbacks(frame, site);
    instance.into_bounded()
}

/// Treats a call without arguments as a member access, if the language has no other kind.
fn read_attribute<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, expression: &'a Expression) -> Option<Value<'a>> {
    if !frame.library.has_uniform_access || !site.arguments.is_empty() {
        return None;
    }
    let receiver = site.receiver.clone().or_else(|| places::read_receiver(frame))?;
    let mut value = members::read_member(frame, &receiver, site.get_last_word(), expression);
    if matches!(value.shape, Shape::Reference(_)) || value.path.as_ref().is_some_and(|path| !path.is_resolved) {
        value.path = None;
    }
    Some(value)
}

/// Treats a call as a read or write of a field, if it is the generated accessor of one.
fn call_accessor<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Option<Value<'a>> {
    let word = site.get_last_word();
    if !frame.file.adapter.get_grammar().is_compiled || site.arguments.len() > 1 {
        return None;
    }
    let receiver = site.receiver.as_ref()?;
    // A generated builder is modeled as the object that it builds.
    if let (Shape::Class(class), "builder") = (&receiver.shape, word) {
        return Some(classes::create_instance(*class));
    }
    let class = classes::resolve_type(frame.solver, receiver.class.filter(|_| !frame.context.is_collecting)?)?;
    let property = ["get", "Get", "set", "is"].iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word);
    let lineage = classes::get_lineage(frame.solver, class);
    let declarations = lineage.classes.iter().flat_map(|class| classes::list_declarations(*class));
    let field = declarations
        .flat_map(|declaration| &declaration.fields)
        .find(|field| field.name.eq_ignore_ascii_case(property))?;
    match &site.arguments[..] {
        [] => Some(members::read_field(frame, receiver, &field.name, site.span)),
        [value] if word.starts_with("set") || *word == *field.name => {
            Some(places::write_field(frame, site.get_receiver_place(), receiver.clone(), &field.name, value.clone()))
        }
        _ => None,
    }
}

/// A method returns something of its receiver, and any call may return something of its arguments.
fn call_unknown<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Value<'a> {
    callbacks::run_unknown_callbacks(frame, site);

    let receiver_taints = site.receiver.iter().flat_map(|receiver| &receiver.taints).filter(|taint| !taint.is_opaque);
    let mut result = members::derive_part(frame, [&Value::from_taints(receiver_taints.cloned())], site.span);
    // The accessors of the repository's own types do not get here.
    let is_harmless_getter = site.arguments.is_empty()
        && [Category::Numeric, Category::EnumAccessors]
            .iter()
            .any(|category| frame.library.has_name(*category, &[site.get_last_word()]));
    result.update_taints(&mut |taint| {
        if taint.origin == Origin::Parameter || is_harmless_getter && taint.origin == Origin::Input {
            taint.uncertain = RuleMask::MAX;
        }
    });
    let receiver_parts = site.receiver.iter().flat_map(Value::list_parts);
    result.add_taints(pass_through_unknown_code(frame, site, receiver_parts.chain(&site.arguments)).list_taints());

    // The callee's file is loaded later, if the result is needed.
    if frame.context.is_collecting {
        let method = site.receiver.clone().map(|receiver| Reference::Member(receiver, site.get_last_word()).into());
        result.shape = method
            .or_else(|| site.callee.clone())
            .map_or(Shape::Unknown, |callee| Value::from(Reference::Call(callee)).shape.clone());
    }
    result
}

fn pass_through_unknown_code<'v, 'a: 'v>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    operands: impl IntoIterator<Item = &'v Value<'a>>,
) -> Value<'a> {
    let generated = frame.solver.rules.generated;
    members::derive_part(frame, operands, site.span).map_taints(|taint| match taint.origin {
        Origin::Parameter => taint.rules = 0,
        Origin::Item => {}
        Origin::Source if taint.rules & generated != 0 => taint.is_opaque = true,
        Origin::Input | Origin::Source => {
            (taint.is_indirect, taint.is_opaque) = (true, true);
            taint.prefix = taint.prefix.take().map(|_| PLACEHOLDER.to_string().into());
        }
    })
}
