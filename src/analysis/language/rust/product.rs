//! The imports and conventions that make a file product code in Rust.

use crate::analysis::language::ProductProfile;
use crate::paths::get_file_name;
use crate::syntax::product::conventions::CandidateFile;
use crate::syntax::product::imports::{Anchor, Reference, list_code_lines, list_string_literals};

pub const PRODUCT: ProductProfile = ProductProfile {
    extract_references,
    is_directory_module: |stem| stem == "mod",
    is_loaded_by_convention,
    // Any module may have inline tests.
    is_collected: |file| !file.is_in_product_directory() && !file.path.contains("src/"),
    test_line_prefixes: &["#[test]", "#[tokio::test", "#[bench]", "use criterion"],
    ..ProductProfile::DEFAULT
};

/// A file outside `src/bin/` is compiled only through a `mod` item.
fn is_loaded_by_convention(file: &CandidateFile<'_>) -> bool {
    file.is_in_product_directory() && file.path.contains("src/bin/") && !file.may_be_test()
}

fn extract_references(path: &str, text: &str) -> Vec<Reference> {
    let own_name = get_file_name(path).trim_end_matches(".rs");
    let mut references = Vec::new();
    let mut is_test_only = false;
    for line in list_code_lines(text) {
        is_test_only |= line.starts_with("#[cfg(") && line.contains("test") && !line.contains("not(test");
        if !is_test_only && (line.contains("#[path") || line.contains("include!(")) {
            references.extend(list_string_literals(line).map(|file| (file.to_owned(), Anchor::ImporterDirectory)));
        }
        let declared_name = line.strip_suffix(';').and_then(|line| line.rsplit_once("mod ")).map(|(_, name)| name);
        if let Some(name) = declared_name.filter(|_| !is_test_only) {
            let modules = [name.to_owned(), format!("{own_name}/{name}")];
            references.extend(modules.map(|module| (module, Anchor::ImporterDirectory)));
        }
        // An attribute holds up to the end of the next item's first line.
        is_test_only &= line.ends_with(']');
    }
    references
}
