//! Counts the findings of personal reviewers as votes. They can only make a ruling stricter.

use std::cmp::Reverse;

use super::policy::GatePolicy;
use crate::discussion::marker::Reviewer;
use crate::discussion::replay::{Replay, Tag};
use crate::discussion::review_markers::{LocatedFinding, ReviewRun};
use crate::discussion::{Discussion, LineMapper, Origin, Permissions, find_engine};
use crate::forge::Error;
use crate::forge::source::PullSource;
use crate::record::{Disposition, Issue, Ruling};
use crate::verdict::{EngineId, EngineKind};

/// The `source` of a personal vote, which has no verdict file.
const VOTE_SOURCE: &str = "(personal review)";

/// The personal findings that still apply to the head.
#[derive(Debug, Clone, Default)]
pub struct PersonalVotes {
    findings: Vec<PersonalFinding>,
    runs: Vec<ReviewRun>,
    /// Names each account whose reviewers may not vote.
    notices: Vec<String>,
}

#[derive(Debug, Clone)]
struct PersonalFinding {
    id: String,
    original_description: String,
    /// Mapped to the head.
    located: LocatedFinding,
}

pub async fn fetch_personal_votes(
    source: PullSource<'_>,
    discussion: &Discussion,
    permissions: &Permissions,
) -> Result<PersonalVotes, Error> {
    let mut mapper = LineMapper::new(source, &source.pull.head);
    let mut votes = PersonalVotes { runs: discussion.list_runs(), ..PersonalVotes::default() };
    for finding in discussion.findings.iter().filter(|finding| finding.origin == Origin::Personal) {
        let Some(current) = &finding.current else { continue };
        if let Err(denial) = permissions.check_writer(&finding.author) {
            let notice = format!("The reviewers of {} do not vote: {denial}", finding.author.login);
            votes.notices.extend((!votes.notices.contains(&notice)).then_some(notice));
        } else if let Some(located) = mapper.map_if_context_unchanged(current).await? {
            let original_description = finding.first.finding.description.clone();
            votes.findings.push(PersonalFinding { id: finding.id().to_owned(), original_description, located });
        }
    }
    Ok(votes)
}

/// Scores the issues of `ruling` again together with `votes`, and adds the issues that only `votes` report.
pub fn apply_personal_votes(mut ruling: Ruling, votes: &PersonalVotes, policy: &GatePolicy) -> Ruling {
    ruling.notices.extend(votes.notices.iter().cloned());
    let mut replay = Replay::default();
    for (index, PersonalFinding { located, .. }) in votes.findings.iter().enumerate() {
        for reviewer in &located.finding.raised_by {
            let engine = find_personal_engine(reviewer, &votes.runs);
            replay.add_finding(
                Tag::Finding(index),
                &reviewer.persona,
                engine,
                located.finding.score,
                located.to_finding(),
            );
        }
    }
    if replay.is_empty() {
        return ruling;
    }
    replay.add_issues(&ruling.issues);
    for (tags, mut rescored) in replay.run_consensus(&policy.thresholds, policy.calibration.as_ref()) {
        let (issue_indices, finding_indices) = Tag::partition(&tags);
        let Some(earliest) = finding_indices.first().map(|&index| &votes.findings[index]) else { continue };
        let mut tags = tags.iter();
        rescored.findings.retain(|_| matches!(tags.next(), Some(Tag::Finding(_))));
        rescored.findings.iter_mut().for_each(|vote| vote.source = VOTE_SOURCE.into());
        let reverts_fix = finding_indices.iter().all(|&index| votes.findings[index].located.undoes_fix);
        if reverts_fix && rescored.disposition == Disposition::Block {
            rescored.disposition = Disposition::Elevate;
            rescored.factors.push("The vote does not block: it would undo an accepted fix".into());
        }
        match issue_indices.first() {
            Some(&index) => merge_rescored_issue(&mut ruling.issues[index], rescored),
            // The earliest finding supplies the id, so that a later vote does not invalidate a waiver.
            None => ruling.issues.push(Issue {
                id: earliest.id.clone(),
                description: earliest.original_description.clone(),
                ..rescored
            }),
        }
    }
    ruling.issues.sort_by_key(|issue| Reverse((issue.disposition, issue.severity)));
    ruling
}

/// A personal reviewer cannot claim the weight of the built-in checks or of a test run.
fn find_personal_engine(reviewer: &Reviewer, runs: &[ReviewRun]) -> Option<EngineId> {
    find_engine(reviewer, runs).filter(|engine| matches!(engine.kind, EngineKind::Model | EngineKind::Command))
}

/// Raises the score, severity and disposition of `issue` to those of `rescored`, and never lowers them.
fn merge_rescored_issue(issue: &mut Issue, rescored: Issue) {
    if rescored.score > issue.score || rescored.disposition > issue.disposition {
        issue.factors.push("Weighed again with personal reviewers, the panel's score standing as one vote:".into());
        issue.factors.extend(rescored.factors);
    }
    issue.findings.extend(rescored.findings);
    issue.score = issue.score.max(rescored.score);
    issue.severity = issue.severity.max(rescored.severity);
    issue.disposition = issue.disposition.max(rescored.disposition);
}
