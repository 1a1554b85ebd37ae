//! The test conventions and mutation operators of JavaScript and TypeScript.

use crate::analysis::language::{MutationProfile, TestProfile};

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["function_declaration"],
    suite_kinds: &["class_declaration"],
    skip_annotations: &["skip"],
    skip_calls: &["skip", "this.skip"],
    assertion_prefixes: &["t.error"],
    ..TestProfile::DEFAULT
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &["binary_expression"],
    conditional_kinds: &["if_statement", "ternary_expression"],
    parenthesized_kinds: &["parenthesized_expression"],
    expression_statement_kinds: &["expression_statement"],
    call_kinds: &["await_expression", "call_expression"],
    ..MutationProfile::DEFAULT
};
