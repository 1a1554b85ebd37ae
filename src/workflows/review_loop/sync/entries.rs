//! Converts a pull request's discussion into ledger entries.

use std::collections::{BTreeMap, HashMap};

use crate::discussion::review_markers::ReviewRun;
use crate::discussion::{Discussion, GateOverride, Origin, OverrideKind, TrackedFinding, find_engine};
use crate::gate::Gate;
use crate::ledger::LedgerEntry;
use crate::record::{ChangeEvent, LedgerRow, Outcome, OutcomeLabel, Override, RulingSummary};
use crate::workflows::review_loop::format_change_name;

pub fn build_entries(gate: &Gate, discussion: &Discussion) -> Vec<LedgerEntry> {
    let author = Some(gate.pull().author.login.clone()).filter(|login| !login.is_empty());
    let base_row = LedgerRow { change: format_change_name(gate), author, ..LedgerRow::default() };
    let runs = discussion.list_runs();

    let mut rows = build_usage_rows(&base_row, &runs);
    rows.extend(discussion.findings.iter().flat_map(|finding| build_finding_rows(&base_row, finding, &runs)));

    let row_entries = rows.into_iter().map(|row| LedgerEntry::Row(Box::new(row)));
    let event_entries =
        list_events(discussion).map(|event| LedgerEntry::Event { change: base_row.change.clone(), event });
    row_entries.chain(event_entries).collect()
}

/// Builds a row for each reviewer of each of `runs`. It holds that reviewer's usage, and no finding.
fn build_usage_rows(base_row: &LedgerRow, runs: &[ReviewRun]) -> Vec<LedgerRow> {
    let mut rows = Vec::new();
    let mut run_counts = HashMap::new();
    for run in runs {
        for reviewer in &run.reviewers {
            let engine = reviewer.engine.as_ref().map(ToString::to_string).unwrap_or_default();
            let run_count: &mut usize = run_counts.entry((&run.head, &reviewer.persona, engine.clone())).or_default();
            *run_count += 1;
            rows.push(LedgerRow {
                agent_persona: reviewer.persona.clone(),
                id: Some(format!("{:.12}/{engine}/{run_count}", run.head)),
                timestamp: run.timestamp,
                engine: reviewer.engine.clone(),
                usage: reviewer.usage,
                ..base_row.clone()
            });
        }
    }
    rows
}

/// Builds a row for each reviewer that reported `finding`.
fn build_finding_rows(base_row: &LedgerRow, finding: &TrackedFinding, runs: &[ReviewRun]) -> Vec<LedgerRow> {
    let replies = finding.replies.iter().filter_map(|reply| Some((reply.rank, reply.answer.clone()?)));
    let closure = build_closure_label(finding).map(|label| (label.decided_by, label));
    let latest_by_rank: BTreeMap<_, _> = closure.into_iter().chain(replies).collect();
    let answers: Vec<OutcomeLabel> = latest_by_rank.into_values().collect();

    let mut reviewers = Vec::new();
    for reviewer in finding.first.finding.raised_by.iter().chain(&finding.latest().finding.raised_by) {
        if !reviewers.contains(&reviewer) {
            reviewers.push(reviewer);
        }
    }

    let rows = reviewers.iter().enumerate().map(|(index, reviewer)| {
        // One persona may have run on several engines.
        let id = match reviewers[..index].iter().filter(|previous| previous.persona == reviewer.persona).count() {
            0 => finding.key.clone(),
            duplicate_count => format!("{}/{duplicate_count}", finding.key),
        };
        LedgerRow {
            agent_persona: reviewer.persona.clone(),
            id: Some(id),
            issue_id: Some(finding.id().to_owned()),
            timestamp: finding.created_at,
            engine: find_engine(reviewer, runs),
            confidence_score: finding.latest().confidence.map(|confidence| confidence.clamp(0.0, 1.0)),
            score: (finding.origin != Origin::Other).then_some(finding.first.finding.score.clamp(0.0, 1.0)),
            finding: Some(finding.first.to_finding()),
            labels: answers.clone(),
            ..base_row.clone()
        }
    });
    rows.collect()
}

/// Returns `Fixed` if Tribunal closed the thread of `finding` because a push removed it. Any reply takes precedence.
fn build_closure_label(finding: &TrackedFinding) -> Option<OutcomeLabel> {
    let commit = finding.first.finding.gone_in.as_ref()?;
    let reason = Some(format!("No longer found in {commit:.7}"));
    // It is dated before every reply, so that it never replaces one that an earlier sync classified.
    Some(OutcomeLabel { outcome: Outcome::Fixed, reason, answered_at: finding.created_at, ..OutcomeLabel::default() })
}

/// Lists the ruling, overrides, waivers and misses in `discussion`.
fn list_events(discussion: &Discussion) -> impl Iterator<Item = ChangeEvent> {
    let timestamp = discussion.summary.as_ref().map(|summary| summary.updated_at);
    let rulings = discussion
        .record
        .ruling
        .iter()
        .map(move |ruling| ChangeEvent::Ruling(RulingSummary::from_ruling(ruling, timestamp)));

    // The ledger stores one override for each user, head and issue, so only the last is emitted.
    let overrides = discussion.record.overrides.iter().map(convert_override).chain(discussion.waivers.iter().cloned());
    let latest_overrides: BTreeMap<_, _> =
        overrides.map(|entry| ((entry.by.clone(), entry.head.clone(), entry.issue_id.clone()), entry)).collect();

    let misses = discussion.misses.iter().cloned().map(ChangeEvent::Miss);
    rulings.chain(latest_overrides.into_values().map(ChangeEvent::Override)).chain(misses)
}

fn convert_override(GateOverride { kind, login, timestamp, head, .. }: &GateOverride) -> Override {
    let reason = if *kind == OverrideKind::Skip { "skipped in the title" } else { "the override label" };
    Override {
        by: login.clone(),
        reason: reason.into(),
        head: Some(head.clone()),
        issue_id: None,
        timestamp: *timestamp,
    }
}
