//! The ledger's SQL schema and its migrations.

use std::time::Duration;

use rusqlite::{Connection, TransactionBehavior};

/// How long to wait for another process to release the database.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);

/// "Trib" in ASCII, which distinguishes a ledger from any other SQLite file.
const APPLICATION_ID: u32 = 0x5472_6962;

/// A ledger's version is the number of migrations applied to it. Append new ones; never edit one.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE rows (
        number INTEGER PRIMARY KEY, change TEXT NOT NULL, reviewer TEXT NOT NULL, id TEXT NOT NULL,
        details TEXT NOT NULL, finding TEXT, UNIQUE (change, reviewer, id));
    CREATE TABLE answers (
        row INTEGER NOT NULL REFERENCES rows, decider INTEGER NOT NULL, second INTEGER, details TEXT NOT NULL,
        PRIMARY KEY (row, decider)) WITHOUT ROWID;
    CREATE TABLE events (change TEXT NOT NULL, id TEXT NOT NULL, details TEXT NOT NULL, UNIQUE (change, id));
    CREATE TABLE cursors (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
"];

pub enum SchemaVersion {
    Current,
    /// Has the number of applied migrations.
    Older(usize),
    Newer,
    /// The file belongs to another application.
    Foreign,
}

fn read_schema_version(connection: &Connection) -> rusqlite::Result<SchemaVersion> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    Ok(match connection.query_row(query, [], |row| <(u32, u32, u32)>::try_from(row))? {
        (0, 0, 0) => SchemaVersion::Older(0),
        (APPLICATION_ID, applied_count, _) => match (applied_count as usize).cmp(&MIGRATIONS.len()) {
            std::cmp::Ordering::Less => SchemaVersion::Older(applied_count as usize),
            std::cmp::Ordering::Equal => SchemaVersion::Current,
            std::cmp::Ordering::Greater => SchemaVersion::Newer,
        },
        _ => SchemaVersion::Foreign,
    })
}

/// Applies any pending migrations, and returns the resulting version.
pub fn apply_migrations(connection: &mut Connection) -> rusqlite::Result<SchemaVersion> {
    connection.busy_timeout(BUSY_TIMEOUT)?;
    if let SchemaVersion::Older(_) = read_schema_version(connection)? {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another run may have migrated while this one waited for the lock.
        if let SchemaVersion::Older(applied_count) = read_schema_version(&transaction)? {
            MIGRATIONS[applied_count..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        }
        transaction.commit()?;
    }
    read_schema_version(connection)
}
