//! Classifies each failure on head by comparing the runs of head and base.

use std::collections::{BTreeMap, BTreeSet};

use super::results::{TestCase, TestStatus};
use super::suite::TestRun;
use crate::change::{Change, FileChange};
use crate::sandbox::Termination;
use crate::verdict::Side;

/// All runs of the test command on each side, in execution order.
pub struct RunHistory {
    /// Never empty.
    pub heads: Vec<TestRun>,
    /// Empty when head passed with no sign of failure.
    pub bases: Vec<TestRun>,
}

impl RunHistory {
    /// Returns the first passing run of head, or else its first run.
    pub fn select_head_run(&self) -> &TestRun {
        self.heads.iter().find(|run| run.is_passing()).unwrap_or(&self.heads[0])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    /// The test passes on base, and failed on head more than once.
    Regression,
    /// The test passes on base, and only one run of head has a result for it.
    Unconfirmed,
    /// Base has no result for the test.
    New,
    /// The test fails on base too.
    Preexisting,
    /// The test both passed and failed on one side.
    Flaky,
}

impl FailureKind {
    /// Returns whether the failure counts against the change, so that a rerun could alter the ruling.
    pub fn can_gate(self) -> bool {
        matches!(self, Self::Regression | Self::Unconfirmed | Self::New)
    }
}

/// A test that failed on head, or the whole command when no test accounts for its failure.
#[derive(Debug, Clone, Copy)]
pub struct TestFailure<'a> {
    /// The full name and the result of the test. `None` for the whole command.
    pub test: Option<(&'a str, &'a TestCase)>,
    /// The last run in which it failed.
    pub run: &'a TestRun,
    pub kind: FailureKind,
}

impl<'a> TestFailure<'a> {
    pub fn get_test_case(&self) -> Option<&'a TestCase> {
        self.test.map(|(_, test)| test)
    }

    /// Returns the test's own output, or the output of the whole run when the test has none.
    pub fn get_output(&self) -> &'a str {
        let test_output = self.get_test_case().map(|test| &test.output);
        test_output.filter(|output| !output.trim().is_empty()).unwrap_or(&self.run.output)
    }

    pub fn is_unfinished(&self) -> bool {
        self.get_test_case().map_or(self.run.has_exceeded_limit(), |test| test.status == TestStatus::Unfinished)
    }
}

/// Returns the failures in `head_runs`, in the runner's order. `change` is `None` when both sides ran base's tests.
pub fn classify_failures<'a>(
    change: Option<&Change>,
    head_runs: &'a [TestRun],
    base_runs: &[TestRun],
) -> Vec<TestFailure<'a>> {
    let mut last_failures = BTreeMap::new();
    for run in head_runs {
        last_failures.extend(run.results.iter_failures().map(|(name, test)| (name.as_str(), (test, run))));
    }

    let mut failures = Vec::new();
    for (name, (test, run)) in last_failures {
        let is_on_base = || change.is_none_or(|change| is_defined_on_base(change, test));
        let head_results: Vec<_> = head_runs.iter().map(|run| infer_pass(run, name, test, || true)).collect();
        let base_results: Vec<_> = base_runs.iter().map(|run| infer_pass(run, name, test, is_on_base)).collect();
        let kind = classify_results(&head_results, &base_results);
        failures.push(TestFailure { test: Some((name, test)), run, kind });
    }
    failures.sort_by_key(|failure| failure.get_test_case().map(|test| test.index));

    if !failures.iter().any(|failure| failure.kind.can_gate()) {
        failures.extend(classify_command_failure(head_runs, base_runs));
    }
    failures
}

/// Returns the failure of the whole command, when a run of head has one that no test accounts for.
fn classify_command_failure<'a>(head_runs: &'a [TestRun], base_runs: &[TestRun]) -> Option<TestFailure<'a>> {
    let first_base_run = base_runs.first()?;
    let is_failing = |run: &TestRun| has_unattributed_failure(run, first_base_run);
    let failed_run = head_runs.iter().rfind(|run| is_failing(run))?;

    // Base need not pass in full to show that head no longer builds or finishes.
    let has_more_passes =
        |run: &TestRun| !run.has_exceeded_limit() && run.results.count_passed() > failed_run.results.count_passed();
    let head_results: Vec<_> = head_runs.iter().map(|run| Some(!is_failing(run))).collect();
    let base_results: Vec<_> =
        base_runs.iter().map(|run| Some(run.termination == Termination::Exited(0) || has_more_passes(run))).collect();
    Some(TestFailure { test: None, run: failed_run, kind: classify_results(&head_results, &base_results) })
}

