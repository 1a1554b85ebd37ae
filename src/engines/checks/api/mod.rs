//! Finds breaking changes to source-level APIs, OpenAPI and protobuf contracts, and database schemas.

mod code;
mod migrations;
mod openapi;
mod protobuf;

use super::CheckOutput;
use super::diagnostic::filter_by_task_files;
use crate::engines::task::ReviewTask;

pub fn find_breaking_changes(task: &ReviewTask) -> CheckOutput {
    let mut output = CheckOutput::default();
    code::check_symbols(task, &mut output);
    output.append(openapi::find_breaking_changes(task));
    output.diagnostics.extend(filter_by_task_files(task, protobuf::find_breaking_changes(&task.context.change)));
    output.diagnostics.extend(migrations::find_unsafe_steps(task));
    output
}
