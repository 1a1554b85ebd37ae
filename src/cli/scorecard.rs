//! `tribunal scorecard`.

use jiff::{SignedDuration, Span, Timestamp};

use super::ledger_commands::location::LedgerLocation;
use super::{CommandResult, output};
use crate::ledger::scorecard::{Period, Scorecard};
use crate::record::parse_timestamp;
use crate::report::scorecard::ScorecardFormat;

#[derive(Debug, clap::Args)]
pub struct ScorecardArguments {
    /// Only changes first reviewed on or after this date, or this long ago, as in `2026-03-01` or `30d`
    #[arg(long, value_name = "WHEN", value_parser = parse_period_start)]
    since: Option<Timestamp>,
    /// Only changes first reviewed on or before this date, or this long ago
    #[arg(long, value_name = "WHEN", value_parser = parse_period_end)]
    until: Option<Timestamp>,
    /// The output format
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ScorecardFormat,
    #[command(flatten)]
    location: LedgerLocation,
}

impl ScorecardArguments {
    pub fn run(self) -> CommandResult {
        let histories = self.location.open()?.list_histories()?;
        let scorecard = Scorecard::from_histories(&histories, Period { since: self.since, until: self.until });
        output::print_result(&self.format.render(&scorecard))?;
        Ok(0)
    }
}

/// Parses `text` as a date, a timestamp or an age such as `30d`.
fn parse_period_start(text: &str) -> Result<Timestamp, String> {
    let now = Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC);
    match text.parse::<Span>().and_then(|span| now.checked_sub(span)) {
        Ok(start) => Ok(start.timestamp()),
        Err(_) => parse_timestamp(text).map_err(|_| "expected a date such as 2026-03-01, or an age such as 30d".into()),
    }
}

/// Like `parse_period_start`, but a date without a time means the last second of that day.
fn parse_period_end(text: &str) -> Result<Timestamp, String> {
    let is_date = !text.contains(':') && parse_timestamp(text).is_ok();
    let rest_of_day = SignedDuration::from_secs(if is_date { 24 * 60 * 60 - 1 } else { 0 });
    parse_period_start(text)?.checked_add(rest_of_day).map_err(|error| error.to_string())
}
