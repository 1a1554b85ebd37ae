//! Generates mutations of a syntax tree: swapped operators, negated conditions and removed calls.

use std::ops::Range;

use super::results::pattern;
use crate::syntax::ParsedFile;
use crate::syntax::node::Node;
use crate::text;
use crate::verdict::LineRange;

const MAX_SNIPPET_LENGTH: usize = 80;
const OPERATOR_PAIRS: &[(&str, &str)] =
    &[("<", "<="), (">", ">="), ("==", "!="), ("===", "!=="), ("&&", "||"), ("and", "or"), ("+", "-")];

/// One edit of a source file.
#[derive(Debug)]
pub struct Mutation {
    pub line: u32,
    /// The byte range that `replacement` replaces.
    span: Range<usize>,
    replacement: String,
    /// Completes the sentence "The tests still pass when".
    pub description: String,
}

impl Mutation {
    fn new(node: Node, replacement: &str, description: String) -> Self {
        Self { line: node.get_start_line(), span: node.get_byte_range(), replacement: replacement.into(), description }
    }

    pub fn apply_to(&self, source: &str) -> String {
        [&source[..self.span.start], &self.replacement, &source[self.span.end..]].concat()
    }
}

/// Returns the mutations of the lines in `tree` for which `is_changed` is true, outside tests and logging calls.
pub fn generate_mutations(tree: &ParsedFile, is_changed: impl Fn(LineRange) -> bool) -> Vec<Mutation> {
    let inline_tests = tree.language.get_definition().tests.inline_tests.as_ref();
    let is_test_module = |node: Node<'_>| inline_tests.is_some_and(|tests| (tests.is_test_module)(node));
    let mut mutations = Vec::new();
    Node::from_root(tree).walk_subtree(|node| {
        if !is_changed(node.get_line_range()) || is_test_module(node) || is_logging_call(node) {
            return false;
        }
        let candidates = [swap_operator(tree.source(), node), negate_condition(node), remove_call(node)];
        mutations.extend(
            candidates.into_iter().flatten().filter(|mutation| is_changed(LineRange::from_line(mutation.line))),
        );
        true
    });
    mutations
}

fn swap_operator(source: &str, node: Node) -> Option<Mutation> {
    let operator = get_binary_operator(node)?;
    let mut swaps = OPERATOR_PAIRS.iter().flat_map(|&(left, right)| [(left, right), (right, left)]);
    let (_, replacement) = swaps.find(|(original, _)| *original == operator.get_text())?;

    let left_source = &source[node.get_byte_range().start..operator.get_byte_range().start];
    let right_source = &source[operator.get_byte_range().end..node.get_byte_range().end];
    let mutated_source = [left_source, replacement, right_source].concat();
    let description = format!("{} becomes {}", format_snippet(node.get_text()), format_snippet(&mutated_source));
    Some(Mutation::new(operator, replacement, description))
}

fn negate_condition(node: Node) -> Option<Mutation> {
    let profile = node.get_definition().mutation;
    let mut condition = node.get_field("condition").filter(|_| node.has_kind(profile.conditional_kinds))?;
    if condition.has_kind(profile.parenthesized_kinds) {
        let [inner] = condition.list_children_with_comments()[..] else { return None };
        condition = inner;
    }
    // `swap_operator` produces an equivalent mutation for `==`.
    let is_equality =
        get_binary_operator(condition).is_some_and(|operator| pattern!("^[!=]==?$").is_match(operator.get_text()));
    if is_equality || condition.has_kind(profile.binding_condition_kinds) {
        return None;
    }

    let source = condition.get_text();
    let description = format!("the condition {} is negated", format_snippet(source));
    Some(Mutation::new(condition, &format!("{}({source})", profile.negation_operator), description))
}

fn remove_call(node: Node) -> Option<Mutation> {
    let description = format!("the call {} is removed", format_snippet(get_statement_call(node)?.get_text()));
    Some(Mutation::new(node, node.get_definition().mutation.empty_statement, description))
}

