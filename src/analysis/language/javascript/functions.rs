//! Extracts the signatures of JavaScript and TypeScript functions.

use std::sync::Arc;

use crate::analysis::index::{ArgumentMismatch, Parameter, ParameterKind, Signature, Symbol, SymbolKind};
use crate::syntax::node::Node;

pub fn parse_function(name: &str, node: Node<'_>, path: &Arc<str>) -> Symbol {
    let is_typescript = path.trim_end_matches('x').ends_with("ts");
    let untyped_body = node.get_field("body").filter(|_| !is_typescript);

    let parameters = if untyped_body.is_some_and(|body| body.get_text().contains("arguments")) {
        vec![Parameter::new("arguments", ParameterKind::Variadic)]
    } else {
        let declarations = node
            .get_field("parameter")
            .map_or_else(|| node.list_field_children("parameters"), |parameter| vec![parameter]);
        declarations.into_iter().filter_map(|declaration| parse_parameter(declaration, untyped_body)).collect()
    };

    let mut function = Symbol::new(name, SymbolKind::Function, path, node);
    function.signatures.push(Signature {
        parameters,
        return_type: tokenize_annotation(node.get_field("return_type")),
        on_mismatch: if is_typescript { ArgumentMismatch::Error } else { ArgumentMismatch::Tolerated },
        ..Signature::default()
    });
    function
}

/// Parses a parameter other than `this`. In JavaScript, `untyped_body` shows whether the parameter is optional.
fn parse_parameter(declaration: Node<'_>, untyped_body: Option<Node<'_>>) -> Option<Parameter> {
    let pattern = declaration.get_field("pattern").or(declaration.get_field("left")).unwrap_or(declaration);
    let name = pattern.get_text().trim_start_matches('.');
    let mut parameter = match pattern.kind() {
        "this" => return None,
        "rest_pattern" => Parameter::new(name, ParameterKind::Variadic),
        "identifier" => Parameter::new(name, ParameterKind::Positional),
        _ => Parameter::new("", ParameterKind::Positional),
    };

    parameter.type_tokens = tokenize_annotation(declaration.get_field("type"));
    parameter.is_optional |= declaration.has_kind(&["optional_parameter", "assignment_pattern"])
        || declaration.get_field("value").is_some()
        || parameter.type_tokens.iter().any(|token| token == "void");

    if !parameter.is_optional && untyped_body.is_some_and(|body| has_presence_test(body, name)) {
        parameter.is_optional = true;
        parameter.is_inferred_optional = true;
    }
    Some(parameter)
}

/// Returns true if `body` tests the parameter `name` for truthiness, `null` or `undefined`.
fn has_presence_test(body: Node<'_>, name: &str) -> bool {
    let is_presence_test = |expression: Node<'_>| {
        let operator = expression.get_field_text("operator");
        expression.has_kind(&["parenthesized_expression", "ternary_expression", "unary_expression", "spread_element"])
            || expression.has_child("optional_chain")
            || ["||", "??", "&&", "||=", "??="].contains(&operator)
            || operator.contains('=')
                && ["undefined", "null"].iter().any(|nullish| expression.get_text().contains(nullish))
    };

    let occurrences = body.find_all(|node| node.is_name() && node.get_text() == name);
    occurrences.into_iter().filter_map(Node::parent).any(is_presence_test)
}

/// Returns the tokens of a type annotation, without its colon and with string literals in double quotes.
pub fn tokenize_annotation(annotation: Option<Node<'_>>) -> Vec<String> {
    let Some(annotation) = annotation else { return Vec::new() };
    let mut tokens = Vec::new();

    annotation.walk_subtree(|node| {
        let is_string_literal = node.kind() == "string" && !node.is_leaf();
        if is_string_literal {
            tokens.push(format!("\"{}\"", node.get_unquoted_text()));
        } else if node.is_leaf() && !node.is_comment() && node.get_text() != ":" {
            tokens.push(node.get_text().into());
        }
        !is_string_literal
    });
    tokens
}
