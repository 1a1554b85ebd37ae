//! The pipeline from a change to a ruling.

mod coverage;
mod directory_ruling;
mod masking;
mod pipeline;
mod verification;

pub use directory_ruling::{RulingOptions, ScoredRuling, compute_directory_ruling};
pub use masking::mask_external_text;
pub use pipeline::{Audit, AuditRequest};
pub use verification::compute_verified_ruling;
