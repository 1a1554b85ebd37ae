//! Renders issues as Markdown for the summary comment.

use std::fmt::Write;

use super::grouping::IssueGroup;
use super::{messages, trace};
use crate::record::{Fact, Issue};
use crate::text::{self, escape_markdown, format_code_block, format_code_span};

const MAX_CODE_LINES: usize = 12;
const MAX_DESCRIPTION_LENGTH: usize = 2000;
const MAX_SENTENCE_LENGTH: usize = 1000;
const MAX_REPEAT_DESCRIPTION_LENGTH: usize = 300;
/// The number of locations listed in an entry. The rest go to a collapsed section.
const MAX_INLINE_LOCATIONS: usize = 10;

/// Renders a blocking or elevated entry: the problem and the fix first, then the code and the evidence.
pub fn render_gating_entry(group: &IssueGroup<'_>) -> String {
    let issue = group.get_first_issue();
    let mut paragraphs = vec![format_title(group), format_description(issue)];
    paragraphs.extend(format_fix(issue));

    if let Some(code) = issue.code.as_deref().filter(|code| !code.trim().is_empty()) {
        let lines: Vec<String> = code.lines().take(MAX_CODE_LINES).map(messages::truncate_line).collect();
        paragraphs.push(format_code_block("", &lines.join("\n")));
    }
    paragraphs.extend(trace::render_markdown_trace(issue));
    paragraphs.extend(messages::format_test_output(issue).map(|output| format_code_block("text", &output)));

    let mut details = String::new();
    for location in messages::iter_related_locations(issue) {
        let position = format_code_span(&format!("{}:{}", location.file_path, location.line));
        let _ = writeln!(details, "- {position}: {}", escape_markdown(&location.note));
    }
    details.extend(messages::describe_evidence(issue).iter().map(|sentence| render_bullet(sentence)));
    let _ = writeln!(details, "- {}", format_attribution(issue));
    details.push_str(&render_location_list(group, ""));

    format!("\n{}\n\n{details}", paragraphs.join("\n\n"))
}

/// Renders a note as one list item, with its severity, its refutation or fix, and its waiver.
pub fn render_note_entry(group: &IssueGroup<'_>) -> String {
    let issue = group.get_first_issue();
    let mut entry =
        format!("- {}: {} <sub>{}</sub>\n", format_title(group), format_description(issue), format_attribution(issue));

    let waiver = messages::describe_waiver(issue).map(|sentence| escape_sentence(&sentence));
    let trace = trace::render_markdown_trace(issue).map(|trace| trace.replace('\n', "\n    "));
    let refutation = issue.evidence.iter().find_map(messages::describe_refutation);
    let advice = refutation.map(|sentence| escape_sentence(&sentence)).or_else(|| format_fix(issue));
    for detail in advice.into_iter().chain(trace).chain(waiver) {
        let _ = writeln!(entry, "  - {detail}");
    }
    entry + &render_location_list(group, "  ")
}

/// Renders the first `MAX_INLINE_LOCATIONS` locations of `group` as a nested list. Empty for a single issue.
fn render_location_list(group: &IssueGroup<'_>, indent: &str) -> String {
    if !group.has_repeats() {
        return String::new();
    }

    let mut list = format!("{indent}- Locations:\n");
    for issue in group.issues.iter().take(MAX_INLINE_LOCATIONS) {
        let _ = writeln!(list, "{indent}  - {}", format_repeat(group, issue));
    }
    let remaining_count = group.issues.len().saturating_sub(MAX_INLINE_LOCATIONS);
    if remaining_count > 0 {
        let _ = writeln!(list, "{indent}  - and {remaining_count} more");
    }
    list
}

/// Renders one list item for each location that does not fit in the entry of `group`.
pub fn render_remaining_locations(group: &IssueGroup<'_>) -> impl Iterator<Item = String> {
    let remaining_issues = group.issues.iter().skip(MAX_INLINE_LOCATIONS);
    remaining_issues.map(|issue| {
        format!("- {} at {}\n", format_code_span(messages::get_rule_name(issue)), format_repeat(group, issue))
    })
}

/// Renders the proposed test of `issue`, if one is known to run.
pub fn render_proposed_test(issue: &Issue) -> Option<String> {
    issue.evidence.iter().find_map(|fact| {
        let Fact::TestRuns { file_path, content, .. } = fact else { return None };
        Some(format!(
            "{}, for {}\n\n{}\n\n",
            format_code_span(file_path),
            format_code_span(&issue.id),
            format_code_block("", content)
        ))
    })
}

/// Renders the score of `issue` and the terms that produced it.
pub fn render_score_calculation(issue: &Issue) -> String {
    let terms: String = issue.factors.iter().map(|factor| format!("  - {}\n", escape_markdown(factor))).collect();
    format!("- {} {}: score {:.2}\n{terms}", format_code_span(&issue.id), format_rule_and_location(issue), issue.score)
}

/// Renders the untrusted `sentence` as a list item.
pub fn render_bullet(sentence: &str) -> String {
    format!("- {}\n", escape_sentence(sentence))
}

pub(super) fn escape_sentence(sentence: &str) -> String {
    escape_markdown(&text::truncate_text(sentence, MAX_SENTENCE_LENGTH))
}

fn format_title(group: &IssueGroup<'_>) -> String {
    let issue = group.get_first_issue();
    let mut title = format!("**{}** {}", issue.severity, format_rule_and_location(issue));
    if group.has_repeats() {
        let _ = write!(title, " (**{} occurrences**)", group.issues.len());
    }
    title
}

fn format_rule_and_location(issue: &Issue) -> String {
    let rule = format_code_span(messages::get_rule_name(issue));
    match format_location(issue) {
        Some(location) => format!("{rule} at {location}"),
        None => rule,
    }
}

fn format_location(issue: &Issue) -> Option<String> {
    Some(format_code_span(&issue.format_location()?) + messages::get_side_suffix(issue))
}

fn format_repeat(group: &IssueGroup<'_>, issue: &Issue) -> String {
    let location = format_location(issue).unwrap_or_else(|| "(no location)".into());
    let mut line = format!("{location} · id {}", format_code_span(&issue.id));
    if let Some(description) = group.get_distinct_description(issue) {
        let _ =
            write!(line, " · {}", escape_markdown(&text::truncate_text(description, MAX_REPEAT_DESCRIPTION_LENGTH)));
    }
    line
}

fn format_description(issue: &Issue) -> String {
    escape_markdown(&text::truncate_text(&issue.description, MAX_DESCRIPTION_LENGTH))
}

fn format_fix(issue: &Issue) -> Option<String> {
    Some(format!("**Fix:** {}", escape_sentence(messages::get_suggested_fix(issue)?)))
}

fn format_attribution(issue: &Issue) -> String {
    format!(
        "Raised by {} · score {:.2} · id {}",
        escape_markdown(&messages::format_reviewer_names(issue)),
        issue.score,
        format_code_span(&issue.id)
    )
}
