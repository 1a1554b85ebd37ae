//! The imports and conventions that make a file product code in Ruby.

use crate::analysis::language::ProductProfile;
use crate::syntax::product::conventions::{CandidateFile, list_routable_directories};
use crate::syntax::product::imports::{Anchor, Reference, list_code_lines, list_string_literals};

pub const PRODUCT: ProductProfile = ProductProfile {
    extract_references: |_, text| extract_references(text),
    is_loaded_by_convention,
    test_line_prefixes: &["RSpec.", "describe ", "test \"", "test '", "it \"", "it '", "def test_"],
    test_function_prefixes: &["def test"],
    ..ProductProfile::DEFAULT
};

fn is_loaded_by_convention(file: &CandidateFile<'_>) -> bool {
    let is_routed = list_routable_directories(file.path).contains(&"app") && file.path.ends_with("_controller.rb");
    // Rails autoloads these directories, and a gem ships them.
    let is_loaded = file.is_below(&["app", "lib"]) || file.is_autoloaded();
    is_routed || is_loaded && !file.may_be_test()
}

fn extract_references(text: &str) -> Vec<Reference> {
    let get_reference = |line: &str| {
        let file = list_string_literals(line).next()?;
        match line.split([' ', '(']).next()? {
            "require_relative" => Some((file.to_owned(), Anchor::ImporterDirectory)),
            "require" | "load" | "autoload" => Some((file.trim_start_matches("./").to_owned(), Anchor::SourceRoot)),
            _ => None,
        }
    };
    list_code_lines(text).filter_map(get_reference).collect()
}
