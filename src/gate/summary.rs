//! Renders the summary comment: the record, the gate state and the ruling.

use super::labels::OVERRIDE_LABEL;
use super::state::{GateReport, GateState};
use crate::config::gate::GateMode;
use crate::discussion::{GateRecord, OverrideKind, UnansweredFinding};
use crate::report;
use crate::text::{self, escape_markdown, format_code_span};
use crate::verdict::Decision;

/// GitHub's limit is 65,536 characters, and those of the other forges are higher.
const MAX_CHARACTERS: usize = 65_000;
const MAX_UNANSWERED: usize = 20;
const MAX_OVERRIDES: usize = 5;
const MAX_WAIVER_LINES: usize = 15;

pub fn render_summary(record: &GateRecord, report: &GateReport) -> String {
    let header = format!("{}\n{}", record.to_marker(), render_state(record, report));
    let footer = render_unanswered(report) + &render_help(report);
    let max_length = MAX_CHARACTERS.saturating_sub(header.chars().count() + footer.chars().count());
    let ruling =
        report.ruling.as_ref().map(|ruling| report::summary::render_summary(ruling, max_length)).unwrap_or_default();
    format!("{header}{}{footer}", ruling.trim_end()).trim_end().to_owned()
}

/// Renders the facts that the ruling does not contain, as a block quote.
fn render_state(record: &GateRecord, report: &GateReport) -> String {
    let headline = escape_markdown(&report.format_headline());
    let active_override = report.state.active_override();
    let mut lines = Vec::from_iter(match (report.mode, &report.state) {
        (GateMode::Observe, _) => {
            Some(format!("**Observing only: nothing is enforced.** The status would say: {headline}."))
        }
        (_, GateState::NoRuling | GateState::Overridden(_) | GateState::ManuallyBlocked { .. }) => {
            Some(format!("**Tribunal: {headline}.**"))
        }
        (_, GateState::AwaitingReplies) | (GateMode::Advise, GateState::NeedsHuman) => Some(format!("**{headline}.**")),
        (_, GateState::Approved | GateState::NeedsHuman | GateState::Blocked) => None,
    });
    if report.ruling.is_none() {
        lines.extend(report.reasons.iter().map(|reason| format!("{}.", escape_markdown(reason))));
    } else if active_override.is_some() {
        lines.push("The ruling below was set aside, and is kept for the record.".into());
    }
    for recorded in record.overrides.iter().rev().take(MAX_OVERRIDES).rev() {
        let verb = if recorded.kind == OverrideKind::Skip { "skipped" } else { "overrode" };
        let validity = if active_override == Some(recorded) { "until the next push" } else { "no longer in force" };
        let commit = escape_markdown(&format!("{:.7}", recorded.head));
        lines.push(format!("{} {verb} the gate for {commit} ({validity}).", escape_markdown(&recorded.login)));
    }
    lines.extend(render_waivers(report));
    lines.extend(report.notices.iter().map(|notice| format!("{}.", escape_markdown(notice))));
    if lines.is_empty() { String::new() } else { format!("> {}\n\n", lines.join("\n>\n> ")) }
}

/// Returns one line for each distinct waiver, with its issues and its reason.
fn render_waivers(report: &GateReport) -> Vec<String> {
    let mut groups = std::collections::BTreeMap::<_, Vec<String>>::new();
    for issue in report.iter_issues() {
        if let Some(waiver) = &issue.waiver {
            groups.entry((&waiver.by, &waiver.reason)).or_default().push(format_code_span(&issue.id));
        }
    }
    let omitted_count = groups.len().saturating_sub(MAX_WAIVER_LINES);
    let lines = groups.into_iter().take(MAX_WAIVER_LINES).map(|((login, reason), ids)| {
        format!(
            "{} waived {}: {}",
            escape_markdown(login),
            text::format_truncated_list(&ids, 10),
            escape_markdown(reason)
        )
    });
    let omitted = format!("`tribunal gate --format json` lists {}.", text::format_count(omitted_count, "more waiver"));
    lines.chain((omitted_count > 0).then_some(omitted)).collect()
}

fn render_unanswered(report: &GateReport) -> String {
    if report.unanswered.is_empty() {
        return String::new();
    }
    let render_entry = |UnansweredFinding { id, location, reviewer }: &UnansweredFinding| {
        let location =
            location.as_ref().map(|location| format!(" at {}", format_code_span(&text::truncate_text(location, 100))));
        let reviewer =
            reviewer.as_ref().map(|name| format!(" from {}", escape_markdown(&text::truncate_text(name, 60))));
        format!(
            "{}{}{}",
            format_code_span(&text::truncate_text(id, 20)),
            location.unwrap_or_default(),
            reviewer.unwrap_or_default()
        )
    };
    let list =
        text::format_truncated_list(&report.unanswered.iter().map(render_entry).collect::<Vec<_>>(), MAX_UNANSWERED);
    format!(
        "\n\n**No reply yet:** {list}. Answer in its thread, or comment `ID: fixed`, `ID: declined` or `ID: refuted`."
    )
}

/// Lists the actions with which a reviewer can pass the gate.
fn render_help(report: &GateReport) -> String {
    let verdict = report.state.verdict();
    if verdict == Decision::Approve || report.mode == GateMode::Observe {
        return String::new();
    }
    let mut actions = Vec::new();
    if verdict == Decision::NeedsHumanElevation && report.ruling.is_some() && report.state != GateState::AwaitingReplies
    {
        actions.push("approve this commit".to_owned());
    }
    if report.iter_issues().any(|issue| issue.disposition.is_gating()) {
        actions.push("waive an issue by replying `/tribunal waive ID REASON`".to_owned());
    }
    actions.push(format!("set the label `{}`", OVERRIDE_LABEL.name));
    format!("\n\n<sub>A reviewer with write access can {}.</sub>", actions.join(", or "))
}
