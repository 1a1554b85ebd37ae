//! The `--ledger` option.

use std::path::{Path, PathBuf};

use crate::change::Repository;
use crate::error::BoxedError;
use crate::ledger::{Error, Ledger};

/// The location of the ledger file.
#[derive(Debug, Clone, clap::Args)]
pub struct LedgerLocation {
    /// The ledger's file [default: tribunal/ledger.db in the repository's .git directory]
    #[arg(long, value_name = "FILE", env = "TRIBUNAL_LEDGER")]
    pub ledger: Option<PathBuf>,
}

impl LedgerLocation {
    fn resolve_path(&self) -> Result<PathBuf, BoxedError> {
        if let Some(path) = &self.ledger {
            return Ok(path.clone());
        }
        match Repository::discover(Path::new(".")) {
            Err(crate::change::Error::NotARepository(_)) => Err(Error::NoDefaultPath.into()),
            repository => Ok(repository?.get_common_directory()?.join("tribunal").join("ledger.db")),
        }
    }

    pub fn open(&self) -> Result<Ledger, BoxedError> {
        Ok(Ledger::open(&self.resolve_path()?)?)
    }

    pub fn open_or_create(&self) -> Result<Ledger, BoxedError> {
        Ok(Ledger::open_or_create(&self.resolve_path()?)?)
    }
}
