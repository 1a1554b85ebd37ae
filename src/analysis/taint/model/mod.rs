//! The data that drives the analysis: each rule's sources and sinks, and each language's libraries.

mod characters;
mod library;
mod names;
mod rule_table;
mod spec;
mod text_pattern;

pub use self::characters::CharacterSet;
pub use self::library::{Category, Library, Operation};
pub use self::names::{NamePatterns, QualifiedName};
pub use self::rule_table::{Candidate, MAX_RULES, RuleMask, RuleTable, SiteRole};
pub use self::spec::{Action, Context, FlowSpec, GuardEdge, Origin, Site};
pub use self::text_pattern::TextPattern;
