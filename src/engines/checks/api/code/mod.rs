//! Breaking changes in the symbols that source code declares.
//!
//! Each changed file is first compared with its own base version. Only if a symbol was removed or narrowed is the
//! repository searched, once, for callers, and the public API compared.

mod bindings;
mod callers;
mod candidates;
mod compare;
mod declarations;
mod diagnostics;
mod features;
mod methods;
mod public_api;
mod signatures;
mod usages;

use std::collections::{BTreeMap, BTreeSet};

use self::callers::CallerFinder;
use self::candidates::{NarrowedFile, find_mentioning_paths, find_narrowed_file};
use self::diagnostics::{build_caller_diagnostic, build_diagnostic, locate_change};
use crate::analysis::index::{Revision, SymbolCache, get_adapter};
use crate::change::Role;
use crate::engines::checks::{CheckOutput, Diagnostic};
use crate::engines::task::{AuditContext, ReviewTask};
use crate::paths::get_file_name;
use crate::verdict::{Coverage, Side};

/// Appends the diagnostics for the symbols and Cargo features in the files of `task` to `output`.
pub fn check_symbols(task: &ReviewTask, output: &mut CheckOutput) {
    let context = &*task.context;
    let cache = SymbolCache::default();
    let base = Revision::new(&context.codebase, Side::Base, &cache, &[]);
    let head = Revision::new(&context.codebase, Side::Head, &cache, &[]);
    let product_files = task.files.iter().filter(|file| file.get_role() == Role::Product && !file.hunks_only);

    for manifest in product_files.clone().filter(|file| get_file_name(&file.path) == "Cargo.toml") {
        output.diagnostics.extend(features::check_features(&base, manifest));
    }

    let source_files: Vec<_> =
        product_files.filter(|file| file.before.is_some() && get_adapter(&file.path).is_some()).collect();
    for revision in [&head, &base] {
        revision.preload_files(source_files.iter().map(|file| file.get_path_on(revision.side)));
    }
    let narrowed_files: Vec<_> =
        source_files.into_iter().filter_map(|file| find_narrowed_file(&base, &head, file)).collect();
    if narrowed_files.is_empty() {
        return;
    }

    let mentioning_paths = find_mentioning_paths(&context.change, &narrowed_files, &mut output.coverage);
    let diagnostics = check_dependents(context, &cache, &narrowed_files, &mentioning_paths, &mut output.coverage);
    output.diagnostics.extend(super::filter_by_task_files(task, diagnostics));
}

/// Returns one diagnostic per changed declaration that breaks a caller or, failing that, the public API.
fn check_dependents(
    context: &AuditContext,
    cache: &SymbolCache,
    narrowed_files: &[NarrowedFile<'_>],
    mentioning_paths: &[String],
    coverage: &mut Coverage,
) -> Vec<Diagnostic> {
    let base = Revision::new(&context.codebase, Side::Base, cache, mentioning_paths);
    let head = Revision::new(&context.codebase, Side::Head, cache, mentioning_paths);
    let changed_names: BTreeSet<_> =
        narrowed_files.iter().flat_map(|file| file.search_names.iter().chain(&file.affected_names)).cloned().collect();

    let mut callers_by_location: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let caller_finder = CallerFinder { base: &base, head: &head };
    let mut callers = caller_finder.find_broken_callers(mentioning_paths, &changed_names);
    let changed_methods: Vec<_> = narrowed_files.iter().flat_map(|file| &file.methods).collect();
    callers.extend(methods::find_method_callers(&context.codebase, &changed_methods, mentioning_paths, coverage));
    for caller in callers {
        if let Some(location) = locate_change(&context.change, &caller.cause) {
            callers_by_location.entry(location).or_default().push(caller);
        }
    }

    let mut diagnostics = BTreeMap::new();
    for (location, callers) in callers_by_location {
        let diagnostic = build_caller_diagnostic(&location, &callers);
        diagnostics.insert(location, diagnostic);
    }
    for api_break in public_api::find_api_breaks(&base, &head, narrowed_files, &changed_names) {
        if let Some(location) = locate_change(&context.change, &api_break.cause) {
            diagnostics.entry(location).or_insert_with_key(|location| {
                build_diagnostic(api_break.rule_id, location, &api_break.cause, api_break.explanation)
            });
        }
    }
    diagnostics.into_values().collect()
}
