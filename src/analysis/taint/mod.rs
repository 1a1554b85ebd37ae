//! Taint analysis across functions and files.
//!
//! `model` holds what to look for, `domain` the abstract values, and `solver` computes function summaries from them.
//! `search` chooses the functions to start from, and compares the two sides of a change.

mod domain;
mod flows;
mod format;
mod model;
mod search;
mod solver;

pub use self::domain::{Certainty, ClassRef, FileRef, FunctionRef, HopKind};
pub use self::flows::{Cutoff, Flow, SourceLocation};
pub use self::format::format_summaries;
pub use self::model::{
    Category, FlowSpec, GuardEdge, Library, MAX_RULES, NamePatterns, Origin, QualifiedName, Site, TextPattern,
};
pub use self::search::{Search, SearchResult};
pub use self::solver::{Receiver, TypeResolver};
