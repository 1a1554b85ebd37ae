//! The test conventions and mutation operators of Kotlin.

use crate::analysis::index::contains_word;
use crate::analysis::language::{MutationProfile, TestCall, TestProfile, java};
use crate::syntax::node::Node;

/// Kotest's functions, in lowercase. The prefix `x` disables a test.
const CASE_FUNCTIONS: &str = "expect it scenario should test then";
const SUITE_FUNCTIONS: &str = "and context describe feature given when";

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["function_declaration"],
    has_test_name_prefix: false,
    parse_special_call: parse_kotest_call,
    skip_calls: &[],
    assertion_kinds: &[],
    assertion_prefixes: &["andexpect", "coverify"],
    get_assertion_callee,
    inline_tests: None,
    ..*java::JAVA.tests
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &[
        "additive_expression",
        "comparison_expression",
        "conjunction_expression",
        "disjunction_expression",
        "equality_expression",
    ],
    conditional_kinds: &["if_expression"],
    is_unwrapped_call_statement,
    empty_statement: "Unit",
    logging_prefixes: &["println("],
    ..MutationProfile::DEFAULT
};

/// The callee of an infix call, such as `total shouldBe 3`, is its operator.
fn get_assertion_callee(node: Node<'_>) -> Option<Node<'_>> {
    if node.kind() == "infix_expression" { node.list_children().get(1).copied() } else { node.get_callee() }
}

/// Parses `test("title") { … }` or `"title" { … }`, with an optional `.config(…)` before the lambda.
fn parse_kotest_call(node: Node<'_>) -> Option<TestCall<'_>> {
    node.get_field("block")?;
    let callee = node.get_callee()?;
    let is_configured = callee.get_field_text("member") == "config";
    let declaration = if is_configured { callee.get_field("object")? } else { node };

    let (function, title) = match declaration.get_callee().unwrap_or(declaration) {
        title if title.is_string() => ("test".into(), title),
        function => {
            let title = declaration.get_field("arguments")?.get_first_child()?.get_first_child()?;
            (function.get_unquoted_text().to_lowercase(), Some(title).filter(|title| title.is_string())?)
        }
    };
    let enabled_function = function.strip_prefix('x').unwrap_or(&function);
    let is_suite = contains_word(SUITE_FUNCTIONS, enabled_function);
    let title = title.get_unquoted_text();
    let is_disabled = is_configured && node.get_field_text("arguments").replace(' ', "").contains("enabled=false");
    (is_suite || contains_word(CASE_FUNCTIONS, enabled_function)).then(|| TestCall {
        title: title.trim_start_matches('!').trim_start_matches("f:").trim_start(),
        is_suite,
        is_skipped: function.starts_with('x') || title.starts_with('!') || is_disabled,
        is_focused: title.starts_with("f:"),
    })
}

/// The last statement of a block is its value, unless the block is a function's body.
fn is_unwrapped_call_statement(node: Node<'_>) -> bool {
    let is_discarded = |list: Node<'_>| {
        list.kind() == "statements"
            && (list.list_children().last() != Some(&node)
                || list.parent().is_some_and(|body| body.kind() == "function_body"))
    };
    node.kind() == "call_expression" && node.parent().is_some_and(is_discarded)
}
