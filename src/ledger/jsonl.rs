//! The ledger as JSON Lines: `ledger import` and `ledger export`.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{ChangeHistory, Error, LedgerEntry};
use crate::record::{ChangeEvent, LedgerRow, Outcome, OutcomeLabel};
use crate::verdict::{self, Finding};

/// Parses the entries in `text`. One invalid line fails the whole file.
pub fn parse_entries(file: &str, text: &str) -> Result<Vec<LedgerEntry>, Error> {
    let mut entries: Vec<LedgerEntry> = Vec::new();
    let mut indices_by_key = FxHashMap::default();
    // Files joined with `cat` keep their byte-order marks.
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}')).enumerate();
    for (line_index, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let entry = parse_entry(line).map_err(|message| Error::InvalidLine {
            file: file.to_owned(),
            line: line_index + 1,
            message,
        })?;
        let LedgerEntry::Row(row) = &entry else {
            entries.push(entry);
            continue;
        };
        // A log may repeat a row with a later outcome. Applying both would count as a change on every import.
        match indices_by_key.entry((row.change.clone(), row.agent_persona.clone(), row.compute_id())) {
            Vacant(slot) => {
                slot.insert(entries.len());
                entries.push(entry);
            }
            Occupied(slot) => {
                if let LedgerEntry::Row(previous_row) = &mut entries[*slot.get()] {
                    previous_row.merge_from((**row).clone());
                }
            }
        }
    }
    Ok(entries)
}

fn parse_entry(line: &str) -> Result<LedgerEntry, String> {
    let Value::Object(mut fields) = verdict::parse_json(line).map_err(|error| error.0.replace("line 1 ", ""))? else {
        return Err("expected one JSON object on each line".into());
    };
    normalize_fields(&mut fields);

    let change = get_required_string(&fields, "change")?;
    let event_kind = ["miss", "override", "ruling"].into_iter().find(|kind| fields.contains_key(*kind));
    if let Some(kind) = event_kind.filter(|_| !fields.contains_key("agentPersona")) {
        fields.retain(|name, _| name == kind);
        let event = serde_json::from_value(fields.into()).map_err(|error| format!("`{kind}`: {error}"))?;
        return Ok(LedgerEntry::Event { change, event });
    }
    Ok(LedgerEntry::Row(Box::new(parse_row(fields)?)))
}

/// Removes null fields, converts numeric ids to strings, and lowercases enum values.
fn normalize_fields(fields: &mut Map<String, Value>) {
    fields.retain(|_, value| !value.is_null());
    for name in ["change", "id"] {
        if let Some(number) = fields.get_mut(name).filter(|id| id.is_number()) {
            *number = number.to_string().into();
        }
    }
    for name in ["outcome", "decidedBy"] {
        if let Some(Value::String(variant)) = fields.get_mut(name) {
            *variant = variant.trim().to_lowercase();
        }
    }
}

/// Parses a row, its labels and its finding, whose fields all share one object.
fn parse_row(mut fields: Map<String, Value>) -> Result<LedgerRow, String> {
    get_required_string(&fields, "agentPersona")?;
    let mut row: LedgerRow = deserialize_fields(&fields)?;
    for (name, number) in [("confidenceScore", row.confidence_score), ("score", row.score)] {
        if let Some(number) = number.filter(|number| !(0.0..=1.0).contains(number)) {
            return Err(format!("`{name}`: expected a number from 0 to 1, found {number}"));
        }
    }

    let label: OutcomeLabel = deserialize_fields(&fields)?;
    if let Some(outranked) = fields.remove("outranked") {
        row.labels = serde_json::from_value(outranked).map_err(|error| format!("`outranked`: {error}"))?;
    }

    let has_value = |name: &&str| fields.get(*name).is_some_and(|value| value != "");
    let has_finding_field = ["description", "ruleId", "filePath", "severity"].iter().any(has_value);
    if has_finding_field || label.outcome != Outcome::Unanswered {
        row.finding = Some(verdict::read_finding(fields.into()).map_err(|error| error.0)?);
    }

    row.labels.push(label);
    row.labels.retain(|label| label.outcome != Outcome::Unanswered);
    Ok(row)
}

fn get_required_string(fields: &Map<String, Value>, name: &str) -> Result<String, String> {
    let value = fields.get(name).and_then(Value::as_str).filter(|value| !value.trim().is_empty());
    value.map(str::to_owned).ok_or_else(|| format!("`{name}` is missing: expected a name"))
}

/// Deserializes `fields`. serde does not name an invalid field, so the error names the one whose removal changes it.
fn deserialize_fields<T: DeserializeOwned>(fields: &Map<String, Value>) -> Result<T, String> {
    T::deserialize(fields).map_err(|error| {
        let message = error.to_string();
        let causes_error = |name: &&String| {
            let mut remaining_fields = fields.clone();
            remaining_fields.shift_remove(*name);
            !T::deserialize(&remaining_fields).is_err_and(|error| error.to_string() == message)
        };
        match fields.keys().find(causes_error) {
            Some(name) => format!("`{name}`: {message}"),
            None => message,
        }
    })
}

#[derive(Serialize)]
struct RowLine<'a> {
    #[serde(flatten)]
    row: &'a LedgerRow,
    #[serde(flatten)]
    finding: Option<&'a Finding>,
    #[serde(flatten)]
    label: Option<&'a OutcomeLabel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outranked: Vec<&'a OutcomeLabel>,
}

#[derive(Serialize)]
struct EventLine<'a> {
    change: &'a str,
    #[serde(flatten)]
    event: &'a ChangeEvent,
}

/// Formats `histories` as JSON Lines that parse back to the same histories.
pub fn format_histories(histories: &[ChangeHistory]) -> String {
    let mut text = String::new();
    for ChangeHistory { change, rows, events } in histories {
        text.extend(rows.iter().map(format_row));
        text.extend(events.iter().map(|event| to_json_line(&EventLine { change, event })));
    }
    text
}

fn format_row(row: &LedgerRow) -> String {
    let finding = row.finding.as_ref();
    let label = row.get_effective_label();
    let outranked = row.labels.iter().filter(|candidate| Some(*candidate) != label).collect();
    let outcome = (finding.is_some() && label.is_none()).then_some(Outcome::Unanswered);
    to_json_line(&RowLine { row, finding, label, outcome, outranked })
}

fn to_json_line(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records are plain data") + "\n"
}
