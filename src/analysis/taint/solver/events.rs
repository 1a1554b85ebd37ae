//! Matches what the code does against the rules' sources, sinks, sanitizers and guards.

use std::cell::OnceCell;

use super::call_site::CallSite;
use super::frame::Frame;
use super::hits::SinkHit;
use super::{contexts, modules, places};
use crate::analysis::ir::{Expression, Span};
use crate::analysis::taint::domain::{Check, Checks, Condition, LabelKey, Shape, Taint, Value, join_with};
use crate::analysis::taint::model::{
    Action, Candidate, GuardEdge, Origin, QualifiedName, RuleMask, Site, SiteRole, TextPattern,
};

/// A call, an assignment, a read or a return.
#[derive(Clone, Copy)]
pub struct Event<'e, 'a> {
    pub action: Action,
    pub span: Span,
    pub in_source: &'e [&'a str],
    pub resolved: &'e [&'a str],
    pub call: Option<&'e CallSite<'a>>,
    /// The arguments, or the one value that is assigned, read or returned.
    pub values: &'e [Value<'a>],
    /// The key of the entry that is assigned.
    pub key: Option<&'e Value<'a>>,
    /// The entry that is assigned, and its container.
    pub target: Option<(&'a Expression, &'e Value<'a>)>,
    /// True if the callee is in the repository and its body has been analyzed.
    pub is_followed: bool,
    /// The rules whose sinks the callee's body has already reached.
    pub skipped_rules: RuleMask,
}

impl<'e, 'a> Event<'e, 'a> {
    pub fn from_assignment(name: &'e [&'a str], value: &'e Value<'a>, span: Span) -> Self {
        Self {
            action: Action::Set,
            span,
            in_source: &[],
            resolved: name,
            call: None,
            values: std::slice::from_ref(value),
            key: None,
            target: None,
            is_followed: false,
            skipped_rules: 0,
        }
    }

    pub fn from_call(site: &'e CallSite<'a>) -> Self {
        Self {
            action: Action::Call,
            span: site.span,
            in_source: &site.in_source,
            resolved: &site.resolved.parts,
            call: Some(site),
            values: &site.arguments,
            key: None,
            target: None,
            is_followed: false,
            skipped_rules: 0,
        }
    }

    fn list_operands(&self) -> impl Iterator<Item = &'e Value<'a>> {
        self.call.and_then(|site| site.receiver.as_ref()).into_iter().chain(self.values).chain(self.key)
    }

    /// Tests the `with` and `without` of `site`. `formatted` caches the text of the arguments.
    fn has_arguments_for(&self, site: &Site, formatted: &OnceCell<String>) -> bool {
        let format_arguments = || {
            let names = self.call.iter().flat_map(|site| &site.call.arguments).map(|argument| argument.name.as_deref());
            let arguments =
                self.values.iter().zip(names.chain(std::iter::repeat(None))).map(|(value, name)| match name {
                    Some(name) => format!("{name}={}", value.format_argument()),
                    None => value.format_argument(),
                });
            arguments.collect::<Vec<_>>().join(", ")
        };
        site.with.is_none() && site.without.is_none()
            || TextPattern::accepts(&site.with, &site.without, formatted.get_or_init(format_arguments))
    }

    /// Returns the operand that `selector`, a word of a site's `argument`, names.
    fn select_operand(&self, selector: &str) -> Option<Value<'a>> {
        match (selector, selector.parse::<usize>(), self.call) {
            ("any", ..) => Some(Value::merge(self.values)),
            ("key", ..) if self.key.is_some() => self.key.cloned(),
            ("joined", _, Some(site)) => Some(join_command_line(site)),
            ("receiver", _, Some(site)) => site.receiver.clone(),
            (_, Ok(0), None) => self.values.first().cloned(),
            (_, Ok(position), Some(site)) => site.list_positional().nth(position).cloned(),
            (name, ..) => {
                let keyword = self.call.and_then(|site| site.find_keyword(name));
                keyword.or_else(|| self.values.iter().find_map(|value| value.get_field(name))).cloned()
            }
        }
    }
}

