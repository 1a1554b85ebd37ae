//! Labels and messages that all report formats share.

use std::collections::{BTreeMap, HashSet};

use crate::record::{Disposition, Fact, Issue, ReviewerReport, ReviewerState, Ruling, Vote};
use crate::text;
use crate::verdict::{Decision, RelatedLocation, Side, SkippedFile, Usage};

/// The maximum number of related locations displayed for one issue.
const MAX_RELATED_LOCATIONS: usize = 10;
const MAX_REVIEWER_NAMES: usize = 8;
const MAX_SKIPPED_STEPS: usize = 6;
const MAX_TEST_OUTPUT_LINES: usize = 25;
const MAX_LINE_LENGTH: usize = 200;

pub fn get_headline(verdict: Decision) -> &'static str {
    match verdict {
        Decision::Approve => "Approved",
        Decision::NeedsHumanElevation => "Needs human review",
        Decision::RequestChanges => "Changes requested",
    }
}

pub fn get_disposition_label(disposition: Disposition) -> &'static str {
    match disposition {
        Disposition::Block => "block",
        Disposition::Elevate => "elevate",
        Disposition::Note => "note",
        Disposition::Quiet => "quiet",
    }
}

/// Iterates over the issues whose disposition is not `Quiet`, most severe first.
pub fn iter_visible_issues(ruling: &Ruling) -> impl Iterator<Item = &Issue> {
    ruling.issues.iter().filter(|issue| issue.disposition != Disposition::Quiet)
}

/// Returns the rule id of `issue`, or its category if the id is blank.
pub(super) fn get_rule_name(issue: &Issue) -> &str {
    Some(issue.rule_id.trim()).filter(|id| !id.is_empty()).or(issue.category.as_deref()).unwrap_or("finding")
}

/// Returns the suggested fix of `issue`, unless it is blank.
pub(super) fn get_suggested_fix(issue: &Issue) -> Option<&str> {
    issue.suggested_fix.as_deref().filter(|fix| !fix.trim().is_empty())
}

/// Iterates over the related locations to display. Yields none for a trace, which `trace` renders in full.
pub(super) fn iter_related_locations(issue: &Issue) -> impl Iterator<Item = &RelatedLocation> {
    issue.related_locations.iter().take(if issue.is_trace { 0 } else { MAX_RELATED_LOCATIONS })
}

/// Returns the first and last line of `issue` if they refer to the head revision.
pub(super) fn get_head_lines(issue: &Issue) -> Option<(u32, u32)> {
    issue.start_line.zip(issue.end_line).filter(|_| issue.diff_side == Side::Head)
}

/// Returns the suffix for a location whose line number refers to the base revision.
pub(super) fn get_side_suffix(issue: &Issue) -> &'static str {
    if issue.diff_side == Side::Base { " (before the change)" } else { "" }
}

/// Formats the reviewer of `vote`, for example `security (built-in checks)`.
fn format_reviewer_name(vote: &Vote) -> String {
    match &vote.engine {
        Some(engine) => format!("{} ({engine})", vote.agent_persona),
        None => vote.agent_persona.clone(),
    }
}

/// Lists the distinct reviewers that raised `issue`, starting with the lead finding's.
pub fn format_reviewer_names(issue: &Issue) -> String {
    let mut seen_names = HashSet::new();
    let names: Vec<String> =
        issue.findings.iter().map(format_reviewer_name).filter(|name| seen_names.insert(name.clone())).collect();
    text::format_truncated_list(&names, MAX_REVIEWER_NAMES)
}

/// Returns one sentence for each piece of evidence about `issue`, and one for its waiver.
pub fn describe_evidence(issue: &Issue) -> Vec<String> {
    let mut sentences: Vec<String> =
        issue.evidence.iter().filter_map(describe_fact).chain(describe_waiver(issue)).collect();
    sentences.dedup();
    sentences
}

pub(super) fn describe_waiver(issue: &Issue) -> Option<String> {
    let waiver = issue.waiver.as_ref()?;
    Some(format!("This issue was waived by {}: {}", waiver.by, waiver.reason))
}

/// Returns the reason and the proof of `fact`, if it is a refutation.
pub(super) fn describe_refutation(fact: &Fact) -> Option<String> {
    let Fact::Refuted { by: model, reason, quote, location } = fact else { return None };
    let mut sentence = format!("Refuted in verification by {model}: {reason}");
    if !quote.is_empty() {
        let location = location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
        let code = quote.split_whitespace().collect::<Vec<_>>().join(" ");
        sentence += &format!(" Proof{location}: `{}`", truncate_line(&code));
    }
    Some(sentence)
}

