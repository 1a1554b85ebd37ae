//! Reads and writes the individual files of a results directory.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, write_atomically};
use crate::error::FileError;
use crate::text;
use crate::verdict::{self, RunStamp, Verdict};

/// The size limit of a verdict or a record.
const MAX_FILE_BYTES: u64 = 128 << 20;

pub fn list_directory(directory: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries = fs::read_dir(directory).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(FileError::wrap_io("read", directory))?;
    paths.sort();
    Ok(paths)
}

pub fn read_verdicts(path: &Path) -> Result<Vec<Verdict>, String> {
    let metadata = path.symlink_metadata().map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    let bytes = fs::File::open(path).and_then(|file| text::read_bytes(file, MAX_FILE_BYTES));
    let bytes = bytes.map_err(|error| error.to_string())?;
    verdict::parse_verdicts(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes)
        .map_err(|invalid| invalid.0)
}

/// Returns the run stamp of the verdict at `path`. Only the verdicts that an audit wrote have one.
pub fn read_run_stamp(path: &Path) -> Option<RunStamp> {
    read_verdicts(path).ok()?.pop()?.run_stamp
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    serde_json::from_str(&text::read_file(path, MAX_FILE_BYTES)?)
        .map_err(|error| Error::Corrupt { path: path.into(), problem: error.to_string() })
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_string_pretty(value)
        .map_err(|error| Error::Corrupt { path: path.into(), problem: error.to_string() })?;
    Ok(write_atomically(path, json + "\n")?)
}

pub fn remove_if_exists(path: &Path) -> Result<(), FileError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(FileError::wrap_io("remove", path)),
    }
}