/// Joins the positional arguments, and the items of those that are lists, with spaces.
fn join_command_line<'a>(site: &CallSite<'a>) -> Value<'a> {
    let words = site.list_positional().flat_map(|value| match &value.shape {
        Shape::List { items, .. } => &items[..],
        Shape::Record | Shape::Function(_) => &[],
        _ => std::slice::from_ref(value),
    });
    match words.collect::<Vec<_>>()[..] {
        [word] => word.clone(),
        ref words => join_with(words.iter().copied(), &Value::from_text(" ")),
    }
}

/// Returns the sites whose names match `event`.
fn find_sites<'a>(frame: &Frame<'_, 'a>, event: &Event<'_, 'a>) -> Vec<Candidate<'a>> {
    let name = QualifiedName { in_source: event.in_source, resolved: event.resolved };
    let other_word = event.in_source.last().filter(|word| Some(*word) != event.resolved.last());
    let mut sites = Vec::new();
    for word in event.resolved.last().into_iter().chain(other_word) {
        let candidates = frame.solver.rules.find_candidates(frame.file.language, event.action, word);
        sites.extend(candidates.iter().filter(|Candidate { site, .. }| {
            site.matches_name(event.action, name)
                && !(site.alone && event.call.is_some_and(|call| call.list_positional().count() > 1))
        }));
    }
    sites
}

/// Returns true if a rule knows the name of `event`.
pub fn has_site<'a>(frame: &Frame<'_, 'a>, event: &Event<'_, 'a>) -> bool {
    find_sites(frame, event).iter().any(|candidate| candidate.site.with.is_none() && candidate.site.after.is_none())
}

pub fn report_sinks<'a>(frame: &mut Frame<'_, 'a>, event: &Event<'_, 'a>) {
    if !frame.context.is_collecting {
        report_matching_sinks(frame, event, &find_sites(frame, event));
    }
}

fn report_matching_sinks<'a>(frame: &mut Frame<'_, 'a>, event: &Event<'_, 'a>, sites: &[Candidate<'a>]) {
    let formatted = OnceCell::new();
    for &Candidate { rule, site, .. } in sites.iter().filter(|candidate| candidate.role == SiteRole::Sink) {
        // A built-in sink that is known only by its name is a library's function, not one of the project's.
        let is_project_sink = frame.solver.rules.custom & 1 << rule != 0 || site.with.is_some();
        if event.is_followed && !is_project_sink || event.skipped_rules & 1 << rule != 0 {
            continue;
        }
        let origins = frame.solver.rules.specs[rule].get_origins(site);
        let taints = if origins.is_empty() { vec![None] } else { list_sink_taints(frame, event, rule, site) };
        if taints.is_empty()
            || !event.has_arguments_for(site, &formatted)
            || !contexts::is_in_context(frame, site, event)
        {
            continue;
        }
        let callee = event.call.map(|site| &site.call.callee);
        for taint in taints {
            frame.hits.insert(SinkHit { rule, site, sink: frame.locate(event.span), callee, inner_sink: None, taint });
        }
    }
}

fn list_sink_taints<'a>(
    frame: &mut Frame<'_, 'a>,
    event: &Event<'_, 'a>,
    rule: usize,
    site: &'a Site,
) -> Vec<Option<Taint<'a>>> {
    let origins = frame.solver.rules.specs[rule].get_origins(site);
    let mut taints = Vec::new();
    for selector in site.argument.as_deref().unwrap_or("0").split_whitespace() {
        let Some(mut operand) = event.select_operand(selector) else { continue };
        if origins.contains(&Origin::Input) {
            operand = modules::load_constant(frame, operand);
        }
        // A list or a record is not text, whatever it holds.
        if operand.is_container() {
            continue;
        }
        let reaches_sink = |taint: &&Taint<'a>| {
            (origins.contains(&taint.origin) || taint.origin == Origin::Parameter && origins.contains(&Origin::Input))
                && taint.rules & 1 << rule != 0
                && !(site.needs_direct_flow && taint.is_indirect)
                && !frame.solver.rules.is_safe_without(rule, taint.excluded, taint.get_prefix())
                && TextPattern::accepts(&site.after, &site.not_after, taint.get_prefix())
        };
        taints.extend(operand.taints.iter().filter(reaches_sink).cloned().map(Some));
    }
    taints
}

