//! Writes a revision to a temporary directory, byte for byte. No git filter, hook or attribute is applied.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Error, FileContent, OverlaySource, Repository, Tree, TreeEntry, is_safe_path};
use crate::error::FileError;

/// Below this file count, another git process costs more than it saves.
const MIN_FILES_PER_WORKER: usize = 500;

/// An editable list of all files of a revision, which can be written to disk.
#[derive(Debug, Clone, Default)]
pub struct TreeSnapshot {
    repository: Option<Repository>,
    entries: BTreeMap<PathBuf, SnapshotEntry>,
}

#[derive(Debug, Clone)]
enum SnapshotEntry {
    Blob { id: String, executable: bool },
    Bytes { bytes: Arc<[u8]>, executable: bool },
    Symlink(String),
    Submodule(String),
}

impl Tree {
    /// Writes the tree to `directory`, which must be empty.
    pub fn export(&self, directory: &Path) -> Result<(), Error> {
        self.to_snapshot()?.write_to(directory)
    }

    pub fn to_snapshot(&self) -> Result<TreeSnapshot, Error> {
        let mut snapshot = match self.get_stored_commit() {
            Some((repository, commit)) => TreeSnapshot::from_commit(repository, commit)?,
            None => TreeSnapshot::default(),
        };
        for (path, entry) in self.overlay() {
            match entry {
                Some(entry) => snapshot.entries.insert(path.into(), self.to_snapshot_entry(path, entry)?),
                None => snapshot.entries.remove(Path::new(path)),
            };
        }
        Ok(snapshot)
    }

    /// A tree entry holds at most decoded text, so the bytes are read again from the overlay's source.
    fn to_snapshot_entry(&self, path: &str, entry: &TreeEntry) -> Result<SnapshotEntry, Error> {
        let read_original = || {
            let (repository, _) = self.get_stored_commit().filter(|_| is_safe_path(path))?;
            let absolute_path = repository.root().join(path);
            let bytes = match self.source() {
                OverlaySource::Index => repository.read_object(&format!(":0:{path}")).ok()??,
                _ => fs::symlink_metadata(&absolute_path)
                    .ok()
                    .filter(fs::Metadata::is_file)
                    .and_then(|_| fs::read(&absolute_path).ok())?,
            };
            let is_same = match (TreeEntry::from_bytes(&bytes).content, &entry.content) {
                (FileContent::TooLarge(_), FileContent::TooLarge(_)) => self.source() != OverlaySource::Patch,
                (actual, expected) => actual == *expected,
            };
            is_same.then_some(bytes)
        };

        let bytes = match &entry.content {
            FileContent::Symlink(target) => return Ok(SnapshotEntry::Symlink(target.clone())),
            FileContent::Submodule(commit) => return Ok(SnapshotEntry::Submodule(commit.clone())),
            FileContent::Text(text) => read_original().unwrap_or_else(|| text.as_bytes().to_vec()),
            _ => read_original()
                .ok_or_else(|| FileError::wrap_io("copy", path)(io::Error::other("its contents are unavailable")))?,
        };
        Ok(SnapshotEntry::Bytes { bytes: bytes.into(), executable: entry.executable })
    }
}

impl Repository {
    /// Lists the untracked paths, including ignored ones. A fully untracked directory is one item.
    pub fn list_untracked_roots(&self) -> Result<Vec<String>, Error> {
        let stdout = self.run_git(&["ls-files", "-z", "--others", "--directory"])?;
        let paths = String::from_utf8_lossy(&stdout);
        Ok(paths.split_terminator('\0').map(|path| path.trim_end_matches('/').to_owned()).collect())
    }
}

