//! Runs a test command once and parses its results.

use std::path::PathBuf;
use std::time::Duration;

use super::options::DynamicOptions;
use super::results::{self, TestResults, TestStatus, pattern};
use super::steps::{self, Script, StepResult};
use crate::change::TreeSnapshot;
use crate::engines::task::AuditContext;
use crate::sandbox::{self, Job, Sandbox, Termination};

/// A test command, and the sandbox that it runs in.
#[derive(Debug, Clone)]
pub struct TestSuite<'a> {
    sandbox: &'a Sandbox,
    readable_paths: &'a [PathBuf],
    pub command: String,
    pub timeout: Duration,
    /// Run one test at a time under runners that do not report which tests are in progress.
    is_serial: bool,
    is_fail_fast: bool,
}

/// The result of one execution of a test command.
#[derive(Debug, Clone)]
pub struct TestRun {
    /// When the command discards the status of a step that fails the run, this holds that status.
    pub termination: Termination,
    /// The combined stdout and stderr. It is untrusted and not masked.
    pub output: String,
    pub elapsed: Duration,
    pub results: TestResults,
    pub steps: Vec<StepResult>,
    /// The source of a step that an earlier failure kept from running. It is not masked.
    pub unreached_step: Option<String>,
}

impl<'a> TestSuite<'a> {
    pub fn new(context: &'a AuditContext, options: &'a DynamicOptions, command: &str) -> Result<Self, sandbox::Error> {
        let policy = &context.config.policy.tests;
        let sandbox = match context.sandbox.get() {
            Some(sandbox) => sandbox,
            None => {
                let sandbox = Sandbox::new(&context.change.head, policy, context.permissions.no_sandbox)?;
                context.sandbox.get_or_init(|| sandbox)
            }
        };
        let timeout_seconds = options.test_timeout.unwrap_or(policy.timeout_seconds);
        Ok(Self {
            sandbox,
            readable_paths: &options.sandbox_read,
            command: command.to_owned(),
            timeout: Duration::from_secs(timeout_seconds.get().into()),
            is_serial: false,
            is_fail_fast: false,
        })
    }

    /// Caps the timeout at three times the duration of `baseline` plus 10 seconds, for code that may hang.
    pub fn with_timeout_from(&self, baseline: &TestRun) -> Self {
        let max_timeout = Duration::from_secs((baseline.elapsed * 3).as_secs() + 10);
        Self { timeout: self.timeout.min(max_timeout), ..self.clone() }
    }

    pub fn with_serial_execution(self) -> Self {
        Self { is_serial: true, ..self }
    }

    pub fn with_fail_fast(self) -> Self {
        Self { is_fail_fast: true, ..self }
    }

    /// Runs the command in the sandbox, on a copy of `snapshot`.
    pub async fn run_tests(&self, snapshot: &TreeSnapshot) -> Result<TestRun, sandbox::Error> {
        let script = Script::parse(&self.command);
        let completed_job = self.sandbox.run_job(snapshot, &self.build_job(&script)).await?;

        let output = results::normalize_output(&completed_job.stdout, &completed_job.root);
        let mut results = TestResults::parse_output(&output, || {
            ["xml", "trx"].map(|extension| completed_job.read_output_files(extension)).concat()
        });
        // The flag may be in an npm script, which npm prints in the output.
        let fail_fast_flag = pattern!(" --(?:bail|failfast)");
        results.may_stop_early |= fail_fast_flag.is_match(&self.command) || fail_fast_flag.is_match(&output);

        let reports_success = results.count_passed() > 0 && results.iter_failures().next().is_none();
        let steps = script.parse_report(&completed_job.stderr, &output, reports_success);
        let termination = match (completed_job.termination, steps::find_failure_status(&steps)) {
            (Termination::Exited(0), Some(status)) => Termination::Exited(status),
            (termination, _) => termination,
        };
        let unreached_step = script.find_unreached_step(&steps).map(str::to_owned);
        Ok(TestRun { termination, output, elapsed: completed_job.elapsed, results, steps, unreached_step })
    }

    fn build_job(&self, script: &Script<'_>) -> Job {
        let mut job = Job::from_shell_command(&script.add_instrumentation(), self.timeout);
        job.readable_paths = self.readable_paths.to_vec();

        // Per-test output is enabled through environment variables, so that the command stays as written.
        let pytest_flags = if self.is_fail_fast { "-vv -rfEp -x" } else { "-vv -rfEp" };
        let go_flags = if self.command.contains("go test") { "-json" } else { "-v" };
        job.env.insert("PYTEST_ADDOPTS".into(), pytest_flags.into());
        job.env.insert("GOFLAGS".into(), go_flags.into());
        if self.is_serial {
            job.env.insert("RUST_TEST_THREADS".into(), "1".into());
        }
        job
    }
}

impl TestRun {
    /// Returns whether the exit status is 0 and no test failed. A runner can report failures and still exit with 0.
    pub fn is_passing(&self) -> bool {
        self.termination == Termination::Exited(0) && self.results.iter_failures().next().is_none()
    }

    /// Returns whether the run passed, and not merely because it executed no test.
    pub fn is_conclusive_pass(&self) -> bool {
        self.is_passing() && !self.has_no_tests()
    }

    /// Returns whether no test passed under a recognized runner, as when it finds no test or skips all of them.
    pub fn has_no_tests(&self) -> bool {
        let no_tests_message = pattern!(
            r"(?mx) test\ result:\ ok\.\ 0\ passed | [\#ℹ]\ tests\ 0$ | Ran\ 0\ tests | \ \ 0\ passing | ^1\.\.0\b
            | no\ tests\ ran | \[no\ test\ files\] | tests?\ collected\ in | ^0\ (?:examples|runs|tests|specs),
            | No\ (?:tests?|test\ files)\ (?:found|executed|to\ run|were\ found)"
        );
        let is_recognized = !self.results.is_empty() || self.results.count_skipped() > 0;
        self.results.count_passed() == 0 && (is_recognized || no_tests_message.is_match(&self.output))
    }

    /// Returns whether a test failed an assertion, as opposed to failing to load.
    pub fn has_assertion_failure(&self) -> bool {
        let mut failures = self.results.iter_failures();
        failures.any(|(_, test)| test.status == TestStatus::Failed && test.output.to_lowercase().contains("assert"))
    }

    /// Returns whether the run was killed for exceeding a resource limit.
    pub fn has_exceeded_limit(&self) -> bool {
        matches!(self.termination, Termination::LimitExceeded(_))
    }
}
