//! Finds the code that decides what some lines do: their routes, decorators, callers, callees and types.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use super::comments::strip_comments;
use super::definitions::{Definition, find_definitions_in, find_possible_declaration};
use super::references::{Reference, list_references};
use crate::analysis::index::{SourceFile, SourceTree};
use crate::analysis::ir::{Annotation, FunctionId};
use crate::analysis::routes::{FileArena, Location, Route, RouteTable, format_routes};
use crate::engines::model::review::is_visible_to_models;
use crate::engines::task::{AuditContext, run_with_large_stack};
use crate::paths::count_shared_directories;
use crate::text;
use crate::verdict::{LineRange, Side};

// These limits apply to one file, and bound the files that are searched and parsed for it.
const MAX_FUNCTIONS: usize = 8;
const MAX_RESOLVED_NAMES: usize = 20;
const MAX_FILES_PER_NAME: usize = 6;
const MAX_CALLERS_PER_FUNCTION: usize = 3;
/// A name with more equally plausible definitions is ambiguous, and none is shown.
const MAX_DEFINITIONS_PER_NAME: usize = 2;

const MAX_EXCERPT_LINES: usize = 20;
const MAX_LINE_CHARS: usize = 200;
const MAX_SIGNATURE_LINES: usize = 6;
const CALLER_CONTEXT_LINES: u32 = 2;

/// An excerpt of a file on head.
pub struct RelatedCode {
    pub path: Arc<str>,
    pub lines: BTreeSet<u32>,
    /// The line without which the excerpt is useless. The excerpt is omitted if the prompt already has that line.
    anchor_line: u32,
    /// Why it is shown, as in `calls load`.
    relation: String,
    /// Lower is more relevant.
    rank: usize,
    rendered: OnceLock<String>,
}

impl RelatedCode {
    fn new(path: &Arc<str>, lines: BTreeSet<u32>, anchor_line: u32, relation: String, rank: usize) -> Self {
        Self { path: Arc::clone(path), lines, anchor_line, relation, rank, rendered: OnceLock::new() }
    }

    /// Renders the masked lines without comments, which take space and prove nothing.
    fn render(&self, context: &AuditContext) -> &str {
        self.rendered.get_or_init(|| {
            let Some(parsed) = context.syntax.parse_file(Side::Head, &self.path) else { return String::new() };
            let code = strip_comments(&parsed);
            let masked_source = context.change.mask_file(&self.path, parsed.source());
            let mut rows = (1..)
                .zip(masked_source.lines().zip(code.lines()))
                .filter(|(number, (_, code))| self.lines.contains(number) && !code.trim().is_empty());

            let mut output = context.change.mask(&format!("<related path={:?} why={:?}>\n", self.path, self.relation));
            for (number, (line, _)) in rows.by_ref().take(MAX_EXCERPT_LINES) {
                let _ = writeln!(output, "{number}  {}", text::truncate_text(line, MAX_LINE_CHARS));
            }
            if rows.next().is_some() {
                let _ = writeln!(output, "(continues to line {})", self.lines.last().unwrap_or(&0));
            }
            output + "</related>\n"
        })
    }
}

