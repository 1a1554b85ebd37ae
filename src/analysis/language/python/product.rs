//! The imports and conventions that make a file product code in Python.

use crate::analysis::language::ProductProfile;
use crate::paths::get_file_name;
use crate::syntax::product::conventions::CandidateFile;
use crate::syntax::product::imports::{Anchor, Reference, list_code_lines, list_string_literals};

const MAX_NAME_PARTS: usize = 32;

pub const PRODUCT: ProductProfile = ProductProfile {
    extract_references: |_, text| extract_references(text),
    is_directory_module: |stem| stem == "__init__",
    is_loaded_by_convention,
    is_collected: |file| get_file_name(file.path).contains("test"),
    test_line_prefixes: &["import pytest", "from pytest", "import unittest", "from unittest", "from django.test"],
    test_function_prefixes: &["def test", "async def test"],
    ..ProductProfile::DEFAULT
};

fn is_loaded_by_convention(file: &CandidateFile<'_>) -> bool {
    let is_django_command = file.path.contains("/management/commands/");
    let is_loaded = if is_django_command { !file.product_directories.is_empty() } else { file.is_autoloaded() };
    is_loaded && !file.may_be_test()
}

fn extract_references(text: &str) -> Vec<Reference> {
    let is_settings = text.contains("INSTALLED_APPS");
    let mut references = Vec::new();
    // The module of a `from` statement whose list of names continues on the next line.
    let mut open_module = None;
    for line in list_code_lines(text) {
        let code = line.split('#').next().unwrap_or(line).trim_end();
        let from_import = code.strip_prefix("from ").and_then(|rest| rest.split_once(" import"));
        let plain_import = || code.strip_prefix("import ").map(|names| ("", names));
        let Some((module, names)) = from_import.or_else(plain_import).or(open_module.map(|module| (module, code)))
        else {
            if code.bytes().any(|byte| matches!(byte, b'"' | b'\'')) && !code.contains("TEST") {
                references.extend(list_string_literals(code).flat_map(|name| read_module_string(name, is_settings)));
            }
            continue;
        };
        let is_continued = code.ends_with('\\') || (code.contains('(') || open_module.is_some()) && !code.contains(')');
        open_module = is_continued.then_some(module);
        let separator = if module.is_empty() || module.ends_with('.') { "" } else { "." };
        for name in names.split([',', '(', ')', ';', '\\']).filter_map(|name| name.split_whitespace().next()) {
            references.extend(expand_dotted_name(&format!("{}{separator}{name}", module.trim()), 1));
        }
    }
    references
}

/// Reads a string that names a module, as in Django's `include("shop.urls")` or `"shop.asgi:app"`.
fn read_module_string(string: &str, is_settings: bool) -> Vec<Reference> {
    let name = string.split(':').next().unwrap_or(string);
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.') {
        return Vec::new();
    }
    let mut references = expand_dotted_name(name, 2);
    if is_settings {
        // Django loads these modules of each installed application.
        let package = name.split(".apps.").next().unwrap_or(name).replace('.', "/");
        let modules = ["models", "admin", "apps", "tasks", "urls", "views"];
        references.extend(modules.map(|module| (format!("{package}/{module}"), Anchor::SourceRoot)));
    }
    references
}

/// Expands `a.b.c` to `a/b/c`, `a/b` and `a`, down to `min_length` parts: importing a module runs its packages too.
fn expand_dotted_name(name: &str, min_length: usize) -> Vec<Reference> {
    let unanchored_name = name.trim_start_matches('.');
    let (prefix, anchor) = match name.len() - unanchored_name.len() {
        0 => (String::new(), Anchor::SourceRoot),
        dot_count => ("../".repeat(dot_count - 1), Anchor::ImporterDirectory),
    };
    let parts: Vec<&str> = unanchored_name.split('.').filter(|part| !part.is_empty()).collect();
    let lengths = min_length..=parts.len().min(MAX_NAME_PARTS);
    lengths.map(|length| (format!("{prefix}{}", parts[..length].join("/")), anchor)).collect()
}
