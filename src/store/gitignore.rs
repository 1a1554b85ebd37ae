//! The `.gitignore` files of a results directory. They list Tribunal's files only, so the user's stay visible.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::layout::{DEFAULT_DIRECTORY, LOCK_FILE};
use super::write_atomically;
use crate::change::result_files::{IGNORE_FILE, RECORD_PATTERNS, RECORDS_DIRECTORY, SUMMARY_FILE, VERDICT_EXTENSIONS};
use crate::error::FileError;
use crate::text;

const BLOCK_START: &str = "# Tribunal's results. Each audit rewrites this block.\n";
const BLOCK_END: &str = "# End of Tribunal's results.\n";
/// How much older than the lock file a `.gitignore` may be, when a copy of `directory` created both.
const MAX_COPY_SKEW: Duration = Duration::from_secs(2);

/// Ignores the summary, the records and `verdict_paths`. A `.gitignore` that the user wrote is left unchanged.
pub fn write_ignore_files(directory: &Path, verdict_paths: &[PathBuf]) -> Result<(), FileError> {
    let mut patterns = vec![SUMMARY_FILE.to_owned()];
    // The default directory exists for verdicts, so other agents' are ignored there too.
    if directory.ends_with(DEFAULT_DIRECTORY) {
        patterns.extend(VERDICT_EXTENSIONS.map(|extension| format!("*.{extension}")));
    } else {
        let file_names = verdict_paths.iter().filter_map(|path| path.file_name()?.to_str());
        patterns.extend(file_names.map(globset::escape));
    }
    if !directory.join(".git").exists() {
        update_block(&directory.join(IGNORE_FILE), &format_block(&patterns))?;
    }
    update_block(&directory.join(RECORDS_DIRECTORY).join(IGNORE_FILE), &format_block(&RECORD_PATTERNS))
}

/// True if version 0.1.0 ignored all of `directory` with `*`.
///
/// That version wrote the file right after it created the lock file, and wrote no `.gitignore` among the records.
pub fn has_legacy_wildcard(directory: &Path) -> bool {
    let ignore_path = directory.join(IGNORE_FILE);
    let records_directory = directory.join(RECORDS_DIRECTORY);
    let get_modified_time = |path: &Path| path.symlink_metadata().and_then(|metadata| metadata.modified());
    let Ok(locked_at) = get_modified_time(&records_directory.join(LOCK_FILE)) else { return false };
    let predates_first_audit = get_modified_time(&ignore_path)
        .is_ok_and(|written_at| locked_at.duration_since(written_at).is_ok_and(|age| age > MAX_COPY_SKEW));
    !predates_first_audit
        && !records_directory.join(IGNORE_FILE).exists()
        && read_regular_file(&ignore_path).is_some_and(|content| content == "*\n")
}

fn format_block(patterns: &[impl AsRef<str>]) -> String {
    let lines: String = patterns.iter().map(|pattern| format!("/{}\n", pattern.as_ref())).collect();
    format!("{BLOCK_START}/{IGNORE_FILE}\n{lines}{BLOCK_END}")
}

/// Creates `path` with `block`, or replaces the block in it and preserves the lines around that.
fn update_block(path: &Path, block: &str) -> Result<(), FileError> {
    if path.symlink_metadata().is_err() {
        return write_atomically(path, block);
    }
    let content = read_regular_file(path).unwrap_or_default();
    if let Some((before_block, remainder)) = content.split_once(BLOCK_START)
        && let Some((_, after_block)) = remainder.split_once(BLOCK_END)
        && !content.contains(block)
    {
        write_atomically(path, [before_block, block, after_block].concat())?;
    }
    Ok(())
}

/// Returns the text of `path`, or `None` if it is a link, a special file or unreadable.
pub fn read_regular_file(path: &Path) -> Option<String> {
    path.symlink_metadata()
        .ok()
        .filter(|metadata| metadata.is_file())
        .and_then(|_| text::read_file_with_default_limit(path).ok())
}
