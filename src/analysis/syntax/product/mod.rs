//! Finds product code whose path suggests a test, an example or documentation.
//!
//! Such a file is product code when a framework or a build loads it by convention, or when product code imports it,
//! directly or through other such files.

pub mod conventions;
pub mod imports;
mod module_index;

use std::collections::BTreeSet;

use self::imports::{Import, extract_aliases, extract_imports};
use self::module_index::ModuleIndex;
use crate::analysis::language::{Language, ProductProfile};
use crate::change::{Change, Error, FileChange, Role};
use crate::verdict::Side;

/// Gives the product role to each changed file that is product code despite its path, and to each unchanged file
/// that the change imports into the product.
pub fn assign_product_roles(change: &mut Change) -> Result<(), Error> {
    let mut head_paths = find_product_paths(change, Side::Head, &list_undecided_languages(change, Side::Head))?;
    // Base decides whether a file's old defects were in the product already. Most changes need no search there.
    let has_base_version = |path: &String| change.find_file(path).is_none_or(|file| file.before.is_some());
    let needs_base_search = head_paths.iter().any(has_base_version);
    let importers = change.files.iter().map(|file| &file.path).filter(|_| needs_base_search);
    let mut languages: BTreeSet<_> = importers.filter_map(|path| get_language_family(path)).collect();
    if change.files.iter().any(|file| file.get_path_on(Side::Base) != file.path || file.after.is_none()) {
        languages.extend(list_undecided_languages(change, Side::Base));
    }
    let base_paths = find_product_paths(change, Side::Base, &languages)?;
    head_paths.retain(|path| change.find_file(path).is_some() || !base_paths.contains(path));
    change.promote_to_product(&base_paths, &head_paths);
    Ok(())
}

fn get_language_family(path: &str) -> Option<Language> {
    Language::from_path(path).map(Language::get_family)
}

/// Returns the profile for the language of the file at `path`, or the default profile if it has none.
fn get_profile(path: &str) -> &'static ProductProfile {
    Language::from_path(path).map_or(&ProductProfile::DEFAULT, |language| language.get_definition().product)
}

fn list_changed_texts(change: &Change, side: Side) -> impl Iterator<Item = (&FileChange, &str, &str)> {
    change.files.iter().filter_map(move |file| Some((&**file, file.get_path_on(side), &**file.get_text(side)?)))
}

/// Returns the languages of the changed files whose role only a search of the whole tree can decide.
fn list_undecided_languages(change: &Change, side: Side) -> BTreeSet<Language> {
    let is_undecided = |(file, path, text): &(&FileChange, &str, &str)| {
        // The change cannot vouch for a file that exists on base. A new file's importers are part of the change.
        let trusted_text = file.get_text(Side::Base).map_or(*text, |base_text| base_text);
        Role::from_path(path) != Role::Product
            && !conventions::is_loaded_by_convention(path, text)
            && !conventions::is_certain_test(path, trusted_text)
    };
    list_changed_texts(change, side).filter(is_undecided).filter_map(|(_, path, _)| get_language_family(path)).collect()
}

/// Returns the imports that the change adds to `file` and that may name a file outside the product.
fn list_new_imports(file: &FileChange) -> Vec<Import> {
    let extract_on = |side| extract_imports(&file.path, file.get_text(side).map_or("", |text| text));
    let mut imports = extract_on(Side::Head);
    imports.retain(Import::may_leave_product);
    if !imports.is_empty() && file.old_path.is_none() {
        let old_modules: BTreeSet<String> = extract_on(Side::Base).into_iter().map(|import| import.module).collect();
        imports.retain(|import| !old_modules.contains(&import.module));
    }
    imports
}

/// Returns the paths on `side` that are product code although `Role::from_path` says otherwise. Imports are followed from
/// the changed lines, and from every product file in `searched_languages`.
fn find_product_paths(
    change: &Change,
    side: Side,
    searched_languages: &BTreeSet<Language>,
) -> Result<BTreeSet<String>, Error> {
    let mut product_paths = BTreeSet::new();
    let mut pending_imports: Vec<Import> = Vec::new();
    for (file, path, text) in list_changed_texts(change, side) {
        let is_promoted = Role::from_path(path) != Role::Product && conventions::is_loaded_by_convention(path, text);
        if is_promoted {
            product_paths.insert(path.to_owned());
        }
        if side.is_head() && (is_promoted || conventions::is_product_entry(path)) {
            pending_imports.extend(list_new_imports(file));
        }
    }
    if pending_imports.is_empty() && searched_languages.is_empty() {
        return Ok(product_paths);
    }

    let tree = change.get_loaded_tree(side);
    let mut aliases = Vec::new();
    if !searched_languages.is_empty() {
        let is_searched = |path: &str| match get_language_family(path) {
            Some(language) => searched_languages.contains(&language) && conventions::may_be_product_entry(path),
            None => {
                let may_import = imports::is_manifest(path)
                    || imports::find_component_language(path)
                        .is_some_and(|language| searched_languages.contains(&language));
                may_import && conventions::is_product_entry(path)
            }
        };
        let scan_file = |path: &str, text: &str| {
            let is_entry = conventions::is_product_entry(path) || conventions::is_loaded_by_convention(path, text);
            is_entry.then(|| (extract_imports(path, text), extract_aliases(path, text)))
        };
        for (file_imports, file_aliases) in tree.scan_texts(is_searched, scan_file)? {
            pending_imports.extend(file_imports);
            aliases.extend(file_aliases);
        }
    }

    let mut paths = tree.list_paths_under("")?;
    paths.retain(|path| Role::from_path(path) != Role::Product && !conventions::is_excluded_from_build(path));
    let index = ModuleIndex::new(&paths, aliases);
    let mut visited_paths = BTreeSet::new();
    while let Some(import) = pending_imports.pop() {
        for path in index.resolve_import(&import) {
            if visited_paths.insert(path) {
                let text = change.read_text(side, path).unwrap_or_default();
                pending_imports.extend(extract_imports(path, &text));
                product_paths.insert(path.to_owned());
            }
        }
    }
    Ok(product_paths)
}
