//! Assigns reviewers to a change and runs them in dependency order.

mod assignment;
mod file_coverage;
mod planner;
mod review_output;
mod runner;
mod schedule;
mod shard;
mod triage;

pub use assignment::Assignment;
pub use planner::{ReviewPlan, plan_reviewers};
pub use runner::{ProgressListener, run_reviewers};
pub use shard::Shard;
pub use triage::{Triage, describe_reserved_files, find_unsupported_reason, is_reserved, triage_file};
