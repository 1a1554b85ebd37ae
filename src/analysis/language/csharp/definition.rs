//! The registry entry of C#.

use ast_grep_language::SupportLang;

use super::{CSharpAdapter, kinds, packaging, product, testing, workarounds};
use crate::analysis::language::{Feature, LanguageDefinition, SyntaxProfile};

pub const CSHARP: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::CSharp,
    base_language: None,
    extensions: &["cs", "csx"],
    matches_file_name: |_| false,
    features: &[Feature::InheritedOverloads],
    adapter: &CSharpAdapter,
    kinds: &kinds::KINDS,
    syntax: &SYNTAX,
    product: &product::PRODUCT,
    tests: &testing::TESTS,
    mutation: &testing::MUTATION,
    classify_project: packaging::classify_project,
    // The code in a conditional directive may not be compiled.
    is_existence_guard: super::nodes::is_conditional_directive,
};

const SYNTAX: SyntaxProfile = SyntaxProfile {
    workarounds: &[workarounds::WORKAROUNDS],
    continuation_words: &["catch", "else", "finally", "{"],
    multi_line_quotes: &["\"\"\""],
    ..SyntaxProfile::DEFAULT
};
