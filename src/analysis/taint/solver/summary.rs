//! Computes and caches the summary of a function for a calling context, and applies it at a call.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arguments::{self, Binding};
use super::frame::{CallContext, Frame};
use super::hits::SinkHit;
use super::{FIRST_FRESH_IDENTITY, MAX_STEPS, dispatch, loops, places};
use crate::analysis::ir::{Expression, FunctionId, Span, TOP_LEVEL};
use crate::analysis::taint::domain::{
    Checks, Closure, Condition, FunctionRef, HopKind, Label, LabelKey, LabelTable, Location, Reference, Shape, Slot,
    SlotKind, State, Taint, Trace, Type, Value,
};
use crate::analysis::taint::model::Origin;

const MAX_CALL_DEPTH: usize = 48;
/// A function may be on the stack this many times. A deeper call of it returns what it is given.
const MAX_ACTIVATIONS: usize = 2;
/// After this many contexts of one function, constants that are passed to it are dropped.
const MAX_EXACT_CONTEXTS: usize = 3;

/// What a function does in one calling context.
pub struct Summary<'a> {
    /// `None` if the function never returns.
    pub result: Option<Value<'a>>,
    pub exit_state: State<'a>,
    pub mutated_slots: Vec<Slot>,
    pub hits: Vec<SinkHit<'a>>,
    pub cutoffs: Vec<Location<'a>>,
    pub has_pause: bool,
    /// The distance at which it was computed, if that kept a call from being followed.
    pub distance_limit: Option<usize>,
}

#[derive(Default)]
pub struct SummaryCache<'a> {
    /// By function, then by the hash of the context.
    summaries: FxHashMap<(u64, FunctionId), FxHashMap<u64, Rc<Summary<'a>>>>,
}

pub struct CallRequest<'r, 'a> {
    pub closure: &'r Closure<'a>,
    pub span: Span,
    /// The callee in the source, unless the function is a callback.
    pub callee: Option<&'a Expression>,
    pub is_awaited: bool,
    pub is_result_used: bool,
    /// False for a callback that may never run, whose checks and exceptions then do not affect the caller.
    pub is_certain: bool,
    /// False if the caller continues before the function has run.
    pub is_sequential: bool,
    pub passed_to: Option<Rc<[&'a str]>>,
}

pub struct CallOutcome<'a> {
    pub result: Value<'a>,
    /// The receiver, if the function modified it.
    pub receiver: Option<Value<'a>>,
}

/// The correspondence between the caller's data and the placeholders that the callee sees.
struct Substitution<'a> {
    /// The caller's label and trace for each [`LabelKey::Input`].
    originals: Vec<(Label, Trace<'a>)>,
    /// The caller's identity of each input.
    identities: Vec<usize>,
    call: Location<'a>,
    hasher: DefaultHasher,
    keeps_constants: bool,
}

impl<'r, 'a> CallRequest<'r, 'a> {
    pub fn new(closure: &'r Closure<'a>, span: Span) -> Self {
        Self {
            closure,
            span,
            callee: None,
            is_awaited: false,
            is_result_used: true,
            is_certain: true,
            is_sequential: true,
            passed_to: None,
        }
    }
}

pub fn call_without_arguments<'a>(frame: &mut Frame<'_, 'a>, closure: &Closure<'a>, span: Span) -> Option<Value<'a>> {
    let mut bindings = Vec::new();
    arguments::bind_receiver(&mut bindings, closure, None);
    call_function(frame, &CallRequest::new(closure, span), bindings).map(|outcome| outcome.result)
}