/// Renders the most relevant of `excerpts` that fit in `max_bytes`, except those whose line `is_shown` already.
pub fn render_related_code<'a>(
    context: &AuditContext,
    excerpts: impl Iterator<Item = &'a RelatedCode>,
    is_shown: impl Fn(&str, u32) -> bool,
    max_bytes: usize,
) -> String {
    /// The selection stops after this many excerpts did not fit, because each costs a pass over its file.
    const MAX_OVERSIZED_EXCERPTS: usize = 3;

    let mut excerpts: Vec<_> = excerpts.filter(|excerpt| !is_shown(&excerpt.path, excerpt.anchor_line)).collect();
    excerpts.sort_by_key(|excerpt| excerpt.rank);

    let mut selected: Vec<&RelatedCode> = Vec::new();
    let mut remaining_bytes = max_bytes;
    let mut oversized_count = 0;
    for excerpt in excerpts {
        if selected.iter().any(|other| other.path == excerpt.path && other.anchor_line == excerpt.anchor_line) {
            continue;
        }
        match remaining_bytes.checked_sub(excerpt.render(context).len()) {
            Some(bytes) => {
                remaining_bytes = bytes;
                selected.push(excerpt);
            }
            None if oversized_count == MAX_OVERSIZED_EXCERPTS => break,
            None => oversized_count += 1,
        }
    }
    selected.sort_by_key(|excerpt| (&excerpt.path, excerpt.anchor_line));
    selected.into_iter().map(|excerpt| excerpt.render(context)).collect()
}

/// Returns the code that is related to the `focus` lines of the file at `path`.
pub fn find_related_code(context: &AuditContext, path: &str, focus: &[(Side, LineRange)]) -> Vec<RelatedCode> {
    run_with_large_stack(|| collect_excerpts(context, path, focus)).unwrap_or_default()
}

fn collect_excerpts(context: &AuditContext, path: &str, focus: &[(Side, LineRange)]) -> Vec<RelatedCode> {
    let changed_file = context.change.find_file(path);
    if changed_file.is_some_and(|file| file.hunks_only) {
        return Vec::new();
    }
    let load_file =
        |side| context.codebase.get_tree(side).load_file(changed_file.map_or(path, |file| file.get_path_on(side)));
    let Some(file) = load_file(Side::Head) else { return Vec::new() };
    let search = RelatedSearch { context, tree: context.codebase.get_tree(Side::Head), file: &file };

    let list_lines = |side| -> Vec<_> { focus.iter().filter(|entry| entry.0 == side).map(|entry| entry.1).collect() };
    let head_lines = list_lines(Side::Head);
    let functions = search.list_functions(&head_lines);
    let mut excerpts = Vec::from_iter(search.find_routes(&head_lines));
    for function in &functions {
        excerpts.extend(search.find_decorators(function));
        excerpts.extend(search.find_callers(function));
    }

    // Names on new lines come first, then those on moved or removed lines, then the others in their functions.
    let base_file = load_file(Side::Base);
    let function_lines: Vec<_> = functions.iter().map(|function| function.lines).collect();
    let base_lines: BTreeSet<&str> = base_file.iter().flat_map(|file| file.source.lines()).map(str::trim).collect();
    let is_on_new_line = |reference: &Reference<'_>| {
        !base_lines.contains(file.get_text(file.get_span(reference.line..reference.line + 1)).trim())
    };
    let (new_references, moved_references): (Vec<_>, Vec<_>) =
        list_references_on(&file, &head_lines).into_iter().partition(is_on_new_line);
    let references = [
        new_references,
        moved_references,
        base_file.as_ref().map(|file| list_references_on(file, &list_lines(Side::Base))).unwrap_or_default(),
        list_references_on(&file, &function_lines),
    ];
    let mut seen_names = BTreeSet::new();
    let ranked_references =
        references.iter().zip([1, 3, 3, 5]).flat_map(|(list, rank)| list.iter().zip(std::iter::repeat(rank)));
    for (reference, rank) in ranked_references.filter(|entry| seen_names.insert(entry.0.name)).take(MAX_RESOLVED_NAMES)
    {
        for Definition { path, name, lines, is_function, .. } in search.resolve_reference(reference) {
            let rank = rank + usize::from(!is_function);
            let relation = format!("defines {name}");
            excerpts.push(RelatedCode::new(&path, (lines.start..=lines.end).collect(), lines.start, relation, rank));
        }
    }
    excerpts
}

