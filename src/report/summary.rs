//! Renders `summary.md`, the ruling as a pull request comment.

use std::borrow::Cow;

use super::grouping::{self, IssueGroup};
use super::markdown_issue::{self, render_bullet};
use super::sections::{self, CommentSection, SectionPriority};
use super::{agent, messages};
use crate::record::{Disposition, ReviewerReport, Ruling};
use crate::text::{self, escape_markdown, escape_table_cell, format_code_block, format_code_span};
use crate::verdict::{Decision, SkippedFile};

/// The maximum length of a GitHub comment, in characters.
pub const MAX_COMMENT_LENGTH: usize = 65_536;
const MAX_REASONS: usize = 20;
/// The space for the heading, the reasons and the footer, which precede the issues in priority.
const VERDICT_SECTION_BYTES: usize = 2000;

const SCORE_LEGEND: &str = "A score is the estimated probability that the issue is real. The signed terms below it \
                            are log-odds, and their sum gives the score: 0 gives 0.50, +1 gives 0.73, and +2 gives \
                            0.88.\n\n";

/// Renders `ruling` in at most `max_length` characters. The least important rows are dropped first, and the heading
/// is always kept.
pub fn render_summary(ruling: &Ruling, max_length: usize) -> String {
    let ruling = &*truncate_traces(ruling, max_length.saturating_sub(VERDICT_SECTION_BYTES));
    let icon = match ruling.get_verdict() {
        Decision::Approve => "✅",
        Decision::NeedsHumanElevation => "🟡",
        Decision::RequestChanges => "⛔",
    };
    // The results directory recognizes its own `summary.md` by the text up to the colon.
    let heading = format!("## {icon} Tribunal: {}\n", messages::get_headline(ruling.get_verdict()).to_lowercase());

    let groups = grouping::group_issues(messages::iter_visible_issues(ruling));
    let mut sections = build_expanded_sections(ruling, &groups);
    sections.extend(build_collapsed_sections(ruling, &groups));
    sections.push(CommentSection::new(SectionPriority::Verdict, "", render_footer(ruling)));

    let body = sections::join_sections(sections, max_length.saturating_sub(heading.len()));
    heading + &body
}

/// Shortens the traces if the gating entries exceed `max_bytes`, so that hops are omitted before issues are.
fn truncate_traces(ruling: &Ruling, max_bytes: usize) -> Cow<'_, Ruling> {
    let exceeds_limit = |ruling: &Ruling| {
        let groups = grouping::group_issues(ruling.issues.iter().filter(|issue| issue.disposition.is_gating()));
        groups.iter().map(|group| markdown_issue::render_gating_entry(group).len()).sum::<usize>() > max_bytes
    };

    let mut truncated = Cow::Borrowed(ruling);
    let mut max_hop_count = ruling.issues.iter().map(|issue| issue.get_trace().len()).max().unwrap_or_default();
    while max_hop_count > 2 && exceeds_limit(&truncated) {
        max_hop_count /= 2;
        for issue in truncated.to_mut().issues.iter_mut().filter(|issue| issue.is_trace) {
            issue.truncate_related_locations(max_hop_count);
        }
    }
    truncated
}

/// Builds the sections that say what is wrong and what to do.
fn build_expanded_sections<'a>(ruling: &'a Ruling, groups: &'a [IssueGroup<'a>]) -> Vec<CommentSection<'a>> {
    let filter_groups =
        |disposition| groups.iter().filter(move |group| group.get_first_issue().disposition == disposition);
    let reasons = ruling.list_reasons().into_iter().take(MAX_REASONS).map(|reason| render_bullet(&reason));
    let blocking_entries = filter_groups(Disposition::Block).map(markdown_issue::render_gating_entry);
    let elevated_entries = filter_groups(Disposition::Elevate).map(markdown_issue::render_gating_entry);
    let unreviewed_files = ruling.unreviewed.iter().map(render_skipped_file);
    let notes = filter_groups(Disposition::Note).map(markdown_issue::render_note_entry);
    let notices = messages::list_notices(ruling).into_iter().map(|notice| render_bullet(&notice));

    vec![
        CommentSection::new(SectionPriority::Verdict, "", reasons),
        CommentSection::new(SectionPriority::Verdict, "", render_next_step(ruling.get_verdict())),
        CommentSection::new(SectionPriority::BlockingIssues, "### Blocking\n", blocking_entries),
        CommentSection::new(SectionPriority::ElevatedIssues, "### Needs human review\n", elevated_entries),
        CommentSection::new(SectionPriority::UnreviewedFiles, "### Not reviewed\n\n", unreviewed_files),
        CommentSection::new(SectionPriority::Notes, "### Notes\n\n", notes),
        CommentSection::new(SectionPriority::Notices, "### About this run\n\n", notices),
    ]
}

