//! The commands' logic, from inputs to results. `cli` parses arguments and prints.

pub mod audit;

pub mod review_loop;

pub mod setup;
