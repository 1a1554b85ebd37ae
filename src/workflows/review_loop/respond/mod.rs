//! Responds to each open finding on the author's behalf, with a commit, a reason or a quote.

mod edits;
mod proposal;
mod publish;
mod testing;

use std::sync::Arc;

pub use publish::{post_replies, push_fixes};
use serde::Serialize;

use self::edits::Edit;
use self::proposal::{INSTRUCTIONS, Proposal, ProposedAction};
use self::testing::FixTester;
use super::Error;
use super::prompt::{self, FindingPrompt};
use crate::change::{Change, Repository};
use crate::config::{Config, Tier};
use crate::discussion::{Discussion, TrackedFinding};
use crate::engines::dynamic;
use crate::engines::model::{ModelClient, ModelRequest};
use crate::engines::task::{AuditContext, Permissions};
use crate::error::BoxedError;
use crate::forge::PullState;
use crate::gate::Gate;
use crate::record::Outcome;
use crate::text;

/// A rejected proposal is retried once, with the reason for the rejection.
const MAX_ATTEMPTS: usize = 2;
const MAX_REASON_CHARS: usize = 1000;
const MAX_SUBJECT_CHARS: usize = 72;

/// The response to one finding.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FindingResponse {
    pub id: String,
    pub reviewer: String,
    #[serde(rename = "place")]
    pub location: Option<String>,
    pub description: String,
    /// `Unanswered` if the author must respond manually.
    pub outcome: Outcome,
    pub reason: String,
    /// The commit that fixes the finding, or one in which it is already fixed.
    pub commit: Option<String>,
    /// The diff of `commit`, if it is a new commit.
    pub diff: Option<String>,
    /// The test result for `commit`, if it is a new commit.
    #[serde(rename = "tests")]
    pub test_summary: Option<String>,
    /// The verified source text that refutes the finding.
    pub quote: Option<VerifiedQuote>,
    pub model: Option<String>,
    #[serde(skip)]
    key: String,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VerifiedQuote {
    pub file_path: String,
    pub code: String,
}

/// The response for an accepted proposal, or the reason that the proposal was rejected.
type ProposalResult = Result<FindingResponse, String>;

/// Responds to a pull request's findings in sequence. Each prompt includes the fixes committed before it.
pub struct Responder<'a> {
    gate: &'a Gate,
    models: &'a ModelClient,
    repository: Repository,
    /// The pull request with the fixes committed so far.
    context: Arc<AuditContext>,
    tester: FixTester,
}

/// Lists the findings that have no reply. The token owner's findings are excluded, unless that user is the author.
pub async fn list_open_findings<'a>(
    gate: &Gate,
    discussion: &'a Discussion,
) -> Result<Vec<&'a TrackedFinding>, BoxedError> {
    let user = if gate.forge().location().has_token() { Some(gate.fetch_token_owner().await?) } else { None };
    let is_excluded = |finding: &TrackedFinding| {
        user.is_some_and(|user| finding.belongs_to(user) && !gate.pull().author.has_login(&user.login))
    };
    Ok(discussion.findings.iter().filter(|finding| !finding.has_reply() && !is_excluded(finding)).collect())
}

impl<'a> Responder<'a> {
    pub async fn new(
        gate: &'a Gate,
        models: &'a ModelClient,
        config: Config,
        permissions: Permissions,
        test_options: dynamic::DynamicOptions,
    ) -> Result<Self, BoxedError> {
        if gate.pull().state != PullState::Open {
            return Err(Error::NotOpen(gate.pull().number).into());
        }

        let (change, _) = gate.source().load_change().await?;
        let repository = change.head.get_stored_commit().ok_or(Error::NoClone)?.0.clone();
        repository.check_identity()?;

        let context = AuditContext::new(change, config, permissions, Default::default());
        let tester = FixTester::new(Arc::clone(&context), test_options);
        Ok(Self { gate, models, repository, context, tester })
    }

    /// Returns the commit of the last fix, or the pull request's head if there is no fix.
    pub fn get_head_commit(&self) -> &str {
        self.context.change.head.commit().unwrap_or_default()
    }

    /// Returns the project's test command, if it has one that this run will not use.
    pub fn find_unused_test_command(&self) -> Option<String> {
        self.tester.find_unused_command()
    }

