//! Translates the expression languages of templates to code that is valid in JavaScript and in Java.
//!
//! Only data flow is kept: names, members, calls and filters. Every operator becomes `+`.

use super::brackets::skip_literal;
use super::syntax::{CATALOG, ExpressionSyntax};

/// Deeper brackets are read as if they were operators.
const MAX_DEPTH: usize = 40;
/// The number of members and filters of one operand that are kept.
const MAX_CHAIN_LENGTH: usize = 40;
const OPERATOR_WORDS: &str =
    "and or not in is eq ne lt gt le ge mod div empty true false null none nil as with only new";
const RESERVED_WORDS: &str = "\
    abstract assert async await boolean break byte case catch char class const continue debugger default delete do \
    double else enum export extends false final finally float for function goto if implements import in instanceof \
    int interface let long native new null package private protected public record return short static super switch \
    synchronized this throw throws transient true try typeof var void volatile while with yield _";

pub struct ExpressionTranslator<'t> {
    pub syntax: &'t ExpressionSyntax,
    /// The variable that holds the item of the innermost loop that names none.
    pub scope: Option<&'t str>,
    /// The variables that the template has bound so far.
    pub variables: &'t [String],
    pub rest: &'t str,
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

fn is_name_start(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '_'
}

/// Returns `name` as an identifier that is no keyword.
pub fn format_identifier(name: &str) -> String {
    if is_listed(RESERVED_WORDS, name) { format!("{name}_") } else { name.to_owned() }
}

fn join_operands(operands: &[String]) -> String {
    match operands {
        [] => "\"\"".into(),
        [operand] => operand.clone(),
        _ => format!("({})", operands[..operands.len().min(MAX_CHAIN_LENGTH)].join(" + ")),
    }
}

impl<'t> ExpressionTranslator<'t> {
    pub fn translate(mut self) -> String {
        join_operands(&self.read_arguments(0))
    }

