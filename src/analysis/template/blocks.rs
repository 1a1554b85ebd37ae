//! Reads a block of statements that has markup between them, as in Razor's `@if (a) { <p>@b</p> }`.

use std::ops::Range;

use super::brackets::skip_literal;
use super::scanner::{Piece, Scanner};
use super::syntax::{Tag, TagKind};

const MAX_BLOCK_DEPTH: usize = 100;
const VOID_ELEMENTS: &[&str] =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];

/// Adds the pieces of the block at `opening`. Returns its end, or `None` if it has none.
pub fn read_block<'s>(scanner: &mut Scanner<'s>, tag: &'s Tag, opening: Range<usize>) -> Option<usize> {
    scanner.block_depth += 1;
    let end = (scanner.block_depth <= MAX_BLOCK_DEPTH).then(|| read_statements(scanner, tag, opening)).flatten();
    scanner.block_depth -= 1;
    end
}

fn read_statements<'s>(scanner: &mut Scanner<'s>, tag: &'s Tag, opening: Range<usize>) -> Option<usize> {
    let text = scanner.text;
    let add_code = |scanner: &mut Scanner<'s>, bytes: Range<usize>| {
        scanner.pieces.push(Piece { tag, kind: TagKind::Block, body: bytes.clone(), bytes });
    };
    // The `code` of the tag replaces its opening. Otherwise the opening is code, except for its first character.
    let mut code_start = if tag.code.is_some() { opening.end } else { opening.start + 1 };
    let mut depth = usize::from(tag.code.is_some());
    let has_own_braces = tag.code.as_deref() != Some("");
    scanner.pieces.push(Piece { tag, kind: TagKind::Code, bytes: opening.start..code_start, body: 0..0 });

    let mut offset = code_start;
    let mut is_statement_start = depth > 0;
    loop {
        let byte = *text.as_bytes().get(offset)?;
        if let Some(end) = (is_statement_start && depth > 0).then(|| find_markup(scanner, offset)).flatten() {
            add_code(scanner, code_start..offset);
            offset = match end {
                MarkupEnd::Tag(tag, opening) => scanner.read_tag(tag, opening),
                MarkupEnd::Line => read_line(scanner, offset + 2),
                MarkupEnd::Element(name) => read_element(scanner, offset, name)?,
            };
            code_start = offset;
            continue;
        }
        if let Some(end) = skip_literal(text, offset, scanner.syntax.line_comment.as_deref()) {
            is_statement_start &= byte == b'/';
            offset = end;
            continue;
        }

        offset += 1;
        is_statement_start = b"{};:)".contains(&byte) || is_statement_start && byte.is_ascii_whitespace();
        depth = (depth + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
        if byte == b'}' && depth == 0 && !is_continued(&text[offset..]) {
            add_code(scanner, code_start..offset - usize::from(!has_own_braces));
            return Some(offset);
        }
    }
}

fn is_continued(rest: &str) -> bool {
    let rest = rest.trim_start();
    let follows_keyword = |keyword: &str| rest.strip_prefix(keyword).map(str::trim_start);
    let mut continuations = ["else", "catch", "finally", ")"].into_iter().filter_map(follows_keyword);
    continuations.any(|code| code.starts_with(['{', '(']) || code.starts_with("if"))
}

/// What ends a run of markup.
enum MarkupEnd<'s> {
    Tag(&'s Tag, Range<usize>),
    Line,
    Element(&'s str),
}

fn find_markup<'s>(scanner: &mut Scanner<'s>, offset: usize) -> Option<MarkupEnd<'s>> {
    let rest = scanner.text.get(offset..)?;
    if rest.starts_with("@:") {
        return Some(MarkupEnd::Line);
    }
    if rest.starts_with("<!--") {
        return Some(MarkupEnd::Element("!--"));
    }
    if rest.starts_with('@') && !rest.starts_with("@\"") {
        let (tag, opening) = scanner.find_opening(offset).filter(|(_, opening)| opening.start == offset)?;
        return Some(MarkupEnd::Tag(tag, opening));
    }
    let name = read_element_name(rest.strip_prefix('<')?);
    name.starts_with(char::is_alphabetic).then_some(MarkupEnd::Element(name))
}

fn read_element_name(text: &str) -> &str {
    text.split(|character: char| !character.is_alphanumeric() && !"-:.".contains(character)).next().unwrap_or_default()
}

/// Reads the tags before the next occurrence of `literal` outside a tag, and returns the offset of that occurrence.
fn read_until(scanner: &mut Scanner<'_>, mut offset: usize, literal: char) -> Option<usize> {
    let mut literal_offset = offset + scanner.text[offset..].find(literal)?;
    loop {
        if literal_offset < offset {
            literal_offset = offset + scanner.text[offset..].find(literal)?;
        }
        match scanner.find_opening(offset).filter(|(_, opening)| opening.start < literal_offset) {
            Some((tag, opening)) => offset = scanner.read_tag(tag, opening),
            None => return Some(literal_offset),
        }
    }
}

fn read_line(scanner: &mut Scanner<'_>, offset: usize) -> usize {
    read_until(scanner, offset, '\n').unwrap_or(scanner.text.len())
}

/// Reads the element `name` that starts at `offset`, and returns its end.
fn read_element(scanner: &mut Scanner<'_>, mut offset: usize, name: &str) -> Option<usize> {
    let text = scanner.text;
    let mut depth = 0;
    loop {
        offset = read_until(scanner, offset, '<')? + 1;
        let is_closing = text[offset..].starts_with('/');
        if name != "!--" && read_element_name(&text[offset + usize::from(is_closing)..]) != name {
            continue;
        }
        offset = read_until(scanner, offset, '>')? + 1;
        while name == "!--" && !text[..offset].ends_with("-->") {
            offset = read_until(scanner, offset, '>')? + 1;
        }
        let is_void = text[..offset].ends_with("/>") || name == "!--" || VOID_ELEMENTS.contains(&name);
        depth += if is_closing { -1 } else { i32::from(!is_void) };
        if depth <= 0 {
            return Some(offset);
        }
    }
}
