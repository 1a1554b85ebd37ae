//! Finds the changed files that lost part of their interface, and the files that may depend on that part.

use std::collections::BTreeSet;

use super::compare::{ComparisonScope, SymbolComparison};
use super::methods::{ChangedMethod, list_changed_methods};
use crate::analysis::index::{
    CONSTRUCTOR, Feature, ModuleLoader, Revision, Symbol, SymbolKind, Visibility, has_feature, search_lines,
    truncate_to_nearest,
};
use crate::change::{Change, FileChange, Role};
use crate::verdict::{Coverage, Side};

/// If more files mention the changed names, only the nearest are parsed.
const MAX_FILES_PARSED: usize = 1000;

/// A changed file in which a symbol was removed or narrowed.
pub struct NarrowedFile<'a> {
    pub file: &'a FileChange,
    /// The names to search for. Code that depends on a changed symbol contains one of them.
    pub search_names: BTreeSet<String>,
    /// Further names that are affected but not searched for, such as the types that own the changed symbols.
    pub affected_names: BTreeSet<String>,
    pub methods: Vec<ChangedMethod>,
}

/// Compares the two versions of `file`, and returns `None` if no symbol was removed or narrowed.
pub fn find_narrowed_file<'a>(
    base: &Revision<'_>,
    head: &Revision<'_>,
    file: &'a FileChange,
) -> Option<NarrowedFile<'a>> {
    let path = file.get_path_on(Side::Base);
    let old_file = base.load_file(path)?;
    let new_file = head.load_file(path);
    let new_module = new_file.as_ref().map(|symbols| &symbols.module);
    let comparison = SymbolComparison::new(base, head, ComparisonScope::File);

    let mut search_names = BTreeSet::new();
    let mut affected_names = BTreeSet::new();
    for change in comparison.find_breaking_changes(&old_file.module, new_module) {
        if change.is_value_change {
            affected_names.extend(change.qualified_name);
            continue;
        }

        let segments = change.qualified_name.iter().filter(|segment| *segment != CONSTRUCTOR);
        search_names.extend(segments.clone().next_back().cloned());
        affected_names.extend(segments.cloned());
        if let Some(removed_symbol) = change.old_chain.last().filter(|_| change.new_symbol.is_none()) {
            search_names.extend(list_partial_type_members(removed_symbol, path));
        }
    }

    // A default export, like a whole file, is imported by the file's name.
    let is_deleted = new_file.is_none();
    if search_names.remove("default") || is_deleted && !search_names.is_empty() {
        // Every user of a deleted module names it, whereas a member such as `logger` matches most files.
        if is_deleted && has_feature(path, Feature::NamedModuleImports) {
            affected_names.append(&mut search_names);
        }
        search_names.insert(old_file.module.name.clone());
        affected_names.insert("default".into());
    }

    let methods = list_changed_methods(base, head, file);
    let visible_methods = methods.iter().filter(|method| method.old.visibility != Visibility::Private);
    search_names.extend(visible_methods.map(|method| method.old.name.clone()));

    search_names.remove("");
    let is_narrowed = !search_names.is_empty() || !affected_names.is_empty() || !methods.is_empty();
    is_narrowed.then_some(NarrowedFile { file, search_names, affected_names, methods })
}

/// Returns the transitive member names of `removed_symbol` if other files may still declare parts of it.
fn list_partial_type_members(removed_symbol: &Symbol, path: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut pending = vec![removed_symbol];

    while let Some(symbol) = pending.pop().filter(|symbol| symbol.kind != SymbolKind::Import) {
        if symbol.kind == SymbolKind::Extension || has_feature(path, Feature::OpenClasses) {
            names.extend(symbol.members.values().map(|member| member.name.clone()));
            pending.extend(symbol.members.values().map(|member| &**member));
        }
    }
    names
}

/// Returns the files on head that contain a search name of `narrowed_files`, up to the nearest `MAX_FILES_PARSED`.
pub fn find_mentioning_paths(
    change: &Change,
    narrowed_files: &[NarrowedFile<'_>],
    coverage: &mut Coverage,
) -> Vec<String> {
    let names: BTreeSet<&str> = narrowed_files.iter().flat_map(|file| &file.search_names).map(String::as_str).collect();
    let words: Vec<_> = names.iter().copied().collect();
    let origin_paths: Vec<_> = narrowed_files.iter().map(|narrowed| narrowed.file.path.as_str()).collect();
    let lines = search_lines(change, &words, &origin_paths, &[Role::Product, Role::Test, Role::Example], coverage);

    // A name with punctuation, such as Ruby's `empty?`, is matched as a substring.
    let punctuated_names: Vec<_> = names.iter().filter(|name| !name.chars().all(is_identifier_character)).collect();
    let contains_name = |text: &str| {
        split_identifiers(text).any(|identifier| names.contains(identifier))
            || punctuated_names.iter().any(|name| text.contains(**name))
    };

    let mut paths: Vec<_> = lines.into_iter().filter(|line| contains_name(&line.text)).map(|line| line.path).collect();
    paths.dedup();
    truncate_to_nearest(&mut paths, &origin_paths, MAX_FILES_PARSED, coverage);
    paths
}

pub fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn split_identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_identifier_character(character))
}
