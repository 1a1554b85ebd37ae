//! The change under review: its two revisions and the files that differ. Only this module runs git.

mod commit;
mod error;
mod export;
mod fetch;
mod file;
mod git;
mod history;
mod hunks;
mod limits;
mod masking;
mod messages;
mod patch;
mod renames;
pub mod result_files;
mod role;
mod search;
mod tree;
mod uncommitted;
mod unified_diff;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

pub use commit::FileUpdate;
pub use error::Error;
pub use export::TreeSnapshot;
pub use file::{FileChange, FileContent, FileStatus, MAX_FILE_BYTES, TreeEntry};
pub use git::Repository;
pub use hunks::Hunk;
pub use messages::CommitMessage;
pub use patch::parse_header_paths;
pub use renames::is_same_file_type;
pub use role::{Role, is_in_test_source_set};
pub use search::SearchMatch;
pub use tree::{OverlaySource, Tree, is_safe_path};

use crate::text;
use crate::verdict::Side;
use limits::{MAX_CHANGE_BYTES, SizeLimiter};

#[derive(Debug)]
pub struct Change {
    /// The merge base.
    pub base: Tree,
    pub head: Tree,
    /// The tip of the base branch, from which policy is read. An old merge base could hold a weaker policy.
    pub trusted: Tree,
    /// Sorted by path.
    pub files: Vec<Arc<FileChange>>,
    /// Unchanged files that the change imports into the product. The checks read them as new code.
    pub promoted_files: Vec<Arc<FileChange>>,
    /// Messages for the user about how the change was read.
    pub notices: Vec<String>,
    /// The title and description of the pull request, which are untrusted. Empty for a local change.
    pub description: String,
    /// The index in `files` of each renamed file.
    index_by_old_path: BTreeMap<String, usize>,
    /// Matches the values of the change's secrets. `None` if there are none.
    secret_search: OnceLock<Option<AhoCorasick>>,
}

impl Change {
    pub fn new(base: Tree, head: Tree, files: Vec<FileChange>) -> Self {
        let mut files: Vec<_> = renames::detect_renames(files).into_iter().map(Arc::new).collect();
        files.sort_by(|left, right| left.path.cmp(&right.path));
        let index_by_old_path =
            files.iter().zip(0..).filter_map(|(file, index)| Some((file.old_path.clone()?, index))).collect();
        Self {
            trusted: base.clone(),
            base,
            head,
            files,
            promoted_files: Vec::new(),
            notices: Vec::new(),
            description: String::new(),
            index_by_old_path,
            secret_search: OnceLock::new(),
        }
    }

    /// Returns the change from the merge base of `base` and `head` to `head`.
    pub fn from_revisions(repository: &Repository, base: &str, head: &str) -> Result<Self, Error> {
        let base_id = repository.resolve_with_suggestion(base)?;
        let head_id = repository.resolve_with_suggestion(head)?;
        let Some(merge_base) = repository.find_merge_base(&base_id, &head_id)? else {
            let shallow = repository.run_git_text(&["rev-parse", "--is-shallow-repository"])? == "true";
            return Err(Error::NoMergeBase { base: base.into(), head: head.into(), shallow });
        };

        let files = repository.diff_commits(&merge_base, &head_id)?;
        let change =
            Self::new(Tree::from_commit(repository, &merge_base), Tree::from_commit(repository, &head_id), files);
        Ok(Self { trusted: Tree::from_commit(repository, &base_id), ..change })
    }

    /// Returns the change between two in-memory file sets, each given as pairs of path and text.
    pub fn from_texts<'a>(
        base: impl IntoIterator<Item = (&'a str, &'a str)>,
        head: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let to_entry = |(path, text): (&str, &str)| (path.to_owned(), TreeEntry::from_bytes(text.as_bytes()));
        let base: BTreeMap<_, _> = base.into_iter().map(to_entry).collect();
        let head: BTreeMap<_, _> = head.into_iter().map(to_entry).collect();

