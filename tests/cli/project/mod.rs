//! Tests of the repository itself: module layering, generated files and documentation.

mod generated;
mod layers;
mod manual;
