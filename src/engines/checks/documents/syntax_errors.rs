//! Reports the configuration files and scripts that parsed on base and do not parse on head.

use rayon::prelude::*;

use crate::analysis::document::find_new_syntax_error;
use crate::change::FileChange;
use crate::engines::checks::{CheckOutput, Diagnostic};
use crate::engines::task::ReviewTask;
use crate::text;
use crate::verdict::{LineRange, Side};

const RULE_ID: &str = "broken-config";
const MAX_MESSAGE_CHARACTERS: usize = 160;

pub fn find_broken_files(task: &ReviewTask) -> CheckOutput {
    let diagnostics = task.files.par_iter().filter_map(|file| build_diagnostic(task, file));
    CheckOutput::from_diagnostics(diagnostics.collect())
}

fn build_diagnostic(task: &ReviewTask, file: &FileChange) -> Option<Diagnostic> {
    let change = &task.context.change;
    let error = super::is_deployed(change, Side::Head, &file.path).then(|| find_new_syntax_error(change, file))??;
    let head_text = file.get_text(Side::Head)?;
    // `merge-conflict-marker` reports this cause.
    if head_text.lines().any(|line| line.starts_with("<<<<<<< ")) {
        return None;
    }
    let line = error.lines.start.min(head_text.lines().count() as u32).max(1);
    let cause = text::truncate_text(error.message.trim_end_matches('.'), MAX_MESSAGE_CHARACTERS);
    let message = format!("The file parsed before this change and no longer does: {cause}.");
    Some(Diagnostic::new(RULE_ID, &file.path, Side::Head, LineRange::from_line(line), message))
}
