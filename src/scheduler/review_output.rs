//! Converts an engine's review to a masked, stamped verdict.

use super::assignment::Assignment;
use crate::change::Change;
use crate::engines::task::Review;
use crate::verdict::{Decision, Finding, Mandate, RunStamp, Severity, Verdict};

/// The confidence of a review whose `confidence` is `None`.
const DEFAULT_CONFIDENCE: f64 = 0.8;

/// Masks the secrets of `change` in every free-text field of `review`.
pub fn mask_review(review: &mut Review, change: &Change) {
    for finding in &mut review.findings {
        // Masked replacement code would be incorrect code, so it is dropped.
        finding.replacement_code.take_if(|code| change.mask(code) != *code);
    }

    let coverage = &mut review.coverage;
    let unreviewed_reasons = coverage.unreviewed.iter_mut().map(|file| &mut file.reason);
    let coverage_messages = coverage.concerns.iter_mut().chain(&mut coverage.notices).chain(unreviewed_reasons);
    for text in review.findings.iter_mut().flat_map(iter_text_fields).chain(coverage_messages) {
        *text = change.mask(text);
    }
}

fn iter_text_fields(finding: &mut Finding) -> impl Iterator<Item = &mut String> {
    let reproduction_fields = finding.reproduction.iter_mut().flat_map(|reproduction| {
        [&mut reproduction.content, &mut reproduction.command, &mut reproduction.expected_failure]
    });
    let location_notes = finding.related_locations.iter_mut().map(|location| &mut location.note);

    [&mut finding.description, &mut finding.rule_id]
        .into_iter()
        .chain(&mut finding.category)
        .chain(&mut finding.enclosing_symbol)
        .chain(&mut finding.suggested_fix)
        .chain(&mut finding.quote)
        .chain(reproduction_fields)
        .chain(location_notes)
}

/// Builds the verdict of `assignment` from `review`, stamped with `manifest_digest`.
pub fn build_verdict(assignment: &Assignment, review: Review, manifest_digest: &str) -> Verdict {
    let reviewer = &assignment.reviewer;
    let mut coverage = review.coverage;
    let is_scanner = review.mandate.as_ref().is_some_and(|mandate| mandate.kinds.is_some());
    if is_scanner {
        coverage.unreviewed.extend(assignment.unconfirmed_files.iter().cloned());
    }

    let decision = if coverage.failed || !coverage.concerns.is_empty() || !coverage.unreviewed.is_empty() {
        Decision::NeedsHumanElevation
    } else if review.findings.iter().any(|finding| finding.severity > Severity::Minor) {
        Decision::RequestChanges
    } else {
        Decision::Approve
    };
    let confidence = if coverage.failed { 0.0 } else { review.confidence.unwrap_or(DEFAULT_CONFIDENCE) };
    let persona_mandate = Mandate { categories: assignment.persona.categories.clone(), kinds: None };

    Verdict {
        engine: Some(reviewer.engine.clone()),
        run_stamp: Some(RunStamp { manifest_digest: manifest_digest.to_owned(), reviewer_id: reviewer.id.clone() }),
        mandate: Some(review.mandate.unwrap_or(persona_mandate)),
        coverage: Some(coverage),
        usage: review.usage,
        ..Verdict::new(&reviewer.persona, decision, confidence, review.findings)
    }
}
