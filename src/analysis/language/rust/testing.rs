//! The test conventions and mutation operators of Rust.

use std::ops::Range;

use crate::analysis::language::{InlineTests, MutationProfile, TestProfile};
use crate::syntax::node::Node;

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["function_item"],
    is_test_annotation: |name| matches!(name, "test" | "rstest"),
    skip_annotations: &["ignore"],
    has_test_name_prefix: false,
    skip_calls: &["skip"],
    get_assertion_callee,
    inline_tests: Some(InlineTests {
        module_header: "#[cfg(test)]\nmod tests {",
        is_test_module,
        find_test_module,
        disabling_markers: &["#[ignore", "#[should_panic", "#[cfg", "return"],
    }),
    ..TestProfile::DEFAULT
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &["binary_expression"],
    conditional_kinds: &["if_expression"],
    parenthesized_kinds: &["parenthesized_expression"],
    binding_condition_kinds: &["let_chain", "let_condition"],
    expression_statement_kinds: &["expression_statement"],
    call_kinds: &["await_expression", "call_expression"],
    ..MutationProfile::DEFAULT
};

fn get_assertion_callee(node: Node<'_>) -> Option<Node<'_>> {
    if node.kind() == "macro_invocation" {
        return node.get_field("macro");
    }
    // The callee of a method call is a `field_expression`, and `.expect` only unwraps.
    node.get_callee().filter(|callee| callee.kind() != "field_expression")
}

fn is_test_module(node: Node<'_>) -> bool {
    node.kind() == "mod_item"
        && node.get_previous_sibling().is_some_and(|attribute| attribute.get_text() == "#[cfg(test)]")
}

fn find_test_module(root: Node<'_>) -> Option<Range<usize>> {
    let module =
        root.list_children().into_iter().find(|item| is_test_module(*item) && item.get_field("body").is_some())?;
    Some(module.get_previous_sibling()?.get_byte_range().start..module.get_byte_range().end)
}
