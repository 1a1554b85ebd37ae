//! Reads change histories from the ledger's tables.

use std::collections::BTreeMap;

use rusqlite::types::Type;
use rusqlite::{Connection, Row as SqlRow};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::ChangeHistory;
use crate::record::{ChangeEvent, LedgerRow, OutcomeLabel};

/// Returns the history of `change`, or of every change if it is `None`, sorted by change id.
pub fn select_histories(connection: &Connection, change: Option<&str>) -> rusqlite::Result<Vec<ChangeHistory>> {
    // All queries read one snapshot, whatever another process writes meanwhile.
    let snapshot = connection.unchecked_transaction()?;
    let filter = if change.is_some() { "change = ?" } else { "? IS NULL" };
    let visit_rows = |query: &str, visitor: &mut dyn FnMut(&SqlRow<'_>) -> rusqlite::Result<()>| {
        snapshot.prepare(query)?.query_map([change], visitor)?.collect::<rusqlite::Result<()>>()
    };

    let mut labels_by_row: FxHashMap<i64, Vec<OutcomeLabel>> = FxHashMap::default();
    let query = format!(
        "SELECT row, answers.details FROM answers JOIN rows ON number = row WHERE {filter} ORDER BY row, decider"
    );
    visit_rows(&query, &mut |sql_row| {
        labels_by_row.entry(sql_row.get(0)?).or_default().extend(parse_json_column::<OutcomeLabel>(sql_row, 1)?);
        Ok(())
    })?;

    let mut histories: BTreeMap<String, ChangeHistory> = BTreeMap::new();
    let query = format!("SELECT number, id, details, finding FROM rows WHERE {filter} ORDER BY number");
    visit_rows(&query, &mut |sql_row| {
        let row = LedgerRow {
            id: Some(sql_row.get(1)?).filter(|id: &String| !id.is_empty()),
            finding: parse_json_column(sql_row, 3)?,
            labels: labels_by_row.remove(&sql_row.get(0)?).unwrap_or_default(),
            ..parse_json_column(sql_row, 2)?.unwrap_or_default()
        };
        histories.entry(row.change.clone()).or_default().rows.push(row);
        Ok(())
    })?;

    let query = format!("SELECT change, details FROM events WHERE {filter} ORDER BY rowid");
    visit_rows(&query, &mut |sql_row| {
        histories.entry(sql_row.get(0)?).or_default().events.extend(parse_json_column::<ChangeEvent>(sql_row, 1)?);
        Ok(())
    })?;
    Ok(histories.into_iter().map(|(change, history)| ChangeHistory { change, ..history }).collect())
}

/// Deserializes the JSON text in `column`, or returns `None` if it is NULL.
fn parse_json_column<T: DeserializeOwned>(sql_row: &SqlRow<'_>, column: usize) -> rusqlite::Result<Option<T>> {
    let to_sql_error = |error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error));
    sql_row.get_ref(column)?.as_str_or_null()?.map(serde_json::from_str).transpose().map_err(to_sql_error)
}