/// Builds the sections with supporting detail.
fn build_collapsed_sections<'a>(ruling: &'a Ruling, groups: &'a [IssueGroup<'a>]) -> Vec<CommentSection<'a>> {
    let remaining_locations = groups.iter().flat_map(markdown_issue::render_remaining_locations);
    let excluded_files = ruling.excluded.iter().map(render_skipped_file);
    let excluded_title = format!("{} needed no review", text::format_count(ruling.excluded.len(), "file"));
    let text_only_files = ruling.text_only.iter().map(|path| format!("- {}\n", format_code_span(path)));
    let text_only_title = format!("{} got text checks only", text::format_count(ruling.text_only.len(), "file"));
    let proposed_tests = messages::iter_visible_issues(ruling).filter_map(markdown_issue::render_proposed_test);
    let calculations = messages::iter_visible_issues(ruling).map(markdown_issue::render_score_calculation);
    let blocked_ruling = (ruling.get_verdict() == Decision::RequestChanges).then_some(ruling).into_iter();
    let agent_report =
        blocked_ruling.map(|ruling| format_code_block("text", &agent::render_agent_report(ruling)) + "\n");

    vec![
        CommentSection::new(SectionPriority::FileLists, "", remaining_locations)
            .into_collapsed("More locations of repeated issues"),
        build_reviewer_section(ruling).into_collapsed("Reviewers"),
        CommentSection::new(SectionPriority::FileLists, "", excluded_files).into_collapsed(&excluded_title),
        CommentSection::new(SectionPriority::FileLists, "", text_only_files).into_collapsed(&text_only_title),
        CommentSection::new(SectionPriority::IssueDetails, "", proposed_tests).into_collapsed("Proposed tests"),
        CommentSection::new(SectionPriority::IssueDetails, SCORE_LEGEND, calculations)
            .into_collapsed("How each score was calculated"),
        CommentSection::new(SectionPriority::AgentReport, "", agent_report).into_collapsed("For a coding agent"),
    ]
}

fn build_reviewer_section(ruling: &Ruling) -> CommentSection<'_> {
    let has_usage = ruling.reviewers.iter().any(|reviewer| reviewer.usage.is_some());
    let table_header = if has_usage {
        "| Persona | Engine | Result | Usage |\n|---|---|---|---|\n"
    } else {
        "| Persona | Engine | Result |\n|---|---|---|\n"
    };
    let table_rows = ruling.reviewers.iter().map(move |reviewer| render_reviewer_row(reviewer, has_usage));
    let skipped_personas =
        messages::describe_skipped_personas(ruling).map(|line| format!("\n{}", render_bullet(&line)));
    CommentSection::new(SectionPriority::Reviewers, table_header, table_rows.chain(skipped_personas))
}

fn render_reviewer_row(reviewer: &ReviewerReport, has_usage_column: bool) -> String {
    let engine = reviewer.engine.as_ref().map_or_else(|| reviewer.source.clone(), ToString::to_string);
    let mut cells = vec![
        escape_table_cell(&reviewer.agent_persona),
        escape_table_cell(&engine),
        messages::describe_reviewer_result(reviewer),
    ];
    if has_usage_column {
        cells.push(escape_markdown(&reviewer.usage.as_ref().map(messages::format_usage).unwrap_or_default()));
    }
    format!("| {} |\n", cells.join(" | "))
}

fn render_next_step(verdict: Decision) -> Option<String> {
    let instruction = match verdict {
        Decision::Approve => return None,
        Decision::NeedsHumanElevation => "Ask a reviewer with write access to check the items listed here.",
        Decision::RequestChanges => "Fix the blocking issues below.",
    };
    Some(format!("**Next step:** {instruction}\n"))
}

fn render_skipped_file(file: &SkippedFile) -> String {
    format!("- {}: {}\n", format_code_span(&file.file_path), escape_markdown(&file.reason))
}

fn render_footer(ruling: &Ruling) -> Option<String> {
    let binding = ruling.binding.as_ref()?;
    let format_commit = |prefix: &str, commit: &Option<String>| match commit {
        Some(commit) => format!("{prefix} {}", format_code_span(&format!("{commit:.10}"))),
        None => String::new(),
    };

    let file_count = text::format_count(ruling.changed_files?, "changed file");
    let head = format_commit(" at", &binding.head);
    let base = format_commit(", against", &binding.base);
    Some(format!("<sub>{file_count}{head}{base}.</sub>\n"))
}