impl TreeSnapshot {
    fn from_commit(repository: &Repository, commit: &str) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for record in repository.run_git(&["ls-tree", "-r", "-z", commit])?.split(|byte| *byte == 0) {
            let Some(tab_index) = record.iter().position(|byte| *byte == b'\t') else { continue };
            let header = String::from_utf8_lossy(&record[..tab_index]);
            let [mode, _, id] = header.split(' ').collect::<Vec<_>>()[..] else { continue };
            let entry = match mode {
                "160000" => SnapshotEntry::Submodule(id.to_owned()),
                "120000" => SnapshotEntry::Symlink(repository.read_entry(mode, id)?.get_identity().to_owned()),
                _ => SnapshotEntry::Blob { id: id.to_owned(), executable: mode == "100755" },
            };
            entries.push((path_from_bytes(&record[tab_index + 1..]), entry));
        }
        Ok(Self { repository: Some(repository.clone()), entries: entries.into_iter().collect() })
    }

    pub fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(Path::new(path))
    }

    /// Adds or replaces the file at `path`, preserving its executable bit.
    pub fn insert_file(&mut self, path: &str, text: &str) {
        let executable = matches!(
            self.entries.get(Path::new(path)),
            Some(SnapshotEntry::Blob { executable: true, .. } | SnapshotEntry::Bytes { executable: true, .. })
        );
        self.entries.insert(path.into(), SnapshotEntry::Bytes { bytes: text.as_bytes().into(), executable });
    }

    /// Copies `path` from `source`, a revision of the same repository, or removes it if `source` lacks it.
    pub fn copy_entry_from(&mut self, path: &str, source: &Self) {
        match source.entries.get(Path::new(path)) {
            Some(entry) => self.entries.insert(path.into(), entry.clone()),
            None => self.entries.remove(Path::new(path)),
        };
    }

    /// Writes the files to the empty `directory`. Symlinks are created last, so that nothing is written through one.
    pub fn write_to(&self, directory: &Path) -> Result<(), Error> {
        let is_safe = |path: &Path| {
            is_safe_path(&path.to_string_lossy())
                && path.components().all(|component| matches!(component, Component::Normal(_)))
        };
        if let Some(path) = self.entries.keys().find(|path| !is_safe(path)) {
            return Err(FileError::wrap_io("copy", path)(io::Error::other("the path is outside the repository")).into());
        }

        for parent in self.entries.keys().filter_map(|path| path.parent()).collect::<BTreeSet<_>>() {
            fs::create_dir_all(directory.join(parent)).map_err(FileError::wrap_io("create", parent))?;
        }

        let mut blobs = Vec::new();
        for (path, entry) in &self.entries {
            match entry {
                SnapshotEntry::Blob { id, executable } => blobs.push((directory.join(path), id.as_str(), *executable)),
                SnapshotEntry::Bytes { bytes, executable } => create_file(&directory.join(path), *executable)
                    .and_then(|mut file| file.write_all(bytes))
                    .map_err(FileError::wrap_io("write", path))?,
                SnapshotEntry::Submodule(commit) => self.write_submodule(path, commit, &directory.join(path))?,
                SnapshotEntry::Symlink(_) => {}
            }
        }
        if let Some(repository) = &self.repository {
            let chunk_size = blobs.len().div_ceil(rayon::current_num_threads()).max(MIN_FILES_PER_WORKER);
            blobs.par_chunks(chunk_size).try_for_each(|blobs| write_blobs(repository, blobs))?;
        }

        for (path, entry) in &self.entries {
            if let SnapshotEntry::Symlink(target) = entry {
                create_symlink(target, &directory.join(path)).map_err(FileError::wrap_io("link", path))?;
            }
        }
        Ok(())
    }

    /// Leaves `directory` empty if the submodule is not checked out or lacks `commit`.
    fn write_submodule(&self, path: &Path, commit: &str, directory: &Path) -> Result<(), Error> {
        fs::create_dir(directory).map_err(FileError::wrap_io("create", path))?;
        let Some(submodule_root) = self.repository.as_ref().map(|superproject| superproject.root().join(path)) else {
            return Ok(());
        };
        let submodule =
            Repository::discover(&submodule_root).ok().filter(|submodule| submodule.root() == submodule_root);
        match submodule.filter(|submodule| submodule.resolve_commit(commit).is_ok()) {
            Some(submodule) => Self::from_commit(&submodule, commit)?.write_to(directory),
            None => Ok(()),
        }
    }
}

fn write_blobs(repository: &Repository, blobs: &[(PathBuf, &str, bool)]) -> Result<(), Error> {
    repository.stream_blobs(blobs.iter().map(|(_, id, _)| *id), |index, contents| {
        let (path, _, executable) = &blobs[index];
        let result = create_file(path, *executable).and_then(|mut file| io::copy(contents, &mut file));
        Ok(result.map(drop).map_err(FileError::wrap_io("write", path))?)
    })
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn create_file(path: &Path, executable: bool) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if executable { 0o755 } else { 0o644 });
    options.write(true).create_new(true).open(path)
}

#[cfg(unix)]
fn create_symlink(target: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Writes `target` to a regular file, as git does where symlinks need a privilege.
#[cfg(not(unix))]
fn create_symlink(target: &str, path: &Path) -> io::Result<()> {
    create_file(path, false)?.write_all(target.as_bytes())
}

#[cfg(unix)]
fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
