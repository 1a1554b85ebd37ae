//! Renders an issue as an inline comment.

use crate::discussion::marker::{FindingMarker, Reviewer};
use crate::forge::{Anchor, ForgeKind};
use crate::record::{Disposition, Issue};
use crate::report::{messages, trace};
use crate::text::{self, escape_markdown, format_code_block, format_code_span};

const MAX_PROSE_CHARS: usize = 2000;
const MAX_CODE_BYTES: usize = 8000;
/// The share of a comment's 65,536 characters that the other parts leave.
const MAX_TRACE_BYTES: usize = 40_000;

/// If `personal` is true, the comment is from a developer's own reviewer and does not mention the gate.
pub fn render_comment(issue: &Issue, anchor: &Anchor, forge: ForgeKind, personal: bool) -> String {
    let marker = FindingMarker::from_issue(issue, personal);
    let effect = match issue.disposition {
        Disposition::Block if !personal => "Blocking · ",
        Disposition::Elevate if !personal => "Needs human review · ",
        _ => "",
    };
    let names = [Some(&marker.rule_id), issue.cwe.as_ref()].into_iter().flatten().filter(|name| !name.is_empty());
    let names: String = names.map(|name| format!(" · {}", format_code_span(name))).collect();
    let mut parts = vec![format!("**{effect}{}**{names}", issue.severity), render_prose(&issue.description)];
    parts.extend(issue.suggested_fix.as_deref().map(|fix| format!("**Fix:** {}", render_prose(fix))));
    parts.extend(render_replacement(issue, anchor, forge));
    parts.extend(trace::render_bounded_markdown_trace(issue, MAX_TRACE_BYTES));
    let evidence: Vec<_> =
        messages::describe_evidence(issue).iter().take(5).map(|fact| format!("- {}", render_prose(fact))).collect();
    parts.extend((!evidence.is_empty()).then(|| evidence.join("\n")));
    let render_reviewer = |reviewer: &Reviewer| match &reviewer.engine {
        Some(engine) => format!("{} ({})", escape_markdown(&reviewer.persona), escape_markdown(engine)),
        None => escape_markdown(&reviewer.persona),
    };
    let reviewers = marker.raised_by.iter().map(render_reviewer).collect::<Vec<_>>();
    let agreement =
        if reviewers.len() > 1 { format!("{} reviewers agree:", reviewers.len()) } else { "Raised by".into() };
    let reply = match personal {
        true => format!("id {}", format_code_span(&issue.id)),
        false => format!("to waive it, reply {}", format_code_span(&format!("/tribunal waive {} REASON", issue.id))),
    };
    parts.push(format!("<sub>{agreement} {} · score {:.2} · {reply}</sub>", reviewers.join(", "), issue.score));
    marker.prepend_to(&parts.join("\n\n"))
}

fn render_prose(text: &str) -> String {
    escape_markdown(&text::truncate_text(&text::mask_secrets(text), MAX_PROSE_CHARS))
}

/// Renders a one-click suggestion if it replaces exactly the issue's lines with the verified code, or else a code block.
fn render_replacement(issue: &Issue, anchor: &Anchor, forge: ForgeKind) -> Option<String> {
    let code = issue.replacement_code.as_deref().filter(|code| code.len() <= MAX_CODE_BYTES)?;
    let is_exact = anchor.side.is_head()
        && issue.get_lines() == Some(anchor.lines)
        && !code.trim().is_empty()
        && format_code_block("", code).contains(code.trim_end_matches('\n'));
    let info = match forge {
        // GitLab's quick-action parser ends a code block at any inner fence.
        ForgeKind::Gitlab if code.contains("```") => return None,
        ForgeKind::Gitlab if is_exact => format!("suggestion:-{}+0", anchor.lines.end - anchor.lines.start),
        ForgeKind::Github if is_exact => "suggestion".to_owned(),
        _ => String::new(),
    };
    Some(format_code_block(&info, code))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::{LineRange, RelatedLocation, Side};

    fn render_suggestion(code: &str, anchored: LineRange, forge: ForgeKind) -> Option<String> {
        let issue =
            Issue { start_line: Some(3), end_line: Some(4), replacement_code: Some(code.into()), ..Issue::default() };
        let (path, old_path) = (String::new(), String::new());
        render_replacement(
            &issue,
            &Anchor { path, old_path, side: Side::Head, lines: anchored, opposite_line: None },
            forge,
        )
    }

    #[test]
    fn comment_numbers_every_hop_of_a_trace() {
        let build_hop = |line| RelatedLocation { file_path: "db.py".into(), line, note: "assigned".into() };
        let issue = Issue { related_locations: (1..=40).map(build_hop).collect(), is_trace: true, ..Issue::default() };
        let (path, old_path) = (String::new(), String::new());
        let anchor = Anchor { path, old_path, side: Side::Head, lines: LineRange::from_line(1), opposite_line: None };
        let comment = render_comment(&issue, &anchor, ForgeKind::Github, false);
        assert!((1..=40).all(|line| comment.contains(&format!("\n{line}. `db.py:{line}`: assigned"))), "{comment}");
    }

    #[test]
    fn a_suggestion_is_one_click_only_when_it_replaces_the_right_lines() {
        let (whole, part) = (LineRange::new(3, 4), LineRange::from_line(3));
        assert_eq!(render_suggestion("a\n```\n", whole, ForgeKind::Github).unwrap(), "````suggestion\na\n```\n````");
        assert_eq!(render_suggestion("a", whole, ForgeKind::Gitlab).unwrap(), "```suggestion:-1+0\na\n```");
        assert_eq!(render_suggestion("a", part, ForgeKind::Github).unwrap(), "```\na\n```");
        assert_eq!(render_suggestion("a", whole, ForgeKind::Gitea).unwrap(), "```\na\n```");
        assert!(!render_suggestion("::std::f()", whole, ForgeKind::Github).unwrap().contains("suggestion"));
        assert_eq!(render_suggestion("```\n/merge", whole, ForgeKind::Gitlab), None);
    }
}
