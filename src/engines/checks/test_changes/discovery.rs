//! Finds the test cases and suites of a file, in each language's common frameworks.

use rustc_hash::FxHashSet;

use super::assertions::count_assertions;
use crate::analysis::language::TestCall;
use crate::syntax::ParsedFile;
use crate::syntax::node::Node;
use crate::verdict::LineRange;

const CASE_FUNCTIONS: &[&str] = &["it", "test", "specify", "scenario"];
const SUITE_FUNCTIONS: &[&str] = &["describe", "context", "suite"];

/// A test case or a suite.
#[derive(Debug)]
pub struct TestDefinition {
    pub name: String,
    pub lines: LineRange,
    pub is_suite: bool,
    /// Zero for a suite, and for a test whose text is identical on both sides.
    pub assertion_count: usize,
    /// True if it is skipped unconditionally, not only on some platform or version.
    pub is_skipped: bool,
    /// True if it disables the other tests, as `it.only` does.
    pub is_focused: bool,
}

/// Returns the tests on base and on head. An element of `sides` is `None` if the file does not exist there.
pub fn discover_tests(sides: [Option<&ParsedFile>; 2]) -> [Vec<TestDefinition>; 2] {
    let sides = sides.map(|parsed| parsed.map(find_test_nodes).unwrap_or_default());
    let [base_texts, head_texts] =
        sides.each_ref().map(|tests| tests.iter().map(|(_, node)| node.get_text()).collect::<FxHashSet<_>>());

    let with_assertion_count = |(mut test, node): (TestDefinition, Node<'_>)| {
        let is_unchanged = base_texts.contains(node.get_text()) && head_texts.contains(node.get_text());
        if !test.is_suite && !is_unchanged {
            test.assertion_count = count_assertions(node);
        }
        test
    };
    sides.map(|tests| tests.into_iter().map(with_assertion_count).collect())
}

fn find_test_nodes(parsed: &ParsedFile) -> Vec<(TestDefinition, Node<'_>)> {
    let profile = parsed.language.get_definition().tests;
    let mut tests = Vec::new();
    // Attributes and decorators precede the declaration that they apply to.
    let mut pending_decorators: Vec<&str> = Vec::new();
    Node::from_root(parsed).walk_subtree(|node| {
        if profile.annotation_list_kind.is_none() && node.is_decorator() {
            pending_decorators.push(node.get_text());
            return false;
        }

        let test = parse_test_declaration(node, &pending_decorators).or_else(|| {
            let TestCall { title, is_suite, is_skipped, is_focused } =
                (profile.parse_special_call)(node).or_else(|| parse_test_call(node))?;
            let lines = node.get_line_range();
            Some(TestDefinition { name: title.into(), lines, is_suite, assertion_count: 0, is_skipped, is_focused })
        });
        if !pending_decorators.is_empty() && node.get_field("name").is_some() {
            pending_decorators.clear();
        }

        let is_test_case = test.as_ref().is_some_and(|test| !test.is_suite);
        tests.extend(test.map(|test| (test, node)));
        !is_test_case && !node.is_import()
    });
    tests
}

/// Parses a class, or a function that is a test because of its name, its annotations or `decorators`.
fn parse_test_declaration(node: Node<'_>, decorators: &[&str]) -> Option<TestDefinition> {
    let profile = node.get_definition().tests;
    let is_suite = node.has_kind(profile.suite_kinds);
    if !is_suite && !node.has_kind(profile.function_kinds) {
        return None;
    }
    let name = node.get_field("name")?;

    let annotation_list = profile.annotation_list_kind.and_then(|kind| node.find_child(kind));
    let modifiers = annotation_list.map(Node::list_children).unwrap_or_default();
    let annotation_texts = decorators.iter().copied().chain(modifiers.iter().map(|modifier| modifier.get_text()));
    let annotations: Vec<&str> =
        annotation_texts.filter_map(parse_annotation_name).chain((profile.list_modifiers)(node)).collect();
    let has_test_annotation = annotations.iter().any(|annotation| (profile.is_test_annotation)(annotation));
    let has_test_name = profile.has_test_name_prefix
        && name.get_text().get(..4).is_some_and(|prefix| prefix.eq_ignore_ascii_case("test"));
    if !is_suite && !has_test_annotation && !has_test_name {
        return None;
    }

    let has_skip_annotation = annotations.iter().any(|annotation| profile.skip_annotations.contains(annotation));
    Some(TestDefinition {
        name: name.get_unquoted_text().into(),
        lines: LineRange::new(name.get_start_line(), node.get_line_range().end),
        is_suite,
        assertion_count: 0,
        is_skipped: has_skip_annotation || starts_with_skip_call(node),
        is_focused: false,
    })
}

/// Returns the unqualified name in an annotation such as `@pytest.mark.skip(…)` or `#[tokio::test]`.
fn parse_annotation_name(annotation: &str) -> Option<&str> {
    annotation.split(['(', '=', ']']).next()?.trim().rsplit(['.', ':', '@', '[']).next()
}

/// Parses a call such as `it("…", …)`, `describe.only(…)` or `xit "…" do`.
fn parse_test_call(node: Node<'_>) -> Option<TestCall<'_>> {
    let profile = node.get_definition().tests;
    let callee = node.get_callee().filter(|_| profile.has_test_calls)?;
    let title = node.get_field("arguments")?.get_first_child()?;
    if !title.is_string() && !title.has_kind(profile.title_kinds) {
        return None;
    }

    let mut segments: Vec<&str> = callee.get_text().split('(').next()?.split('.').collect();
    let (prefix, function) = split_test_function(segments[0])?;
    segments.extend((profile.list_modifiers)(node));
    let has_body = node.get_field("block").is_some() || node.list_field_children("arguments").len() > 1;
    let has_other_receiver =
        node.get_field("receiver").is_some_and(|receiver| !profile.test_call_receivers.contains(&receiver.get_text()));
    if !has_body || has_other_receiver {
        return None;
    }

    Some(TestCall {
        title: title.get_unquoted_text(),
        is_suite: SUITE_FUNCTIONS.contains(&function) || segments.contains(&"describe"),
        is_skipped: prefix == "x" || segments.contains(&"skip") || starts_with_skip_call(node),
        is_focused: prefix == "f" || segments.contains(&"only"),
    })
}

/// Splits `name` into an optional `x` (skip) or `f` (focus) prefix and a known test function.
fn split_test_function(name: &str) -> Option<(&'static str, &str)> {
    ["", "x", "f"].into_iter().find_map(|prefix| {
        let function = name.strip_prefix(prefix)?;
        (CASE_FUNCTIONS.contains(&function) || SUITE_FUNCTIONS.contains(&function)).then_some((prefix, function))
    })
}

/// Returns true if the first statement of `test` is an unconditional call that skips it.
fn starts_with_skip_call(test: Node<'_>) -> bool {
    let profile = test.get_definition().tests;
    let function = test.get_field("block").or(test.list_field_children("arguments").pop()).unwrap_or(test);
    let first_statement = match function.get_field("body").and_then(Node::get_first_child) {
        Some(list) if list.has_kind(profile.statement_list_kinds) => list.get_first_child(),
        statement => statement,
    };
    first_statement.is_some_and(|statement| {
        let is_conditional = statement.has_kind(profile.trailing_condition_kinds);
        let callee = statement.get_text().split(['(', ' ']).next().unwrap_or_default();
        !is_conditional && profile.skip_calls.contains(&callee)
    })
}
