//! Reports a sanitizer or guard that a change removes from a value which is still used.
//!
//! The value often comes from storage, or its sink is in a template or a library, so no flow shows the harm.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::diagnostics::format_code;
use super::watched::{Protection, WatchedSites};
use crate::analysis::index::{SourceFile, find_word};
use crate::analysis::ir::{Expression, Function, Kind, Span, Statement, TOP_LEVEL};
use crate::change::FileChange;
use crate::engines::checks::{Diagnostic, Rule, finding};
use crate::engines::task::ReviewTask;
use crate::syntax::Language;
use crate::verdict::{LineRange, Side};

const MAX_REMOVALS_PER_FILE: usize = 50;

/// The protections of one rule on the changed lines of one file.
struct FileProtections<'c> {
    change: &'c FileChange,
    removed: Vec<Protection>,
    added: Vec<Protection>,
}

/// `reported` holds the diagnostics so far, which need no second one.
pub fn find_removed_protections(rules: &[&Rule], task: &ReviewTask, reported: &[Diagnostic]) -> Vec<Diagnostic> {
    // The escapes of a server's template are compared tag by tag, in another check.
    let has_removals = |file: &&Arc<FileChange>| {
        Language::from_module_path(&file.path).is_some()
            && file.get_text(Side::Head).is_some()
            && file.count_changed_lines().1 > 0
    };
    let watched_rules: Vec<_> =
        rules.iter().filter_map(|rule| Some((*rule, WatchedSites::new(rule.flow.as_ref()?)?))).collect();
    let search_file = |file: &Arc<FileChange>| {
        let mut diagnostics: Vec<Diagnostic> = Vec::new();
        for (rule, sites) in watched_rules.iter().filter(|(rule, _)| rule.applies_to(&file.path, file.get_role())) {
            let is_duplicate = |diagnostic: &Diagnostic| {
                let covers_line = |other: &Diagnostic| {
                    let is_on_trace = other
                        .related
                        .iter()
                        .any(|hop| hop.file_path == file.path && hop.line == diagnostic.lines.start);
                    is_on_trace || other.path == file.path && other.lines.overlaps(diagnostic.lines)
                };
                reported.iter().any(|other| !other.is_uncertain && other.rule_id == rule.id && covers_line(other))
            };
            for diagnostic in
                find_removals(rule, sites, task, file).into_iter().filter(|diagnostic| !is_duplicate(diagnostic))
            {
                if diagnostics
                    .iter()
                    .all(|other| (&other.symbol, &other.rule_id) != (&diagnostic.symbol, &diagnostic.rule_id))
                {
                    diagnostics.push(diagnostic);
                }
            }
        }
        diagnostics
    };
    task.files.par_iter().filter(has_removals).flat_map_iter(search_file).collect()
}

/// Returns the file of `change` on `side`, and the protections on its edited lines.
fn list_edited_protections(
    sites: &WatchedSites<'_>,
    task: &ReviewTask,
    change: &FileChange,
    side: Side,
) -> Option<(Arc<SourceFile>, Vec<Protection>)> {
    let tree = task.context.codebase.get_tree(side);
    let file = change.get_text(side).and_then(|_| tree.load_file(change.get_path_on(side)))?;
    let edited_lines = change.get_hunks().iter().map(|hunk| hunk.get_range(side)).filter(|lines| !lines.is_empty());
    let protections =
        sites.list_protections(tree, &file, &edited_lines.map(|lines| file.get_span(lines)).collect::<Vec<_>>());
    Some((file, protections))
}

