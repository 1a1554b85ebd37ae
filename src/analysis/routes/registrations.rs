//! Finds the routes that one file declares by calling a router.

use super::declarations::{Declaration, Source};
use super::files::{Consumer, FileRef, get_call, get_receiver, get_string};
use super::model::Term;
use super::resolve::Definition;
use super::route::Method;
use super::table::RouteTable;
use crate::analysis::ir::{Argument, BLOCK_ARGUMENT, Call, Class, Expression, Function, Kind, Span};

/// The keys of a route's options that hold its path and its handler.
const PATH_OPTIONS: [&str; 2] = ["url", "path"];
const HANDLER_OPTIONS: [&str; 4] = ["handler", "view_func", "endpoint", BLOCK_ARGUMENT];

impl<'a> RouteTable<'a> {
    pub(super) fn find_registrations(&self, file: FileRef<'a>) -> Vec<Declaration<'a>> {
        let declarations =
            file.calls.iter().filter_map(|(expression, call)| parse_registration(file, expression, call));
        declarations.flat_map(|declaration| self.expand_class(declaration)).collect()
    }

    /// If `declaration` registers a class, returns one declaration for each of its handlers.
    fn expand_class(&self, declaration: Declaration<'a>) -> Vec<Declaration<'a>> {
        let Source::Registration { call, handler, ref middleware, .. } = declaration.source else { return Vec::new() };
        let file = declaration.file;
        let definition = (!file.framework.class_handlers.is_empty()).then(|| self.find_handler(file, handler, None));
        let Some(Some(Definition::Class(class_file, class))) = definition else { return vec![declaration] };

        let declare_member = |name: &'a str, method: Method| Declaration {
            method,
            handler_name: format!("{}.{name}", class.name).trim_end_matches('.').to_owned(),
            source: Source::Registration {
                call,
                handler,
                middleware: middleware.clone(),
                member: Some((class_file, class, name)),
            },
            ..declaration.clone()
        };
        let handlers = list_class_handlers(class_file, class);
        let mut members: Vec<_> = handlers.map(|(name, method)| declare_member(name, method)).collect();
        // A generic view inherits its handlers, and its base's name says what they do.
        let is_write_base = class.bases.iter().any(|base| Term::Write.matches_name(base.get_name()));
        if members.is_empty() || is_write_base && members.iter().all(|member| member.method == Method::Get) {
            members.push(declare_member("", if is_write_base { Method::Post } else { declaration.method }));
        }
        members
    }
}

fn list_class_handlers<'a>(file: FileRef<'a>, class: &'a Class) -> impl Iterator<Item = (&'a str, Method)> {
    let parse_handler = move |function: &'a Function| {
        let name = function.name.as_deref().filter(|_| function.owner.as_ref() == Some(&class.name))?;
        let handlers = &file.framework.class_handlers;
        let annotation = function.annotations.iter().find(|own| handlers.matches_parts(&own.list_name_parts()));
        let method = match annotation {
            Some(annotation) => Method::find_in_text(file.get_text(annotation.span)).unwrap_or(Method::Get),
            None if handlers.matches_word(name) => Method::from_action_name(name).unwrap_or_default(),
            None => return None,
        };
        Some((name, method))
    };
    file.source.ir.functions.iter().filter_map(parse_handler)
}

