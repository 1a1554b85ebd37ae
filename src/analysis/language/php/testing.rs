//! The test conventions and mutation operators of PHP.

use super::declarations::has_doc_tag;
use super::kinds::KINDS;
use crate::analysis::language::{MutationProfile, TestProfile};
use crate::syntax::node::Node;

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["method_declaration"],
    suite_kinds: &["class_declaration"],
    annotation_list_kind: Some("attribute_list"),
    is_test_annotation: |name| name.rsplit('\\').next() == Some("Test"),
    list_modifiers,
    title_kinds: &["argument"],
    skip_calls: &[
        "$this->markTestSkipped",
        "self::markTestSkipped",
        "static::markTestSkipped",
        "$this->markTestIncomplete",
        "self::markTestIncomplete",
        "static::markTestIncomplete",
    ],
    assertion_prefixes: &["tobe", "tohave", "toequal", "tocontain", "tomatch", "tothrow", "throws"],
    ..TestProfile::DEFAULT
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &["binary_expression"],
    conditional_kinds: &["if_statement", "else_if_clause", "conditional_expression"],
    parenthesized_kinds: &["parenthesized_expression"],
    expression_statement_kinds: &["expression_statement"],
    call_kinds: &["function_call_expression", "member_call_expression", "scoped_call_expression"],
    empty_statement: ";",
    logging_prefixes: &["Log::", "$this->logger->", "$logger->", "error_log(", "logger("],
    ..MutationProfile::DEFAULT
};

/// Returns `Test` for a method with the `@test` tag, or the methods that are chained to a Pest test unconditionally.
fn list_modifiers(test: Node<'_>) -> Vec<&str> {
    if test.kind() == "method_declaration" {
        return Vec::from_iter(has_doc_tag(test, "@test").then_some("Test"));
    }

    let is_unconditional = |call: &Node<'_>| {
        let argument = call.get_field("arguments").and_then(Node::get_first_child);
        argument.and_then(Node::get_first_child).is_none_or(Node::is_string)
    };
    let chained_calls = test.ancestors().take_while(|ancestor| ancestor.has_kind(KINDS.method_calls));
    let names = chained_calls.filter(is_unconditional).map(|call| call.get_field_text("name"));
    names.map(|name| if name == "todo" { "skip" } else { name }).collect()
}
