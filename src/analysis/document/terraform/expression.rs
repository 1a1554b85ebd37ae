//! Evaluates HCL expressions, with the variables and locals of one module instance.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::functions::{call_function, get_member, to_boolean};
use super::syntax::Syntax;
use crate::analysis::document::node::{Entry, format_placeholder};
use crate::analysis::document::{Location, Node, Value, placeholders};

const MAX_STEPS: usize = 3_000_000;
const MAX_DEPTH: usize = 200;
/// From the lowest precedence to the highest. Arithmetic is not evaluated.
const BINARY_OPERATORS: [&[&str]; 4] = [&["||"], &["&&"], &["==", "!="], &["<", ">", "<=", ">="]];

/// The work that has been done for one root module.
#[derive(Default)]
pub struct Budget {
    step_count: Cell<usize>,
}

impl Budget {
    /// Adds `step_count` steps, and returns false if the budget is exhausted.
    pub fn spend(&self, step_count: usize) -> bool {
        self.step_count.set(self.step_count.get().saturating_add(step_count));
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.step_count.get() > MAX_STEPS
    }
}

pub struct Evaluator<'f> {
    pub budget: &'f Budget,
    /// The expressions of variable defaults and locals that are not evaluated yet, by `var` or `local` and name.
    definitions: FxHashMap<(&'f str, &'f str), Syntax<'f>>,
    values: FxHashMap<(&'f str, &'f str), Node>,
    /// The iteration variables in scope, innermost last.
    pub bindings: Vec<(&'f str, Node)>,
    depth: usize,
}

