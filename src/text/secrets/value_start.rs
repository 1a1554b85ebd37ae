//! Parses the operator and the opening quote between a name and its value.

use super::context::is_listed;
use super::{find_run_end, is_word_byte};

pub const MAX_NAME_BYTES: usize = 80;
/// Calls that convert a string literal to another type.
pub const CONVERSION_CALLS: &[&str] = &["[]byte(", "String::from(", "Buffer.from(", "SecretStr(", "Some("];
const EXPANSION_SOURCES: &str =
    "env localEnv sys self opt param input config file aws cf s3 sls ssm sm secretsmanager secret secrets vault";
const DEFAULT_KEYWORDS: &[&str] = &["default=", "default = ", "default: ", "Field(default="];

/// The offset at which a value starts, and the byte that terminates it if it is delimited.
#[derive(Clone, Copy)]
pub struct ValueStart {
    pub offset: usize,
    pub quote: Option<u8>,
}

/// Parses the operator after the name that ends at `name_end`, such as `"] = b"`, and returns the start of the value.
pub fn parse_assignment(text: &str, name_end: usize) -> Option<ValueStart> {
    let skip_spaces = |offset| find_run_end(text, offset, MAX_NAME_BYTES, |byte| matches!(byte, b' ' | b'\t'));
    let mut offset = skip_spaces(find_run_end(text, name_end, 3, |byte| b"\\\"']".contains(&byte)));
    let type_annotations = [": string", ": str", ": String", ": &str", ": &'static str", "string"];
    offset = type_annotations
        .iter()
        .find(|annotation| text[offset..].starts_with(**annotation))
        .map_or(offset, |annotation| skip_spaces(offset + annotation.len()));

    let operators = ["===", "==", "=>", ":=", "||", "??", "=", ":", "(", ","];
    let operator = operators.iter().find(|operator| text[offset..].starts_with(**operator))?;
    // A formatter puts a long string on a line of its own.
    let wrapped_offset =
        find_run_end(text, offset + operator.len(), MAX_NAME_BYTES, |byte| byte.is_ascii_whitespace() || byte == b'(');
    offset = skip_spaces(offset + operator.len());
    let mut prefixes = CONVERSION_CALLS.iter().chain(DEFAULT_KEYWORDS);
    let prefix = prefixes.find(|prefix| text[offset..].starts_with(**prefix));
    if let Some(start) = prefix.and_then(|prefix| parse_opening_quote(text, offset + prefix.len())) {
        return Some(start);
    }
    let is_wrapped = offset <= wrapped_offset && *operator == "=" && text[offset..wrapped_offset].contains('\n');
    let unquoted = matches!(*operator, "=" | ":").then_some(ValueStart { offset, quote: None });
    parse_opening_quote(text, if is_wrapped { wrapped_offset } else { offset }).or(unquoted)
}

pub fn parse_opening_quote(text: &str, offset: usize) -> Option<ValueStart> {
    let (length, quote) = match &text.as_bytes()[offset..] {
        [quote @ (b'"' | b'\'' | b'`'), ..] => (1, *quote),
        [b'\\', b'"', ..] => (2, b'\\'),
        [b'b' | b'r' | b'u' | b'N' | b'@', quote @ (b'"' | b'\''), ..] => (2, *quote),
        _ => return None,
    };
    Some(ValueStart { offset: offset + length, quote: Some(quote) })
}

/// Locates `default` in the `${NAME:-default}` or `${NAME:default}` at `offset`, or in the innermost of nested ones.
pub fn parse_expansion_default(text: &str, mut offset: usize) -> Option<ValueStart> {
    const MAX_DEPTH: usize = 4;
    for _ in 0..MAX_DEPTH {
        let name_start = text[offset..].starts_with("${").then_some(offset + 2)?;
        let name_end = find_run_end(text, name_start, MAX_NAME_BYTES, |byte| is_word_byte(byte) || byte == b'.');
        let name = &text[name_start..name_end];
        let operator = [":-", ":=", "=", ":"].into_iter().find(|operator| text[name_end..].starts_with(operator))?;
        offset = name_end + operator.len();
        // `${env:NAME}` and `${ssm:path}` name a source, and `${NAME:?message}` has no default.
        let is_source = is_listed(EXPANSION_SOURCES, name);
        if operator == ":" && (is_source || text[offset..].starts_with(['?', '+'])) {
            return None;
        }
        if !text[offset..].starts_with("${") {
            return parse_opening_quote(text, offset).or(Some(ValueStart { offset, quote: Some(b'}') }));
        }
    }
    None
}
