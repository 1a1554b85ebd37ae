//! String literals that follow a credential's name at a distance: later in its statement, or in its map.

use std::ops::Range;

use super::super::context::{get_following, get_line_prefix, read_literal};
use super::super::value::{is_generated, is_possible_password};

const MAX_STATEMENT_BYTES: usize = 400;
const MAX_COLLECTION_BYTES: usize = 16_000;
/// Code that introduces a fallback value.
const FALLBACK_MARKERS: &[&str] =
    &["default", "default=", "default =", "default:", "||", "|_|", "??", "?:", " or", "_or(", "orElse(", "Field("];

enum Token<'a> {
    /// The contents of a string literal.
    Literal(&'a str),
    Character(char),
}

/// Returns each token of `text` with the text before it and the text after it.
fn split_tokens(text: &str) -> impl Iterator<Item = (&str, Token<'_>, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let (preceding, rest) = text.split_at(offset);
        let character = rest.chars().next()?;
        // `read_literal` is bounded, and a certificate can exceed its bound.
        let read_long_literal = || Some(rest.strip_prefix('"')?.split_once('"')?.0).filter(|body| !body.contains('\n'));
        let literal = read_literal(rest).or_else(read_long_literal);
        offset += literal.map_or(character.len_utf8(), |literal| literal.len() + 2);
        Some((preceding, literal.map_or(Token::Character(character), Token::Literal), &text[offset..]))
    })
}

/// Returns the literals after `name` in its statement that are random or, with `includes_fallbacks`, are its fallback
/// value. Other literals are keys, prompts and queries, which a reviewer needs to read.
pub fn read_statement_literals(text: &str, name: Range<usize>, mut includes_fallbacks: bool) -> Vec<&str> {
    let following = get_following(text, name.end, MAX_STATEMENT_BYTES);
    let after_quote = following.strip_prefix(['"', '\'']);
    let mut literals = Vec::new();
    let mut depth = 0;
    for (preceding, token, rest) in split_tokens(after_quote.unwrap_or(following)) {
        match token {
            Token::Character('{') if rest.starts_with(['\r', '\n']) => {
                includes_fallbacks = false;
                depth = depth.max(0) + 1;
            }
            Token::Character('(' | '[' | '{') => depth += 1,
            Token::Character(')' | ']' | '}') => depth -= 1,
            Token::Character(',') if depth <= 0 => includes_fallbacks = false,
            Token::Character(';') if depth <= 0 => break,
            Token::Character('\n') if depth <= 0 && !rest.trim_start().starts_with(['.', '?']) => break,
            Token::Character(_) => {}
            Token::Literal(literal) => {
                let lead = preceding.trim_end();
                let is_block_result = after_quote.is_some() && lead == ") {" && rest.trim_start().starts_with('}');
                let is_operand = [" in ", " not ", " ==", " !="].iter().any(|operator| rest.starts_with(operator));
                let has_marker = !is_operand && FALLBACK_MARKERS.iter().any(|marker| lead.ends_with(marker));
                let password = literal.split_once(':').map_or(literal, |(_, password)| password);
                if (is_random_word(literal)
                    || is_random_word(password)
                    || includes_fallbacks && (is_block_result || has_marker))
                    && is_possible_password(literal)
                {
                    literals.push(literal);
                }
            }
        }
    }
    literals
}

/// Reads a random literal before `.toCharArray()`, the type in which Java's APIs take a password.
pub fn read_character_array(text: &str, cue: Range<usize>) -> Vec<&str> {
    let literal = get_line_prefix(text, cue.start).rsplit_once('"').map(|(_, literal)| literal);
    Vec::from_iter(literal.filter(|literal| is_random_word(literal) && is_possible_password(literal)))
}

fn is_random_word(literal: &str) -> bool {
    literal.len() >= 10 && !literal.contains([' ', '/', '.', '-']) && is_generated(literal)
}

/// Returns the string values, without the keys, of the map or list that opens at `offset`.
pub fn read_collection_values(text: &str, offset: usize) -> Vec<&str> {
    let mut values = Vec::new();
    let mut depth = 0;
    for (_, token, rest) in split_tokens(get_following(text, offset, MAX_COLLECTION_BYTES)) {
        match token {
            Token::Character('{' | '[') => depth += 1,
            Token::Character('}' | ']') if depth > 1 => depth -= 1,
            Token::Character('}' | ']') => break,
            _ if depth == 0 => break,
            Token::Literal(literal) if !rest.trim_start().starts_with([':', '=']) => values.push(literal),
            _ => {}
        }
    }
    values.retain(|value| is_possible_password(value));
    values
}
