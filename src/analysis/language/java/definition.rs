//! The registry entry of Java.

use ast_grep_language::SupportLang;

use super::{JavaAdapter, kinds, packaging, product, testing, workarounds};
use crate::analysis::language::{Feature, LanguageDefinition, SyntaxProfile};

pub const JAVA: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::Java,
    base_language: None,
    extensions: &["java"],
    matches_file_name: |_| false,
    features: &[Feature::CapitalizedGetters, Feature::CheckedReceivers, Feature::InheritedOverloads, Feature::RawTypes],
    adapter: &JavaAdapter,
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
    continuation_words: &["else", "finally"],
    multi_line_quotes: &["\"\"\""],
    ..SyntaxProfile::DEFAULT
};
