//! Finds the functions in the repository that a call may run.

mod extensions;

use std::rc::Rc;

use super::call_site::CallSite;
use super::events::{self, Event};
use super::frame::Frame;
use super::{MAX_STEPS_WITH_INPUT, MAX_STEPS_WITHOUT_INPUT, classes, library_calls, members, modules, places};
use crate::analysis::index::find_word;
use crate::analysis::ir::{Block, ClassKind, Function, Kind, Parameter, ParameterKind, TOP_LEVEL, Terminator};
use crate::analysis::taint::domain::{ClassRef, Closure, FileRef, FunctionRef, Shape, SlotKind, Taint, Type, Value};
use crate::analysis::taint::model::{Category, Origin};
use crate::text::is_compound_name;

/// How many calls deep the analysis goes with request input, with a parameter, and for a result alone.
const MAX_DISTANCES: [usize; 3] = [24, 4, 2];
/// How many calls deep a changed function is still followed without request input.
const MAX_CHANGED_DISTANCE: usize = 9;
/// A method that more files declare than this is not resolved by its name.
const MAX_DECLARING_FILES: usize = 24;
const MAX_IMPLEMENTATIONS: usize = 8;
/// The most methods that a call on a receiver of unknown type may resolve to.
const MAX_UNTYPED_TARGETS: usize = 2;

pub enum Target<'a> {
    Function(Closure<'a>),
    Class(ClassRef<'a>),
    /// The `resolve` function of the promise at this offset.
    Resolver(u32),
}

impl<'a> Target<'a> {
    pub fn get_file(&self) -> Option<FileRef<'a>> {
        match self {
            Self::Function(closure) => Some(closure.function.file),
            Self::Class(class) => Some(class.file),
            Self::Resolver(_) => None,
        }
    }

    fn is_constructor(&self) -> bool {
        matches!(self, Self::Function(closure) if closure.function.get_function().is_constructor)
    }

    pub fn has_loop(&self) -> bool {
        let Self::Function(Closure { function: function @ FunctionRef { file, .. }, .. }) = self else { return false };
        let code = file.get_text(function.get_function().span);
        ["for", "while", "each_char"].iter().any(|keyword| find_word(code, keyword).next().is_some())
    }
}

/// What a call passes, in order of how far it is followed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Payload {
    Input,
    Parameter,
    Nothing,
}

/// Returns the targets of `site`, and replaces its references with what they resolve to.
pub fn find_targets<'a>(frame: &mut Frame<'_, 'a>, site: &mut CallSite<'a>) -> Vec<Target<'a>> {
    let is_literal = |callee: &&Value<'a>| match &callee.shape {
        Shape::Function(closure) => closure.function.get_function().name.is_none(),
        _ => false,
    };
    if frame.context.is_collecting {
        return site.callee.iter().filter(is_literal).filter_map(convert_to_target).collect();
    }

    let payload = classify_payload(frame, site);
    let is_within_bounds = is_within_bounds(frame, site, payload);
    if !is_within_bounds && payload != Payload::Input {
        return Vec::new();
    }
    let targets = resolve_callee(frame, site, payload);
    if !is_within_bounds && !targets.is_empty() {
        frame.cutoffs.push(frame.locate(site.span));
        return Vec::new();
    }
    targets
}

fn classify_payload<'a>(frame: &Frame<'_, 'a>, site: &CallSite<'a>) -> Payload {
    let verbatim = frame.solver.rules.verbatim;
    let is_input = |taint: &Taint<'a>| {
        matches!(taint.origin, Origin::Input | Origin::Source) && !taint.is_indirect && taint.rules & !verbatim != 0
    };
    let statics = frame.state.iter().filter(|(slot, _)| slot.kind == SlotKind::Static).map(|(_, value)| value);
    let mut operands = site.list_operands().chain(&site.callee);
    if operands.clone().chain(statics).any(|operand| operand.has_taint(&is_input)) {
        return Payload::Input;
    }
    let is_parameter = |taint: &Taint<'a>| taint.origin.is_external() || is_followed_item(frame, taint);
    let has_parameter = operands.any(|operand| operand.has_taint(&is_parameter) || is_request(frame, operand));
    if has_parameter { Payload::Parameter } else { Payload::Nothing }
}

fn is_followed_item(frame: &Frame<'_, '_>, taint: &Taint<'_>) -> bool {
    taint.origin == Origin::Item && frame.solver.rules.resolves_types
}

pub fn is_request(frame: &Frame<'_, '_>, value: &Value<'_>) -> bool {
    frame.library.has_name(Category::Requests, value.get_path_parts())
}