/// Calls a function in the repository. Returns `None` if a bound prevents that.
pub fn call_function<'a>(
    frame: &mut Frame<'_, 'a>,
    request: &CallRequest<'_, 'a>,
    bindings: Vec<Binding<'a>>,
) -> Option<CallOutcome<'a>> {
    let function = request.closure.function;
    let stack = &frame.solver.stack;
    if stack.iter().filter(|key| **key == function.get_key()).count() >= MAX_ACTIVATIONS {
        let result =
            Value::merge(bindings.iter().filter(|binding| binding.span.is_some()).map(|binding| &binding.value));
        return Some(CallOutcome { result, receiver: None });
    }
    if stack.len() >= MAX_CALL_DEPTH {
        if bindings.iter().any(|binding| binding.value.has_input()) {
            frame.cutoffs.push(frame.locate(request.span));
        }
        return None;
    }
    if function.get_key() != frame.function.get_key() && !frame.context.is_collecting {
        frame.solver.called_functions.insert(function.get_key());
    }

    let (summary, substitution) = find_summary(frame, request, &bindings);
    Some(apply_summary(frame, request, &bindings, &summary, &substitution))
}

fn find_summary<'a>(
    frame: &mut Frame<'_, 'a>,
    request: &CallRequest<'_, 'a>,
    bindings: &[Binding<'a>],
) -> (Rc<Summary<'a>>, Substitution<'a>) {
    let function = request.closure.function;
    let context_count = frame.solver.summaries.summaries.get(&function.get_key()).map_or(0, FxHashMap::len);
    let has_input_argument = bindings.iter().any(|binding| binding.value.has_input());
    let mut substitution = Substitution {
        originals: Vec::new(),
        identities: Vec::new(),
        call: frame.locate(request.span),
        hasher: DefaultHasher::new(),
        keeps_constants: context_count < MAX_EXACT_CONTEXTS || has_input_argument,
    };
    let is_other_file = function.file.id != frame.file.id;
    let inputs: Vec<_> =
        bindings.iter().map(|binding| substitution.abstract_input(frame, &binding.value, is_other_file)).collect();
    let mut shared = list_shared_inputs(frame, request.closure);
    for (slot, value) in &mut shared {
        slot.hash(&mut substitution.hasher);
        *value = substitution.abstract_input(frame, value, is_other_file);
    }
    let checks = substitution.abstract_checks(&frame.state.checks, &mut frame.solver.labels);

    let has_item = inputs
        .iter()
        .chain(shared.iter().map(|(_, value)| value))
        .any(|value| value.has_taint(&|taint| taint.origin == Origin::Item));
    let context = CallContext {
        is_collecting: frame.context.is_collecting,
        is_in_handler: frame.context.is_in_handler && !is_other_file,
        is_awaited: request.is_awaited && has_item,
        passed_to: request.passed_to.clone(),
    };
    (&context, &checks, inputs.len()).hash(&mut substitution.hasher);
    let key = substitution.hasher.finish();

    let distance = frame.distance + usize::from(function.get_function().name.is_some());
    let cached = frame.solver.summaries.summaries.get(&function.get_key()).and_then(|summaries| summaries.get(&key));
    if let Some(summary) = cached.filter(|summary| summary.distance_limit.is_none_or(|limit| limit <= distance)) {
        return (Rc::clone(summary), substitution);
    }

    let mut callee = Frame::new(frame.solver, function, context);
    callee.distance = distance;
    callee.has_input_argument = has_input_argument;
    callee.state.checks = checks;
    shared.into_iter().for_each(|(slot, value)| callee.state.set(slot, value));
    for (binding, mut value) in bindings.iter().zip(inputs) {
        if let Some(location) = binding.span.map(|span| callee.locate(span)) {
            value.update_taints(&mut |taint| taint.trace.push(HopKind::Parameter, location));
        }
        callee.bind_input(binding.variable, value);
    }
    let summary = Rc::new(callee.run());
    if frame.solver.step_count <= MAX_STEPS {
        frame.solver.summaries.summaries.entry(function.get_key()).or_default().insert(key, Rc::clone(&summary));
    }
    (summary, substitution)
}

