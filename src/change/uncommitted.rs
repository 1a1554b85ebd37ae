//! Reads uncommitted changes from the working tree and the index.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::result_files::is_result_path;
use super::{
    Change, Error, FileChange, FileContent, MAX_FILE_BYTES, OverlaySource, Repository, SizeLimiter, TreeEntry, git,
};
use crate::error::FileError;
use crate::verdict::Side;

type Overlay = BTreeMap<String, Option<TreeEntry>>;

impl Change {
    /// Compares the working tree, including untracked files, with its merge base with `base` or the default branch.
    /// Untracked verdicts, records and the summary in `results_directory` are excluded.
    pub fn from_working_tree(
        repository: &Repository,
        base: Option<&str>,
        results_directory: &Path,
    ) -> Result<Self, Error> {
        let (committed, overlay) = std::thread::scope(|scope| {
            let overlay =
                scope.spawn(|| repository.read_uncommitted_files(OverlaySource::WorkingTree, Some(results_directory)));
            (Self::from_current_branch(repository, base), overlay.join().expect("reading the status does not panic"))
        });
        committed?.apply_overlay(overlay?, OverlaySource::WorkingTree)
    }

    /// Compares the index with `HEAD`, or with its merge base with `base`.
    pub fn from_index(repository: &Repository, base: Option<&str>) -> Result<Self, Error> {
        let committed = match base {
            None if repository.resolve_commit("HEAD").is_ok() => Self::from_revisions(repository, "HEAD", "HEAD")?,
            _ => Self::from_current_branch(repository, base)?,
        };
        committed.apply_overlay(repository.read_uncommitted_files(OverlaySource::Index, None)?, OverlaySource::Index)
    }

    /// Returns the committed change of the current branch, which is empty before the first commit.
    pub(super) fn from_current_branch(repository: &Repository, base: Option<&str>) -> Result<Self, Error> {
        match (base, repository.resolve_commit("HEAD")) {
            (Some(base), _) => Self::from_revisions(repository, base, "HEAD"),
            (None, Err(Error::UnknownRevision { .. })) => Ok(Self::from_texts([], [])),
            (None, _) => Self::from_revisions(repository, &repository.find_default_branch()?, "HEAD"),
        }
    }

    fn apply_overlay(self, overlay: Overlay, source: OverlaySource) -> Result<Self, Error> {
        if overlay.is_empty() {
            return Ok(self);
        }

        // Each rename is split into a deletion and an addition, because `overlay` may modify either path.
        let mut sides: BTreeMap<String, (Option<TreeEntry>, Option<TreeEntry>)> = BTreeMap::new();
        for file in &self.files {
            sides.entry(file.get_path_on(Side::Base).to_owned()).or_default().0 = file.before.clone();
            sides.entry(file.path.clone()).or_default().1 = file.after.clone();
        }
        for (path, entry) in &overlay {
            let before = match sides.remove(path) {
                Some((before, _)) => before,
                None => self.base.read_entry(path)?,
            };
            if before != *entry {
                sides.insert(path.clone(), (before, entry.clone()));
            }
        }

        let files = sides.into_iter().map(|(path, (before, after))| FileChange::new(path, None, before, after));
        let head = self.head.with_overlay(overlay).with_source(source);
        Ok(Self { trusted: self.trusted, ..Self::new(self.base, head, files.collect()) })
    }
}

