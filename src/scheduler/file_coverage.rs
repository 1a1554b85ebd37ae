//! Classifies each changed file as reviewed, text-only, excluded or unreviewed.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tracing::debug;

use super::assignment::Assignment;
use super::triage::{self, Triage};
use crate::analysis::document::FileKind;
use crate::change::FileChange;
use crate::engines::task::AuditContext;
use crate::engines::{EngineRegistry, FileList, LanguageSupport};
use crate::record::RunManifest;
use crate::syntax::file_type::FileType;
use crate::verdict::{Side, SkippedFile};

/// Syntax trees use from 50 to over 100 times the memory of their source.
const MAX_SOURCE_BYTES: usize = 16 << 20;

/// Returns the files that reviewers can read, and adds the others to `manifest` with their reasons.
pub fn select_reviewable_files(context: &AuditContext, manifest: &mut RunManifest) -> FileList {
    let mut reviewable_files = FileList::new();
    let mut source_bytes = 0;
    for file in &context.change.files {
        match triage::triage_file(file, &context.config.policy) {
            Triage::Review if source_bytes + count_parsed_bytes(file) > MAX_SOURCE_BYTES => {
                let reason = format!("exceeds the audit's limit of {} MiB of source", MAX_SOURCE_BYTES >> 20);
                record_unreviewed_file(manifest, file, reason);
                context.syntax.exclude_file(file);
            }
            Triage::Review => {
                source_bytes += count_parsed_bytes(file);
                reviewable_files.push(Arc::clone(file));
            }
            Triage::Skip(reason) => record_excluded_file(manifest, file, reason),
            Triage::Elevate(reason) => record_unreviewed_file(manifest, file, reason),
        }
    }

    if let Some(error) = &context.role_error {
        manifest.concerns.push(format!("Could not search for product code: {error}"));
    }
    manifest.concerns.extend(triage::describe_reserved_files(&context.change, &context.config.policy));
    reviewable_files
}

fn has_analyzed_code(file: &FileChange) -> bool {
    let text = file.get_text(Side::Head).or_else(|| file.get_text(Side::Base));
    FileType::from_contents(&file.path, text.map_or("", |text| text)).is_analyzed()
}

/// Returns the size of the larger side of `file`, because the two sides share most of their syntax trees.
fn count_parsed_bytes(file: &FileChange) -> usize {
    if !has_analyzed_code(file) {
        return 0;
    }
    let sides = [Side::Base, Side::Head].into_iter().filter_map(|side| file.get_text(side));
    sides.map(|text| text.len()).max().unwrap_or(0)
}

/// Adds to `manifest` each of `reviewable_files` that `assignments` do not fully review.
pub fn record_file_coverage(
    context: &AuditContext,
    engines: &EngineRegistry,
    reviewable_files: &FileList,
    assignments: &[Assignment],
    manifest: &mut RunManifest,
) {
    let checked_paths = collect_read_paths(context, engines, assignments.iter(), LanguageSupport::BuiltIn);
    let analyzed_paths = collect_read_paths(context, engines, assignments.iter(), LanguageSupport::Any);

    for file in reviewable_files {
        let path = file.path.as_str();
        let unsupported_reason = triage::find_unsupported_reason(file, &context.config.policy);
        if let Some(reason) = triage::find_missing_context(file) {
            record_unreviewed_file(manifest, file, reason);
        } else if file.get_hunks().is_empty() {
            // A model receives only hunks, so it does not review a rename either.
            match file.old_path.as_ref().zip(unsupported_reason) {
                Some((old_path, reason)) => {
                    record_unreviewed_file(manifest, file, format!("moved from {old_path}: {reason}"));
                }
                None => record_excluded_file(manifest, file, triage::describe_unedited_file(file)),
            }
        } else if analyzed_paths.contains(path) {
            log_classification(file, "reviewed", "a model or a command reads it");
        } else if let Some(reason) = unsupported_reason {
            record_unreviewed_file(manifest, file, reason);
        } else if !checked_paths.contains(path) && file.after.is_some() {
            record_unreviewed_file(manifest, file, "no enabled persona covers it".into());
        } else if !has_analyzed_code(file)
            && !matches!(FileKind::from_path(path), Some(FileKind::Hcl | FileKind::Dockerfile))
        {
            log_classification(file, "text-only", "it has no code, or policy accepts text checks for its language");
            manifest.text_only.push(file.path.clone());
        } else {
            log_classification(file, "reviewed", "its language has built-in checks");
        }
    }
}

/// Sets `unconfirmed_files` on each assignment whose supported languages are unknown.
pub fn mark_unconfirmed_files(context: &AuditContext, engines: &EngineRegistry, assignments: &mut [Assignment]) {
    let has_unknown_scope =
        |assignment: &Assignment| assignment.get_engine(engines).has_unknown_scope(&assignment.persona);
    let scoped_assignments = assignments.iter().filter(|assignment| !has_unknown_scope(assignment));
    let confirmed_paths = collect_read_paths(context, engines, scoped_assignments, LanguageSupport::Any);
    let confirmed_paths: FxHashSet<String> = confirmed_paths.into_iter().map(str::to_owned).collect();

    for assignment in assignments.iter_mut().filter(|assignment| has_unknown_scope(assignment)) {
        for file in &assignment.files {
            if !confirmed_paths.contains(&file.path)
                && !file.get_hunks().is_empty()
                && let Some(reason) = triage::find_unsupported_reason(file, &context.config.policy)
            {
                let reason = format!("{reason}; a scanner covers only the files in its persona's `paths`");
                assignment.unconfirmed_files.push(SkippedFile { file_path: file.path.clone(), reason });
            }
        }
    }
}

/// Returns the paths read by those `assignments` whose engine has `language_support`.
fn collect_read_paths<'a>(
    context: &AuditContext,
    engines: &EngineRegistry,
    assignments: impl Iterator<Item = &'a Assignment>,
    language_support: LanguageSupport,
) -> FxHashSet<&'a str> {
    let mut paths = FxHashSet::default();
    for assignment in assignments {
        let engine = assignment.get_engine(engines);
        if engine.get_language_support() == language_support {
            let files = assignment.files.iter().filter(|file| engine.reads_file(context, &assignment.persona, file));
            paths.extend(files.map(|file| file.path.as_str()));
        }
    }
    paths
}

fn record_unreviewed_file(manifest: &mut RunManifest, file: &FileChange, reason: String) {
    log_classification(file, "unreviewed", &reason);
    manifest.unreviewed.push(SkippedFile { file_path: file.path.clone(), reason });
}

fn record_excluded_file(manifest: &mut RunManifest, file: &FileChange, reason: String) {
    log_classification(file, "excluded", &reason);
    manifest.excluded.push(SkippedFile { file_path: file.path.clone(), reason });
}

fn log_classification(file: &FileChange, coverage: &str, reason: &str) {
    debug!(path = %file.path, role = ?file.get_role(), coverage, reason, "file classified");
}
