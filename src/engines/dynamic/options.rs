//! The command-line options that select which tests run.

use std::num::NonZeroU32;
use std::path::PathBuf;

use crate::engines::task::AuditContext;

/// The command-line options of dynamic verification.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(id = "dynamic")]
pub struct DynamicOptions {
    /// Run this command in the sandbox on head, and on base if it fails
    #[arg(long, value_name = "CMD", value_parser = parse_command)]
    pub test_command: Option<String>,
    /// Timeout for one run of the tests [default: tests.timeout-seconds]
    #[arg(long, value_name = "SECONDS")]
    pub test_timeout: Option<NonZeroU32>,
    /// Run mutation tests on the changed lines for up to this long, and report surviving mutants
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "60")]
    pub mutants: Option<NonZeroU32>,
    /// Let the tests read this file or directory outside the checkout
    #[arg(long, value_name = "PATH", value_parser = parse_existing_path)]
    pub sandbox_read: Vec<PathBuf>,
    /// Run no tests, and import their results from another job's results directory
    #[arg(long, value_name = "DIR", conflicts_with_all = ["test_command", "mutants"])]
    pub test_results: Option<PathBuf>,
}

impl DynamicOptions {
    /// Returns whether the user allowed the change's code to run, with `--test-command` or `--full`.
    pub fn can_run_code(&self, context: &AuditContext) -> bool {
        self.test_results.is_none() && (self.test_command.is_some() || context.permissions.full)
    }

    /// Returns `--test-command`, or else the policy's command. Returns `None` when code may not run.
    pub fn get_test_command<'a>(&'a self, context: &'a AuditContext) -> Option<&'a str> {
        self.test_command.as_deref().or(get_policy_command(context)).filter(|_| self.can_run_code(context))
    }
}

/// Returns `tests.command` from the policy, unless it is blank.
pub fn get_policy_command(context: &AuditContext) -> Option<&str> {
    context.config.policy.tests.command.as_deref().map(str::trim).filter(|command| !command.is_empty())
}

/// Lists the policy's test command when `options` neither runs it nor imports its results.
pub fn list_skipped_steps(context: &AuditContext, options: &DynamicOptions) -> Vec<String> {
    let Some(policy_command) = get_policy_command(context) else { return Vec::new() };
    if options.test_results.is_some() || options.get_test_command(context) == Some(policy_command) {
        return Vec::new();
    }
    vec![format!("the tests (`{policy_command}`)")]
}

fn parse_command(argument: &str) -> Result<String, &'static str> {
    let command = argument.trim();
    if command.is_empty() { Err("the command is empty") } else { Ok(command.to_owned()) }
}

/// Returns `path` as an absolute path without `..`, or an error when it does not exist.
fn parse_existing_path(path: &str) -> std::io::Result<PathBuf> {
    std::fs::metadata(path)?;
    if path.contains("..") { std::fs::canonicalize(path) } else { std::path::absolute(path) }
}