/// Returns the caller's variables that the callee can see: those it captures, and the shared ones that are tainted.
fn list_shared_inputs<'a>(frame: &Frame<'_, 'a>, closure: &Closure<'a>) -> Vec<(Slot, Value<'a>)> {
    let FunctionRef { file, .. } = closure.function;
    let function = closure.function.get_function();
    let is_nested = function.parent != Some(TOP_LEVEL);
    let is_input = |slot: Slot, value: &Value<'a>| {
        let is_own_variable = slot.kind == SlotKind::Captured && slot.file_id == file.id;
        let is_global = !is_own_variable || file.ir.variables[slot.index as usize].function == TOP_LEVEL;
        match slot.kind {
            SlotKind::Captured if !is_own_variable => false,
            SlotKind::Captured if function.captures.binary_search(&(slot.index as usize)).is_ok() => true,
            _ if is_global => value.has_input() || is_nested && slot.file_id == file.id && value.is_tainted(),
            _ => is_nested && value.is_tainted(),
        }
    };

    let shared = frame.state.iter().take_while(|(slot, _)| slot.kind != SlotKind::Local);
    let mut inputs: Vec<_> = shared
        .filter(|(slot, value)| slot.is_shared() && is_input(*slot, value))
        .map(|(slot, value)| (slot, value.clone()))
        .collect();
    for (id, value) in &closure.captures {
        let slot = Slot::from_variable(file, *id);
        if frame.state.get(slot).is_none() {
            inputs.push((slot, value.clone()));
        }
    }
    inputs
}

fn apply_summary<'a>(
    frame: &mut Frame<'_, 'a>,
    request: &CallRequest<'_, 'a>,
    bindings: &[Binding<'a>],
    summary: &Summary<'a>,
    substitution: &Substitution<'a>,
) -> CallOutcome<'a> {
    let function = request.closure.function;
    frame.solver.step_count += summary.hits.len();
    frame.is_limited |= summary.distance_limit.is_some();
    frame.pauses.extend(summary.has_pause.then_some(request.span.start));
    if frame.cutoffs.is_empty() {
        frame.cutoffs.extend(&summary.cutoffs);
    }
    apply_hits(frame, request, bindings, summary, substitution);

    let Some(result) = &summary.result else {
        frame.is_reachable &= !request.is_certain;
        return CallOutcome { result: Value::default(), receiver: None };
    };
    let mut outcome =
        CallOutcome { result: substitution.restore_value(result, &mut frame.solver.labels), receiver: None };
    for binding in bindings {
        let slot = Slot { kind: SlotKind::Argument, ..Slot::from_variable(function.file, binding.variable) };
        let Some(object) = summary.exit_state.get(slot).filter(|_| summary.mutated_slots.contains(&slot)) else {
            continue;
        };
        let mut object = substitution.restore_value(object, &mut frame.solver.labels);
        (object.path, object.class, object.identity) =
            (binding.value.path.clone(), binding.value.class, binding.value.identity);
        places::store_object(frame, binding.place, &object);
        if binding.span.is_none() {
            outcome.receiver = Some(object);
        }
    }
    for (slot, value) in summary
        .exit_state
        .iter()
        .filter(|(slot, value)| slot.is_shared() && (value.is_tainted() || frame.context.is_collecting))
    {
        let is_local_to_callee = slot.kind == SlotKind::Captured
            && (slot.file_id != function.file.id
                || function.file.ir.variables[slot.index as usize].function == function.id);
        if !is_local_to_callee {
            let value = substitution.restore_value(value, &mut frame.solver.labels);
            frame
                .state
                .set(slot, frame.state.get(slot).map_or_else(|| value.clone(), |old_value| old_value.join(&value)));
        }
    }

    if request.is_certain {
        let checks = substitution.restore_checks(&summary.exit_state.checks, &mut frame.solver.labels);
        frame.assume(&checks);
    }
    outcome
}

