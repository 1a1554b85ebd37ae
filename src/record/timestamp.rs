//! Parses the dates and timestamps in ledger entries.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer};

/// Parses `2026-03-01` or `2026-03-01T12:00:00Z`. Without an offset, `text` is in UTC.
pub fn parse_timestamp(text: &str) -> Result<Timestamp, String> {
    let parse_as_utc = |_| jiff::tz::Offset::UTC.to_timestamp(text.trim().parse()?);
    let timestamp = text.trim().parse().or_else(parse_as_utc);
    timestamp.map_err(|_| format!("expected a date such as 2026-03-01 or 2026-03-01T12:00:00Z, found `{text}`"))
}

pub fn deserialize_timestamp<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    let text = Option::<String>::deserialize(deserializer)?;
    text.map(|text| parse_timestamp(&text).map_err(serde::de::Error::custom)).transpose()
}
