//! `tribunal judge`.

use jiff::{SignedDuration, Timestamp};

use super::options::{ForgeArguments, ModelArguments};
use super::terminal::{render_finding, report_model_usage, truncate_description};
use crate::cli::CommandResult;
use crate::cli::ledger_commands::location::LedgerLocation;
use crate::cli::output::{self, ListFormat};
use crate::error::BoxedError;
use crate::forge::{PullFilter, PullState};
use crate::gate::Gate;
use crate::ledger::Ledger;
use crate::workflows::review_loop::judge::spot_check::{self, AgreementCounts, AgreementReport};
use crate::workflows::review_loop::judge::{self, Judge, Judgment};
use crate::workflows::review_loop::{self, Error};
use crate::{record, text};

const DEFAULT_LOOKBACK: SignedDuration = SignedDuration::from_hours(30 * 24);
const MAX_LISTED_SPOT_CHECKS: usize = 20;
const MAX_DESCRIPTION_CHARS: usize = 100;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// One pull request, by its number or URL [default: those merged recently and not yet judged]
    #[arg(long, value_name = "PR")]
    pr: Option<String>,
    /// Judge the pull requests merged on or after this date [default: 30 days ago]
    #[arg(long, value_name = "DATE", value_parser = record::parse_timestamp, conflicts_with = "pr")]
    since: Option<Timestamp>,
    /// Post the outcomes to the pull request, where everyone's `ledger sync` finds them
    #[arg(long)]
    publish: bool,
    /// Instead of judging, show how often users agree with the judge, and the pending spot checks
    #[arg(long, conflicts_with_all = ["pr", "since", "publish"])]
    report: bool,
    #[command(flatten)]
    models: ModelArguments,
    #[command(flatten)]
    forge: ForgeArguments,
    #[command(flatten)]
    ledger_location: LedgerLocation,
    /// The output format
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ListFormat,
}

impl Arguments {
    pub async fn run(self) -> CommandResult {
        if self.report {
            self.print_report(&[], &self.ledger_location.open()?)?;
            return Ok(0);
        }

        let (mut gate, config) = self.forge.open_pull_or_repository(self.pr.as_deref()).await?;
        let models = self.models.require_models(&config)?;
        if self.publish {
            review_loop::require_token(&gate)?;
        }

        let judge = Judge { config: &config, models: &models, should_publish: self.publish };
        let mut ledger = self.ledger_location.open_or_create()?;
        let mut judgments = Vec::new();
        let result = match self.pr {
            Some(_) => judge.judge_pull(&mut gate, &mut ledger).await.map(|pull_judgments| judgments = pull_judgments),
            None => self.judge_recent_pulls(&judge, &mut gate, &mut ledger, &mut judgments).await,
        };

        report_model_usage(&models).await;
        if result.is_ok() || !judgments.is_empty() {
            self.print_report(&judgments, &ledger)?;
        }
        result.map(|()| 0)
    }

    /// Judges the pull requests merged since `--since`. On an error, `judgments` holds the results so far.
    async fn judge_recent_pulls(
        &self,
        judge: &Judge<'_>,
        gate: &mut Gate,
        ledger: &mut Ledger,
        judgments: &mut Vec<Judgment>,
    ) -> Result<(), BoxedError> {
        let since = self.since.unwrap_or_else(|| Timestamp::now() - DEFAULT_LOOKBACK);
        let mut pulls = gate.forge().list_pulls(PullFilter::UpdatedSince(Some(since))).await?;
        pulls.retain(|pull| {
            pull.state == PullState::Merged && pull.merged_at.is_none_or(|merged_at| merged_at >= since)
        });

        let mut failure_count = 0;
        for pull in pulls {
            gate.select_pull(pull);
            match judge.judge_pull(gate, ledger).await {
                Ok(pull_judgments) => judgments.extend(pull_judgments),
                Err(failure) if judge::is_recoverable(&failure) => {
                    output::print_message("warning", &format!("Pull request {}: {failure}", gate.pull().number));
                    failure_count += 1;
                }
                Err(failure) => return Err(failure),
            }
        }

        if failure_count > 0 {
            let message = format!("{} could not be judged", text::format_count(failure_count, "pull request"));
            return Err(Error::Incomplete(message).into());
        }
        Ok(())
    }

    fn print_report(&self, judgments: &[Judgment], ledger: &Ledger) -> Result<(), BoxedError> {
        let agreement = spot_check::compute_agreement(&ledger.list_histories()?);
        let json = serde_json::json!({ "schemaVersion": 1, "findings": judgments, "agreement": agreement });
        Ok(self.format.print_data(&json, || {
            let mut report: String = judgments.iter().map(render_judgment).collect();
            if judgments.is_empty() && !self.report {
                report.push_str("Nothing is left to judge.\n");
            }
            report + &render_agreement(&agreement)
        })?)
    }
}

fn render_judgment(judgment: &Judgment) -> String {
    let location = judgment.location.as_deref().unwrap_or_default();
    let heading = [judgment.describe_outcome(), &judgment.change, &judgment.id, location, &judgment.reviewer];
    let description = truncate_description(&judgment.description, MAX_DESCRIPTION_CHARS);
    render_finding(&heading, &[&format!("> {description}"), &judgment.reason])
}

fn render_agreement(AgreementReport { judged_count, in_sample, outside_sample, pending }: &AgreementReport) -> String {
    let mut lines =
        vec![format!("The judge has decided {} in this ledger.", text::format_count(*judged_count, "finding"))];
    lines.push(match in_sample.checked {
        0 => "No sampled finding has been spot-checked yet.".into(),
        _ => format!("In the sample, users agreed with {}.", format_rate(in_sample)),
    });
    if outside_sample.checked > 0 {
        let rate = format_rate(outside_sample);
        lines.push(format!("Outside the sample, where users chose what to mark, they agreed with {rate}."));
    }

    if !pending.is_empty() {
        let rows = pending.iter().rev().take(MAX_LISTED_SPOT_CHECKS).map(|finding| {
            let description = truncate_description(&finding.description, MAX_DESCRIPTION_CHARS);
            vec![finding.change.clone(), finding.id.clone(), description]
        });
        let command = "tribunal ledger mark CHANGE ID fixed|declined|refuted --publish";
        lines.push(format!("\n{} to spot-check, with `{command}`:\n", pending.len()));
        lines.push(output::format_table(&["change", "id", "finding"], rows));
    }
    lines.join("\n")
}

/// `checked` must be nonzero.
fn format_rate(AgreementCounts { checked, agreed }: &AgreementCounts) -> String {
    format!("{agreed} of {checked} ({}%)", 100 * agreed / checked)
}
