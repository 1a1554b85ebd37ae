//! `tribunal watch`.

use std::time::Duration;

use jiff::SignedDuration;

use super::options::ForgeArguments;
use super::review::{print_review, publish_review};
use crate::cli::output::{self, ListFormat};
use crate::cli::{CommandResult, ERROR_EXIT_CODE};
use crate::discussion::review_markers::ReviewRun;
use crate::error::BoxedError;
use crate::forge::{PullFilter, PullRequest};
use crate::gate::Gate;
use crate::workflows::review_loop;
use crate::workflows::review_loop::review::{self, PersonalReviewers};
use crate::workflows::review_loop::watch::{Eligibility, Watcher};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Post the findings under your account. Without it, they are only printed
    #[arg(long)]
    publish: bool,
    /// How long to wait between polls, as in 90s, 15m or 2h
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = parse_interval, conflicts_with = "once")]
    interval: Duration,
    /// Poll once and exit, as for cron
    #[arg(long)]
    once: bool,
    /// Also review forks by users without write access. Your agent then reads untrusted text, with your privileges
    #[arg(long)]
    outsiders: bool,
    #[command(flatten)]
    reviewers: review::Options,
    #[command(flatten)]
    forge: ForgeArguments,
}

fn parse_interval(text: &str) -> Result<Duration, &'static str> {
    let interval = text.trim().parse::<SignedDuration>().ok().and_then(|signed| Duration::try_from(signed).ok());
    interval
        .filter(|interval| interval.as_secs() > 0)
        .ok_or("expected a second or more, with its unit, as in 90s, 15m or 2h")
}

impl Arguments {
    pub async fn run(self) -> CommandResult {
        let (mut gate, team_config) = self.forge.open_repository()?;
        let reviewers = PersonalReviewers::load(self.reviewers.clone(), &team_config)?;
        review_loop::require_token(&gate)?;
        let Some(watcher) = Watcher::try_acquire(&gate, self.publish).await? else {
            output::print_message("note", "Another process is watching this repository for you");
            return Ok(0);
        };

        loop {
            let result = self.poll_open_pulls(&mut gate, &watcher, &reviewers).await;
            if self.once {
                return result;
            }
            if let Err(failure) = result {
                output::print_error(&failure);
            }
            tokio::time::sleep(self.interval).await;
        }
    }

    async fn poll_open_pulls(
        &self,
        gate: &mut Gate,
        watcher: &Watcher,
        reviewers: &PersonalReviewers,
    ) -> CommandResult {
        let mut has_failure = false;
        for pull in gate.forge().list_pulls(PullFilter::Open).await? {
            let number = pull.number;
            match self.review_pull(gate, pull, watcher, reviewers).await {
                Ok(is_complete) => has_failure |= !is_complete,
                Err(failure) => {
                    output::print_message(
                        "warning",
                        &format!("Pull request {number}: {failure}. {}", failure.get_hint()),
                    );
                    has_failure = true;
                }
            }
        }
        Ok(if has_failure { ERROR_EXIT_CODE } else { 0 })
    }

    /// Reviews `pull` if it is eligible. Returns false if a review ran and did not complete.
    async fn review_pull(
        &self,
        gate: &mut Gate,
        pull: PullRequest,
        watcher: &Watcher,
        reviewers: &PersonalReviewers,
    ) -> Result<bool, BoxedError> {
        gate.select_pull(pull);
        if watcher.check_eligibility(gate).await? == Eligibility::Skipped {
            return Ok(true);
        }

        // The listing may have become stale during earlier reviews, and GitLab's listing lacks the base commit.
        gate.reload_pull().await?;
        match watcher.check_eligibility(gate).await? {
            Eligibility::Skipped => return Ok(true),
            Eligibility::UntrustedFork if !self.outsiders => {
                let url = &gate.pull().url;
                output::print_message(
                    "skipped",
                    &format!("{url} is from a user without write access: pass --outsiders to review it"),
                );
                return Ok(true);
            }
            Eligibility::UntrustedFork | Eligibility::Eligible => {}
        }

        let review = reviewers.run_review(gate, &()).await?;
        print_review(gate, &review, ListFormat::Text)?;
        let publish_result = if self.publish { publish_review(gate, &review).await } else { Ok(()) };

        let complete = review.run.complete && publish_result.is_ok();
        watcher.record_run(gate.pull(), ReviewRun { complete, ..review.run })?;
        publish_result.map(|()| complete)
    }
}
