//! Renders the ruling as compiler-style diagnostics. The output stream strips colors when they are disabled.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::grouping::{self, IssueGroup};
use super::{layout, messages, trace};
use crate::record::{Disposition, Issue, Ruling};
use crate::text::{self, escape_terminal};
use crate::verdict::{Decision, Side};

const MAX_ENTRIES: usize = 200;
const MAX_LOCATIONS_PER_ENTRY: usize = 200;
const MAX_CODE_LINES: usize = 8;
const MAX_LISTED_FILES: usize = 10;
/// The number of unreviewed files that the ruling's `reasons` already name.
const UNREVIEWED_FILES_IN_REASONS: usize = 3;
/// The maximum width of a snippet's line number and margin marks, in columns.
const SNIPPET_MARGIN_WIDTH: usize = 11;
/// The snippet width when stdout is not a terminal.
const DEFAULT_SNIPPET_WIDTH: usize = 140;

/// Renders `ruling`, wrapped to `width` columns. `None` disables wrapping.
pub fn render_terminal_report(ruling: &Ruling, width: Option<usize>) -> String {
    let renderer = Renderer::styled().term_width(width.unwrap_or(DEFAULT_SNIPPET_WIDTH));
    let groups = grouping::group_issues(messages::iter_visible_issues(ruling));
    let mut report = String::new();
    for group in groups.iter().take(MAX_ENTRIES) {
        let _ = writeln!(report, "{}\n", renderer.render(&[build_diagnostic(group, width)]));
    }

    let omitted_count = groups.iter().skip(MAX_ENTRIES).map(|group| group.issues.len()).sum();
    let notices = list_run_details(ruling, omitted_count);
    let dimmed = Style::new().dimmed();
    for notice in &notices {
        let _ = writeln!(report, "{dimmed}{}{dimmed:#}", escape_terminal(notice));
    }
    if !notices.is_empty() {
        report.push('\n');
    }

    let color = match ruling.get_verdict() {
        Decision::Approve => AnsiColor::Green,
        Decision::NeedsHumanElevation => AnsiColor::Yellow,
        Decision::RequestChanges => AnsiColor::Red,
    };
    let style = color.on_default().bold();
    let _ = writeln!(report, "{style}{}{style:#}", messages::get_headline(ruling.get_verdict()));
    for reason in &ruling.list_reasons() {
        let _ = writeln!(report, "  - {}", escape_terminal(reason));
    }
    layout::wrap_text(&report, width)
}

/// Lists the lines between the issues and the verdict. `omitted_count` is the number of issues beyond `MAX_ENTRIES`.
fn list_run_details(ruling: &Ruling, omitted_count: usize) -> Vec<String> {
    let mut lines = messages::list_notices(ruling);
    if omitted_count > 0 {
        lines.push(format!("{} not shown; --format json lists all", text::format_count(omitted_count, "more issue")));
    }

    let unreviewed_files = ruling.unreviewed.get(UNREVIEWED_FILES_IN_REASONS..).unwrap_or_default();
    lines.extend(format_file_list("Not reviewed", &messages::describe_skipped_files(unreviewed_files)));
    lines.extend(format_file_list("Text checks only", &ruling.text_only));
    lines.extend(format_file_list("Needs no review", &messages::describe_skipped_files(&ruling.excluded)));
    lines.extend(messages::describe_skipped_personas(ruling));
    lines
}

fn format_file_list(label: &str, files: &[String]) -> Option<String> {
    (!files.is_empty()).then(|| format!("{label}: {}", text::format_truncated_list(files, MAX_LISTED_FILES)))
}

/// Builds one entry: the problem, its source, the fix, and then the supporting notes.
fn build_diagnostic(group: &IssueGroup<'_>, width: Option<usize>) -> Group<'static> {
    let issue = group.get_first_issue();
    let level = match issue.disposition {
        Disposition::Block => Level::ERROR,
        Disposition::Elevate => Level::WARNING,
        Disposition::Note | Disposition::Quiet => Level::NOTE,
    };
    let title = level
        .with_name(messages::get_disposition_label(issue.disposition))
        .primary_title(escape_terminal(&issue.description))
        .id(escape_terminal(messages::get_rule_name(issue)));

    let fixes = messages::get_suggested_fix(issue).into_iter().chain(issue.replacement_code.as_deref());
    let related_locations = messages::iter_related_locations(issue);
    let reviewers = messages::format_reviewer_names(issue);
    let attribution =
        format!("severity {}, score {:.2}, id {}, raised by {reviewers}", issue.severity, issue.score, issue.id);
    let notes = related_locations
        .map(|location| format!("{}:{}: {}", location.file_path, location.line, location.note))
        .chain(trace::render_text_trace(issue))
        .chain(messages::describe_evidence(issue))
        .chain(messages::format_test_output(issue))
        .chain([attribution])
        .chain(group.has_repeats().then(|| format_location_list(group)));

    Group::with_title(title)
        .elements(build_source_elements(issue, width))
        .elements(fixes.map(|fix| Level::HELP.message(escape_terminal(fix))))
        .elements(notes.map(|note| Level::NOTE.message(escape_terminal(&note))))
}

/// Builds the location of `issue` and its source lines.
fn build_source_elements(issue: &Issue, width: Option<usize>) -> Vec<Element<'static>> {
    let Some(path) = issue.file_path.as_deref().map(escape_terminal) else { return Vec::new() };
    let Some(start_line) = issue.start_line else { return vec![Origin::path(path).into()] };

    let lines = issue.code.iter().flat_map(|code| code.lines()).take(MAX_CODE_LINES);
    let code = lines.map(escape_terminal).collect::<Vec<_>>().join("\n");
    let is_removed = issue.diff_side == Side::Base;
    let max_line_width = width.map_or(usize::MAX, |width| width - SNIPPET_MARGIN_WIDTH);
    // The renderer expands a tab to four columns.
    let fits_width = code.lines().all(|line| line.chars().count() + 3 * line.matches('\t').count() <= max_line_width);

    if fits_width && !code.trim().is_empty() {
        let span = code.len() - code.trim_start().len()..code.trim_end().len();
        let annotation = AnnotationKind::Primary.span(span).label(is_removed.then_some("removed by the change"));
        return vec![Snippet::source(code).path(path).line_start(start_line as usize).annotation(annotation).into()];
    }

    let mut elements = vec![Origin::path(path).line(start_line as usize).into()];
    if !fits_width {
        // A snippet cannot wrap, and truncating it could hide the defect, so the code is printed as a note.
        let label = if is_removed { "removed" } else { "code" };
        elements.push(Level::NOTE.with_name(label).message(textwrap::dedent(&code)).into());
    }
    elements
}

fn format_location_list(group: &IssueGroup<'_>) -> String {
    let mut list = format!("{} occurrences:", group.issues.len());
    for issue in group.issues.iter().take(MAX_LOCATIONS_PER_ENTRY) {
        let location = issue.format_location().unwrap_or_else(|| "(no location)".into());
        let _ = write!(list, "\n{location}{}, id {}", messages::get_side_suffix(issue), issue.id);
        if let Some(description) = group.get_distinct_description(issue) {
            let _ = write!(list, ": {description}");
        }
    }

    let omitted_count = group.issues.len().saturating_sub(MAX_LOCATIONS_PER_ENTRY);
    if omitted_count > 0 {
        let _ = write!(list, "\nand {omitted_count} more; --format json lists all");
    }
    list
}
