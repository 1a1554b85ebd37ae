//! Tribunal as its users call it: the real binary, on real git repositories and local servers.

mod auditing;
mod checks;
#[macro_use]
mod forges;
mod consensus;
mod dynamic;
mod fuzzing;
mod models;
mod project;
mod review_loop;
mod scorecard;
mod support;
mod surfaces;
