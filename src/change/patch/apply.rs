//! Applies parsed patches to a tree, in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::parse::{FilePatch, PatchHunk};
use crate::change::{Change, Error, FileChange, FileContent, SizeLimiter, Tree, TreeEntry, is_safe_path};

/// The maximum distance, in lines, between a hunk's stated position and its match.
const MAX_HUNK_OFFSET: usize = 1000;

/// The net effect of a series of patches on `base`.
pub struct AppliedPatch {
    base: Tree,
    /// By new path, or by old path for a deleted file.
    pub files: BTreeMap<String, FileChange>,
}

impl AppliedPatch {
    /// Applies `patches` in order. A file that does not apply is marked `hunks_only`.
    pub fn new(patches: &[FilePatch], base: Tree) -> Result<Self, Error> {
        let mut applied = Self { base, files: BTreeMap::new() };
        let limiter = SizeLimiter::default();
        for commit in patches.chunk_by(|left, right| left.commit_index == right.commit_index) {
            // A copy reads its source as it was before the commit, even if the commit also edits that source.
            let (copies, others): (Vec<_>, Vec<_>) = commit.iter().partition(|patch| patch.is_copy);
            for patch in copies.into_iter().chain(others) {
                applied.apply_file_patch(patch, &limiter)?;
            }
        }
        Ok(applied)
    }

    /// Returns the paths of the files that are marked `hunks_only`.
    pub fn list_partial_paths(&self) -> Vec<&str> {
        self.files.values().filter(|file| file.hunks_only).map(|file| file.path.as_str()).collect()
    }

    pub fn into_change(self) -> Change {
        let partial_paths: BTreeSet<String> = self.list_partial_paths().into_iter().map(str::to_owned).collect();
        let complete_files = self.files.values().filter(|file| !file.hunks_only && is_safe_path(&file.path));
        let removals = complete_files.clone().filter_map(|file| Some((file.old_path.clone()?, None)));
        let updates = complete_files.map(|file| (file.path.clone(), file.after.clone()));
        let head = self.base.with_overlay(removals.chain(updates));

        let mut change = Change::new(self.base, head, self.files.into_values().collect());
        // Rename detection rebuilds the files that it pairs, without the flag.
        for file in change.files.iter_mut().filter_map(Arc::get_mut) {
            let has_partial_source = file.old_path.as_ref().is_some_and(|path| partial_paths.contains(path));
            file.hunks_only |= has_partial_source || partial_paths.contains(&file.path);
        }
        change
    }

    fn apply_file_patch(&mut self, patch: &FilePatch, limiter: &SizeLimiter) -> Result<(), Error> {
        // In a series, a later patch builds on an earlier one.
        let source_path = patch.old_path.as_deref();
        let previous = source_path.and_then(|path| self.files.get(path));
        let source = match (previous, source_path) {
            (Some(previous), _) => previous.after.clone(),
            (None, Some(path)) => self.base.read_entry(path)?,
            (None, None) => None,
        };
        let mut file = build_file_change(patch, source, limiter)?;
        file.hunks_only |= previous.is_some_and(|previous| previous.hunks_only);

        // The patch consumes its source, and may replace a file that the series has just added or deleted.
        for path in source_path.filter(|_| !patch.is_copy).into_iter().chain([patch.get_path()]) {
            if let Some(previous) = self.files.remove(path) {
                file = merge_file_changes(previous, file);
            }
        }
        if file.before.is_some() || file.after.is_some() {
            self.files.insert(file.path.clone(), file);
        }
        Ok(())
    }
}

