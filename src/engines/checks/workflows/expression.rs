//! Determines which contexts a workflow expression can evaluate to or embed in its result.

use std::iter::Peekable;

/// Deeper parentheses are ignored, which can only add contexts to the result.
const MAX_DEPTH: usize = 64;
/// The functions whose result contains no text from their arguments.
const OPAQUE_FUNCTIONS: &[&str] = &["contains", "startswith", "endswith", "hashfiles"];

#[derive(Debug, PartialEq)]
enum Token {
    /// A context, a function name or a number, in lowercase. `a['b'][0]` is `a.b.*`.
    Name(String),
    Or,
    And,
    /// A comparison or a negation, whose result is a boolean.
    BooleanOperator,
    OpenParen,
    CloseParen,
    Comma,
}

/// Returns the start of `text`, up to the first `}}` outside a string literal.
pub fn truncate_at_closing_braces(text: &str) -> &str {
    let mut is_in_string = false;
    let end = text.char_indices().find(|(index, character)| {
        is_in_string ^= *character == '\'';
        !is_in_string && text[*index..].starts_with("}}")
    });
    &text[..end.map_or(text.len(), |(index, _)| index)]
}

pub fn list_result_contexts(expression: &str) -> Vec<String> {
    parse_alternatives(&mut tokenize_expression(expression).into_iter().peekable(), 0)
}

/// Reads up to the `)` that ends the current group. `a || b` and `f(a, b)` yield both operands, `a && b` only `b`.
fn parse_alternatives(tokens: &mut Peekable<impl Iterator<Item = Token>>, depth: usize) -> Vec<String> {
    let mut contexts = Vec::new();
    let mut operand = Vec::new();
    let mut is_boolean = false;
    loop {
        match tokens.next() {
            Some(Token::Name(name)) if depth < MAX_DEPTH && tokens.next_if_eq(&Token::OpenParen).is_some() => {
                let arguments = parse_alternatives(tokens, depth + 1);
                operand.extend(arguments.into_iter().filter(|_| !OPAQUE_FUNCTIONS.contains(&name.as_str())));
            }
            Some(Token::Name(name)) => operand.push(name),
            Some(Token::OpenParen) if depth < MAX_DEPTH => operand.extend(parse_alternatives(tokens, depth + 1)),
            Some(Token::OpenParen) => {}
            Some(Token::BooleanOperator) => is_boolean = true,
            Some(Token::And) => {
                operand.clear();
                is_boolean = false;
            }
            separator @ (Some(Token::Or | Token::Comma | Token::CloseParen) | None) => {
                contexts.extend(operand.drain(..).filter(|_| !is_boolean));
                is_boolean = false;
                if matches!(separator, Some(Token::CloseParen) | None) {
                    return contexts;
                }
            }
        }
    }
}

fn tokenize_expression(expression: &str) -> Vec<Token> {
    let is_name_character = |c: &char| c.is_alphanumeric() || "_-.*".contains(*c);
    let mut tokens = Vec::new();
    let mut characters = expression.chars().map(|c| c.to_ascii_lowercase()).peekable();
    while let Some(character) = characters.next() {
        let token = match character {
            '\'' => {
                characters.find(|c| *c == '\'');
                continue;
            }
            '|' => Token::Or,
            '&' => Token::And,
            '=' | '!' | '<' | '>' => Token::BooleanOperator,
            '(' => Token::OpenParen,
            ')' => Token::CloseParen,
            ',' => Token::Comma,
            _ if is_name_character(&character) => {
                let mut name = String::from(character);
                while let Some(next) = characters.next_if(|c| is_name_character(c) || *c == '[') {
                    if next == '[' {
                        let index: String = characters.by_ref().take_while(|c| *c != ']').collect();
                        let key = index.trim().strip_prefix('\'').map_or("*", |key| key.trim_end_matches('\''));
                        name.extend([".", key]);
                    } else {
                        name.push(next);
                    }
                }
                Token::Name(name)
            }
            _ => continue,
        };
        tokens.push(token);
    }
    tokens
}
