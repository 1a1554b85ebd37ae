//! Collects findings from threads, the panel's summary and personal reviews.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use super::activity::FindingScope;
use super::marker::{FindingMarker, Reviewer};
use super::record::GateRecord;
use super::reply_parser::{extract_prose, has_marker, is_waiver_command};
use super::review_markers::{LocatedFinding, PersonalReviews, get_head, qualify_persona};
use super::roles::RoleResolver;
use super::tracked::{Origin, TrackedFinding};
use crate::forge::{Comment, Thread, User};
use crate::record::Ruling;
use crate::report::messages;
use crate::text;
use crate::verdict::Severity;

/// The comment from which a finding was read.
#[derive(Clone, Copy)]
struct FindingSource<'a> {
    origin: Origin,
    author: &'a User,
    created_at: Option<Timestamp>,
}

/// Returns the first personal review comment of each authorized account.
pub fn collect_personal_reviews(comments: &[Comment], roles: &mut RoleResolver<'_>) -> Vec<(Comment, PersonalReviews)> {
    let mut collected: Vec<(Comment, PersonalReviews)> = Vec::new();
    for comment in comments {
        let Some(mut reviews) = PersonalReviews::parse(&comment.body) else { continue };
        let author = &comment.author;
        if collected.iter().any(|(known, _)| known.author.has_login(&author.login)) || !roles.is_reviewer(author) {
            continue;
        }
        for located in reviews.findings.iter_mut().chain(&mut reviews.dropped) {
            qualify_reviewers(&mut located.finding, author);
        }
        for reviewer in reviews.runs.iter_mut().flat_map(|run| &mut run.reviewers) {
            reviewer.persona = qualify_persona(&author.login, &reviewer.persona);
        }
        collected.push((comment.clone(), reviews));
    }
    collected
}

pub fn collect_findings(
    threads: &[Thread],
    record: &GateRecord,
    summary_created_at: Option<Timestamp>,
    reviews: &[(Comment, PersonalReviews)],
    roles: &mut RoleResolver<'_>,
    scope: FindingScope,
) -> Vec<TrackedFinding> {
    let mut collector = Collector { findings: Vec::new(), original_ids: &record.history.renamed };
    for thread in threads {
        let Some((origin, marker)) = parse_thread(thread, roles, scope) else { continue };
        let Comment { author, created_at, .. } = &thread.first_comment;
        let source = FindingSource { origin, author, created_at: Some(*created_at) };
        let finding = collector.create_finding(source, LocatedFinding::from_thread(marker, thread));
        collector.findings.push(TrackedFinding { thread: Some(thread.clone()), ..finding });
    }
    let panel = FindingSource { origin: Origin::Panel, author: &User::default(), created_at: summary_created_at };
    let current = record.ruling.as_ref().map(list_displayed_findings).unwrap_or_default();
    collector.merge_findings(panel, &record.history.dropped, &current);
    for (Comment { author, created_at, .. }, review) in reviews {
        let source = FindingSource { origin: Origin::Personal, author, created_at: Some(*created_at) };
        collector.merge_findings(source, &review.dropped, &review.findings);
    }
    assign_keys(&mut collector.findings);
    collector.findings
}

struct Collector<'a> {
    findings: Vec<TrackedFinding>,
    /// Maps the id of each reworded panel finding to its original id.
    original_ids: &'a BTreeMap<String, String>,
}