/// Returns the calls, types and constants on `lines` of `file`.
fn list_references_on<'a>(file: &'a SourceFile, lines: &[LineRange]) -> Vec<Reference<'a>> {
    let overlaps_lines = |range: LineRange| lines.iter().any(|other| other.overlaps(range));
    let ids = (0..file.ir.functions.len()).filter(|id| overlaps_lines(file.get_lines(file.ir.functions[*id].span)));
    let is_relevant = |reference: &Reference<'_>| {
        (reference.is_call || reference.name.starts_with(char::is_uppercase))
            && overlaps_lines(LineRange::from_line(reference.line))
    };
    ids.flat_map(|id| list_references(file, id)).filter(is_relevant).collect()
}

/// The search for the code that is related to one file.
struct RelatedSearch<'a> {
    context: &'a AuditContext,
    tree: SourceTree<'a>,
    file: &'a SourceFile,
}

impl RelatedSearch<'_> {
    /// Returns the innermost named functions that overlap `lines`.
    fn list_functions(&self, lines: &[LineRange]) -> Vec<Definition> {
        let Some(parsed) = self.context.syntax.parse_file(Side::Head, &self.file.path) else { return Vec::new() };
        let mut seen_lines = BTreeSet::new();
        lines
            .iter()
            .flat_map(|range| range.start..=range.end)
            .filter_map(|line| parsed.find_function_at(line))
            .filter(|symbol| seen_lines.insert(symbol.lines))
            .take(MAX_FUNCTIONS)
            .map(|symbol| Definition::from_symbol(&self.file.path, symbol))
            .collect()
    }

    /// Returns the routes that `lines` declare or handle, each with its guards.
    fn find_routes(&self, lines: &[LineRange]) -> Option<RelatedCode> {
        let path = &self.file.path;
        let is_in_focus =
            |location: &Location| location.path == *path && lines.iter().any(|range| range.overlaps(location.lines));
        let arena = FileArena::default();
        let mut routes = RouteTable::new(self.tree, &arena).list_routes(path);
        routes.retain(|route| {
            (is_in_focus(&route.location) || route.handler.as_ref().is_some_and(is_in_focus))
                && is_visible_to_models(self.context, &route.location.path)
        });

        let format_route = |route: &Rc<Route>| format!("{:?}\n", format_routes([&**route]).trim_end());
        let body: String = routes.iter().take(MAX_FUNCTIONS).map(format_route).collect();
        // No prompt shows line 0, so the excerpt is never omitted as a repeat.
        let excerpt = RelatedCode::new(path, BTreeSet::new(), 0, String::new(), 0);
        excerpt.rendered.get_or_init(|| self.context.change.mask(&format!("<routes>\n{body}</routes>\n")));
        (!body.is_empty()).then_some(excerpt)
    }

    /// Returns the decorators of `definition` and of its class.
    fn find_decorators(&self, definition: &Definition) -> Vec<RelatedCode> {
        let file = self.file;
        let mut functions = file.find_functions(&definition.name).map(|(_, function)| function);
        let function = functions.find(|function| file.get_lines(function.span).overlaps(definition.lines));
        let class = definition.owner.as_ref().and_then(|owner| file.ir.find_class(owner));

        let build_excerpt = |annotations: &[Annotation], name: &str| {
            let lines = list_annotation_lines(file, annotations);
            let anchor_line = *lines.first()?;
            Some(RelatedCode::new(&file.path, lines, anchor_line, format!("decorates {name}"), 0))
        };
        let function_excerpt = function.and_then(|function| build_excerpt(&function.annotations, &definition.name));
        let class_excerpt = class.and_then(|class| build_excerpt(&class.annotations, &class.name));
        function_excerpt.into_iter().chain(class_excerpt).collect()
    }

    /// Returns the nearest uses of `definition`. A route's registration, with its middleware, is one of them.
    fn find_callers(&self, definition: &Definition) -> Vec<RelatedCode> {
        let mut callers = Vec::new();
        for path in self.find_nearest_files(&definition.name, |_, _| true) {
            let Some(file) = self.tree.load_file(&path) else { continue };
            for id in 0..file.ir.functions.len() {
                let is_use = |reference: &Reference<'_>| {
                    let is_recursive =
                        path == definition.path && definition.lines.overlaps(LineRange::from_line(reference.line));
                    reference.name == definition.name
                        && !is_recursive
                        && reference.match_definition(&file, definition).is_some()
                };
                let Some(reference) = list_references(&file, id).into_iter().find(is_use) else { continue };

                // The first caller of each function follows the callees on new lines.
                let rank = if callers.is_empty() { 2 } else { 4 };
                let lines = list_caller_lines(&file, id, reference.line);
                callers.push(RelatedCode::new(&path, lines, reference.line, format!("uses {}", definition.name), rank));
                if callers.len() == MAX_CALLERS_PER_FUNCTION {
                    return callers;
                }
            }
        }
        callers
    }

    /// Returns the definitions that `reference` most plausibly means.
    fn resolve_reference(&self, reference: &Reference<'_>) -> Vec<Definition> {
        let name = reference.name;
        let paths = self.find_nearest_files(name, |path, text| find_possible_declaration(path, text, name).is_some());
        let mut matches = Vec::new();
        for path in paths {
            let Some(parsed) = self.context.syntax.parse_file(Side::Head, &path) else { continue };
            for definition in find_definitions_in(&path, &parsed, name) {
                matches
                    .extend(reference.match_definition(self.file, &definition).map(|strength| (strength, definition)));
            }
        }

        let max_strength = matches.iter().map(|(strength, _)| *strength).max();
        matches.retain(|(strength, _)| Some(*strength) == max_strength);
        if matches.len() > MAX_DEFINITIONS_PER_NAME {
            return Vec::new();
        }
        matches.into_iter().map(|(_, definition)| definition).collect()
    }

    /// Returns the product files that contain `name` and satisfy `predicate`, nearest first.
    fn find_nearest_files(&self, name: &str, predicate: impl Fn(&str, &str) -> bool) -> Vec<Arc<str>> {
        let origin = &self.file.path;
        let mut paths: Vec<Arc<str>> = (self.tree.find_files_with_word(self.file.language, name).into_iter())
            .filter(|(path, text)| is_visible_to_models(self.context, path) && predicate(path, text))
            .map(|(path, _)| path)
            .collect();
        paths.sort_by_key(|path| (path != origin, std::cmp::Reverse(count_shared_directories(path, origin))));
        paths.truncate(MAX_FILES_PER_NAME);
        paths
    }
}

