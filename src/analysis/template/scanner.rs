//! Finds the tags of a template.

use std::ops::Range;

use super::syntax::{Tag, TagKind, TemplateSyntax};
use super::{blocks, brackets};

/// One tag, or one run of statements in a block.
pub struct Piece<'s> {
    pub tag: &'s Tag,
    pub kind: TagKind,
    pub bytes: Range<usize>,
    pub body: Range<usize>,
}

pub struct Scanner<'s> {
    pub syntax: &'s TemplateSyntax,
    pub text: &'s str,
    pub pieces: Vec<Piece<'s>>,
    /// The number of blocks around the current offset.
    pub block_depth: usize,
    /// The first opening at or after the offset that was searched last.
    next_opening: Option<Option<(&'s Tag, Range<usize>)>>,
}

/// Returns the pieces of `text` in order. A tag that is never closed is unsupported up to the end of the text.
pub fn scan_template<'s>(syntax: &'s TemplateSyntax, text: &'s str) -> Vec<Piece<'s>> {
    let mut scanner = Scanner { syntax, text, pieces: Vec::new(), block_depth: 0, next_opening: None };
    let mut offset = 0;
    while let Some((tag, opening)) = scanner.find_opening(offset) {
        offset = scanner.read_tag(tag, opening);
    }
    scanner.pieces
}

impl<'s> Scanner<'s> {
    pub fn find_opening(&mut self, offset: usize) -> Option<(&'s Tag, Range<usize>)> {
        self.next_opening.take_if(|next| next.as_ref().is_some_and(|(_, opening)| opening.start < offset));
        self.next_opening.get_or_insert_with(|| self.syntax.find_opening(self.text, offset)).clone()
    }

    /// Adds the pieces of `tag`, and returns the offset at which to continue.
    pub fn read_tag(&mut self, tag: &'s Tag, opening: Range<usize>) -> usize {
        let end = match tag.kind {
            TagKind::Block => blocks::read_block(self, tag, opening.clone()),
            _ => self.read_body(tag, opening.clone()),
        };
        end.unwrap_or_else(|| {
            let start = self.pieces.last().map_or(0, |piece| piece.bytes.end).max(opening.start);
            let bytes = start..self.text.len();
            self.pieces.push(Piece { tag, kind: TagKind::Unsupported, body: bytes.clone(), bytes });
            self.text.len()
        })
    }

    fn read_body(&mut self, tag: &'s Tag, opening: Range<usize>) -> Option<usize> {
        let Self { text, syntax, .. } = *self;
        let (body_end, closer) = match tag.close.as_deref() {
            None => (opening.end, ""),
            Some("chain") => (brackets::find_chain_end(text, opening.end)?, ""),
            Some("indent") => (find_dedent(text, opening.start), ""),
            Some(closer) => {
                let closer = if closer == "quote" { text.get(opening.end - 1..opening.end)? } else { closer };
                let body_end = match tag.is_nested {
                    true => brackets::find_closer(text, opening.end, closer, syntax.line_comment.as_deref())?,
                    false => opening.end + text[opening.end..].find(closer)?,
                };
                // Where indentation delimits blocks, the end of an element's attributes may start its output.
                (body_end, if syntax.block_end.is_some() && tag.kind == TagKind::Evaluate { "" } else { closer })
            }
        };
        let end = if tag.kind == TagKind::Script { opening.end } else { (body_end + closer.len()).min(text.len()) };
        self.pieces.push(Piece { tag, kind: tag.kind, bytes: opening.start..end, body: opening.end..body_end });
        Some(end)
    }
}

/// Returns the indentation of `line`, or `None` if it is blank.
pub fn measure_indentation(line: &str) -> Option<usize> {
    line.find(|character: char| !character.is_whitespace())
}

/// Returns the end of the line at `line_start` and of the lines below it that have more indentation.
fn find_dedent(text: &str, line_start: usize) -> usize {
    let mut lines = text[line_start..].split('\n');
    let first_line = lines.next().unwrap_or_default();
    let indentation = measure_indentation(first_line);
    let is_inner = |line: &&str| measure_indentation(line).is_none_or(|inner| Some(inner) > indentation);
    line_start + first_line.len() + lines.take_while(is_inner).map(|line| line.len() + 1).sum::<usize>()
}
