//! The registry entry of Ruby.

use ast_grep_language::SupportLang;

use super::{RubyAdapter, kinds, packaging, product, testing, workarounds};
use crate::analysis::index::has_marker_on_first_line;
use crate::analysis::language::{Feature, LanguageDefinition, SyntaxProfile};
use crate::syntax::node::Node;

pub const RUBY: LanguageDefinition = LanguageDefinition {
    grammar: SupportLang::Ruby,
    base_language: None,
    extensions: &["rb", "rake", "gemspec", "jbuilder", "builder", "rsb", "rabl", "thor"],
    matches_file_name,
    features: &[Feature::OpenClasses],
    adapter: &RubyAdapter,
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
    continuation_words: &["end", "else", "elsif", "rescue", "ensure", "when"],
    multi_line_quotes: &["\""],
    has_open_literal: workarounds::has_open_heredoc,
    declaration_keywords: &["def", "class", "module"],
    ..SyntaxProfile::DEFAULT
};

fn matches_file_name(name: &str) -> bool {
    let is_rack_file =
        |(stem, extension): (&str, &str)| extension.eq_ignore_ascii_case("ru") && !is_document_stem(stem);
    ["Rakefile", "Guardfile", "Capfile", "Fastfile", "Vagrantfile"].contains(&name)
        || name.rsplit_once('.').is_some_and(is_rack_file)
}

/// True for the `stem` of a Russian translation such as `README.ru`, and false for that of `admin.ru`.
fn is_document_stem(stem: &str) -> bool {
    let last_part = stem.rsplit('.').next().unwrap_or(stem).to_ascii_lowercase();
    ["readme", "changelog", "license", "copying", "install", "news", "md", "txt", "html"].contains(&&*last_part)
}

fn is_existence_guard(node: Node<'_>) -> bool {
    match node.kind() {
        "if" => has_marker_on_first_line(node, &["respond_to?", "defined?"]),
        "call" => has_marker_on_first_line(node, &["assert_raise"]),
        _ => false,
    }
}
