//! The conventions of a language, grouped by their reader. A language overrides the fields of a `DEFAULT`.

use std::ops::Range;

use crate::syntax::Declaration;
use crate::syntax::node::Node;
use crate::syntax::product::conventions::CandidateFile;
use crate::syntax::product::imports::Reference;
use crate::syntax::workarounds::Workaround;

/// How to parse a file, recover from an error and name its symbols.
pub struct SyntaxProfile {
    /// Returns false if a file, given its path and text, has one of the language's extensions and is something else.
    pub is_source: fn(&str, &str) -> bool,
    /// Replaces the markup around the code, which the grammar rejects, with code of the same length.
    pub mask_markup: Option<fn(&str) -> String>,
    /// The tables of workarounds, in the order of application.
    pub workarounds: &'static [&'static [Workaround]],
    /// Returns true if the grammar reports an error at a node that is valid.
    pub is_spurious_error: fn(Node<'_>) -> bool,
    /// Returns the lines below a root node that the grammar misreads without reporting an error.
    pub list_misparsed_lines: fn(Node<'_>) -> Vec<u32>,
    /// A line that starts with one of these continues the statement that has the same indentation.
    pub continuation_words: &'static [&'static str],
    /// The delimiters of the strings that can span lines.
    pub multi_line_quotes: &'static [&'static str],
    /// Returns true if the lines open a multi-line literal that has no quotes, and do not close it.
    pub has_open_literal: fn(&[&str]) -> bool,
    /// Returns true for a statement that is only a string, which has no more effect than a comment.
    pub is_docstring: fn(Node<'_>) -> bool,
    /// Every declaration contains one of these. Empty if a declaration needs no keyword.
    pub declaration_keywords: &'static [&'static str],
    /// Parses a declaration that its `name` field alone does not name.
    pub parse_special_declaration: fn(Node<'_>) -> Option<Declaration>,
    /// Finds the child with the role of a field, for a grammar that does not name its fields.
    pub find_unnamed_field: Option<FieldFinder>,
}

type FieldFinder = for<'t> fn(Node<'t>, &str) -> Option<Node<'t>>;

impl SyntaxProfile {
    pub const DEFAULT: Self = Self {
        is_source: |_, _| true,
        mask_markup: None,
        workarounds: &[],
        is_spurious_error: |_| false,
        list_misparsed_lines: |_| Vec::new(),
        continuation_words: &["else"],
        multi_line_quotes: &[],
        has_open_literal: |_| false,
        is_docstring: |_| false,
        declaration_keywords: &[],
        parse_special_declaration: |_| None,
        find_unnamed_field: None,
    };
}

/// The imports and conventions that decide which files are product code.
pub struct ProductProfile {
    /// Returns the modules that a file imports, given its path and text.
    pub extract_references: fn(&str, &str) -> Vec<Reference>,
    /// The extensions of other formats whose files have imports of this language, separated by spaces.
    pub component_extensions: &'static str,
    /// The suffixes under which an import names the compiled output of a file.
    pub output_suffixes: &'static [&'static str],
    /// Returns true if importing a directory loads the file in it that has this stem.
    pub is_directory_module: fn(&str) -> bool,
    /// True if a package's name is unique, whichever source root holds it.
    pub has_unique_package_names: bool,
    /// Returns true if the build keeps the file at a path out of the product.
    pub is_excluded_from_build: fn(&str) -> bool,
    /// Returns true if a framework or the build loads the file without an import.
    pub is_loaded_by_convention: fn(&CandidateFile<'_>) -> bool,
    /// Returns true if a test runner collects the file, provided that it has tests.
    pub is_collected: fn(&CandidateFile<'_>) -> bool,
    /// The starts of the lines that import a test framework or declare a test.
    pub test_line_prefixes: &'static [&'static str],
    /// The starts of the lines that define a test function. Product code may have one too.
    pub test_function_prefixes: &'static [&'static str],
}

impl ProductProfile {
    pub const DEFAULT: Self = Self {
        extract_references: |_, _| Vec::new(),
        component_extensions: "",
        output_suffixes: &[],
        is_directory_module: |_| false,
        has_unique_package_names: false,
        is_excluded_from_build: |_| false,
        is_loaded_by_convention: |file| file.is_autoloaded() && !file.may_be_test(),
        is_collected: |_| true,
        test_line_prefixes: &[],
        test_function_prefixes: &[],
    };
}