fn apply_hits<'a>(
    frame: &mut Frame<'_, 'a>,
    request: &CallRequest<'_, 'a>,
    bindings: &[Binding<'a>],
    summary: &Summary<'a>,
    substitution: &Substitution<'a>,
) {
    if summary.hits.is_empty() {
        return;
    }
    let callee = request.closure.function;
    let is_same_file = callee.file.id == frame.file.id;
    let is_nested = is_same_file
        && callee.file.ir.list_enclosing_functions(callee.id).skip(1).any(|id| id == frame.function.id)
        && callee.get_function().owner.is_none();
    let is_inline = is_same_file && request.span.contains(callee.get_function().span.start);
    let is_sequential = request.is_sequential && (request.is_awaited || !callee.get_function().is_async);
    let passes_request = bindings.iter().any(|binding| dispatch::is_request(frame, &binding.value));

    let passes_callback = bindings.iter().any(|binding| matches!(binding.value.shape, Shape::Function(_)));

    for mut hit in summary.hits.iter().cloned() {
        let Some(taint) = &mut hit.taint else {
            if is_same_file {
                frame.hits.insert(hit);
            }
            continue;
        };
        let is_passed_in = substitution.restore_taint(taint, &mut frame.solver.labels);
        let is_kept = match taint.origin {
            Origin::Item if is_passed_in && is_inline => is_sequential,
            Origin::Item if is_passed_in => {
                is_sequential && loops::move_hit_to_call(&mut hit, request, substitution.call)
            }
            // A flow that starts and ends in the callee is reported when the callee is analyzed for itself.
            Origin::Input
                if !is_passed_in
                    && !is_nested
                    && (passes_request || passes_callback || request.passed_to.is_some()) =>
            {
                taint.trace.push(HopKind::Argument, substitution.call);
                true
            }
            _ => is_passed_in || is_nested,
        };
        if is_kept {
            frame.hits.insert(hit);
        }
    }
}

