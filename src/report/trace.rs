//! Renders a data flow trace as a numbered list of hops.

use super::markdown_issue::escape_sentence;
use crate::record::Issue;
use crate::text::format_code_span;

/// Renders the trace of `issue` with one line for each hop. The caller escapes the result for its output.
pub(super) fn render_text_trace(issue: &Issue) -> Option<String> {
    let collapse_whitespace = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let hops = render_hops(issue, collapse_whitespace, collapse_whitespace)?;
    Some(format!("data flow, from source to sink:\n{hops}"))
}

/// Renders the trace of `issue` as a caption and an ordered list.
pub(super) fn render_markdown_trace(issue: &Issue) -> Option<String> {
    let hops = render_hops(issue, format_code_span, escape_sentence)?;
    Some(format!("**Data flow, from source to sink:**\n{hops}"))
}

/// Like `render_markdown_trace`, but omits middle hops until the result fits in `max_bytes`.
pub fn render_bounded_markdown_trace(issue: &Issue, max_bytes: usize) -> Option<String> {
    let mut issue = issue.clone();
    loop {
        let trace = render_markdown_trace(&issue)?;
        let hop_count = issue.get_trace().len();
        if trace.len() <= max_bytes || hop_count <= 2 {
            return (trace.len() <= max_bytes).then_some(trace);
        }
        issue.truncate_related_locations(hop_count / 2);
    }
}

/// Returns `None` if `issue` has no trace.
fn render_hops(issue: &Issue, format_location: fn(&str) -> String, format_note: fn(&str) -> String) -> Option<String> {
    let lines = issue.get_trace().iter().enumerate().map(|(index, hop)| {
        let location = format_location(&format!("{}:{}", hop.file_path, hop.line));
        let separator = if hop.note.is_empty() { "" } else { ": " };
        format!("{}. {location}{separator}{}", index + 1, format_note(&hop.note))
    });
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|hops| !hops.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::RelatedLocation;

    #[test]
    fn bounded_trace_omits_middle_hops_only_above_the_limit() {
        let build_hop = |line| RelatedLocation { file_path: "a.py".into(), line, note: "assigned".into() };
        let issue = Issue { related_locations: (1..=40).map(build_hop).collect(), is_trace: true, ..Issue::default() };
        let complete = render_markdown_trace(&issue).unwrap();
        assert_eq!(render_bounded_markdown_trace(&issue, complete.len()), Some(complete));

        let truncated = render_bounded_markdown_trace(&issue, 200).unwrap();
        assert!(truncated.len() <= 200, "{truncated}");
        assert!(truncated.contains("1. `a.py:1`") && truncated.ends_with("`a.py:40`: assigned"), "{truncated}");
        assert_eq!(truncated.matches("hops are omitted").count(), 1);
        assert_eq!(render_bounded_markdown_trace(&issue, 10), None);
    }
}