fn is_within_bounds(frame: &mut Frame<'_, '_>, site: &CallSite<'_>, payload: Payload) -> bool {
    let max_steps = if payload == Payload::Input { MAX_STEPS_WITH_INPUT } else { MAX_STEPS_WITHOUT_INPUT };
    if frame.solver.step_count > max_steps {
        return false;
    }
    let is_needed = payload != Payload::Nothing || site.is_result_used;
    // Wherever input goes, a call without it may create the object that receives it next.
    let distance = if frame.has_input_argument && payload != Payload::Input { 0 } else { frame.distance };
    if is_needed && distance < MAX_DISTANCES[payload as usize] && frame.solver.rules.crosses_files() {
        return true;
    }

    // A call of a changed function is what the search is about, and a callback is part of its caller.
    let word = site.get_last_word();
    let is_callback = |callee: &Value<'_>| match &callee.shape {
        Shape::Function(closure) => closure.function.get_function().parent != Some(TOP_LEVEL),
        shape => matches!(shape, Shape::Resolver(_)),
    };
    let is_near = site.callee.as_ref().is_some_and(is_callback)
        || match frame.solver.rules.crosses_files() {
            true => {
                frame.solver.changed_names.contains(word)
                    && (frame.distance == 0 || is_needed && frame.distance < MAX_CHANGED_DISTANCE)
            }
            false => frame.distance < MAX_DISTANCES[1] && frame.file.find_functions(word).next().is_some(),
        };
    frame.is_limited |= is_needed && !is_near;
    is_near
}

fn resolve_callee<'a>(frame: &mut Frame<'_, 'a>, site: &mut CallSite<'a>, payload: Payload) -> Vec<Target<'a>> {
    match &site.call.callee.kind {
        Kind::Super => return find_base_targets(frame, site, None),
        Kind::Member(object, name) if matches!(object.kind, Kind::Super) => {
            return find_base_targets(frame, site, Some(name));
        }
        Kind::Member(_, name) => return resolve_method(frame, site, name, payload),
        Kind::Free(name) if frame.library.has_implicit_receiver => {
            let receiver = places::read_receiver(frame).unwrap_or_default();
            if let (Shape::Class(class), "new") = (&receiver.shape, &**name) {
                return vec![Target::Class(*class)];
            }
            let targets = find_instance_targets(frame, site, &receiver, name, payload);
            // The name of the enclosing class creates an instance, although its constructor has that name too.
            if targets.first().is_some_and(|target| !target.is_constructor()) {
                return targets;
            }
        }
        _ => {}
    }

    let Some(callee) = site.callee.take() else { return Vec::new() };
    let callee = modules::find_callable(frame.solver, callee);
    let mut targets = convert_callee(frame, site, &callee);
    if targets.is_empty() && frame.library.has_implicit_receiver && matches!(site.call.callee.kind, Kind::Free(_)) {
        targets = find_targets_by_name(frame, site, &Value::default(), payload);
    }
    site.callee = Some(callee);
    targets
}

/// Returns the targets for the resolved `callee`. If it is a library's, `site` takes its name.
fn convert_callee<'a>(frame: &Frame<'_, 'a>, site: &mut CallSite<'a>, callee: &Value<'a>) -> Vec<Target<'a>> {
    match convert_to_target(callee) {
        Some(Target::Function(Closure { function, .. }))
            if frame.file.get_text(site.span).starts_with("new ") && site.receiver.is_none() =>
        {
            let class = function.get_function().name.as_deref().map(|name| ClassRef { file: function.file, name });
            class.map(Target::Class).into_iter().collect()
        }
        Some(target) => vec![target],
        None => {
            if let Some(path) = callee.path.as_ref().filter(|path| path.is_resolved) {
                site.resolved = path.clone();
            }
            Vec::new()
        }
    }
}

fn convert_to_target<'a>(callee: &Value<'a>) -> Option<Target<'a>> {
    match &callee.shape {
        Shape::Function(closure) if !is_abstract(closure.function) => Some(Target::Function((**closure).clone())),
        Shape::Class(class) => Some(Target::Class(*class)),
        Shape::Resolver(offset) => Some(Target::Resolver(*offset)),
        _ => None,
    }
}