        let paths: BTreeSet<&String> = base.keys().chain(head.keys()).collect();
        let files = paths
            .into_iter()
            .filter(|path| base.get(*path) != head.get(*path))
            .map(|path| FileChange::new(path.clone(), None, base.get(path).cloned(), head.get(path).cloned()))
            .collect();
        Self::new(Tree::from_entries(None, base), Tree::from_entries(None, head), files)
    }

    pub fn get_tree(&self, side: Side) -> &Tree {
        match side {
            Side::Base => &self.base,
            Side::Head => &self.head,
        }
    }

    /// Returns the changed file whose new or old path is `path`.
    pub fn find_file(&self, path: &str) -> Option<&Arc<FileChange>> {
        let index_by_new_path = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok();
        self.files.get(index_by_new_path.or_else(|| self.index_by_old_path.get(path).copied())?)
    }

    /// Returns the tree of `side` with the changed files in its overlay, so that a search does not read them again.
    pub fn get_loaded_tree(&self, side: Side) -> Tree {
        let loaded_files = self.files.iter().filter(|file| !file.hunks_only).filter_map(|file| {
            let entry = if side.is_head() { &file.after } else { &file.before };
            Some((file.get_path_on(side).to_owned(), Some(entry.clone()?)))
        });
        self.get_tree(side).with_overlay(loaded_files)
    }

    /// Gives the product role to the files at these paths, whatever the paths suggest.
    pub fn promote_to_product(&mut self, base_paths: &BTreeSet<String>, head_paths: &BTreeSet<String>) {
        for file in &mut self.files {
            for (side, paths) in [(Side::Base, base_paths), (Side::Head, head_paths)] {
                if paths.contains(file.get_path_on(side)) {
                    Arc::make_mut(file).roles[usize::from(side.is_head())] = Role::Product;
                }
            }
        }
        let read_unchanged_file = |path: &String| {
            let entry = self.head.read_entry(path).ok()??;
            let mut file = FileChange::new(path.clone(), None, Some(entry.clone()), Some(entry));
            file.roles[1] = Role::Product;
            Some(Arc::new(file))
        };
        let unchanged_paths = head_paths.iter().filter(|path| self.find_file(path).is_none());
        self.promoted_files = unchanged_paths.filter_map(read_unchanged_file).collect();
    }

    /// Returns the role of any file, changed or not.
    pub fn get_role(&self, path: &str) -> Role {
        self.find_reviewed_file(path).map_or_else(|| Role::from_path(path), |file| file.get_role())
    }

    /// Like [`Self::get_role`], on one `side`.
    pub fn get_role_on(&self, side: Side, path: &str) -> Role {
        self.find_reviewed_file(path).map_or_else(|| Role::from_path(path), |file| file.get_role_on(side))
    }

    fn find_reviewed_file(&self, path: &str) -> Option<&Arc<FileChange>> {
        self.find_file(path).or_else(|| self.promoted_files.iter().find(|file| file.path == path))
    }

    /// Returns the text of `path` on `side`, whether or not the file changed.
    pub fn read_text(&self, side: Side, path: &str) -> Option<Arc<str>> {
        match self.find_file(path).filter(|file| file.get_path_on(side) == path) {
            Some(file) => file.get_text(side).cloned(),
            None => self.get_tree(side).read_text(path),
        }
    }

    /// Hashes both sides of every changed file.
    pub fn compute_digest(&self) -> String {
        text::compute_digest(self.files.par_iter().map(|file| file.compute_digest()).collect::<Vec<_>>())
    }

    /// Computes the hunks and secrets of every file in parallel, ahead of sequential access.
    pub fn precompute(&self) {
        self.files
            .par_iter()
            .for_each(|file| _ = (file.get_hunks(), file.get_secrets(Side::Base), file.get_secrets(Side::Head)));
    }

    /// Returns the whole change as a masked unified diff.
    pub fn format_diff(&self) -> String {
        self.format_diff_for(&self.files)
    }

    /// Returns `files` as a masked unified diff.
    pub fn format_diff_for(&self, files: &[Arc<FileChange>]) -> String {
        let format_file =
            |file: &Arc<FileChange>| unified_diff::format_file_diff(file, |side| self.get_masked_text(file, side));
        files.par_iter().map(format_file).collect()
    }
}