fn get_binary_operator(node: Node) -> Option<Node> {
    let is_binary = node.has_kind(node.get_definition().mutation.binary_kinds);
    if is_binary { node.list_all_children().get(1).copied() } else { None }
}

/// Returns the call when `node` is a statement that consists of one.
fn get_statement_call(node: Node) -> Option<Node> {
    let profile = node.get_definition().mutation;
    if (profile.is_unwrapped_call_statement)(node) {
        return Some(node);
    }
    let statement = Some(node).filter(|node| node.has_kind(profile.expression_statement_kinds))?;
    statement.get_first_child().filter(|call| call.has_kind(profile.call_kinds))
}

/// Logging calls are not mutated, because tests are not expected to cover them.
fn is_logging_call(node: Node) -> bool {
    let logging_call =
        pattern!(r"^(?i)(?:self\.|this\.)?_?(?:print\(|debug\(|(?:console|log|logger|logging|warnings)\.)");
    let prefixes = node.get_definition().mutation.logging_prefixes;
    let source = node.get_text();
    get_statement_call(node).is_some()
        && (logging_call.is_match(source) || prefixes.iter().any(|prefix| source.starts_with(prefix)))
}

/// Returns `source` as a masked, single-line code span.
fn format_snippet(source: &str) -> String {
    let line = text::mask_secrets(source).split_whitespace().collect::<Vec<_>>().join(" ");
    format!("`{}`", text::truncate_text(&line, MAX_SNIPPET_LENGTH).replace('`', "'"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    /// Returns each mutated form of line 2 of `source`, and asserts that the mutated file parses.
    fn mutate_second_line(language: Language, source: &str) -> Vec<String> {
        let apply_mutation = |mutation: &Mutation| {
            let mutated_source = mutation.apply_to(source);
            assert_eq!(ParsedFile::new(language, &mutated_source).unwrap().list_error_ranges(), [], "{mutated_source}");
            mutated_source.lines().nth(1).unwrap().trim().to_owned()
        };
        let tree = ParsedFile::new(language, source).unwrap();
        generate_mutations(&tree, |lines| lines.overlaps(LineRange::from_line(2))).iter().map(apply_mutation).collect()
    }

    #[test]
    fn mutates_conditions_operators_and_calls() {
        assert_eq!(
            mutate_second_line(Language::Python, "def f(a):\n    if a < 3: save(a)\n    return a + 1\n"),
            ["if not (a < 3): save(a)", "if a <= 3: save(a)", "if a < 3: pass"]
        );
        assert_eq!(
            mutate_second_line(Language::TypeScript, "function f(a: Array<number>) {\n if (a === b) save(a);\n}"),
            ["if (a !== b) save(a);", "if (a === b) {}"]
        );
        for (language, source) in [
            (Language::Go, "package p; func f() {\n if a >= 3 { save(a) }\n}\n"),
            (Language::Rust, "fn f() {\n if a >= 3 { save(a); }\n}"),
            (Language::Kotlin, "fun f() {\n if (a >= 3) { save(a); a }\n}"),
            (Language::Java, "class A { void f() {\n if (a >= 3) { save(a); }\n} }"),
        ] {
            assert_eq!(mutate_second_line(language, source).len(), 3, "{language:?}");
        }
        assert_eq!(mutate_second_line(Language::Ruby, "def f\n 1 if a && b\nend"), ["1 if !(a && b)", "1 if a || b"]);
    }

    #[test]
    fn skips_logging_calls_and_inline_tests() {
        assert!(mutate_second_line(Language::Python, "x = 1\nlogger.info(x + 1)\n").is_empty());
        assert!(
            mutate_second_line(Language::Rust, "#[cfg(test)] mod tests {\n fn t() { check(1 + 1); }\n}").is_empty()
        );
    }
}
