//! Findings and verdicts: their types, their schema, and the parsers for each report format.

mod advisory;
mod cwe;
mod error;
mod finding;
mod import;
mod json;
mod lines;
mod normalize;
mod paths;
mod read;
mod review;
mod scanner;
mod schema;
mod scope;

pub use cwe::parse_cwe_number;
pub use error::InvalidVerdict;
pub use finding::{CREDENTIAL_CWE, Finding, RelatedLocation, Reproduction, Severity, Side};
pub use json::parse_json;
pub use lines::LineRange;
pub use read::{parse_verdicts, read_finding};
pub use review::{
    Coverage, DEFAULT_CONFIDENCE, Decision, EngineId, EngineKind, Mandate, RunStamp, SkippedFile, Usage, Verdict,
};
pub use scanner::Scanner;
pub use schema::{build_schema, validate_verdict};
pub use scope::{FileScope, get_extension};
