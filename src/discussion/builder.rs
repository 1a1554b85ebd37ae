//! Builds a [`Discussion`] from fetched comments. It performs no I/O.

use std::collections::{BTreeSet, HashMap};

use super::activity::{Activity, FindingScope};
use super::collect::{collect_findings, collect_personal_reviews};
use super::marker::Reviewer;
use super::record::GateRecord;
use super::replies::{attach_replies, collect_misses, has_judgement};
use super::review_markers::{PersonalReviews, ReviewRun};
use super::roles::RoleResolver;
use super::tracked::{Origin, TrackedFinding, UnansweredFinding};
use crate::forge::{Comment, User};
use crate::record::{MissedDefect, Override};
use crate::text;
use crate::verdict::EngineId;

/// The findings reported on a pull request, and the replies of authorized accounts.
#[derive(Debug, Clone, Default)]
pub struct Discussion {
    /// Findings with a thread come first, oldest first.
    pub findings: Vec<TrackedFinding>,
    /// The panel's summary comment.
    pub summary: Option<Comment>,
    pub record: GateRecord,
    /// Each developer's personal review comment.
    pub reviews: Vec<(Comment, PersonalReviews)>,
    pub misses: Vec<MissedDefect>,
    pub waivers: Vec<Override>,
    pub is_judged: bool,
    /// The accounts that were ignored because the token may not look up their access.
    pub unverified_logins: BTreeSet<String>,
}

impl Discussion {
    pub fn build(
        activity: &Activity,
        mut roles: RoleResolver<'_>,
        summary: Option<Comment>,
        record: GateRecord,
        scope: FindingScope,
    ) -> Self {
        let reviews = collect_personal_reviews(&activity.comments, &mut roles);
        let summary_created_at = summary.as_ref().map(|summary| summary.created_at);
        let mut findings =
            collect_findings(&activity.threads, &record, summary_created_at, &reviews, &mut roles, scope);
        attach_replies(&mut findings, &activity.comments, &mut roles);
        Self {
            misses: collect_misses(&activity.comments, &mut roles),
            is_judged: has_judgement(&activity.comments, &mut roles),
            waivers: list_recorded_waivers(&record, activity),
            unverified_logins: roles.unverified_logins,
            findings,
            summary,
            record,
            reviews,
        }
    }

    pub fn find_by_id<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a TrackedFinding> {
        self.findings.iter().filter(move |finding| finding.has_id(id))
    }

    pub fn find_reviews_by(&self, account: &User) -> Option<&(Comment, PersonalReviews)> {
        self.reviews.iter().find(|(comment, _)| comment.author.has_login(&account.login))
    }

    /// Lists the review runs of the panel and of personal reviewers, each reviewer's oldest first.
    pub fn list_runs(&self) -> Vec<ReviewRun> {
        let timestamp = self.summary.as_ref().map(|summary| summary.created_at);
        let current_run = self.record.ruling.as_ref().map(ReviewRun::from_ruling);
        let panel_runs = self.record.history.runs.iter().cloned().chain(current_run);
        let personal_runs = self.reviews.iter().flat_map(|(_, reviews)| reviews.runs.iter().cloned());
        panel_runs.map(|run| ReviewRun { timestamp, ..run }).chain(personal_runs).collect()
    }

    /// Lists the findings without a reply, sorted by id.
    pub fn list_unanswered(&self) -> Vec<UnansweredFinding> {
        let unanswered = self.findings.iter().filter(|finding| !finding.has_reply()).map(|finding| UnansweredFinding {
            id: finding.id().to_owned(),
            location: finding.latest().format_location(),
            reviewer: (finding.origin != Origin::Panel).then(|| finding.reviewer().to_owned()),
        });
        unanswered.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Finds the typed engine of `reviewer` in `runs`. A finding marker stores only the engine's display name.
pub fn find_engine(reviewer: &Reviewer, runs: &[ReviewRun]) -> Option<EngineId> {
    let same_persona = runs.iter().flat_map(|run| &run.reviewers).filter(|entry| entry.persona == reviewer.persona);
    same_persona.filter_map(|entry| entry.engine.clone()).find(|engine| Some(engine.to_string()) == reviewer.engine)
}

/// Lists the waivers in `record` whose comments still exist.
fn list_recorded_waivers(record: &GateRecord, activity: &Activity) -> Vec<Override> {
    let comments: HashMap<u64, &Comment> = activity.iter_comments().map(|comment| (comment.id, comment)).collect();
    let waivers = record.waivers.iter().filter_map(|waiver| {
        let comment = comments.get(&waiver.comment_id)?;
        Some(Override {
            by: comment.author.login.clone(),
            reason: text::truncate_text(&text::mask_secrets(comment.body.trim()), 300),
            head: None,
            issue_id: Some(waiver.issue_id.clone()),
            timestamp: Some(comment.created_at),
        })
    });
    waivers.collect()
}
