//! Extracts masked excerpts from the output of a test run.

use super::results::pattern;
use crate::change::Change;
use crate::text;

const MAX_LINES: usize = 30;
const MAX_LINE_LENGTH: usize = 240;
const MAX_REASON_LENGTH: usize = 160;
/// This much output is masked before an excerpt is taken from it, so that truncation does not split a secret.
const MAX_MASKED_BYTES: usize = 1 << 16;

/// Returns the last `MAX_LINES` lines of `output`, where runners report their failures.
pub fn extract_tail(change: &Change, output: &str) -> String {
    let masked_output = mask_trailing_bytes(change, output);
    let lines: Vec<_> = masked_output.trim_end().lines().collect();
    let last_lines = &lines[lines.len().saturating_sub(MAX_LINES)..];
    let truncated_lines: Vec<_> = last_lines.iter().map(|line| text::truncate_text(line, MAX_LINE_LENGTH)).collect();
    truncated_lines.join("\n").trim_start_matches('\n').to_owned()
}

/// Returns the most specific error message in `output`, or else its last line that has a letter or a digit.
pub fn extract_reason(change: &Change, output: &str) -> Option<String> {
    let masked_output = mask_trailing_bytes(change, output);
    let mut lines = masked_output.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric));
    let error_patterns = [
        pattern!(r"^E +(\S.*)"),
        pattern!(r"^(?:# )?((?:[\w.]*(?:Error|Exception)\b[^:]*|error(?:\[\w+\])?|panic|fatal error): [^|]{3}.*)"),
        pattern!(
            r"^(assertion .*|Failed asserting .*|expect\(.*|\S+\.go:\d+:.*|Cannot find .*|.*: (?:command )?not found)"
        ),
    ];
    let is_cargo_summary =
        |line: &str| line.starts_with("error: test failed") || line.starts_with("error: could not compile");

    let error_message = error_patterns.iter().find_map(|regex| {
        lines
            .clone()
            .filter(|line| !is_cargo_summary(line))
            .find_map(|line| Some(regex.captures(line)?.get(1)?.as_str()))
    });
    let message = error_message.or_else(|| lines.next_back())?;
    Some(text::truncate_text(message.trim_end_matches(':'), MAX_REASON_LENGTH).replace('`', "'"))
}

/// Returns the complete lines in the last `MAX_MASKED_BYTES` of `output`, with secrets masked.
pub fn mask_trailing_bytes(change: &Change, output: &str) -> String {
    let offset = output.ceil_char_boundary(output.len().saturating_sub(MAX_MASKED_BYTES));
    let complete_lines =
        if offset == 0 { output } else { output[offset..].split_once('\n').map_or("", |(_, rest)| rest) };
    change.mask(complete_lines)
}
