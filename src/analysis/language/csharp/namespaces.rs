//! Finds the files that declare a type, from their text. A namespace says nothing about a file's path.

use std::sync::Arc;

use crate::analysis::index::{SourceTree, find_word};
use crate::paths::count_shared_directories;
use crate::syntax::Language;

const TYPE_KEYWORDS: &[&str] = &["class", "enum", "interface", "record", "struct"];

fn list_lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().map(str::trim_start)
}

/// Returns the first namespace that `source` declares, or an empty string for the global namespace.
pub fn parse_namespace(source: &str) -> &str {
    let declaration = list_lines(source).find_map(|line| line.strip_prefix("namespace "));
    declaration.and_then(|rest| rest.trim_start().split([';', '{', ' ', '/']).next()).unwrap_or_default()
}

/// Yields the namespaces and types that the `using` directives above the first public type name.
pub fn list_usings(source: &str) -> impl Iterator<Item = &str> {
    let targets = list_lines(source)
        .take_while(|line| !line.starts_with("public "))
        .filter_map(|line| line.strip_prefix("using ")?.split(';').next());
    targets.map(|target| target.trim_start_matches("static ").trim()).filter(|target| !target.contains([' ', '(']))
}

/// Yields the name of each type that `source` declares, with the text of its line before that name.
fn iter_type_declarations(source: &str) -> impl Iterator<Item = (&str, &str)> {
    let keyword_ends =
        TYPE_KEYWORDS.iter().flat_map(|keyword| find_word(source, keyword).map(|offset| offset + keyword.len()));
    keyword_ends.filter_map(|end| {
        let name = source[end..]
            .strip_prefix([' ', '\t'])?
            .trim_start()
            .split(|next: char| !next.is_alphanumeric() && next != '_')
            .next()?;
        let modifiers = source[..end].rsplit('\n').next()?;
        (name.starts_with(char::is_uppercase) && !modifiers.contains("//")).then_some((name, modifiers))
    })
}

pub fn declares_type(source: &str, name: &str) -> bool {
    iter_type_declarations(source).any(|(declared, _)| declared == name)
}

/// Returns the names of the types in `source`, and each of its `global using` directives without the `;`.
pub fn list_index_keys(source: &str) -> Vec<&str> {
    let global_usings = find_word(source, "global using").filter_map(|offset| source[offset..].split(';').next());
    iter_type_declarations(source).map(|(name, _)| name).chain(global_usings).collect()
}

/// Returns the path and text of each file that declares a type `name` in any namespace, nearest to `origin` first.
pub fn find_declaring_files(tree: SourceTree<'_>, origin: &str, name: &str) -> Vec<(Arc<str>, Arc<str>)> {
    if !name.starts_with(char::is_uppercase) {
        return Vec::new();
    }
    let mut files = tree.find_files_with_key(Language::CSharp, name);
    files.sort_by_key(|(path, _)| std::cmp::Reverse(count_shared_directories(path, origin)));
    files
}

/// Returns true if the code in `source` can name the types of `namespace` without a qualifier.
pub fn is_namespace_visible(tree: SourceTree<'_>, source: &str, namespace: &str) -> bool {
    let is_enclosing =
        parse_namespace(source).strip_prefix(namespace).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let is_global_using =
        || !tree.find_files_with_key(Language::CSharp, &format!("global using {namespace}")).is_empty();
    namespace.is_empty() || is_enclosing || list_usings(source).any(|target| target == namespace) || is_global_using()
}

/// Returns the files that declare the type which `name` means in the file at `path`, nearest first.
pub fn find_visible_files(tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
    let Some(source) = tree.read_text(path) else { return Vec::new() };
    let mut files = find_declaring_files(tree, path, name);
    files.retain(|(_, text)| is_namespace_visible(tree, &source, parse_namespace(text)));
    // The file's own namespace hides the others.
    files.sort_by_key(|(_, text)| parse_namespace(text) != parse_namespace(&source));
    files.into_iter().map(|(path, _)| path.to_string()).collect()
}

/// Returns the files that declare the type `qualified_name`, whose namespace may be relative to that of `importer`.
pub fn find_qualified_files(tree: SourceTree<'_>, importer: &str, qualified_name: &str) -> Vec<String> {
    let (qualifier, name) =
        qualified_name.trim_start_matches("global.").rsplit_once('.').unwrap_or(("", qualified_name));
    let mut files = find_declaring_files(tree, importer, name);
    files.retain(|(_, text)| parse_namespace(text).ends_with(qualifier));
    files.into_iter().map(|(path, _)| path.to_string()).collect()
}

/// Returns the other files that hold a part of the partial type `name` in the file at `path`.
pub fn find_partial_files(tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
    let is_partial = |text: &str| {
        iter_type_declarations(text).any(|(declared, modifiers)| declared == name && modifiers.contains("partial"))
    };
    let Some(source) = tree.read_text(path).filter(|source| is_partial(source)) else { return Vec::new() };
    let mut files = find_declaring_files(tree, path, name);
    files.retain(|(other, text)| {
        **other != *path && is_partial(text) && parse_namespace(text) == parse_namespace(&source)
    });
    files.into_iter().map(|(path, _)| path.to_string()).collect()
}
