//! Renders the comment that publishes a pull request's judgments.

use super::judgment::Judgment;
use super::spot_check;
use crate::discussion::review_markers::{OutcomeEntry, OutcomesMarker};
use crate::record::{Decider, Outcome};
use crate::text::{self, escape_markdown, format_code_span};
use crate::workflows::review_loop::{format_location_suffix, join_truncated_list};

const MAX_DESCRIPTION_CHARS: usize = 120;
const MAX_LISTED_SAMPLE_IDS: usize = 40;
const SPOT_CHECK_INSTRUCTIONS: &str =
    "reply `ID: fixed` if it deserved a fix, `ID: declined` if not, or `ID: refuted` if it is untrue";

pub fn render_comment(change_name: &str, judgments: &[Judgment]) -> String {
    let decided: Vec<_> = judgments.iter().filter(|judgment| judgment.outcome != Outcome::Unanswered).collect();
    let outcomes = decided.iter().map(|judgment| {
        OutcomeEntry::new(&judgment.id, judgment.outcome, Some(&judgment.reason), judgment.model.as_deref())
    });
    let marker = OutcomesMarker { rank: Decider::Judge, outcomes: outcomes.collect() }.to_marker();

    let mut models: Vec<String> =
        judgments.iter().filter_map(|judgment| judgment.model.as_deref().map(escape_markdown)).collect();
    models.sort();
    models.dedup();
    let mut sections = vec![
        format!("**A model judged {}** ({}).", text::format_count(judgments.len(), "finding"), models.join(", ")),
        join_truncated_list(&judgments.iter().map(render_list_item).collect::<Vec<_>>()),
    ];

    let sample = spot_check::select_sample(change_name, decided.iter().map(|judgment| judgment.id.as_str()));
    if !sample.is_empty() {
        let ids: Vec<String> = sample.into_iter().map(format_code_span).collect();
        let id_list = text::format_truncated_list(&ids, MAX_LISTED_SAMPLE_IDS);
        sections.push(format!("**Please spot-check** {id_list}: {SPOT_CHECK_INSTRUCTIONS}."));
    }
    format!("{marker}\n{}", sections.join("\n\n"))
}

fn render_list_item(judgment: &Judgment) -> String {
    let location = format_location_suffix(judgment.location.as_deref());
    let description = escape_markdown(&text::truncate_text(&judgment.description, MAX_DESCRIPTION_CHARS));
    let reason = escape_markdown(&judgment.reason);
    let footer = format!("{} · id {}", escape_markdown(&judgment.reviewer), format_code_span(&judgment.id));
    format!("- **{}**{location}: {description} _{reason}_ <sub>{footer}</sub>", judgment.describe_outcome())
}
