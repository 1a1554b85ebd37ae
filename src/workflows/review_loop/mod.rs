//! The review loop: personal reviews, responses to findings, the judge, and the ledger sync.
//!
//! Each workflow reads a pull request as a [`Discussion`](crate::discussion::Discussion), and posts comments whose
//! markers the next run parses.

pub mod decisions;
mod error;
pub mod judge;
mod prompt;
pub mod respond;
pub mod review;
pub mod sync;
pub mod watch;

pub use error::Error;

use crate::gate::Gate;
use crate::text::format_code_span;

/// A comment is limited to 65,536 characters. A list of this size fits beside the largest marker.
const MAX_LIST_BYTES: usize = 20_000;

/// Returns the ledger's name for the selected pull request: `owner/name#12`.
pub fn format_change_name(gate: &Gate) -> String {
    format!("{}#{}", gate.forge().location().repository.to_lowercase(), gate.pull().number)
}

/// Fails if the forge has no token. Call it before paying for a result that could not be published.
pub fn require_token(gate: &Gate) -> Result<(), Error> {
    let location = gate.forge().location();
    if location.has_token() { Ok(()) } else { Err(Error::NoToken { hint: location.format_token_hint() }) }
}

/// Joins the `lines` that fit in `MAX_LIST_BYTES`, followed by the count of omitted lines.
fn join_truncated_list(lines: &[String]) -> String {
    let mut byte_count = 0;
    let is_within_limit = |line: &&String| {
        byte_count += line.len() + 1;
        byte_count <= MAX_LIST_BYTES
    };
    let mut included: Vec<String> = lines.iter().take_while(is_within_limit).cloned().collect();

    let omitted_count = lines.len() - included.len();
    if omitted_count > 0 {
        included.push(format!("- and {omitted_count} more"));
    }
    included.join("\n")
}

/// Returns " at " and `location` as a Markdown code span, or an empty string for `None`.
fn format_location_suffix(location: Option<&str>) -> String {
    location.map(|location| format!(" at {}", format_code_span(location))).unwrap_or_default()
}
