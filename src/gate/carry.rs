//! Keeps an issue from a model or an agent gating until its code changes, so that a rerun cannot remove it.

use std::collections::HashSet;

use super::issue_mapper::map_issue;
use crate::consensus::TermVector;
use crate::discussion::LineMapper;
use crate::discussion::marker::FindingMarker;
use crate::discussion::review_markers::get_head;
use crate::forge::Error;
use crate::forge::source::PullSource;
use crate::record::{Binding, Fact, Issue, ReviewerState, Ruling, Vote};
use crate::verdict::{Decision, EngineKind};

const CARRIED_FACTOR: &str = "Stands from an earlier audit: the code around it has not changed since";
/// The `source` of a carried vote, whose verdict file is not in this results directory.
const CARRIED_SOURCE: &str = "(earlier audit)";
/// The minimum similarity of two descriptions for a waiver of one to cover the other.
const MIN_SIMILARITY: f64 = 0.35;

/// Restores each gating issue of `previous` that `ruling` omits or downgrades without evidence.
pub async fn carry_issues_forward(
    source: PullSource<'_>,
    mapper: &mut LineMapper<'_>,
    previous: &Ruling,
    ruling: &mut Ruling,
) -> Result<(), Error> {
    let (Some(old_binding), Some(new_binding)) = (&previous.binding, &ruling.binding) else { return Ok(()) };
    if old_binding.policy != new_binding.policy {
        return Ok(());
    }
    let is_same_code = has_same_code(old_binding, new_binding);
    let is_recomputed = build_recomputed_predicate(ruling, is_same_code);
    let gating = previous.issues.iter().filter(|issue| issue.disposition.is_gating());
    let candidates = gating.filter(|issue| !issue.findings.iter().all(&is_recomputed));
    let mut is_modified = false;
    for (old, new_index) in match_issues(candidates, previous, &ruling.issues) {
        let is_resolved = match new_index.map(|index| &mut ruling.issues[index]) {
            Some(new) => {
                // A waiver refers to the id, which changes when a model renames the rule.
                if is_reworded(old, new) {
                    new.id.clone_from(&old.id);
                }
                new.disposition >= old.disposition || new.evidence.iter().any(is_disproof)
            }
            // A check that reported it has run again without reporting it.
            None => old.findings.iter().any(&is_recomputed),
        };
        if is_resolved {
            continue;
        }
        let mapped =
            if is_same_code { Some(old.clone()) } else { map_issue(source, mapper, get_head(previous), old).await? };
        let Some(mut carried) = mapped else { continue };
        let index = new_index.unwrap_or_else(|| {
            carried.findings.iter_mut().for_each(|vote| vote.source = CARRIED_SOURCE.into());
            carried.factors.retain(|factor| factor != CARRIED_FACTOR);
            ruling.issues.push(carried);
            ruling.issues.len() - 1
        });
        let issue = &mut ruling.issues[index];
        issue.disposition = old.disposition;
        issue.severity = issue.severity.max(old.severity);
        issue.factors.push(CARRIED_FACTOR.into());
        is_modified = true;
    }
    if is_modified {
        ruling.issues.sort_by(|a, b| (b.disposition, b.severity, &a.id).cmp(&(a.disposition, a.severity, &b.id)));
    }
    Ok(())
}

fn has_same_code(old: &Binding, new: &Binding) -> bool {
    // Verdicts without an audit have a head, but no base or diff.
    let lacks_diff = old.base.is_none() || new.base.is_none();
    old.diff == new.diff || lacks_diff && old.head == new.head
}

/// Pairs each of `old_issues` with an index into `new_issues`: by id, or else by code. No index is used twice.
fn match_issues<'a>(
    old_issues: impl Iterator<Item = &'a Issue>,
    previous: &Ruling,
    new_issues: &[Issue],
) -> Vec<(&'a Issue, Option<usize>)> {
    let gating = previous.issues.iter().filter(|issue| issue.disposition.is_gating());
    let known_ids: HashSet<&str> = gating.map(|issue| issue.id.as_str()).collect();
    let mut unmatched: Vec<usize> =
        (0..new_issues.len()).filter(|index| !known_ids.contains(new_issues[*index].id.as_str())).collect();
    let mut find_match = |old: &Issue| {
        new_issues.iter().position(|new| new.id == old.id).or_else(|| {
            let marker = FindingMarker::from_issue(old, false);
            let position = unmatched.iter().position(|index| marker.matches_issue(&new_issues[*index]))?;
            Some(unmatched.remove(position))
        })
    };
    old_issues.map(|old| (old, find_match(old))).collect()
}

/// Returns true if two issues on the same code describe the same defect. Identifiers from that code are ignored.
fn is_reworded(old: &Issue, new: &Issue) -> bool {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let identifiers: HashSet<&str> = old.code.iter().flat_map(|code| code.split(is_separator)).collect();
    let extract_words = |issue: &Issue| {
        let words = issue.rule_id.split(is_separator).chain(issue.description.split(is_separator));
        TermVector::from_text(&words.filter(|word| !identifiers.contains(word)).collect::<Vec<_>>().join(" "))
    };
    TermVector::from_text(&old.rule_id).compute_similarity(&TermVector::from_text(&new.rule_id)) > 0.0
        && extract_words(old).compute_similarity(&extract_words(new)) >= MIN_SIMILARITY
}

/// Returns a predicate for the votes that `ruling` recomputed. On the same code, their reviewer must have completed.
fn build_recomputed_predicate(ruling: &Ruling, is_same_code: bool) -> impl Fn(&Vote) -> bool + use<> {
    let reports = ruling.reviewers.clone();
    move |vote| {
        let own_reports = || {
            reports.iter().filter(|report| report.agent_persona == vote.agent_persona && report.engine == vote.engine)
        };
        let completed =
            own_reports().next().is_some() && own_reports().all(|report| report.state == ReviewerState::Reviewed);
        let has_run_tests = own_reports().any(|report| report.has_run_tests);
        let is_conclusive = || own_reports().all(|report| report.verdict != Some(Decision::NeedsHumanElevation));
        match vote.engine.as_ref().map(|engine| engine.kind) {
            Some(EngineKind::Checks) => !is_same_code || completed,
            Some(EngineKind::Dynamic) => !is_same_code || completed && has_run_tests && is_conclusive(),
            _ => false,
        }
    }
}

/// Returns true for a reproduction run that contradicts the issue, which outweighs any vote.
fn is_disproof(fact: &Fact) -> bool {
    matches!(fact, Fact::NotReproduced { .. } | Fact::Preexisting { .. })
}