/// Applies `patch` to `source`, the entry at its old path.
fn build_file_change(patch: &FilePatch, source: Option<TreeEntry>, limiter: &SizeLimiter) -> Result<FileChange, Error> {
    let path = patch.get_path();
    let is_opaque = patch.is_binary || matches!(patch.new_mode.or(patch.old_mode), Some("120000" | "160000"));
    let source_text = match patch.old_path {
        Some(_) => source.as_ref().and_then(TreeEntry::as_text).map(|text| &**text),
        None => Some(""),
    };
    let whole_texts = source_text.and_then(|text| Some([text.to_owned(), apply_hunks(text, &patch.hunks)?]));
    // Without hunks, a rename, copy or deletion involves content that only the source has.
    let lacks_source = source.is_none() && patch.old_path != patch.new_path;
    let hunks_only = whole_texts.is_none() && !is_opaque && (lacks_source || !patch.hunks.is_empty());
    let [before_text, after_text] = match whole_texts {
        Some(texts) => texts,
        None => build_fragments(&patch.hunks, limiter)?,
    };
    limiter.add_bytes(before_text.len() + after_text.len())?;

    let was_executable = source.as_ref().is_some_and(|entry| entry.executable);
    let unedited_source = source.filter(|_| patch.hunks.is_empty() && !patch.is_binary);
    let build_entry = |text: String, mode: Option<&str>, side: &str| TreeEntry {
        content: match (&unedited_source, mode) {
            (Some(source), _) => source.content.clone(),
            (_, Some("120000")) => FileContent::Symlink(text.trim_end().to_owned()),
            (_, Some("160000")) => {
                FileContent::Submodule(text.trim_end().trim_start_matches("Subproject commit ").into())
            }
            _ if patch.is_binary => FileContent::Binary(format!("{side} {path} {}", patch.ids)),
            _ => TreeEntry::from_bytes(text.as_bytes()).content,
        },
        executable: mode.map_or(was_executable, |mode| mode == "100755"),
    };
    let old_path = patch.old_path.clone().filter(|_| !patch.is_copy);
    let before = old_path.as_ref().map(|_| build_entry(before_text, patch.old_mode, "before"));
    let after = patch.new_path.as_ref().map(|_| build_entry(after_text, patch.new_mode, "after"));
    let mut file = FileChange::new(path.to_owned(), old_path, before, after);
    file.hunks_only = hunks_only;
    Ok(file)
}

/// Combines two successive changes to one file. Hunks that do not apply are appended, so that all are reviewed.
fn merge_file_changes(previous: FileChange, next: FileChange) -> FileChange {
    let concatenate = |first: Option<TreeEntry>, second: &Option<TreeEntry>| {
        let text: String =
            [&first, second].into_iter().flatten().filter_map(TreeEntry::as_text).map(|text| &**text).collect();
        Some(TreeEntry::from_bytes(text.as_bytes()))
    };
    let (before, after) = if next.hunks_only && next.after.is_some() {
        (concatenate(previous.before, &next.before), concatenate(previous.after, &next.after))
    } else {
        (previous.before, next.after)
    };

    let old_path = before.as_ref().map(|_| previous.old_path.unwrap_or(previous.path));
    let mut file = FileChange::new(next.path, old_path, before, after);
    file.hunks_only = previous.hunks_only || next.hunks_only;
    file
}

/// Applies each of `hunks` to `original` at the match nearest to its stated line. Returns `None` if one has no match.
pub fn apply_hunks(original: &str, hunks: &[PatchHunk]) -> Option<String> {
    let lines: Vec<&str> = original.lines().collect();
    let mut output_lines = Vec::new();
    let mut consumed_count = 0;
    for hunk in hunks {
        let candidate_starts = (0..MAX_HUNK_OFFSET)
            .flat_map(|distance| [hunk.old_offset.checked_add(distance), hunk.old_offset.checked_sub(distance)]);
        let is_match = |start: &usize| {
            *start >= consumed_count && lines.get(*start..start + hunk.old_lines.len()) == Some(&hunk.old_lines)
        };
        let start = candidate_starts.flatten().find(is_match)?;
        output_lines.extend(lines[consumed_count..start].iter().chain(&hunk.new_lines));
        consumed_count = start + hunk.old_lines.len();
    }

    let lacks_newline = match hunks.last() {
        Some(last_hunk) if consumed_count == lines.len() => last_hunk.new_lacks_newline,
        _ => !original.ends_with('\n'),
    };
    let mut text: String =
        output_lines.into_iter().chain(&lines[consumed_count..]).flat_map(|line: &&str| [*line, "\n"]).collect();
    if lacks_newline {
        text.pop();
    }
    Some(text)
}

/// Builds the old and new text from `hunks` alone, padded with blank lines to preserve line numbers.
fn build_fragments(hunks: &[PatchHunk], limiter: &SizeLimiter) -> Result<[String; 2], Error> {
    let mut sides = [String::new(), String::new()];
    let mut line_count = 0;
    for hunk in hunks {
        let padding = hunk.new_offset.saturating_sub(line_count);
        limiter.add_bytes(padding)?;
        for (side, lines) in sides.iter_mut().zip([&hunk.old_lines, &hunk.new_lines]) {
            side.extend(std::iter::repeat_n("\n", padding).chain(lines.iter().flat_map(|line| [*line, "\n"])));
        }
        line_count += padding + hunk.new_lines.len();
    }
    Ok(sides)
}
