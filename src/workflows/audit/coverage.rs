//! Finds the changed code that no verdict covers, for a results directory that has no run manifest.

use crate::change::{Change, FileChange};
use crate::config::Policy;
use crate::record::ConsensusInput;
use crate::scheduler::{self, Triage};
use crate::syntax::Language;
use crate::verdict::{FileScope, SkippedFile};

const NOT_COVERED_REASON: &str = "no verdict covers it; add a scanner for its language, or a reviewer that reads it";

/// Lists the files in `change` that need a review and are outside the scope of every verdict in `input`.
pub fn list_unreviewed_files(input: &ConsensusInput, change: &Change, policy: &Policy) -> Vec<SkippedFile> {
    let scopes: Vec<FileScope<'_>> =
        input.verdict_files.iter().filter_map(|verdict_file| FileScope::new(&verdict_file.verdict)).collect();
    let is_covered = |file: &FileChange| match file.after {
        Some(_) => scopes.iter().any(|scope| scope.contains_file(&file.path)),
        None => scopes.iter().any(|scope| scope.contains_deleted_file(&file.path)),
    };

    let mut unreviewed_files = Vec::new();
    for file in &change.files {
        let reason = match scheduler::triage_file(file, policy) {
            Triage::Elevate(reason) => reason,
            Triage::Review if is_edited_code(file, policy) && !is_covered(file) => NOT_COVERED_REASON.to_owned(),
            Triage::Review | Triage::Skip(_) => continue,
        };
        tracing::debug!(path = %file.path, coverage = "unreviewed", %reason, "file classified");
        unreviewed_files.push(SkippedFile { file_path: file.path.clone(), reason });
    }
    unreviewed_files
}

fn is_edited_code(file: &FileChange, policy: &Policy) -> bool {
    // The built-in checks did not run, so the languages that they would have read count too.
    let has_built_in_checks = Language::from_path(&file.path).is_some();
    let is_code = has_built_in_checks || scheduler::find_unsupported_reason(file, policy).is_some();
    is_code && (!file.get_hunks().is_empty() || file.old_path.is_some() && !has_built_in_checks)
}