fn resolve_method<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &mut CallSite<'a>,
    name: &'a str,
    payload: Payload,
) -> Vec<Target<'a>> {
    let receiver = modules::resolve(frame.solver, site.receiver.take().unwrap_or_default());
    site.resolved = receiver.extend_path(name);
    site.receiver = Some(receiver.clone());

    let class = if let Shape::Class(class) = receiver.shape { Some(class) } else { None };
    let static_methods = class.map(|class| classes::find_class_methods(frame.solver, class, name)).unwrap_or_default();
    if let Some(function) = select_overload(&static_methods, site) {
        return vec![bind_method(function, &receiver)];
    }

    let is_namespace = matches!(receiver.shape, Shape::Module(_) | Shape::Class(_) | Shape::Function(_));
    let member = match receiver.get_field(name) {
        Some(field) if !frame.library.has_implicit_receiver => Some(field.clone()),
        _ if is_namespace => modules::find_member(frame.solver, &receiver, name),
        _ => None,
    };
    if let Some(member) = member {
        let member = modules::find_callable(frame.solver, member);
        let mut targets = convert_callee(frame, site, &member);
        if let Some(Target::Function(closure)) = targets.first_mut() {
            closure.receiver.get_or_insert(receiver);
        }
        return targets;
    }
    if is_namespace {
        return Vec::new();
    }

    let mut targets = find_instance_targets(frame, site, &receiver, name, payload);
    for class in &receiver.other_classes {
        let mut instance = receiver.clone();
        (instance.class, instance.other_classes) = (Some(Type::Resolved(*class)), Vec::new());
        targets.extend(find_instance_targets(frame, site, &instance, name, payload));
    }
    if targets.is_empty() {
        targets.extend(extensions::find_extension_target(frame, site, &receiver, payload != Payload::Nothing));
    }
    targets
}

fn find_instance_targets<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    receiver: &Value<'a>,
    name: &'a str,
    payload: Payload,
) -> Vec<Target<'a>> {
    let class = match receiver.shape {
        Shape::Class(class) => Some(class),
        _ => receiver.class.and_then(|declared_type| classes::resolve_type(frame.solver, declared_type)),
    };
    let Some(class) = class else { return find_untyped_targets(frame, site, receiver, payload) };

    let methods = classes::find_methods(frame.solver, class, name);
    let method = select_overload(&methods, site);
    if let Some(function) = method.filter(|function| !is_abstract(*function)) {
        return vec![bind_method(function, receiver)];
    }
    if method.is_none()
        && !frame.library.has_implicit_receiver
        && classes::find_field(frame.solver, class, name).is_some()
    {
        let field = members::read_field(frame, receiver, name, site.span);
        return convert_to_target(&modules::find_callable(frame.solver, field)).into_iter().collect();
    }
    let is_searched = payload == Payload::Input || method.is_some() && payload == Payload::Parameter;
    if is_searched && (method.is_some() || !library_calls::is_modeled(frame, site)) {
        return find_implementations(frame, site, class, receiver);
    }
    Vec::new()
}

/// Returns the methods of the types that implement or extend `class`.
fn find_implementations<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    class: ClassRef<'a>,
    receiver: &Value<'a>,
) -> Vec<Target<'a>> {
    let is_interface = classes::list_declarations(class).any(|declaration| declaration.kind == ClassKind::Interface);
    let is_structural = frame.library.has_structural_interfaces && is_interface;
    let mut methods = list_declared_methods(frame, site, (!is_structural).then_some(class.name));
    methods.retain(|method| {
        method.get_owner().is_some_and(|owner| {
            is_structural
                || classes::get_lineage(frame.solver, owner).classes.iter().any(|base| base.name == class.name)
        })
    });
    if methods.len() > MAX_IMPLEMENTATIONS && is_structural {
        return Vec::new();
    }
    methods.into_iter().take(MAX_IMPLEMENTATIONS).map(|method| bind_to_owner(method, receiver)).collect()
}

/// Resolves a method of a receiver whose type is unknown.
fn find_untyped_targets<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    receiver: &Value<'a>,
    payload: Payload,
) -> Vec<Target<'a>> {
    // The receiver of a function in an object literal is that literal.
    if receiver.is_entry_receiver {
        let siblings = frame.file.find_functions(site.get_last_word()).filter(|(_, function)| function.owner.is_none());
        let siblings: Vec<_> = siblings.map(|(id, _)| FunctionRef { file: frame.file, id }).collect();
        return select_overload(&siblings, site).map(|function| bind_method(function, receiver)).into_iter().collect();
    }
    let is_library_object = receiver.class.is_some() || !matches!(receiver.shape, Shape::Unknown);
    if is_library_object || site.receiver.is_none() {
        Vec::new()
    } else {
        find_targets_by_name(frame, site, receiver, payload)
    }
}

/// Resolves a call that passes request input or a loop's item by its name, if few methods and no library have it.
fn find_targets_by_name<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    receiver: &Value<'a>,
    payload: Payload,
) -> Vec<Target<'a>> {
    let has_input_argument = payload == Payload::Input && site.arguments.iter().any(Value::has_input);
    let has_item_argument = site.arguments.iter().any(|value| value.has_taint(&|taint| is_followed_item(frame, taint)))
        && is_compound_name(site.get_last_word());
    let is_unknown_to_rules = || !events::has_site(frame, &Event::from_call(site));
    if !(has_item_argument || has_input_argument && is_unknown_to_rules()) || library_calls::is_modeled(frame, site) {
        return Vec::new();
    }
    let mut methods = list_declared_methods(frame, site, None);
    let is_method = |function: &Function| function.receiver.is_some() && !function.is_extension;
    methods.retain(|method| is_method(method.get_function()) && method.get_key() != frame.function.get_key());
    if methods.len() > MAX_UNTYPED_TARGETS {
        return Vec::new();
    }
    methods.into_iter().map(|method| bind_to_owner(method, receiver)).collect()
}

