//! `tribunal respond`.

use std::path::PathBuf;

use super::options::{ForgeArguments, ModelArguments};
use super::terminal::{render_finding, report_model_usage, truncate_description};
use crate::cli::CommandResult;
use crate::cli::output::{self, ListFormat};
use crate::engines::dynamic;
use crate::engines::task::Permissions;
use crate::error::BoxedError;
use crate::gate::Gate;
use crate::record::{self, Decider};
use crate::workflows::review_loop::respond::{self, FindingResponse, Responder};
use crate::workflows::review_loop::{self, Error};
use crate::{forge, text};

const MAX_DESCRIPTION_CHARS: usize = 200;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The pull request: its number, its URL, or `auto` for the one that CI is running for
    #[arg(long, value_name = "PR", default_value = "auto")]
    pr: String,
    /// Post the replies. Those that name a new commit also need --push
    #[arg(long)]
    publish: bool,
    /// Push the fixes to the pull request's branch
    #[arg(long)]
    push: bool,
    /// Answer only the findings with these ids
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    only: Vec<String>,
    /// Test each fix in the sandbox with this command instead of the policy's
    #[arg(long, value_name = "CMD", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    test_command: Option<String>,
    /// Let the tests read this file or directory from outside the checkout
    #[arg(long, value_name = "PATH", value_parser = |path: &str| std::fs::canonicalize(path))]
    sandbox_read: Vec<PathBuf>,
    /// Run the tests without the sandbox, with your privileges
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    models: ModelArguments,
    #[command(flatten)]
    forge: ForgeArguments,
    /// The output format
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ListFormat,
}

impl Arguments {
    pub async fn run(self) -> CommandResult {
        let (gate, config) = self.forge.open_pull(&self.pr).await?;
        let models = self.models.require_models(&config)?;
        self.check_permissions(&gate).await?;

        let discussion = gate.fetch_discussion().await?;
        if let Some(unknown_id) = self.only.iter().find(|id| discussion.find_by_id(id).next().is_none()) {
            return Err(Error::UnknownFinding(unknown_id.clone()).into());
        }
        let mut findings = respond::list_open_findings(&gate, &discussion).await?;
        findings.retain(|finding| self.only.is_empty() || self.only.iter().any(|id| finding.has_id(id)));

        let has_test_command = config.policy.tests.command.is_some();
        let permissions = Permissions { full: self.models.full, no_sandbox: self.no_sandbox };
        let test_options = dynamic::DynamicOptions {
            test_command: self.test_command.clone(),
            sandbox_read: self.sandbox_read.clone(),
            ..Default::default()
        };
        let mut responder = Responder::new(&gate, &models, config, permissions, test_options).await?;
        match responder.find_unused_test_command() {
            Some(_) if self.push && has_test_command => return Err(Error::UntestedFixes.into()),
            Some(command) => {
                output::print_message("note", &format!("Fixes are not tested: pass --test-command '{command}'"))
            }
            None => {}
        }

        let mut responses = Vec::new();
        for finding in findings {
            responses.push(responder.respond_to_finding(finding).await?);
        }
        report_model_usage(&models).await;

        let json = serde_json::json!({ "schemaVersion": 1, "responses": responses });
        self.format.print_data(&json, || render_responses(&responses))?;
        self.publish_responses(&gate, &responder, &responses).await?;
        Ok(0)
    }

    /// Fails if `--push` or `--publish` cannot succeed, before any model request is made.
    async fn check_permissions(&self, gate: &Gate) -> Result<(), BoxedError> {
        if self.push && gate.pull().fork.is_some() && gate.forge().location().kind == forge::ForgeKind::Gitlab {
            return Err(Error::GitLabFork.into());
        }
        if self.publish {
            review_loop::require_token(gate)?;
            if gate.fetch_own_rank(Decider::Author).await?.is_none() {
                let login = gate.fetch_token_owner().await?.login.clone();
                return Err(Error::NotAuthorized { action: "reply to findings", login }.into());
            }
        }
        Ok(())
    }

    /// Pushes the fixes if `--push` is set, then posts the replies if `--publish` is set.
    async fn publish_responses(
        &self,
        gate: &Gate,
        responder: &Responder<'_>,
        responses: &[FindingResponse],
    ) -> Result<(), BoxedError> {
        let pull = gate.pull();
        let fix_count = responses.iter().filter(|response| response.diff.is_some()).count();
        if fix_count > 0 {
            let commits = text::format_count(fix_count, "commit");
            let head = responder.get_head_commit();
            output::print_message("fixes", &format!("{commits}; to apply them: git merge --ff-only {head}"));
            if self.push {
                respond::push_fixes(responder)?;
                output::print_message("pushed", &format!("{commits} to {}", pull.head_branch));
            }
        }

        if self.publish {
            let posted_count = respond::post_replies(gate, responses, self.push).await?;
            output::print_message(
                "published",
                &format!("{}: {}", pull.url, text::format_count(posted_count, "response")),
            );
            if fix_count > 0 && !self.push {
                output::print_message("note", "Responses that name a new commit were not posted: pass --push");
            }
        } else if responses.iter().any(|response| response.outcome != record::Outcome::Unanswered) {
            output::print_message(
                "note",
                "Nothing was posted: pass --publish for the replies, and --push for the fixes",
            );
        }
        Ok(())
    }
}

fn render_responses(responses: &[FindingResponse]) -> String {
    use record::Outcome::{Declined, Fixed, Refuted, Unanswered};
    if responses.is_empty() {
        return "No finding is waiting for a reply.".to_owned();
    }

    let count_responses = |outcome| responses.iter().filter(|response| response.outcome == outcome).count();
    let [fixed, declined, refuted, unanswered] = [Fixed, Declined, Refuted, Unanswered].map(count_responses);
    let totals = format!("{fixed} fixed, {declined} declined, {refuted} refuted, {unanswered} left for you.");
    responses.iter().map(render_response).chain([totals]).collect()
}

fn render_response(response: &FindingResponse) -> String {
    let description = format!("> {}", truncate_description(&response.description, MAX_DESCRIPTION_CHARS));
    let quote = response.quote.as_ref().map(|quote| format!("{}: {}", quote.file_path, quote.code.trim()));
    let commit = response.commit.as_ref().map(|commit| match &response.test_summary {
        Some(summary) => format!("Commit {commit:.7}. {summary}."),
        None => format!("Already fixed as of {commit:.7}."),
    });
    let mut details = vec![description.as_str(), &response.reason];
    details.extend([&quote, &commit, &response.diff].into_iter().filter_map(Option::as_deref));

    let location = response.location.as_deref().unwrap_or_default();
    render_finding(&[&response.outcome.to_string(), &response.id, location, &response.reviewer], &details)
}