impl Collector<'_> {
    /// Adds the findings that one comment lists, merging each with a known finding that has the same original id.
    fn merge_findings(&mut self, source: FindingSource<'_>, dropped: &[LocatedFinding], current: &[LocatedFinding]) {
        let dropped = dropped.iter().map(|located| (located, false));
        let current = current.iter().map(|located| (located, true));
        for (located, is_current) in dropped.chain(current) {
            let candidate = self.create_finding(source, located.clone());
            // A finding that reappears after its thread was closed is a new finding.
            let is_match = |known: &TrackedFinding| {
                known.owner_login() == candidate.owner_login()
                    && known.original_id() == candidate.original_id()
                    && !(is_current && known.first.finding.gone_in.is_some())
            };
            let index = self.findings.iter().position(is_match).unwrap_or_else(|| {
                self.findings.push(candidate);
                self.findings.len() - 1
            });
            let known = &mut self.findings[index];
            if known.first.commit == located.commit {
                known.first = LocatedFinding { finding: known.first.finding.clone(), ..located.clone() };
            }
            if is_current {
                known.ids.push(located.finding.id.clone());
                known.current = Some(located.clone());
            }
        }
    }

    fn create_finding(&self, source: FindingSource<'_>, first: LocatedFinding) -> TrackedFinding {
        let id = &first.finding.id;
        let mut ids = Vec::new();
        if source.origin == Origin::Panel {
            let original_id = self.original_ids.get(id).unwrap_or(id);
            let aliases = self.original_ids.iter().filter(|(_, original)| *original == original_id);
            ids.push(original_id.clone());
            ids.extend(aliases.map(|(alias, _)| alias.clone()));
        }
        ids.push(id.clone());
        TrackedFinding {
            key: String::new(),
            ids,
            origin: source.origin,
            author: source.author.clone(),
            created_at: source.created_at,
            first,
            current: None,
            thread: None,
            replies: Vec::new(),
        }
    }
}

fn assign_keys(findings: &mut [TrackedFinding]) {
    let mut occurrences: HashMap<String, usize> = HashMap::new();
    for finding in findings {
        let identity = text::compute_digest([finding.owner_login().as_str(), finding.original_id()]);
        let occurrence = occurrences.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        finding.key = text::compute_digest([identity, occurrence.to_string()])[..12].to_owned();
    }
}

fn list_displayed_findings(ruling: &Ruling) -> Vec<LocatedFinding> {
    let issues =
        messages::iter_visible_issues(ruling).filter(|issue| !issue.findings.is_empty() && !issue.is_dismissed());
    issues.map(|issue| LocatedFinding::from_issue(issue, get_head(ruling), false)).collect()
}

/// Returns the finding in the first comment of `thread`, if its author can report one.
fn parse_thread(thread: &Thread, roles: &mut RoleResolver<'_>, scope: FindingScope) -> Option<(Origin, FindingMarker)> {
    let Comment { author, body, .. } = &thread.first_comment;
    match FindingMarker::parse(body) {
        Some((marker, _)) if !marker.personal => roles.is_panel_account(author).then_some((Origin::Panel, marker)),
        Some((mut marker, _)) => {
            qualify_reviewers(&mut marker, author);
            roles.is_reviewer(author).then_some((Origin::Personal, marker))
        }
        None if roles.is_pull_author(author) || scope == FindingScope::Bots && !author.is_bot => None,
        None if has_marker(body) || is_waiver_command(body) => None,
        None => roles.is_reviewer(author).then(|| (Origin::Other, synthesize_marker(&thread.first_comment))),
    }
}

/// Prefixes each persona with the login of `author`, so that no account can impersonate another's reviewers.
fn qualify_reviewers(marker: &mut FindingMarker, author: &User) {
    for reviewer in &mut marker.raised_by {
        reviewer.persona = qualify_persona(&author.login, &reviewer.persona);
    }
}

/// Creates the marker for an inline comment that has none.
fn synthesize_marker(comment: &Comment) -> FindingMarker {
    let id = text::compute_digest(["thread", &comment.id.to_string()])[..8].to_owned();
    let prose = extract_prose(&comment.body);
    FindingMarker {
        raised_by: vec![Reviewer { persona: comment.author.login.clone(), engine: None }],
        personal: true,
        rule_id: String::new(),
        severity: parse_severity(&prose),
        category: None,
        score: 0.0,
        description: text::truncate_text(&text::mask_secrets(&prose), 500),
        code_digest: id.clone(),
        gone_in: None,
        id,
    }
}

/// Parses the severity that review bots put in the first words of a comment. The default is minor.
fn parse_severity(prose: &str) -> Severity {
    let heading = prose.lines().next().unwrap_or_default().to_lowercase();
    let parse_word = |word: &str| match word {
        "critical" | "blocker" | "p0" => Some(Severity::Critical),
        "major" | "high" | "p1" => Some(Severity::Major),
        "minor" | "nit" | "nitpick" | "low" | "not" | "non" => Some(Severity::Minor),
        _ => None,
    };
    let words = heading.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(4).find_map(parse_word).unwrap_or_default()
}
