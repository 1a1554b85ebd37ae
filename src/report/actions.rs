//! GitHub Actions output: annotations, the step summary and step outputs. None of them needs a token.

use std::io::Write;
use std::path::PathBuf;

use super::{messages, summary, trace};
use crate::error::FileError;
use crate::record::{Disposition, Issue, Ruling};
use crate::text;
use crate::verdict::Decision;

const MAX_STEP_SUMMARY_LENGTH: usize = 900_000;
/// GitHub displays at most this many annotations per job.
const MAX_ANNOTATIONS: usize = 50;

/// Renders one workflow command per issue, followed by one for the verdict.
pub fn render_annotations(ruling: &Ruling) -> String {
    let level = match ruling.get_verdict() {
        Decision::RequestChanges => "error",
        Decision::NeedsHumanElevation => "warning",
        Decision::Approve => "notice",
    };
    let title = escape_property(&format!("Tribunal: {}", messages::get_headline(ruling.get_verdict()).to_lowercase()));
    let verdict_annotation =
        format!("::{level} title={title}::{}\n", escape_message(&ruling.list_reasons().join("\n")));

    let issue_annotations =
        messages::iter_visible_issues(ruling).take(MAX_ANNOTATIONS - 1).map(render_issue_annotation);
    issue_annotations.chain([verdict_annotation]).collect()
}

/// Appends to the files named by `GITHUB_STEP_SUMMARY` and `GITHUB_OUTPUT`, if those variables are set.
pub fn write_step_files(ruling: &Ruling) -> Result<(), FileError> {
    append_to_step_file("GITHUB_STEP_SUMMARY", || summary::render_summary(ruling, MAX_STEP_SUMMARY_LENGTH))?;
    append_to_step_file("GITHUB_OUTPUT", || render_step_outputs(ruling))
}

fn render_step_outputs(ruling: &Ruling) -> String {
    let count_issues = |disposition| ruling.issues.iter().filter(|issue| issue.disposition == disposition).count();
    let verdict = serde_json::json!(ruling.get_verdict());
    let verdict = verdict.as_str().unwrap_or_default();
    let blocking_count = count_issues(Disposition::Block);
    let elevated_count = count_issues(Disposition::Elevate);
    format!("verdict={verdict}\nblocking={blocking_count}\nelevated={elevated_count}\n")
}

fn append_to_step_file(variable: &str, render_content: impl FnOnce() -> String) -> Result<(), FileError> {
    let Some(path) = std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from) else {
        return Ok(());
    };
    let file = std::fs::File::options().append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(render_content().as_bytes())).map_err(FileError::wrap_io("write", &path))
}

fn render_issue_annotation(issue: &Issue) -> String {
    let level = match issue.disposition {
        Disposition::Block => "error",
        Disposition::Elevate => "warning",
        Disposition::Note | Disposition::Quiet => "notice",
    };
    let file = issue.file_path.as_ref().map(|path| format!("file={},", escape_property(path))).unwrap_or_default();
    let lines = messages::get_head_lines(issue).map(|(start, end)| format!("line={start},endLine={end},"));
    let title = escape_property(messages::get_rule_name(issue));
    let trace = trace::render_text_trace(issue).map(|trace| format!("\n{trace}")).unwrap_or_default();
    let message = escape_message(&format!("{}{trace}", issue.description));
    format!("::{level} {file}{}title={title}::{message}\n", lines.unwrap_or_default())
}

fn escape_message(message: &str) -> String {
    text::escape_terminal(message).replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(value: &str) -> String {
    escape_message(value).replace(':', "%3A").replace(',', "%2C")
}
