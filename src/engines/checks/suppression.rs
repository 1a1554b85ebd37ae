//! `tribunal-ignore: RULE` comments. A comment takes effect only if the base revision already has it.

use rustc_hash::FxHashMap;

use super::{Diagnostic, Rule, finding};
use crate::change::{FileChange, Hunk, Role};
use crate::engines::task::ReviewTask;
use crate::text;
use crate::verdict::{LineRange, Side};

const MARKER: &str = "tribunal-ignore";

/// Removes the suppressed `diagnostics`, and returns a notice for each.
pub fn remove_suppressed(task: &ReviewTask, diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
    let mut lines_by_file = FxHashMap::default();
    let mut has_comment = |diagnostic: &Diagnostic| {
        let file_key = (diagnostic.path.clone(), diagnostic.side);
        let lines = lines_by_file.entry(file_key).or_insert_with(|| read_lines_if_marked(task, diagnostic));
        lines.as_ref().is_some_and(|lines| is_suppressed(task, diagnostic, lines))
    };
    let has_suppression = |diagnostic: &mut Diagnostic| {
        has_comment(diagnostic) || move_to_sink(diagnostic).is_some_and(|at_sink| has_comment(&at_sink))
    };
    let mut suppressed: Vec<Diagnostic> = diagnostics.extract_if(.., has_suppression).collect();
    suppressed.sort_by(Diagnostic::compare_by_location);

    let format_notice = |diagnostic: &Diagnostic| {
        format!("A comment suppresses `{}` at `{}:{}`.", diagnostic.rule_id, diagnostic.path, diagnostic.lines.start)
    };
    suppressed.iter().map(format_notice).collect()
}

/// A flow is reported on a changed line, but a comment on its sink also covers it.
fn move_to_sink(diagnostic: &Diagnostic) -> Option<Diagnostic> {
    let sink = diagnostic.related.last().filter(|_| diagnostic.is_trace)?;
    Some(Diagnostic { path: sink.file_path.clone(), lines: LineRange::from_line(sink.line), ..diagnostic.clone() })
}

/// Returns a notice for each comment that `file` adds for one of `rules`.
pub fn describe_added_comments(file: &FileChange, rules: &[&Rule]) -> Vec<String> {
    let Some(source) =
        file.get_text(Side::Head).filter(|source| source.contains(MARKER) && file.get_role() != Role::Docs)
    else {
        return Vec::new();
    };

    let mut notices = Vec::new();
    for (line_number, line) in (1..).zip(source.lines()) {
        if !file.changes_lines(Side::Head, LineRange::from_line(line_number)) {
            continue;
        }
        for rule in rules.iter().filter(|rule| lists_rule(line, &rule.id)) {
            notices.push(format!(
                "`{}:{line_number}` adds a suppression of `{}`, which takes effect once it is merged.",
                file.path, rule.id
            ));
        }
    }
    notices
}

/// Returns the masked lines of the file of `diagnostic`, or `None` if it does not contain `MARKER`.
fn read_lines_if_marked(task: &ReviewTask, diagnostic: &Diagnostic) -> Option<Vec<String>> {
    let source = task.context.change.read_text(diagnostic.side, finding::get_path_on_side(task, diagnostic))?;
    source.contains(MARKER).then(|| text::mask_secrets(&source).lines().map(str::to_owned).collect())
}

/// Returns true if an unchanged comment on the first line of `diagnostic`, or alone above it, lists its rule.
fn is_suppressed(task: &ReviewTask, diagnostic: &Diagnostic, lines: &[String]) -> bool {
    let first_line = diagnostic.lines.start;
    let head_file = task.context.change.find_file(&diagnostic.path).filter(|_| diagnostic.side == Side::Head);

    // A comment does not cover code that is inserted between it and its original target.
    let is_insertion_here = |hunk: &Hunk| hunk.removed.is_empty() && hunk.added.start == first_line;
    if head_file.is_some_and(|file| file.get_hunks().iter().any(is_insertion_here)) {
        return false;
    }

    [first_line, first_line.saturating_sub(1)].into_iter().any(|line_number| {
        let Some(line) = line_number.checked_sub(1).and_then(|index| lines.get(index as usize)) else { return false };
        let is_comment_only = line.split(MARKER).next().is_some_and(|code| !code.contains(char::is_alphanumeric));
        let is_changed =
            head_file.is_some_and(|file| file.changes_lines(Side::Head, LineRange::from_line(line_number)));
        lists_rule(line, &diagnostic.rule_id) && (line_number == first_line || is_comment_only) && !is_changed
    })
}

/// Returns true if `rule_id` is in the comma-separated list after `MARKER`. Any text after the list is the reason.
fn lists_rule(line: &str, rule_id: &str) -> bool {
    let Some((_, list)) = line.split_once(MARKER) else { return false };
    for item in list.trim_start_matches([':', ' ']).split(',').map(str::trim) {
        let id = item.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_')).next().unwrap_or(item);
        if id == rule_id {
            return true;
        }
        let is_followed_by_reason = id != item;
        if is_followed_by_reason {
            return false;
        }
    }
    false
}
