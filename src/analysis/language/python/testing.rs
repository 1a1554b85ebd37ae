//! The test conventions and mutation operators of Python.

use crate::analysis::language::{MutationProfile, TestProfile};

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["function_definition"],
    suite_kinds: &["class_definition"],
    skip_annotations: &["skip"],
    skip_calls: &["skip", "pytest.skip", "self.skipTest"],
    assertion_kinds: &["assert_statement"],
    ..TestProfile::DEFAULT
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &["binary_operator", "boolean_operator", "comparison_operator"],
    conditional_kinds: &["elif_clause", "if_statement"],
    parenthesized_kinds: &["parenthesized_expression"],
    expression_statement_kinds: &["expression_statement"],
    call_kinds: &["await", "call"],
    negation_operator: "not ",
    empty_statement: "pass",
    ..MutationProfile::DEFAULT
};
