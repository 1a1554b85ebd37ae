//! The registry entry of Rust.

use ast_grep_language::SupportLang;

use super::{RustAdapter, kinds, packaging, product, testing, workarounds};
use crate::analysis::language::{Feature, LanguageDefinition, SyntaxProfile};
use crate::syntax::node::Node;
use crate::syntax::{Declaration, parse_type_name};

pub const RUST: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::Rust,
    base_language: None,
    extensions: &["rs"],
    matches_file_name: |_| false,
    features: &[Feature::ExtensionBlocks],
    adapter: &RustAdapter,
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
    multi_line_quotes: &["\""],
    declaration_keywords: &["fn", "struct", "enum", "trait", "mod", "impl"],
    parse_special_declaration: parse_impl_block,
    ..SyntaxProfile::DEFAULT
};

/// Parses an `impl` block, which has the name of its type.
fn parse_impl_block(node: Node<'_>) -> Option<Declaration> {
    if node.kind() != "impl_item" {
        return None;
    }
    Some(Declaration { name: parse_type_name(node.get_field("type")?)?.into(), is_function: false })
}