fn describe_fact(fact: &Fact) -> Option<String> {
    Some(match fact {
        Fact::Located { quoted: false, .. } => return None,
        Fact::Located { .. } => "The quoted code was found in the source".into(),
        Fact::QuoteMissing => "The quoted code was not found in the source".into(),
        Fact::Untouched => "The change did not touch this code".into(),
        Fact::Upheld { by: model, reason } => format!("Confirmed in verification by {model}: {reason}"),
        Fact::Refuted { .. } => return describe_refutation(fact),
        Fact::Duplicate { by: model, .. } => format!("Merged with another report of the same defect by {model}"),
        Fact::Reproduced { command, .. } => format!("Reproduced by `{command}`"),
        Fact::NotReproduced { command } => format!("Not reproduced: `{command}` passes on head"),
        Fact::Preexisting { command } => format!("Pre-existing: `{command}` fails on base too"),
        Fact::FixApplies { tests_pass: true } => "The fix is verified: the tests pass with it".into(),
        Fact::FixApplies { tests_pass: false } => "The fix applies and parses".into(),
        Fact::TestRuns { command, passes: true, .. } => format!("The proposed test passes: `{command}`"),
        Fact::TestRuns { command, .. } => format!("The proposed test runs and fails: `{command}`"),
        Fact::Inconclusive { reason } => format!("Verification was inconclusive: {reason}"),
    })
}

/// Returns the last `MAX_TEST_OUTPUT_LINES` lines of the test output that reproduces `issue`.
pub(super) fn format_test_output(issue: &Issue) -> Option<String> {
    let output = issue.evidence.iter().find_map(|fact| match fact {
        Fact::Reproduced { output, .. } => Some(output.trim_end()).filter(|output| !output.is_empty()),
        _ => None,
    })?;
    let lines: Vec<String> = output.lines().map(truncate_line).collect();
    Some(lines[lines.len().saturating_sub(MAX_TEST_OUTPUT_LINES)..].join("\n"))
}

/// Truncates a line of code or test output to `MAX_LINE_LENGTH` characters.
pub(super) fn truncate_line(line: &str) -> String {
    text::truncate_text(line, MAX_LINE_LENGTH)
}

/// Describes the result of a reviewer that ran to completion.
pub fn describe_findings(finding_count: usize, decision: Option<Decision>) -> String {
    match (finding_count, decision) {
        (0, Some(Decision::Approve) | None) => "no findings".to_owned(),
        (0, Some(_)) => "requests human review".to_owned(),
        _ => text::format_count(finding_count, "finding"),
    }
}

pub(super) fn describe_reviewer_result(reviewer: &ReviewerReport) -> String {
    let findings = describe_findings(reviewer.finding_count, reviewer.verdict);
    match reviewer.state {
        ReviewerState::Reviewed => findings,
        ReviewerState::Unstamped => format!("{findings}; not from this audit, may be stale"),
        ReviewerState::Failed => "failed".into(),
        ReviewerState::Missing => "wrote no verdict".into(),
        ReviewerState::Invalid => "invalid verdict".into(),
    }
}

pub fn format_usage(usage: &Usage) -> String {
    let cost = usage.cost.map_or("price unknown".into(), |dollars| format!("${dollars:.4}"));
    let Usage { input_tokens, cached_tokens, output_tokens, .. } = usage;
    let seconds = usage.milliseconds as f64 / 1000.0;
    format!("{input_tokens} tokens in ({cached_tokens} cached), {output_tokens} out, {cost}, {seconds:.1} s")
}

/// Lists the messages that do not affect the verdict: skipped steps, notices and the count of quiet issues.
pub(super) fn list_notices(ruling: &Ruling) -> Vec<String> {
    let mut notices = Vec::new();
    if !ruling.skipped_steps.is_empty() {
        let skipped_steps = text::format_truncated_list(&ruling.skipped_steps, MAX_SKIPPED_STEPS);
        notices.push(format!("This run cannot publish an approval. It skipped: {skipped_steps}"));
    }
    notices.extend(ruling.notices.iter().cloned());

    let quiet_count = ruling.issues.len() - iter_visible_issues(ruling).count();
    if quiet_count > 0 {
        notices
            .push(format!("{} hidden; the JSON ruling lists all", text::format_count(quiet_count, "low-score issue")));
    }
    notices
}

/// Iterates over the reasons for human review other than issues: concerns, then unreviewed files.
pub(super) fn iter_concerns(ruling: &Ruling) -> impl Iterator<Item = String> {
    let unreviewed_files =
        ruling.unreviewed.iter().map(|file| format!("{} was not reviewed: {}", file.file_path, file.reason));
    ruling.concerns.iter().cloned().chain(unreviewed_files)
}

/// Formats each of `files` as `path (reason)`.
pub fn describe_skipped_files(files: &[SkippedFile]) -> Vec<String> {
    files.iter().map(|file| format!("{} ({})", file.file_path, file.reason)).collect()
}

/// Lists the skipped personas, grouped by reason. Returns `None` if there are none.
pub(super) fn describe_skipped_personas(ruling: &Ruling) -> Option<String> {
    let mut personas_by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for skipped in &ruling.skipped_personas {
        personas_by_reason.entry(&skipped.reason).or_default().push(&skipped.persona);
    }

    let groups: Vec<String> =
        personas_by_reason.iter().map(|(reason, personas)| format!("{} ({reason})", personas.join(", "))).collect();
    (!groups.is_empty()).then(|| format!("Skipped: {}", groups.join("; ")))
}