    fn consume(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn read_name(&mut self) -> &'t str {
        let length = self.rest.find(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        let (name, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        name
    }

    /// Reads expressions that commas separate, up to and including a closing bracket.
    fn read_arguments(&mut self, depth: usize) -> Vec<String> {
        let mut arguments = Vec::new();
        let mut operands: Vec<String> = Vec::new();
        // The operands from this index on belong to a condition, whose text is not part of the result.
        let mut condition_start = None;
        let mut filter_count = 0;
        while let Some(character) = self.rest.chars().next() {
            let after = &self.rest[character.len_utf8()..];
            if let Some(operand) = self.read_operand(depth) {
                match operand.as_str() {
                    "if_" => condition_start = Some(operands.len()),
                    "else_" => operands.truncate(condition_start.take().unwrap_or(operands.len())),
                    _ => operands.extend((!operand.is_empty()).then_some(operand)),
                }
                continue;
            }
            self.rest = after;
            match character {
                ')' | ']' | '}' if depth > 0 => break,
                ',' => {
                    operands.truncate(condition_start.take().unwrap_or(operands.len()));
                    arguments.push(self.combine_operands(std::mem::take(&mut operands)));
                }
                '|' | '?' if self.consume(character.encode_utf8(&mut [0; 4])) => {}
                _ if self.syntax.filter == Some(character) && after.trim_start().starts_with(is_name_start) => {
                    filter_count += 1;
                    self.apply_filter(&mut operands, depth, filter_count <= MAX_CHAIN_LENGTH);
                }
                '?' if !after.starts_with([':', '.']) => operands.clear(),
                _ => {}
            }
        }
        operands.truncate(condition_start.unwrap_or(operands.len()));
        arguments.extend((!operands.is_empty()).then(|| self.combine_operands(operands)));
        arguments
    }

    fn combine_operands(&self, operands: Vec<String>) -> String {
        match &operands[..] {
            [callee, arguments @ ..] if self.syntax.has_prefix_calls && !arguments.is_empty() => {
                let name = callee.rsplit('.').next().unwrap_or(callee);
                let is_call = !is_listed(&CATALOG.passing_filters, name) && !callee.ends_with([')', '"']);
                if is_call { format!("{name}({})", arguments.join(", ")) } else { join_operands(arguments) }
            }
            _ => join_operands(&operands),
        }
    }

    fn apply_filter(&mut self, operands: &mut Vec<String>, depth: usize, is_kept: bool) {
        self.rest = self.rest.trim_start();
        let name = self.read_name();
        let arguments =
            if depth < MAX_DEPTH && self.consume("(") { self.read_arguments(depth + 1) } else { Vec::new() };
        let subject = match self.syntax.has_prefix_calls {
            true => self.combine_operands(std::mem::take(operands)),
            false => operands.pop().unwrap_or_else(|| join_operands(&[])),
        };
        operands.push(match is_kept && !is_listed(&CATALOG.passing_filters, name) {
            true => format!("{}({})", format_identifier(name), [vec![subject], arguments].concat().join(", ")),
            false => subject,
        });
    }

    /// Returns `None` if no operand starts here, and an empty string for a word that holds no data.
    fn read_operand(&mut self, depth: usize) -> Option<String> {
        let mut operand = self.read_primary(depth)?;
        for _ in 0..MAX_CHAIN_LENGTH {
            let member = [".", "?."].into_iter().filter_map(|dot| self.rest.strip_prefix(dot)).next();
            if operand.is_empty() || depth >= MAX_DEPTH {
                break;
            } else if let Some(rest) = member.filter(|rest| rest.starts_with(is_name_start)) {
                self.rest = rest;
                operand = format!("{operand}.{}", format_identifier(self.read_name()));
            } else if !operand.ends_with([')', '"', ']', '_']) && self.consume("(") {
                operand = format!("{operand}({})", self.read_arguments(depth + 1).join(", "));
            } else if self.consume("[") {
                operand = format!("{operand}[{}]", join_operands(&self.read_arguments(depth + 1)));
            } else {
                break;
            }
        }
        Some(operand)
    }

    fn read_primary(&mut self, depth: usize) -> Option<String> {
        if let Some(end) = skip_literal(self.rest, 0, None) {
            let (literal, rest) = self.rest.split_at_checked(end)?;
            self.rest = rest;
            if literal.contains("${") && depth < MAX_DEPTH {
                let mut inner = Self { rest: literal[1..].trim_end_matches(&literal[..1]), ..*self };
                return Some(join_operands(&inner.read_arguments(depth + 1)));
            }
            let is_plain = |character: &char| character.is_ascii_alphanumeric() || " _-./".contains(*character);
            return Some(format!("\"{}\"", literal.chars().filter(is_plain).collect::<String>()));
        }
        if depth < MAX_DEPTH && ["(", "[", "{"].into_iter().any(|bracket| self.consume(bracket)) {
            return Some(join_operands(&self.read_arguments(depth + 1)));
        }

        let is_root = ["../", "@root.", "$."].into_iter().any(|prefix| self.consume(prefix));
        let is_member = self.syntax.has_prefix_calls && (self.consume("this.") || self.consume("."));
        if !self.rest.starts_with(|character: char| character.is_ascii_alphanumeric() || character == '_') {
            return (is_member || is_root).then(|| self.scope.unwrap_or_default().to_owned());
        }
        let name = self.read_name();
        let is_keyword_argument = self.rest.starts_with('=') && !self.rest.starts_with("==");
        let is_operator = !is_member && is_listed(OPERATOR_WORDS, &name.to_ascii_lowercase());
        let is_scoped = is_member || self.syntax.has_scoped_names && !self.variables.iter().any(|bound| bound == name);
        Some(match (self.scope.filter(|_| is_scoped && !is_root), self.syntax.aliases.get(name)) {
            _ if is_keyword_argument || is_operator || !name.starts_with(is_name_start) => String::new(),
            (Some(scope), _) if name == "this" => scope.to_owned(),
            (Some(scope), _) => format!("{scope}.{}", format_identifier(name)),
            (None, Some(code)) => code.clone(),
            (None, None) => format_identifier(name),
        })
    }
}
