//! The source files that a verdict is evidence for.

use std::collections::BTreeSet;
use std::path::Path;

use super::Verdict;
use super::scanner::{Scanner, ScannerKind};

pub struct FileScope<'a> {
    /// The reviewer is not a scanner and lists no files, so it was given the whole change.
    is_unbounded: bool,
    /// The files that the reviewer lists as read.
    listed_paths: &'a [String],
    unparsed_paths: &'a [String],
    /// The extensions of the files that a scanner can analyze.
    extensions: BTreeSet<&'a str>,
    /// `extensions` is not evidence for a file that exists, because `listed_paths` is complete.
    is_list_complete: bool,
}

impl<'a> FileScope<'a> {
    /// Returns `None` when `verdict` is evidence for no source file.
    pub fn new(verdict: &'a Verdict) -> Option<Self> {
        let coverage = verdict.coverage.as_ref();
        let has_failed = coverage.is_some_and(|coverage| coverage.failed);
        let has_abstained = verdict.confidence_score == 0.0 && verdict.findings.is_empty();
        if has_failed || has_abstained {
            return None;
        }
        let listed_paths = coverage.map_or(&[][..], |coverage| &coverage.reviewed);
        let mut scope = Self {
            is_unbounded: false,
            listed_paths,
            unparsed_paths: coverage.map_or(&[][..], |coverage| &coverage.unparsed),
            extensions: BTreeSet::new(),
            is_list_complete: false,
        };
        let rule_ids = verdict.mandate.as_ref().and_then(|mandate| mandate.kinds.as_deref());
        match (rule_ids, Scanner::from_tool_name(&verdict.agent_persona)) {
            (None, _) => scope.is_unbounded = listed_paths.is_empty(),
            (_, Some(scanner)) if matches!(scanner.kind, ScannerKind::Secrets | ScannerKind::Dependencies) => {
                return None;
            }
            (Some(rule_ids), Some(scanner)) => {
                scope.extensions = scanner.list_extensions(rule_ids);
                scope.is_list_complete = scanner.kind == ScannerKind::Security && !listed_paths.is_empty();
            }
            (Some(_), None) => {
                let code_findings = verdict.findings.iter().filter(|finding| !finding.is_credential_match());
                scope.extensions = code_findings.filter_map(|finding| get_extension(finding.get_path()?)).collect();
            }
        }
        Some(scope)
    }

    /// Returns whether the reviewer read the file at `path`, or can read files of its type.
    pub fn contains_file(&self, path: &str) -> bool {
        let is_same_file = |other_path: &String| other_path == path;
        let is_inferred = self.is_unbounded || !self.is_list_complete && self.supports_extension(path);
        let is_read = is_inferred || self.listed_paths.iter().any(is_same_file);
        is_read && !self.unparsed_paths.iter().any(is_same_file)
    }

    /// Like [`Self::contains_file`] for a file that the change deletes, which no list of read files includes.
    pub fn contains_deleted_file(&self, path: &str) -> bool {
        let is_same_type = |listed_path: &String| get_extension(listed_path) == get_extension(path);
        self.is_unbounded || self.supports_extension(path) || self.listed_paths.iter().any(is_same_type)
    }

    fn supports_extension(&self, path: &str) -> bool {
        get_extension(path).is_some_and(|extension| self.extensions.contains(extension))
    }
}

pub fn get_extension(path: &str) -> Option<&str> {
    Path::new(path).extension()?.to_str()
}
