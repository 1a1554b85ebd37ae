//! `tribunal review`.

use super::options::ForgeArguments;
use super::terminal::render_finding;
use crate::cli::output::{self, ListFormat};
use crate::cli::progress::ReviewerProgressBars;
use crate::cli::{CommandResult, ERROR_EXIT_CODE};
use crate::error::BoxedError;
use crate::gate::Gate;
use crate::record::Issue;
use crate::report::messages;
use crate::text;
use crate::workflows::review_loop;
use crate::workflows::review_loop::review::{self, PersonalReviewers, ReviewResult};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The pull request: its number, its URL, or `auto` for the one that CI is running for
    #[arg(long, value_name = "PR", default_value = "auto")]
    pr: String,
    /// Post the findings under your account
    #[arg(long)]
    publish: bool,
    #[command(flatten)]
    reviewers: review::Options,
    #[command(flatten)]
    forge: ForgeArguments,
    /// The output format
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ListFormat,
}

impl Arguments {
    pub async fn run(self) -> CommandResult {
        let (gate, team_config) = self.forge.open_pull(&self.pr).await?;
        let reviewers = PersonalReviewers::load(self.reviewers, &team_config)?;
        if self.publish {
            review_loop::require_token(&gate)?;
        }

        let review = reviewers.run_review(&gate, &ReviewerProgressBars::new()).await?;
        print_review(&gate, &review, self.format)?;
        if self.publish {
            publish_review(&gate, &review).await?;
        }
        Ok(if review.run.complete { 0 } else { ERROR_EXIT_CODE })
    }
}

pub(super) fn print_review(gate: &Gate, review: &ReviewResult, format: ListFormat) -> Result<(), BoxedError> {
    for warning in &review.warnings {
        output::print_message("warning", warning);
    }

    let run = &review.run;
    let issues: Vec<&Issue> = review.issues.iter().map(|(issue, _)| issue).collect();
    let json = serde_json::json!({
        "schemaVersion": 1, "head": run.head, "complete": run.complete, "seats": run.reviewers, "issues": issues,
    });
    Ok(format.print_data(&json, || {
        let findings = text::format_count(issues.len(), "finding");
        let reviewers = text::format_count(run.reviewers.len(), "reviewer");
        let suffix = if run.complete { "" } else { " The review did not finish." };
        let totals =
            format!("{findings} from {reviewers} on {:.7} of pull request {}.{suffix}", run.head, gate.pull().number);
        issues.iter().copied().map(render_issue).chain([totals]).collect()
    })?)
}

fn render_issue(issue: &Issue) -> String {
    let location = issue.format_location().unwrap_or_default();
    render_finding(
        &[&issue.severity.to_string(), &location, &messages::format_reviewer_names(issue)],
        &[&issue.description],
    )
}

/// Publishes `review`, and prints what was posted.
pub(super) async fn publish_review(gate: &Gate, review: &ReviewResult) -> Result<(), BoxedError> {
    let published = review::publish_review(gate, review).await?;
    if let Some(warning) = &published.warning {
        output::print_message("warning", warning);
    }
    if published.rejected_count > 0 {
        output::print_message(
            "note",
            &format!("Not repeated: {} declined or refuted before", published.rejected_count),
        );
    }

    let comments = text::format_count(published.inline_comment_count, "new inline comment");
    output::print_message("published", &format!("{}: your review, with {comments}", gate.pull().url));
    Ok(())
}
