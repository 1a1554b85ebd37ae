//! The imports and conventions that make a file product code in JavaScript and TypeScript.

use crate::analysis::language::ProductProfile;
use crate::paths::get_stem;
use crate::syntax::product::conventions::{CandidateFile, has_test_infix, list_routable_directories};
use crate::syntax::product::imports::{Anchor, Reference, list_code_lines};

/// Directories in which JavaScript frameworks and hosts serve each file as a route.
const ROUTE_DIRECTORIES: &[&str] = &["app", "pages", "routes", "api", "functions"];

pub const PRODUCT: ProductProfile = ProductProfile {
    extract_references: |_, text| extract_references(text),
    component_extensions: "vue svelte astro",
    output_suffixes: &[".js", ".jsx", ".mjs", ".cjs"],
    is_directory_module: |stem| stem == "index",
    is_loaded_by_convention,
    test_line_prefixes: &["describe(", "describe.", "test.describe(", "test(", "test.each", "it(", "it.each"],
    ..ProductProfile::DEFAULT
};

fn is_loaded_by_convention(file: &CandidateFile<'_>) -> bool {
    let is_routable =
        list_routable_directories(file.path).iter().any(|directory| ROUTE_DIRECTORIES.contains(directory));
    is_routable && exports_route_handler(file.path, file.text) || file.is_autoloaded() && !file.may_be_test()
}

fn exports_route_handler(path: &str, text: &str) -> bool {
    const HANDLER_NAMES: &[&str] =
        &["GET", "POST", "PUT", "PATCH", "DELETE", "handler", "loader", "load", "action", "actions", "onRequest"];
    let exports_handler = |line: &str| {
        let mut words = line.split(|c: char| !c.is_alphanumeric());
        line.starts_with("export default")
            || line.starts_with("module.exports =")
            || line.starts_with("export") && words.any(|word| HANDLER_NAMES.contains(&word))
    };
    // No framework routes to `__tests__`, `__mocks__` or `cart.test.js`.
    let is_colocated_test = path.contains("/__") || has_test_infix(path);
    let has_route_name = ["route", "page", "+server", "+page"].contains(&get_stem(path));
    !is_colocated_test && (has_route_name || text.lines().any(exports_handler))
}

fn extract_references(text: &str) -> Vec<Reference> {
    let mut references = Vec::new();
    let is_type_only = |line: &str| line.starts_with("import type ") || line.starts_with("export type ");
    let mut preceding_line = "";
    for line in list_code_lines(text).filter(|line| !is_type_only(line)) {
        let mut pieces = line.split(['"', '\'', '`']);
        while let (Some(code), Some(string)) = (pieces.next(), pieces.next()) {
            let code = if code.is_empty() { preceding_line } else { code.trim_end() };
            if ["from", "import", "import(", "require("].iter().any(|keyword| code.ends_with(keyword)) {
                references.push(to_path_reference(string));
            }
        }
        preceding_line = line;
    }
    references
}

fn to_path_reference(specifier: &str) -> Reference {
    let anchor = if specifier.starts_with('.') { Anchor::ImporterDirectory } else { Anchor::SourceRoot };
    (specifier.to_owned(), anchor)
}
