//! The test conventions and mutation operators of Java.

use crate::analysis::language::{MutationProfile, TestProfile};

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["method_declaration"],
    suite_kinds: &["class_declaration"],
    annotation_list_kind: Some("modifiers"),
    is_test_annotation: |name| name.ends_with("Test"),
    skip_annotations: &["Ignore", "Disabled"],
    has_test_calls: false,
    skip_calls: &["skip", "this.skip"],
    assertion_kinds: &["assert_statement"],
    assertion_prefixes: &["andexpect"],
    ..TestProfile::DEFAULT
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &["binary_expression"],
    conditional_kinds: &["if_statement", "ternary_expression"],
    parenthesized_kinds: &["parenthesized_expression"],
    expression_statement_kinds: &["expression_statement"],
    call_kinds: &["method_invocation"],
    logging_prefixes: &["System.out.", "System.err."],
    ..MutationProfile::DEFAULT
};
