//! Runs the test that comes with a finding, and determines what its results prove.

use super::fixes::AppliedFix;
use super::runner::{ReproductionRunner, normalize_test_path, replace_file};
use super::script;
use crate::change::{self, Change, Role, TreeSnapshot};
use crate::engines::dynamic::{TestRun, excerpt};
use crate::error::FileError;
use crate::record::{Fact, Issue};
use crate::sandbox::{self, Termination};
use crate::verdict::{Reproduction, Side};

/// A shorter `expected_failure` would match almost any output.
const MIN_EXPECTED_FAILURE_LENGTH: usize = 4;
const MAX_ECHOED_LINES: usize = 100;
/// File content that is a syntax error in every language.
const INVALID_SOURCE: &str = ")(\n";

/// The evaluation of one `test` for one `issue`.
pub struct ReproductionAttempt<'a> {
    pub runner: &'a ReproductionRunner<'a>,
    pub issue: &'a Issue,
    pub test: &'a Reproduction,
    /// The issue's first fix that applies.
    pub fix: Option<&'a AppliedFix>,
}

impl ReproductionAttempt<'_> {
    /// Runs the test on head, and on as many controls as are needed to attribute the result.
    pub async fn evaluate_test(&self) -> Result<Fact, sandbox::Error> {
        let path = normalize_test_path(self.test);
        let overwrites_code = self.runner.head.contains(&path) && self.get_change().get_role(&path) != Role::Test;
        if !change::is_safe_path(&path) || overwrites_code {
            return Ok(build_inconclusive("would be written outside the repository or over its code"));
        }

        let head_run = self.run_test(&self.runner.head).await?;
        if self.test.expected_failure.trim().is_empty() {
            return self.evaluate_proposed_test(&head_run);
        }
        if head_run.is_conclusive_pass() {
            return self.evaluate_success_on_head().await;
        }
        if head_run.is_passing() {
            return Ok(build_inconclusive("was skipped or not found"));
        }
        if !has_expected_failure(&head_run, self.test) {
            let cause = self.format_failure_cause(&head_run);
            return Ok(build_inconclusive(&format!(
                "{} for a reason other than the expected one{cause}",
                head_run.termination
            )));
        }

        let repeated_run = self.run_test(&self.runner.head).await?;
        if !has_expected_failure(&repeated_run, self.test) {
            return Ok(build_inconclusive("is flaky"));
        }
        self.evaluate_failure_on_head(&head_run).await
    }

    /// A test without an `expected_failure` is proposed for coverage, and only has to run.
    fn evaluate_proposed_test(&self, head_run: &TestRun) -> Result<Fact, sandbox::Error> {
        if !head_run.is_conclusive_pass() && !head_run.has_assertion_failure() {
            return Ok(build_inconclusive(&format!("does not run{}", self.format_failure_cause(head_run))));
        }
        let change = self.get_change();
        Ok(Fact::TestRuns {
            file_path: change.mask(&normalize_test_path(self.test)),
            content: change.mask(&self.test.content),
            command: self.save_script()?,
            passes: head_run.is_passing(),
        })
    }

    /// A passing test counts against the issue only if it depends on the reported file.
    async fn evaluate_success_on_head(&self) -> Result<Fact, sandbox::Error> {
        let Some(reported_path) = self.get_reported_path() else {
            return Ok(build_inconclusive("passes, but cannot be shown to use the reported code"));
        };
        if self.run_control(&self.runner.head, reported_path).await?.is_passing() {
            return Ok(build_inconclusive("does not use the file"));
        }
        Ok(Fact::NotReproduced { command: self.save_script()? })
    }

    /// Determines whether the change causes the expected failure in `head_run`, by running base and the fix.
    async fn evaluate_failure_on_head(&self, head_run: &TestRun) -> Result<Fact, sandbox::Error> {
        let change = self.get_change();
        let build_reproduced = || {
            Ok(Fact::Reproduced {
                command: self.save_script()?,
                output: excerpt::extract_tail(change, &head_run.output),
            })
        };

        let base = change.base.to_snapshot()?;
        let base_run = self.run_test(&base).await?;
        if base_run.is_conclusive_pass() {
            return build_reproduced();
        }
        if let Some(fix) = self.fix
            && !self.run_test(&fix.apply_to_snapshot(&self.runner.head)).await?.is_conclusive_pass()
        {
            return Ok(build_inconclusive("passes neither on base nor with the fix"));
        }

        if self.is_reproduced_on_base(&base, &base_run).await? {
            // A test of a new route fails on base too, because the route is missing there.
            if is_on_changed_lines(self.issue, change) {
                return Ok(build_inconclusive("fails on base too, although the change modified the reported lines"));
            }
            return Ok(Fact::Preexisting { command: self.save_script()? });
        }

        match self.fix {
            Some(_) => build_reproduced(),
            None => Ok(build_inconclusive("does not pass on base, and there is no fix to run it with")),
        }
    }

    /// Returns true if `base_run` has the expected failure, and that failure depends on the reported file.
    async fn is_reproduced_on_base(&self, base: &TreeSnapshot, base_run: &TestRun) -> Result<bool, sandbox::Error> {
        let Some(head_path) = self.get_reported_path() else { return Ok(false) };
        let base_path = self.get_change().find_file(head_path).map_or(head_path, |file| file.get_path_on(Side::Base));
        if !base.contains(base_path) || !has_expected_failure(base_run, self.test) {
            return Ok(false);
        }
        let control_run = self.run_control(base, base_path).await?;
        Ok(!has_expected_failure(&control_run, self.test))
    }

    /// Runs the test with a syntax error in `path`. If the result is the same, the test does not depend on that file.
    async fn run_control(&self, snapshot: &TreeSnapshot, path: &str) -> Result<TestRun, sandbox::Error> {
        self.run_test(&replace_file(snapshot, path, INVALID_SOURCE)).await
    }

    async fn run_test(&self, snapshot: &TreeSnapshot) -> Result<TestRun, sandbox::Error> {
        self.runner.run_test(self.test, snapshot).await
    }

    /// Returns the path of the issue's file, if head contains it.
    fn get_reported_path(&self) -> Option<&str> {
        self.issue.file_path.as_deref().filter(|path| self.runner.head.contains(path))
    }

    fn get_change(&self) -> &Change {
        &self.runner.context.change
    }

    fn format_failure_cause(&self, run: &TestRun) -> String {
        excerpt::extract_reason(self.get_change(), &run.output).map(|cause| format!(": `{cause}`")).unwrap_or_default()
    }

    fn save_script(&self) -> Result<String, FileError> {
        script::save_script(self.runner.context, self.issue, self.test)
    }
}

