//! Confines a syntax error to its statement, because the parser's own recovery can discard the rest of a file.
//!
//! Statements are delimited by indentation, since there is no tree to delimit them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use tree_sitter::LogType;

use super::{create_parser, run_parser};
use crate::syntax::Language;
use crate::syntax::workarounds::replace_with_spaces;
use crate::text::secrets::measure_indent;
use crate::verdict::LineRange;

/// The maximum number of statements that are blanked in one file.
const MAX_STATEMENTS: usize = 16;
/// The total size of the input that may be parsed again for one file.
const MAX_REPARSED_BYTES: usize = 2 << 20;
/// Invalid text that replaces a statement, so that the tree has an error node there. Each is tried in turn.
const ERROR_MARKERS: [&str; 2] = ["_(\u{1})", "\u{1}"];

/// Parser input in which the statements that do not parse are blank.
pub struct RecoveredInput {
    text: String,
    /// The 0-based line indices of each blanked statement.
    statements: Vec<Range<usize>>,
}

impl RecoveredInput {
    /// Blanks the invalid statements of `input` from the top, until none remains or a limit is reached.
    pub fn new(language: Language, input: &str) -> Self {
        let mut recovered = Self { text: input.to_owned(), statements: Vec::new() };
        let mut remaining_parses = MAX_REPARSED_BYTES / input.len().max(1);
        let mut find_error = |text: &str| {
            remaining_parses = remaining_parses.checked_sub(1)?;
            find_first_error_row(language, text)
        };

        let mut error_row = find_error(input).unwrap_or(usize::MAX);
        while error_row != usize::MAX && recovered.statements.len() < MAX_STATEMENTS {
            let mut best = None;
            let mut next_error_row = error_row;
            for statement in list_candidate_statements(language, &recovered.text, error_row) {
                // An enclosing statement would also hide the next error, so it is only the last resort.
                if best.is_some() && statement.start < error_row && statement.contains(&next_error_row) {
                    break;
                }
                if splits_literal(language, &recovered.text, &statement) {
                    continue;
                }
                let text = blank_lines(&recovered.text, &statement);
                if let Some(row) = find_error(&text).filter(|row| *row > next_error_row) {
                    (best, next_error_row) = (Some((text, statement)), row);
                }
                if next_error_row == usize::MAX {
                    break;
                }
            }
            let Some((text, statement)) = best else { break };
            recovered.text = text;
            recovered.statements.push(statement);
            error_row = next_error_row;
        }
        recovered
    }

    pub fn list_blanked_ranges(&self) -> Vec<LineRange> {
        self.statements.iter().map(|rows| LineRange::new(rows.start as u32 + 1, rows.end as u32)).collect()
    }

    /// Returns the input once for each of [`ERROR_MARKERS`], with that marker in each blanked statement of `source`.
    pub fn iter_marked_inputs(&self, source: &str) -> impl Iterator<Item = String> {
        let markers = ERROR_MARKERS.into_iter().filter(|_| !self.statements.is_empty());
        markers.map(move |marker| {
            let mut text = self.text.clone();
            let lines = self.statements.iter().filter_map(|rows| source.lines().nth(rows.start));
            for range in lines.filter_map(|line| source.substr_range(line.trim_ascii_start())) {
                let marker_range = range.start..range.start + marker.len();
                if text.get(marker_range.clone()).is_some_and(|blank| blank.bytes().all(|byte| byte == b' ')) {
                    text.replace_range(marker_range, marker);
                }
            }
            text
        })
    }
}

/// Returns the 0-based line of the last token before the first error, `usize::MAX` if `input` has no error, or `None`
/// on a timeout. An error node does not record that position, so this reads the parser's log.
fn find_first_error_row(language: Language, input: &str) -> Option<usize> {
    let state = Arc::new((AtomicUsize::new(0), AtomicBool::new(false)));
    let logger_state = Arc::clone(&state);
    let mut parser = create_parser(language)?;
    parser.set_logger(Some(Box::new(move |log_type, message| {
        let (current_row, has_error) = &*logger_state;
        if log_type != LogType::Parse || has_error.load(Ordering::Relaxed) {
            return;
        }
        if message.starts_with("resume version") {
            has_error.store(true, Ordering::Relaxed);
        } else if let Some(row) = parse_logged_row(message) {
            current_row.store(row, Ordering::Relaxed);
        }
    })));

    let (row, has_error) = &*state;
    let tree = run_parser(&mut parser, input, None, || has_error.load(Ordering::Relaxed));
    if has_error.load(Ordering::Relaxed) { Some(row.load(Ordering::Relaxed)) } else { tree.map(|_| usize::MAX) }
}

/// Returns the `row` field of a `message` that reports the parser's position.
fn parse_logged_row(message: &str) -> Option<usize> {
    message.strip_prefix("process version")?.split(", ").find_map(|field| field.strip_prefix("row:"))?.parse().ok()
}

