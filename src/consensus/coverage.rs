//! The part of a ruling that needs no scoring: each reviewer's state, the concerns and the unreviewed files.

use rustc_hash::FxHashSet;

use super::reviewer::format_reviewer_name;
use crate::record::{ConsensusInput, Reviewer, ReviewerReport, ReviewerState, Ruling, RunManifest, VerdictFile};
use crate::text;
use crate::verdict::{Decision, EngineId, SkippedFile};

/// Returns the state of each verdict file of `input`, in the same order.
pub fn list_reviewer_states(input: &ConsensusInput) -> Vec<ReviewerState> {
    let manifest_digest = input.manifest.as_ref().map(RunManifest::compute_digest);
    let is_audit = manifest_digest.is_some() || input.verdict_files.iter().any(|file| file.verdict.run_stamp.is_some());
    let get_state = |VerdictFile { verdict, .. }: &VerdictFile| {
        let has_valid_stamp =
            verdict.run_stamp.as_ref().is_some_and(|stamp| Some(&stamp.manifest_digest) == manifest_digest.as_ref());
        if verdict.coverage.as_ref().is_some_and(|coverage| coverage.failed) {
            ReviewerState::Failed
        } else if is_audit && !has_valid_stamp {
            ReviewerState::Unstamped
        } else {
            ReviewerState::Reviewed
        }
    };
    input.verdict_files.iter().map(get_state).collect()
}

/// Returns a ruling with the reviewers, concerns and unreviewed files of `input`, and no issues.
pub fn build_initial_ruling(input: &ConsensusInput) -> Ruling {
    let mut ruling = build_empty_ruling(input.manifest.as_ref());

    let mut files: Vec<_> = input.verdict_files.iter().zip(list_reviewer_states(input)).collect();
    files.sort_by_key(|(file, _)| (&file.verdict.agent_persona, &file.verdict.engine, &file.source));
    for (file, state) in files {
        add_verdict_file(file, state, &mut ruling);
    }
    check_run_stamps(input, &mut ruling);
    add_invalid_files(input, &mut ruling);
    if is_review_complete(&ruling) && is_missing_review(input) {
        ruling.concerns.push("No reviewer reviewed the change".into());
    }

    for messages in [&mut ruling.concerns, &mut ruling.notices, &mut ruling.skipped_steps] {
        let mut seen_messages = FxHashSet::default();
        let masked_messages = messages.iter().map(|message| text::mask_secrets(message).into_owned());
        *messages = masked_messages.filter(|message| seen_messages.insert(message.clone())).collect();
    }
    ruling.unreviewed.sort();
    ruling.unreviewed.dedup();
    ruling
}

/// Returns whether `ruling` has no concern, no unreviewed file and no skipped step.
pub fn is_review_complete(ruling: &Ruling) -> bool {
    ruling.concerns.is_empty() && ruling.unreviewed.is_empty() && ruling.skipped_steps.is_empty()
}

/// Returns a ruling with only the fields that are copied from `manifest`.
fn build_empty_ruling(manifest: Option<&RunManifest>) -> Ruling {
    let changed_files = manifest.map(|manifest| manifest.files.len());
    let binding = manifest.map(|manifest| manifest.binding.clone());
    let default_manifest = RunManifest::default();
    let manifest = manifest.unwrap_or(&default_manifest);
    Ruling {
        schema_version: Ruling::VERSION,
        issues: Vec::new(),
        concerns: manifest.concerns.clone(),
        unreviewed: manifest.unreviewed.clone(),
        excluded: manifest.excluded.clone(),
        text_only: manifest.text_only.clone(),
        notices: manifest.notices.clone(),
        skipped_steps: manifest.skipped_steps.clone(),
        reviewers: Vec::new(),
        skipped_personas: manifest.skipped_personas.clone(),
        changed_files,
        binding,
        merge_score: 0.0,
    }
}

/// Returns whether the change needs a review and every verdict in `input` abstains.
fn is_missing_review(input: &ConsensusInput) -> bool {
    let needs_review = input.manifest.as_ref().is_none_or(|manifest| manifest.files.len() > manifest.excluded.len());
    let has_abstained = |VerdictFile { verdict, .. }: &VerdictFile| {
        verdict.run_stamp.is_none() && verdict.confidence_score == 0.0 && verdict.findings.is_empty()
    };
    needs_review && input.verdict_files.iter().all(has_abstained)
}

