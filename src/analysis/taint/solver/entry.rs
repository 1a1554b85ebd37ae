//! Runs a function for itself, with the values that an unknown caller or a web framework may pass.

use std::rc::Rc;

use super::frame::{CallContext, Frame};
use super::hits::SinkHit;
use super::{MAX_STEPS, MAX_STEPS_WITHOUT_INPUT, Solver, classes, members};
use crate::analysis::ir::{Annotation, Parameter, ParameterKind, Span};
use crate::analysis::taint::domain::{
    Checks, ClassRef, FileRef, FunctionRef, Label, LabelKey, Location, NamePath, Shape, Slot, Taint, Type, Value,
};
use crate::analysis::taint::model::{Category, Origin};

/// What a function does with the values that any caller may pass.
pub struct EntrySummary<'a> {
    pub hits: Vec<SinkHit<'a>>,
    pub result: Option<Value<'a>>,
    /// The arguments and the receiver that the function modifies.
    pub effects: Vec<Value<'a>>,
    /// The checks that hold whenever the function returns.
    pub checks: Checks,
    /// The label of each parameter.
    pub parameter_labels: Vec<Label>,
    /// Where a bound stopped the analysis of request input, or of the function itself.
    pub cutoffs: Vec<Location<'a>>,
}

/// Analyzes `function`. If there is a `focus`, only the callbacks that overlap it run.
pub fn analyze_entry<'a>(
    solver: &mut Solver<'a>,
    function: FunctionRef<'a>,
    focus: Option<Rc<[Span]>>,
) -> EntrySummary<'a> {
    solver.step_count = 0;
    let mut frame = Frame::new(solver, function, CallContext::default());
    frame.focus = focus;
    let parameter_labels = bind_entry_inputs(&mut frame);
    let mut summary = frame.run();
    if solver.step_count > MAX_STEPS_WITHOUT_INPUT {
        let name = function.get_function().name.as_deref();
        tracing::debug!(path = %function.file.path, name, step_count = solver.step_count, "costly function analyzed");
    }
    if solver.step_count > MAX_STEPS {
        summary.cutoffs.push(Location { file: function.file, span: function.get_function().span });
    }

    let effects = summary.mutated_slots.iter().filter_map(|slot| summary.exit_state.get(*slot).cloned()).collect();
    let (hits, result, cutoffs) = (summary.hits, summary.result, summary.cutoffs);
    EntrySummary { hits, result, effects, checks: summary.exit_state.checks, parameter_labels, cutoffs }
}

/// Returns the result of `function`, without following its calls.
pub fn collect_result<'a>(solver: &mut Solver<'a>, function: FunctionRef<'a>) -> Option<Value<'a>> {
    let mut frame = Frame::new(solver, function, CallContext { is_collecting: true, ..CallContext::default() });
    bind_unknown_inputs(&mut frame);
    let mut result = frame.run().result?;
    let return_type = function.get_function().return_type.as_ref();
    result.class = result.class.or(return_type.map(|type_name| Type::Declared(function.file, type_name)));
    Some(result)
}

/// Returns the receiver of the method `function` after it has run, without following its calls.
pub fn collect_receiver<'a>(solver: &mut Solver<'a>, function: FunctionRef<'a>) -> Value<'a> {
    let mut frame = Frame::new(solver, function, CallContext { is_collecting: true, ..CallContext::default() });
    bind_entry_inputs(&mut frame);
    let exit_state = frame.run().exit_state;
    let slot = function.get_function().receiver.map(|id| Slot::from_variable(function.file, id));
    slot.and_then(|slot| exit_state.get(slot).cloned()).unwrap_or_default()
}

/// Binds the receiver and the parameters to values that have their declared types and no taint.
pub fn bind_unknown_inputs(frame: &mut Frame<'_, '_>) {
    bind_receiver(frame);
    for parameter in &frame.function.get_function().parameters {
        frame.bind_input(parameter.variable, Value::default());
    }
}

fn bind_receiver(frame: &mut Frame<'_, '_>) {
    let function = frame.function.get_function();
    let Some(variable) = function.receiver else { return };
    let name = &*frame.file.ir.variables[variable].name;
    let own_class = function.name.as_deref().map(|name| ClassRef { file: frame.file, name });
    let mut receiver =
        match frame.function.get_owner().or_else(|| own_class.filter(|class| classes::has_prototype(*class))) {
            Some(class) if function.is_static => Shape::Class(class).into(),
            Some(class) => classes::create_instance(class),
            None => Value::default(),
        };
    if matches!(name, "self" | "this" | "cls") {
        receiver.path = Some(NamePath::from_variable(name));
    }
    receiver.is_entry_receiver = true;
    frame.bind_input(variable, receiver);
}

