//! Reads the files of one revision without following symlinks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::{Error, FileContent, Repository, TreeEntry, git};
use crate::text;

/// A commit, a set of in-memory files, or a commit with an overlay of in-memory files.
#[derive(Debug, Clone)]
pub struct Tree {
    /// The id of the commit that this tree equals, if any.
    commit: Option<String>,
    stored: Option<(Repository, String)>,
    /// The entries that replace stored ones. `None` marks a deleted file.
    overlay: Arc<BTreeMap<String, Option<TreeEntry>>>,
    source: OverlaySource,
}

/// The origin of an overlay's files, from which their undecoded bytes can be read again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OverlaySource {
    /// There is no overlay.
    Commit,
    WorkingTree,
    Index,
    /// The files exist only in memory.
    Patch,
}

impl Tree {
    pub fn from_commit(repository: &Repository, commit: &str) -> Self {
        let stored = Some((repository.clone(), commit.to_owned()));
        Self { commit: Some(commit.to_owned()), stored, overlay: Arc::default(), source: OverlaySource::Commit }
    }

    /// Creates a tree from `files` that are not in a local repository, such as a forge's copy of `commit`.
    pub fn from_entries(commit: Option<String>, files: impl IntoIterator<Item = (String, TreeEntry)>) -> Self {
        let overlay = files.into_iter().map(|(path, entry)| (path, Some(entry))).collect();
        Self { commit, stored: None, overlay: Arc::new(overlay), source: OverlaySource::Patch }
    }

    /// Returns this tree with `files` replaced, or removed where the entry is `None`.
    pub fn with_overlay(&self, files: impl IntoIterator<Item = (String, Option<TreeEntry>)>) -> Self {
        let overlay = self.overlay.as_ref().clone().into_iter().chain(files).collect();
        Self { commit: None, stored: self.stored.clone(), overlay: Arc::new(overlay), source: OverlaySource::Patch }
    }

    pub(super) fn with_source(self, source: OverlaySource) -> Self {
        Self { source, ..self }
    }

    pub fn source(&self) -> OverlaySource {
        self.source
    }

    pub fn commit(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    /// Returns the repository and commit under the overlay. If `None`, only the overlay's files are known.
    pub fn get_stored_commit(&self) -> Option<(&Repository, &str)> {
        self.stored.as_ref().map(|(repository, commit)| (repository, commit.as_str()))
    }

    /// Returns the files that differ from the stored commit.
    pub fn overlay(&self) -> &BTreeMap<String, Option<TreeEntry>> {
        &self.overlay
    }

    /// Returns the text of `path`, or `None` if it is absent or is not text.
    pub fn read_text(&self, path: &str) -> Option<Arc<str>> {
        self.read_entry(path).ok()??.as_text().cloned()
    }

    pub fn read_entry(&self, path: &str) -> Result<Option<TreeEntry>, Error> {
        if let Some(entry) = self.overlay.get(path) {
            return Ok(entry.clone());
        }
        let Some((repository, commit)) = self.get_stored_commit() else { return Ok(None) };
        let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
        if !is_safe_path(path) {
            return Ok(None);
        }
        // The parent's tree object has the mode, which distinguishes a file from a symlink.
        let Some(tree_object) = repository.read_tree_object(commit, directory)? else { return Ok(None) };
        let file = parse_tree_object(&tree_object, commit)
            .find(|(mode, entry_name, _)| *entry_name == name.as_bytes() && *mode != b"40000");
        file.map(|(mode, _, id)| repository.read_entry(&git::decode_path(mode), &text::encode_hex(id))).transpose()
    }

    /// Returns the sorted names of the direct children of `directory`.
    pub fn list_directory(&self, directory: &str) -> Result<Vec<String>, Error> {
        let mut names = BTreeSet::new();
        if let Some((repository, commit)) =
            self.get_stored_commit().filter(|_| directory.is_empty() || is_safe_path(directory))
        {
            let tree_object = repository.read_tree_object(commit, directory)?.unwrap_or_default();
            names.extend(parse_tree_object(&tree_object, commit).map(|(_, name, _)| git::decode_path(name)));
        }

        let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
        let later_entries = self.overlay.range(prefix.clone()..);
        let descendants = later_entries.map_while(|(path, entry)| Some((path.strip_prefix(&prefix)?, entry)));
        for (path, entry) in descendants {
            match entry {
                Some(_) => names.insert(path.split('/').next().unwrap_or(path).to_owned()),
                None => names.remove(path),
            };
        }
        Ok(names.into_iter().collect())
    }

    /// Returns the sorted file paths below `directory`. `""` lists the whole tree, which is slow if it is large.
    pub fn list_paths_under(&self, directory: &str) -> Result<Vec<String>, Error> {
        let mut paths = BTreeSet::new();
        if let Some((repository, commit)) = self.get_stored_commit()
            && (directory.is_empty()
                || is_safe_path(directory) && repository.read_tree_object(commit, directory)?.is_some())
        {
            let pathspec = if directory.is_empty() { "." } else { directory };
            let stdout = repository.run_git(&["ls-tree", "-r", "-z", "--name-only", commit, "--", pathspec])?;
            paths.extend(String::from_utf8_lossy(&stdout).split_terminator('\0').map(str::to_owned));
        }

        for (path, entry) in self.overlay.iter().filter(|(path, _)| Path::new(path).starts_with(directory)) {
            match entry {
                Some(_) => paths.insert(path.clone()),
                None => paths.remove(path),
            };
        }
        Ok(paths.into_iter().collect())
    }
}

impl Repository {
    /// Reads the entry with the git `mode` and object `id`.
    pub(super) fn read_entry(&self, mode: &str, id: &str) -> Result<TreeEntry, Error> {
        let content = match mode {
            "160000" => FileContent::Submodule(id.to_owned()),
            "120000" => {
                FileContent::Symlink(String::from_utf8_lossy(&self.read_blob(id)?.unwrap_or_default()).into_owned())
            }
            _ => self
                .read_blob(id)?
                .map_or_else(|| FileContent::TooLarge(id.to_owned()), |bytes| TreeEntry::from_bytes(&bytes).content),
        };
        Ok(TreeEntry { content, executable: mode == "100755" })
    }
}

/// True if `path` is below the repository root and outside `.git`.
pub fn is_safe_path(path: &str) -> bool {
    path.split('/').all(|component| !matches!(component, "" | "." | "..") && !component.eq_ignore_ascii_case(".git"))
}

/// Yields the mode, name and binary id of each entry. `commit` gives the repository's id length.
fn parse_tree_object<'a>(
    mut tree_object: &'a [u8],
    commit: &str,
) -> impl Iterator<Item = (&'a [u8], &'a [u8], &'a [u8])> + use<'a> {
    let id_length = commit.len() / 2;
    std::iter::from_fn(move || {
        let (mode, rest) = tree_object.split_at(tree_object.iter().position(|byte| *byte == b' ')?);
        let (name, rest) = rest.split_at(rest.iter().position(|byte| *byte == 0)?);
        let (id, rest) = rest.split_at_checked(1 + id_length)?;
        tree_object = rest;
        Some((mode, &name[1..], &id[1..]))
    })
}
