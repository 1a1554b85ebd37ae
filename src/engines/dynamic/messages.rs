//! Formats test names and failure reasons for findings, concerns and notices.

use super::compare::TestFailure;
use super::excerpt;
use crate::change::Change;
use crate::text;

const MAX_LISTED_NAMES: usize = 3;
const MAX_NAME_LENGTH: usize = 160;

/// Returns `name` as a masked and truncated code span.
pub fn quote_name(name: &str) -> String {
    format!("`{}`", text::truncate_text(&text::mask_secrets(name), MAX_NAME_LENGTH).replace('`', "'"))
}

/// Joins the first `MAX_LISTED_NAMES` of `names`, and counts the rest.
pub fn join_names(names: impl IntoIterator<Item = String>) -> String {
    text::format_truncated_list(&Vec::from_iter(names), MAX_LISTED_NAMES)
}

pub fn format_test_names(failures: &[TestFailure]) -> String {
    let format_name = |failure: &TestFailure| match failure.test {
        Some((name, _)) => quote_name(name),
        None => "the test command".into(),
    };
    join_names(failures.iter().map(format_name))
}

/// Returns the form of `verb`, such as `fail` or `fails`, that agrees with the number of `subjects`.
pub fn conjugate_verb(subjects: &[TestFailure], verb: &str) -> String {
    if subjects.len() != 1 {
        verb.into()
    } else if verb.ends_with('s') {
        format!("{verb}es")
    } else {
        format!("{verb}s")
    }
}

/// Returns a sentence that says that `failures` fail in `circumstance`, with the reason for the first of them.
pub fn describe_failures(change: &Change, failures: &[TestFailure], circumstance: &str) -> String {
    let names = format_test_names(failures);
    let verb = conjugate_verb(failures, "fail");
    let reason = format_reason(change, failures[0].get_output());
    format!("{names} {verb} {circumstance}{reason}")
}

/// Returns a colon and the error message in `output`, or an empty string when `output` is blank.
pub fn format_reason(change: &Change, output: &str) -> String {
    excerpt::extract_reason(change, output).map(|reason| format!(": `{reason}`")).unwrap_or_default()
}
