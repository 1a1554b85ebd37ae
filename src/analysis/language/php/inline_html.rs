//! Masks the HTML around PHP tags, because the grammar parses code only.
//!
//! `?>` becomes `;`, each run of HTML becomes a statement that is one string, and `<?=` becomes the `@` operator.

use memchr::memmem;

/// What can follow `<?` in an opening tag. `<?xml` is text.
const TAG_SUFFIXES: &[&str] = &["php", "=", " ", "\t", "\r", "\n", "$", "}", "/", "echo", "if", "else", "end", "for"];
const HALT_KEYWORD: &[u8] = b"__halt_compiler();";

/// Returns text of the same length as `source` that has the same code at the same offsets, and no HTML.
pub fn mask_inline_html(source: &str) -> String {
    let source_bytes = source.as_bytes();
    let mut masked = source_bytes.to_vec();
    let mut offset = 0;
    while let Some(tag_start) = find_opening_tag(source_bytes, offset) {
        mask_text(&mut masked[offset..tag_start + "<?".len()]);
        offset = tag_start + "<?".len();

        let is_echo = source_bytes[offset] == b'=';
        if is_echo {
            masked[offset] = b'@';
        } else if starts_with_word(&source_bytes[offset..], b"php") {
            masked[offset..offset + "php".len()].fill(b' ');
        }
        offset = scan_code(&mut masked, offset, is_echo);
        if source_bytes[..offset].ends_with(HALT_KEYWORD) {
            break;
        }
    }
    mask_text(&mut masked[offset..]);
    String::from_utf8_lossy(&masked).into_owned()
}

/// Returns the offset of the first opening tag in `source` at or after `start`.
pub fn find_opening_tag(source: &[u8], start: usize) -> Option<usize> {
    let mut offsets = memmem::find_iter(&source[start..], "<?").map(|offset| start + offset);
    offsets.find(|offset| TAG_SUFFIXES.iter().any(|suffix| starts_with_word(&source[offset + 2..], suffix.as_bytes())))
}

fn starts_with_word(bytes: &[u8], word: &[u8]) -> bool {
    bytes.get(..word.len()).is_some_and(|prefix| prefix.eq_ignore_ascii_case(word))
}

/// Turns `text` into a string statement. Its delimiters replace ASCII bytes, so that no node splits a character.
fn mask_text(text: &mut [u8]) {
    let mut visible_offsets = (0..text.len()).filter(|offset| text[*offset].is_ascii_graphic());
    let delimiter_offsets = (visible_offsets.next(), visible_offsets.next_back(), visible_offsets.next_back());

    text.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    if let (Some(opening), Some(terminator), Some(closing)) = delimiter_offsets {
        (text[opening], text[closing], text[terminator]) = (b'\'', b'\'', b';');
    }
}

/// Scans the code from `offset`, masks its closing tag, and returns the offset at which the code ends.
fn scan_code(code: &mut [u8], mut offset: usize, mut is_echo: bool) -> usize {
    let mut last_token_byte = b';';
    let mut depth = 0;
    while let Some(&byte) = code.get(offset) {
        let length = match &code[offset..] {
            [b'?', b'>', ..] => {
                // No statement is allowed between `switch (…):` and its first case.
                code[offset] = if b":{;".contains(&last_token_byte) { b' ' } else { b';' };
                code[offset + 1] = b' ';
                return offset + "?>".len();
            }
            [b'/', b'*', rest @ ..] => {
                offset += memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2) + 2;
                continue;
            }
            rest @ ([b'/', b'/', ..] | [b'#', ..]) if !rest.starts_with(b"#[") => {
                offset = skip_line_comment(code, offset);
                continue;
            }
            rest @ [b'_', ..] if rest.starts_with(HALT_KEYWORD) => return offset + HALT_KEYWORD.len(),
            rest @ [b'\'' | b'"' | b'`', ..] => measure_string(rest),
            [b'<', b'<', b'<', rest @ ..] => measure_heredoc(rest) + "<<<".len(),
            _ => 1,
        };

        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b',' if is_echo && depth == 0 => code[offset] = b'.',
            b';' => is_echo = false,
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            last_token_byte = byte;
        }
        offset += length;
    }
    code.len()
}

/// Returns the end of the comment at `start`. A comment that a closing tag ends is blanked.
fn skip_line_comment(code: &mut [u8], start: usize) -> usize {
    let is_end = |offset: &usize| b"\r\n".contains(&code[*offset]) || code[*offset..].starts_with(b"?>");
    let end = (start..code.len()).find(is_end).unwrap_or(code.len());
    if code.get(end) == Some(&b'?') {
        code[start..end].fill(b' ');
    }
    end
}

/// Returns the length of the string literal at the start of `code`. An interpolation may contain quotes.
fn measure_string(code: &[u8]) -> usize {
    let mut offset = 1;
    let mut is_in_interpolation = false;
    while offset < code.len() {
        match &code[offset..] {
            [b'\\', ..] => offset += 1,
            [b'{', b'$', ..] if code[0] != b'\'' => is_in_interpolation = true,
            [b'}', ..] => is_in_interpolation = false,
            [byte, ..] if *byte == code[0] && !is_in_interpolation => return offset + 1,
            _ => {}
        }
        offset += 1;
    }
    code.len()
}

/// Returns the length of the heredoc whose label is at the start of `code`.
fn measure_heredoc(code: &[u8]) -> usize {
    let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let label_start = code.iter().take_while(|byte| b" \t'\"".contains(byte)).count();
    let label = code[label_start..].split(|byte| !is_word_byte(byte)).next().unwrap_or_default();
    if label.is_empty() {
        return 0;
    }

    let find_end = |line_break: usize| {
        let indent = code[line_break + 1..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let rest = code[line_break + 1 + indent..].strip_prefix(label)?;
        (!rest.first().is_some_and(is_word_byte)).then_some(code.len() - rest.len())
    };
    memchr::memchr_iter(b'\n', code).find_map(find_end).unwrap_or(code.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn html_becomes_a_string_statement() {
        assert_eq!(mask_inline_html("<b><?= $a, 1 ?></b>"), "'  ';@ $a. 1 ; ' ';");
        assert_eq!(mask_inline_html("<?php f('?>') // g ?>\n"), "      f('?>')      ; \n");
    }

    proptest! {
        #[test]
        fn masking_keeps_every_offset(source in r#"(<\?php |<\?=|\?>|<<<A|\nA|[é'"\\#/*\n,a]|\{\$|__halt_compiler\(\);){0,24}"#) {
            let list_line_lengths = |text: &str| text.split('\n').map(str::len).collect::<Vec<_>>();
            prop_assert_eq!(list_line_lengths(&mask_inline_html(&source)), list_line_lengths(&source));
        }
    }
}
