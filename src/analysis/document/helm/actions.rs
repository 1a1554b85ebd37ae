//! Splits a Go template into text and actions.

use crate::analysis::document::SyntaxError;

/// The actions that an `end` closes.
pub const BLOCK_KEYWORDS: &[&str] = &["if", "with", "range", "define", "block"];

/// The text in front of an action, and the action.
pub struct Segment<'t> {
    pub text: &'t str,
    /// The action with its delimiters. Empty in the last segment.
    pub action: &'t str,
}

impl<'t> Segment<'t> {
    /// Returns the action without delimiters and trim markers.
    pub fn get_code(&self) -> &'t str {
        let code = self.action.get(2..self.action.len().saturating_sub(2)).unwrap_or_default();
        code.trim_matches('-').trim()
    }
}

/// Splits `code` into its leading letters and the remainder.
pub fn split_keyword(code: &str) -> (&str, &str) {
    let (keyword, rest) = code.split_at(code.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(code.len()));
    (keyword, rest.trim())
}

/// An action that is never closed remains in the text of the last segment.
pub fn split_segments(template: &str) -> Vec<Segment<'_>> {
    let mut segments = Vec::new();
    let mut rest = template;
    while let Some(start) = rest.find("{{")
        && let Some(length) = measure_action(&rest[start..])
    {
        segments.push(Segment { text: &rest[..start], action: &rest[start..start + length] });
        rest = &rest[start + length..];
    }
    segments.push(Segment { text: rest, action: "" });
    segments
}

/// Returns the byte length of the action at the start of `text`. A string or comment may contain `}}`.
fn measure_action(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut offset = 2;
    loop {
        match bytes.get(offset..)? {
            [b'}', b'}', ..] => return Some(offset + 2),
            [b'/', b'*', ..] => offset += text[offset..].find("*/")?,
            [b'`', ..] => offset += 1 + text[offset + 1..].find('`')?,
            [quote @ (b'"' | b'\''), ..] => {
                offset += 1;
                while bytes.get(offset)? != quote {
                    offset += if bytes[offset] == b'\\' { 2 } else { 1 };
                }
            }
            _ => {}
        }
        offset += 1;
    }
}

/// Checks that every action is closed, and that every block has one `end`.
pub fn validate_actions(template: &str) -> Result<(), SyntaxError> {
    let count_lines = |text: &str| text.matches('\n').count() as u32;
    let mut open_blocks = Vec::new();
    let mut line = 1;
    for segment in split_segments(template) {
        if let Some((text, _)) = segment.text.split_once("{{") {
            return Err(SyntaxError::new(line + count_lines(text), "`{{` has no `}}`"));
        }
        line += count_lines(segment.text);
        match split_keyword(segment.get_code()).0 {
            keyword if BLOCK_KEYWORDS.contains(&keyword) => open_blocks.push((keyword, line)),
            "end" if open_blocks.pop().is_none() => return Err(SyntaxError::new(line, "`end` has no opening action")),
            _ => {}
        }
        line += count_lines(segment.action);
    }
    open_blocks.pop().map_or(Ok(()), |(keyword, line)| Err(SyntaxError::new(line, format!("`{keyword}` has no `end`"))))
}
