//! Renders source code for a prompt: masked, with line numbers and the enclosing functions.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::scope::is_visible_to_models;
use crate::change::{Change, FileChange, FileStatus, Hunk, Role};
use crate::engines::task::AuditContext;
use crate::text;
use crate::verdict::{LineRange, RelatedLocation, Side};

const MIN_HUNK_CONTEXT_LINES: u32 = 3;
/// In product code, the enclosing function is included up to this many lines from a hunk.
const MAX_HUNK_CONTEXT_LINES: u32 = 30;
/// A product file of at most this size is included whole.
const MAX_WHOLE_FILE_BYTES: usize = 3000;
const MIN_FINDING_CONTEXT_LINES: u32 = 25;
/// The enclosing function is included up to this many lines from a finding.
const MAX_FINDING_CONTEXT_LINES: u32 = 150;
const MAX_FINDING_CONTEXT_ROWS: usize = 4 * MAX_FINDING_CONTEXT_LINES as usize;
const MAX_FINDING_LINE_CHARS: usize = 1000;
const MAX_LOCATIONS: usize = 20;
const MAX_LOCATION_CHARS: usize = 200;

/// One line of a unified diff, with its line number on each side.
struct DiffRow<'a> {
    /// `+`, `-` or a space.
    sign: char,
    base_line: u32,
    head_line: u32,
    text: &'a str,
}

impl DiffRow<'_> {
    /// Appends the row's line number and sign, followed by `text`, to `output`.
    fn write_line(&self, output: &mut String, text: &str) {
        let number = if self.sign == '-' { self.base_line } else { self.head_line };
        let _ = writeln!(output, "{number}{} {text}", self.sign);
    }
}

/// The inclusive range of head lines that is rendered for one hunk.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HunkWindow {
    start: u32,
    end: u32,
    first_changed_line: u32,
}

/// Renders the opening `<file>` tag of `file`.
pub fn render_header(change: &Change, file: &FileChange) -> String {
    let status = match (&file.old_path, file.get_status()) {
        (Some(old_path), _) => format!(" renamed-from={old_path:?}"),
        (_, FileStatus::Added) => " added".into(),
        (_, FileStatus::Deleted) => " deleted".into(),
        _ if is_rendered_whole(file) => " whole".into(),
        _ => String::new(),
    };
    change.mask(&format!("<file path={:?}{status}>", file.path))
}

fn is_rendered_whole(file: &FileChange) -> bool {
    let is_small = file.get_text(Side::Head).is_some_and(|text| text.len() <= MAX_WHOLE_FILE_BYTES);
    is_small && file.get_role() == Role::Product && !file.hunks_only && !file.get_hunks().is_empty()
}

/// Returns true if `rendered_code` has the line of head with this `number`.
pub fn has_line(rendered_code: &str, number: u32) -> bool {
    [' ', '+'].iter().any(|sign| rendered_code.contains(&format!("\n{number}{sign} ")))
}

