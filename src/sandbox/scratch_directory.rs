//! A private temporary directory that untrusted code writes to.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use crate::error::FileError;

/// The subdirectory that holds the copy of the revision.
pub const COPY_DIRECTORY: &str = "copy";

/// The maximum total size of the files that are read back from one job.
const MAX_READ_BYTES: u64 = 64 << 20;
/// Directories down to this depth are removed in parallel.
const PARALLEL_DEPTH: usize = 4;

#[derive(Debug)]
pub struct ScratchDirectory {
    path: PathBuf,
    /// Taken from the file system's clock, which lags the system clock.
    start_time: Option<SystemTime>,
}

impl ScratchDirectory {
    pub fn new() -> Result<Self, FileError> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let path = builder.prefix("tribunal-").tempdir().and_then(|directory| std::path::absolute(directory.keep()));
        let path = path.map_err(FileError::wrap_io("create a directory in", std::env::temp_dir()))?;
        Ok(Self { path, start_time: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn get_copy_path(&self) -> PathBuf {
        self.path.join(COPY_DIRECTORY)
    }

    /// Returns the path of the subdirectory `name`, and creates it if it does not exist.
    pub fn create_subdirectory(&self, name: &str) -> Result<PathBuf, FileError> {
        let directory = self.path.join(name);
        fs::create_dir_all(&directory).map_err(FileError::wrap_io("create", &directory))?;
        Ok(directory)
    }

    /// Files that are modified after this call count as output of the job.
    pub fn record_start_time(&mut self) {
        self.start_time = fs::File::create(self.path.join("started")).and_then(|file| file.metadata()?.modified()).ok();
    }

    /// Returns the contents of the regular files with `extension` that were modified since `record_start_time`.
    /// Does not follow symlinks.
    pub fn read_modified_files(&self, extension: &str) -> Vec<String> {
        let mut pending_directories = vec![self.path.clone()];
        let mut files = Vec::new();
        let mut remaining_bytes = MAX_READ_BYTES;
        while let Some(directory) = pending_directories.pop() {
            for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
                let Ok(file_type) = entry.file_type() else { continue };
                if file_type.is_dir() {
                    pending_directories.push(entry.path());
                } else if file_type.is_file()
                    && Path::new(&entry.file_name()).extension().is_some_and(|actual| actual == extension)
                    && let Ok(metadata) = entry.metadata()
                    && metadata.modified().ok() > self.start_time
                    && metadata.len() <= remaining_bytes
                {
                    remaining_bytes -= metadata.len();
                    files.push(entry.path());
                }
            }
        }

        files.sort();
        files.iter().filter_map(|file| crate::text::read_file_with_default_limit(file).ok()).collect()
    }
}

impl Drop for ScratchDirectory {
    fn drop(&mut self) {
        // Tests can leave directories without write permission.
        if remove_directory(&self.path, PARALLEL_DEPTH).is_err() && cfg!(unix) {
            let _ = std::process::Command::new("chmod").args(["-R", "u+rwx"]).arg(&self.path).output();
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

/// Removes `directory` recursively, in parallel down to `depth`. Does not follow symlinks.
fn remove_directory(directory: &Path, depth: usize) -> std::io::Result<()> {
    if depth > 0 {
        let is_directory = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|file_type| file_type.is_dir());
        let subdirectories: Vec<_> =
            fs::read_dir(directory)?.flatten().filter(is_directory).map(|entry| entry.path()).collect();
        subdirectories.par_iter().try_for_each(|child| remove_directory(child, depth - 1))?;
    }
    fs::remove_dir_all(directory)
}

/// Creates the parent directories of `path` under `copy_root`, and returns whether `path` is unused. Returns false
/// when the revision has an entry at `path`, or a symlink among its ancestors, which could lead out of the copy.
pub fn prepare_mount_point(copy_root: &Path, path: &Path) -> bool {
    let mut ancestor = copy_root.to_owned();
    for component in path.parent().into_iter().flat_map(Path::components) {
        ancestor.push(component);
        let is_directory = match fs::symlink_metadata(&ancestor) {
            Ok(metadata) => metadata.is_dir(),
            Err(_) => fs::create_dir(&ancestor).is_ok(),
        };
        if !is_directory {
            return false;
        }
    }
    fs::symlink_metadata(copy_root.join(path)).is_err()
}
