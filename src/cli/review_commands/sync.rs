//! `tribunal ledger sync`, and `--publish` for `ledger mark` and `ledger miss`.

use super::options::{ForgeArguments, ModelArguments};
use super::terminal::report_model_usage;
use crate::cli::ledger_commands::location::LedgerLocation;
use crate::cli::output;
use crate::error::BoxedError;
use crate::gate::Gate;
use crate::text;
use crate::workflows::review_loop::sync::{self, SyncSummary};
use crate::workflows::review_loop::{self, Error};

const MAX_LISTED_LOGINS: usize = 10;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// One pull request, by its number or URL [default: all that were updated since the last sync]
    #[arg(long, value_name = "PR")]
    pr: Option<String>,
    /// Read every pull request again
    #[arg(long, conflicts_with = "pr")]
    all: bool,
    #[command(flatten)]
    models: ModelArguments,
    #[command(flatten)]
    forge: ForgeArguments,
    #[command(flatten)]
    ledger_location: LedgerLocation,
}

impl Arguments {
    pub async fn run(self) -> Result<(), BoxedError> {
        let (mut gate, config) = self.forge.open_pull_or_repository(self.pr.as_deref()).await?;
        let models = self.models.load_models(&config)?;
        let mut ledger = self.ledger_location.open_or_create()?;

        let mut summary = SyncSummary::default();
        match self.pr {
            Some(_) => summary.sync_pull(&gate, &models, &mut ledger).await?,
            None => summary = sync::sync_repository(&mut gate, &models, &mut ledger, self.all).await?,
        }
        report_model_usage(&models).await;
        print_summary(&summary, models.is_available())?;

        if !summary.failures.is_empty() {
            let message = format!(
                "{} could not be synced completely",
                text::format_count(summary.failures.len(), "pull request")
            );
            return Err(Error::Incomplete(message).into());
        }
        Ok(())
    }
}

fn print_summary(summary: &SyncSummary, has_model: bool) -> Result<(), BoxedError> {
    let pulls = text::format_count(summary.pull_count, "pull request");
    let findings = text::format_count(summary.finding_count, "finding");
    let rows = text::format_count(summary.changed_count, "row");
    output::print_result(&format!("Read {pulls} with {findings}: {rows} new or changed"))?;

    if summary.unclassified_count > 0 && !has_model {
        let findings = text::format_count(summary.unclassified_count, "finding");
        let hint = "comment `ID: fixed`, or pass --model to classify them";
        output::print_message("note", &format!("Replies to {findings} state no clear outcome: {hint}"));
    }
    if !summary.unverified_logins.is_empty() {
        let logins = text::format_truncated_list(&Vec::from_iter(&summary.unverified_logins), MAX_LISTED_LOGINS);
        let message = format!("This token cannot look up the permissions of {logins}, so their comments were ignored");
        output::print_message("warning", &message);
        output::print_message("help", "Use an admin's token, or name the gate in `gate.accounts`, and pass --all.");
    }
    for failure in &summary.failures {
        output::print_message("warning", failure);
    }
    Ok(())
}

/// The flags of a command that records a user's decision.
#[derive(Debug, clap::Args)]
pub struct PublishDecisionArguments {
    /// Post it to the pull request, where everyone's `ledger sync` finds it. CHANGE may then be its number or URL
    #[arg(long)]
    pub publish: bool,
    #[command(flatten)]
    forge: ForgeArguments,
}

impl PublishDecisionArguments {
    /// Calls `post_comment` on the pull request that `change` names, then syncs that pull request into the ledger.
    pub async fn post_and_sync<T>(
        &self,
        change: &str,
        ledger_location: &LedgerLocation,
        post_comment: impl AsyncFnOnce(&Gate) -> Result<T, BoxedError>,
    ) -> Result<T, BoxedError> {
        // `change` is a number, a URL, or the ledger's `owner/name#number`.
        let qualified_name =
            change.rsplit_once('#').filter(|(repository, _)| !repository.is_empty() && !change.contains("://"));
        let (gate, _) = self.forge.open_pull(qualified_name.map_or(change, |(_, number)| number)).await?;
        if qualified_name.is_some() && !review_loop::format_change_name(&gate).eq_ignore_ascii_case(change) {
            return Err(Error::OtherRepository(change.to_owned()).into());
        }

        let mut ledger = ledger_location.open_or_create()?;
        let result = post_comment(&gate).await?;
        ledger.record_entries(&sync::build_entries(&gate, &gate.fetch_discussion().await?))?;
        output::print_message("published", &gate.pull().url);
        Ok(result)
    }
}