fn list_annotation_lines(file: &SourceFile, annotations: &[Annotation]) -> BTreeSet<u32> {
    let ranges = annotations.iter().map(|annotation| file.get_lines(annotation.span));
    ranges.flat_map(|range| range.start..=range.end).collect()
}

/// Returns the lines around `line` in the function `id`, with the signature and decorators of the named function.
fn list_caller_lines(file: &SourceFile, id: FunctionId, line: u32) -> BTreeSet<u32> {
    let mut lines: BTreeSet<u32> = (line.saturating_sub(CALLER_CONTEXT_LINES)..=line + CALLER_CONTEXT_LINES).collect();
    let mut functions = file.ir.list_enclosing_functions(id).map(|id| &file.ir.functions[id]);
    if let Some(function) = functions.find(|function| function.name.is_some()) {
        let function_lines = file.get_lines(function.span);
        lines.retain(|line| function_lines.overlaps(LineRange::from_line(*line)));
        let parameter_line = function.parameters.last().map(|parameter| file.get_lines(parameter.span).end);
        let signature_end = parameter_line.unwrap_or_default().max(function_lines.start);
        lines.extend((function_lines.start..=signature_end).take(MAX_SIGNATURE_LINES));
        lines.extend(list_annotation_lines(file, &function.annotations));
    }
    lines
}
