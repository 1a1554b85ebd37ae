//! A compact list of the blocking and elevated issues, for a coding agent.

use std::fmt::Write;

use super::{messages, trace};
use crate::record::{Issue, Ruling};
use crate::text;

const MAX_FIELD_LENGTH: usize = 600;
const MAX_CONCERNS: usize = 20;

pub fn render_agent_report(ruling: &Ruling) -> String {
    let mut report = format!("Tribunal: {}.\n", messages::get_headline(ruling.get_verdict()).to_lowercase());

    let gating_issues: Vec<_> = ruling.issues.iter().filter(|issue| issue.disposition.is_gating()).collect();
    if !gating_issues.is_empty() {
        report.push_str("Verify each issue against the code, fix the valid ones, then run `tribunal audit` again.\n");
    }
    for issue in gating_issues {
        write_issue(&mut report, issue);
    }

    for concern in messages::iter_concerns(ruling).take(MAX_CONCERNS) {
        let _ = write!(report, "\nFor a human reviewer, not for you: {}", to_single_line(&concern));
    }
    text::escape_terminal(&report)
}

fn write_issue(report: &mut String, issue: &Issue) {
    let disposition = messages::get_disposition_label(issue.disposition);
    let rule = to_single_line(messages::get_rule_name(issue));
    let location = to_single_line(&issue.format_location().unwrap_or_else(|| "(no location)".into()));
    let _ = writeln!(report, "\n[{}] {disposition} {} {rule} {location}", issue.id, issue.severity);

    let fields =
        [("problem", Some(&issue.description)), ("code", issue.code.as_ref()), ("fix", issue.suggested_fix.as_ref())];
    for (label, value) in fields {
        if let Some(value) = value {
            let _ = writeln!(report, "  {label}: {}", to_single_line(value));
        }
    }

    for related in messages::iter_related_locations(issue) {
        let reference = format!("{}:{} {}", related.file_path, related.line, related.note);
        let _ = writeln!(report, "  see: {}", to_single_line(&reference));
    }
    if let Some(trace) = trace::render_text_trace(issue) {
        let _ = writeln!(report, "  {}", trace.replace('\n', "\n    "));
    }
}

/// Collapses the whitespace in `value` and truncates it to `MAX_FIELD_LENGTH` characters.
fn to_single_line(value: &str) -> String {
    text::truncate_text(&value.split_whitespace().collect::<Vec<_>>().join(" "), MAX_FIELD_LENGTH)
}