    /// Responds to `finding` in a new model conversation that contains no other finding.
    pub async fn respond_to_finding(&mut self, finding: &TrackedFinding) -> Result<FindingResponse, BoxedError> {
        let context = Arc::clone(&self.context);
        let finding_prompt = FindingPrompt::new(self.gate, &context, finding).await?;
        let mut input = finding_prompt.render_input();
        let mut unanswered = FindingResponse {
            id: finding.id().to_owned(),
            reviewer: finding.reviewer().to_owned(),
            location: finding.latest().format_location(),
            description: finding.latest().finding.description.clone(),
            key: finding.key.clone(),
            ..FindingResponse::default()
        };

        for _ in 0..MAX_ATTEMPTS {
            let request = ModelRequest {
                purpose: "respond",
                instructions: INSTRUCTIONS,
                input: &input,
                change: Some(&context.change),
                tier: Tier::Deep,
                avoided_models: &[],
            };
            let completion = match self.models.send_request::<Proposal>(request).await {
                Err(error) if prompt::is_permanent_error(&error) => {
                    return Ok(FindingResponse { reason: error.to_string(), ..unanswered });
                }
                result => result?,
            };

            let proposal = completion.value;
            let reason = text::truncate_text(proposal.reason.trim(), MAX_REASON_CHARS);
            let draft = FindingResponse { reason, model: Some(completion.model), ..unanswered.clone() };
            let attempted_edits: String = proposal.edits.iter().map(Edit::to_string).collect();
            let rejection = match self.apply_proposal(finding, &finding_prompt, proposal, draft).await? {
                Ok(response) => return Ok(response),
                Err(rejection) => rejection,
            };

            let feedback = prompt::sanitize_comment(&format!("{rejection}\n{attempted_edits}"));
            input = format!("{input}\n{}", prompt::wrap_in_tag("your-last-answer-was-rejected", &feedback));
            unanswered.reason =
                format!("The model's response was rejected: {}", rejection.lines().next().unwrap_or_default());
        }
        Ok(unanswered)
    }

    /// Validates `proposal`, commits it if it is a fix, and completes `draft` with the outcome.
    async fn apply_proposal(
        &mut self,
        finding: &TrackedFinding,
        finding_prompt: &FindingPrompt<'_>,
        proposal: Proposal,
        draft: FindingResponse,
    ) -> Result<ProposalResult, BoxedError> {
        Ok(match proposal.decision {
            ProposedAction::Unsure => Ok(draft),
            ProposedAction::Decline => Ok(FindingResponse { outcome: Outcome::Declined, ..draft }),
            ProposedAction::Refute => match finding_prompt.verify_quote(proposal.file_path, proposal.quote) {
                Some((file_path, code)) => {
                    let quote = Some(VerifiedQuote { file_path, code });
                    Ok(FindingResponse { outcome: Outcome::Refuted, quote, ..draft })
                }
                None => Err("the quote is not code in that file".into()),
            },
            ProposedAction::AlreadyFixed if finding_prompt.is_file_edited() => Ok(FindingResponse {
                outcome: Outcome::Fixed,
                commit: Some(self.get_head_commit().to_owned()),
                ..draft
            }),
            ProposedAction::AlreadyFixed => Err("the file has not changed since the finding was reported".into()),
            ProposedAction::Fix => self.commit_fix(finding, proposal, draft).await?,
        })
    }

    /// Commits the edits of `proposal` and tests them. `context` advances to the commit only if it is accepted.
    async fn commit_fix(
        &mut self,
        finding: &TrackedFinding,
        proposal: Proposal,
        draft: FindingResponse,
    ) -> Result<ProposalResult, BoxedError> {
        let finding_path = finding.latest().path.as_deref();
        let files = match edits::apply_edits(&self.repository, &self.context, finding_path, &proposal.edits) {
            Ok(files) => files,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let message = format_commit_message(proposal.subject.as_deref(), &draft);
        let commit = self.repository.create_commit(self.get_head_commit(), &files, &message)?;

        let fix = Change::from_revisions(&self.repository, self.get_head_commit(), &commit)?;
        let test_summary = match self.tester.test_fix(&fix).await? {
            Ok(summary) => summary,
            Err(rejection) => return Ok(Err(rejection)),
        };

        let change = Change::from_revisions(&self.repository, &self.gate.pull().base, &commit)?;
        self.context =
            AuditContext::new(change, self.context.config.clone(), self.context.permissions, Default::default());
        Ok(Ok(FindingResponse {
            outcome: Outcome::Fixed,
            commit: Some(commit),
            diff: Some(fix.format_diff()),
            test_summary: Some(test_summary),
            ..draft
        }))
    }
}

/// Omits `response.reason` and strips `#@[]` from `subject`, because a forge acts on `closes #1` and `[skip ci]`.
fn format_commit_message(subject: Option<&str>, response: &FindingResponse) -> String {
    let collapse_whitespace =
        |input: &str| text::escape_terminal(&input.split_whitespace().collect::<Vec<_>>().join(" "));
    let subject = subject.map(collapse_whitespace).filter(|subject| !subject.is_empty());
    let subject = subject.unwrap_or("Fix a review finding".into()).replace(['#', '@', '[', ']'], "");
    format!(
        "{}\n\nAnswers the finding {} of {}.\nWritten by a model: {}.\n",
        text::truncate_text(&subject, MAX_SUBJECT_CHARS),
        collapse_whitespace(&response.id),
        collapse_whitespace(&response.reviewer),
        response.model.as_deref().unwrap_or_default(),
    )
}
