//! `tribunal gate`.

use super::options::PullOptions;
use super::render::{print_writes, render_report};
use crate::cli::CommandResult;
use crate::cli::output::{self, ListFormat};
use crate::forge::PullState;
use crate::gate::{fetch_report, publish_gate, release_shared_status};
use crate::report::actions;

#[derive(Debug, clap::Args)]
pub struct GateArguments {
    #[command(flatten)]
    pull: PullOptions,
    /// Also update the status, the label and the summary
    #[arg(long)]
    publish: bool,
    /// The output format
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ListFormat,
}

impl GateArguments {
    pub async fn run(self) -> CommandResult {
        let PullOptions { pr, forge, config } = &self.pull;
        let (mut gate, config) = forge.open_gate_with_fallback(pr, config.as_deref()).await?;
        let report = match (self.publish, gate.pull().state) {
            (false, _) => fetch_report(&gate).await?,
            (true, PullState::Open) => {
                let published = publish_gate(&mut gate, None).await?;
                print_writes(&gate, &published);
                published.report
            }
            // A comment after the merge must not rewrite the summary, which records the state at the time.
            (true, PullState::Closed | PullState::Merged) => {
                let (report, wrote_status) = release_shared_status(&gate).await?;
                let effect = if wrote_status {
                    "the open pull requests with the same head now determine the status"
                } else {
                    "nothing is published"
                };
                output::print_message("note", &format!("The pull request is closed, so {effect}"));
                report
            }
        };
        match config {
            // Without this, the pull request that repairs the policy could not merge.
            Err(error) if report.state.active_override().is_some() => {
                output::print_message("warning", &error.to_string())
            }
            other => _ = other?,
        }
        self.format.print_data(&report, || render_report(&report))?;
        report.ruling.iter().try_for_each(actions::write_step_files)?;
        Ok(report.exit_status())
    }
}
