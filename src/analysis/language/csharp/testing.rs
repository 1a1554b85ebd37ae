//! The test conventions of xUnit, NUnit and MSTest, and the mutation operators of C#.

use super::nodes::{get_simple_name, list_attributes};
use crate::analysis::language::{MutationProfile, TestProfile};
use crate::syntax::node::Node;

pub const TESTS: TestProfile = TestProfile {
    function_kinds: &["method_declaration"],
    suite_kinds: &["class_declaration"],
    annotation_list_kind: Some("attribute_list"),
    is_test_annotation: |name| {
        ["Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod"]
            .iter()
            .any(|suffix| name.ends_with(suffix))
    },
    list_modifiers,
    skip_annotations: &["Explicit", "Ignore", "Skip"],
    has_test_name_prefix: false,
    has_test_calls: false,
    skip_calls: &["Assert.Ignore", "Assert.Inconclusive", "Assert.Skip"],
    assertion_prefixes: &["classicassert", "collectionassert", "didnotreceive", "musthave", "received", "stringassert"],
    ..TestProfile::DEFAULT
};

pub const MUTATION: MutationProfile = MutationProfile {
    binary_kinds: &["binary_expression"],
    conditional_kinds: &["conditional_expression", "if_statement"],
    parenthesized_kinds: &["parenthesized_expression"],
    binding_condition_kinds: &["is_pattern_expression"],
    expression_statement_kinds: &["expression_statement"],
    call_kinds: &["await_expression", "invocation_expression"],
    logging_prefixes: &["Console.", "Debug.", "Log.", "Logger.", "Trace.", "_log"],
    ..MutationProfile::DEFAULT
};

/// Returns the names of the attributes of `test`, and those of their arguments, as in `[Fact(Skip = "…")]`.
fn list_modifiers(test: Node<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    for attribute in list_attributes(test) {
        names.push(get_simple_name(attribute).trim_end_matches("Attribute"));
        let arguments = attribute.find_child("attribute_argument_list").map(Node::list_children).unwrap_or_default();
        let keywords: Vec<_> = arguments.iter().map(|argument| argument.get_field_text("name")).collect();
        let is_conditional = keywords.contains(&"SkipWhen") || keywords.contains(&"SkipUnless");
        names.extend(keywords.into_iter().filter(|_| !is_conditional));
    }
    names
}
