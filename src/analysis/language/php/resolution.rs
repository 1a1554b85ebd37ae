//! Finds the file that declares a class, a function or a constant. A qualified name has `.` as its separator.
//!
//! A class is found by its file's name and namespace, which every autoloading standard implies.

use std::cmp::Reverse;

use super::grammar::GRAMMAR;
use crate::analysis::index::{SourceTree, find_word};
use crate::paths::count_shared_directories;
use crate::syntax::Language;

/// Scripts that never run together may each declare a name.
const MAX_DECLARING_FILES: usize = 3;

/// Returns the first namespace that `source` declares, which is empty for the global one.
pub fn parse_namespace(source: &str) -> String {
    let parse_declaration = |offset: usize| {
        let before = source[..offset].trim_end_matches([' ', '\t']);
        let name = source[offset + "namespace".len()..].strip_prefix(' ')?.split([';', '{', '\n']).next()?.trim();
        (before.ends_with(['\n', ';']) || before.ends_with("<?php")).then_some(name).filter(|name| !name.contains(' '))
    };
    find_word(source, "namespace").find_map(parse_declaration).unwrap_or_default().replace('\\', ".")
}

/// Splits `qualified_name` into its namespace and its last segment.
pub fn split_namespace(qualified_name: &str) -> (&str, &str) {
    qualified_name.rsplit_once('.').unwrap_or(("", qualified_name))
}

/// Returns the files of the class `name` whose namespace satisfies `is_namespace`, nearest to `importer` first.
pub fn find_class_files(
    tree: SourceTree<'_>,
    importer: &str,
    name: &str,
    is_namespace: impl Fn(&str) -> bool,
) -> Vec<String> {
    let mut paths = tree.find_files_named(&format!("{name}.php"));
    paths.retain(|path| tree.read_text(path).is_some_and(|text| is_namespace(&parse_namespace(&text))));
    select_nearest(paths, importer)
}

/// Returns the files that declare `specifier`. A leading `.` stands for any enclosing namespace.
pub fn find_imported_files(tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
    let (namespace, name) = split_namespace(specifier);
    let is_namespace = |declared: &str| {
        declared == namespace || namespace.starts_with('.') && format!(".{declared}").ends_with(namespace)
    };
    let paths = find_class_files(tree, importer, name, is_namespace);
    if paths.is_empty() && (namespace.is_empty() || name.starts_with(char::is_lowercase)) {
        return search_declaring_files(tree, importer, name, is_namespace);
    }
    paths
}

/// Returns the files whose declaration of `name` the file at `path` can use without an import.
pub fn find_visible_files(tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
    let Some(source) = tree.read_text(path).filter(|_| !GRAMMAR.is_predeclared(name)) else { return Vec::new() };
    let own_namespace = parse_namespace(&source);
    // A declared type is lowered without its qualifier.
    let is_visible = |declared: &str| {
        declared == own_namespace || source.contains(&format!("{}\\{name}", split_namespace(declared).1))
    };

    let is_class_name = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let paths = if is_class_name { find_class_files(tree, path, name, is_visible) } else { Vec::new() };
    if !paths.is_empty() || is_class_name && !own_namespace.is_empty() {
        return paths;
    }
    search_declaring_files(tree, path, name, |declared| declared.is_empty() || declared == own_namespace)
}

fn search_declaring_files(
    tree: SourceTree<'_>,
    importer: &str,
    name: &str,
    is_namespace: impl Fn(&str) -> bool,
) -> Vec<String> {
    if GRAMMAR.is_predeclared(name) {
        return Vec::new();
    }

    let declares_name = |text: &str| find_word(text, name).any(|offset| is_global_declaration(&text[..offset]));
    let mut files = tree.find_files_with_word(Language::Php, name);
    files.retain(|(_, text)| declares_name(text) && is_namespace(&parse_namespace(text)));
    select_nearest(files.into_iter().map(|(path, _)| path.to_string()).collect(), importer)
}

/// Returns true if a name after the text `before` is declared outside a class, going by its line.
fn is_global_declaration(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let code = line.trim_start_matches("<?php").trim();
    may_declare(line)
        && !["public", "protected", "private", "static", "*", "//"].iter().any(|word| code.starts_with(word))
}

/// Returns true if a name that has `before` on its line may be a declaration.
pub fn may_declare(before: &str) -> bool {
    let code = before.trim_end_matches([' ', '&', '(', '\'', '"']);
    ["function", "class", "interface", "trait", "enum", "const", "define"].iter().any(|keyword| code.ends_with(keyword))
}

fn select_nearest(mut paths: Vec<String>, importer: &str) -> Vec<String> {
    paths.sort_by_key(|path| Reverse(count_shared_directories(path, importer)));
    paths.truncate(MAX_DECLARING_FILES);
    paths
}
