//! `--explain`: each issue's score calculation, and the score at which its disposition would change.

use super::{layout, messages};
use crate::consensus::{EffectiveThresholds, logit};
use crate::record::{Calibration, Disposition, Issue, Ruling, Thresholds};
use crate::text;
use crate::verdict::Severity;

const MAX_DESCRIPTION_LENGTH: usize = 300;

pub fn render_explanation(ruling: &Ruling, thresholds: &Thresholds, calibration: Option<&Calibration>) -> String {
    let explanation =
        render_unwrapped_explanation(ruling, &EffectiveThresholds::new(thresholds, calibration), calibration);
    layout::wrap_text(&explanation, layout::get_stdout_width())
}

pub(super) fn render_unwrapped_explanation(
    ruling: &Ruling,
    thresholds: &EffectiveThresholds,
    calibration: Option<&Calibration>,
) -> String {
    let EffectiveThresholds { block_critical, block, elevate, note } = thresholds;
    let weights = match calibration {
        Some(calibration) => {
            format!("a calibration learned from {}", text::format_count(calibration.answered_count, "answered finding"))
        }
        None => "the built-in weights".into(),
    };
    let mut lines = vec![
        format!("Scored with {weights}. A score is the estimated probability that the issue is real."),
        "The signed terms are log-odds, and a sum of 0 gives a score of 0.5.".to_owned(),
        format!(
            "CRITICAL blocks at {block_critical} and elevates below. MAJOR blocks at {block}, elevates at {elevate}."
        ),
        format!("MINOR never gates. An issue under {note} is quiet."),
    ];

    for issue in &ruling.issues {
        lines.extend(explain_issue(issue, thresholds));
    }

    lines.push(format!("\n{}", messages::get_headline(ruling.get_verdict())));
    lines.extend(ruling.list_reasons().iter().map(|reason| format!("  {reason}")));
    text::escape_terminal(&lines.join("\n"))
}

fn explain_issue(issue: &Issue, thresholds: &EffectiveThresholds) -> Vec<String> {
    let disposition = messages::get_disposition_label(issue.disposition);
    let location = issue.format_location().map(|location| format!(" at {location}")).unwrap_or_default();
    let mut lines = vec![
        format!("\n{}  {disposition}  {}  {}{location}", issue.id, messages::get_rule_name(issue), issue.severity),
        format!("  {}", text::truncate_text(&issue.description.replace('\n', " "), MAX_DESCRIPTION_LENGTH)),
    ];

    // In the ruling's `factors`, a term starts with its signed value. Any other entry limits the disposition.
    let (terms, limits): (Vec<_>, Vec<_>) = issue.factors.iter().partition(|factor| factor.starts_with(['+', '-']));
    let log_odds: f64 = terms.iter().filter_map(|term| term.split(' ').next()?.parse::<f64>().ok()).sum();
    lines.extend(terms.iter().map(|term| format!("    {term}")));
    lines.push(format!("  = {log_odds:+.2}, a score of {}", issue.score));
    lines.extend(limits.iter().map(|limit| format!("  {limit}.")));

    // No threshold applies to an issue that is listed in spite of its score.
    if issue.disposition <= thresholds.get_disposition(issue.severity, issue.score) {
        let transitions = describe_transitions(issue, thresholds, !limits.is_empty());
        lines.extend(transitions.iter().map(|transition| format!("  {transition}")));
    }
    lines
}

/// Describes the nearest thresholds above and below the score. With `is_limited`, a higher score would not raise the
/// disposition, so the threshold above is omitted.
fn describe_transitions(issue: &Issue, thresholds: &EffectiveThresholds, is_limited: bool) -> Vec<String> {
    let boundaries = match issue.severity {
        Severity::Critical => vec![thresholds.block_critical],
        Severity::Major => vec![thresholds.note, thresholds.elevate, thresholds.block],
        Severity::Minor => vec![thresholds.note],
    };
    let get_disposition = |score: f64| thresholds.get_disposition(issue.severity, score);
    let compute_distance = |score: f64| logit(score.clamp(0.001, 0.999)) - logit(issue.score.clamp(0.001, 0.999));
    let mut lines = Vec::new();

    let upper_boundary = boundaries.iter().find(|score| get_disposition(**score) > issue.disposition);
    if !is_limited && let Some(&score) = upper_boundary {
        let effect = describe_effect(get_disposition(score));
        let distance = compute_distance(score);
        lines.push(format!(
            "It would {effect} at {score} ({distance:+.2}): another reviewer's agreement or evidence raises it."
        ));
    }

    let lower_boundary =
        boundaries.iter().rfind(|score| **score > 0.0 && get_disposition(score.next_down()) < issue.disposition);
    if let Some(&score) = lower_boundary {
        let effect = describe_effect(get_disposition(score.next_down()));
        let distance = compute_distance(score);
        lines.push(format!(
            "It would {effect} below {score} ({distance:+.2}): a refutation, or a reviewer that does not report it, \
             lowers it."
        ));
    }

    if issue.severity == Severity::Critical && issue.disposition.is_gating() {
        lines.push("Only a reproduction run or a waiver can stop it from gating.".into());
    }
    lines
}

fn describe_effect(disposition: Disposition) -> &'static str {
    match disposition {
        Disposition::Block => "block",
        Disposition::Elevate => "elevate",
        Disposition::Note => "be a note",
        Disposition::Quiet => "be quiet",
    }
}