/// Adds the reviewer report, concerns, notices and unreviewed files of one verdict to `ruling`.
fn add_verdict_file(VerdictFile { source, verdict }: &VerdictFile, state: ReviewerState, ruling: &mut Ruling) {
    let name = format_reviewer_name(&verdict.agent_persona, verdict.engine.as_ref());
    let mut has_stated_reason = false;
    if let Some(coverage) = &verdict.coverage {
        has_stated_reason = coverage.failed || !coverage.concerns.is_empty() || !coverage.unreviewed.is_empty();
        let prefix = if coverage.failed { format!("{name} failed") } else { name.clone() };
        ruling.concerns.extend(coverage.concerns.iter().map(|concern| format!("{prefix}: {concern}")));
        if coverage.failed && coverage.concerns.is_empty() {
            ruling.concerns.push(prefix);
        }

        let mask_reason = |file: &SkippedFile| SkippedFile {
            file_path: file.file_path.clone(),
            reason: text::mask_secrets(&file.reason).into_owned(),
        };
        ruling.unreviewed.extend(coverage.unreviewed.iter().map(mask_reason));
        ruling.notices.extend(coverage.notices.iter().cloned());
    }

    match verdict.verdict {
        _ if has_stated_reason => {}
        Decision::NeedsHumanElevation => ruling.concerns.push(format!("{name} requests human review")),
        Decision::RequestChanges if verdict.findings.is_empty() => {
            ruling.concerns.push(format!("{name} requests changes and gives no finding"));
        }
        _ => {}
    }
    if state == ReviewerState::Unstamped && verdict.run_stamp.is_none() {
        ruling.notices.push(format!("{source} is not from this audit and may be stale: only its findings count"));
    }

    ruling.reviewers.push(ReviewerReport {
        agent_persona: text::mask_secrets(&verdict.agent_persona).into_owned(),
        source: source.clone(),
        engine: verdict.engine.clone(),
        state,
        verdict: Some(verdict.verdict),
        finding_count: verdict.findings.len(),
        usage: verdict.usage,
        has_run_tests: verdict.coverage.as_ref().is_some_and(|coverage| coverage.has_run_tests),
    });
}

/// Reports verdicts from another audit, and reviewers in the manifest without a verdict. Stamped verdicts count
/// as an audit only when their manifest is complete.
fn check_run_stamps(input: &ConsensusInput, ruling: &mut Ruling) {
    let manifest_digest = input.manifest.as_ref().map(RunManifest::compute_digest);
    let mut present_ids = FxHashSet::default();
    let mut foreign_files = Vec::new();
    for file in &input.verdict_files {
        let Some(stamp) = &file.verdict.run_stamp else { continue };
        if Some(&stamp.manifest_digest) == manifest_digest.as_ref() {
            present_ids.insert(&stamp.reviewer_id);
        } else {
            foreign_files.push(&file.source);
        }
    }

    if !foreign_files.is_empty() {
        foreign_files.sort();
        let origin = if manifest_digest.is_some() { "another audit" } else { "an audit whose run manifest is missing" };
        ruling.concerns.push(format!("{} came from {origin}", text::format_truncated_list(&foreign_files, 3)));
    }

    let reviewers = input.manifest.iter().flat_map(|manifest| &manifest.reviewers);
    for reviewer in reviewers.filter(|reviewer| !present_ids.contains(&reviewer.id)) {
        add_missing_reviewer(input, reviewer, ruling);
    }
}

/// Reports `reviewer` as skipped if it was not selected, or else as missing unless its file is invalid.
fn add_missing_reviewer(input: &ConsensusInput, reviewer: &Reviewer, ruling: &mut Ruling) {
    if input.selected_reviewer_ids.as_ref().is_some_and(|selected_ids| !selected_ids.contains(&reviewer.id)) {
        ruling.skipped_steps.push(format!("the reviewer {}", reviewer.id));
        return;
    }
    let source = format!("{}.json", reviewer.id);
    if input.invalid_files.iter().any(|file| file.source == source) {
        return;
    }

    let name = format_reviewer_name(&reviewer.persona, Some(&reviewer.engine));
    ruling.concerns.push(format!("{name} wrote no verdict: {source} is missing from this audit"));
    ruling.reviewers.push(build_empty_report(
        &reviewer.persona,
        Some(reviewer.engine.clone()),
        source,
        ReviewerState::Missing,
    ));
}

/// Adds a concern and a reviewer report for each file that is not a valid verdict.
fn add_invalid_files(input: &ConsensusInput, ruling: &mut Ruling) {
    let mut invalid_files: Vec<_> = input.invalid_files.iter().collect();
    invalid_files.sort_by_key(|file| &file.source);
    for file in invalid_files {
        ruling.concerns.push(format!("{} is not a valid verdict: {}", file.source, file.message));

        let mut reviewers = input.manifest.iter().flat_map(|manifest| &manifest.reviewers);
        let reviewer = reviewers.find(|reviewer| file.source.strip_suffix(".json") == Some(&reviewer.id));
        let persona = reviewer.map_or(&file.source, |reviewer| &reviewer.persona);
        let engine = reviewer.map(|reviewer| reviewer.engine.clone());
        ruling.reviewers.push(build_empty_report(persona, engine, file.source.clone(), ReviewerState::Invalid));
    }
}

/// Returns the report of a reviewer that has no verdict.
fn build_empty_report(persona: &str, engine: Option<EngineId>, source: String, state: ReviewerState) -> ReviewerReport {
    ReviewerReport {
        agent_persona: persona.to_owned(),
        source,
        engine,
        state,
        verdict: None,
        finding_count: 0,
        usage: None,
        has_run_tests: false,
    }
}
