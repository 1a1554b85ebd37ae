//! Tests what a site requires of the code around it.

use rustc_hash::FxHashMap;

use super::classes;
use super::events::Event;
use super::frame::Frame;
use crate::analysis::index::find_word;
use crate::analysis::ir::{Expression, Function, Kind, Parameter, Span, Statement, TOP_LEVEL};
use crate::analysis::taint::domain::FunctionRef;
use crate::analysis::taint::model::{Category, Context, Library, Site, TextPattern};

/// Words in the declaration of a collection.
const COLLECTION_WORDS: &[&str] = &[
    "make", "list", "map", "set", "vec", "dict", "hash", "array", "queue", "deque", "mutex", "lock", "lazy", "[]", "{}",
];
/// Words in the declaration of a collection that evicts entries itself.
const BOUND_WORDS: &[&str] =
    &["weak", "lru", "ttl", "max", "limit", "capacity", "expir", "cache(", "cache<", "cache.new"];
/// The prefixes of words that remove entries from a collection.
const REMOVAL_WORDS: &[&str] = &[
    "pop", "remove", "del", "clear", "shift", "splice", "slice", "evict", "retain", "drain", "truncate", "discard",
    "poll", "reject", "filter",
];

/// The results of a site's expressions, by file id and by the span of the function or `None` for the file.
pub type TextTestCache = FxHashMap<(*const Site, u64, Option<Span>), bool>;

pub fn is_in_context<'a>(frame: &mut Frame<'_, 'a>, site: &Site, event: &Event<'_, 'a>) -> bool {
    let file = frame.file;
    let host_span = find_host(frame.function).span;
    let mut test_text = |span: Option<Span>, required: &Option<TextPattern>, forbidden: &Option<TextPattern>| {
        let test = || TextPattern::accepts(required, forbidden, span.map_or(&file.source, |span| file.get_text(span)));
        required.is_none() && forbidden.is_none()
            || *frame.solver.text_tests.entry((site, file.id, span)).or_insert_with(test)
    };
    test_text(Some(host_span), &site.in_function, &site.not_in_function)
        && test_text(None, &site.in_file, &site.not_in_file)
        && site.inside.iter().all(|context| is_inside(frame, *context, event))
}

fn is_inside<'a>(frame: &Frame<'_, 'a>, context: Context, event: &Event<'_, 'a>) -> bool {
    let is_awaited = event.call.is_some_and(|site| site.call.is_awaited);
    match context {
        Context::Async => frame.function.get_function().is_async,
        Context::Awaited => is_awaited || is_result_awaited(frame, event.span),
        Context::Unawaited => !is_awaited,
        Context::Handler => frame.context.is_in_handler,
        Context::Unbounded => is_unbounded(frame, event),
        Context::Descent => event.target.is_some_and(|(target, _)| descends_into(frame, target)),
    }
}

/// Returns true if the expression at `span` is the result of the current function, which its caller awaits.
pub fn is_result_awaited(frame: &Frame<'_, '_>, span: Span) -> bool {
    let before = || frame.file.get_text(Span { start: 0, end: span.start }).trim_end();
    frame.context.is_awaited && (before().ends_with("return") || before().ends_with("=>"))
}

/// Returns the function that `function` is written in, not counting callbacks.
fn find_host(function: FunctionRef<'_>) -> &Function {
    let ir = &function.file.ir;
    let mut enclosing = ir.list_enclosing_functions(function.id).map(|id| &ir.functions[id]);
    enclosing.find(|outer| outer.name.is_some() || outer.parent == Some(TOP_LEVEL)).unwrap_or(function.get_function())
}

/// Returns true if the declaration of `function` shows that it serves requests.
pub fn is_handler(function: FunctionRef<'_>) -> bool {
    let library = Library::for_file(function.file);
    let declaration = function.get_function();
    let is_request = |parameter: &Parameter| match &parameter.type_name {
        Some(type_name) => library.has_name(Category::Requests, &type_name.list_name_parts()),
        None => library.has_name(Category::Requests, &[&function.file.ir.variables[parameter.variable].name]),
    };
    let is_handler_method = function.get_owner().zip(declaration.name.as_deref()).is_some_and(|(owner, name)| {
        let bases = classes::list_declarations(owner).flat_map(|class| &class.bases).map(|base| base.get_name());
        bases.chain([owner.name]).any(|class_name| library.has_name(Category::HandlerMethods, &[class_name, name]))
    });
    is_handler_method
        || declaration.parameters.iter().any(is_request)
        || declaration
            .annotations
            .iter()
            .any(|annotation| library.has_name(Category::Handlers, &annotation.list_name_parts()))
}