/// Returns the functions that have the name and accept the arguments of `site`. Subtypes of `base_name` go first.
fn list_declared_methods<'a>(
    frame: &mut Frame<'_, 'a>,
    site: &CallSite<'a>,
    base_name: Option<&str>,
) -> Vec<FunctionRef<'a>> {
    let name = site.get_last_word();
    let files: Rc<[_]> = match frame.solver.rules.crosses_files() {
        true => modules::search_declaring_files(frame.solver, frame.file, name, base_name, MAX_DECLARING_FILES),
        false => Rc::new([frame.file]),
    };
    let methods = files.iter().flat_map(|&file| file.find_functions(name).map(move |(id, _)| FunctionRef { file, id }));
    methods.filter(|method| !is_abstract(*method) && accepts_arguments(method.get_function(), site)).collect()
}

/// Resolves `super.name(…)`, or `super(…)` if there is no `name`.
fn find_base_targets<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, name: Option<&'a str>) -> Vec<Target<'a>> {
    let mut enclosing = frame.file.ir.list_enclosing_functions(frame.function.id);
    let Some(class) = enclosing.find_map(|id| FunctionRef { file: frame.file, id }.get_owner()) else {
        return Vec::new();
    };
    let lineage = classes::get_lineage(frame.solver, class);
    let bases = &lineage.classes[1..];
    let methods = name.map_or_else(
        || classes::find_constructors(bases),
        |name| classes::find_inherited_methods(frame.solver, bases, name),
    );
    let receiver = places::read_receiver(frame).unwrap_or_default();
    let method = select_overload(&methods, site).filter(|function| !is_abstract(*function));
    method.map(|function| bind_method(function, &receiver)).into_iter().collect()
}

fn bind_method<'a>(function: FunctionRef<'a>, receiver: &Value<'a>) -> Target<'a> {
    Target::Function(Closure { function, receiver: Some(receiver.clone()), captures: Vec::new() })
}

/// Binds `method` to `receiver`, as an instance of the method's own class.
fn bind_to_owner<'a>(method: FunctionRef<'a>, receiver: &Value<'a>) -> Target<'a> {
    let mut receiver = receiver.clone();
    receiver.class = method.get_owner().and_then(|owner| classes::create_instance(owner).class);
    bind_method(method, &receiver)
}

/// Returns the overload that fits the arguments of `site` best.
pub fn select_overload<'a>(overloads: &[FunctionRef<'a>], site: &CallSite<'a>) -> Option<FunctionRef<'a>> {
    let count_matching_types = |function: &Function| {
        let pairs = function.parameters.iter().zip(&site.arguments);
        let is_match = |(parameter, value): &(&Parameter, &Value<'a>)| {
            let type_name = parameter.type_name.as_ref().map(|type_name| type_name.get_name());
            value.get_path_parts().last().copied() == type_name
                || type_name == Some("String") && matches!(value.shape, Shape::Text(_))
        };
        pairs.filter(is_match).count()
    };
    let is_static_call = site.receiver.as_ref().is_some_and(|receiver| matches!(receiver.shape, Shape::Class(_)));
    overloads.iter().rev().copied().max_by_key(|overload| {
        let function = overload.get_function();
        let has_same_count = function.parameters.len() == site.arguments.len();
        (has_same_count, !is_abstract(*overload), function.is_static == is_static_call, count_matching_types(function))
    })
}

fn accepts_arguments(function: &Function, site: &CallSite<'_>) -> bool {
    let is_variadic = function.parameters.iter().any(|parameter| parameter.kind != ParameterKind::Single);
    is_variadic || site.list_positional().count() <= function.parameters.len()
}

/// Returns true if `function` has no body, or one that only says that it is not implemented.
fn is_abstract(function: FunctionRef<'_>) -> bool {
    let declaration = function.get_function();
    match &declaration.blocks[..] {
        [] => true,
        [Block { statements, terminator: Terminator::Throw | Terminator::Return(_), .. }] if statements.len() <= 1 => {
            let code = function.file.get_text(declaration.span);
            code.contains("NotImplemented")
                || code.trim_end().ends_with("...")
                || find_word(code, "pass").next().is_some()
        }
        _ => false,
    }
}
