//! Decides which findings, concerns and notices the runs of head and base produce.

use std::collections::BTreeSet;

use super::compare::{self, FailureKind, RunHistory, TestFailure};
use super::messages::{format_reason, format_test_names, join_names, quote_name};
use super::report::DynamicReport;
use super::results::pattern;
use super::suite::{TestRun, TestSuite};
use super::{findings, hidden_failures, preexisting_failures};
use crate::change::Change;
use crate::engines::task::AuditContext;
use crate::sandbox::{ResourceLimit, Termination};
use crate::text;

/// A run in which more than this many tests are skipped for each test that passes verifies too little.
const MAX_SKIPPED_PER_PASS: usize = 3;
const MANIFEST_PATH_PATTERN: &str = r"(?:^|/)(?:package(?:-lock)?\.json|yarn\.lock|pnpm-lock\.yaml|pyproject\.toml|setup\.(?:py|cfg)|requirements[^/]*(?:/[^/]*)?\.(?:txt|in)|Pipfile|(?:uv|poetry|Pipfile|Cargo|Gemfile)\.lock|Cargo\.toml|go\.(?:mod|sum)|Gemfile|pom\.xml)$";
const MISSING_DEPENDENCY_PATTERN: &str = r"No module named|Cannot find (?:module|package)|Failed to resolve import|no matching package|failed to select a version|failed to download|offline mode|GOPROXY=off|missing go.sum entry|Could not find gem|: (?:command )?not found";

/// Adds to `report` what `runs` show about the change.
pub fn assess_runs(report: &mut DynamicReport, context: &AuditContext, suite: &TestSuite<'_>, runs: &RunHistory) {
    let head_run = &runs.heads[0];
    if let Some(base_run) = runs.bases.first().filter(|_| !head_run.is_passing()) {
        assess_failures(report, context, &suite.command, runs, base_run);
    } else if let Some(concern) = find_unverified_concern(&context.change, &suite.command, runs) {
        report.add_concern(concern);
    } else {
        report_success(report, &suite.command, head_run);
    }
}

fn assess_failures(
    report: &mut DynamicReport,
    context: &AuditContext,
    command: &str,
    runs: &RunHistory,
    base_run: &TestRun,
) {
    let change = &*context.change;
    let head_run = &runs.heads[0];
    let failures = compare::classify_failures(Some(change), &runs.heads, &runs.bases);
    let select_failures = |kind| failures.iter().filter(|failure| failure.kind == kind).copied().collect::<Vec<_>>();
    let mut regressions = select_failures(FailureKind::Regression);
    let preexisting = select_failures(FailureKind::Preexisting);

    let mut concerns = Vec::from_iter(extract_missing_dependency(change, &mut regressions));
    // When base needs over half the timeout, a timeout on head may be due to machine load.
    if matches!(head_run.termination, Termination::LimitExceeded(ResourceLimit::Time(timeout)) if base_run.elapsed * 2 > timeout)
    {
        regressions.retain(|failure| !failure.is_unfinished());
    }

    if regressions.is_empty() && runs.heads.iter().all(TestRun::has_exceeded_limit) {
        concerns.push(describe_exceeded_limit(command, head_run, &failures));
    } else if is_suite_broken(runs, &failures, &preexisting) {
        concerns.push(describe_broken_suite(change, command, head_run, &failures));
    } else if let Some(concern) = preexisting_failures::find_concern(context, runs, &preexisting) {
        concerns.push(concern);
    } else if !preexisting.is_empty() {
        report.add_notice(format!("Ignored because they also fail on base: {}", format_test_names(&preexisting)));
    }

    let unconfirmed = select_failures(FailureKind::Unconfirmed);
    if regressions.is_empty() && concerns.is_empty() {
        if !unconfirmed.is_empty() {
            concerns
                .push(format!("Failed once on head, with no result in any rerun: {}", format_test_names(&unconfirmed)));
        } else if !preexisting.is_empty() {
            // A pre-existing failure accounts for the exit status, and must not hide a run that now ends early.
            concerns.extend(find_unreached_concern(change, runs, base_run));
            concerns.extend(head_run.unreached_step.iter().map(|step| {
                format!(
                    "The step {} did not run, because an earlier one fails on both sides",
                    quote_name(&change.mask(step))
                )
            }));
        }
    }
    if concerns.is_empty() && !failures.iter().any(|failure| failure.kind.can_gate()) {
        concerns.extend(find_unverified_concern(change, command, runs));
    }
    report.review.coverage.concerns.extend(concerns);

    let flaky = select_failures(FailureKind::Flaky);
    if !flaky.is_empty() {
        report.add_notice(format!("Ignored as flaky: {}", format_test_names(&flaky)));
    }
    findings::report_regressions(report, change, command, &regressions, base_run);
    findings::report_new_failures(report, change, command, &select_failures(FailureKind::New));
}

