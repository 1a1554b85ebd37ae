//! Data flow, secrets, performance and rule files.

mod cases;
mod data_flow;
mod intermediate_forms;
mod masking;
mod novelty;
mod rules;
mod secrets;
mod security;
mod suppressions;
