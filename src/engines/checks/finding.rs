//! Builds a finding from a diagnostic and its rule.

use super::{Diagnostic, Rule};
use crate::engines::task::ReviewTask;
use crate::text;
use crate::verdict::{Finding, Severity, Side};

const MAX_QUOTE_LINES: usize = 5;
const MAX_QUOTE_CHARACTERS: usize = 400;
/// At this confidence, a MAJOR finding is at most a note.
const MAX_UNCERTAIN_CONFIDENCE: f64 = 0.6;
/// At this confidence, a MAJOR finding gates.
const MIN_HUMAN_REVIEW_CONFIDENCE: f64 = 0.9;

/// The fields of a finding that determine its disposition.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Rating {
    severity: Severity,
    confidence: f64,
    may_be_intended: bool,
}

impl Rating {
    /// Adjusts a rule's rating to `diagnostic`. `is_in_example` makes the finding a note.
    fn adjust_to_diagnostic(self, diagnostic: &Diagnostic, is_in_example: bool) -> Self {
        if diagnostic.is_uncertain || is_in_example {
            let confidence = self.confidence.min(MAX_UNCERTAIN_CONFIDENCE);
            Self { severity: self.severity.min(Severity::Major), confidence, ..self }
        } else if diagnostic.needs_human_review {
            let confidence = self.confidence.max(MIN_HUMAN_REVIEW_CONFIDENCE);
            Self { severity: self.severity.max(Severity::Major), confidence, may_be_intended: true }
        } else {
            self
        }
    }
}

/// Builds the finding for `diagnostic`. `lines` is the masked text of its file.
pub fn build_finding(task: &ReviewTask, rule: &Rule, diagnostic: Diagnostic, lines: &[&str]) -> Finding {
    let line_count = ((diagnostic.lines.end - diagnostic.lines.start) as usize + 1).min(MAX_QUOTE_LINES);
    let quoted_lines = lines.iter().skip(diagnostic.lines.start.saturating_sub(1) as usize).take(line_count);
    let quote: String = quoted_lines.flat_map(|line| line.chars().chain(['\n'])).take(MAX_QUOTE_CHARACTERS).collect();

    let is_in_example = rule.is_note_only(task.context.change.get_role(&diagnostic.path));
    let role_remark =
        if is_in_example { " This is a note because the file is an example that no product code imports." } else { "" };
    let rule_rating =
        Rating { severity: rule.severity, confidence: rule.confidence, may_be_intended: rule.may_be_intended };
    let Rating { severity, confidence, may_be_intended } = rule_rating.adjust_to_diagnostic(&diagnostic, is_in_example);

    let path = get_path_on_side(task, &diagnostic);
    Finding {
        enclosing_symbol: diagnostic
            .symbol
            .clone()
            .or_else(|| find_symbol_name(task, diagnostic.side, path, diagnostic.lines.start)),
        file_path: diagnostic.path,
        line_range: diagnostic.lines.to_string(),
        severity,
        rule_id: rule.id.clone(),
        description: text::mask_secrets(&diagnostic.message).into_owned() + role_remark,
        suggested_fix: Some(rule.fix.trim().to_owned()),
        category: Some(rule.category.clone()),
        cwe: rule.cwe.clone(),
        confidence: Some(confidence),
        quote: Some(quote.trim().to_owned()).filter(|quote| !quote.is_empty()),
        diff_side: diagnostic.side,
        related_locations: diagnostic.related,
        is_trace: diagnostic.is_trace,
        may_be_intended,
        ..Finding::default()
    }
}

/// Returns the path of `diagnostic`'s file on its side, which differs on base for a renamed file.
pub fn get_path_on_side<'a>(task: &'a ReviewTask, diagnostic: &'a Diagnostic) -> &'a str {
    task.context.change.find_file(&diagnostic.path).map_or(&diagnostic.path, |file| file.get_path_on(diagnostic.side))
}

/// Returns the qualified name of the innermost symbol that contains `line` of `path` on `side`.
pub fn find_symbol_name(task: &ReviewTask, side: Side, path: &str, line: u32) -> Option<String> {
    Some(task.context.syntax.parse_file(side, path)?.find_symbol_at(line)?.name.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::consensus::compute_ruling;
    use crate::record::{ConsensusInput, Disposition, Thresholds, VerdictFile};
    use crate::verdict::{Decision, EngineId, EngineKind, LineRange, Verdict};

    fn compute_disposition(severity: Severity, confidence: f64, diagnostic: &Diagnostic) -> Disposition {
        let Rating { severity, confidence, may_be_intended } =
            Rating { severity, confidence, may_be_intended: false }.adjust_to_diagnostic(diagnostic, false);
        let finding = Finding { severity, confidence: Some(confidence), may_be_intended, ..Finding::default() };
        let verdict = Verdict {
            engine: Some(EngineId { kind: EngineKind::Checks, name: "checks".into() }),
            ..Verdict::new("security", Decision::RequestChanges, confidence, vec![finding])
        };
        let verdict_files = vec![VerdictFile { source: "security.json".into(), verdict }];
        let input = ConsensusInput { verdict_files, ..ConsensusInput::default() };
        compute_ruling(&input, &Thresholds::default(), None).issues[0].disposition
    }

    #[test]
    fn needs_human_review_elevates_at_any_rating_unless_uncertain() {
        let certain = Diagnostic::new("rule", "a.py", Side::Head, LineRange::from_line(1), String::new());
        assert_eq!(compute_disposition(Severity::Critical, 0.95, &certain), Disposition::Block);

        let needs_review = Diagnostic { needs_human_review: true, ..certain };
        let uncertain = Diagnostic { is_uncertain: true, ..needs_review.clone() };
        for severity in [Severity::Minor, Severity::Major, Severity::Critical] {
            for confidence in [0.6, 1.0] {
                assert_eq!(compute_disposition(severity, confidence, &needs_review), Disposition::Elevate);
                assert_eq!(compute_disposition(severity, confidence, &uncertain), Disposition::Note);
            }
        }
    }
}