fn find_removals(rule: &Rule, sites: &WatchedSites<'_>, task: &ReviewTask, change: &FileChange) -> Vec<Diagnostic> {
    let old_side = list_edited_protections(sites, task, change, Side::Base).filter(|(_, removed)| !removed.is_empty());
    let Some((base, removed)) = old_side else { return Vec::new() };
    let new_side =
        list_edited_protections(sites, task, change, Side::Head).filter(|(_, added)| added.len() < removed.len());
    let Some((head, added)) = new_side else { return Vec::new() };
    let own = FileProtections { change, removed, added };

    let describe_removal = |old: &Protection| {
        let line = head.get_lines(find_unprotected_use(&own, &base, &head, old)?).start;
        let (name, subject) =
            (format_code(shorten_callee(base.get_text(old.name))), format_code(base.get_text(*old.subjects.first()?)));
        let message = format!("The change removes {name} from {subject}, which is still used.");
        let symbol = finding::find_symbol_name(task, Side::Head, &change.path, line);
        let diagnostic = Diagnostic::new(&rule.id, &change.path, Side::Head, LineRange::from_line(line), message);
        Some(Diagnostic { needs_human_review: true, symbol, ..diagnostic })
    };
    let diagnostics: Vec<_> = own.removed.iter().take(MAX_REMOVALS_PER_FILE).filter_map(describe_removal).collect();

    // The protection may have moved to another file.
    let gains_protection = |other: &Arc<FileChange>| {
        let count_protections =
            |side| list_edited_protections(sites, task, other, side).map_or(0, |(_, protections)| protections.len());
        count_protections(Side::Head) > count_protections(Side::Base)
    };
    let mut other_files = task
        .context
        .change
        .files
        .iter()
        .filter(|other| other.path != change.path && rule.applies_to(&other.path, other.get_role()));
    if !diagnostics.is_empty() && other_files.any(gains_protection) { Vec::new() } else { diagnostics }
}

/// Returns the innermost named function around `offset`, or the top-level code.
fn find_host(file: &SourceFile, offset: u32) -> &Function {
    let mut enclosing =
        file.ir.list_enclosing_functions(file.ir.find_function_at(offset)).map(|id| &file.ir.functions[id]);
    enclosing.find(|function| function.name.is_some()).unwrap_or(&file.ir.functions[TOP_LEVEL])
}

/// Returns where the function that had the protection `old` still uses its subject on `head`.
fn find_unprotected_use(
    file: &FileProtections<'_>,
    base: &SourceFile,
    head: &SourceFile,
    old: &Protection,
) -> Option<Span> {
    let old_host = find_host(base, old.span.start);
    let hunks = file.change.get_hunks();
    let hunk =
        hunks.iter().find(|hunk| !hunk.removed.is_empty() && base.get_span(hunk.removed.clone()).overlaps(old.span))?;
    let added = head.get_span(hunk.added.clone());
    let mut namesakes = head
        .ir
        .functions
        .iter()
        .filter(|function| (&function.name, &function.owner) == (&old_host.name, &old_host.owner));
    let host = namesakes.find(|function| function.span.overlaps(added))?;
    let count_in = |protections: &[Protection], span: Span| {
        protections.iter().filter(|protection| span.contains(protection.span.start)).count()
    };
    if count_in(&file.added, host.span) >= count_in(&file.removed, old_host.span) {
        return None;
    }

    // A sanitizer in an expression protected only that expression.
    let is_lasting = old.is_guard || is_stored(base, old.span);
    if !is_lasting && hunk.added.is_empty() {
        return None;
    }
    let region = Span { start: added.start, end: if is_lasting { host.span.end } else { added.end } };
    let mut subjects = list_subject_texts(base, old_host, old);
    subjects.extend(list_inlined_members(base, old_host, base.get_span(hunk.removed.clone()), &subjects));
    let mut uses = Vec::new();
    let mut new_calls = Vec::new();
    let mut is_argument_extracted = false;
    for function in head.ir.functions.iter().filter(|function| function.span.overlaps(region)) {
        function.walk(&mut |expression| {
            if region.contains(expression.span.start) && subjects.contains(head.get_text(expression.span)) {
                uses.push(expression.span);
            }
            is_argument_extracted |=
                added.contains(expression.span.start) && extracts_argument(base, old, head, expression);
            if let Kind::Call(call) = &expression.kind
                && added.contains(expression.span.start)
                && head
                    .ir
                    .list_name_parts(&call.callee)
                    .last()
                    .is_some_and(|name| find_word(&base.source, name).next().is_none())
                && head.get_text(call.callee.span).len() > 2
            {
                new_calls.push((expression.span, call.callee.span));
            }
        });
    }

    // A call that the file did not make before may be the new protection.
    let first_use = uses.into_iter().min()?;
    let is_replaced =
        new_calls.iter().any(|(call, callee)| call.contains(first_use.start) && !is_plain_call(head.get_text(*callee)));
    (!is_replaced && !is_argument_extracted).then_some(first_use)
}

