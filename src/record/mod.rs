//! Tribunal's own data types: the run manifest, evidence, rulings, ledger entries and the calibration.

mod calibration;
mod consensus_input;
mod event;
mod evidence;
mod issue;
mod manifest;
mod outcome;
mod ruling;
mod timestamp;

pub use calibration::{Calibration, Correlation, Probability, Thresholds, TrackRecord, Weights};
pub use consensus_input::{ConsensusInput, InvalidVerdictFile, VerdictFile};
pub use event::{ChangeEvent, MissedDefect, Override, RulingSummary};
pub use evidence::{Evidence, Fact};
pub use issue::{Disposition, Issue, Vote, Waiver};
pub use manifest::{Binding, Reviewer, RunManifest, SkippedPersona};
pub use outcome::{Decider, LedgerRow, Outcome, OutcomeLabel};
pub use ruling::{ReviewerReport, ReviewerState, Ruling};
pub use timestamp::parse_timestamp;