/// Applies the guards, sanitizers and sources that match a call to its `result`.
///
/// `has_loop` is true if the callee is in the repository and loops, as a function that escapes each character does.
pub fn apply_call_sites<'a>(
    frame: &mut Frame<'_, 'a>,
    event: &Event<'_, 'a>,
    mut result: Value<'a>,
    has_loop: impl Fn() -> bool,
) -> Value<'a> {
    let sites = find_sites(frame, event);
    if sites.is_empty() {
        return result;
    }
    result = apply_guards(frame, event, &sites, result);

    let sanitized_rules = list_sanitized_rules(event, &sites);
    if sanitized_rules != 0 && frame.solver.ignores_protections {
        result = Value::merge(event.list_operands());
    } else if sanitized_rules != 0 && result.is_tainted() {
        // The project's own function is judged by its body, which a loop makes too hard to follow.
        let rules = &frame.solver.rules;
        let trusted_rules = if event.is_followed { rules.custom | rules.verbatim } else { RuleMask::MAX };
        let uncertain_rules = if event.is_followed && has_loop() { sanitized_rules } else { 0 };
        result.update_taints(&mut |taint| {
            taint.rules &= !(sanitized_rules & trusted_rules);
            taint.uncertain |= uncertain_rules;
        });
    }
    add_sources(frame, event, &sites, &mut result);
    result
}

fn list_sanitized_rules(event: &Event<'_, '_>, sites: &[Candidate<'_>]) -> RuleMask {
    let formatted = OnceCell::new();
    let sanitizers = sites.iter().filter(|Candidate { role, site, .. }| {
        *role == SiteRole::Sanitizer && event.has_arguments_for(site, &formatted)
    });
    sanitizers.fold(0, |rules, sanitizer| rules | 1 << sanitizer.rule)
}

fn apply_guards<'a>(
    frame: &mut Frame<'_, 'a>,
    event: &Event<'_, 'a>,
    sites: &[Candidate<'a>],
    mut result: Value<'a>,
) -> Value<'a> {
    let formatted = OnceCell::new();
    for &Candidate { rule, site, .. } in sites.iter().filter(|candidate| candidate.role == SiteRole::Guard) {
        if event.is_followed && frame.solver.rules.custom & 1 << rule == 0 || !event.has_arguments_for(site, &formatted)
        {
            continue;
        }
        let is_covered = |taint: &Taint<'a>| {
            (taint.is_normalized || !site.needs_normalized_path)
                // A member of the request itself is input, whatever it is called.
                && (event.call.is_some() || !taint.is_whole)
                && TextPattern::accepts(&site.after, &site.not_after, taint.get_prefix())
        };
        let labels = &frame.solver.labels;
        let taints = event.list_operands().flat_map(Value::list_taints).filter(is_covered);
        // A member that is read has its own label, and stands for the object that has it.
        let covered =
            taints.filter_map(|taint| labels.list_ancestors(taint.label).nth(usize::from(event.call.is_none())));
        let is_partial = site.is_uncertain || site.when == Some(GuardEdge::Tested);
        let check =
            if is_partial { Check::from_unverified(1 << rule) } else { Check { safe: 1 << rule, ..Check::default() } };
        let checks = Checks::from_labels(covered, check);

        let mut condition = result.to_condition();
        match site.when {
            None => frame.assume(&checks),
            Some(GuardEdge::Tested) => condition = Condition { is_inherited: true, ..condition.with_checks(&checks) },
            Some(edge) => condition.edges[usize::from(edge == GuardEdge::Passed)]
                .iter_mut()
                .for_each(|known| known.extend(checks.iter())),
        }
        result = result.with_condition(condition);
    }
    result
}

