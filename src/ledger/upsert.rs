//! Writes entries to the ledger's tables, with secrets masked. Every write is idempotent.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::Serialize;
use serde_json::Value;

use crate::record::{ChangeEvent, LedgerRow, Outcome, OutcomeLabel};
use crate::text;

/// One write to the ledger.
#[derive(Debug, Clone, PartialEq)]
pub enum LedgerEntry {
    /// Inserts the row, or merges it into the one with the same change, reviewer and id. No field or label is lost.
    Row(Box<LedgerRow>),
    /// Labels each finding of `change` whose row id or issue id is `id`. There may be none.
    Mark {
        change: String,
        id: String,
        label: OutcomeLabel,
    },
    Event {
        change: String,
        event: ChangeEvent,
    },
    /// The position of a sync. Record it with the entries that it covers, so that they commit atomically.
    Cursor {
        name: String,
        value: String,
    },
}

pub fn upsert_entry(connection: &Connection, entry: &LedgerEntry) -> rusqlite::Result<()> {
    match entry {
        LedgerEntry::Row(row) => upsert_row(connection, row)?,
        LedgerEntry::Mark { change, id, label } => {
            let mut select = connection.prepare_cached(
                "SELECT number FROM rows
                 WHERE change = ?1 AND finding IS NOT NULL AND (id = ?2 OR details ->> 'issueId' = ?2)",
            )?;
            for row_number in select.query_map([change, id], |row| row.get(0))? {
                upsert_label(connection, row_number?, label)?;
            }
        }
        LedgerEntry::Event { change, event } => {
            let mut upsert = connection.prepare_cached(
                "INSERT INTO events VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET details = json_patch(details, ?3)
                 WHERE json(details) != json_patch(details, ?3)",
            )?;
            upsert.execute([change, &compute_event_id(event), &to_masked_json(event)])?;
        }
        LedgerEntry::Cursor { name, value } => {
            let upsert = "INSERT INTO cursors VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2";
            connection.prepare_cached(upsert)?.execute([name, value])?;
        }
    }
    Ok(())
}

fn upsert_row(connection: &Connection, row: &LedgerRow) -> rusqlite::Result<()> {
    let id = row.compute_id();
    let details = to_masked_json(&LedgerRow { id: None, finding: None, labels: Vec::new(), ..row.clone() });
    let mut upsert = connection.prepare_cached(
        "INSERT INTO rows (change, reviewer, id, details, finding) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT DO UPDATE SET details = json_patch(details, ?4), finding = coalesce(?5, finding)
         WHERE json(details) != json_patch(details, ?4) OR finding IS NOT coalesce(?5, finding)",
    )?;
    upsert.execute(params![row.change, row.agent_persona, id, details, row.finding.as_ref().map(to_masked_json)])?;

    let mut select = connection.prepare_cached("SELECT number FROM rows WHERE (change, reviewer, id) = (?, ?, ?)")?;
    let row_number = select.query_row([&row.change, &row.agent_persona, &id], |sql_row| sql_row.get(0))?;
    row.labels.iter().try_for_each(|label| upsert_label(connection, row_number, label))
}

fn upsert_label(connection: &Connection, row_number: i64, label: &OutcomeLabel) -> rusqlite::Result<()> {
    if label.outcome == Outcome::Unanswered {
        return Ok(());
    }
    let mut upsert = connection.prepare_cached(
        "INSERT INTO answers VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET second = ?3, details = ?4
         WHERE details != ?4 AND coalesce(?3 >= second, TRUE)",
    )?;
    let unix_seconds = label.answered_at.map(Timestamp::as_second);
    upsert.execute(params![row_number, label.decided_by as u8, unix_seconds, to_masked_json(label)]).map(drop)
}

/// Returns the key of `event`. It omits the timestamp, so that an event that is recorded locally and then read
/// from the forge is stored once.
fn compute_event_id(event: &ChangeEvent) -> String {
    fn unwrap_or_empty(text: &Option<String>) -> &str {
        text.as_deref().unwrap_or_default()
    }
    match event {
        ChangeEvent::Miss(miss) => text::compute_digest([
            "miss",
            &text::mask_secrets(miss.description.trim()),
            unwrap_or_empty(&miss.file_path),
        ]),
        ChangeEvent::Override(details) => text::compute_digest([
            "override",
            &details.by,
            unwrap_or_empty(&details.head),
            unwrap_or_empty(&details.issue_id),
        ]),
        ChangeEvent::Ruling(summary) => text::compute_digest(["ruling", unwrap_or_empty(&summary.head)]),
    }
}

fn to_masked_json(record: &impl Serialize) -> String {
    fn mask_strings(value: &mut Value) {
        match value {
            Value::String(string) => *string = text::mask_secrets(string).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(mask_strings),
            Value::Object(fields) => {
                let is_identifier = |key: &str| ["change", "agentPersona", "issueId", "head"].contains(&key);
                fields.iter_mut().filter(|(key, _)| !is_identifier(key)).for_each(|(_, field)| mask_strings(field));
            }
            _ => {}
        }
    }
    let mut value = serde_json::to_value(record).expect("records are plain data");
    mask_strings(&mut value);
    value.to_string()
}
