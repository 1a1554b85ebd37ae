//! Publishes a personal review: a thread for each new finding, then one summary comment that lists them all.

use super::{ReviewResult, summary};
use crate::discussion::review_markers::{LocatedFinding, qualify_persona};
use crate::discussion::{Discussion, LineMapper, Origin, TrackedFinding, find_precedents, find_reverted_fix};
use crate::forge::{Error, ThreadDraft, User};
use crate::gate::anchor::Diff;
use crate::gate::{Gate, find_duplicate_threads, inline};
use crate::record::Issue;
use crate::text::{self, escape_markdown};

#[derive(Debug, Default)]
pub struct PublishedReview {
    pub inline_comment_count: usize,
    /// The number of findings that were declined or refuted in an earlier round.
    pub rejected_count: usize,
    pub warning: Option<String>,
}

/// A review's issues, after they were matched with the findings of earlier rounds.
#[derive(Default)]
struct ReconciledIssues {
    /// The findings to list in the summary comment.
    findings: Vec<LocatedFinding>,
    /// The issues that need a thread.
    new_issues: Vec<Issue>,
    rejected_count: usize,
}

/// Publishes `review`, idempotently. The summary comment is written last, so a head counts as reviewed only after all
/// of its findings are posted.
pub async fn publish_review(gate: &Gate, review: &ReviewResult) -> Result<PublishedReview, Error> {
    let user = gate.fetch_token_owner().await?;
    let discussion = gate.fetch_discussion().await?;
    let reconciled = reconcile_issues(gate, &discussion, user, review).await?;

    let mut published = PublishedReview { rejected_count: reconciled.rejected_count, ..PublishedReview::default() };
    match open_threads(gate, user, &reconciled.new_issues).await {
        Err(error @ Error::Rejected { .. }) => published.warning = Some(format!("Could not comment inline: {error}")),
        result => published.inline_comment_count = result?,
    }

    let reviews = summary::merge_findings(&discussion, user, &review.run, reconciled.findings);
    let body = summary::render_comment(&discussion, user, &review.run, reviews);
    match discussion.find_reviews_by(user) {
        Some((comment, _)) => gate.forge().edit_comment(gate.pull(), comment.id, &body).await?,
        None => gate.forge().create_comment(gate.pull(), &body).await?,
    }

    if published.inline_comment_count > 0 {
        delete_duplicate_threads(gate, user).await?;
    }
    Ok(published)
}

/// Matches the issues of `review` with the earlier findings of `user`, and with any reviewer's rejected findings.
async fn reconcile_issues(
    gate: &Gate,
    discussion: &Discussion,
    user: &User,
    review: &ReviewResult,
) -> Result<ReconciledIssues, Error> {
    let head = &review.run.head;
    let is_own = |finding: &TrackedFinding| finding.origin == Origin::Personal && finding.belongs_to(user);
    let mut issues: Vec<Issue> = review.issues.iter().map(|(issue, _)| qualify_personas(issue, user)).collect();
    let mut mapper = LineMapper::new(gate.source(), head);
    let candidates = discussion.findings.iter().filter(|finding| is_own(finding) || finding.rejection().is_some());
    let precedents_by_issue = find_precedents(&mut mapper, &issues, candidates).await?;

    let mut reconciled = ReconciledIssues::default();
    for (index, precedents) in precedents_by_issue.iter().enumerate() {
        let is_id_available =
            |id: &str| issues.iter().enumerate().all(|(other_index, issue)| other_index == index || issue.id != id);
        let own_precedent = precedents.iter().copied().find(|finding| is_own(finding) && is_id_available(finding.id()));
        let issue = &mut issues[index];
        if let Some(precedent) = own_precedent {
            // Replies and waivers refer to the original id.
            issue.id = precedent.id().to_owned();
        }

        let is_rejected = precedents.iter().any(|finding| finding.rejection().is_some());
        reconciled.rejected_count += usize::from(is_rejected);
        // A reply does not cancel a vote, so a finding that carries one stays listed.
        if is_rejected && own_precedent.is_none() && !issue.disposition.is_gating() {
            continue;
        }

        let reverted_fix = find_reverted_fix(&mut mapper, &discussion.findings, issue).await?;
        if let Some(fixed) = reverted_fix {
            let warning = format!("This would undo the accepted fix of {}, so it needs human review.", fixed.id());
            issue.description = format!("{warning} {}", issue.description);
        }

        reconciled.findings.push(LocatedFinding {
            confidence: Some(review.issues[index].1),
            undoes_fix: reverted_fix.is_some(),
            ..LocatedFinding::from_issue(issue, head, true)
        });
        if !is_rejected && own_precedent.is_none_or(|precedent| precedent.thread.is_none()) {
            reconciled.new_issues.push(issue.clone());
        }
    }
    Ok(reconciled)
}

/// Returns a copy of `issue` in which each persona is named `login/persona`.
fn qualify_personas(issue: &Issue, user: &User) -> Issue {
    let mut issue = issue.clone();
    for vote in &mut issue.findings {
        vote.agent_persona = qualify_persona(&user.login, &vote.agent_persona);
    }
    issue
}

/// Opens a thread for each of `issues` that can be anchored in the diff. Returns the number of threads opened.
async fn open_threads(gate: &Gate, user: &User, issues: &[Issue]) -> Result<usize, Error> {
    if issues.iter().all(|issue| issue.start_line.is_none()) {
        return Ok(0);
    }

    let forge = gate.forge();
    let pull = gate.pull();
    let diff = Diff::new(forge.list_changed_files(pull).await?);
    // After a push, the forge's diff is no longer the one that was reviewed.
    if forge.fetch_pull(pull.number).await?.head != pull.head {
        return Ok(0);
    }

    let build_draft = |issue: &Issue| {
        let anchor = diff.find_anchor(issue)?;
        Some(ThreadDraft { body: inline::render_comment(issue, &anchor, forge.location().kind, true), anchor })
    };
    let drafts: Vec<ThreadDraft> = issues.iter().filter_map(build_draft).take(gate.max_inline_comments()).collect();
    if !drafts.is_empty() {
        let finding_count = text::format_count(drafts.len(), "finding");
        let body =
            format!("The reviewers of {} raised {finding_count} on {:.7}.", escape_markdown(&user.login), pull.head);
        forge.open_threads(pull, &body, &drafts).await?;
    }
    Ok(drafts.len())
}

/// Deletes the threads that a concurrent review by `user` also opened.
async fn delete_duplicate_threads(gate: &Gate, user: &User) -> Result<(), Error> {
    let threads = gate.forge().list_threads(gate.pull()).await?;
    for duplicate in find_duplicate_threads(&threads, |author| user.has_login(&author.login)) {
        gate.forge().delete_thread(gate.pull(), duplicate).await?;
    }
    Ok(())
}
