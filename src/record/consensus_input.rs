//! The input of consensus: verdict files, the run manifest and evidence.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::{Evidence, RunManifest};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Default)]
pub struct ConsensusInput {
    pub verdict_files: Vec<VerdictFile>,
    pub invalid_files: Vec<InvalidVerdictFile>,
    /// `None` when no audit wrote to the results directory.
    pub manifest: Option<RunManifest>,
    pub evidence: Vec<Evidence>,
    /// The reviewers that `--only` or `--shard` selected. The others do not count as missing,
    /// but the ruling lists them as skipped steps.
    pub selected_reviewer_ids: Option<Vec<String>>,
}

impl ConsensusInput {
    /// Strips the checkout directory from the absolute paths in external tools' verdicts, so that they match the
    /// paths of the checkout, the manifest and the other verdicts.
    pub fn make_paths_relative(&mut self, is_in_checkout: impl Fn(&str) -> bool) {
        let prefixes = self.find_checkout_prefixes(is_in_checkout);
        for (file, prefix) in self.verdict_files.iter_mut().zip(prefixes) {
            if let Some(prefix) = prefix.filter(|_| file.verdict.run_stamp.is_none()) {
                file.verdict.strip_path_prefix(&prefix);
            }
        }
    }

    /// Returns the checkout directory in the absolute paths of each verdict file.
    fn find_checkout_prefixes(&self, is_in_checkout: impl Fn(&str) -> bool) -> Vec<Option<String>> {
        let known_paths = LazyCell::new(|| {
            let findings = self.verdict_files.iter().flat_map(|file| &file.verdict.findings);
            let changed_paths = self.manifest.iter().flat_map(|manifest| &manifest.files);
            let paths = findings.map(|finding| &finding.file_path).chain(changed_paths);
            paths.map(String::as_str).collect::<FxHashSet<_>>()
        });
        let is_known_path = |path: &str| is_in_checkout(path) || known_paths.contains(path);
        self.verdict_files.iter().map(|file| file.verdict.find_checkout_prefix(is_known_path)).collect()
    }
}

/// A verdict and the name of the file that it came from.
#[derive(Debug, Clone)]
pub struct VerdictFile {
    pub source: String,
    pub verdict: Verdict,
}

/// A file in the results directory that could not be parsed as a verdict.
#[derive(Debug, Clone)]
pub struct InvalidVerdictFile {
    pub source: String,
    pub message: String,
}