impl Repository {
    /// Returns the files of the working tree or the index that may differ from `HEAD`.
    fn read_uncommitted_files(
        &self,
        source: OverlaySource,
        results_directory: Option<&Path>,
    ) -> Result<Overlay, Error> {
        let untracked_option = if source == OverlaySource::WorkingTree { "-uall" } else { "-uno" };
        let status = self.run_git(&[
            "status",
            "--porcelain=v2",
            "-z",
            "--no-renames",
            "--ignore-submodules=dirty",
            untracked_option,
        ])?;
        let mut records: Vec<&[u8]> = status.split(|byte| *byte == 0).filter(|record| !record.is_empty()).collect();
        remove_installed_packages(&mut records);
        SizeLimiter::check_file_count(records.len())?;

        let mut overlay = Overlay::new();
        let limiter = SizeLimiter::default();
        for record in records {
            let split_columns = |count| record.splitn(count, |byte| *byte == b' ').collect::<Vec<_>>();
            let (path, entry) = match (record[0], &split_columns(9)[..]) {
                (b'1', &[_, state, _, _, index_mode, disk_mode, _, index_id, path]) => {
                    let read_index_entry =
                        || self.read_optional_entry(&git::decode_path(index_mode), &git::decode_path(index_id));
                    match (source, state) {
                        (OverlaySource::Index, [b'.', _] | [_, b'A']) => continue,
                        (OverlaySource::Index, _) | (_, [_, b'.']) => (path, read_index_entry()?),
                        (_, [_, b'D']) => (path, None),
                        _ => (path, Some(read_disk_entry(&self.to_absolute_path(path), Some(disk_mode == b"100755"))?)),
                    }
                }
                (b'?', _) => {
                    let path = record[2..].strip_suffix(b"/").unwrap_or(&record[2..]);
                    let absolute_path = self.to_absolute_path(path);
                    if results_directory.is_some_and(|results_directory| {
                        absolute_path.strip_prefix(results_directory).is_ok_and(is_result_path)
                    }) {
                        continue;
                    }
                    (path, Some(read_disk_entry(&absolute_path, None)?))
                }
                (b'u', _) => {
                    return Err(Error::Conflict(git::decode_path(split_columns(11).last().unwrap_or(&record))));
                }
                _ => continue,
            };
            overlay.insert(git::decode_path(path), limiter.track_entry(entry)?);
        }
        Ok(overlay)
    }

    fn to_absolute_path(&self, path: &[u8]) -> PathBuf {
        #[cfg(unix)]
        let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path);
        #[cfg(not(unix))]
        let path = git::name(path);
        self.root().join(path)
    }
}

/// Removes the untracked files of virtual environments and `node_modules`, in case they are not ignored.
fn remove_installed_packages(records: &mut Vec<&[u8]>) {
    let parse_untracked_path =
        |record: &&[u8]| record.strip_prefix(b"? ").map(|path| format!("/{}", git::decode_path(path)));
    let find_environment_root = |path: String| {
        let directory = path.strip_suffix("/pyvenv.cfg").or_else(|| path.strip_suffix("/conda-meta/history"))?;
        (!directory.is_empty()).then(|| format!("{directory}/"))
    };
    let environment_roots: Vec<String> =
        records.iter().filter_map(parse_untracked_path).filter_map(find_environment_root).collect();
    let is_installed = |path: String| {
        path.contains("/node_modules/") || environment_roots.iter().any(|directory| path.starts_with(directory))
    };
    records.retain(|record| !parse_untracked_path(record).is_some_and(is_installed));
}

/// Reads the entry at `path` without following a symlink. `executable` overrides the file's permission bit.
fn read_disk_entry(path: &Path, executable: Option<bool>) -> Result<TreeEntry, FileError> {
    let read_entry = || {
        let metadata = std::fs::symlink_metadata(path)?;
        let content = if metadata.is_symlink() {
            FileContent::Symlink(std::fs::read_link(path)?.to_string_lossy().into_owned())
        } else if metadata.is_dir() {
            let head_id = Repository::discover(path).and_then(|submodule| submodule.resolve_commit("HEAD"));
            FileContent::Submodule(head_id.unwrap_or_default())
        } else if !metadata.is_file() {
            FileContent::Binary(String::new())
        } else if metadata.len() > MAX_FILE_BYTES {
            FileContent::TooLarge(format!("{} {:?}", metadata.len(), metadata.modified()?))
        } else {
            TreeEntry::from_bytes(&std::fs::read(path)?).content
        };
        Ok(TreeEntry { content, executable: executable.unwrap_or_else(|| is_executable(&metadata)) })
    };
    read_entry().map_err(FileError::wrap_io("read", path))
}

#[cfg(unix)]
fn is_executable(metadata: &std::fs::Metadata) -> bool {
    metadata.is_file() && std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> bool {
    false
}
