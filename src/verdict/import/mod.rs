//! Converts other tools' reports to verdicts.

pub mod agent;
mod classify;
mod fields;
pub mod rdjson;
mod redact;
pub mod sarif;
pub mod secrets;
mod severity;
