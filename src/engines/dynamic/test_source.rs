//! Reads the source of a failing test to count the tests in its file and to find the functions that it calls.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::compare::TestFailure;
use super::results::{TestCase, TestStatus, pattern};
use crate::change::{Change, Role};
use crate::engines::task::AuditContext;
use crate::verdict::{LineRange, Side};

const MAX_STACK_FRAMES: usize = 200;

/// Returns the path and line number of the first `MAX_STACK_FRAMES` source locations in `output`.
pub fn parse_stack_frames(output: &str) -> impl Iterator<Item = (String, u32)> {
    let frames = pattern!(r#"([\w./-]+\.\w+)(?::|", line )(\d+)"#).captures_iter(output);
    let parse_frame =
        |frame: regex::Captures| Some((frame[1].trim_start_matches("./").to_owned(), frame[2].parse().ok()?));
    frames.filter_map(parse_frame).take(MAX_STACK_FRAMES)
}

/// Returns the number, from 1, of the line in `source` that defines `test`. A group has no such line.
pub fn find_definition_line(test: &TestCase, source: &str) -> Option<u32> {
    if test.is_group() {
        return None;
    }
    let is_definition =
        |line: &str| line.split_once(&test.title).is_some_and(|(_, rest)| rest.starts_with(['(', '"', '\'', '`']));
    (1..).zip(source.lines()).find(|(_, line)| is_definition(line)).map(|(line_number, _)| line_number)
}

/// Returns the number of test definitions in the file of `test`, or 0 when that file is unknown.
pub fn count_tests_in_file(change: &Change, test: &TestCase) -> usize {
    let definition =
        pattern!(r"(?m)^\s*(?:(?:async )?def test|(?:it|test)(?:\.\w+)?\(|func Test|public function test|@Test\b)");
    read_test_file(change, test).map_or(0, |source| definition.find_iter(&source).count())
}

/// The functions outside test files that the change edits.
pub struct ChangedFunctions<'a> {
    change: &'a Change,
    /// The name of each function, without the enclosing class or module.
    names: BTreeSet<String>,
    /// The path and lines of each function on head.
    locations: Vec<(&'a str, LineRange)>,
}

impl<'a> ChangedFunctions<'a> {
    pub fn collect(context: &'a AuditContext) -> Self {
        let mut functions = Self { change: &context.change, names: BTreeSet::new(), locations: Vec::new() };
        for file in context.change.files.iter().filter(|file| file.get_role() != Role::Test) {
            let Some(parsed) = context.syntax.parse_file(Side::Head, &file.path) else { continue };
            let base = context.syntax.parse_file(Side::Base, file.get_path_on(Side::Base));
            let base_symbols = base.iter().flat_map(|base| base.get_symbols());
            let changed_base_names: BTreeSet<&str> = base_symbols
                .filter(|symbol| file.changes_lines(Side::Base, symbol.lines))
                .map(|symbol| symbol.name.as_str())
                .collect();
            for symbol in parsed.get_symbols().iter().filter(|symbol| symbol.is_function) {
                if file.changes_lines(Side::Head, symbol.lines) || changed_base_names.contains(symbol.name.as_str()) {
                    functions.names.extend(symbol.name.rsplit(['.', ':']).next().map(str::to_owned));
                    functions.locations.push((&file.path, symbol.lines));
                }
            }
        }
        functions
    }

    /// Returns the first of `failures` that would have verified a changed function.
    pub fn find_blocked_test<'f, 'r>(&self, failures: &'f [TestFailure<'r>]) -> Option<&'f TestFailure<'r>> {
        let is_blocked = |test: &TestCase| self.is_in_stack_trace(test) || self.is_used_by(test, failures);
        failures.iter().find(|failure| failure.test.is_some_and(|(_, test)| is_blocked(test)))
    }

    fn is_in_stack_trace(&self, test: &TestCase) -> bool {
        let is_changed = |(path, line): (String, u32)| {
            let frame = LineRange::from_line(line);
            self.locations.iter().any(|(changed_path, lines)| *changed_path == path && lines.overlaps(frame))
        };
        parse_stack_frames(&test.output).any(is_changed)
    }

    /// Returns whether `test` calls a changed function. For an assertion failure, a function does not count when
    /// a test in the same file that is not in `failures` calls it too.
    fn is_used_by(&self, test: &TestCase, failures: &[TestFailure]) -> bool {
        let Some(source) = read_test_file(self.change, test) else { return false };
        let body = extract_test_body(test, &source);
        let is_assertion_failure = test.status == TestStatus::Failed
            && pattern!(r"AssertionError|(?m)^E +assert |^ *assert[.(].*(?:received|expected)|assertion .*failed|expect\(|_test\.go:\d+")
                .is_match(&test.output);
        let is_called_by_other_test = |name: &str| {
            let siblings =
                failures.iter().filter_map(|failure| failure.test).filter(|(_, sibling)| sibling.file == test.file);
            let failing_bodies: BTreeSet<String> =
                siblings.map(|(_, sibling)| extract_test_body(sibling, &source)).collect();
            count_calls(&source, name) > failing_bodies.iter().map(|body| count_calls(body, name)).sum()
        };
        let mut called_names = self.names.iter().filter(|name| count_calls(&body, name) > 0);
        called_names.any(|name| !is_assertion_failure || !is_called_by_other_test(name))
    }
}

fn read_test_file(change: &Change, test: &TestCase) -> Option<Arc<str>> {
    if let Some(path) = &test.file {
        return change.read_text(Side::Head, path);
    }
    // Go prints only the file's name, so look beside the changed files too.
    let (path, _) = parse_stack_frames(&test.output).next()?;
    let directories: BTreeSet<&str> =
        change.files.iter().filter_map(|file| Some(file.path.rsplit_once('/')?.0)).collect();
    let sibling_paths = directories.into_iter().map(|directory| format!("{directory}/{path}"));
    sibling_paths.chain([path.clone()]).find_map(|path| change.read_text(Side::Head, &path))
}

/// Returns the line that defines `test` and the indented lines below it, or all of `source` for a whole file.
fn extract_test_body(test: &TestCase, source: &str) -> String {
    if test.is_group() {
        return source.to_owned();
    }
    let Some(line_number) = find_definition_line(test, source) else { return String::new() };
    let measure_indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = source.lines().skip(line_number as usize - 1);
    let first_line = lines.next().unwrap_or_default();
    let inner_lines =
        lines.take_while(|line| line.trim().is_empty() || measure_indent(line) > measure_indent(first_line));
    std::iter::once(first_line).chain(inner_lines).collect::<Vec<_>>().join("\n")
}

fn count_calls(source: &str, function_name: &str) -> usize {
    pattern!(r"\w+\(").find_iter(source).filter(|call| call.as_str().strip_suffix('(') == Some(function_name)).count()
}
