//! Follows request input from the code that renders a template into that template.

use super::call_site::CallSite;
use super::frame::{CallContext, Frame};
use super::{classes, collections, members, places};
use crate::analysis::ir::{Kind, Span, Statement, TOP_LEVEL};
use crate::analysis::taint::domain::{FileRef, FunctionRef, HopKind, Shape, Slot, Value};
use crate::analysis::taint::model::{Category, Operation};
use crate::paths::get_stem;

/// The name of the slot that holds the variables of a running template.
const CONTEXT_SLOT: &str = "@context";
/// The field that holds the name of the template in a view that has yet to be rendered.
const NAME_FIELD: &str = "@template";
/// The fields and keywords that hold more variables.
const NESTED_CONTEXTS: &[&str] = &["locals", "context", "extra_context"];
const NAME_KEYWORDS: &[&str] = &["template_name", "template", "name", "partial", "action"];

/// Returns the variable `name` of the running template, if it holds untrusted data.
pub fn read_variable<'a>(frame: &mut Frame<'_, 'a>, name: &str, span: Span) -> Option<Value<'a>> {
    let context = frame.state.get(Slot::from_name(frame.file, CONTEXT_SLOT))?.clone();
    let name = name.trim_start_matches(['@', '$']);
    let value =
        context.get_field(name).cloned().unwrap_or_else(|| members::read_part(frame, &context, Some(name), span));
    value.is_tainted().then_some(value)
}

/// Handles a call of the template's variable, in a language in which every name is a call.
pub fn call_variable<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Option<Value<'a>> {
    let is_variable = frame.library.has_uniform_access && site.receiver.is_none() && site.arguments.is_empty();
    read_variable(frame, is_variable.then(|| site.get_last_word())?, site.span)
}

pub fn call_view<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>, operation: Operation) -> Option<Value<'a>> {
    let mut view = site.receiver.clone().unwrap_or_default();
    let mut arguments: Vec<_> = site.list_positional().collect();
    if operation == Operation::Render {
        let name_index = arguments.iter().position(|argument| matches!(argument.shape, Shape::Text(_)));
        let name = name_index
            .map(|index| arguments[index])
            .or_else(|| NAME_KEYWORDS.iter().find_map(|key| site.find_keyword(key)));
        name.into_iter().for_each(|name| view.set_field(NAME_FIELD, name.clone()));
        arguments.drain(..name_index.map_or(0, |index| index + 1));
    } else if view.get_field(NAME_FIELD).is_none() && !is_view_model(frame, &view) {
        return None;
    }

    match arguments[..] {
        [key, value] if let Some(key) = key.to_constant() => view.set_field(&key, value.clone()),
        [.., model] if frame.library.has_name(Category::ModelViews, &[site.get_last_word()]) => {
            view.set_field("Model", model.clone());
        }
        _ => arguments.iter().for_each(|argument| add_variables(&mut view, argument)),
    }
    for (argument, value) in site.call.arguments.iter().zip(&site.arguments) {
        argument.name.iter().for_each(|name| view.set_field(name, value.clone()));
    }

    let view = view.into_bounded();
    if operation == Operation::Expose {
        places::store_object(frame, site.get_receiver_place(), &view);
    }
    match view.get_field(NAME_FIELD) {
        Some(name) => render_named(frame, &name.to_constant()?, &view, site.span),
        None if operation == Operation::Render => render_default(frame, &view, site.span),
        None => {}
    }
    // The page is made of escaped text, so the view keeps no data for another sink.
    let mut result = Value::default();
    view.get_field(NAME_FIELD).into_iter().for_each(|name| result.set_field(NAME_FIELD, name.clone()));
    Some(if result.fields.is_empty() && operation == Operation::Expose { view } else { result })
}

/// Renders the template that a framework chooses when the current function returns `result`.
pub fn observe_return<'a>(frame: &mut Frame<'_, 'a>, result: &Value<'a>, span: Span) {
    let function = frame.function.get_function();
    let Some((name, owner)) = function.name.as_deref().zip(frame.function.get_owner()) else { return };
    if frame.library.has_name(Category::ImplicitViews, &[owner.name, name]) {
        render_default(frame, &Value::default(), span);
    } else if frame.library.has_name(Category::ContextMethods, &[name]) && result.has_input() {
        let template_name = classes::read_stored_field(frame.solver, owner, NAME_KEYWORDS[0]);
        template_name
            .and_then(|name| name.to_constant())
            .into_iter()
            .for_each(|name| render_named(frame, &name, result, span));
    } else if let Some(name) = result.to_constant().filter(|_| frame.context.is_in_handler) {
        render_named(frame, &name, &Value::default(), span);
    }
}

/// Runs the statement of a query mapper for a call of the method that declares it.
pub fn call_mapper<'a>(frame: &mut Frame<'_, 'a>, site: &CallSite<'a>) -> Option<()> {
    let has_input = frame.library.has_query_mappers && site.arguments.iter().any(Value::has_input);
    let class = classes::resolve_type(frame.solver, site.receiver.as_ref().filter(|_| has_input)?.class?)?;
    let method = *classes::find_methods(frame.solver, class, site.get_last_word()).first()?;
    let parameters = method.get_function().blocks.is_empty().then(|| &method.get_function().parameters)?;

    let mut context = Value::from(Shape::Record);
    for (parameter, value) in parameters.iter().zip(&site.arguments) {
        let value = members::apply_type_in(frame, value.clone(), method.file, parameter.type_name.as_ref());
        let mut annotations = parameter.annotations.iter().map(|annotation| method.file.get_text(annotation.span));
        let alias = annotations.find_map(|annotation| annotation.split('"').nth(1));
        context.set_field(alias.unwrap_or(&method.file.ir.variables[parameter.variable].name), value.clone());
        // The statement names the properties of an only parameter directly.
        if parameters.len() == 1 && alias.is_none() {
            add_properties(frame, &mut context, &value, site.span);
        }
    }
    for path in frame.solver.tree.find_templates_with_word("xml", &format!("{}\"", class.name)) {
        let Some(file) = frame.solver.load_file(&path) else { continue };
        for (id, _) in file.find_functions(site.get_last_word()) {
            run_template(frame, FunctionRef { file, id }, &context, site.span);
        }
    }
    Some(())
}

