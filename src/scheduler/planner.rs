//! Selects the reviewers of each persona and splits their files into shards.

use std::collections::BTreeMap;
use std::sync::Arc;

use tracing::debug;

use super::assignment::Assignment;
use super::{file_coverage, shard};
use crate::config::{Persona, normalize_persona_name};
use crate::engines::task::AuditContext;
use crate::engines::{EngineRegistry, FileList, ReviewerSpec, SkipReason};
use crate::record::{Reviewer, RunManifest, SkippedPersona};
use crate::verdict::{EngineId, EngineKind};

/// The run manifest, and the files that each of its reviewers reads.
pub struct ReviewPlan {
    pub manifest: RunManifest,
    pub assignments: Vec<Assignment>,
    /// The reason for each skipped persona, by persona name.
    pub skip_reasons: BTreeMap<String, SkipReason>,
}

/// Adds the reviewers and the file coverage to `manifest`. The result depends only on the change and the policy, so
/// every shard computes the same plan.
pub fn plan_reviewers(
    context: &AuditContext,
    engines: &EngineRegistry,
    shard_count: usize,
    mut manifest: RunManifest,
) -> ReviewPlan {
    let changed_paths = context.change.files.iter().map(|file| &file.path);
    let unreadable_paths = manifest.unreviewed.iter().map(|file| &file.file_path);
    manifest.files = changed_paths.chain(unreadable_paths).cloned().collect();
    let reviewable_files = file_coverage::select_reviewable_files(context, &mut manifest);

    let mut assignments = Vec::new();
    let mut skip_reasons = BTreeMap::new();
    let is_empty_change = context.change.files.is_empty();
    for persona in context.config.personas.iter().filter(|_| !is_empty_change) {
        match select_persona_reviewers(persona, context, engines, &reviewable_files, &mut manifest.skipped_steps) {
            Ok(reviewers) => {
                for (engine_id, spec) in reviewers {
                    assignments.extend(create_assignments(persona, engine_id, spec, engines, shard_count));
                }
            }
            Err(reason) => {
                debug!(persona = %persona.name, %reason, "persona skipped");
                manifest
                    .skipped_personas
                    .push(SkippedPersona { persona: persona.name.clone(), reason: reason.to_string() });
                skip_reasons.insert(persona.name.clone(), reason);
            }
        }
    }

    file_coverage::record_file_coverage(context, engines, &reviewable_files, &assignments, &mut manifest);
    file_coverage::mark_unconfirmed_files(context, engines, &mut assignments);
    manifest.reviewers = assignments.iter().map(|assignment| assignment.reviewer.clone()).collect();
    ReviewPlan { manifest, assignments, skip_reasons }
}

/// Returns the reviewers of `persona`, ordered by engine id, or the reason that it has none.
fn select_persona_reviewers(
    persona: &Persona,
    context: &AuditContext,
    engines: &EngineRegistry,
    reviewable_files: &FileList,
    skipped_steps: &mut Vec<String>,
) -> Result<BTreeMap<EngineId, ReviewerSpec>, SkipReason> {
    let is_engine_required = |kind: &EngineKind| engines.get_engine(*kind).is_required();
    let is_required = persona.engines.iter().any(is_engine_required);
    let enabled_names = context.config.policy.panel.personas.as_ref();
    let is_enabled =
        enabled_names.is_none_or(|names| names.iter().any(|name| normalize_persona_name(name) == persona.name));
    if !is_required && !is_enabled {
        return Err(SkipReason::NotInPolicy);
    }

    let files: FileList = reviewable_files.iter().filter(|file| persona.covers_path(&file.path)).cloned().collect();
    if !is_required && files.is_empty() {
        return Err(SkipReason::NoMatchingFiles);
    }

    let mut reviewers = BTreeMap::new();
    let mut skip_reason = SkipReason::NoMatchingFiles;
    for &kind in &persona.engines {
        let selection = engines.get_engine(kind).select_reviewers(context, persona, &files);
        skip_reason = selection.skip_reason.unwrap_or(skip_reason);
        skipped_steps.extend(selection.skipped_step);
        for spec in selection.reviewers {
            let engine_id = EngineId { kind, name: spec.name.clone().unwrap_or_default() };
            reviewers.entry(engine_id).or_insert(spec);
        }
    }

    if reviewers.is_empty() { Err(skip_reason) } else { Ok(reviewers) }
}

/// Creates one assignment per shard. A shard without files gets one too, so that a lost CI job is always detected.
fn create_assignments(
    persona: &Arc<Persona>,
    engine_id: EngineId,
    spec: ReviewerSpec,
    engines: &EngineRegistry,
    shard_count: usize,
) -> impl Iterator<Item = Assignment> {
    let partition_count = if engines.get_engine(engine_id.kind).is_shardable() { shard_count } else { 1 };
    let mut partitions = shard::partition_files(spec.files, partition_count);
    partitions.resize(shard_count, FileList::new());

    let base_id = match &spec.name {
        Some(name) => format!("{}.{}", persona.name, normalize_persona_name(name)),
        None => persona.name.clone(),
    };
    (1..).zip(partitions).map(move |(shard_index, files)| {
        let id = if shard_count == 1 { base_id.clone() } else { format!("{base_id}.{shard_index}of{shard_count}") };
        let reviewer = Reviewer { id, persona: persona.name.clone(), engine: engine_id.clone() };
        Assignment { reviewer, persona: Arc::clone(persona), shard_index, files, unconfirmed_files: Vec::new() }
    })
}
