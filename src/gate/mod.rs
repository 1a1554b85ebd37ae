//! Publishes rulings, and decides whether a pull request may merge.
//!
//! The forge is the only storage. Each run is `fetch_snapshot` (I/O), `evaluate_gate` (pure), `plan_writes` (pure)
//! and `apply_writes` (I/O).

pub mod anchor;
mod apply;
mod approvals;
mod binding;
mod carry;
mod context;
mod evaluate;
pub mod inline;
mod issue_mapper;
mod labels;
mod overrides;
mod plan;
mod policy;
#[cfg(test)]
mod properties;
mod publish;
mod reconcile;
mod shared_status;
mod snapshot;
mod state;
mod summary;
mod threads;
mod truncate;
mod votes;
mod waiver;
mod waiver_command;
mod write;

pub use binding::{Error, bind_ruling};
pub use context::Gate;
pub use policy::PolicyOptions;
pub use publish::{PublishResult, announce_audit, fetch_report, publish_gate, release_shared_status};
pub use state::{GateReport, GateState};
pub use threads::find_duplicate_threads;
