//! Dynamic verification: checks that the change parses, and runs its tests.

mod assessment;
mod compare;
pub mod excerpt;
mod findings;
mod hidden_failures;
mod imported_results;
mod messages;
mod mutants;
mod mutation_operators;
mod options;
mod parsing;
mod preexisting_failures;
mod propose;
mod report;
mod reruns;
pub mod results;
mod runner_settings;
mod shell;
mod steps;
mod suite;
mod test_source;
mod weakened;

use std::time::Duration;

pub use options::{DynamicOptions, list_skipped_steps};
pub use propose::propose_command;
pub use report::take_evidence;
pub use suite::{TestRun, TestSuite};

use self::compare::RunHistory;
use self::options::get_policy_command;
use self::report::{DynamicReport, RULE_IDS};
use crate::engines::task::{AuditContext, Review, ReviewTask};
use crate::error::{FileError, Hint};
use crate::verdict::Mandate;
use crate::{sandbox, store, text};

/// Returns whether every file on head is available. A patch without its base has only hunks, and cannot be run.
pub fn has_full_tree(context: &AuditContext) -> bool {
    context.change.head.get_stored_commit().is_some() && !context.change.files.iter().any(|file| file.hunks_only)
}

/// Checks the syntax of the changed lines, then runs the tests or imports their results as `options` specifies.
pub async fn review_change(task: &ReviewTask, options: &DynamicOptions) -> Review {
    let context = &*task.context;
    let mut report = DynamicReport::default();
    report.review.coverage = parsing::check_syntax(task);
    report.review.confidence = Some(0.99);
    // Passing tests are no evidence against another reviewer's finding, so the mandate covers these rules only.
    let rule_ids = RULE_IDS.map(String::from).into();
    report.review.mandate = Some(Mandate { categories: task.persona.categories.clone(), kinds: Some(rule_ids) });

    let has_policy_command = get_policy_command(context).is_some();
    match (&options.test_results, options.get_test_command(context)) {
        (Some(directory), _) => {
            imported_results::import_results(&mut report, &context.change, directory, has_policy_command);
        }
        (None, Some(_)) if !has_full_tree(context) => report.add_concern(
            "No tests ran: the patch contains only part of the changed files. Audit it in a clone that has its base"
                .into(),
        ),
        (None, Some(command)) => {
            report.review.coverage.has_run_tests = true;
            if let Err(error) = run_tests(&mut report, task, options, command).await {
                let hint = error.get_hint();
                report.add_concern(format!("The tests could not be run: {error}. {}", hint.trim_end_matches('.')));
            }
        }
        (None, None) if has_policy_command => report.add_notice("No tests ran: pass --full to run them".into()),
        (None, None) => report.add_notice("No tests ran: no command is set (--test-command)".into()),
    }
    report.review
}

async fn run_tests(
    report: &mut DynamicReport,
    task: &ReviewTask,
    options: &DynamicOptions,
    command: &str,
) -> Result<(), sandbox::Error> {
    let context = &*task.context;
    let suite = TestSuite::new(context, options, command)?;
    let head_snapshot = context.change.head.to_snapshot()?;
    if context.permissions.no_sandbox {
        report.add_notice("The tests ran without a sandbox".into());
    }

    let runs = reruns::run_head_and_base(&context.change, &suite, &head_snapshot).await?;
    save_logs(context, &runs)?;
    assessment::assess_runs(report, context, &suite, &runs);

    let head_run = runs.select_head_run();
    if !head_run.has_exceeded_limit() && (head_run.is_passing() || head_run.results.count_passed() > 0) {
        weakened::check_weakened_tests(report, context, &suite, &head_snapshot, head_run, runs.bases.first()).await?;
    }

    let policy_seconds = context.config.policy.tests.mutant_seconds.filter(|_| context.permissions.full);
    match options.mutants.or(policy_seconds) {
        Some(seconds) if head_run.is_passing() => {
            let budget = Duration::from_secs(seconds.get().into());
            mutants::run_mutation_tests(budget, report, task, &suite, &head_snapshot, head_run).await?;
        }
        Some(_) => report.add_notice("Mutation testing was skipped because the tests fail on head".into()),
        None => {}
    }
    Ok(report.save_evidence(context)?)
}

/// Writes the masked output of each side's first run, and removes the stale log of a side that did not run.
fn save_logs(context: &AuditContext, runs: &RunHistory) -> Result<(), FileError> {
    for (file_name, run) in [("tests-head.log", runs.heads.first()), ("tests-base.log", runs.bases.first())] {
        let path = context.records_directory.join(file_name);
        match run {
            Some(run) => {
                let masked_output = excerpt::mask_trailing_bytes(&context.change, &run.output);
                store::write_atomically(&path, text::escape_terminal(&masked_output))?;
            }
            None => drop(std::fs::remove_file(path)),
        }
    }
    Ok(())
}