/// How the language's test frameworks declare, skip and assert.
pub struct TestProfile {
    pub function_kinds: &'static [&'static str],
    pub suite_kinds: &'static [&'static str],
    /// The kind of the child that holds a declaration's annotations. `None` if they precede the declaration.
    pub annotation_list_kind: Option<&'static str>,
    /// Returns true if an annotation with this unqualified name marks a test.
    pub is_test_annotation: fn(&str) -> bool,
    /// Returns the names that act as annotations of a test, or as modifiers such as `skip`, and are written elsewhere.
    pub list_modifiers: fn(Node<'_>) -> Vec<&str>,
    pub skip_annotations: &'static [&'static str],
    /// True if a function whose name starts with `test` is a test.
    pub has_test_name_prefix: bool,
    /// True if a call such as `it("title", body)` declares a test.
    pub has_test_calls: bool,
    /// Parses a call that declares a test in a form of the language's own frameworks.
    pub parse_special_call: fn(Node<'_>) -> Option<TestCall<'_>>,
    /// The receivers that such a call may have.
    pub test_call_receivers: &'static [&'static str],
    /// The kinds other than strings that can be the title in such a call.
    pub title_kinds: &'static [&'static str],
    /// The callees that skip the running test.
    pub skip_calls: &'static [&'static str],
    /// The kinds that wrap the statements of a body.
    pub statement_list_kinds: &'static [&'static str],
    /// The kinds of the statements that end in their condition.
    pub trailing_condition_kinds: &'static [&'static str],
    /// The kinds of the statements that are assertions.
    pub assertion_kinds: &'static [&'static str],
    /// Lowercase prefixes of assertion functions, beyond those that all languages share.
    pub assertion_prefixes: &'static [&'static str],
    /// Returns the callee of a node that may be an assertion.
    pub get_assertion_callee: fn(Node<'_>) -> Option<Node<'_>>,
    pub inline_tests: Option<InlineTests>,
}

impl TestProfile {
    pub const DEFAULT: Self = Self {
        function_kinds: &[],
        suite_kinds: &[],
        annotation_list_kind: None,
        is_test_annotation: |name| name == "test",
        list_modifiers: |_| Vec::new(),
        skip_annotations: &[],
        has_test_name_prefix: true,
        has_test_calls: true,
        parse_special_call: |_| None,
        test_call_receivers: &[],
        title_kinds: &[],
        skip_calls: &[],
        statement_list_kinds: &[],
        trailing_condition_kinds: &[],
        assertion_kinds: &[],
        assertion_prefixes: &[],
        get_assertion_callee: |node| node.get_callee(),
        inline_tests: None,
    };
}

/// A call that declares a test case or a suite.
pub struct TestCall<'t> {
    pub title: &'t str,
    pub is_suite: bool,
    pub is_skipped: bool,
    pub is_focused: bool,
}

/// A module of tests inside a product file.
pub struct InlineTests {
    /// The text with which the module conventionally starts.
    pub module_header: &'static str,
    pub is_test_module: fn(Node<'_>) -> bool,
    /// Returns the byte range of the first such module below a root node, with its attribute.
    pub find_test_module: fn(Node<'_>) -> Option<Range<usize>>,
    /// Source fragments that can disable a test without removing any of its lines.
    pub disabling_markers: &'static [&'static str],
}

/// What mutation testing can edit, and the text that it inserts.
pub struct MutationProfile {
    /// The kinds whose second child is a binary operator.
    pub binary_kinds: &'static [&'static str],
    /// The kinds whose `condition` field can be negated.
    pub conditional_kinds: &'static [&'static str],
    /// The kinds of parentheses around a condition.
    pub parenthesized_kinds: &'static [&'static str],
    /// The kinds of the conditions that bind a pattern, and so cannot be negated.
    pub binding_condition_kinds: &'static [&'static str],
    pub negation_operator: &'static str,
    /// The kinds of the statements that discard a value.
    pub expression_statement_kinds: &'static [&'static str],
    /// The kinds of the calls that can be removed from such a statement.
    pub call_kinds: &'static [&'static str],
    /// Returns true for a call whose value is discarded, in a grammar that has no node for such a statement.
    pub is_unwrapped_call_statement: fn(Node<'_>) -> bool,
    pub empty_statement: &'static str,
    /// The starts of logging calls, beyond those that all languages share.
    pub logging_prefixes: &'static [&'static str],
}

impl MutationProfile {
    pub const DEFAULT: Self = Self {
        binary_kinds: &[],
        conditional_kinds: &[],
        parenthesized_kinds: &[],
        binding_condition_kinds: &[],
        negation_operator: "!",
        expression_statement_kinds: &[],
        call_kinds: &[],
        is_unwrapped_call_statement: |_| false,
        empty_statement: "{}",
        logging_prefixes: &[],
    };
}
