//! Runs the tests on each fix, in a separate copy of the tree.

use std::sync::Arc;

use crate::change::Change;
use crate::engines::dynamic::{self, TestRun, TestSuite};
use crate::engines::task::AuditContext;
use crate::error::BoxedError;
use crate::text;

pub struct FixTester {
    /// The pull request before any fix. Every run uses its sandbox.
    context: Arc<AuditContext>,
    options: dynamic::DynamicOptions,
    /// The test run of the last accepted commit, if there has been one.
    baseline: Option<TestRun>,
}

impl FixTester {
    pub fn new(context: Arc<AuditContext>, options: dynamic::DynamicOptions) -> Self {
        Self { context, options, baseline: None }
    }

    /// Returns the configured or detected test command, if `options` enables no command.
    pub fn find_unused_command(&self) -> Option<String> {
        if self.options.get_test_command(&self.context).is_some() {
            return None;
        }
        self.context.config.policy.tests.command.clone().or(dynamic::propose_command(&self.context.change.head))
    }

    /// Returns the test summary for the reply, or the reason that `fix` is rejected.
    pub async fn test_fix(&mut self, fix: &Change) -> Result<Result<String, String>, BoxedError> {
        let Some(command) = self.options.get_test_command(&self.context) else { return Ok(Ok("No tests ran".into())) };
        let suite = TestSuite::new(&self.context, &self.options, command)?;
        let run = suite.run_tests(&fix.head.to_snapshot()?).await?;
        let command = text::mask_secrets(command);

        let summary = if run.is_passing() {
            format!("`{command}` {}", if run.has_no_tests() { "found no tests to run" } else { "passes" })
        } else {
            let baseline = match self.baseline.take() {
                Some(baseline) => baseline,
                None => suite.run_tests(&fix.base.to_snapshot()?).await?,
            };
            if !has_only_existing_failures(self.baseline.insert(baseline), &run) || run.has_too_many_failures(fix) {
                let output = dynamic::excerpt::extract_tail(&self.context.change, &run.output);
                return Ok(Err(format!("`{command}` fails with the fix\n{}", fix.mask(&output))));
            }
            format!("`{command}` fails only where it failed before")
        };

        self.baseline = Some(run);
        Ok(Ok(summary))
    }
}

/// True if every failure in `after` also occurs in `before`. It requires a runner that names its tests.
fn has_only_existing_failures(before: &TestRun, after: &TestRun) -> bool {
    let failed_before = |name: &String| before.results.iter_failures().any(|(known, _)| known == name);
    !after.has_exceeded_limit()
        && after.results.iter_failures().next().is_some()
        && after.results.iter_failures().all(|(name, _)| failed_before(name))
        && after.results.count_passed() >= before.results.count_passed().max(1)
}
