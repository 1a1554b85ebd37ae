//! Adjusts a new ruling for previous review runs. A reply never removes a gating issue: only a waiver does.

use std::cmp::Reverse;

use super::carry::carry_issues_forward;
use crate::discussion::review_markers::get_head;
use crate::discussion::{Discussion, LineMapper, Origin, find_precedents, find_reverted_fix};
use crate::forge::Error;
use crate::forge::source::PullSource;
use crate::record::{Disposition, Fact, Issue, Ruling};
use crate::text;
use crate::verdict::EngineKind;

/// Returns `ruling` with previous issues carried forward and previous replies applied. It reads source files.
pub async fn reconcile_ruling(
    source: PullSource<'_>,
    discussion: &Discussion,
    mut ruling: Ruling,
) -> Result<Ruling, Error> {
    let mut mapper = LineMapper::new(source, get_head(&ruling));
    if let Some(previous) = &discussion.record.ruling {
        carry_issues_forward(source, &mut mapper, previous, &mut ruling).await?;
    }
    apply_previous_replies(&mut mapper, discussion, &mut ruling).await?;
    Ok(ruling)
}

async fn apply_previous_replies(
    mapper: &mut LineMapper<'_>,
    discussion: &Discussion,
    ruling: &mut Ruling,
) -> Result<(), Error> {
    let rejected_findings = discussion.findings.iter().filter(|finding| finding.rejection().is_some());
    let precedents = find_precedents(mapper, &ruling.issues, rejected_findings).await?;
    let mut suppressed_ids = Vec::new();
    let mut has_downgrade = false;
    for (issue, rejected) in ruling.issues.iter_mut().zip(precedents) {
        if issue.disposition == Disposition::Quiet || issue.waiver.is_some() {
            continue;
        }
        let answers = rejected.iter().filter_map(|finding| finding.rejection());
        if let Some(answer) = answers.max_by_key(|answer| answer.decided_by) {
            let rejection = format!("{} by {}", answer.outcome, answer.answered_by.as_deref().unwrap_or_default());
            // Suppressing an issue with an open thread would close that thread as if the code had been fixed.
            let has_thread =
                rejected.iter().any(|finding| finding.origin == Origin::Panel && finding.has_open_thread());
            if issue.disposition.is_gating() {
                issue.factors.retain(|factor| *factor != format_rejection_factor(&rejection));
                issue.factors.push(format_rejection_factor(&rejection));
            } else if !has_thread {
                issue.factors.push(format!("Not repeated: {rejection} on this code"));
                issue.disposition = Disposition::Quiet;
                suppressed_ids.push(issue.id.clone());
                continue;
            }
        }
        if let Some(fixed) = find_reverted_fix(mapper, &discussion.findings, issue).await? {
            let reason = format!("would undo the accepted fix of {}, so it needs human review", fixed.id());
            if issue.disposition == Disposition::Block && is_unverified_opinion(issue) {
                issue.disposition = Disposition::Elevate;
                issue.factors.push(format!("Does not block: it {reason}"));
                has_downgrade = true;
            }
            ruling.notices.push(format!("{} {reason}", issue.id));
        }
    }
    if !suppressed_ids.is_empty() {
        let ids = text::format_truncated_list(&suppressed_ids, 20);
        ruling.notices.push(format!("Declined or refuted before, so not repeated: {ids}"));
    }
    if has_downgrade || !suppressed_ids.is_empty() {
        ruling.issues.sort_by_key(|issue| Reverse(issue.disposition));
    }
    Ok(())
}

fn format_rejection_factor(rejection: &str) -> String {
    format!("Was {rejection}, which does not lift it: a waiver does")
}

/// Returns true if only models and agents report `issue`, and no run reproduced it.
fn is_unverified_opinion(issue: &Issue) -> bool {
    let mut engines = issue.findings.iter().filter_map(|vote| vote.engine.as_ref());
    engines.all(|engine| matches!(engine.kind, EngineKind::Model | EngineKind::Command))
        && !issue.evidence.iter().any(|fact| matches!(fact, Fact::Reproduced { .. }))
}