/// Returns true if `expression` on `head` has the callee of `old`, and passes a name that `base` does not have.
///
/// The literal that identified `old` as a protection may have moved to that constant.
fn extracts_argument(base: &SourceFile, old: &Protection, head: &SourceFile, expression: &Expression) -> bool {
    let Kind::Call(call) = &expression.kind else { return false };
    let is_new_name = |value: &Expression| {
        matches!(value.kind, Kind::Variable(_) | Kind::Free(_) | Kind::Member(..))
            && find_word(&base.source, head.get_text(value.span)).next().is_none()
    };
    head.get_text(call.callee.span) == base.get_text(old.name)
        && call.arguments.iter().any(|argument| is_new_name(&argument.value))
}

/// Returns true if `callee` only combines or converts values.
fn is_plain_call(callee: &str) -> bool {
    let name = callee.rsplit(['.', ':']).next().unwrap_or(callee).to_ascii_lowercase();
    matches!(
        name.as_str(),
        "join" | "resolve" | "format" | "sprintf" | "str" | "tostring" | "to_s" | "concat" | "replace"
    )
}

/// Returns true if the call at `span` is a statement of its own, or its result is assigned.
fn is_stored(file: &SourceFile, span: Span) -> bool {
    file.ir.functions[file.ir.find_function_at(span.start)].list_statements().any(|statement| match statement {
        Statement::Assign { value, .. } => value.span.contains(span.start),
        Statement::Evaluate(call) => call.span == span,
    })
}

/// Returns the code of each subject of `protection`, and of the variables that a guard's subjects were computed from.
fn list_subject_texts<'f>(file: &'f SourceFile, host: &Function, protection: &Protection) -> FxHashSet<&'f str> {
    let mut texts: FxHashSet<&str> =
        protection.subjects.iter().map(|subject| file.get_text(*subject).trim_start_matches('&')).collect();
    if !protection.is_guard {
        return texts;
    }
    let mut regions = protection.subjects.clone();
    let functions = file.ir.functions.iter().filter(|function| host.span.contains(function.span.start));
    for statement in functions.clone().flat_map(Function::list_statements) {
        if let Statement::Assign { target, value, .. } = statement
            && texts.contains(file.get_text(target.span))
        {
            regions.push(value.span);
        }
    }
    for function in functions {
        function.walk(&mut |expression| {
            let Kind::Variable(id) = expression.kind else { return };
            let is_data = file.ir.variables[id].constant.is_none() && host.receiver != Some(id);
            if is_data && regions.iter().any(|region| region.contains(expression.span.start)) {
                texts.insert(file.get_text(expression.span));
            }
        });
    }
    texts
}

/// Returns the code of each member that `host` copies to one of the variables `subjects` within the span `removed`.
fn list_inlined_members<'f>(
    file: &'f SourceFile,
    host: &Function,
    removed: Span,
    subjects: &FxHashSet<&str>,
) -> Vec<&'f str> {
    let members = host.list_statements().filter_map(|statement| match statement {
        Statement::Assign { target, value, .. }
            if matches!(value.kind, Kind::Member(..)) && removed.overlaps(value.span) =>
        {
            subjects.contains(file.get_text(target.span)).then(|| file.get_text(value.span))
        }
        _ => None,
    });
    members.collect()
}

/// Returns the method alone if `callee` is a long chain.
fn shorten_callee(callee: &str) -> &str {
    const MAX_CALLEE_BYTES: usize = 40;

    callee.rsplit_once('.').filter(|_| callee.len() > MAX_CALLEE_BYTES).map_or(callee, |(_, method)| method)
}