/// `problem` completes a sentence that starts with "The finding's test".
fn build_inconclusive(problem: &str) -> Fact {
    Fact::Inconclusive { reason: format!("The finding's test {problem}") }
}

fn is_on_changed_lines(issue: &Issue, change: &Change) -> bool {
    let file = issue.file_path.as_deref().and_then(|path| change.find_file(path));
    file.is_some_and(|file| issue.get_lines().is_none_or(|lines| file.changes_lines(issue.diff_side, lines)))
}

/// Returns true if `run` failed and printed the first line of `test.expected_failure`.
fn has_expected_failure(run: &TestRun, test: &Reproduction) -> bool {
    let message = test.expected_failure.trim().lines().next().unwrap_or_default().trim();
    let has_failed = matches!(run.termination, Termination::Exited(_)) && !run.is_passing();
    if !has_failed || message.len() < MIN_EXPECTED_FAILURE_LENGTH {
        return false;
    }

    // Runners echo the test's source in the trace of any error, so an output line that repeats it does not count.
    let embeds_message =
        |line: &&str| line.contains(message) && line.trim_matches(['"', '\'', '`', ',', ';']) != message;
    let source_lines = test.content.lines().chain(test.command.lines()).map(str::trim);
    let echoed_lines: Vec<_> = source_lines.filter(embeds_message).take(MAX_ECHOED_LINES).collect();
    let is_echo = |line: &str| echoed_lines.iter().any(|echoed_line| line.contains(echoed_line));
    run.output.lines().any(|line| line.contains(message) && !is_echo(line))
}