/// Renders every hunk of `file`. Each line starts with its number, so that none can imitate the prompt's markup.
pub fn render_diff(context: &AuditContext, file: &FileChange) -> String {
    let needs_function_context = file.before.is_some() && !file.hunks_only;
    let parsed = needs_function_context.then(|| context.syntax.parse_file(Side::Head, &file.path)).flatten();
    let find_function = |line| parsed.as_ref()?.find_function_at(line);

    let max_context_lines =
        if file.get_role() == Role::Product { MAX_HUNK_CONTEXT_LINES } else { MIN_HUNK_CONTEXT_LINES };
    let build_window = |hunk: &Hunk| {
        let first_line = hunk.added.start;
        let last_line = hunk.added.end - 1;
        let above = find_function(first_line).map_or(0, |function| first_line.saturating_sub(function.lines.start));
        let below = find_function(last_line).map_or(0, |function| function.lines.end.saturating_sub(last_line));
        HunkWindow {
            start: first_line.saturating_sub(above.clamp(MIN_HUNK_CONTEXT_LINES, max_context_lines)),
            end: last_line + below.clamp(MIN_HUNK_CONTEXT_LINES, max_context_lines),
            first_changed_line: first_line,
        }
    };
    let mut windows: Vec<HunkWindow> = file.get_hunks().iter().map(build_window).collect();
    if is_rendered_whole(file) {
        windows.iter_mut().for_each(|window| (window.start, window.end) = (1, u32::MAX));
    }
    windows.sort_unstable();

    let base_text = context.change.get_masked_text(file, Side::Base);
    let head_text = context.change.get_masked_text(file, Side::Head);
    let mut windows = windows.iter().peekable();
    let mut needs_hunk_header = true;
    let mut output = String::new();
    for row in build_rows(&base_text, &head_text, file.get_hunks()) {
        while windows.next_if(|window| window.end < row.head_line).is_some() {}
        let Some(window) = windows.peek().copied().filter(|window| window.start <= row.head_line) else {
            needs_hunk_header = true;
            continue;
        };

        if needs_hunk_header {
            needs_hunk_header = false;
            output += "@@";
            let mut names: Vec<&str> = (windows.clone().take_while(|other| other.start <= window.end))
                .filter_map(|other| Some(find_function(other.first_changed_line)?.name.as_str()))
                .collect();
            names.dedup();
            for name in names {
                let _ = write!(output, " {}", context.change.mask(name).escape_debug());
            }
            output += "\n";
        }
        row.write_line(&mut output, row.text);
    }
    output
}

/// Renders the function around `lines` on `side` of the file at `path`, with diff signs if the file changed.
pub fn render_code_context(context: &AuditContext, side: Side, path: &str, lines: LineRange) -> Option<String> {
    let parsed = context.syntax.parse_file(side, path);
    let function = parsed.as_ref().and_then(|parsed| parsed.find_function_at(lines.start));
    let function_lines = function.map_or(lines, |function| function.lines);
    let clamp_distance = |distance: u32| distance.clamp(MIN_FINDING_CONTEXT_LINES, MAX_FINDING_CONTEXT_LINES);
    let above = clamp_distance(lines.start.saturating_sub(function_lines.start));
    let below = clamp_distance(function_lines.end.max(lines.end).saturating_sub(lines.start));
    render_window(context, side, path, lines.start.saturating_sub(above)..=lines.start.saturating_add(below))
}

/// Renders `hunk` of the changed file at `path`, with a few lines of context.
pub fn render_hunk(context: &AuditContext, path: &str, hunk: &Hunk) -> Option<String> {
    let window = hunk.added.start.saturating_sub(MIN_HUNK_CONTEXT_LINES)..=hunk.added.end + MIN_HUNK_CONTEXT_LINES - 1;
    render_window(context, Side::Head, path, window)
}

/// Renders each of `locations` that models may read, with its note and its line of code, in an element named `tag`.
pub fn render_locations(context: &AuditContext, tag: &str, locations: &[RelatedLocation]) -> String {
    let change = &context.change;
    let mut body = String::new();
    for RelatedLocation { file_path, line, note } in locations.iter().take(MAX_LOCATIONS) {
        let Some(source) = change.read_text(Side::Head, file_path).filter(|_| is_visible_to_models(context, file_path))
        else {
            continue;
        };
        let masked_source = change.mask_file(file_path, &source);
        let code = masked_source.lines().nth((*line as usize).saturating_sub(1)).unwrap_or_default().trim();
        let [note, code] = [&change.mask(note), code].map(|text| text::truncate_text(text, MAX_LOCATION_CHARS));
        let _ = writeln!(body, "{file_path:?} {note:?}\n{line}  {code}");
    }
    if body.is_empty() { body } else { change.mask(&format!("<{tag}>\n{body}</{tag}>\n")) }
}