/// Returns true if `event` adds to a long-lived collection of this file, which no code in the file bounds.
fn is_unbounded<'a>(frame: &Frame<'_, 'a>, event: &Event<'_, 'a>) -> bool {
    let ir = &frame.file.ir;
    let place = match event.call {
        Some(site) => site.get_receiver_place().or_else(|| site.get_argument_place(0)),
        None => event.target.map(|(target, _)| target),
    };
    let place = place.map(|place| if let Kind::Index(object, _) = &place.kind { object } else { place });
    let parts = place.map(|place| ir.list_name_parts(place)).unwrap_or_default();
    let Some(name) = parts.into_iter().find(|part| !matches!(*part, "self" | "this" | "cls")) else { return false };

    let is_global = ir.find_global(name).is_some_and(|id| ir.variables[id].constant.is_none());
    let is_field = ir
        .classes
        .iter()
        .flat_map(|class| &class.fields)
        .any(|field| *field.name == *name && field.initializer.is_some());
    let is_shadowed =
        ir.variables.iter().any(|variable| *variable.name == *name && variable.function == frame.function.id);
    if !is_global && !is_field || is_shadowed {
        return false;
    }

    let contains_any = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let mut lines = frame.file.source.lines().filter(|line| find_word(line, name).next().is_some());
    let declaration = lines.next().unwrap_or_default().replacen(name, "", 1).to_lowercase();
    let bounds_collection = |line: &str| {
        let after_name = line.split_once(name).map_or("", |(_, rest)| rest.trim_start());
        let is_replaced =
            after_name.starts_with('=') && !after_name.starts_with("==") && !after_name.contains("append(");
        let code = line.replace(name, " ").to_lowercase();
        let mut words = code.split(|character: char| !character.is_alphanumeric());
        is_replaced
            || words.clone().any(|word| REMOVAL_WORDS.iter().any(|prefix| word.starts_with(prefix)))
            || words.any(|word| matches!(word, "len" | "size" | "length" | "count")) && code.contains(['<', '>'])
    };
    contains_any(&declaration, COLLECTION_WORDS)
        && !contains_any(&declaration, BOUND_WORDS)
        && !lines.any(bounds_collection)
}

/// Returns true if an entry of the object in `target` replaces that object, or is passed down a recursion.
fn descends_into<'a>(frame: &Frame<'_, 'a>, target: &'a Expression) -> bool {
    let Kind::Index(object, _) = &target.kind else { return false };
    let Kind::Variable(object) = object.kind else { return false };
    let ir = &frame.file.ir;
    let host = find_host(frame.function);
    let running_names: Vec<&str> = frame
        .solver
        .stack
        .iter()
        .filter(|(file_id, _)| *file_id == frame.file.id)
        .filter_map(|(_, id)| ir.functions[*id].name.as_deref())
        .collect();

    let mut holders = Vec::new();
    let holds_entry = |value: &Expression, holders: &[usize]| {
        let mut is_found = false;
        value.walk(&mut |part| match &part.kind {
            Kind::Index(container, _) => is_found |= matches!(container.kind, Kind::Variable(id) if id == object),
            Kind::Variable(id) => is_found |= holders.contains(id),
            _ => {}
        });
        is_found
    };
    let functions = ir.functions.iter().filter(|function| host.span.contains(function.span.start));
    for statement in functions.clone().flat_map(Function::list_statements) {
        if let Statement::Assign { target: Expression { kind: Kind::Variable(id), .. }, value, .. } = statement
            && holds_entry(value, &holders)
        {
            holders.push(*id);
        }
    }

    let mut descends = holders.contains(&object);
    for function in functions {
        function.walk(&mut |expression| {
            let Kind::Call(call) = &expression.kind else { return };
            let is_recursive = ir.list_name_parts(&call.callee).last().is_some_and(|name| running_names.contains(name));
            descends |= is_recursive && call.arguments.iter().any(|argument| holds_entry(&argument.value, &holders));
        });
    }
    descends
}
