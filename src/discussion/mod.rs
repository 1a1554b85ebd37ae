//! The comments on a pull request as data: markers, tracked findings, replies, and their authors' permissions.
//!
//! This layer only reads from the forge. A marker is trusted only together with its comment's author.

mod activity;
mod builder;
mod collect;
mod history;
pub mod line_mapper;
pub mod marker;
mod permissions;
mod precedents;
mod record;
pub mod replay;
mod replies;
pub mod reply_parser;
mod reverts;
pub mod review_markers;
mod roles;
mod tracked;

pub use activity::{Activity, FindingScope};
pub use builder::{Discussion, find_engine};
pub use history::update_history;
pub use line_mapper::LineMapper;
pub use permissions::{Accounts, DenialReason, Permissions};
pub use precedents::find_precedents;
pub use record::{GateOverride, GateRecord, OverrideKind, RecordedWaiver, compress_json, select_current_summary};
pub use reverts::find_reverted_fix;
pub use roles::RoleResolver;
pub use tracked::{Origin, Reply, TrackedFinding, UnansweredFinding};
