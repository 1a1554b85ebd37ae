//! Parses a `.proto` file into a flat map of declarations.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use crate::engines::checks::line_counter::LineCounter;

/// Declarations that are nested deeper are ignored.
const MAX_NESTING_DEPTH: usize = 100;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)//[^\r\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|-?[A-Za-z0-9_.]+|[[:punct:]]"#)
        .expect("the pattern is valid")
});

/// A field, an enum value or an RPC method.
#[derive(Debug, Default)]
pub struct ProtoMember {
    pub name: String,
    /// The field's type, or the method's request and response types. Empty for an enum value.
    pub type_name: String,
    /// `repeated`, `required` or empty.
    pub label: String,
    /// The name of the enclosing `oneof`, or empty.
    pub oneof: String,
    pub line: u32,
    pub is_deprecated: bool,
}

impl ProtoMember {
    pub fn is_required(&self) -> bool {
        self.label == "required"
    }
}

/// A message, an enum or a service.
#[derive(Debug, Default)]
pub struct ProtoDeclaration {
    /// The fully qualified name.
    pub name: String,
    pub path: String,
    pub line: u32,
    /// Keyed by number, or by method name for a service.
    pub members: BTreeMap<String, ProtoMember>,
    reserved_ranges: Vec<RangeInclusive<i64>>,
}

impl ProtoDeclaration {
    /// Returns true if `member_key` is a number in a `reserved` statement.
    pub fn is_reserved(&self, member_key: &str) -> bool {
        member_key.parse().is_ok_and(|number: i64| self.reserved_ranges.iter().any(|range| range.contains(&number)))
    }

    /// Adds the member or reserved ranges that the statement with these `tokens` declares.
    fn add_statement(&mut self, tokens: &[&str], oneof: &str, line: u32) {
        let build_member = |name: &str, type_tokens: &[&str]| ProtoMember {
            name: name.into(),
            type_name: format_type(type_tokens),
            label: String::new(),
            oneof: oneof.into(),
            line,
            is_deprecated: tokens.windows(3).any(|option| option == ["deprecated", "=", "true"]),
        };

        match tokens {
            ["option" | "extensions", ..] => {}
            ["reserved", ranges @ ..] => {
                self.reserved_ranges.extend(ranges.split(|token| *token == ",").filter_map(parse_range));
            }
            ["rpc", name, signature @ ..] => {
                self.members.insert((*name).into(), build_member(name, signature));
            }
            _ => {
                let Some(equals_index) = tokens.iter().position(|token| *token == "=") else { return };
                let Some((name, prefix)) = tokens[..equals_index].split_last() else { return };
                let Some(number) = tokens.get(equals_index + 1).copied().and_then(parse_number) else { return };

                let (label, type_tokens) = match prefix {
                    ["optional", type_tokens @ ..] => ("", type_tokens),
                    [label @ ("repeated" | "required"), type_tokens @ ..] => (*label, type_tokens),
                    _ => ("", prefix),
                };
                let member = ProtoMember { label: label.into(), ..build_member(name, type_tokens) };
                self.members.entry(number.to_string()).or_insert(member);
            }
        }
    }
}

/// The context of the statements between a pair of braces.
#[derive(Clone, Default)]
struct BlockScope<'a> {
    /// The declaration or package that the statements belong to. `None` if they are ignored.
    owner: Option<String>,
    oneof: &'a str,
}

#[derive(Default)]
struct ProtoParser<'a> {
    path: &'a str,
    package: &'a str,
    scopes: Vec<BlockScope<'a>>,
    declarations: BTreeMap<String, ProtoDeclaration>,
}

impl<'a> ProtoParser<'a> {
    /// Processes the statement that starts on `line` and ends with `terminator`, which is `{`, `}` or `;`.
    fn process_statement(&mut self, tokens: &[&'a str], terminator: &str, line: u32) {
        let build_file_scope = || BlockScope { owner: Some(self.package.to_owned()), oneof: "" };
        let scope = self.scopes.last().cloned().unwrap_or_else(build_file_scope);

        let mut inner_scope = BlockScope::default();
        match (tokens, terminator, scope.owner) {
            (["package", name], ";", _) if self.scopes.is_empty() => self.package = name,
            (["message" | "enum" | "service", name], "{", Some(owner)) if self.scopes.len() < MAX_NESTING_DEPTH => {
                let name = format!("{owner}.{name}").trim_start_matches('.').to_owned();
                let declaration =
                    ProtoDeclaration { name: name.clone(), path: self.path.into(), line, ..Default::default() };
                self.declarations.insert(name.clone(), declaration);
                inner_scope.owner = Some(name);
            }
            (["oneof", name], "{", owner) => inner_scope = BlockScope { owner, oneof: name },
            (_, _, Some(owner)) => {
                if let Some(declaration) = self.declarations.get_mut(&owner) {
                    declaration.add_statement(tokens, scope.oneof, line);
                }
            }
            _ => {}
        }

        if terminator == "{" {
            self.scopes.push(inner_scope);
        } else if terminator == "}" {
            self.scopes.pop();
        }
    }
}

/// Returns the declarations in `source`, keyed by fully qualified name.
pub fn parse_declarations(path: &str, source: &str) -> BTreeMap<String, ProtoDeclaration> {
    let mut parser = ProtoParser { path, ..ProtoParser::default() };
    let mut line_counter = LineCounter::new(source, 1);
    let mut statement_tokens = Vec::new();
    let mut statement_line = 1;
    let mut bracket_depth = 0_u32;

    for token_match in TOKEN.find_iter(source) {
        let token = token_match.as_str();
        if token.starts_with("//") || token.starts_with("/*") {
            continue;
        }
        if statement_tokens.is_empty() {
            statement_line = line_counter.advance_to(token_match.start());
        }
        match token {
            "[" => bracket_depth += 1,
            "]" => bracket_depth = bracket_depth.saturating_sub(1),
            _ => {}
        }

        if bracket_depth == 0 && matches!(token, "{" | "}" | ";") {
            parser.process_statement(&statement_tokens, token, statement_line);
            statement_tokens.clear();
        } else {
            statement_tokens.push(token);
        }
    }
    parser.declarations
}

/// Parses `N` or `N to M`.
fn parse_range(tokens: &[&str]) -> Option<RangeInclusive<i64>> {
    Some(parse_number(tokens.first()?)?..=parse_number(tokens.last()?)?)
}

fn parse_number(token: &str) -> Option<i64> {
    match token.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None if token == "max" => Some(i64::MAX),
        None => token.parse().ok(),
    }
}

/// Joins `tokens` without package qualifiers, because one type can be written with or without them.
fn format_type(tokens: &[&str]) -> String {
    let unqualified: Vec<&str> = tokens.iter().filter_map(|token| token.rsplit('.').next()).collect();
    let spaced = unqualified.join(" ");
    spaced.replace("( ", "(").replace(" )", ")").replace(" < ", "<").replace(" ,", ",").replace(" >", ">")
}
