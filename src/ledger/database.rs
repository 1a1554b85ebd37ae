//! The ledger's SQLite file. Every write is one idempotent transaction.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior};

use super::migrations::{SchemaVersion, apply_migrations};
use super::query::select_histories;
use super::upsert::upsert_entry;
use super::{ChangeHistory, Error, LedgerEntry};
use crate::error::FileError;

pub struct Ledger {
    path: PathBuf,
    connection: Connection,
}

impl Ledger {
    /// Opens the existing ledger at `path`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if path.exists() { Self::open_or_create(path) } else { Err(Error::NotFound(path.to_owned())) }
    }

    pub fn open_or_create(path: &Path) -> Result<Self, Error> {
        if let Some(directory) = path.parent() {
            std::fs::create_dir_all(directory).map_err(FileError::wrap_io("create", directory))?;
        }
        let mut connection = Connection::open(path).map_err(convert_sql_error(path))?;
        match apply_migrations(&mut connection).map_err(convert_sql_error(path))? {
            SchemaVersion::Current => Ok(Self { path: path.to_owned(), connection }),
            SchemaVersion::Newer => Err(Error::UnsupportedVersion(path.to_owned())),
            _ => Err(Error::NotALedger(path.to_owned())),
        }
    }

    /// Records `entries` atomically, with secrets masked. Returns the number of entries that changed the database.
    pub fn record_entries(&mut self, entries: &[LedgerEntry]) -> Result<usize, Error> {
        let write_entries = |connection: &mut Connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut changed_count = 0;
            for entry in entries {
                let previous_changes = transaction.total_changes();
                upsert_entry(&transaction, entry)?;
                changed_count += usize::from(transaction.total_changes() > previous_changes);
            }
            transaction.commit().map(|()| changed_count)
        };
        write_entries(&mut self.connection).map_err(convert_sql_error(&self.path))
    }

    pub fn get_cursor(&self, name: &str) -> Result<Option<String>, Error> {
        let value = self.connection.query_row("SELECT value FROM cursors WHERE name = ?", [name], |row| row.get(0));
        value.optional().map_err(convert_sql_error(&self.path))
    }

    /// Returns the history of every change, sorted by change id.
    pub fn list_histories(&self) -> Result<Vec<ChangeHistory>, Error> {
        select_histories(&self.connection, None).map_err(convert_sql_error(&self.path))
    }

    /// Returns the full id of `change`. `12` resolves to `owner/name#12` when only one change has that number.
    pub fn resolve_change_id(&self, change: &str) -> Result<String, Error> {
        let query = "SELECT change FROM (SELECT change FROM rows UNION SELECT change FROM events)
                     WHERE change = ?1 OR substr(change, -length(?1) - 1) = '#' || ?1";
        let select_names = || self.connection.prepare(query)?.query_map([change], |row| row.get(0))?.collect();
        let mut names: Vec<String> = rusqlite::Result::map_err(select_names(), convert_sql_error(&self.path))?;
        Ok(names.pop().filter(|_| names.is_empty()).unwrap_or_else(|| change.to_owned()))
    }

    pub fn get_history(&self, change: &str) -> Result<Option<ChangeHistory>, Error> {
        Ok(select_histories(&self.connection, Some(change)).map_err(convert_sql_error(&self.path))?.pop())
    }
}

/// Returns a function that converts a SQLite error on the ledger at `path`.
fn convert_sql_error(path: &Path) -> impl Fn(rusqlite::Error) -> Error {
    move |cause| match cause.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => Error::NotALedger(path.to_owned()),
        _ => Error::Database { path: path.to_owned(), cause },
    }
}
