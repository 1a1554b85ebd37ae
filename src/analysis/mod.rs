//! What the code means. This layer knows no rule, persona or finding.

pub mod document;
pub mod index;
pub mod ir;
pub mod language;
pub mod routes;
pub mod syntax;
pub mod taint;
pub mod template;
