//! The registry entry of PHP.

use ast_grep_language::SupportLang;

use super::{PhpAdapter, inline_html, kinds, packaging, product, testing, workarounds};
use crate::analysis::index::has_marker_on_first_line;
use crate::analysis::language::{LanguageDefinition, SyntaxProfile};
use crate::syntax::node::Node;
use crate::text::has_extension;

pub const PHP: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::Php,
    base_language: None,
    extensions: &[
        "php", "php3", "php4", "php5", "php7", "php8", "phtml", "pht", "ctp", "inc", "module", "install", "theme",
    ],
    matches_file_name: |_| false,
    features: &[],
    adapter: &PhpAdapter,
    kinds: &kinds::KINDS,
    syntax: &SYNTAX,
    product: &product::PRODUCT,
    tests: &testing::TESTS,
    mutation: &testing::MUTATION,
    classify_project: packaging::classify_project,
    is_existence_guard,
};

const SYNTAX: SyntaxProfile = SyntaxProfile {
    is_source,
    mask_markup: Some(inline_html::mask_inline_html),
    workarounds: &[workarounds::WORKAROUNDS],
    continuation_words: &["else", "elseif", "catch", "finally", "endif", "endforeach", "endfor", "endwhile", "{"],
    multi_line_quotes: &["\"", "'"],
    declaration_keywords: &["function", "class", "interface", "trait", "enum"],
    ..SyntaxProfile::DEFAULT
};

/// Other languages use some of the extensions too.
fn is_source(path: &str, text: &str) -> bool {
    let has_code = || inline_html::find_opening_tag(text.as_bytes(), 0).is_some();
    !has_extension(path, "inc module install theme") || has_code()
}

fn is_existence_guard(node: Node<'_>) -> bool {
    const MARKERS: &[&str] = &["function_exists", "method_exists", "class_exists", "is_callable", "defined("];
    node.has_kind(&["if_statement", "conditional_expression"]) && has_marker_on_first_line(node, MARKERS)
}