fn parse_registration<'a>(file: FileRef<'a>, expression: &'a Expression, call: &'a Call) -> Option<Declaration<'a>> {
    let framework = file.framework;
    let name = file.get_name(&call.callee);
    let is_method_router = framework.method_routers.matches_word(name);
    if !is_method_router && !framework.registrations.may_end_with(name) && !framework.route_values.may_end_with(name) {
        return None;
    }

    let mut arguments: Vec<&Argument> = match &call.arguments[..] {
        [Argument { value: Expression { kind: Kind::Record(options), .. }, .. }] => options.iter().collect(),
        arguments => arguments.iter().collect(),
    };
    let own_path = remove_path(file, &mut arguments);
    let handler = remove_handler(file, &mut arguments)?;
    let shared_path = || match is_method_router {
        true => find_outer_path(file, expression),
        false => find_receiver_path(file, call),
    };
    let path = own_path.or_else(shared_path)?;
    if !is_method_router && !is_registration(file, expression, call, path, handler) {
        return None;
    }

    // A pattern may start with its method, as in `GET /users`.
    let (path_method, local_path) = path.split_once(' ').unwrap_or(("", path));
    let method = Method::find_in_text(path_method).or_else(|| find_method(file, expression, call, &arguments));
    let receiver_name = file.source.ir.list_name_parts(&call.callee)[0];
    let group_function = file.get_function(file.find_enclosing_function(expression.span));
    let has_own_line = get_receiver(call).is_some_and(|receiver| get_call(receiver).is_some());
    let start = if has_own_line { call.callee.span.end.saturating_sub(1) } else { expression.span.start };
    let source = Source::Registration { call: expression, handler, middleware: arguments, member: None };
    Some(Declaration {
        method: method.unwrap_or_default(),
        path: if own_path.is_some() { local_path.trim_matches(['^', '$']).to_owned() } else { String::new() },
        handler_name: get_handler_name(file, handler).to_owned(),
        group: format!("{receiver_name} {}", if is_method_router { 0 } else { group_function.span.start }),
        ..Declaration::new(file, Span { start, ..expression.span }, source)
    })
}

/// Returns false for a call that has the name of a registration and is an HTTP request or a lookup in a map.
fn is_registration<'a>(
    file: FileRef<'a>,
    expression: &'a Expression,
    call: &'a Call,
    path: &str,
    handler: &Expression,
) -> bool {
    let parts = file.source.ir.list_name_parts(&call.callee);
    if file.framework.route_values.matches_parts(&parts) {
        return true;
    }
    let is_function = matches!(handler.kind, Kind::Function(_));
    let is_router = parts.iter().rev().skip(1).any(|part| Term::Router.matches_name(part));
    let is_path = path.is_empty() || path.starts_with('/') || path.contains(" /");
    let chain_end = file.list_chained_calls(expression).last().map_or(expression, |(last, _)| last);
    let is_statement = matches!(file.get_consumer(chain_end), Consumer::Statement)
        && !call.is_awaited
        && !matches!(file.get_name(chain_end), "then" | "catch" | "finally" | "subscribe");
    file.framework.registrations.matches_parts(&parts)
        && !path.contains("://")
        && (is_path && is_function || (is_path || is_router) && is_statement)
}

fn remove_path<'a>(file: FileRef<'a>, arguments: &mut Vec<&'a Argument>) -> Option<&'a str> {
    let is_path = |argument: &&Argument| {
        argument.name.as_deref().is_none_or(|name| PATH_OPTIONS.contains(&name))
            && find_path_text(file, &argument.value).is_some()
    };
    let mut index = arguments.iter().position(is_path).filter(|index| *index < 2 || arguments[0].name.is_some())?;
    // The method may precede the path, as in `Handle("GET", "/users", handler)`.
    let is_method =
        get_string(&arguments[index].value).is_some_and(|text| Method::from_word(&text.to_lowercase()).is_some());
    index += usize::from(is_method && arguments.get(index + 1).is_some_and(is_path));
    find_path_text(file, &arguments.remove(index).value)
}

/// Returns the string that `expression` is, or the last literal part of a string that it builds.
pub(super) fn find_path_text<'a>(file: FileRef<'a>, expression: &'a Expression) -> Option<&'a str> {
    match &expression.kind {
        Kind::Text(text) => Some(text),
        Kind::Concatenation(parts) | Kind::Operation(_, parts) => parts.iter().rev().find_map(get_string),
        Kind::Variable(id) => get_string(file.find_assigned_value(*id, expression.span.start)?),
        _ => None,
    }
}

fn remove_handler<'a>(file: FileRef<'a>, arguments: &mut Vec<&'a Argument>) -> Option<&'a Expression> {
    let is_handler = |argument: &&Argument| {
        let is_callable = match &argument.value.kind {
            Kind::Function(_) | Kind::Variable(_) | Kind::Free(_) | Kind::Member(..) | Kind::Typed(..) => true,
            Kind::Call(_) => !file.framework.groups.matches_word(file.get_name(&argument.value)),
            Kind::List(items) => {
                matches!(&items[..], [class, name] if get_string(class).is_none() && get_string(name).is_some())
            }
            Kind::Text(text) => text.contains('@'),
            _ => false,
        };
        is_callable && argument.name.as_deref().is_none_or(|name| HANDLER_OPTIONS.contains(&name))
    };
    let last_index = arguments.iter().rposition(is_handler)?;
    // Some routers take middleware after the handler.
    let is_middleware = |index: &usize| {
        let name = file.get_name(&arguments[*index].value);
        get_call(&arguments[*index].value)
            .is_some_and(|call| call.arguments.iter().all(|own| get_string(&own.value).is_some()))
            && Term::Assertion.matches_name(name)
            || name.to_lowercase().ends_with("middleware")
    };
    let mut indexes = (0..=last_index).rev().filter(|index| is_handler(&arguments[*index]));
    let index = if last_index == 0 { 0 } else { indexes.find(|index| !is_middleware(index)).unwrap_or(last_index) };
    Some(&arguments.remove(index).value)
}

