//! Breaking changes for dependents outside the repository.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{NarrowedFile, is_identifier_character, split_identifiers};
use super::compare::{BreakingChange, ComparisonScope, SymbolComparison};
use crate::analysis::index::{CONSTRUCTOR, Feature, ModuleLoader, Revision, Symbol, get_adapter, has_feature};
use crate::analysis::index::{ProjectKind, classify_project};
use crate::change::{Change, Role};
use crate::verdict::Side;

/// Maps each identifier to the base paths of the changed files that contain it.
type IdentifierIndex<'a> = FxHashMap<&'a str, Vec<&'a str>>;

/// A breaking change in an exported symbol, with the rule that reports it.
pub struct PublicApiBreak {
    pub rule_id: &'static str,
    pub cause: BreakingChange,
    /// The sentence that explains why `rule_id` applies.
    pub explanation: &'static str,
}

/// Compares the entry points that export `narrowed_files`. Unchanged imports are followed only to `changed_names`.
pub fn find_api_breaks(
    base: &Revision<'_>,
    head: &Revision<'_>,
    narrowed_files: &[NarrowedFile<'_>],
    changed_names: &BTreeSet<String>,
) -> Vec<PublicApiBreak> {
    let identifier_index = LazyCell::new(|| build_identifier_index(&base.codebase.change));
    let mut compared_modules = BTreeSet::new();
    let mut api_breaks = Vec::new();

    for NarrowedFile { file, .. } in narrowed_files {
        let path = file.get_path_on(Side::Base);
        let (entry_points, is_library) = match classify_project(base, path) {
            ProjectKind::Library { entry_points } => (entry_points, true),
            ProjectKind::Unknown => (vec![path.to_owned()], false),
            ProjectKind::Application | ProjectKind::Script => continue,
        };

        for (index, entry_point) in entry_points.iter().enumerate() {
            let Some(adapter) = get_adapter(entry_point) else { continue };
            let Some(old_module) = adapter.load_containing_module(base, entry_point) else { continue };
            if !compared_modules.insert(Arc::as_ptr(&old_module)) {
                continue;
            }

            let new_module = load_head_module(base, head, entry_point, is_library);
            let comparison = SymbolComparison::new(base, head, ComparisonScope::PublicApi { changed_names });
            let parent_packages =
                if has_feature(entry_point, Feature::ParentPackages) { &entry_points[..index] } else { &[] };
            for cause in comparison.find_breaking_changes(&old_module, new_module.as_ref()) {
                if !is_moved_within_package(base, head, parent_packages, &cause) {
                    api_breaks
                        .extend(classify_break(cause, is_library, |cause| is_used_in_change(&identifier_index, cause)));
                }
            }
        }
    }
    api_breaks
}

/// Loads the module of `entry_point` on head, following a move that dependents do not observe.
fn load_head_module(
    base: &Revision<'_>,
    head: &Revision<'_>,
    entry_point: &str,
    is_library: bool,
) -> Option<Arc<Symbol>> {
    let adapter = get_adapter(entry_point)?;
    if let Some(module) = adapter.load_containing_module(head, entry_point) {
        return Some(module);
    }

    // Dependents import some files by name, and others through a manifest that the change may have updated.
    let is_imported_by_name = is_library && adapter.get_import_name(base, entry_point).is_some();
    let new_path = if is_imported_by_name {
        head.find_relocated_path(base, entry_point)?
    } else {
        &base.codebase.change.find_file(entry_point)?.path
    };
    adapter.load_containing_module(head, new_path)
}

/// Returns true if `change` removes a top-level name that one of `package_paths` exports on both sides.
fn is_moved_within_package(
    base: &Revision<'_>,
    head: &Revision<'_>,
    package_paths: &[String],
    change: &BreakingChange,
) -> bool {
    let [name] = &change.qualified_name[..] else { return false };
    let exports_name = |revision: &Revision<'_>, path: &str| {
        revision.load_file(path).is_some_and(|package| revision.find_member(&package.module, name).is_found())
    };
    change.new_symbol.is_none() && package_paths.iter().any(|path| exports_name(base, path) && exports_name(head, path))
}

/// Selects the rule for `cause`. `is_internal` is called only if no manifest shows that the project is a library.
fn classify_break(
    cause: BreakingChange,
    is_library: bool,
    is_internal: impl Fn(&BreakingChange) -> bool,
) -> Option<PublicApiBreak> {
    if cause.is_value_change && !is_library {
        return None;
    }

    let (rule_id, explanation) = if cause.is_value_change {
        ("changed-constant", "Users may have stored or compiled in the old value.")
    } else if cause.was_deprecated {
        ("removed-export", "It was deprecated.")
    } else if is_library {
        ("published-api-break", "It is part of the library's public API.")
    } else if is_internal(&cause) {
        ("removed-export", "No caller in the repository breaks.")
    } else {
        ("published-api-break", "It is exported, so its users may be outside the repository.")
    };
    Some(PublicApiBreak { rule_id, cause, explanation })
}

/// Indexes the identifiers on both sides of the changed product files.
fn build_identifier_index(change: &Change) -> IdentifierIndex<'_> {
    let mut index = IdentifierIndex::default();
    for file in change.files.iter().filter(|file| file.get_role() == Role::Product) {
        let sources = [Side::Base, Side::Head].into_iter().filter_map(|side| file.get_text(side));
        let identifiers: FxHashSet<_> = sources.flat_map(|source| split_identifiers(source)).collect();
        for identifier in identifiers {
            index.entry(identifier).or_default().push(file.get_path_on(Side::Base));
        }
    }
    index
}

/// Returns true if another changed file names the symbol of `change`, which indicates an internal refactoring.
fn is_used_in_change(index: &IdentifierIndex<'_>, change: &BreakingChange) -> bool {
    let Some(name) = change.qualified_name.iter().rfind(|segment| *segment != CONSTRUCTOR) else { return false };
    let identifier = name.trim_matches(|character| !is_identifier_character(character));

    let mut paths = index.get(identifier).into_iter().flatten();
    paths.any(|path| change.old_chain.iter().all(|symbol| *symbol.path != **path))
}
