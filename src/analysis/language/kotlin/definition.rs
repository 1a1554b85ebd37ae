//! The registry entry of Kotlin.

use ast_grep_language::SupportLang;

use super::{KotlinAdapter, fields, kinds, product, testing, workarounds};
use crate::analysis::language::{Feature, Language, LanguageDefinition, SyntaxProfile, java};

pub const KOTLIN: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::Kotlin,
    base_language: Some(Language::Java),
    extensions: &["kt"],
    // A Gradle script is build configuration, which the dependency checks read.
    matches_file_name: |name| name.ends_with(".kts") && !name.ends_with(".gradle.kts"),
    features: &[
        Feature::CheckedReceivers,
        Feature::ImportedExtensions,
        Feature::InheritedOverloads,
        Feature::TrailingLambdas,
    ],
    adapter: &KotlinAdapter,
    kinds: &kinds::KINDS,
    syntax: &SYNTAX,
    product: &product::PRODUCT,
    tests: &testing::TESTS,
    mutation: &testing::MUTATION,
    ..java::JAVA
};

const SYNTAX: SyntaxProfile = SyntaxProfile {
    workarounds: &[workarounds::WORKAROUNDS],
    list_misparsed_lines: workarounds::list_misparsed_lines,
    continuation_words: &["else", "catch", "finally"],
    multi_line_quotes: &["\"\"\""],
    declaration_keywords: &["fun", "class", "interface", "object"],
    find_unnamed_field: Some(fields::find_field),
    ..SyntaxProfile::DEFAULT
};
