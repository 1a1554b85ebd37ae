//! Finds the routes of a controller whose public methods are actions.

use super::declarations::{Declaration, Source};
use super::files::{FileRef, get_call};
use super::route::Method;
use super::table::RouteTable;
use crate::analysis::index::find_word;
use crate::analysis::ir::{BLOCK_ARGUMENT, Call, Expression, Span};
use crate::paths::{get_stem, join_path, list_ancestors};

impl<'a> RouteTable<'a> {
    pub(super) fn find_actions(&self, file: FileRef<'a>) -> Vec<Declaration<'a>> {
        let path = &*file.source.path;
        let Some(suffix) = file.framework.controller_suffix.as_ref() else { return Vec::new() };
        let Some(controller_path) = path.strip_suffix(suffix) else { return Vec::new() };
        let url_prefix = controller_path.rsplit_once("controllers/").map_or(get_stem(controller_path), |(_, url)| url);
        let controller = get_stem(controller_path);
        let routing_files = self.load_routing_files(file);

        let mut declarations = Vec::new();
        for (id, function) in file.source.ir.functions.iter().enumerate() {
            let Some((name, owner)) = function.name.as_deref().zip(function.owner.as_deref()) else { continue };
            if !function.is_public || function.is_static || !function.parameters.is_empty() {
                continue;
            }
            let conventional_method = Method::from_action_name(name);
            let find_call = |routing: &FileRef<'a>| Some((*routing, find_routing_call(routing, controller, name)?));
            let call = routing_files.iter().find_map(find_call);
            let is_routed = call.is_some() || conventional_method.is_some() || routing_files.is_empty();
            if !is_routed || !function.annotations.is_empty() || name.ends_with(['?', '!', '=']) {
                continue;
            }

            let routed_method = call.and_then(|(routing, call)| Method::from_word(routing.get_name(call)));
            declarations.push(Declaration {
                method: conventional_method.or(routed_method).unwrap_or_default(),
                path: format!("{url_prefix}/{name}"),
                handler_name: name.to_owned(),
                group: owner.to_owned(),
                ..Declaration::new(file, function.span, Source::Action { function: id, call })
            });
        }
        declarations
    }

    /// Loads the nearest routing file above `file`, and the files in the directory of the same name.
    fn load_routing_files(&self, file: FileRef<'a>) -> Vec<FileRef<'a>> {
        let Some(relative_path) = &file.framework.routing_file else { return Vec::new() };
        let mut candidates = list_ancestors(&file.source.path).map(|root| join_path(root, relative_path));
        let Some(path) = candidates.find(|path| self.tree.has_entry(path)) else { return Vec::new() };

        let directory = path.rsplit_once('.').map_or("", |(stem, _)| stem);
        let mut paths: Vec<_> =
            self.tree.list_directory(directory).iter().map(|name| join_path(directory, name)).collect();
        paths.push(path);
        paths.iter().filter_map(|path| self.load_file(path)).collect()
    }
}

/// Returns the call in `routing` that routes to `action` of `controller`.
fn find_routing_call<'a>(routing: FileRef<'a>, controller: &str, action: &str) -> Option<&'a Expression> {
    let has_word = |text: &str, word: &str| find_word(text, word).next().is_some();
    let names_controller = |expression: &Expression| {
        let header = get_call(expression).map_or("", |call| get_header(routing, expression, call));
        has_word(header, controller) || has_word(header, controller.trim_end_matches('s'))
    };
    let controller_spans: Vec<Span> =
        routing.calls.iter().filter(|(call, _)| names_controller(call)).map(|(call, _)| call.span).collect();

    let mut calls = routing
        .calls
        .iter()
        .filter(|(expression, _)| controller_spans.iter().any(|span| span.contains(expression.span.start)));
    let explicit_call =
        calls.clone().find(|(expression, call)| has_word(get_header(routing, expression, call), action));
    let resource_call = calls.find(|(expression, _)| routing.get_name(expression).starts_with("resource"));
    let (call, _) = explicit_call.or(resource_call.filter(|_| Method::from_action_name(action).is_some()))?;
    Some(call)
}

/// Returns the text of `call` without its block.
fn get_header<'a>(file: FileRef<'a>, expression: &Expression, call: &Call) -> &'a str {
    let block = call.arguments.iter().find(|argument| argument.name.as_deref() == Some(BLOCK_ARGUMENT));
    file.get_text(Span { end: block.map_or(expression.span.end, |block| block.span.start), ..expression.span })
}