impl<'f> Evaluator<'f> {
    /// `blocks` are the module's top-level blocks. `inputs` override the defaults of its variables.
    pub fn new(blocks: &[Syntax<'f>], inputs: &'f [Entry], budget: &'f Budget) -> Self {
        let mut definitions = FxHashMap::default();
        for block in blocks {
            match block.list_labels()[..] {
                ["variable", name] => {
                    definitions.extend(block.find_attribute("default").map(|value| (("var", name), value)))
                }
                ["locals"] => {
                    definitions
                        .extend(block.list_attributes().into_iter().map(|(name, value)| (("local", name), value)));
                }
                _ => {}
            }
        }
        let values = inputs.iter().map(|(name, value)| (("var", &**name), value.clone())).collect();
        Self { budget, definitions, values, bindings: Vec::new(), depth: 0 }
    }

    pub fn evaluate(&mut self, expression: Syntax<'f>) -> Node {
        let mut tokens = Vec::new();
        flatten_operations(expression, &mut tokens);
        self.evaluate_tokens(&tokens).unwrap_or_else(|| Node::from_unknown(expression.text(), expression.location()))
    }

    /// Returns `None` if the value is unknown.
    fn evaluate_tokens(&mut self, tokens: &[Syntax<'f>]) -> Option<Node> {
        if self.depth > MAX_DEPTH {
            self.budget.spend(usize::MAX);
        }
        if !self.budget.spend(1) {
            return None;
        }
        self.depth += 1;
        let value = self.evaluate_operation(tokens);
        self.depth -= 1;
        value.filter(|value| self.budget.spend(if value.exceeds_limits() { usize::MAX } else { value.size() }))
    }

    fn evaluate_operation(&mut self, tokens: &[Syntax<'f>]) -> Option<Node> {
        if let Some(index) = tokens.iter().position(|token| token.kind() == "?") {
            return self.evaluate_conditional(&tokens[..index], &tokens[index + 1..]);
        }
        for operators in BINARY_OPERATORS {
            if let Some(index) = tokens.iter().rposition(|token| operators.contains(&token.kind())) {
                let operands = [&tokens[..index], &tokens[index + 1..]].map(|operand| self.evaluate_tokens(operand));
                return apply_operator(tokens[index].kind(), operands);
            }
        }
        match tokens {
            [operator, operand @ ..] if operator.kind() == "!" => {
                let operand = self.evaluate_tokens(operand)?;
                Some(to_boolean(!parse_boolean(&operand)?, &[&operand]))
            }
            [sign, number] if sign.kind() == "-" => {
                Some(Node::from_text(sign.get_text_through(*number), sign.location()))
            }
            _ => self.evaluate_traversal(tokens),
        }
    }

    /// If the condition is unknown, returns the sequence of both results.
    fn evaluate_conditional(&mut self, condition: &[Syntax<'f>], branches: &[Syntax<'f>]) -> Option<Node> {
        let mut open_count = 1;
        let colon_index = branches.iter().position(|token| {
            open_count += i32::from(token.kind() == "?") - i32::from(token.kind() == ":");
            open_count == 0
        })?;
        let branches = [&branches[..colon_index], &branches[colon_index + 1..]];

        let location = condition.first()?.location();
        if let Some(condition) = self.evaluate_tokens(condition)
            && let Some(is_true) = parse_boolean(&condition)
        {
            let value = self.evaluate_tokens(branches[usize::from(!is_true)])?;
            return Some(value.with_references(condition.iter_locations()));
        }
        let create_unknown = || Node::from_unknown("condition", location.clone());
        let results = branches.map(|branch| self.evaluate_tokens(branch).unwrap_or_else(create_unknown));
        Some(Node::from_items(results.into_iter().chain([create_unknown()]), location))
    }

    /// Evaluates a term and the attribute and index accesses that follow it.
    fn evaluate_traversal(&mut self, tokens: &[Syntax<'f>]) -> Option<Node> {
        let (mut value, accesses) = match tokens {
            [open, inner, _close, accesses @ ..] if open.kind() == "(" => (self.evaluate(*inner), accesses),
            [root, name, accesses @ ..] if matches!(root.text(), "var" | "local") => {
                (self.resolve_name((root.text(), name.text().strip_prefix('.')?))?, accesses)
            }
            [term, accesses @ ..] => (self.evaluate_term(*term)?, accesses),
            [] => return None,
        };
        for access in accesses {
            value = match (access.kind(), access.find_child("new_index")) {
                ("index", Some(index)) => {
                    get_member(&value, self.evaluate(index.find_child("expression")?).as_known_text()?)?
                }
                ("index" | "get_attr", None) => get_member(&value, access.text().trim_start_matches('.'))?,
                _ => return None,
            };
        }
        let is_reference = tokens[0].kind() == "variable_expr";
        Some(if is_reference { value.with_references([&tokens[0].location()].into_iter()) } else { value })
    }

    /// A definition is removed while it is evaluated, so that a cycle is unknown.
    fn resolve_name(&mut self, name: (&'f str, &'f str)) -> Option<Node> {
        if !self.values.contains_key(&name) {
            let definition = self.definitions.remove(&name)?;
            let value = self.evaluate(definition);
            self.values.insert(name, value);
        }
        self.values.get(&name).cloned()
    }

    fn evaluate_term(&mut self, term: Syntax<'f>) -> Option<Node> {
        let location = term.location();
        match term.kind() {
            "literal_value" | "collection_value" | "template_expr" | "for_expr" => {
                self.evaluate_term(*term.list_children().first()?)
            }
            "null_lit" => Some(Node::new(Value::Null, location)),
            "numeric_lit" | "bool_lit" => Some(Node::from_text(term.text(), location)),
            "string_lit" | "quoted_template" | "heredoc_template" => self.evaluate_template(term),
            "variable_expr" => {
                self.bindings.iter().rfind(|(name, _)| *name == term.text()).map(|(_, value)| value.clone())
            }
            "tuple" => Some(Node::from_items(self.evaluate_children(term), location)),
            "object" => {
                let entries = term.filter_children("object_elem").filter_map(|element| self.evaluate_entry(element));
                Some(Node::from_entries(entries.collect::<Vec<_>>(), location))
            }
            "function_call" => {
                let mut arguments =
                    term.find_child("function_arguments").map_or_default(|list| self.evaluate_children(list));
                if term.find_child("function_arguments").is_some_and(|list| list.find_child("ellipsis").is_some()) {
                    let expanded = arguments.pop().filter(|list| !list.is_unknown())?;
                    arguments.extend_from_slice(expanded.items());
                }
                call_function(term.find_child("identifier")?.text(), &arguments, location)
            }
            "for_tuple_expr" | "for_object_expr" => self.evaluate_comprehension(term),
            _ => None,
        }
    }

    fn evaluate_children(&mut self, parent: Syntax<'f>) -> Vec<Node> {
        parent.filter_children("expression").map(|child| self.evaluate(child)).collect()
    }

    fn evaluate_entry(&mut self, element: Syntax<'f>) -> Option<(String, Node)> {
        let mut expressions = element.filter_children("expression");
        let (key, value) = (expressions.next()?, expressions.next()?);
        let is_computed = key.text().starts_with(['"', '(']);
        let name = if is_computed { self.evaluate(key).as_text()?.to_owned() } else { key.text().to_owned() };
        Some((name, self.evaluate(value)))
    }

    fn evaluate_template(&mut self, template: Syntax<'f>) -> Option<Node> {
        let parts = template.list_children();
        let is_heredoc = template.kind() == "heredoc_template";
        // A heredoc starts with `<<` and its identifier, and a string with its quotation mark.
        let parts = parts.get(usize::from(is_heredoc)..)?;

        let mut text = String::new();
        let mut references: Vec<Location> = Vec::new();
        for [previous, part] in parts.array_windows() {
            text.push_str(previous.get_text_before(*part));
            match part.kind() {
                "template_literal" if is_heredoc => text.push_str(part.text()),
                "template_literal" => text.push_str(&part.text().replace("\\\"", "\"").replace("\\n", " ")),
                "template_interpolation" => {
                    let value = self.evaluate(part.find_child("expression")?);
                    if parts.len() == 3 && !is_heredoc {
                        return Some(value);
                    }
                    text.push_str(&format_inline(&value));
                    references.extend(value.iter_locations().cloned());
                }
                "template_directive" => text.push_str(&placeholders::remove_statements(part.text())),
                _ => {}
            }
        }
        Some(Node::from_text(&text, template.location()).with_references(references.iter()))
    }

    fn evaluate_comprehension(&mut self, comprehension: Syntax<'f>) -> Option<Node> {
        let introduction = comprehension.find_child("for_intro")?;
        let names = introduction.list_labels();
        let collection = self.evaluate(introduction.find_child("expression")?);
        let filter = comprehension.find_child("for_cond").and_then(|filter| filter.find_child("expression"));

        let mut results = Vec::new();
        for (key, value) in list_elements(&collection)? {
            let binding_count = self.bindings.len();
            self.bindings.extend(names.iter().copied().rev().zip([value, key]));
            let is_kept = filter.map_or(Some(true), |filter| parse_boolean(&self.evaluate(filter)));
            results.extend((is_kept != Some(false)).then(|| self.evaluate_children(comprehension)));
            self.bindings.truncate(binding_count);
        }

        let location = comprehension.location();
        if comprehension.kind() == "for_tuple_expr" {
            return Some(Node::from_items(results.into_iter().flatten(), location));
        }
        let entries = results.iter().filter_map(|result| Some((result.first()?.as_text()?, result.get(1)?.clone())));
        Some(Node::from_entries(entries, location))
    }
}

/// Returns the key and value of each element of `collection`, or `None` if it is not a collection.
pub fn list_elements(collection: &Node) -> Option<Vec<(Node, Node)>> {
    let to_element = |key: &str, value: &Node| (Node::from_text(key, value.location.clone()), value.clone());
    match &collection.value {
        Value::Mapping(entries) => Some(entries.iter().map(|(key, value)| to_element(key, value)).collect()),
        Value::Sequence(items) => {
            Some(items.iter().enumerate().map(|(index, item)| to_element(&index.to_string(), item)).collect())
        }
        Value::Null | Value::Scalar(_) => None,
    }
}

/// Formats `value` for interpolation. A list is formatted as JSON, because only `jsonencode` can put one in a string.
fn format_inline(value: &Node) -> String {
    match &value.value {
        Value::Scalar(text) if !text.contains('\n') => text.to_string(),
        Value::Sequence(items) if items.iter().all(|item| item.as_known_text().is_some()) => {
            serde_json::Value::from_iter(items.iter().filter_map(Node::as_text)).to_string()
        }
        _ => format_placeholder("value"),
    }
}

/// Appends the operands and operators of `syntax`. The grammar's nesting does not follow HCL's precedence.
fn flatten_operations<'f>(syntax: Syntax<'f>, tokens: &mut Vec<Syntax<'f>>) {
    for child in syntax.list_children() {
        let is_operation = matches!(child.kind(), "operation" | "binary_operation" | "unary_operation" | "conditional");
        if is_operation || syntax.kind() == "conditional" && child.kind() == "expression" {
            flatten_operations(child, tokens);
        } else {
            tokens.push(child);
        }
    }
}

fn parse_boolean(value: &Node) -> Option<bool> {
    value.as_text()?.parse().ok()
}

fn apply_operator(operator: &str, operands: [Option<Node>; 2]) -> Option<Node> {
    let decisive_value = matches!(operator, "||" | "&&").then_some(operator == "||");
    let is_decisive = |operand: &&Node| decisive_value.is_some() && parse_boolean(operand) == decisive_value;
    if let Some(operand) = operands.iter().flatten().find(is_decisive) {
        return Some(operand.clone());
    }

    let [left, right] = operands.each_ref().map(|operand| operand.as_ref().filter(|value| !value.is_unknown()));
    let (left, right) = (left?, right?);
    let parse_number = |value: &Node| value.as_text()?.parse::<f64>().ok();
    let result = match operator {
        "||" | "&&" => parse_boolean(left).and(parse_boolean(right))?,
        "==" | "!=" if left.is_null() || right.is_null() => (left.is_null() == right.is_null()) == (operator == "=="),
        "==" | "!=" => (left.as_text()? == right.as_text()?) == (operator == "=="),
        "<" | ">=" => (parse_number(left)? < parse_number(right)?) == (operator == "<"),
        _ => (parse_number(left)? > parse_number(right)?) == (operator == ">"),
    };
    Some(to_boolean(result, &[left, right]))
}