fn add_properties<'a>(frame: &mut Frame<'_, 'a>, context: &mut Value<'a>, object: &Value<'a>, span: Span) {
    let Some(class) = object.class.and_then(|declared_type| classes::resolve_type(frame.solver, declared_type)) else {
        return add_variables(context, object);
    };
    let lineage = classes::get_lineage(frame.solver, class);
    let declarations = lineage.classes.iter().flat_map(|class| classes::list_declarations(*class));
    for field in declarations.flat_map(|declaration| &declaration.fields) {
        context.set_field(&field.name, members::read_field(frame, object, &field.name, span));
    }
}

fn is_view_model(frame: &Frame<'_, '_>, value: &Value<'_>) -> bool {
    frame.library.has_name(Category::ViewModels, value.get_path_parts())
}

fn add_variables<'a>(context: &mut Value<'a>, source: &Value<'a>) {
    collections::merge_entries(context, source);
    for nested in NESTED_CONTEXTS.iter().filter_map(|name| source.get_field(name)) {
        collections::merge_entries(context, nested);
    }
}

/// Returns the variables that a template gets from `view`, and from the state of the function that renders it.
fn collect_context<'a>(frame: &mut Frame<'_, 'a>, view: &Value<'a>) -> Value<'a> {
    let mut context =
        frame.state.get(Slot::from_name(frame.file, CONTEXT_SLOT)).cloned().unwrap_or(Shape::Record.into());
    for (_, model) in frame.state.iter().filter(|(_, value)| !value.fields.is_empty() && is_view_model(frame, value)) {
        add_variables(&mut context, model);
        model.get_path_parts().last().into_iter().for_each(|name| context.set_field(name, model.clone()));
    }
    if let Some(receiver) = places::read_receiver(frame).filter(|_| frame.library.has_implicit_receiver) {
        receiver.fields.iter().for_each(|(name, field)| context.set_field(name, field.clone()));
        context.set_field("Model", receiver);
    }
    // A name that no scope declares belongs to the request's handler, as Sinatra's `@name` and Razor's `ViewBag` do.
    for statement in frame.function.get_function().list_statements() {
        let Statement::Assign { target, .. } = statement else { continue };
        let name =
            frame.file.ir.list_name_parts(if let Kind::Index(object, _) = &target.kind { object } else { target })[0];
        let value = frame.state.get(Slot::from_name(frame.file, name));
        value.into_iter().for_each(|value| context.set_field(name.trim_start_matches('@'), value.clone()));
    }
    if frame.file.is_template {
        for id in &frame.file.ir.globals {
            let value = frame.state.get(Slot::from_variable(frame.file, *id)).filter(|value| value.has_input());
            let name = frame.file.ir.variables[*id].name.trim_start_matches('$');
            value.into_iter().for_each(|value| context.set_field(name, value.clone()));
        }
    }
    add_variables(&mut context, view);
    context.into_bounded()
}

/// Renders the template that has the name of the current action, or of the current file.
fn render_default<'a>(frame: &mut Frame<'_, 'a>, view: &Value<'a>, span: Span) {
    let ir = &frame.file.ir;
    let action = ir.list_enclosing_functions(frame.function.id).find_map(|id| ir.functions[id].name.as_deref());
    let stem = get_stem(&frame.file.path);
    match stem.strip_suffix("_controller").or_else(|| stem.strip_suffix("Controller")).zip(action) {
        Some((controller, action)) => render_named(frame, &format!("{controller}/{action}"), view, span),
        None if !frame.file.is_template => render_named(frame, stem, view, span),
        None => {}
    }
}

fn render_named<'a>(frame: &mut Frame<'_, 'a>, name: &str, view: &Value<'a>, span: Span) {
    if frame.context.is_collecting || !frame.solver.rules.crosses_files() {
        return;
    }
    let context = collect_context(frame, view);
    let file = context.has_input().then(|| frame.solver.tree.find_template(name, &frame.file.path)).flatten();
    if let Some(file) = file.and_then(|path| frame.solver.load_file(&path)) {
        run_template(frame, FunctionRef { file, id: TOP_LEVEL }, &context, span);
    }
}

/// Runs `function` with the variables in `context`, and keeps the hits of their data.
fn run_template<'a>(frame: &mut Frame<'_, 'a>, function: FunctionRef<'a>, context: &Value<'a>, span: Span) {
    if frame.solver.stack.contains(&function.get_key()) {
        return;
    }
    let location = frame.locate(span);
    let context = context.clone().map_taints(|taint| taint.trace.push(HopKind::Argument, location));
    let mut template = Frame::new(frame.solver, function, CallContext::default());
    template.distance = frame.distance + 1;
    template.state.checks = frame.state.checks.clone();
    template.state.set(Slot::from_name(function.file, CONTEXT_SLOT), context);

    let summary = template.run();
    frame.cutoffs.extend(summary.cutoffs);
    let is_from_context = |file: FileRef<'a>| file.id != function.file.id;
    for hit in summary.hits {
        let hops = hit.taint.as_ref().map(|taint| taint.trace.list_hops()).unwrap_or_default();
        if hops.iter().any(|(_, location)| is_from_context(location.file)) {
            frame.hits.insert(hit);
        }
    }
}
