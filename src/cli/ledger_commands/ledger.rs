//! `tribunal ledger`.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::location::LedgerLocation;
use crate::cli::review_commands::sync::{self, PublishDecisionArguments};
use crate::cli::{CommandResult, output};
use crate::error::{BoxedError, FileError};
use crate::ledger::{Error, LedgerEntry, jsonl};
use crate::record::{self, ChangeEvent, Decider, OutcomeLabel};
use crate::text;
use crate::verdict::Severity;
use crate::workflows::review_loop::decisions;

const MAX_IMPORT_BYTES: u64 = 256 << 20;

#[derive(Debug, clap::Subcommand)]
pub enum LedgerCommand {
    /// Read findings and their outcomes from the forge's threads
    Sync(sync::Arguments),
    /// Add outcome rows from a JSON Lines file. Importing a file twice changes nothing
    Import(ImportArguments),
    /// Print the whole ledger as JSON Lines
    Export(LedgerLocation),
    /// Set a finding's outcome manually. This takes precedence over the judge and the author
    Mark(MarkArguments),
    /// Record a defect that every reviewer missed and that was found later
    Miss(MissArguments),
}

impl LedgerCommand {
    pub async fn run(self) -> CommandResult {
        match self {
            Self::Sync(arguments) => arguments.run().await?,
            Self::Import(arguments) => arguments.run()?,
            Self::Export(location) => {
                output::print_result(&jsonl::format_histories(&location.open()?.list_histories()?))?
            }
            Self::Mark(arguments) => arguments.run().await?,
            Self::Miss(arguments) => arguments.run().await?,
        }
        Ok(0)
    }
}

#[derive(Debug, clap::Args)]
pub struct ImportArguments {
    /// The rows, or `-` for standard input
    file: PathBuf,
    #[command(flatten)]
    location: LedgerLocation,
}

impl ImportArguments {
    fn run(self) -> Result<(), BoxedError> {
        let (name, rows) = if self.file == Path::new("-") {
            let rows = text::read_text(std::io::stdin(), MAX_IMPORT_BYTES);
            ("standard input".into(), rows.map_err(FileError::wrap_io("read", "standard input"))?)
        } else {
            (self.file.display().to_string(), text::read_file(&self.file, MAX_IMPORT_BYTES)?)
        };
        let entries = jsonl::parse_entries(&name, &rows)?;
        let changed_count = self.location.open_or_create()?.record_entries(&entries)?;
        Ok(output::print_result(&format!(
            "Read {}: {changed_count} new or changed",
            text::format_count(entries.len(), "row")
        ))?)
    }
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum OutcomeArgument {
    /// Valid, and worth reporting
    Fixed,
    /// Valid, but not worth reporting
    Declined,
    /// A false positive
    Refuted,
}

#[derive(Debug, clap::Args)]
pub struct MarkArguments {
    /// The pull request's number, or the change as the ledger names it
    pub change: String,
    /// An issue's id, which marks all its findings, or one finding's
    pub id: String,
    /// The outcome to record
    #[arg(ignore_case = true)]
    pub outcome: OutcomeArgument,
    /// The reason for the outcome
    #[arg(long)]
    pub reason: Option<String>,
    /// Who decided. A published mark uses the name of the posting account
    #[arg(long, value_name = "NAME", conflicts_with = "publish")]
    pub by: Option<String>,
    #[command(flatten)]
    publishing: PublishDecisionArguments,
    #[command(flatten)]
    pub location: LedgerLocation,
}

impl MarkArguments {
    async fn run(self) -> Result<(), BoxedError> {
        let outcome = match self.outcome {
            OutcomeArgument::Fixed => record::Outcome::Fixed,
            OutcomeArgument::Declined => record::Outcome::Declined,
            OutcomeArgument::Refuted => record::Outcome::Refuted,
        };
        let post_mark =
            async |gate: &_| decisions::publish_outcome(gate, &self.id, outcome, self.reason.as_deref()).await;
        let finding_count = if self.publishing.publish {
            self.publishing.post_and_sync(&self.change, &self.location, post_mark).await?
        } else {
            self.record_locally(outcome)?
        };
        Ok(output::print_result(&format!("Marked {} as {outcome}", text::format_count(finding_count, "finding")))?)
    }

    /// Stores `outcome` in the local ledger, and returns the number of findings that it applies to.
    fn record_locally(&self, outcome: record::Outcome) -> Result<usize, BoxedError> {
        let mut ledger = self.location.open()?;
        let change = ledger.resolve_change_id(&self.change)?;
        let id = self.id.clone();
        let history = ledger.get_history(&change)?.ok_or_else(|| Error::UnknownChange(change.clone()))?;
        let finding_count = history.count_findings_with_id(&id);
        if finding_count == 0 {
            return Err(Error::UnknownFinding { change, id }.into());
        }

        let label = OutcomeLabel {
            outcome,
            decided_by: Decider::Human,
            model_labelled: false,
            answered_by: self.by.clone(),
            answered_at: Some(Timestamp::now()),
            reason: self.reason.clone(),
        };
        ledger.record_entries(&[LedgerEntry::Mark { change, id, label }])?;
        Ok(finding_count)
    }
}

#[derive(Debug, clap::Args)]
pub struct MissArguments {
    /// The change that introduced the defect: its number, or its name in the ledger
    pub change: String,
    /// What the defect is
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub description: String,
    /// The file that contains the defect
    #[arg(long, value_name = "PATH")]
    pub file: Option<String>,
    /// Its category, such as `security`. It counts only against reviewers whose mandate covers it
    #[arg(long)]
    pub category: Option<String>,
    /// CRITICAL, MAJOR or MINOR
    #[arg(long, value_parser = parse_severity)]
    pub severity: Option<Severity>,
    /// Who or what caught it
    #[arg(long, value_name = "NAME")]
    pub by: Option<String>,
    #[command(flatten)]
    publishing: PublishDecisionArguments,
    #[command(flatten)]
    pub location: LedgerLocation,
}

impl MissArguments {
    async fn run(self) -> Result<(), BoxedError> {
        let miss = record::MissedDefect {
            description: self.description.clone(),
            file_path: self.file.clone(),
            category: self.category.as_deref().map(str::to_lowercase),
            severity: self.severity,
            found_by: self.by.clone(),
            timestamp: Some(Timestamp::now()),
        };
        if self.publishing.publish {
            self.publishing
                .post_and_sync(&self.change, &self.location, async |gate| decisions::publish_miss(gate, miss).await)
                .await?;
        } else {
            self.record_locally(miss)?;
        }
        Ok(output::print_result(&text::escape_terminal(&format!("Recorded a miss on {}", self.change)))?)
    }

    fn record_locally(&self, miss: record::MissedDefect) -> Result<(), BoxedError> {
        let mut ledger = self.location.open_or_create()?;
        let change = ledger.resolve_change_id(&self.change)?;
        if ledger.get_history(&change)?.is_none_or(|history| history.rows.is_empty()) {
            output::print_message("note", &format!("the ledger has no reviewer for the change `{}` yet", self.change));
        }
        ledger.record_entries(&[LedgerEntry::Event { change, event: ChangeEvent::Miss(miss) }])?;
        Ok(())
    }
}

fn parse_severity(text: &str) -> Result<Severity, &'static str> {
    serde_json::from_value(text.to_uppercase().into()).map_err(|_| "expected CRITICAL, MAJOR or MINOR")
}
