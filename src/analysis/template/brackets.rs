//! Finds positions in code that are outside its strings, comments and brackets.

/// Returns the offset after the string or comment that starts at `offset`, or `None` if none starts there.
///
/// One that is never closed ends with `code`.
pub fn skip_literal(code: &str, offset: usize, line_comment: Option<&str>) -> Option<usize> {
    let rest = &code.as_bytes()[offset..];
    let find_end = |closer: &str, kept_length: usize| {
        memchr::memmem::find(&rest[1..], closer.as_bytes()).map_or(code.len(), |index| offset + 1 + index + kept_length)
    };
    match rest {
        [quote @ (b'"' | b'\'' | b'`'), ..] => {
            let mut length = 1;
            while let Some(byte) = rest.get(length).filter(|byte| *byte != quote) {
                // An apostrophe in prose opens no string.
                if (*byte, *quote) == (b'\n', b'\'') {
                    return None;
                }
                length += if *byte == b'\\' { 2 } else { 1 };
            }
            Some(code.len().min(offset + length + 1))
        }
        [b'/', b'*', ..] if line_comment == Some("//") => Some(find_end("*/", 2)),
        _ => line_comment.filter(|marker| rest.starts_with(marker.as_bytes())).map(|_| find_end("\n", 0)),
    }
}

/// Returns the offset of the first `closer` from `offset` that is not nested. A line break after a comma is nested.
pub fn find_closer(code: &str, mut offset: usize, closer: &str, line_comment: Option<&str>) -> Option<usize> {
    let bytes = code.as_bytes();
    let mut depth = 0_usize;
    let mut is_continued = false;
    while offset < bytes.len() {
        if depth == 0 && bytes[offset..].starts_with(closer.as_bytes()) && !is_continued {
            return Some(offset);
        }
        match bytes[offset] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_continued = closer == "\n" && (bytes[offset] == b',' || is_continued && bytes[offset].is_ascii_whitespace());
        offset = skip_literal(code, offset, line_comment).unwrap_or(offset + 1);
    }
    (closer == "\n" && depth == 0).then_some(offset)
}

/// Returns the end of the chain of members, calls and subscripts that starts at `offset`.
pub fn find_chain_end(code: &str, mut offset: usize) -> Option<usize> {
    let is_name_start = |text: &str| text.starts_with(|character: char| character.is_alphabetic() || character == '_');
    let mut expects_name = true;
    loop {
        let rest = &code[offset..];
        let separator = [".", "?.", "!."].into_iter().find(|dot| rest.strip_prefix(dot).is_some_and(is_name_start));
        if expects_name && is_name_start(rest) {
            expects_name = rest.starts_with("await ");
            let name_length = rest.find(|character: char| !character.is_alphanumeric() && character != '_');
            offset += name_length.unwrap_or(rest.len()) + usize::from(expects_name);
        } else if expects_name {
            return Some(offset);
        } else if let Some(separator) = separator {
            (offset, expects_name) = (offset + separator.len(), true);
        } else if rest.starts_with(['(', '[']) {
            offset = find_closer(code, offset + 1, if rest.starts_with('(') { ")" } else { "]" }, None)? + 1;
        } else {
            return Some(offset);
        }
    }
}

/// Returns `code` without a comment on its last line, which would hide the code that follows on that line.
pub fn strip_last_comment<'c>(code: &'c str, line_comment: Option<&str>) -> &'c str {
    let Some(marker) = line_comment.filter(|marker| code.contains(marker)) else { return code };
    let mut offset = 0;
    while offset < code.len() {
        let end = skip_literal(code, offset, line_comment).unwrap_or(offset + 1);
        if end == code.len() && code.as_bytes()[offset..].starts_with(marker.as_bytes()) {
            return &code[..offset];
        }
        offset = end;
    }
    code
}