/// Returns the path in a chain such as `route("/users").get(handler)`.
fn find_receiver_path<'a>(file: FileRef<'a>, call: &'a Call) -> Option<&'a str> {
    let list_earlier = |call: &&'a Call| get_call(get_receiver(call)?);
    std::iter::successors(list_earlier(&call), list_earlier).find_map(|earlier| find_group_path(file, earlier))
}

/// Returns the path in a call such as `route("/users", get(handler))`, or in its receiver.
fn find_outer_path<'a>(file: FileRef<'a>, expression: &'a Expression) -> Option<&'a str> {
    let chain_end = file.list_chained_calls(expression).last().map_or(expression, |(last, _)| last);
    let outer = file.find_parent(chain_end).and_then(get_call);
    let outer = outer.filter(|outer| file.framework.groups.matches_word(file.get_name(&outer.callee)));
    match outer {
        Some(outer) => find_group_path(file, outer).or_else(|| find_receiver_path(file, outer)),
        None => find_receiver_path(file, get_call(expression)?),
    }
}

/// Returns the prefix of `call` if it creates or mounts a router.
pub(super) fn find_group_path<'a>(file: FileRef<'a>, call: &'a Call) -> Option<&'a str> {
    let name = file.get_name(&call.callee);
    let is_prefix = |argument: &&Argument| argument.name.as_deref().is_some_and(|name| name.ends_with("prefix"));
    let options = call.arguments.iter().flat_map(|argument| match &argument.value.kind {
        Kind::Record(options) => options.as_slice(),
        _ => std::slice::from_ref(argument),
    });
    let is_constructor = name.starts_with(char::is_uppercase)
        && call.arguments.get(1).is_some_and(|second| file.get_name(&second.value) == "__name__");
    let first = call.arguments.first().filter(|first| first.name.is_none() && !is_constructor);
    let prefix = options.into_iter().find(is_prefix).or(first).filter(|_| file.framework.groups.matches_word(name))?;
    find_path_text(file, &prefix.value)
}

fn find_method<'a>(
    file: FileRef<'a>,
    expression: &'a Expression,
    call: &'a Call,
    arguments: &[&Argument],
) -> Option<Method> {
    let is_method_list = |argument: &&&Argument| match argument.name.as_deref() {
        Some(name) => name.starts_with("method"),
        None => matches!(argument.value.kind, Kind::Text(_) | Kind::List(_) | Kind::Typed(..)),
    };
    let find_in_arguments = || Method::find_in_text(file.get_text(arguments.iter().find(is_method_list)?.span));
    let find_in_chain = || {
        let mut chain = file.list_chained_calls(expression);
        let (_, methods) = chain.find(|(_, later)| file.get_name(&later.callee) == "Methods")?;
        methods.arguments.iter().filter_map(|argument| Method::find_in_text(file.get_text(argument.span))).max()
    };
    let find_in_receiver = || Method::from_word(file.get_name(get_receiver(call)?));
    Method::find_in_text(file.get_name(&call.callee))
        .or_else(find_in_arguments)
        .or_else(find_in_chain)
        .or_else(find_in_receiver)
}

fn get_handler_name<'a>(file: FileRef<'a>, handler: &'a Expression) -> &'a str {
    match &handler.kind {
        Kind::Text(text) => text,
        Kind::List(items) => items.last().and_then(get_string).unwrap_or_default(),
        Kind::Call(call) => {
            let mut names = call.arguments.iter().rev().map(|argument| get_handler_name(file, &argument.value));
            names.find(|name| name.len() > 2).unwrap_or(file.get_name(handler))
        }
        _ => file.get_name(handler),
    }
}
