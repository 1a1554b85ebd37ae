//! The imports and conventions that make a file product code in Go.

use crate::analysis::language::ProductProfile;
use crate::syntax::product::imports::{Anchor, Reference, list_code_lines, list_string_literals};

pub const PRODUCT: ProductProfile = ProductProfile {
    extract_references: |_, text| extract_references(text),
    is_directory_module: |_| true,
    is_excluded_from_build: |path| path.ends_with("_test.go"),
    is_loaded_by_convention: |file| file.is_in_product_directory() && !file.may_be_test(),
    test_line_prefixes: &["\"testing\"", "import \"testing\""],
    ..ProductProfile::DEFAULT
};

fn extract_references(text: &str) -> Vec<Reference> {
    // Imports precede every declaration.
    let header = list_code_lines(text)
        .take_while(|line| !["func ", "var ", "type "].iter().any(|start| line.starts_with(start)));
    header.flat_map(list_string_literals).map(|package| (package.to_owned(), Anchor::ModulePath)).collect()
}
