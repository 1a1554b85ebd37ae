//! The registry entries of JavaScript and TypeScript.

use ast_grep_language::SupportLang;

use super::{JavaScriptAdapter, kinds, packaging, product, testing, typescript_workarounds, workarounds};
use crate::analysis::index::has_marker_on_first_line;
use crate::analysis::language::{Feature, Language, LanguageDefinition, SyntaxProfile};
use crate::syntax::Declaration;
use crate::syntax::node::Node;

pub const JAVASCRIPT: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::JavaScript,
    base_language: None,
    extensions: &["js", "jsx", "mjs", "cjs"],
    matches_file_name: |_| false,
    features: &[Feature::UncheckedArguments],
    adapter: &JavaScriptAdapter,
    kinds: &kinds::KINDS,
    syntax: &SYNTAX,
    product: &product::PRODUCT,
    tests: &testing::TESTS,
    mutation: &testing::MUTATION,
    classify_project: packaging::classify_project,
    is_existence_guard: |node| node.kind() == "if_statement" && has_marker_on_first_line(node, &["typeof "]),
};

const SYNTAX: SyntaxProfile = SyntaxProfile {
    workarounds: &[workarounds::WORKAROUNDS],
    continuation_words: &["else", "finally"],
    multi_line_quotes: &["`"],
    parse_special_declaration: parse_assigned_function,
    is_docstring: |node| {
        node.kind() == "expression_statement" && node.get_first_child().is_some_and(|child| child.kind() == "string")
    },
    ..SyntaxProfile::DEFAULT
};

pub const TYPESCRIPT: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::TypeScript,
    base_language: Some(Language::JavaScript),
    extensions: &["ts", "mts", "cts"],
    features: &[],
    syntax: &SyntaxProfile { workarounds: &[typescript_workarounds::WORKAROUNDS, workarounds::WORKAROUNDS], ..SYNTAX },
    ..JAVASCRIPT
};

pub const TSX: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::Tsx,
    base_language: Some(Language::TypeScript),
    extensions: &["tsx"],
    ..TYPESCRIPT
};

/// Parses a variable, a property or a field whose value is a function.
fn parse_assigned_function(node: Node<'_>) -> Option<Declaration> {
    let (name_field, value_field) = match node.kind() {
        "variable_declarator" | "public_field_definition" => ("name", "value"),
        "assignment_expression" => ("left", "right"),
        "pair" => ("key", "value"),
        "field_definition" => ("property", "value"),
        _ => return None,
    };
    let is_function = node.get_field(value_field)?.has_kind(&["arrow_function", "function_expression"]);
    node.get_field(name_field).filter(|_| is_function).map(|name| Declaration::from_name(name, true))
}
