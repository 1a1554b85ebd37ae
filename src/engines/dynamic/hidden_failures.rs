//! Finds failures that neither the command's exit status nor the per-test results account for.

use super::compare::RunHistory;
use super::messages::quote_name;
use super::results::pattern;
use super::steps::StepResult;
use super::suite::TestRun;
use crate::change::Change;

/// Whether `run` passed with a sign of failure, which only a run of base can interpret.
pub fn needs_base_run(run: &TestRun) -> bool {
    run.steps.iter().any(|step| step.status != 0) || !find_failure_lines(run).is_empty()
}

/// Returns the reason to elevate, when a step or the output fails on head without a failed test.
pub fn find_concern(change: &Change, runs: &RunHistory) -> Option<String> {
    let head_run = runs.heads.first()?;
    let base_run = runs.bases.first()?;
    let count_failures =
        |run: &TestRun, index| run.steps.iter().filter(|step| step.index == index && step.status != 0).count();
    let is_regression = |step: &&StepResult| {
        let base_count = runs.bases.iter().map(|run| count_failures(run, step.index)).max().unwrap_or(0);
        step.status != 0
            && base_run.steps.iter().any(|base_step| base_step.index == step.index && base_step.status == 0)
            && runs.heads.iter().all(|run| count_failures(run, step.index) > base_count)
    };
    // When head repairs a failing command, a condition in it may change its status as intended.
    let is_repaired = head_run.is_passing() && !base_run.is_passing();
    if let Some(step) = head_run.steps.iter().find(is_regression).filter(|_| !is_repaired) {
        let source = quote_name(&change.mask(&step.source));
        return Some(format!("The step {source} succeeds on base and exits with status {} on head", step.status));
    }
    if !head_run.is_passing() {
        return None;
    }
    let head_lines = find_failure_lines(head_run);
    let is_new = !is_repaired && head_lines.len() > find_failure_lines(base_run).len();
    let is_unexplained = head_run.results.count_passed() == 0 && head_run.steps.iter().all(|step| step.status == 0);
    let is_conclusive = |line: &&str| is_unexplained && is_failure_report(line, head_run);
    let line = head_lines.into_iter().find(|line| is_new || is_conclusive(line))?;
    Some(format!(
        "The test command exits with status 0 on head but prints {}. Make it exit with the status of the tests",
        quote_name(&change.mask(line.trim()))
    ))
}

/// Returns the reason to elevate when a script pipes its tests where no step is recorded, and no runner reports them.
pub fn find_nested_pipe_concern(command: &str, run: &TestRun) -> Option<String> {
    // npm and pnpm print the script that they run after `> `, and Yarn after `$ `.
    let package_scripts = run.output.lines().filter(|line| line.starts_with("> ") || line.starts_with("$ "));
    let recorded_steps = run.steps.iter().map(|step| step.source.as_str());
    let mut scripts = package_scripts.chain(recorded_steps).chain(run.steps.is_empty().then_some(command));
    let has_nested_pipe = scripts.any(|script| pattern!(r"\| *tee\b").is_match(script) && !script.contains("pipefail"));
    (has_nested_pipe && run.is_passing() && run.results.count_passed() == 0).then(|| {
        "A script pipes the tests into `tee`, which discards their exit status. Remove the pipe, or set `pipefail`"
            .into()
    })
}

/// A script that the command calls can discard an exit status, and then only its output shows the failure.
fn find_failure_lines(run: &TestRun) -> Vec<&str> {
    let error_message = pattern!(
        r"^\W*(?:[\w.]*AssertionError\b|Assertion failed|FAIL(?:ED|URE)?\b|Traceback \(most|panic: |thread .* panicked at)"
    );
    // Tests that a recognized runner counts as passing may log the errors that they provoke.
    let has_results = run.results.count_passed() > 0;
    let is_failure = |line: &&str| is_failure_report(line, run) || !has_results && error_message.is_match(line);
    run.output.lines().filter(is_failure).collect()
}

/// Whether `line` is a nonzero failure count, or reports that a process crashed or could not start.
fn is_failure_report(line: &str, run: &TestRun) -> bool {
    let failure_count = pattern!(
        r"(?x) ^\W*(?:\w+:\ +)?(?:\d+\ \w+,\ )*[1-9]\d*\ (?:tests?\ )?(?:failed|failing|failures?)(?:,|\ in\ \d|\W*$)
        | ^(?:\[\w+\]\ )?Tests(?:\ run)?:\ \d+,.*(?:Failures|Errors):\ [1-9]"
    );
    let crash = pattern!(r"^Node\.js v\d+\.\d+\.\d+$|^\S*sh: .*: (?:command )?not found$");
    let is_uncaught = pattern!(r"^[\w.]*Error\b").is_match(line)
        && run.output.trim_end().ends_with(line)
        && run.output.contains("Traceback (most recent call last)");
    let is_tap_failure = line.starts_with("not ok ") && run.results.is_empty() && !line.contains(" # ");
    failure_count.is_match(line) || crash.is_match(line) || is_uncaught || is_tap_failure
}
