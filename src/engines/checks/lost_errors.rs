//! Finds writes whose failure nobody notices. `tribunal/languages/errors.yaml` says what a write is.

use std::sync::LazyLock;

use serde::Deserialize;

use super::differential::{self, Match};
use super::lines::format_excerpt;
use super::{CheckOutput, Diagnostic};
use crate::analysis::index::{SourceFile, find_word, overlaps_any};
use crate::analysis::ir::{Call, Expression, Function, Handler, Kind, Span, Statement};
use crate::analysis::taint::{NamePatterns, TextPattern};
use crate::change::{FileChange, Role};
use crate::engines::task::ReviewTask;
use crate::syntax::Language;
use crate::verdict::{LineRange, Side};

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    ast_grep_config::from_str(include_str!("../../../tribunal/languages/errors.yaml"))
        .expect("the built-in model is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Model {
    /// Calls that change stored data or send a message.
    writes: NamePatterns,
    /// The receivers whose writes are in memory, or are allowed to fail.
    except: NamePatterns,
    /// Matches the start of a handler for every error.
    catch_all: TextPattern,
    /// Matches a handler that passes the error on.
    rethrow: TextPattern,
    /// Matches a handler that tells its caller that the work succeeded.
    success: TextPattern,
    /// Matches a handler that tells its caller of the failure.
    failure: TextPattern,
    drops: Vec<DroppedResult>,
}

/// A way to discard the error or the promise that a call returns.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct DroppedResult {
    languages: Vec<Language>,
    /// `None` for every write that is declared as asynchronous in the same file.
    calls: Option<NamePatterns>,
    /// These test the text around the call, from the start of its first line to the end of its last.
    before: TextPattern,
    after: TextPattern,
    /// True if the result is a promise, so the call must be a statement that is not awaited.
    #[serde(default)]
    promise: bool,
}

pub fn find_lost_errors(task: &ReviewTask) -> CheckOutput {
    let find_matches = |change: &FileChange, side| {
        let path = change.get_path_on(side);
        let is_code = change.get_role_on(side) == Role::Product && Language::from_module_path(path).is_some();
        let file = is_code.then(|| task.context.codebase.get_tree(side).load_file(path)).flatten();
        file.map(|file| search_file(&file, change, side)).unwrap_or_default()
    };
    CheckOutput::from_diagnostics(differential::find_introduced(task, find_matches))
}

/// Returns the matches that overlap the edits on `side`.
fn search_file(file: &SourceFile, change: &FileChange, side: Side) -> Vec<Match> {
    let edits: Vec<_> = change.get_hunks().iter().map(|hunk| file.get_span(hunk.get_range(side))).collect();
    let create_match = |rule_id, span: Span, message| {
        let lines = LineRange::from_line(file.get_lines(span).start);
        Match::new(Diagnostic::new(rule_id, &file.path, Side::Head, lines, message), file.get_text(span), String::new())
    };

    let mut matches = Vec::new();
    for handler in file.ir.handlers.iter().filter(|handler| overlaps_any(&edits, handler.clause)) {
        let message = describe_handler(file, handler);
        matches.extend(message.map(|message| create_match("swallowed-error", handler.clause, message)));
    }
    for function in file.ir.functions.iter().filter(|function| overlaps_any(&edits, function.span)) {
        function.walk(&mut |expression| {
            if let Kind::Call(call) = &expression.kind
                && overlaps_any(&edits, expression.span)
                && is_result_dropped(file, function, expression, call)
            {
                let message =
                    format!("Nothing checks whether `{}` failed.", format_excerpt(file.get_text(call.callee.span)));
                matches.push(create_match("dropped-write-result", expression.span, message));
            }
        });
    }
    matches
}

fn matches_call(file: &SourceFile, call: &Call, names: &NamePatterns) -> bool {
    let parts = file.ir.list_name_parts(&call.callee);
    names.matches_parts(&parts) && !parts.iter().any(|part| MODEL.except.matches_word(part))
}

fn list_calls(file: &SourceFile, span: Span) -> Vec<&Call> {
    let mut calls = Vec::new();
    for function in file.ir.functions.iter().filter(|function| function.span.overlaps(span)) {
        function.walk(&mut |expression| {
            if let Kind::Call(call) = &expression.kind
                && span.contains(expression.span.start)
            {
                calls.push(&**call);
            }
        });
    }
    calls
}

/// Returns a message if `handler` catches every error of a write, and discards it or reports success.
fn describe_handler(file: &SourceFile, handler: &Handler) -> Option<String> {
    let code = file.get_text(handler.clause);
    let header = MODEL.catch_all.find(code).filter(|_| !MODEL.rethrow.matches(code))?;
    let write = list_calls(file, handler.protected).into_iter().find(|call| matches_call(file, call, &MODEL.writes))?;

    let body = &code[header.len().min(code.len())..];
    let mut header_words =
        header.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).skip(1);
    let uses_error = header_words.any(|word| word != "as" && find_word(body, word).next().is_some());
    let effect = match (MODEL.failure.matches(body), MODEL.success.matches(body)) {
        (false, true) => "reports success",
        (false, false) if !uses_error && list_calls(file, handler.clause).is_empty() => "discards it",
        _ => return None,
    };
    Some(format!(
        "The handler catches every error of `{}`, and {effect}.",
        format_excerpt(file.get_text(write.callee.span))
    ))
}

fn is_result_dropped(file: &SourceFile, function: &Function, expression: &Expression, call: &Call) -> bool {
    let is_statement = || {
        let is_call =
            |statement: &Statement| matches!(statement, Statement::Evaluate(value) if value.span == expression.span);
        !call.is_awaited && function.list_statements().any(is_call)
    };
    let is_async_write = || {
        let name = file.ir.list_name_parts(&call.callee).pop().unwrap_or_default();
        let is_own = !matches!(&call.callee.kind, Kind::Member(object, _) if !matches!(file.get_text(object.span), "self" | "this"));
        let mut declarations = file.find_functions(name).map(|(_, declaration)| declaration);
        is_own
            && declarations.next().is_some_and(|declaration| {
                declaration.is_async
                    && list_calls(file, declaration.span).iter().any(|inner| matches_call(file, inner, &MODEL.writes))
                    && !file.ir.handlers.iter().any(|handler| declaration.span.contains(handler.clause.start))
            })
    };
    let mut forms =
        MODEL.drops.iter().filter(|form| form.languages.iter().any(|language| file.language.is_dialect_of(*language)));
    forms.any(|form| {
        let (before, after) =
            (&file.source[..expression.span.start as usize], &file.source[expression.span.end as usize..]);
        form.calls.as_ref().map_or_else(is_async_write, |names| matches_call(file, call, names))
            && form.before.matches(before.rsplit('\n').next().unwrap_or_default())
            && form.after.matches(after.lines().next().unwrap_or_default())
            && (!form.promise || is_statement())
    })
}