/// Lists the tests that pass in `base_run` and have no result in `head_runs`, except those that `change` removes.
pub fn find_unreached_tests<'a>(change: &Change, head_runs: &[TestRun], base_run: &'a TestRun) -> Vec<&'a str> {
    if head_runs.iter().any(|run| run.results.count_passed() >= base_run.results.count_passed()) {
        return Vec::new();
    }
    let head_tests = head_runs.iter().flat_map(|run| run.results.tests.values());
    let head_titles: BTreeSet<&str> = head_tests.map(|test| test.title.as_str()).collect();
    let is_unreached = |test: &TestCase| {
        test.status == TestStatus::Passed
            && !test.is_group()
            && !head_titles.contains(test.title.as_str())
            && !is_removed_by(change, test)
    };
    base_run.results.tests.iter().filter(|(_, test)| is_unreached(test)).map(|(name, _)| name.as_str()).collect()
}

fn is_removed_by(change: &Change, test: &TestCase) -> bool {
    // A title that is built at run time is not in the source, so any edit of its file counts as a removal.
    let test_file = test.file.as_deref().and_then(|path| change.find_file(path));
    let removes_title =
        |file: &FileChange| contains_title(file, Side::Base, test) && !contains_title(file, Side::Head, test);
    test_file.is_some_and(|file| !contains_title(file, Side::Head, test))
        || change.files.iter().any(|file| removes_title(file))
}

/// Returns false when `change` adds `test`. Needed for runners that do not list the tests that pass.
fn is_defined_on_base(change: &Change, test: &TestCase) -> bool {
    let adds_title =
        |file: &FileChange| contains_title(file, Side::Head, test) && !contains_title(file, Side::Base, test);
    match &test.file {
        Some(path) => change.find_file(path).is_none_or(|file| contains_title(file, Side::Base, test)),
        None => test.is_group() || !change.files.iter().any(|file| adds_title(file)),
    }
}

fn contains_title(file: &FileChange, side: Side, test: &TestCase) -> bool {
    file.get_text(side).is_some_and(|source| source.contains(&test.title))
}

/// Each element is one run's result for a test: `Some(true)` passed, `Some(false)` failed, `None` no result.
fn classify_results(head_results: &[Option<bool>], base_results: &[Option<bool>]) -> FailureKind {
    let passes_on_head = head_results.contains(&Some(true));
    let passes_on_base = base_results.contains(&Some(true));
    let fails_on_base = base_results.contains(&Some(false));
    let head_failure_count = head_results.iter().filter(|result| **result == Some(false)).count();

    if passes_on_head || passes_on_base && fails_on_base {
        FailureKind::Flaky
    } else if fails_on_base {
        FailureKind::Preexisting
    } else if !passes_on_base {
        FailureKind::New
    } else if head_failure_count > 1 {
        FailureKind::Regression
    } else {
        FailureKind::Unconfirmed
    }
}

/// Returns whether the test called `name` passed in `run`, or `None` when `run` has no result for it.
/// `is_defined` returns whether the revision of `run` has the test.
pub fn infer_pass(run: &TestRun, name: &str, test: &TestCase, is_defined: impl FnOnce() -> bool) -> Option<bool> {
    let results = &run.results;
    if let Some(reported_test) = results.tests.get(name) {
        let status = reported_test.status;
        return (status != TestStatus::Skipped).then_some(status == TestStatus::Passed);
    }

    let mut siblings = results.tests.values().filter(|sibling| test.file.is_some() && sibling.file == test.file);
    let is_pass_implied = if test.is_group() {
        run.is_passing() || siblings.any(|sibling| sibling.status == TestStatus::Passed)
    } else {
        // A runner that only counts its passes implies a pass by finishing without naming the test.
        let mut has_finished = || match siblings.find(|sibling| sibling.is_group()) {
            Some(group) => group.status == TestStatus::Passed,
            None => {
                let has_group_failure = results.iter_failures().any(|(_, failed_test)| failed_test.is_group());
                !run.has_exceeded_limit() && !has_group_failure && !results.may_stop_early
            }
        };
        results.unnamed_pass_count > 0 && (run.is_passing() || has_finished())
    };
    (is_pass_implied && is_defined()).then_some(true)
}

/// Returns whether `run` failed in a way that its reported test failures do not account for.
fn has_unattributed_failure(run: &TestRun, base_run: &TestRun) -> bool {
    let has_failed_test = run.results.iter_failures().next().is_some();
    match run.termination {
        Termination::Exited(0) => false,
        Termination::Exited(..=128) => !has_failed_test,
        // The run exceeded a limit, or was killed by a signal.
        _ => {
            let has_unfinished_test =
                run.results.iter_failures().any(|(_, test)| test.status == TestStatus::Unfinished);
            !has_unfinished_test && (!has_failed_test || run.termination != base_run.termination)
        }
    }
}
