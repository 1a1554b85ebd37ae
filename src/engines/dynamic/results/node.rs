//! Parses TAP, and the spec reporter of Node's test runner. Both nest tests by indenting them.

use rustc_hash::FxHashMap;

use super::{TestResults, TestStatus, pattern, split_sections};

/// Suites that are nested deeper are omitted from the full name of a test.
const MAX_DEPTH: usize = 16;

/// A suite or test that has started and has no result yet.
struct OpenSuite<'a> {
    indent: usize,
    title: &'a str,
    /// True once a nested test has a result.
    has_tests: bool,
}

/// Builds results from the lines of a report in which indentation expresses nesting.
#[derive(Default)]
struct NestedReportParser<'a> {
    results: TestResults,
    /// Outermost first.
    open_suites: Vec<OpenSuite<'a>>,
    /// The number of tests with each name. Names do not include the file, so they can repeat.
    name_counts: FxHashMap<String, usize>,
    /// The name of the failed test that the following indented lines belong to.
    last_failed_test: Option<String>,
    /// The output since the last result, which is where the crash of a whole file appears.
    pending_output: String,
    /// The indentation of the last failure that no enclosing suite has accounted for.
    failure_indent: Option<usize>,
}

impl<'a> NestedReportParser<'a> {
    fn begin_test(&mut self, indent: usize, title: &'a str) {
        self.open_suites.retain(|suite| suite.indent < indent);
        if self.open_suites.len() < MAX_DEPTH {
            self.open_suites.push(OpenSuite { indent, title, has_tests: false });
        }
        self.last_failed_test = None;
    }

    fn end_test(&mut self, indent: usize, title: &str, status: TestStatus) {
        let is_suite = self.open_suites.iter().any(|suite| suite.indent == indent && suite.has_tests);
        self.open_suites.retain(|suite| suite.indent < indent);
        for suite in &mut self.open_suites {
            suite.has_tests = true;
        }

        let is_failed = status == TestStatus::Failed;
        let has_nested_failure = self.failure_indent.is_some_and(|failure_indent| failure_indent > indent);
        if is_failed {
            self.failure_indent = Some(indent);
        } else if has_nested_failure || indent == 0 {
            self.failure_indent = None;
        }

        let pending_output = std::mem::take(&mut self.pending_output);
        self.last_failed_test = None;
        // A suite is recorded only for a failure that none of its tests accounts for.
        if is_suite && (has_nested_failure || !is_failed) {
            return;
        }

        let name = self.assign_unique_name(title);
        if is_failed && pattern!(r"^\S+\.[cm]?[jt]s$").is_match(title) {
            self.results.record_test(&name, "", TestStatus::Errored).set_file(title).output = pending_output;
        } else if is_suite {
            self.results.record_test(&name, "", TestStatus::Errored);
        } else {
            self.results.record_test(&name, title, status);
        }
        self.last_failed_test = is_failed.then_some(name);
    }

    /// Returns `title` qualified by the open suites, with a number appended when that name is taken.
    fn assign_unique_name(&mut self, title: &str) -> String {
        let name = self.open_suites.iter().map(|suite| suite.title).chain([title]).collect::<Vec<_>>().join(" > ");
        let count = self.name_counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 { format!("{name} ({count})") } else { name }
    }

    /// Appends `line` to the output of the last failed test if it is indented, and otherwise to `pending_output`.
    fn append_output(&mut self, line: &str) {
        let test_name = self.last_failed_test.as_ref().filter(|_| line.starts_with(' '));
        let Some(test) = test_name.and_then(|name| self.results.tests.get_mut(name)) else {
            self.pending_output.extend([line, "\n"]);
            return;
        };
        let boilerplate = pattern!(r"^ +(?:---|\.\.\.|duration_ms:.*|failureType:.*)$|\(node:|node:internal");
        if let Some(captures) = pattern!(r"^ +location: '(.+?):\d+:\d+'").captures(line) {
            test.set_file(&captures[1]);
        } else if !boilerplate.is_match(line) {
            test.output.extend([line, "\n"]);
        }
    }
}

pub fn parse_tap(output: &str) -> TestResults {
    if !output.contains("TAP version ") && !output.starts_with("1..") {
        return TestResults::default();
    }

    let result_line = pattern!(r"^(not )?ok \d+ (?:- )?(.+?)(?: # (?:((?i)skip|todo)|time=).*)?$");
    let mut parser = NestedReportParser::default();
    for line in output.lines() {
        let (indent, content) = split_indent(line);
        if let Some(title) = content.strip_prefix("# Subtest: ") {
            parser.begin_test(indent, title);
        } else if let Some(captures) = result_line.captures(content) {
            parser.end_test(indent, &captures[2], derive_status(captures.get(1).is_some(), captures.get(3).is_some()));
        } else {
            parser.append_output(line);
        }
    }
    parser.results
}

pub fn parse_spec(output: &str) -> TestResults {
    if !output.contains("ms)") || !output.contains(['✔', '✖', '﹣']) {
        return TestResults::default();
    }

    let (progress, failures) = output.split_once("✖ failing tests:").unwrap_or((output, ""));
    // The fractional duration distinguishes this reporter from Mocha, which rounds.
    let result_line = pattern!(r"^([✔✖﹣▶⚠]) (.+) \(\d+\.\d+ms\)( # .*)?$");
    let mut parser = NestedReportParser::default();
    for line in progress.lines() {
        let (indent, content) = split_indent(line);
        if let Some(captures) = result_line.captures(content) {
            parser.end_test(indent, &captures[2], derive_status(&captures[1] == "✖", captures.get(3).is_some()));
        } else if let Some(title) = content.strip_prefix("▶ ") {
            parser.begin_test(indent, title);
        } else {
            parser.append_output(line);
        }
    }
    attach_failure_output(&mut parser.results, failures);
    parser.results
}

/// Sets the file and output of each failed test in `results` from `failures`, the last part of a spec report.
fn attach_failure_output(results: &mut TestResults, failures: &str) {
    let heading = pattern!(r"(?m)^test at (.+?):\d+:\d+\n✖ (.+) \([\d.]+ms\)$");
    let failure_sections = split_sections(failures, heading, pattern!(r"(?m)^npm "));
    let details_by_title: FxHashMap<_, _> =
        failure_sections.iter().map(|(captures, details)| (&captures[2], (&captures[1], *details))).collect();
    for test in results.tests.values_mut().filter(|test| test.status == TestStatus::Failed) {
        if let Some((path, details)) = details_by_title.get(test.title.as_str()) {
            test.set_file(path).output = (*details).to_owned();
        }
    }
}

/// Returns the length in bytes of the indentation of `line`, and the rest of `line`.
fn split_indent(line: &str) -> (usize, &str) {
    let content = line.trim_start();
    (line.len() - content.len(), content)
}

fn derive_status(is_failed: bool, is_skipped: bool) -> TestStatus {
    if is_skipped {
        TestStatus::Skipped
    } else if is_failed {
        TestStatus::Failed
    } else {
        TestStatus::Passed
    }
}
