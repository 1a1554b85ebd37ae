//! Builds the summary comment that stores and lists one user's personal findings.

use crate::discussion::review_markers::{LocatedFinding, PersonalReviews, ReviewRun, qualify_persona};
use crate::discussion::{Discussion, TrackedFinding};
use crate::forge::User;
use crate::text::{self, escape_markdown, format_code_span};
use crate::workflows::review_loop::{format_location_suffix, join_truncated_list};

const MAX_LISTED_REVIEWERS: usize = 20;

/// Adds `run` and its `findings` to the stored reviews of `user`. A previous finding is replaced only if `run` is
/// complete and includes every reviewer that reported it.
pub fn merge_findings(
    discussion: &Discussion,
    user: &User,
    run: &ReviewRun,
    findings: Vec<LocatedFinding>,
) -> PersonalReviews {
    let mut reviews = discussion.find_reviews_by(user).map(|(_, reviews)| reviews.clone()).unwrap_or_default();
    let is_in_run =
        |persona: &str| run.reviewers.iter().any(|reviewer| qualify_persona(&user.login, &reviewer.persona) == persona);

    for previous in std::mem::replace(&mut reviews.findings, findings) {
        let id = &previous.finding.id;
        if contains_id(&reviews.findings, id) {
            continue;
        }

        let is_superseded =
            run.complete && previous.finding.raised_by.iter().all(|reviewer| is_in_run(&reviewer.persona));
        let has_thread = discussion.find_by_id(id).any(|finding| finding.belongs_to(user) && finding.thread.is_some());
        if !is_superseded {
            reviews.findings.push(previous);
        } else if !has_thread && !contains_id(&reviews.dropped, id) {
            reviews.dropped.push(previous);
        }
    }

    reviews.runs.push(run.clone());
    reviews
}

fn contains_id(findings: &[LocatedFinding], id: &str) -> bool {
    findings.iter().any(|located| located.finding.id == id)
}

pub fn render_comment(discussion: &Discussion, user: &User, run: &ReviewRun, reviews: PersonalReviews) -> String {
    let reviewer_names = run.reviewers.iter().map(|reviewer| {
        let engine = reviewer.engine.as_ref().map(ToString::to_string);
        format_reviewer(&qualify_persona(&user.login, &reviewer.persona), engine.as_deref())
    });
    let reviewer_list = text::format_truncated_list(&reviewer_names.collect::<Vec<_>>(), MAX_LISTED_REVIEWERS);

    let status = match reviews.findings.len() {
        _ if !run.complete => "did not finish".to_owned(),
        0 if reviewer_list.is_empty() => "had nothing to review".to_owned(),
        0 => "found nothing".to_owned(),
        finding_count => format!("have {}", text::format_count(finding_count, "finding")),
    };
    let list_items: Vec<String> =
        reviews.findings.iter().map(|finding| render_list_item(discussion, finding)).collect();

    let mut sections = vec![
        format!("**The reviewers of {} {status}** on {:.7}.", escape_markdown(&user.login), run.head),
        join_truncated_list(&list_items),
        format!("<sub>A personal review, not the team's gate. {}</sub>", escape_markdown(&reviewer_list)),
    ];
    sections.retain(|section| !section.is_empty());
    format!("{}\n{}", reviews.into_marker(), sections.join("\n\n"))
}

fn render_list_item(discussion: &Discussion, located: &LocatedFinding) -> String {
    let finding = &located.finding;
    let location = format_location_suffix(located.format_location().as_deref());
    let description = escape_markdown(&finding.description);

    let reviewers: Vec<_> = finding
        .raised_by
        .iter()
        .map(|reviewer| format_reviewer(&reviewer.persona, reviewer.engine.as_deref()))
        .collect();
    let rejection = discussion.find_by_id(&finding.id).find_map(TrackedFinding::rejection);
    let rejection_note = rejection.map(|answer| format!(" · {} before", answer.outcome)).unwrap_or_default();
    let footer =
        format!("{} · id {}{rejection_note}", escape_markdown(&reviewers.join(", ")), format_code_span(&finding.id));

    format!("- **{}**{location}: {description} <sub>{footer}</sub>", finding.severity)
}

fn format_reviewer(persona: &str, engine: Option<&str>) -> String {
    engine.map_or_else(|| persona.to_owned(), |engine| format!("{persona} ({engine})"))
}
