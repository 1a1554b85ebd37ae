//! The imports and conventions that make a file product code in PHP.

use crate::analysis::language::ProductProfile;
use crate::syntax::product::conventions::CandidateFile;
use crate::syntax::product::imports::{Anchor, Reference, list_code_lines, list_string_literals};

/// Directories in which a web server runs any script.
const DOCUMENT_ROOTS: &[&str] = &["public", "public_html", "web", "www", "htdocs", "httpdocs"];

pub const PRODUCT: ProductProfile = ProductProfile {
    extract_references: |_, text| list_code_lines(text).flat_map(list_references).collect(),
    is_loaded_by_convention,
    test_line_prefixes: &["use PHPUnit\\", "use Tests\\", "namespace Tests", "#[Test]", "uses(", "it(", "test("],
    test_function_prefixes: &["public function test", "function test"],
    ..ProductProfile::DEFAULT
};

fn is_loaded_by_convention(file: &CandidateFile<'_>) -> bool {
    let is_routed = file.is_below(&["Controller", "Controllers", "controllers", "routes"]);
    // A script that reads a request is served wherever it is.
    let is_served = file.is_below(DOCUMENT_ROOTS) || file.is_in_product_directory() && file.text.contains("$_GET");
    (is_routed || is_served || file.is_autoloaded()) && !file.may_be_test()
}

fn list_references(line: &str) -> Vec<Reference> {
    if let Some(name) = line.strip_prefix("use ").and_then(|rest| rest.split([' ', ';']).next()) {
        // An autoloader maps the first segments of a namespace to a directory with any name.
        let path = name.trim_start_matches('\\').replace('\\', "/");
        let suffixes = path.match_indices('/').take(2).map(|(offset, _)| &path[offset + 1..]);
        return suffixes
            .filter(|suffix| suffix.contains('/'))
            .map(|suffix| (suffix.into(), Anchor::SourceRoot))
            .collect();
    }

    let code = line.trim_start_matches("<?php").trim_start_matches([' ', '@']);
    let is_inclusion = code.starts_with("require") || code.starts_with("include");
    let path = is_inclusion.then(|| list_string_literals(code).last()).flatten();
    let anchors = [Anchor::ImporterDirectory, Anchor::SourceRoot];
    path.into_iter().flat_map(|path| anchors.map(|anchor| (path.trim_start_matches('/').into(), anchor))).collect()
}