/// Removes from `regressions` those that a dependency which is not installed explains, and returns a concern for them.
fn extract_missing_dependency(change: &Change, regressions: &mut Vec<TestFailure>) -> Option<String> {
    if !change.files.iter().any(|file| pattern!(MANIFEST_PATH_PATTERN).is_match(&file.path)) {
        return None;
    }
    let lacks_dependency =
        |failure: &mut TestFailure| pattern!(MISSING_DEPENDENCY_PATTERN).is_match(failure.get_output());
    let removed_failures: Vec<_> = regressions.extract_if(.., lacks_dependency).collect();
    let reason = format_reason(change, removed_failures.first()?.get_output());
    Some(format!(
        "The tests seem to need a dependency that is not installed{reason}. Install head's dependencies and audit again"
    ))
}

fn describe_exceeded_limit(command: &str, head_run: &TestRun, failures: &[TestFailure]) -> String {
    let hint = match head_run.termination {
        Termination::LimitExceeded(ResourceLimit::Time(_)) => ". If the tests need longer, raise --test-timeout",
        Termination::LimitExceeded(ResourceLimit::MemoryMib(_)) => ". If the tests need more, raise tests.memory-mib",
        Termination::LimitExceeded(ResourceLimit::Processes(_)) => ". If the tests need more, raise tests.processes",
        _ => "",
    };
    let running_tests: Vec<_> =
        failures.iter().filter(|failure| failure.test.is_some() && failure.is_unfinished()).copied().collect();
    let location =
        if running_tests.is_empty() { String::new() } else { format!(" in {}", format_test_names(&running_tests)) };
    format!("The tests did not finish: `{command}` {}{location}{hint}", head_run.termination)
}

/// Returns whether the whole command fails on both sides, or no test passes and all `failures` are `preexisting`.
fn is_suite_broken(runs: &RunHistory, failures: &[TestFailure], preexisting: &[TestFailure]) -> bool {
    let has_no_passes = runs.heads.iter().all(|run| run.results.count_passed() == 0);
    has_no_passes && preexisting.len() == failures.len() || preexisting.iter().any(|failure| failure.test.is_none())
}

fn describe_broken_suite(change: &Change, command: &str, head_run: &TestRun, failures: &[TestFailure]) -> String {
    let output = failures.first().map_or(head_run.output.as_str(), TestFailure::get_output);
    let reason = format_reason(change, output);
    format!(
        "The tests could not be run: `{command}` {} on head and fails on base too{reason}. \
         Check the command and its dependencies; its output is in records/tests-head.log",
        head_run.termination
    )
}

/// Returns the reason to elevate when tests that pass in `base_run` have no result on head.
fn find_unreached_concern(change: &Change, runs: &RunHistory, base_run: &TestRun) -> Option<String> {
    let names = compare::find_unreached_tests(change, &runs.heads, base_run);
    if names.is_empty() {
        return None;
    }
    Some(format!("Passing on base, with no result on head: {}", join_names(names.into_iter().map(quote_name))))
}

/// Returns the reason to elevate when no test failure gates, but the command hides a failure or runs too few tests.
fn find_unverified_concern(change: &Change, command: &str, runs: &RunHistory) -> Option<String> {
    let head_run = runs.select_head_run();
    hidden_failures::find_concern(change, runs)
        .or_else(|| hidden_failures::find_nested_pipe_concern(command, head_run))
        .or_else(|| find_skip_concern(command, head_run))
}

/// Returns the reason to elevate when `head_run` found no test, or skipped nearly all of them.
fn find_skip_concern(command: &str, head_run: &TestRun) -> Option<String> {
    if head_run.is_passing() && head_run.has_no_tests() {
        return Some(format!("`{command}` succeeded without running a test. Check the command"));
    }
    let skipped_count = head_run.results.count_skipped();
    let passed_count = head_run.results.count_passed();
    (skipped_count > passed_count.saturating_mul(MAX_SKIPPED_PER_PASS)).then(|| {
        format!(
            "`{command}` skipped {skipped_count} tests and passed {passed_count}. \
             Provide what the skipped tests need, or deselect them"
        )
    })
}

fn report_success(report: &mut DynamicReport, command: &str, head_run: &TestRun) {
    let count_suffix = match head_run.results.count_passed() {
        0 => String::new(),
        passed_count => format!(": {}", text::format_count(passed_count, "test")),
    };
    report.add_notice(format!("`{command}` passes on head{count_suffix}"));

    let failed_steps = head_run.steps.iter().filter(|step| step.status != 0);
    let step_sources: BTreeSet<String> = failed_steps.map(|step| quote_name(&step.source)).collect();
    if !step_sources.is_empty() {
        report.add_notice(format!("Steps with a nonzero status that is tolerated: {}", join_names(step_sources)));
    }
}
