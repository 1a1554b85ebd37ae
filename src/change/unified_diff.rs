//! Formats a changed file as a unified diff.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use super::{FileChange, Hunk, TreeEntry};
use crate::verdict::Side;

const CONTEXT_LINES: u32 = 3;

/// Returns `file` as a unified diff. `get_masked_text` returns each side's text and must preserve its line count.
pub fn format_file_diff<'a>(file: &FileChange, get_masked_text: impl Fn(Side) -> Cow<'a, str>) -> String {
    let old_name = quote_path("a/", file.get_path_on(Side::Base));
    let new_name = quote_path("b/", file.get_path_on(Side::Head));
    let mut diff = format!("diff --git {old_name} {new_name}\n");
    write_extended_headers(&mut diff, file);
    if file.get_hunks().is_empty() {
        return diff;
    }

    let old_label = if file.before.is_some() { &old_name } else { "/dev/null" };
    let new_label = if file.after.is_some() { &new_name } else { "/dev/null" };
    let _ = writeln!(diff, "--- {old_label}\n+++ {new_label}");

    let masked_texts = [Side::Base, Side::Head].map(get_masked_text);
    let [old_lines, new_lines] = masked_texts.each_ref().map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let shares_context = |previous: &Hunk, next: &Hunk| next.removed.start - previous.removed.end <= 2 * CONTEXT_LINES;
    for group in file.get_hunks().chunk_by(shares_context) {
        write_hunk_group(&mut diff, group, &old_lines, &new_lines);
    }
    diff
}

/// Appends the mode and rename lines of `file`.
fn write_extended_headers(diff: &mut String, file: &FileChange) {
    let _ = match (file.before.as_ref().map(TreeEntry::get_git_mode), file.after.as_ref().map(TreeEntry::get_git_mode))
    {
        (None, Some(mode)) => writeln!(diff, "new file mode {mode}"),
        (Some(mode), None) => writeln!(diff, "deleted file mode {mode}"),
        (Some(old_mode), Some(new_mode)) if old_mode != new_mode => {
            writeln!(diff, "old mode {old_mode}\nnew mode {new_mode}")
        }
        _ => Ok(()),
    };
    if let Some(old_path) = &file.old_path {
        let _ = writeln!(diff, "rename from {}\nrename to {}", quote_path("", old_path), quote_path("", &file.path));
    }
}

/// Appends the hunks of the non-empty `group` under one `@@` header, with their context lines.
fn write_hunk_group(diff: &mut String, group: &[Hunk], old_lines: &[&str], new_lines: &[&str]) {
    let first_hunk = &group[0];
    let last_hunk = &group[group.len() - 1];
    let leading_count = CONTEXT_LINES.min(first_hunk.removed.start - 1);
    let trailing_count = CONTEXT_LINES.min((old_lines.len() as u32 + 1).saturating_sub(last_hunk.removed.end));
    let format_range = |side| {
        let start = first_hunk.get_range(side).start - leading_count;
        let end = last_hunk.get_range(side).end + trailing_count;
        format!("{},{}", if start == end { start - 1 } else { start }, end - start)
    };
    let _ = writeln!(diff, "@@ -{} +{} @@", format_range(Side::Base), format_range(Side::Head));

    let mut write_lines = |sign: char, lines: &[&str], line_numbers: Range<u32>| {
        for line in line_numbers.filter_map(|number| lines.get(number as usize - 1)) {
            let suffix = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(diff, "{sign}{line}{suffix}");
        }
    };
    let mut next_line = first_hunk.removed.start - leading_count;
    for hunk in group {
        write_lines(' ', old_lines, next_line..hunk.removed.start);
        write_lines('-', old_lines, hunk.removed.clone());
        write_lines('+', new_lines, hunk.added.clone());
        next_line = hunk.removed.end;
    }
    write_lines(' ', old_lines, next_line..next_line + trailing_count);
}

fn quote_path(prefix: &str, path: &str) -> String {
    let name = format!("{prefix}{path}");
    if path.contains(['"', '\\', '\n', '\t']) { format!("{name:?}") } else { name }
}