/// Returns `None` if the file does not exist, or if the policy hides it from models.
fn render_window(context: &AuditContext, side: Side, path: &str, window: RangeInclusive<u32>) -> Option<String> {
    if !is_visible_to_models(context, path) {
        return None;
    }
    let change = &context.change;
    let changed_file = change.find_file(path);
    let texts = match changed_file {
        Some(file) => [Side::Base, Side::Head].map(|side| file.get_text(side).cloned().unwrap_or_default()),
        None => ["".into(), change.read_text(side, path)?],
    };
    let [base_text, head_text] = texts.map(|text| change.mask_file(path, &text));
    let hunks = changed_file.map(|file| file.get_hunks()).unwrap_or_default();

    let is_in_window = |row: &DiffRow<'_>| window.contains(&if side.is_head() { row.head_line } else { row.base_line });
    let rows = build_rows(&base_text, &head_text, hunks);
    let mut output = change.mask(&format!("<file path={path:?}>\n"));
    for row in rows.into_iter().filter(is_in_window).take(MAX_FINDING_CONTEXT_ROWS) {
        row.write_line(&mut output, &text::truncate_text(row.text, MAX_FINDING_LINE_CHARS));
    }
    Some(output + "</file>\n")
}

/// Returns a row for every line of `head_text`, interleaved with the lines that `hunks` remove from `base_text`.
fn build_rows<'a>(base_text: &'a str, head_text: &'a str, hunks: &[Hunk]) -> Vec<DiffRow<'a>> {
    let mut base_lines = base_text.lines();
    let mut head_lines = head_text.lines();
    let mut base_line = 1;
    let mut head_line = 1;
    let mut rows = Vec::new();

    let mut push_rows = |sign: char, row_count: usize| {
        let is_in_base = sign != '+';
        let is_in_head = sign != '-';
        for _ in 0..row_count {
            let removed_text = if is_in_base { base_lines.next() } else { None };
            let text = if is_in_head { head_lines.next() } else { removed_text };
            let Some(text) = text else { return };
            rows.push(DiffRow { sign, base_line, head_line, text });
            base_line += u32::from(is_in_base);
            head_line += u32::from(is_in_head);
        }
    };

    let mut next_head_line = 1;
    for hunk in hunks {
        push_rows(' ', (next_head_line..hunk.added.start).len());
        push_rows('-', hunk.removed.len());
        push_rows('+', hunk.added.len());
        next_head_line = hunk.added.end;
    }
    push_rows(' ', usize::MAX);
    rows
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn render_excerpt(path: &str, before: &str, after: &str) -> String {
        let change = Change::from_texts([(path, before)], [(path, after)]);
        let context = AuditContext::new(change, Default::default(), Default::default(), Default::default());
        context.change.files.iter().map(|file| render_diff(&context, file)).collect()
    }

    #[test]
    fn an_excerpt_includes_the_enclosing_function() {
        let comment = "#".repeat(MAX_WHOLE_FILE_BYTES);
        let build_source =
            |result| format!("{comment}\n\n\ndef load(x):\n{}    return {result}\n", "    x += 1\n".repeat(5));
        let body: String = (5..10).map(|line| format!("{line}      x += 1\n")).collect();
        let expected = format!("@@ load\n4  def load(x):\n{body}10-     return x\n10+     return -x\n");
        assert_eq!(render_excerpt("a.py", &build_source("x"), &build_source("-x")), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..ProptestConfig::default() })]
        #[test]
        fn every_changed_line_is_rendered_with_its_number(before in "([ab]?\n){0,40}a?", after in "([abc]?\n){0,40}a?") {
            let excerpt = render_excerpt("a.txt", &before, &after);
            let change = Change::from_texts([("a.txt", &*before)], [("a.txt", &*after)]);
            for hunk in change.files.iter().flat_map(|file| file.get_hunks()) {
                for (sign, side, text) in [('-', Side::Base, &before), ('+', Side::Head, &after)] {
                    for line in hunk.get_range(side) {
                        let row = format!("\n{line}{sign} {}\n", text.lines().nth(line as usize - 1).unwrap());
                        prop_assert!(excerpt.contains(&row), "{row:?} in {excerpt:?}");
                    }
                }
            }
        }
    }
}
