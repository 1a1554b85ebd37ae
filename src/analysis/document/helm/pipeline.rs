//! Evaluates the pipelines of Go template actions. `None` is an unknown value.

use std::iter::Peekable;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::analysis::document::{Location, Node, Value};

const MAX_TOKENS: usize = 200;
/// Functions whose result, once it is parsed as YAML, equals their last argument.
const FORMATTING_FUNCTIONS: &[&str] =
    &["toYaml", "toJson", "quote", "squote", "nindent", "indent", "trim", "toString", "int", "required", "deepCopy"];

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|[()|]|[^ \t\n()|]+"#).expect("the pattern is a constant"));

type Tokens<'t> = Peekable<std::vec::IntoIter<&'t str>>;

/// The names that a pipeline can read.
pub struct Scope<'s> {
    pub values: Option<&'s Node>,
    /// The value of `.`. The outer `None` is the template's root context.
    pub context: Option<&'s Option<Node>>,
    pub variables: &'s FxHashMap<String, Option<Node>>,
    pub location: Location,
}

/// Returns whether a condition accepts `value`.
pub fn is_truthy(value: &Node) -> bool {
    value.as_text().map_or(value.iter_children().next().is_some(), |text| !["", "false", "0"].contains(&text))
}

impl Scope<'_> {
    pub fn evaluate(&self, code: &str) -> Option<Node> {
        let tokens: Vec<&str> = TOKEN.find_iter(code).map(|token| token.as_str()).collect();
        (tokens.len() <= MAX_TOKENS).then(|| self.evaluate_pipeline(&mut tokens.into_iter().peekable()))?
    }

    /// Consumes `tokens` through the closing parenthesis.
    fn evaluate_pipeline(&self, tokens: &mut Tokens) -> Option<Node> {
        let mut piped_value = None;
        loop {
            let function = tokens.next_if(|token| token.starts_with(char::is_alphabetic) && !is_literal(token));
            let mut arguments = Vec::new();
            while let Some(token) = tokens.next_if(|token| !["|", ")"].contains(token)) {
                arguments.push(if token == "(" {
                    self.evaluate_pipeline(tokens)
                } else {
                    self.evaluate_operand(token)
                });
            }
            arguments.extend(piped_value);

            let value = match function {
                Some(function) => call_function(function, &arguments),
                None => <[_; 1]>::try_from(arguments).ok().and_then(|[value]| value),
            };
            if tokens.next() != Some("|") {
                return value;
            }
            piped_value = Some(value);
        }
    }

    fn evaluate_operand(&self, token: &str) -> Option<Node> {
        if is_literal(token) {
            return Some(Node::from_text(token.trim_matches('"'), self.location.clone()));
        }
        let mut fields = token.split('.');
        let receiver = fields.next()?;
        let mut fields = fields.filter(|field| !field.is_empty());
        let mut node = match (receiver, self.context) {
            ("", Some(context)) => context.as_ref()?,
            ("" | "$", _) => self.values.filter(|_| fields.next() == Some("Values"))?,
            (variable, _) => self.variables.get(variable)?.as_ref()?,
        };
        for field in fields {
            let Some(child) = node.get(field) else { return Some(Node::new(Value::Null, self.location.clone())) };
            node = child;
        }
        Some(node.clone())
    }
}

fn is_literal(token: &str) -> bool {
    token.starts_with(|c: char| c == '"' || c.is_ascii_digit()) || ["true", "false"].contains(&token)
}

fn call_function(function: &str, arguments: &[Option<Node>]) -> Option<Node> {
    let to_boolean = |value: bool, operand: &Node| {
        Node::from_text(&value.to_string(), operand.location.clone()).with_references(operand.references.iter())
    };
    match (function, arguments) {
        (_, [.., last]) if FORMATTING_FUNCTIONS.contains(&function) => last.clone(),
        ("tpl" | "omit", [first, ..]) => first.clone(),
        ("default", [default, Some(value)]) => {
            if is_truthy(value) {
                Some(value.clone())
            } else {
                default.clone()
            }
        }
        ("not" | "empty", [Some(value)]) => Some(to_boolean(!is_truthy(value), value)),
        ("eq" | "ne", [Some(left), Some(right)]) => {
            Some(to_boolean((left.as_text() == right.as_text()) == (function == "eq"), left))
        }
        ("and" | "or", [.., last]) => {
            let decisive = arguments.iter().flatten().find(|value| is_truthy(value) == (function == "or"));
            let result = decisive.or(last.as_ref().filter(|_| arguments.iter().all(Option::is_some)))?;
            Some(result.with_references(arguments.iter().flatten().map(|argument| &argument.location)))
        }
        _ => None,
    }
}
