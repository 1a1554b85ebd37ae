//! The imports and conventions that make a file product code in Java.

use crate::analysis::language::ProductProfile;
use crate::change::is_in_test_source_set;
use crate::syntax::product::conventions::{CandidateFile, list_routable_directories};
use crate::syntax::product::imports::{Anchor, Reference, list_code_lines};

pub const PRODUCT: ProductProfile = ProductProfile {
    extract_references: |_, text| extract_references(text),
    is_directory_module: |_| true,
    has_unique_package_names: true,
    is_excluded_from_build: is_in_test_source_set,
    is_loaded_by_convention,
    test_line_prefixes: &["import org.junit", "import static org.junit", "import org.testng"],
    ..ProductProfile::DEFAULT
};

fn is_loaded_by_convention(file: &CandidateFile<'_>) -> bool {
    let is_routed = !list_routable_directories(file.path).is_empty() && declares_endpoint(file.text);
    (is_routed || file.is_autoloaded()) && !file.may_be_test()
}

fn declares_endpoint(text: &str) -> bool {
    ["@RestController", "@Controller", "@WebServlet", "@Path("].iter().any(|annotation| text.contains(annotation))
}

fn extract_references(text: &str) -> Vec<Reference> {
    let get_package = |line: &str| {
        let name = line.strip_prefix("import ").or_else(|| line.strip_prefix("package "))?;
        let parts = name.trim_start_matches("static ").trim_end_matches(';').split('.');
        let package: Vec<&str> = parts.take_while(|part| part.starts_with(char::is_lowercase)).collect();
        Some((package.join("/"), Anchor::SourceRoot))
    };
    list_code_lines(text).filter_map(get_package).collect()
}