/// Binds each parameter to request input or to a taint of its own. Returns the label of each.
fn bind_entry_inputs(frame: &mut Frame<'_, '_>) -> Vec<Label> {
    bind_receiver(frame);
    let function = frame.function.get_function();
    let mut labels = Vec::new();
    for (parameter, mut value) in function.parameters.iter().zip(create_route_values(frame, frame.function, None)) {
        let label = frame.solver.labels.get_root(LabelKey::Site(frame.file.id, parameter.span.start));
        if !value.is_tainted()
            && can_hold_data(frame, frame.file, parameter)
            && find_route(frame, frame.function).is_none()
        {
            value = frame.create_taint(Origin::Parameter, label, parameter.span);
        }
        labels.push(label);
        frame.bind_input(parameter.variable, value);
    }
    labels
}

/// Returns false for a parameter that holds the request object, a block, an id or something that a framework injects.
fn can_hold_data(frame: &Frame<'_, '_>, file: FileRef<'_>, parameter: &Parameter) -> bool {
    let own_name = [&*file.ir.variables[parameter.variable].name];
    let type_name = parameter.type_name.as_ref().map(|type_name| type_name.list_name_parts());
    parameter.kind != ParameterKind::Block
        && !frame.library.has_name(Category::Requests, type_name.as_deref().unwrap_or(&own_name))
        && !parameter.type_name.as_ref().is_some_and(|type_name| type_name.get_name().ends_with("Id"))
        && !has_marker(frame, parameter, Category::InjectedParameters)
}

/// Returns true if an annotation or the type of `parameter` is in `category`.
fn has_marker(frame: &Frame<'_, '_>, parameter: &Parameter, category: Category) -> bool {
    let type_name = parameter.type_name.iter().map(|type_name| type_name.list_name_parts());
    parameter
        .annotations
        .iter()
        .map(Annotation::list_name_parts)
        .chain(type_name)
        .any(|name| frame.library.has_name(category, &name))
}

/// Returns the code of the annotation that makes `function` a handler.
fn find_route<'a>(frame: &Frame<'_, 'a>, function: FunctionRef<'a>) -> Option<&'a str> {
    let mut annotations = function.get_function().annotations.iter();
    let annotation =
        annotations.find(|annotation| frame.library.has_name(Category::Handlers, &annotation.list_name_parts()))?;
    Some(function.file.get_text(annotation.span))
}

/// Returns true if the current function is a handler whose route has no variable part.
pub fn has_fixed_route(frame: &Frame<'_, '_>) -> bool {
    find_route(frame, frame.function).is_some_and(|route| route.contains('/') && !route.contains(['<', '{', '*', ':']))
}

pub fn create_parameter_input<'a>(frame: &mut Frame<'_, 'a>, file: FileRef<'a>, span: Span) -> Value<'a> {
    let label = frame.solver.labels.get_root(LabelKey::Site(file.id, span.start));
    let rules = frame.solver.rules.get_rules_for(Origin::Input);
    Value::from_taints([Taint::new(Origin::Input, label, rules, Location { file, span })])
}

/// Returns what a web framework passes for each parameter of `function`. `route` is where it is registered, if known.
pub fn create_route_values<'a>(
    frame: &mut Frame<'_, 'a>,
    function: FunctionRef<'a>,
    route: Option<&str>,
) -> Vec<Value<'a>> {
    let parameters = &function.get_function().parameters;
    if parameters.is_empty() || frame.solver.rules.get_rules_for(Origin::Input) == 0 {
        return vec![Value::default(); parameters.len()];
    }
    let route = route.or_else(|| find_route(frame, function));
    let takes_only_input = is_input_handler(frame, function);
    let create_value = |parameter: &'a Parameter| {
        let name = &*function.file.ir.variables[parameter.variable].name;
        let segment = route.and_then(|route| classify_segment(route, name));
        let is_numeric = parameter.type_name.is_none() && frame.library.has_name(Category::Numeric, &[name]);
        let is_input = segment.is_some()
            || takes_only_input && !is_numeric
            || is_bound_by_framework(frame, function.file, parameter, route.is_some());
        if !is_input || segment == Some(Segment::Harmless) || !can_hold_data(frame, function.file, parameter) {
            return Value::default();
        }

        let mut value = create_parameter_input(frame, function.file, parameter.span);
        if segment == Some(Segment::Single) && frame.library.segments_lack_slashes {
            value.update_taints(&mut |taint| taint.uncertain = frame.solver.rules.needs_slash);
        }
        let skips_validators = !frame.library.get_names(Category::ValidationTriggers).is_empty()
            && !has_marker(frame, parameter, Category::ValidationTriggers);
        members::apply_validators(frame, value, function.file, &parameter.annotations)
            .map_taints(|taint| taint.skips_validators = skips_validators)
    };
    parameters.iter().map(create_value).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Segment {
    /// A number or the like.
    Harmless,
    /// Any text without a `/`.
    Single,
    Any,
}

