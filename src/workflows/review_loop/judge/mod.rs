//! Judges every finding of a merged pull request, independently of the reviewer and the author.

mod comment;
mod judgment;
pub mod spot_check;

use futures_util::future::join_all;
use jiff::Timestamp;
pub use judgment::Judgment;

use super::prompt::FindingPrompt;
use super::{Error, format_change_name, sync};
use crate::config::Config;
use crate::discussion::TrackedFinding;
use crate::engines::model::{ModelClient, ModelError};
use crate::engines::task::{AuditContext, Permissions};
use crate::error::BoxedError;
use crate::forge::{self, PullState};
use crate::gate::Gate;
use crate::ledger::{Ledger, LedgerEntry};
use crate::record::{Decider, OutcomeLabel};

pub struct Judge<'a> {
    pub config: &'a Config,
    pub models: &'a ModelClient,
    pub should_publish: bool,
}

impl Judge<'_> {
    /// Judges the pull request that `gate` has selected, and records the outcomes in `ledger`.
    /// Returns an empty list if it has no findings or was already judged.
    pub async fn judge_pull(&self, gate: &mut Gate, ledger: &mut Ledger) -> Result<Vec<Judgment>, BoxedError> {
        if gate.pull().state != PullState::Merged {
            return Err(Error::NotMerged(gate.pull().number).into());
        }

        let discussion = gate.fetch_discussion().await?;
        ledger.record_entries(&sync::build_entries(gate, &discussion))?;
        if discussion.findings.is_empty() || discussion.is_judged {
            return Ok(Vec::new());
        }

        let change_name = format_change_name(gate);
        let cursor_name = format!("judged {change_name}");
        if !self.should_publish && ledger.get_cursor(&cursor_name)?.is_some() {
            return Ok(Vec::new());
        }
        if self.should_publish && gate.fetch_own_rank(Decider::Judge).await? != Some(Decider::Judge) {
            let login = gate.fetch_token_owner().await?.login.clone();
            return Err(Error::NotAuthorized { action: "publish a judgment", login }.into());
        }

        // A pull request from a listing may lack its base commits.
        gate.reload_pull().await?;
        let judgments = self.judge_findings(gate, &discussion.findings, &change_name).await?;

        if self.should_publish {
            gate.forge().create_comment(gate.pull(), &comment::render_comment(&change_name, &judgments)).await?;
            // Read the outcomes back from the forge, so that this ledger matches those of other clones.
            ledger.record_entries(&sync::build_entries(gate, &gate.fetch_discussion().await?))?;
        } else {
            let mut entries = sync::build_entries(gate, &discussion);
            attach_judgments(&mut entries, &judgments);
            entries.push(LedgerEntry::Cursor { name: cursor_name, value: gate.pull().head.clone() });
            ledger.record_entries(&entries)?;
        }
        Ok(judgments)
    }

    /// Judges `findings` concurrently. Fails on a retryable model error, or if no request succeeded.
    async fn judge_findings(
        &self,
        gate: &Gate,
        findings: &[TrackedFinding],
        change_name: &str,
    ) -> Result<Vec<Judgment>, BoxedError> {
        let (change, _) = gate.source().load_change().await?;
        let context = AuditContext::new(change, self.config.clone(), Permissions::default(), Default::default());
        let mut prompts = Vec::new();
        for finding in findings {
            prompts.push(FindingPrompt::new(gate, &context, finding).await?);
        }

        let requests = findings
            .iter()
            .zip(&prompts)
            .map(|(finding, prompt)| judgment::judge_finding(self.models, &context, finding, prompt, change_name));
        let judgments = join_all(requests).await.into_iter().collect::<Result<Vec<_>, _>>()?;

        if let Some(first) = judgments.first()
            && judgments.iter().all(|judgment| judgment.model.is_none())
        {
            return Err(Error::Incomplete(format!("nothing was judged: {}", first.reason)).into());
        }
        Ok(judgments)
    }
}

/// True if other pull requests can still be judged after `failure`.
pub fn is_recoverable(failure: &BoxedError) -> bool {
    failure.downcast::<ModelError>().is_none()
        && failure.downcast::<forge::Error>().is_none_or(sync::is_pull_specific_error)
}

/// Adds each of `judgments` to its finding's rows in `entries`.
fn attach_judgments(entries: &mut [LedgerEntry], judgments: &[Judgment]) {
    for entry in entries {
        if let LedgerEntry::Row(row) = entry
            && let Some(judgment) =
                judgments.iter().find(|judgment| spot_check::get_finding_key(row) == Some(&judgment.id))
        {
            row.labels.push(OutcomeLabel {
                outcome: judgment.outcome,
                decided_by: Decider::Judge,
                model_labelled: true,
                answered_by: judgment.model.clone(),
                answered_at: Some(Timestamp::now()),
                reason: Some(judgment.reason.clone()),
            });
        }
    }
}
