//! Compares a patch with the blobs that its `index` lines name, where the repository has them.

use std::sync::Arc;

use super::apply::apply_hunks;
use super::parse::FilePatch;
use crate::change::{MAX_FILE_BYTES, Repository, TreeEntry, is_safe_path};
use crate::text;

/// Returns the text of the file that `patch` was created from.
pub fn read_old_blob(repository: &Repository, patch: &FilePatch) -> Option<Arc<str>> {
    let (old_id, _) = patch.ids.split_once("..")?;
    read_blob(repository, old_id)
}

/// Returns the text of the regular file at `path` in the working tree.
pub fn read_working_file(repository: &Repository, path: &str) -> Option<Arc<str>> {
    let absolute_path = repository.root().join(path);
    if !is_safe_path(path) || !absolute_path.symlink_metadata().ok()?.is_file() {
        return None;
    }
    let bytes = text::read_bytes(std::fs::File::open(absolute_path).ok()?, MAX_FILE_BYTES).ok()?;
    TreeEntry::from_bytes(&bytes).as_text().cloned()
}

/// True if the hunks of `patch` do not turn its old blob into its new blob.
///
/// `git diff -w` and truncation between two hunks both give a valid patch that omits edits.
pub fn omits_edits(repository: &Repository, patch: &FilePatch) -> bool {
    let Some((_, new_id)) = patch.ids.split_once("..").filter(|_| !patch.hunks.is_empty()) else { return false };
    let patched_text = read_old_blob(repository, patch).and_then(|old_text| apply_hunks(&old_text, &patch.hunks));
    let Some(patched_text) = patched_text else { return false };
    // Mail clients and editors strip trailing whitespace from a patch.
    let differs = |text: &str| text.lines().map(str::trim_end).ne(patched_text.lines().map(str::trim_end));
    if let Some(new_text) = read_blob(repository, new_id) {
        return differs(&new_text);
    }
    // The new side of a working tree diff is in no blob yet.
    read_working_file(repository, patch.get_path()).is_some_and(|text| differs(&text))
        && repository.run_git_text(&["hash-object", "--", patch.get_path()]).is_ok_and(|id| id.starts_with(new_id))
}

fn read_blob(repository: &Repository, id: &str) -> Option<Arc<str>> {
    // Git would resolve any other text as a revision expression.
    if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let bytes = repository.read_blob(id).ok()??;
    TreeEntry::from_bytes(&bytes).as_text().cloned()
}
