//! Fits text to the terminal width. Piped output is not wrapped, so that `grep` matches whole lines.

use anstream::adapter::strip_str;
use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::text::escape_terminal;

const COLUMN_SPACING: usize = 2;
/// A table whose last column would be narrower than this is printed as a list of records.
const MIN_LAST_COLUMN_WIDTH: usize = 24;
const MIN_TERMINAL_WIDTH: usize = 30;
const MAX_PARAGRAPH_WIDTH: usize = 100;

/// Returns the column count of stdout, or `None` if it is not a terminal.
pub fn get_stdout_width() -> Option<usize> {
    get_terminal_width(&console::Term::stdout())
}

/// Returns the column count of stderr, or `None` if it is not a terminal.
pub fn get_stderr_width() -> Option<usize> {
    get_terminal_width(&console::Term::stderr())
}

fn get_terminal_width(stream: &console::Term) -> Option<usize> {
    stream.size_checked().map(|(_, columns)| usize::from(columns).max(MIN_TERMINAL_WIDTH))
}

/// Wraps each line of `text` to `width` with a hanging indent. `None` disables wrapping.
pub fn wrap_text(text: &str, width: Option<usize>) -> String {
    let Some(width) = width else { return text.to_owned() };
    let wrapped_lines = text.split('\n').map(|line| {
        let unstyled_line = strip_str(line).to_string();
        let content = unstyled_line.trim_start_matches([' ', '-', '=', '>']);
        let indent_width = (unstyled_line.len() - content.len()).min(width / 2);
        wrap_line(line, width, indent_width)
    });
    wrapped_lines.collect::<Vec<_>>().join("\n")
}

/// Escapes the untrusted `text` and wraps it to at most `MAX_PARAGRAPH_WIDTH` columns.
pub fn format_paragraph(text: &str) -> String {
    let width = get_stdout_width().unwrap_or(usize::MAX).min(MAX_PARAGRAPH_WIDTH);
    escape_terminal(&wrap_line(text, width, 0))
}

/// Escapes the untrusted `rows` and aligns them in columns. If the columns do not fit, each row becomes a record.
pub fn format_table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let headings: Vec<String> = headings.iter().map(ToString::to_string).collect();
    let rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(|cell| escape_terminal(cell)).collect()).collect();
    let all_rows: Vec<&Vec<String>> = std::iter::once(&headings).chain(&rows).collect();
    let column_widths: Vec<usize> = (0..headings.len())
        .filter_map(|index| all_rows.iter().filter_map(|row| row.get(index)).map(|cell| display_width(cell)).max())
        .collect();
    let Some((last_width, leading_widths)) = column_widths.split_last() else { return String::new() };

    let last_column_offset: usize = leading_widths.iter().map(|width| width + COLUMN_SPACING).sum();
    let stdout_width = get_stdout_width();
    let max_width = stdout_width.unwrap_or(usize::MAX);
    if last_column_offset + MIN_LAST_COLUMN_WIDTH.min(*last_width) > max_width {
        let records: String = rows.iter().map(|row| format_record(&headings, row)).collect();
        return wrap_text(&records, stdout_width);
    }

    let lines = all_rows.iter().map(|row| pad_cells(row, &column_widths));
    lines.map(|line| escape_terminal(&wrap_line(line.trim_end(), max_width, last_column_offset)) + "\n").collect()
}

fn pad_cells(row: &[String], column_widths: &[usize]) -> String {
    let cells = row.iter().zip(column_widths);
    cells.map(|(cell, width)| cell.clone() + &" ".repeat(width + COLUMN_SPACING - display_width(cell))).collect()
}

/// Formats `row` as one `heading: cell` line per non-empty cell.
fn format_record(headings: &[String], row: &[String]) -> String {
    let fields = headings.iter().zip(row).filter(|(_, cell)| !cell.is_empty());
    let lines: Vec<String> = fields.map(|(heading, cell)| format!("{}: {cell}", heading.to_lowercase())).collect();
    lines.join("\n  ") + "\n"
}

/// Wraps `line` to `width`, and indents continuation lines by `indent_width`. Words are never split, so that paths
/// can be copied.
pub fn wrap_line(line: &str, width: usize, indent_width: usize) -> String {
    if display_width(line) <= width {
        return line.to_owned();
    }

    let indent = " ".repeat(indent_width);
    let options = Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false)
        .subsequent_indent(&indent);
    // A line that starts with `::` is a workflow command in GitHub Actions, so wrapping must not create one.
    textwrap::fill(line, options).replace(&format!("\n{indent}::"), " ::")
}
