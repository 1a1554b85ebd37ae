//! The registry entry of Python.

use ast_grep_language::SupportLang;

use super::{PythonAdapter, kinds, packaging, product, testing, workarounds};
use crate::analysis::index::has_marker_on_first_line;
use crate::analysis::language::{Feature, LanguageDefinition, SyntaxProfile};
use crate::syntax::node::Node;

pub const PYTHON: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::Python,
    base_language: None,
    extensions: &["py", "pyi", "pyw", "wsgi"],
    matches_file_name: |_| false,
    features: &[Feature::NamedModuleImports, Feature::ParentPackages],
    adapter: &PythonAdapter,
    kinds: &kinds::KINDS,
    syntax: &SYNTAX,
    product: &product::PRODUCT,
    tests: &testing::TESTS,
    mutation: &testing::MUTATION,
    classify_project: packaging::classify_project,
    is_existence_guard,
};

const SYNTAX: SyntaxProfile = SyntaxProfile {
    workarounds: &[workarounds::WORKAROUNDS],
    continuation_words: &["else", "elif", "except", "finally"],
    multi_line_quotes: &["\"\"\"", "'''"],
    declaration_keywords: &["def", "class"],
    is_docstring: |node| {
        node.kind() == "expression_statement" && node.get_first_child().is_some_and(|child| child.kind() == "string")
    },
    ..SyntaxProfile::DEFAULT
};

fn is_existence_guard(node: Node<'_>) -> bool {
    const LOOKUP_ERRORS: &[&str] = &["ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"];

    match node.kind() {
        "try_statement" => {
            let mut handlers = node.list_children().into_iter().filter(|child| child.kind() == "except_clause");
            handlers.any(|handler| has_marker_on_first_line(handler, LOOKUP_ERRORS))
        }
        "with_statement" => has_marker_on_first_line(node, &["raises", "Raises"]),
        "if_statement" => has_marker_on_first_line(node, &["hasattr("]),
        "call" => has_marker_on_first_line(node, &["assert_raise"]),
        _ => false,
    }
}
