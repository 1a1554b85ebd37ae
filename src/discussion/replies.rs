//! Associates replies and outcome markers with the findings that they refer to.

use std::collections::HashMap;

use super::reply_parser::{extract_prose, has_marker, parse_outcome, split_passages, starts_with_id};
use super::review_markers::{OutcomesMarker, parse_miss};
use super::roles::RoleResolver;
use super::tracked::{Reply, TrackedFinding};
use crate::forge::Comment;
use crate::record::{Decider, MissedDefect, Outcome, OutcomeLabel};
use crate::text;

/// Maps each lowercase id to the indices of the findings that have it.
type IdIndex = HashMap<String, Vec<usize>>;

/// The part of one comment that refers to one finding.
struct Statement {
    finding_index: usize,
    text: String,
    /// The rank that an outcomes marker claims. `None` for prose.
    claimed_rank: Option<Decider>,
    model: Option<String>,
    outcome: Option<Outcome>,
}

/// Fills `replies` of each finding from its thread and from the top-level `comments`.
pub fn attach_replies(findings: &mut [TrackedFinding], comments: &[Comment], roles: &mut RoleResolver<'_>) {
    let mut id_index = IdIndex::new();
    let mut candidates: Vec<(Comment, Option<usize>)> = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        finding.iter_ids().for_each(|id| id_index.entry(id.to_lowercase()).or_default().push(index));
        let thread_replies = finding.thread.iter().flat_map(|thread| &thread.replies);
        candidates.extend(thread_replies.map(|comment| (comment.clone(), Some(index))));
    }
    id_index.values_mut().for_each(Vec::dedup);
    candidates.extend(comments.iter().map(|comment| (comment.clone(), None)));
    candidates.sort_by_key(|(comment, _)| (comment.updated_at, comment.id));
    for (comment, thread_finding) in &candidates {
        for statement in parse_statements(comment, *thread_finding, &id_index) {
            let finding = &mut findings[statement.finding_index];
            if let Some(rank) = resolve_reply_rank(roles, finding, comment, statement.claimed_rank) {
                finding.replies.push(build_reply(comment, statement, rank));
            }
        }
    }
}

pub fn collect_misses(comments: &[Comment], roles: &mut RoleResolver<'_>) -> Vec<MissedDefect> {
    let misses = comments.iter().filter_map(|comment| {
        let miss = parse_miss(&comment.body).filter(|_| roles.is_trusted(&comment.author))?;
        let found_by = miss.found_by.clone().or(Some(comment.author.login.clone()));
        Some(MissedDefect { found_by, timestamp: Some(comment.created_at), ..miss })
    });
    misses.collect()
}

/// Returns true if an authorized account has published the judge's outcomes.
pub fn has_judgement(comments: &[Comment], roles: &mut RoleResolver<'_>) -> bool {
    comments.iter().any(|comment| {
        OutcomesMarker::parse(&comment.body).is_some_and(|marker| marker.rank == Decider::Judge)
            && roles.resolve_rank(&comment.author, Decider::Judge) == Some(Decider::Judge)
    })
}

/// `thread_finding` is the index of the finding whose thread contains `comment`.
fn parse_statements(comment: &Comment, thread_finding: Option<usize>, id_index: &IdIndex) -> Vec<Statement> {
    let find_indices = |id: &str| id_index.get(&id.to_lowercase()).into_iter().flatten().copied();
    let mut statements = Vec::new();
    if let Some(OutcomesMarker { rank, outcomes }) = OutcomesMarker::parse(&comment.body) {
        for entry in outcomes.iter().filter(|entry| entry.outcome != Outcome::Unanswered) {
            statements.extend(find_indices(&entry.id).map(|finding_index| Statement {
                finding_index,
                text: entry.reason.clone().unwrap_or_default(),
                claimed_rank: Some(rank),
                model: entry.model.clone(),
                outcome: Some(entry.outcome),
            }));
        }
    } else if !has_marker(&comment.body) {
        for (ids, text) in split_passages(&extract_prose(&comment.body), |word| id_index.contains_key(word)) {
            let indices: Vec<usize> = match thread_finding {
                // A passage that only mentions another finding still refers to the thread's own.
                Some(index) if !starts_with_id(&text, &ids) => vec![index],
                _ => ids.iter().flat_map(|id| find_indices(id)).collect(),
            };
            let outcome = parse_outcome(&text, &ids);
            for finding_index in indices {
                let text = text.clone();
                statements.push(Statement { finding_index, text, claimed_rank: None, model: None, outcome });
            }
        }
    }
    statements
}

fn resolve_reply_rank(
    roles: &mut RoleResolver<'_>,
    finding: &TrackedFinding,
    comment: &Comment,
    claimed_rank: Option<Decider>,
) -> Option<Decider> {
    let is_author = roles.is_pull_author(&comment.author);
    let claimed_rank = claimed_rank.unwrap_or(if is_author { Decider::Author } else { Decider::Human });
    // An account cannot grade its own reviewers.
    if finding.belongs_to(&comment.author) && !is_author && claimed_rank != Decider::Judge {
        return None;
    }
    roles.resolve_rank(&comment.author, claimed_rank)
}

fn build_reply(comment: &Comment, statement: Statement, rank: Decider) -> Reply {
    let login = comment.author.login.clone();
    let text = text::mask_secrets(&statement.text).into_owned();
    let answer = statement.outcome.map(|outcome| OutcomeLabel {
        outcome,
        decided_by: rank,
        model_labelled: statement.model.is_some() || rank == Decider::Judge,
        answered_by: Some(statement.model.filter(|_| rank == Decider::Judge).unwrap_or_else(|| login.clone())),
        answered_at: Some(comment.updated_at),
        reason: (!text.is_empty()).then(|| text::truncate_text(&text, 300)),
    });
    Reply { rank, login, updated_at: comment.updated_at, text, answer }
}
