//! `tribunal publish`, and the same steps within `tribunal audit --publish`.

use std::path::PathBuf;

use super::options::PullOptions;
use super::render::{print_writes, render_report};
use crate::cli::CommandResult;
use crate::cli::output::{self, RulingFormat};
use crate::consensus;
use crate::error::{BoxedError, Hint};
use crate::gate::{Gate, PublishResult, announce_audit, bind_ruling, publish_gate};
use crate::record::Ruling;
use crate::report::{Format, actions, summary};
use crate::scheduler;
use crate::store::{self, ResultsDirectory};
use crate::verdict::Decision;
use crate::workflows::audit::{self, RulingOptions};

#[derive(Debug, clap::Args)]
pub struct PublishArguments {
    /// The results directory
    #[arg(value_name = "DIR", default_value = store::DEFAULT_DIRECTORY)]
    directory: PathBuf,
    #[command(flatten)]
    pull: PullOptions,
    /// The commit that external verdicts reviewed. Without it, a directory that no audit wrote cannot approve
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("nothing was published: {reason}")]
struct PublishError {
    reason: String,
    hint: String,
}

impl Hint for PublishError {
    fn get_hint(&self) -> String {
        self.hint.clone()
    }
}

fn build_publish_error(gate: &Gate, reason: &str) -> BoxedError {
    PublishError { reason: reason.to_owned(), hint: gate.forge().location().format_token_hint() }.into()
}

impl PublishArguments {
    pub async fn run(self) -> CommandResult {
        let results = ResultsDirectory::new(&self.directory);
        let mut ruling = audit::compute_directory_ruling(&self.directory, &RulingOptions::default())?.ruling;
        let (mut gate, config) = self.pull.forge.open_gate(&self.pull.pr, self.pull.config.as_deref()).await?;
        if !gate.forge().location().has_token() {
            return Err(build_publish_error(&gate, "there is no token for this host"));
        }
        if ruling.binding.is_none() {
            // No audit recorded the thresholds, and the change may have modified those in this checkout.
            ruling = consensus::compute_ruling(
                &results.load_consensus_input()?,
                &config.policy.consensus,
                config.calibration.as_ref(),
            );
            let (change, unfetched) = gate.source().load_change().await?;
            ruling.concerns.extend(scheduler::describe_reserved_files(&change, &config.policy));
            ruling.unreviewed.extend(unfetched);
            audit::mask_external_text(&mut ruling, &change);
        }
        let ruling = bind_ruling(&gate, ruling, self.commit.as_deref()).await?;
        let published = publish_gate(&mut gate, Some(&ruling)).await?;
        let ruling = save_published_ruling(&results, &published, ruling)?;
        match &published.refusal {
            // A fork's job continues, and reports the ruling through annotations and the step summary.
            Some(_) if std::env::var_os("GITHUB_ACTIONS").is_some() => {
                RulingFormat { format: Format::Text }.print_ruling(&ruling)?
            }
            Some(refusal) => return Err(build_publish_error(&gate, refusal)),
            None => {
                output::print_wrapped_text(&render_report(&published.report))?;
                actions::write_step_files(&ruling)?;
            }
        }
        print_writes(&gate, &published);
        Ok(0)
    }
}

/// Sets the status to pending. A token that cannot write does not stop the audit.
pub async fn set_pending_status(gate: &Gate) -> Result<(), BoxedError> {
    if !gate.forge().location().has_token() {
        return Err(build_publish_error(gate, "there is no token for this host"));
    }
    match announce_audit(gate).await {
        Err(error) if error.is_access_denied() || error.is_transient() => Ok(()),
        other => Ok(other?),
    }
}

/// Publishes and prints `ruling`, and returns the exit status of `tribunal gate`.
pub async fn publish_audit(
    gate: &mut Gate,
    ruling: Ruling,
    results: &ResultsDirectory,
    format: &RulingFormat,
) -> CommandResult {
    let is_partial = !ruling.skipped_steps.is_empty();
    let ruling = bind_ruling(gate, ruling, None).await?;
    let publish_future = async {
        gate.reload_pull_and_policy().await?;
        publish_gate(gate, Some(&ruling)).await
    };
    let published = match publish_future.await {
        Ok(published) => published,
        Err(error) => {
            format.print_ruling(&ruling)?;
            return Err(error.into());
        }
    };
    format.print_ruling(&save_published_ruling(results, &published, ruling)?)?;
    print_writes(gate, &published);
    output::print_message("gate", &published.report.format_headline());
    published.report.notices.iter().for_each(|notice| output::print_message("note", notice));
    if is_partial && published.report.state.verdict() == Decision::NeedsHumanElevation {
        output::print_message(
            "help",
            "Only a complete review can approve: pass --full, and no --only or --test-command.",
        );
    }
    Ok(published.report.exit_status())
}

/// Writes the published ruling, including carried and waived issues, to `results`.
fn save_published_ruling(
    results: &ResultsDirectory,
    published: &PublishResult,
    original: Ruling,
) -> Result<Ruling, BoxedError> {
    let ruling = published.ruling.clone().unwrap_or(original);
    results.write_ruling(&ruling, &summary::render_summary(&ruling, summary::MAX_COMMENT_LENGTH))?;
    Ok(ruling)
}