impl<'a> Substitution<'a> {
    /// Returns `value` as the callee sees it, and adds it to the hash of the context.
    fn abstract_input(&mut self, frame: &mut Frame<'_, 'a>, value: &Value<'a>, is_other_file: bool) -> Value<'a> {
        // Secrets are followed within a file only, and so are loop items unless types are resolved.
        let verbatim = frame.solver.rules.verbatim;
        let mut input = value.clone();
        let is_dropped = |taint: &Taint<'a>| taint.origin == Origin::Item && !frame.solver.rules.resolves_types;
        if is_other_file && input.has_taint(&|taint| is_dropped(taint) || taint.rules & !verbatim == 0) {
            input.update_taints(&mut |taint| taint.rules &= if is_dropped(taint) { 0 } else { !verbatim });
        }
        frame.solver.step_count += input.count_values();
        self.abstract_value(frame, &mut input);
        self.identities.push(value.identity);
        input.identity = self.identities.len().min(FIRST_FRESH_IDENTITY);
        input
    }

    fn abstract_value(&mut self, frame: &mut Frame<'_, 'a>, value: &mut Value<'a>) {
        let keeps_path = value.path.as_ref().is_some_and(|path| path.is_resolved && self.keeps_constants)
            || value.path.is_some() && dispatch::is_request(frame, value);
        let data = &mut **value;
        (data.identity, data.condition) = (0, None);
        data.path = data.path.take().filter(|_| keeps_path);
        if !self.keeps_constants
            && matches!(
                data.shape,
                Shape::Text(_) | Shape::Number(_) | Shape::Bool(_) | Shape::Null | Shape::Reference(_)
            )
        {
            data.shape = Shape::Unknown;
        }
        for taint in &mut data.taints {
            let known_index = self.originals.iter().position(|(label, _)| *label == taint.label);
            let index = known_index.unwrap_or(self.originals.len());
            let trace = std::mem::take(&mut taint.trace);
            self.originals.extend(known_index.is_none().then_some((taint.label, trace)));
            taint.label = frame.solver.labels.get_root(LabelKey::Input(index));
            taint.facts.hash(&mut self.hasher);
        }
        hash_structure(value, &mut self.hasher);
        value.update_parts(&mut |part| self.abstract_value(frame, part));
    }

    /// Returns the checks on parts of the inputs, and those on the request, which the callee may read again.
    fn abstract_checks(&self, checks: &Checks, labels: &mut LabelTable) -> Checks {
        let mut abstracted = Checks::default();
        for (label, check) in checks.iter() {
            if matches!(labels.get_root_key(label), LabelKey::Name(_)) {
                abstracted.extend([(label, check)]);
            }
            for (index, (original, _)) in self.originals.iter().enumerate() {
                if labels.list_ancestors(label).skip(1).any(|prefix| prefix == *original) {
                    let placeholder = labels.get_root(LabelKey::Input(index));
                    abstracted.extend([(labels.replace_prefix(label, *original, placeholder), check)]);
                }
            }
        }
        abstracted
    }

    /// Returns the caller's label for `label` and its trace, or `None` if the data arose in the callee.
    fn restore_label(&self, label: Label, labels: &mut LabelTable) -> Option<(Label, &Trace<'a>)> {
        let root = labels.find_root(label);
        let LabelKey::Input(index) = labels.get_key(root) else { return None };
        let (original, trace) = self.originals.get(*index)?;
        Some((labels.replace_prefix(label, root, *original), trace))
    }

    /// Returns true if `taint` came from the caller.
    fn restore_taint(&self, taint: &mut Taint<'a>, labels: &mut LabelTable) -> bool {
        let Some((label, trace)) = self.restore_label(taint.label, labels) else { return false };
        let later = std::mem::replace(&mut taint.trace, trace.clone());
        if later.count_hops() > 0 {
            taint.trace.push(HopKind::Argument, self.call);
            taint.trace.extend(&later);
        }
        taint.label = label;
        true
    }

    fn restore_checks(&self, checks: &Checks, labels: &mut LabelTable) -> Checks {
        let restore_label =
            |(label, check)| (self.restore_label(label, labels).map_or(label, |(label, _)| label), check);
        checks.iter().map(restore_label).collect()
    }

    fn restore_value(&self, value: &Value<'a>, labels: &mut LabelTable) -> Value<'a> {
        let mut restored = value.clone();
        let data = &mut *restored;
        data.identity = self.identities.get(data.identity.wrapping_sub(1)).copied().unwrap_or(0);
        for taint in &mut data.taints {
            self.restore_taint(taint, labels);
        }
        data.condition = data.condition.take().map(|condition| {
            let edges =
                condition.edges.each_ref().map(|edge| edge.as_ref().map(|checks| self.restore_checks(checks, labels)));
            Rc::new(Condition { edges, is_inherited: condition.is_inherited })
        });
        restored.update_parts(&mut |part| *part = self.restore_value(part, labels));
        restored
    }
}

/// Hashes everything about `value` but its taints and parts.
fn hash_structure(value: &Value<'_>, hasher: &mut DefaultHasher) {
    (std::mem::discriminant(&value.shape), &value.path, value.is_entry_receiver, value.is_optional, value.taints.len())
        .hash(hasher);
    value.fields.iter().for_each(|(name, _)| name.hash(hasher));
    value.other_classes.iter().for_each(|class| class.get_key().hash(hasher));
    match value.class {
        Some(Type::Declared(file, type_name)) => (file.id, type_name.get_name()).hash(hasher),
        Some(Type::Resolved(class)) => class.get_key().hash(hasher),
        None => {}
    }
    match &value.shape {
        Shape::Unknown | Shape::Null | Shape::Record => {}
        Shape::Bool(truth) => truth.hash(hasher),
        Shape::Number(number) => number.hash(hasher),
        Shape::Text(text) | Shape::Regex(text) => text.hash(hasher),
        Shape::List { items, is_ordered } => (items.len(), is_ordered).hash(hasher),
        Shape::Function(closure) => {
            (closure.function.get_key(), closure.captures.len(), closure.receiver.is_some()).hash(hasher)
        }
        Shape::Class(class) => class.get_key().hash(hasher),
        Shape::Module(paths) => paths.hash(hasher),
        Shape::Reference(reference) => match &**reference {
            Reference::Import(file, name) | Reference::Free(file, name) => (file.id, name).hash(hasher),
            Reference::Member(object, name) => {
                name.hash(hasher);
                hash_structure(object, hasher);
            }
            Reference::Call(callee) => hash_structure(callee, hasher),
        },
        Shape::Resolver(offset) => offset.hash(hasher),
    }
}