/// A source that names an `argument` taints that argument. Any other taints `value`.
fn add_sources<'a>(frame: &mut Frame<'_, 'a>, event: &Event<'_, 'a>, sites: &[Candidate<'a>], value: &mut Value<'a>) {
    let formatted = OnceCell::new();
    for &Candidate { rule, site, .. } in sites.iter().filter(|candidate| candidate.role == SiteRole::Source) {
        let is_present =
            value.taints.iter().any(|taint| taint.origin == Origin::Source && taint.rules & 1 << rule != 0);
        if is_present && event.call.is_none()
            || !event.has_arguments_for(site, &formatted)
            || !contexts::is_in_context(frame, site, event)
        {
            continue;
        }
        let code = frame.file.get_text(event.span);
        let label = frame.solver.labels.get_root(LabelKey::Name(code[..code.floor_char_boundary(80)].into()));
        let source = frame.create_taint(Origin::Source, label, event.span).map_taints(|taint| {
            taint.rules &= 1 << rule;
            taint.uncertain = RuleMask::from(site.is_uncertain) << rule;
        });
        let position = site.argument.as_deref().and_then(|argument| argument.parse().ok());
        match position.and_then(|position| event.call?.get_argument_place(position)) {
            Some(place) => places::store_object(frame, Some(place), &source),
            None => value.add_taints(source.list_taints()),
        }
    }
}

/// Applies the sanitizers that are members, such as the file name of a path.
pub fn sanitize_read<'a>(frame: &Frame<'_, 'a>, name: &[&'a str], value: Value<'a>, span: Span) -> Value<'a> {
    let event = Event { action: Action::Read, ..Event::from_assignment(name, &value, span) };
    let sanitized_rules =
        if frame.solver.ignores_protections { 0 } else { list_sanitized_rules(&event, &find_sites(frame, &event)) };
    if sanitized_rules == 0 { value } else { value.map_taints(|taint| taint.rules &= !sanitized_rules) }
}

/// Treats `settings["name"]` and `settings.get("name")` as reads of `settings.name`.
pub fn observe_keyed_read<'a>(
    frame: &mut Frame<'_, 'a>,
    object: &'a Expression,
    key: &'a str,
    span: Span,
    value: Value<'a>,
) -> Value<'a> {
    let mut name = frame.file.ir.list_name_parts(object);
    name.push(key);
    observe_named_read(frame, &name, span, value)
}

/// Handles a read of a variable or member, which may be a source, a sink or a guard.
pub fn observe_read<'a>(frame: &mut Frame<'_, 'a>, expression: &'a Expression, value: Value<'a>) -> Value<'a> {
    if value.is_constant() {
        return value;
    }
    let name = frame.file.ir.list_name_parts(expression);
    observe_named_read(frame, &name, expression.span, value)
}

fn observe_named_read<'a>(frame: &mut Frame<'_, 'a>, in_source: &[&'a str], span: Span, value: Value<'a>) -> Value<'a> {
    let event =
        Event { action: Action::Read, in_source, ..Event::from_assignment(value.get_path_parts(), &value, span) };
    let sites = find_sites(frame, &event);
    if sites.is_empty() || frame.context.is_collecting {
        return value;
    }
    // A constant of another file is no source, whatever it is called.
    frame.solver.is_loading_constant = true;
    let loaded = modules::load_value(frame, value.clone());
    frame.solver.is_loading_constant = false;
    if loaded.is_constant() {
        return loaded;
    }
    report_matching_sinks(frame, &event, &sites);
    let mut result = apply_guards(frame, &event, &sites, value.clone());

    // A variable that holds a sanitizer's result is no source either.
    let producer = Event { action: Action::Call, in_source: &[], ..event };
    let sanitized_rules = list_sanitized_rules(&producer, &find_sites(frame, &producer));
    let sources: Vec<_> = sites.into_iter().filter(|candidate| sanitized_rules & 1 << candidate.rule == 0).collect();
    add_sources(frame, &event, &sources, &mut result);
    result
}

/// Reports the sinks that name the current function's result.
pub fn observe_return<'a>(frame: &mut Frame<'_, 'a>, result: &Value<'a>, span: Span) {
    if !result.is_tainted() {
        return;
    }
    // A body with a status is still a body.
    let body = match result.get_items() {
        Some([body, status]) if matches!(status.shape, Shape::Number(_)) => body,
        _ => result,
    };
    let function = frame.function.get_function();
    let mut names: Vec<Vec<&'a str>> =
        function.annotations.iter().map(|annotation| annotation.list_name_parts()).collect();
    names.extend(frame.context.passed_to.as_deref().map(<[_]>::to_vec));
    names.extend(function.name.as_deref().map(|name| vec!["def", name]));
    for name in names {
        report_sinks(frame, &Event { action: Action::Return, ..Event::from_assignment(&name, body, span) });
    }
}
