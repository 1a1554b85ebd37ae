//! Posts a user's decision as a pull request comment, so that `ledger sync` imports it in every clone.

use super::{Error, require_token};
use crate::discussion::TrackedFinding;
use crate::discussion::review_markers::{self, OutcomeEntry, OutcomesMarker};
use crate::error::BoxedError;
use crate::forge::User;
use crate::gate::Gate;
use crate::record::{Decider, MissedDefect, Outcome};
use crate::text::{self, escape_markdown, format_code_span};

const MAX_TEXT_CHARS: usize = 2000;

/// Posts `outcome` for the findings with `id`, unless it is already recorded. Returns the number of those findings.
pub async fn publish_outcome(
    gate: &Gate,
    id: &str,
    outcome: Outcome,
    reason: Option<&str>,
) -> Result<usize, BoxedError> {
    require_token(gate)?;
    let user = gate.fetch_token_owner().await?;
    let discussion = gate.fetch_discussion().await?;

    let id = id.split('/').next().unwrap_or(id).trim();
    if discussion.find_by_id(id).next().is_none() {
        return Err(Error::UnknownFinding(id.to_owned()).into());
    }
    let findings: Vec<_> = discussion.find_by_id(id).filter(|finding| !finding.belongs_to(user)).collect();
    if findings.is_empty() {
        let action = "mark their own reviewer's finding";
        return Err(Error::NotAuthorized { action, login: user.login.clone() }.into());
    }
    if gate.fetch_own_rank(Decider::Human).await? != Some(Decider::Human) {
        return Err(Error::NotAuthorized { action: "mark a finding", login: user.login.clone() }.into());
    }

    let outcomes: Vec<OutcomeEntry> =
        findings.iter().map(|finding| OutcomeEntry::new(&finding.key, outcome, reason, None)).collect();
    let is_duplicate = findings.iter().zip(&outcomes).all(|(finding, entry)| is_recorded(finding, entry, user));
    if !is_duplicate {
        let suffix =
            reason.map(|reason| format!(": {}", escape_markdown(&sanitize_text(reason)))).unwrap_or(".".into());
        let marker = OutcomesMarker { rank: Decider::Human, outcomes }.to_marker();
        let body = format!("{marker}\nMarked {} as **{outcome}**{suffix}", format_code_span(findings[0].id()));
        gate.forge().create_comment(gate.pull(), &body).await?;
    }
    Ok(findings.len())
}

/// True if the current outcome of `finding` is `entry`, as decided by `user`.
fn is_recorded(finding: &TrackedFinding, entry: &OutcomeEntry, user: &User) -> bool {
    finding.answer().is_some_and(|answer| {
        answer.decided_by == Decider::Human
            && answer.outcome == entry.outcome
            && answer.reason == entry.reason
            && answer.answered_by.as_deref().is_some_and(|login| user.has_login(login))
    })
}

/// Posts `miss`, unless the pull request already has one with the same description and file.
pub async fn publish_miss(gate: &Gate, miss: MissedDefect) -> Result<(), BoxedError> {
    require_token(gate)?;
    if !gate.can_report_misses().await? {
        let login = gate.fetch_token_owner().await?.login.clone();
        return Err(Error::NotAuthorized { action: "report a miss", login }.into());
    }

    let miss = MissedDefect {
        description: sanitize_text(&miss.description),
        file_path: miss.file_path.as_deref().map(sanitize_text),
        category: miss.category.as_deref().map(sanitize_text),
        found_by: miss.found_by.as_deref().map(sanitize_text),
        timestamp: None,
        ..miss
    };
    let is_duplicate =
        |existing: &MissedDefect| existing.description == miss.description && existing.file_path == miss.file_path;
    if gate.fetch_discussion().await?.misses.iter().any(is_duplicate) {
        return Ok(());
    }

    let location = miss.file_path.as_ref().map(|path| format!(" in {}", format_code_span(path))).unwrap_or_default();
    let message = format!("**No reviewer caught this**{location}: {}", escape_markdown(&miss.description));
    gate.forge().create_comment(gate.pull(), &format!("{}\n{message}", review_markers::encode_miss(&miss))).await?;
    Ok(())
}

/// Masks secrets in `input` and truncates it to `MAX_TEXT_CHARS`.
fn sanitize_text(input: &str) -> String {
    text::truncate_text(&text::mask_secrets(input.trim()), MAX_TEXT_CHARS)
}
