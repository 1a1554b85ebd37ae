//! Tribunal, the pull-request review gate.
//!
//! Personas review a [`change::Change`] and each writes a [`verdict::Verdict`]. [`consensus::rule`]
//! weighs their findings into a [`record::Ruling`], which blocks, requests human review or approves.
//!
//! The modules are layers: each imports only from the groups above it, and a test keeps it so.

// Plain data.
pub mod error;
pub mod paths;

pub mod text;

pub mod verdict;

pub mod record;

// Inputs and plumbing.
pub mod change;

pub mod config;

pub mod analysis;
pub use analysis::syntax;

pub mod http;
pub mod sandbox;
pub mod store;

// The core.
pub mod consensus;

// The ways to run a persona: built-in checks, models, commands and tests.
pub mod engines;

// Services.
pub mod scheduler;

pub mod verification;

pub mod ledger;

pub mod report;

pub mod forge;

// A pull request's comments, and the decision whether it may merge.
pub mod discussion;

pub mod gate;

pub mod workflows;

pub mod cli;
