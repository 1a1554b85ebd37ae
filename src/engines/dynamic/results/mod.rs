//! Parses per-test results from a runner's output, or from JUnit XML or TRX.

mod cargo;
mod dotnet;
mod go;
mod gradle;
mod javascript;
mod junit;
mod node;
mod phpunit;
mod python;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

/// Returns a static regular expression that is compiled on first use.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(super) use pattern;

/// Caps the totals that a runner prints, so that sums of them cannot overflow.
const MAX_TEST_COUNT: usize = 1 << 30;

/// Returns `output` as the parsers expect it: no ANSI escapes, LF line endings, and paths relative to `root`.
pub fn normalize_output(output: &str, root: &std::path::Path) -> String {
    let output = go::convert_json_events(output).unwrap_or_else(|| output.to_owned());
    let output = pattern!(r"\x1b\[[0-9;?]*[A-Za-z]|\r").replace_all(&output, "");
    let root = root.display();
    output.replace(&format!("file://{root}/"), "").replace(&format!("{root}/"), "")
}

/// When a runner reports several statuses for one test, the greatest is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestStatus {
    /// The test started, and the run ended before it finished.
    Unfinished,
    Skipped,
    Passed,
    /// The test could not be loaded or set up.
    Errored,
    Failed,
}

impl TestStatus {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped)
    }
}

/// The result of one test, or of a group: a file or package, which passes when it loads and runs to its end.
#[derive(Debug, Clone)]
pub struct TestCase {
    pub status: TestStatus,
    /// The unqualified name, as written in the source. Empty for a group.
    pub title: String,
    pub file: Option<String>,
    /// The failure output that the runner printed for this test.
    pub output: String,
    /// The position in the order in which the runner reported the tests.
    pub index: usize,
}

impl TestCase {
    pub fn is_group(&self) -> bool {
        self.title.is_empty()
    }

    fn set_file(&mut self, path: &str) -> &mut Self {
        self.file = Some(path.trim_start_matches("./").to_owned());
        self
    }
}

/// The per-test results of one run.
#[derive(Debug, Clone, Default)]
pub struct TestResults {
    /// Keyed by the full name of the test.
    pub tests: BTreeMap<String, TestCase>,
    /// The number of passed tests that the runner counted without naming them.
    pub unnamed_pass_count: usize,
    /// The number of skipped tests in the runner's totals, whether or not it named them.
    skipped_total: usize,
    /// The runner stops at the first failure, so a test that it does not name may not have run.
    pub may_stop_early: bool,
}

impl TestResults {
    /// Parses `output`, and calls `load_reports` for JUnit XML only when that has no results.
    /// `output` takes precedence because a run that hangs writes no report.
    pub fn parse_output(output: &str, load_reports: impl FnOnce() -> Vec<String>) -> Self {
        let parsers = [
            python::parse_pytest,
            python::parse_unittest,
            cargo::parse_output,
            dotnet::parse_output,
            go::parse_output,
            phpunit::parse_output,
            javascript::parse_jest,
            javascript::parse_vitest,
            javascript::parse_mocha,
            node::parse_tap,
            node::parse_spec,
        ];
        let mut results = Self::default();
        for parse_format in parsers {
            results.merge_results(parse_format(output));
        }
        if results.is_empty() {
            for report in load_reports().iter().map(String::as_str).chain(junit::find_embedded_report(output)) {
                results.merge_results(junit::parse_report(report));
                results.merge_results(dotnet::parse_report(report));
            }
        }
        // Gradle's console names fewer tests than its reports do.
        if results.is_empty() {
            results.merge_results(gradle::parse_output(output));
        }
        results
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.unnamed_pass_count == 0
    }

    /// Yields the full name and the result of each test that failed, errored or did not finish.
    pub fn iter_failures(&self) -> impl Iterator<Item = (&String, &TestCase)> {
        self.tests.iter().filter(|(_, test)| test.status.is_failure())
    }

    pub fn count_passed(&self) -> usize {
        self.unnamed_pass_count + self.count_named_passes()
    }

    pub fn count_skipped(&self) -> usize {
        let named_count = self.tests.values().filter(|test| test.status == TestStatus::Skipped).count();
        named_count.max(self.skipped_total)
    }

    fn count_named_passes(&self) -> usize {
        self.tests.values().filter(|test| test.status == TestStatus::Passed && !test.is_group()).count()
    }

    /// Inserts the test called `name`, or raises its status to `status` when it is present.
    fn record_test(&mut self, name: &str, title: &str, status: TestStatus) -> &mut TestCase {
        let index = self.tests.len();
        let create_test = || TestCase { status, title: title.to_owned(), file: None, output: String::new(), index };
        let test = self.tests.entry(name.to_owned()).or_insert_with(create_test);
        test.status = test.status.max(status);
        test
    }

    /// Sets `unnamed_pass_count` from the pass counts that `totals` captures in `output`.
    fn record_pass_total(&mut self, totals: &regex::Regex, output: &str) {
        self.unnamed_pass_count = sum_totals(totals, output).saturating_sub(self.count_named_passes());
    }

    fn merge_results(&mut self, additional: Self) {
        let offset = self.tests.len();
        self.unnamed_pass_count += additional.unnamed_pass_count;
        self.skipped_total += additional.skipped_total;
        self.may_stop_early |= additional.may_stop_early;
        for (name, test) in additional.tests {
            if self.tests.get(&name).is_none_or(|existing| existing.status < test.status) {
                self.tests.insert(name, TestCase { index: test.index + offset, ..test });
            }
        }
    }
}

/// Sums the first group of each match of `totals` in `output`.
fn sum_totals(totals: &regex::Regex, output: &str) -> usize {
    let counts = totals.captures_iter(output).filter_map(|captures| captures[1].parse::<usize>().ok());
    counts.fold(0, usize::saturating_add).min(MAX_TEST_COUNT)
}

/// Returns each match of `heading` in `output`, with the text from there to the next heading or to `terminator`.
fn split_sections<'a>(
    output: &'a str,
    heading: &regex::Regex,
    terminator: &regex::Regex,
) -> Vec<(regex::Captures<'a>, &'a str)> {
    let mut sections = Vec::new();
    let mut headings = heading.captures_iter(output).peekable();
    while let Some(captures) = headings.next() {
        let end_offset = headings.peek().map_or(output.len(), |next_heading| next_heading.get_match().start());
        let body = &output[captures.get_match().end()..end_offset];
        let body = terminator.find(body).map_or(body, |end_match| &body[..end_match.start()]);
        sections.push((captures, body.trim_matches('\n')));
    }
    sections
}

/// Returns the text of capture group `index`, if it took part in the match.
fn get_group<'a>(captures: &regex::Captures<'a>, index: usize) -> Option<&'a str> {
    captures.get(index).map(|group| group.as_str())
}
