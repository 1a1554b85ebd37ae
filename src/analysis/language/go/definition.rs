//! The registry entry of Go.

use ast_grep_language::SupportLang;

use super::{GoAdapter, kinds, packaging, product, testing, workarounds};
use crate::analysis::language::{Feature, LanguageDefinition, SyntaxProfile};
use crate::syntax::node::Node;
use crate::syntax::{Declaration, parse_type_name};

pub const GO: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::Go,
    base_language: None,
    extensions: &["go"],
    matches_file_name: |_| false,
    features: &[Feature::CheckedReceivers, Feature::ExposedPrivateTypes, Feature::StructuralInterfaces],
    adapter: &GoAdapter,
    kinds: &kinds::KINDS,
    syntax: &SYNTAX,
    product: &product::PRODUCT,
    tests: &testing::TESTS,
    mutation: &testing::MUTATION,
    classify_project: packaging::classify_project,
    is_existence_guard: |_| false,
};

const SYNTAX: SyntaxProfile = SyntaxProfile {
    workarounds: &[workarounds::WORKAROUNDS],
    is_spurious_error: workarounds::is_terminator_optional,
    multi_line_quotes: &["`"],
    parse_special_declaration: parse_method,
    ..SyntaxProfile::DEFAULT
};

/// Parses a method, which is qualified by the type of its receiver.
fn parse_method(node: Node<'_>) -> Option<Declaration> {
    if node.kind() != "method_declaration" {
        return None;
    }
    let owner = parse_type_name(node.get_field("receiver")?)?;
    let method = Declaration::from_name(node.get_field("name")?, true);
    Some(Declaration { name: format!("{owner}.{}", method.name), ..method })
}
