//! Rust module paths and the directories that they map to.

use crate::analysis::index::SymbolReference;
use crate::paths::{get_directory, get_stem, join_path};

/// Returns the directory that holds the submodules of the module in the file at `path`.
pub fn get_submodule_directory(path: &str) -> String {
    match get_stem(path) {
        "mod" | "lib" | "main" => get_directory(path).into(),
        stem => join_path(get_directory(path), stem),
    }
}

/// Converts `segments`, written in the inline modules `scope`, to a reference without `crate`, `self` or `super`.
pub fn normalize_path(scope: &[String], segments: Vec<String>) -> SymbolReference {
    match segments.first().map(String::as_str) {
        Some("crate") => {
            SymbolReference { module: Some("crate".into()), scope: Vec::new(), path: segments[1..].to_vec() }
        }
        Some("self") if segments.len() > 1 => SymbolReference::from_scope(scope, segments[1..].to_vec()),
        Some("super") => {
            let super_count = segments.iter().take_while(|segment| *segment == "super").count();
            let specifier = format!("./{}", "super/".repeat(super_count.saturating_sub(scope.len())));
            let remaining_scope = &scope[..scope.len().saturating_sub(super_count)];
            let path = [remaining_scope, &segments[super_count..]].concat();
            SymbolReference { module: Some(specifier), scope: Vec::new(), path }
        }
        _ => SymbolReference::from_scope(scope, segments),
    }
}
