//! The results directory and the response cache.

pub mod cache;
mod files;
mod gitignore;
mod layout;
mod results;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use layout::DEFAULT_DIRECTORY;
pub use results::{DirectoryLock, ResultsDirectory};

use crate::error::{FileError, Hint};

/// A failure to read or write a results directory.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is a symbolic link, so results could be read or written somewhere else", .0.display())]
    Symlink(PathBuf),
    #[error("{} holds files that git tracks, so a change could write its own verdicts", .0.display())]
    Tracked(PathBuf),
    #[error("refusing to overwrite {}, which Tribunal did not write", .0.display())]
    ForeignFile(PathBuf),
    #[error("there is no verdict in {}", .0.display())]
    NoVerdict(PathBuf),
    #[error("{} is corrupt, or from a later release: {problem}", path.display())]
    Corrupt { path: PathBuf, problem: String },
    #[error(transparent)]
    File(#[from] FileError),
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        match self {
            Self::Symlink(_) | Self::Tracked(_) => {
                "Keep results in a dedicated directory that is not a symbolic link and is not tracked by git."
            }
            Self::ForeignFile(_) => "Choose another output path, or move that file.",
            Self::NoVerdict(_) => {
                "Run `tribunal audit` first, or pass the directory that contains the *.json verdicts."
            }
            Self::Corrupt { .. } => "Run `tribunal audit` again.",
            Self::File(error) => return error.get_hint(),
        }
        .into()
    }
}

/// Replaces `path` atomically, so that no reader sees a partial file. A symlink at `path` is replaced, not followed.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<(), FileError> {
    let write_file = || {
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut temporary_file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
        temporary_file.write_all(content.as_ref())?;
        temporary_file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write_file().map_err(FileError::wrap_io("write", path))
}
