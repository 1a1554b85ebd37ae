//! Detects renames by content similarity, in the same way for commits, working trees and patches.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileChange, FileStatus};
use crate::paths::get_file_name;
use crate::verdict::Side;

/// The fraction of lines that two files must share to be a rename, as in git.
const MIN_SIMILARITY: f64 = 0.5;
/// A line that occurs in more deleted files than this does not identify a rename source.
const MAX_FILES_PER_LINE: usize = 16;

/// A deleted file and an added file that are similar enough to be a rename.
struct RenameCandidate {
    similarity: f64,
    has_same_name: bool,
    old_index: usize,
    new_index: usize,
}

/// Replaces each pair of a deleted and a similar added file in `files` with one renamed file.
pub fn detect_renames(files: Vec<FileChange>) -> Vec<FileChange> {
    let has_status = |status| files.iter().any(|file| file.get_status() == status);
    if !has_status(FileStatus::Deleted) || !has_status(FileStatus::Added) {
        return files;
    }

    let mut candidates = find_candidates(&files);
    candidates.sort_by(|left, right| {
        let by_similarity = right.similarity.total_cmp(&left.similarity);
        let by_name = right.has_same_name.cmp(&left.has_same_name);
        let by_index = (left.old_index, left.new_index).cmp(&(right.old_index, right.new_index));
        by_similarity.then(by_name).then(by_index)
    });

    let mut unpaired: Vec<_> = files.into_iter().map(Some).collect();
    let mut renamed = Vec::new();
    for RenameCandidate { old_index, new_index, .. } in candidates {
        if unpaired[new_index].is_some()
            && let Some(old) = unpaired[old_index].take()
            && let Some(new) = unpaired[new_index].take()
        {
            renamed.push(FileChange::new(new.path, Some(old.path), old.before, new.after));
        }
    }
    unpaired.into_iter().flatten().chain(renamed).collect()
}

fn find_candidates(files: &[FileChange]) -> Vec<RenameCandidate> {
    let filter_by_status = |status| files.iter().enumerate().filter(move |(_, file)| file.get_status() == status);
    let deleted_lines: FxHashMap<usize, _> = filter_by_status(FileStatus::Deleted)
        .map(|(index, file)| (index, collect_distinct_lines(file, Side::Base)))
        .collect();

    // Maps each line and file name to the deleted files that have it.
    let mut inverted_index: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (old_index, file) in filter_by_status(FileStatus::Deleted) {
        for key in deleted_lines[&old_index].iter().copied().chain([get_file_name(&file.path)]) {
            inverted_index.entry(key).or_default().push(old_index);
        }
    }

    let mut candidates = Vec::new();
    for (new_index, file) in filter_by_status(FileStatus::Added) {
        let new_lines = collect_distinct_lines(file, Side::Head);
        let new_name = get_file_name(&file.path);
        let postings = new_lines.iter().copied().chain([new_name]).filter_map(|key| inverted_index.get(key));
        let old_indexes: FxHashSet<usize> =
            postings.filter(|indexes| indexes.len() <= MAX_FILES_PER_LINE).flatten().copied().collect();
        for old_index in old_indexes {
            let old_path = &files[old_index].path;
            let old_lines = &deleted_lines[&old_index];
            let shared_count = new_lines.intersection(old_lines).count();
            let similarity = shared_count as f64 / new_lines.len().max(old_lines.len()) as f64;
            if similarity >= MIN_SIMILARITY && is_same_file_type(old_path, &file.path) {
                let has_same_name = get_file_name(old_path) == new_name;
                candidates.push(RenameCandidate { similarity, has_same_name, old_index, new_index });
            }
        }
    }
    candidates
}

/// True if both paths have equivalent extensions. Text that a new extension turns into code counts as new code.
pub fn is_same_file_type(left_path: &str, right_path: &str) -> bool {
    let get_file_type = |path| match get_file_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .to_lowercase()
        .as_str()
    {
        "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => "js".to_owned(),
        "yml" => "yaml".to_owned(),
        extension => extension.to_owned(),
    };
    get_file_type(left_path) == get_file_type(right_path)
}

fn collect_distinct_lines(file: &FileChange, side: Side) -> FxHashSet<&str> {
    let entry = if side == Side::Base { &file.before } else { &file.after };
    entry.iter().flat_map(|entry| entry.get_identity().lines()).map(str::trim).filter(|line| !line.is_empty()).collect()
}
