//! Builds findings from test failures.

use std::collections::BTreeSet;

use super::compare::TestFailure;
use super::excerpt;
use super::messages::{conjugate_verb, describe_failures, format_reason, format_test_names, join_names, quote_name};
use super::report::{DynamicReport, NEW_TEST_FAILS_RULE, REGRESSION_RULE};
use super::suite::TestRun;
use super::test_source::{find_definition_line, parse_stack_frames};
use crate::change::Change;
use crate::sandbox::{ResourceLimit, Termination};
use crate::verdict::{Finding, LineRange, RelatedLocation, Severity, Side};

/// The failures of any further test files are merged into the last finding.
const MAX_FINDINGS: usize = 10;
const MAX_RELATED_LOCATIONS: usize = 3;

/// Adds one blocking finding for each test file in `regressions`.
pub fn report_regressions(
    report: &mut DynamicReport,
    change: &Change,
    command: &str,
    regressions: &[TestFailure],
    base_run: &TestRun,
) {
    for group in group_by_file(regressions) {
        let description = describe_regression(change, command, &group, base_run);
        let mut finding = build_finding(change, &group[0], REGRESSION_RULE, &description);
        finding.severity = Severity::Critical;
        report.add_reproduced_finding(finding, command, excerpt::extract_tail(change, group[0].get_output()));
    }
}

/// Adds one finding for each test file in `failures`, which have no result on base.
pub fn report_new_failures(report: &mut DynamicReport, change: &Change, command: &str, failures: &[TestFailure]) {
    for group in group_by_file(failures) {
        let description = describe_failures(change, &group, "on head, with no result on base to compare");
        let mut finding = build_finding(change, &group[0], NEW_TEST_FAILS_RULE, &description);
        finding.may_be_intended = true;
        report.add_reproduced_finding(finding, command, excerpt::extract_tail(change, group[0].get_output()));
    }
}

/// The issue id of a finding without a location derives from this text, so rewording it invalidates waivers.
fn describe_regression(change: &Change, command: &str, group: &[TestFailure], base_run: &TestRun) -> String {
    let failure = &group[0];
    let is_whole_command = failure.test.is_none();
    let subject = if is_whole_command { format!("`{command}`") } else { format_test_names(group) };
    let base_verb =
        if is_whole_command && !base_run.is_passing() { "runs".into() } else { conjugate_verb(group, "pass") };
    if !group.iter().any(TestFailure::is_unfinished) {
        let head_verb = conjugate_verb(group, "fail");
        let reason = format_reason(change, failure.get_output());
        return format!("{subject} {base_verb} on base and {head_verb} on head{reason}");
    }

    let is_all_unfinished = group.iter().all(TestFailure::is_unfinished);
    let head_verb = if is_all_unfinished { "did not finish" } else { "failed or did not finish" };
    let termination = match failure.run.termination {
        Termination::LimitExceeded(ResourceLimit::Time(_)) => "ran out of time".into(),
        termination => termination.to_string(),
    };
    let missing_results =
        if is_whole_command { describe_missing_results(failure.run, base_run) } else { String::new() };
    format!("{subject} {base_verb} on base and {head_verb} on head: the run {termination}{missing_results}")
}

/// Returns a clause that names the tests of `base_run` that `head_run` lacks, or an empty string.
fn describe_missing_results(head_run: &TestRun, base_run: &TestRun) -> String {
    let mut missing_tests: Vec<_> =
        base_run.results.tests.iter().filter(|(name, _)| !head_run.results.tests.contains_key(*name)).collect();
    if missing_tests.is_empty() {
        return String::new();
    }
    missing_tests.sort_by_key(|(_, test)| test.index);
    format!(", with no result for {}", join_names(missing_tests.iter().map(|(name, _)| quote_name(name))))
}

/// Returns a finding that is located at the definition of the test in `failure`.
pub fn build_finding(change: &Change, failure: &TestFailure, rule_id: &str, description: &str) -> Finding {
    let mut finding = Finding {
        severity: Severity::Major,
        rule_id: rule_id.into(),
        description: change.mask(description),
        category: Some("correctness".into()),
        confidence: Some(0.99),
        related_locations: find_changed_frames(change, failure.get_output()),
        ..Finding::default()
    };
    if let Some(test) = failure.get_test_case()
        && let Some(path) = &test.file
        && let Some(source) = change.read_text(Side::Head, path)
    {
        let line = find_definition_line(test, &source);
        finding.file_path = path.clone();
        finding.line_range = line.map(|line| LineRange::from_line(line).to_string()).unwrap_or_default();
    }
    finding
}

/// Returns the stack frames in `output` that are on lines which `change` edits.
fn find_changed_frames(change: &Change, output: &str) -> Vec<RelatedLocation> {
    let is_changed = |(path, line): &(String, u32)| {
        change.find_file(path).is_some_and(|file| file.changes_lines(Side::Head, LineRange::from_line(*line)))
    };
    let build_location =
        |(file_path, line)| RelatedLocation { file_path, line, note: "this changed line is in the stack trace".into() };
    let frames: BTreeSet<_> = parse_stack_frames(output).filter(is_changed).collect();
    frames.into_iter().take(MAX_RELATED_LOCATIONS).map(build_location).collect()
}

/// Groups `failures` by test file, so that a broken import produces one finding and not hundreds.
pub fn group_by_file<'a>(failures: &[TestFailure<'a>]) -> Vec<Vec<TestFailure<'a>>> {
    let get_path = |failure: &TestFailure<'a>| failure.get_test_case().and_then(|test| test.file.as_deref());
    let mut groups: Vec<Vec<TestFailure>> = Vec::new();
    for failure in failures {
        match groups.iter().position(|group| get_path(&group[0]) == get_path(failure)) {
            Some(index) => groups[index].push(*failure),
            None if groups.len() == MAX_FINDINGS => groups[MAX_FINDINGS - 1].push(*failure),
            None => groups.push(vec![*failure]),
        }
    }
    groups
}