/// Returns what the variable `name` in `route` can hold, or `None` if the route has no such variable.
fn classify_segment(route: &str, name: &str) -> Option<Segment> {
    let has_form = |forms: &[&str]| forms.iter().any(|form| route.contains(&form.replace('@', name)));
    if has_form(&[
        "<int:@>",
        "<float:@>",
        "<uuid:@>",
        "<slug:@>",
        "<@:int>",
        "{@:int}",
        "<@>\\d",
        "<@>[0-9",
        "<@>\\w",
        "<@>[-\\w",
        "<@>[\\w",
        "<@>[a-z",
        "{@:\\\\d",
        "{@:[0-9",
    ]) {
        Some(Segment::Harmless)
    } else if has_form(&["<path:@>", "<@:path>", "{@:", "{*@}", "<@>.", "<@..>"]) {
        Some(Segment::Any)
    } else {
        has_form(&["<@>", ":@>", "{@}", "/:@"]).then_some(Segment::Single)
    }
}

/// Returns true if every parameter of `function` is request input.
fn is_input_handler<'a>(frame: &mut Frame<'_, 'a>, function: FunctionRef<'a>) -> bool {
    let declaration = function.get_function();
    let names = frame.library.get_names(Category::InputHandlers);
    let first_line = function.file.source.trim_start().lines().next().unwrap_or_default();
    if declaration.is_public
        && frame.library.input_directive.as_ref().is_some_and(|pattern| pattern.matches(first_line))
    {
        return true;
    }
    if declaration.annotations.iter().any(|annotation| names.matches_parts(&annotation.list_name_parts())) {
        return true;
    }
    let Some((owner, name)) =
        function.get_owner().zip(declaration.name.as_deref().filter(|name| names.may_end_with(name)))
    else {
        return false;
    };
    classes::get_lineage(frame.solver, owner).external_bases.iter().any(|base| names.matches_parts(&[base, name]))
}

/// Returns true if the annotations or the type of `parameter` make a framework fill it from the request.
fn is_bound_by_framework<'a>(
    frame: &mut Frame<'_, 'a>,
    file: FileRef<'a>,
    parameter: &'a Parameter,
    has_route: bool,
) -> bool {
    let annotations = parameter.annotations.iter().map(Annotation::list_name_parts);
    if annotations.clone().any(|name| frame.library.has_name(Category::InputParameters, &name)) {
        return true;
    }
    let Some(type_name) = &parameter.type_name else { return false };
    if !type_name.arguments.is_empty() && frame.library.has_name(Category::InputWrappers, &[type_name.get_name()]) {
        return true;
    }
    // Any other annotation names another supplier, such as the authenticated user.
    let is_neutral = |name: Vec<&str>| {
        matches!(name[..], [] | ["None" | "Valid" | "Validated" | "Nullable" | "NotNull" | "NotBlank"])
    };
    if !has_route || !annotations.into_iter().all(is_neutral) {
        return false;
    }

    let type_name = members::unwrap_type(frame.library, type_name);
    let bound_types = frame.library.get_names(Category::BoundTypes);
    if [Category::TextTypes, Category::InputParameters]
        .iter()
        .any(|category| frame.library.has_name(*category, &[type_name.get_name()]))
    {
        return true;
    }
    let class = (!bound_types.is_empty())
        .then(|| classes::resolve_type(frame.solver, Type::Declared(file, type_name)))
        .flatten();
    class.is_some_and(|class| {
        let lineage = classes::get_lineage(frame.solver, class);
        lineage.external_bases.iter().chain([&class.name]).any(|name| bound_types.matches_word(name))
    })
}
