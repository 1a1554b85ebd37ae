//! The files of a results directory that are excluded from a change. Any other file there belongs to the user.

use std::path::Path;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};

pub const SUMMARY_FILE: &str = "summary.md";
pub const RECORDS_DIRECTORY: &str = "records";
pub const IGNORE_FILE: &str = ".gitignore";
pub const VERDICT_EXTENSIONS: [&str; 4] = ["json", "sarif", "rdjson", "rdjsonl"];

/// Every file that an audit writes below `RECORDS_DIRECTORY`, as globs relative to it.
pub const RECORD_PATTERNS: [&str; 9] = [
    "lock",
    "unfinished",
    "roster.json",
    "ruling.json",
    "change.diff",
    "evidence-*.json",
    "tests-*.log",
    "test-output.json",
    "reproductions/*.sh",
];

/// True if `path`, relative to `RECORDS_DIRECTORY`, matches one of `RECORD_PATTERNS`.
pub fn is_record_path(path: &Path) -> bool {
    static RECORD_GLOBS: LazyLock<GlobSet> = LazyLock::new(|| {
        let build_glob = |pattern| GlobBuilder::new(pattern).literal_separator(true).build();
        let globs = RECORD_PATTERNS.map(|pattern| build_glob(pattern).expect("the patterns are valid"));
        GlobSet::new(globs).expect("the patterns are valid")
    });
    RECORD_GLOBS.is_match(path)
}

/// True if the extension of `path` is one of `VERDICT_EXTENSIONS`, in any letter case.
pub fn has_verdict_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    VERDICT_EXTENSIONS.iter().any(|expected| extension.eq_ignore_ascii_case(expected))
}

/// True if `path`, relative to the results directory, names a verdict, the summary or a record.
pub(super) fn is_result_path(path: &Path) -> bool {
    if let Ok(record_path) = path.strip_prefix(RECORDS_DIRECTORY) {
        return is_record_path(record_path);
    }
    let is_top_level = path.components().count() == 1;
    is_top_level && (path == SUMMARY_FILE || has_verdict_extension(path))
}
