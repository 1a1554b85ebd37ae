//! Decides when tests that fail on both sides leave the change unverified.

use std::collections::{BTreeMap, BTreeSet};

use super::compare::{self, FailureKind, RunHistory, TestFailure};
use super::messages::{describe_failures, format_reason};
use super::results::{TestCase, pattern};
use super::suite::TestRun;
use super::test_source::{self, ChangedFunctions};
use crate::change::Change;
use crate::engines::task::AuditContext;
use crate::text;

/// Up to this many tests may fail on both sides while at least as many pass.
const MAX_FAILURES_IN_SMALL_SUITE: usize = 5;
/// More may fail while this many tests pass for each of them.
const MIN_PASSES_PER_FAILURE: usize = 4;

impl TestRun {
    /// Returns whether so many tests fail, relative to those that pass, that this run verifies nothing.
    /// A test file that does not load counts as all the tests that it defines on the head of `change`.
    pub fn has_too_many_failures(&self, change: &Change) -> bool {
        let failed_tests = self.results.iter_failures().map(|(name, test)| (name.as_str(), test));
        exceeds_failure_limit(count_failed_tests(change, failed_tests), self.results.count_passed())
    }
}

/// Returns the reason to elevate, if there is one. `failures` are those of `FailureKind::Preexisting`.
pub fn find_concern(context: &AuditContext, runs: &RunHistory, failures: &[TestFailure]) -> Option<String> {
    let change = &*context.change;
    let first_failure = failures.first()?;
    let failed_count = count_failed_tests(change, failures.iter().filter_map(|failure| failure.test));
    let passed_count = runs.heads.iter().map(|run| run.results.count_passed()).max()?;
    if exceeds_failure_limit(failed_count, passed_count) {
        let total = text::format_count(failed_count + passed_count, "test");
        let reason = format_reason(change, first_failure.get_output());
        return Some(format!(
            "The tests could not be run: {failed_count} of {total} fail on both sides{reason}. \
             Provide what they need, or deselect them; the output is in records/tests-head.log"
        ));
    }

    if let Some(failure) = failures.iter().find(|failure| has_different_message(failure, runs)) {
        return Some(describe_failures(change, &[*failure], "on base too, but differently on head"));
    }
    let failure = ChangedFunctions::collect(context).find_blocked_test(failures)?;
    Some(describe_failures(change, &[*failure], "on both sides, so it cannot verify the changed code that it uses"))
}

/// Returns whether a test that fails on both sides has another failure message on head.
pub fn has_changed_failure(change: &Change, runs: &RunHistory) -> bool {
    let failures = compare::classify_failures(Some(change), &runs.heads, &runs.bases);
    failures.iter().any(|failure| failure.kind == FailureKind::Preexisting && has_different_message(failure, runs))
}

fn exceeds_failure_limit(failed_count: usize, passed_count: usize) -> bool {
    let passes_per_failure = if failed_count <= MAX_FAILURES_IN_SMALL_SUITE { 1 } else { MIN_PASSES_PER_FAILURE };
    passed_count < failed_count.saturating_mul(passes_per_failure)
}

/// Counts `failed_tests`. A file that does not load counts as all of its tests. A test and its subtests count once.
fn count_failed_tests<'a>(change: &Change, failed_tests: impl Iterator<Item = (&'a str, &'a TestCase)>) -> usize {
    let tests_by_name: BTreeMap<_, _> = failed_tests.collect();
    let is_subtest = |name: &str, test: &TestCase| {
        let Some(offset) = name.find(&format!(".{}/", test.title)) else { return false };
        tests_by_name.contains_key(&name[..offset + 1 + test.title.len()])
    };
    let count_tests =
        |test: &TestCase| if test.is_group() { test_source::count_tests_in_file(change, test).max(1) } else { 1 };
    tests_by_name.iter().filter(|(name, test)| !is_subtest(name, test)).map(|(_, test)| count_tests(test)).sum()
}

/// Returns true when each side repeats its own failure message, and the two messages differ.
fn has_different_message(failure: &TestFailure, runs: &RunHistory) -> bool {
    let Some((name, _)) = failure.test else { return false };
    let collect_messages = |side: &[TestRun]| -> BTreeSet<String> {
        side.iter().filter_map(|run| run.results.tests.get(name)).map(|test| normalize_message(&test.output)).collect()
    };
    let head_messages = collect_messages(&runs.heads);
    let base_messages = collect_messages(&runs.bases);
    head_messages.len() == 1 && base_messages.len() == 1 && head_messages != base_messages
}

/// Removes stack frames, source listings, line numbers, addresses and durations, which harmless edits change.
fn normalize_message(output: &str) -> String {
    let pytest_error = pattern!(r"(?m)^E  ");
    let is_pytest = pytest_error.is_match(output);
    let is_traceback = output.contains("Traceback (most recent call last)");
    let source_line = pattern!(r"^\s*(?:at |❯ |>? *\d* *\||\d+: |location: )|:\d+:\d+\)?$");
    let is_message = |line: &&str| match (is_pytest, is_traceback) {
        (true, _) => pytest_error.is_match(line),
        (_, true) => !line.starts_with(' '),
        _ => !source_line.is_match(line),
    };
    let message = output.lines().filter(is_message).map(str::trim).collect::<Vec<_>>().join("\n");
    let volatile_text = pattern!(r"\.\w+:\d+(?::\d+)?|0x[0-9a-f]+|\b[\d.]+ ?m?s\b|' \(\d+\)|tribunal-\w+");
    volatile_text.replace_all(message.trim(), "").into_owned()
}
