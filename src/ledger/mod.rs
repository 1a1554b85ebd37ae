//! The database of findings and their outcomes, and the scorecard that is computed from it.

mod database;
mod error;
mod history;
pub mod jsonl;
mod migrations;
mod query;
pub mod scorecard;
mod upsert;

pub use database::Ledger;
pub use error::Error;
pub use history::ChangeHistory;
pub use upsert::LedgerEntry;
