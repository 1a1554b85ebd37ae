//! The file names in a results directory.

pub const DEFAULT_DIRECTORY: &str = "tribunal-results";
pub const MANIFEST_FILE: &str = "roster.json";
pub const RULING_FILE: &str = "ruling.json";
pub const LOCK_FILE: &str = "lock";
pub const DIFF_FILE: &str = "change.diff";
/// A marker that exists from the first step of an audit until its last.
pub const UNFINISHED_FILE: &str = "unfinished";
pub const EVIDENCE_PREFIX: &str = "evidence-";
