//! The errors of ledger operations.

use std::path::PathBuf;

use crate::error::{FileError, Hint};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no ledger at {}", .0.display())]
    NotFound(PathBuf),
    #[error("{} is not a Tribunal ledger", .0.display())]
    NotALedger(PathBuf),
    #[error("the ledger {} was written by a later release of Tribunal", .0.display())]
    UnsupportedVersion(PathBuf),
    #[error("outside a repository there is no default ledger")]
    NoDefaultPath,
    #[error("could not use the ledger {}: {cause}", path.display())]
    Database { path: PathBuf, cause: rusqlite::Error },
    #[error("{file}, line {line}: {message}")]
    InvalidLine { file: String, line: usize, message: String },
    #[error("the ledger has no finding `{id}` on the change `{change}`")]
    UnknownFinding { change: String, id: String },
    #[error("the ledger has no change `{0}`")]
    UnknownChange(String),
    #[error(transparent)]
    File(#[from] FileError),
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        match self {
            Self::NotFound(_) => "Create one with `tribunal ledger sync` or `tribunal ledger import FILE`.",
            Self::NotALedger(_) | Self::NoDefaultPath => "Pass the path of the ledger file with --ledger.",
            Self::UnsupportedVersion(_) => "Upgrade Tribunal.",
            Self::Database { cause, .. } => match cause.sqlite_error_code() {
                Some(rusqlite::ErrorCode::DatabaseBusy) => "Wait for the other run to finish, and run it again.",
                _ => "Check the path, its permissions and the free disk space.",
            },
            Self::InvalidLine { .. } => "Correct that line and import the file again. Nothing was imported.",
            Self::UnknownFinding { .. } | Self::UnknownChange(_) => {
                "Run `tribunal ledger sync`, or look the id up in `tribunal ledger export`."
            }
            Self::File(error) => return error.get_hint(),
        }
        .into()
    }
}