/// Returns the statements that may hold an error at `error_row`: its own, the adjacent ones and the enclosing ones.
fn list_candidate_statements(language: Language, text: &str, error_row: usize) -> Vec<Range<usize>> {
    const MAX_ENCLOSING_STATEMENTS: usize = 3;
    let lines: Vec<&str> = text.lines().collect();
    let is_code = |row: &usize| !lines[*row].trim().is_empty();
    let find_previous = |row: usize| (0..row.min(lines.len())).rfind(is_code);
    let Some(row) = find_previous(error_row + 1) else { return Vec::new() };

    let find_parent = |statement: &Range<usize>| {
        let indent = measure_indent(lines[statement.start]);
        let row = (0..statement.start).filter(is_code).rfind(|row| measure_indent(lines[*row]) < indent)?;
        Some(find_statement(language, &lines, row))
    };
    let neighbors = [Some(row), (row + 1..lines.len()).find(is_code), find_previous(row)];
    let mut statements: Vec<_> =
        neighbors.into_iter().flatten().map(|row| find_statement(language, &lines, row)).collect();
    statements.extend(std::iter::successors(find_parent(&statements[0]), find_parent).take(MAX_ENCLOSING_STATEMENTS));
    statements.sort_by_key(ExactSizeIterator::len);
    statements.dedup();
    statements
}

/// Returns the line indices of the statement that the line at `row` starts or continues.
fn find_statement(language: Language, lines: &[&str], row: usize) -> Range<usize> {
    let indent = measure_indent(lines[row]);
    let is_blank = |row: &usize| lines[*row].trim().is_empty();
    let is_continuation = |row: &usize| {
        let code = lines[*row].trim_ascii_start();
        let word = code.split(|character: char| !character.is_alphanumeric() && character != '_').next();
        let continues = code.starts_with([')', ']', '}', '{', '>', '.'])
            || word.is_some_and(|word| language.get_definition().syntax.continuation_words.contains(&word));
        let line_indent = measure_indent(lines[*row]);
        is_blank(row) || line_indent > indent || line_indent == indent && continues
    };

    let first_row = (0..=row).rfind(|row| !is_continuation(row));
    let start = first_row.filter(|row| measure_indent(lines[*row]) == indent).unwrap_or(row);
    let last_row = (row + 1..lines.len()).take_while(is_continuation).filter(|row| !is_blank(row)).last();
    start..last_row.unwrap_or(row) + 1
}

/// True if the lines `rows` of `text` hold only one end of a multi-line string or comment. Blanking them would turn
/// its content into code, or code into its content.
fn splits_literal(language: Language, text: &str, rows: &Range<usize>) -> bool {
    let lines: Vec<&str> = text.lines().skip(rows.start).take(rows.len()).collect();
    let count_matches = |delimiter: &str| lines.iter().map(|line| line.matches(delimiter).count()).sum::<usize>();
    let profile = language.get_definition().syntax;
    profile.multi_line_quotes.iter().any(|quote| count_matches(quote) % 2 == 1)
        || count_matches("/*") != count_matches("*/")
        || (profile.has_open_literal)(&lines)
}

fn blank_lines(text: &str, rows: &Range<usize>) -> String {
    let lines = text.split_inclusive('\n').enumerate();
    lines.map(|(row, line)| if rows.contains(&row) { replace_with_spaces(line) } else { line.into() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::ParsedFile;

    #[test]
    fn an_error_is_confined_to_its_statement_and_later_functions_keep_their_tree() {
        for (language, source) in [
            (Language::Python, "def a():\n    b = (c ?? [d\n    e()\ndef z():\n    f()\n"),
            (Language::JavaScript, "function a() {\n  b = (c |> {d: [%;\n  e(); }\nfunction z() {\n  f();\n}\n"),
            (Language::TypeScript, "function a() {\n  b = <c, (d {;\n}\nfunction z() {\n  f();\n}\n"),
            (Language::Go, "func a() {\n\tb := c(d ? {\n}\nfunc z() {\n\tf()\n}\n"),
            (Language::Java, "void a() {\n  b = c(d # {;\n}\nvoid z() {\n  f();\n}\n"),
            (Language::Rust, "fn a() {\n    let b = c(d ` {;\n}\nfn z() {\n    f();\n}\n"),
            (Language::Ruby, "def a\n  b = c(d => => [\nend\ndef z\n  f\nend\n"),
        ] {
            let parsed = ParsedFile::new(language, source).unwrap();
            assert_eq!(parsed.list_error_ranges(), [LineRange::from_line(2)], "{source}");
            assert!(parsed.root().has_error(), "{source}");
            assert_eq!(parsed.find_symbol_at(5).map(|symbol| symbol.name.as_str()), Some("z"), "{source}");
        }
    }

    #[test]
    fn the_start_of_a_multi_line_literal_is_not_blanked_without_its_end() {
        for (language, source) in [
            (Language::Ruby, "def a\n  b = { => <<-TEXT\n#{c}\n  TEXT\nend\n"),
            (Language::Python, "def a():\n    b = ( ?? f'''\n#{c}\n#'''\n"),
        ] {
            let ranges = RecoveredInput::new(language, source).list_blanked_ranges();
            assert!(!ranges.contains(&LineRange::from_line(2)), "{source}");
        }
    }

    #[test]
    fn errors_past_the_statement_limit_are_still_reported() {
        let list_errors = |function_count| {
            let source = "function a() {\n  b = (c |> {d: [%;\n}\n".repeat(function_count);
            ParsedFile::new(Language::JavaScript, &source).unwrap().list_error_ranges()
        };
        let expected: Vec<_> =
            (0..MAX_STATEMENTS as u32 + 4).map(|index| LineRange::from_line(index * 3 + 2)).collect();
        assert_eq!(list_errors(MAX_STATEMENTS), expected[..MAX_STATEMENTS]);

        let errors = list_errors(expected.len());
        assert!(expected.iter().all(|line| errors.iter().any(|error| error.overlaps(*line))), "{errors:?}");
    }
}
