//! Runs a persona as an external program that reads the change from files and prints a verdict or SARIF.

mod input_files;
mod output;
mod process;
mod read_monitor;

use crate::engines::task::{Review, ReviewTask};

/// Runs the command of the persona in `task`. Any error becomes a failed review.
pub async fn run_review(task: &ReviewTask) -> Review {
    match process::run_command(task).await {
        Ok(command_output) => output::parse_review(task, &command_output).unwrap_or_else(Review::from_failure),
        Err(error) => Review::from_failure(format!("{error}. {}", error.get_hint())),
    }
}
