//! Bounded views of the text around an offset. The bounds keep a scan linear on minified or hostile input.

const MAX_LINE_BYTES: usize = 2000;
const MAX_PREFIX_BYTES: usize = 200;

/// Returns at most `max_bytes` of the text that ends at `offset`.
pub fn get_preceding(text: &str, offset: usize, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(offset.saturating_sub(max_bytes))..offset]
}

/// Returns at most `max_bytes` of the text that starts at `offset`.
pub fn get_following(text: &str, offset: usize, max_bytes: usize) -> &str {
    &text[offset..text.floor_char_boundary(offset + max_bytes)]
}

/// Returns the part of the line before `offset`.
pub fn get_line_prefix(text: &str, offset: usize) -> &str {
    let preceding = get_preceding(text, offset, MAX_PREFIX_BYTES);
    preceding.rsplit_once('\n').map_or(preceding, |(_, prefix)| prefix)
}

/// Returns the part of the line from `offset`, without the line terminator.
pub fn get_line_suffix(text: &str, offset: usize) -> &str {
    let following = get_following(text, offset, MAX_LINE_BYTES);
    following.lines().next().unwrap_or(following)
}

pub fn measure_indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// Returns the nearest earlier line that is indented less than the line at `offset`, within `max_bytes` of it.
pub fn find_parent_line(text: &str, offset: usize, max_bytes: usize) -> Option<&str> {
    let mut lines = get_preceding(text, offset, max_bytes).rsplit('\n');
    let indent = measure_indent(lines.next()?);
    lines.take_while(|_| indent > 0).find(|line| !line.trim().is_empty() && measure_indent(line) < indent)
}

/// Returns the contents of the single-line string literal that `text` starts with.
pub fn read_literal(text: &str) -> Option<&str> {
    let quote = text.bytes().next().filter(|byte| b"\"'`".contains(byte))?;
    read_until_quote(&text[1..], quote)
}

/// Returns `text` up to the `quote` that closes it, skipping escaped (`\"`) and doubled (`''`) quotes.
pub fn read_until_quote(text: &str, quote: u8) -> Option<&str> {
    let bytes = get_following(text, 0, MAX_LINE_BYTES).as_bytes();
    let mut index = 0;
    loop {
        match *bytes.get(index)? {
            b'\n' => return None,
            b'\'' if quote == b'\'' && index > 0 && bytes.get(index + 1) == Some(&quote) => index += 2,
            byte if byte == quote => return Some(&text[..index]),
            b'\\' => index += 2,
            _ => index += 1,
        }
    }
}

/// True if `word` equals an item of the space-separated `list`, ignoring ASCII case.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item.eq_ignore_ascii_case(word))
}
