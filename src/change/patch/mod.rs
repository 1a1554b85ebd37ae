//! Builds a change from a patch. Each file is patched in memory, or reduced to its hunks if they do not apply.

mod apply;
mod blobs;
mod names;
mod parse;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::Read;

use apply::AppliedPatch;
pub use names::parse_header_paths;
use parse::FilePatch;

use super::{Change, Error, MAX_CHANGE_BYTES, Repository, SizeLimiter, Tree};
use crate::error::FileError;
use crate::text;
use crate::verdict::Side;

impl Change {
    /// Applies `patch` to `base`. Without `base`, tries the merge base, `HEAD`, then the default branch.
    ///
    /// Paths are relative to the root of `repository`, or to the directory from which it was discovered.
    pub fn from_patch(repository: Option<&Repository>, base: Option<&str>, patch: impl Read) -> Result<Self, Error> {
        let bytes =
            text::read_bytes(patch, MAX_CHANGE_BYTES as u64).map_err(FileError::wrap_io("read", "the patch"))?;
        // One file in another encoding must not hide the others, so malformed bytes are replaced.
        let patch_text = text::decode_text(&bytes);
        let patches = parse::parse_patch(&patch_text)?;
        SizeLimiter::check_file_count(patches.len())?;

        let Some(repository) = repository else {
            let applied = apply_to_best_base(&patches, &[])?;
            let notice = format_partial_notice("was read outside a repository", &applied.list_partial_paths());
            return Ok(Self { notices: Vec::from_iter(notice), ..applied.into_change() });
        };
        let (trusted, bases) = list_bases(repository, base)?;
        let (patches, mut applied) = apply_from_best_directory(repository, patches, &bases)?;
        let mut notices =
            Vec::from_iter(format_partial_notice("does not apply to the base", &applied.list_partial_paths()));

        let mut incomplete_paths = Vec::new();
        for patch in &patches {
            if let Some(file) = applied.files.get_mut(patch.get_path())
                && !file.hunks_only
                && blobs::omits_edits(repository, patch)
            {
                file.hunks_only = true;
                incomplete_paths.push(patch.get_path());
            }
        }
        let cause = "omits edits that its `index` lines record (it was truncated, edited, or created with -w or -b)";
        notices.extend(format_partial_notice(cause, &incomplete_paths));

        let change = applied.into_change();
        Ok(Self { notices, trusted: trusted.unwrap_or(change.trusted), ..change })
    }
}

fn format_partial_notice(cause: &str, paths: &[&str]) -> Option<String> {
    let path_list = text::format_truncated_list(paths, 5);
    (!paths.is_empty()).then(|| format!("The patch {cause}, so only its hunks were reviewed in {path_list}"))
}

/// Returns the trusted tree, and the candidate trees that the patch may have been created from.
fn list_bases(repository: &Repository, base: Option<&str>) -> Result<(Option<Tree>, Vec<Tree>), Error> {
    if base.is_some() {
        let base_tree = Tree::load_trusted(repository, base)?;
        return Ok((Some(base_tree.clone()), vec![base_tree]));
    }
    let Ok(head) = repository.resolve_commit("HEAD") else { return Ok((None, Vec::new())) };
    let trusted = Tree::load_trusted(repository, None).ok();
    let merge_base = trusted.as_ref().and_then(|tip| repository.find_merge_base(tip.commit()?, &head).ok()?);
    let branch_trees = merge_base.iter().chain([&head]).map(|commit| Tree::from_commit(repository, commit));
    let mut bases: Vec<Tree> = branch_trees.chain(trusted.clone()).collect();

    let mut seen = BTreeSet::new();
    bases.retain(|tree| seen.insert(tree.commit().map(str::to_owned)));
    Ok((trusted, bases))
}

/// Returns `patches` with paths from the root, and their result.
///
/// In a subdirectory, `git diff` writes paths from the root and `git diff --relative` does not, in the same syntax.
/// The root wins a tie, as it does in `git apply`.
fn apply_from_best_directory<'a>(
    repository: &Repository,
    patches: Vec<FilePatch<'a>>,
    bases: &[Tree],
) -> Result<(Vec<FilePatch<'a>>, AppliedPatch), Error> {
    let applied = apply_to_best_base(&patches, bases)?;
    let prefix = repository.directory_prefix();
    if prefix.is_empty() {
        return Ok((patches, applied));
    }
    let mut prefixed_patches = patches.clone();
    for patch in &mut prefixed_patches {
        patch.old_path.iter_mut().chain(&mut patch.new_path).for_each(|path| path.insert_str(0, prefix));
    }
    let prefixed_applied = apply_to_best_base(&prefixed_patches, bases)?;
    Ok(std::cmp::min_by_key((patches, applied), (prefixed_patches, prefixed_applied), |(patches, applied)| {
        (applied.list_partial_paths().len(), Reverse(count_confirmed_sides(repository, patches, applied)))
    }))
}

/// Counts the old sides that equal the blob in the `index` line, and the new sides that equal the working tree.
fn count_confirmed_sides(repository: &Repository, patches: &[FilePatch], applied: &AppliedPatch) -> usize {
    let mut confirmed_count = 0;
    for patch in patches {
        let Some(file) = applied.files.get(patch.get_path()) else { continue };
        let old_text = blobs::read_old_blob(repository, patch);
        let new_text = blobs::read_working_file(repository, patch.get_path());
        for (side, text) in [(Side::Base, old_text), (Side::Head, new_text)] {
            confirmed_count += usize::from(text.is_some() && text.as_ref() == file.get_text(side));
        }
    }
    confirmed_count
}

/// Applies `patches` to the first of `bases` that leaves the fewest partial files, or to an empty tree.
fn apply_to_best_base(patches: &[FilePatch], bases: &[Tree]) -> Result<AppliedPatch, Error> {
    let count_partial_files = |applied: &AppliedPatch| applied.list_partial_paths().len();
    let first_base = bases.first().cloned().unwrap_or_else(|| Tree::from_entries(None, []));
    let mut best = apply_in_best_order(patches, first_base)?;
    for base in bases.iter().skip(1) {
        if count_partial_files(&best) == 0 {
            break;
        }
        best = std::cmp::min_by_key(best, apply_in_best_order(patches, base.clone())?, count_partial_files);
    }
    Ok(best)
}

/// `git format-patch` lists the oldest commit first, and `git log -p` the newest.
fn apply_in_best_order(patches: &[FilePatch], base: Tree) -> Result<AppliedPatch, Error> {
    let applied = AppliedPatch::new(patches, base.clone())?;
    let is_series = patches.first().map(|patch| patch.commit_index) != patches.last().map(|patch| patch.commit_index);
    if !is_series || applied.list_partial_paths().is_empty() {
        return Ok(applied);
    }
    let mut reversed_patches = patches.to_vec();
    reversed_patches.sort_by_key(|patch| Reverse(patch.commit_index));
    let reversed = AppliedPatch::new(&reversed_patches, base)?;
    Ok(std::cmp::min_by_key(applied, reversed, |applied| applied.list_partial_paths().len()))
}
