//! Builds the modules in which callers and the published API are resolved.

use std::sync::Arc;

use super::namespaces::{declares_type, find_declaring_files, find_visible_files, list_usings, parse_namespace};
use super::packaging::find_project_directory;
use crate::analysis::index::{ModuleLoader, Symbol, SymbolKind};
use crate::analysis::language::is_same_language;
use crate::verdict::Side;

/// Returns the module that holds the type which `name` means in the file `importer`.
pub fn resolve_type_module(loader: &dyn ModuleLoader, importer: &str, name: &str) -> Option<Arc<Symbol>> {
    let tree = loader.get_tree();
    let base_tree = tree.codebase.get_tree(Side::Base);
    match &find_visible_files(tree, importer, name)[..] {
        [path] => return loader.load_module(path),
        [] if tree.side == Side::Base => return None,
        [] => {}
        // The type is partial, overloaded by its type parameters, or ambiguous without the project references.
        _ => return Some(create_module(importer, true)),
    }

    let declared_type = |text: &Arc<str>| declares_type(text, name);
    let changed_files = &loader.get_change().files;
    let old_source =
        changed_files.iter().find_map(|file| file.get_text(Side::Base).filter(|text| declared_type(text)))?;
    let has_new_using = || {
        let [old_importer, new_importer] = [base_tree, tree].map(|tree| tree.read_text(importer).unwrap_or_default());
        list_usings(&new_importer).any(|target| list_usings(&old_importer).all(|old| old != target))
    };
    let has_new_reference = changed_files.iter().any(|file| {
        file.path.ends_with(".csproj")
            || file.path.ends_with(".props")
            || file.get_text(Side::Head).is_some_and(|text| text.contains("global using "))
    });
    // A removed type may now come from another namespace, a package or the runtime.
    let may_be_replaced = has_new_reference
        || parse_namespace(old_source).starts_with("System")
        || has_new_using()
        || !find_declaring_files(tree, importer, name).is_empty()
        || changed_files.iter().any(|file| file.get_text(Side::Head).is_some_and(declared_type));
    Some(create_module(importer, may_be_replaced))
}

fn create_module(path: &str, is_dynamic: bool) -> Arc<Symbol> {
    Arc::new(Symbol { kind: SymbolKind::Module, path: path.into(), is_dynamic, ..Symbol::default() })
}

/// Merges the related files that have the project and the namespace which the file at `path` had on base.
///
/// A type that moves between those files is then unchanged.
pub fn load_namespace(loader: &dyn ModuleLoader, path: &str) -> Option<Arc<Symbol>> {
    let tree = loader.get_tree();
    let source = tree.codebase.get_tree(Side::Base).read_text(path).or_else(|| tree.read_text(path))?;
    let namespace = parse_namespace(&source);
    let project = find_project_directory(tree, path);
    let role = loader.get_change().get_role(path);

    let is_member = |other: &&String| {
        is_same_language(other, path)
            && tree.read_text(other).is_some_and(|text| parse_namespace(&text) == namespace)
            && loader.get_change().get_role(other) == role
            && find_project_directory(tree, other) == project
    };
    if !tree.is_changed(path) {
        return loader.load_module(path);
    }
    let list_paths = || {
        loader.get_related_paths().iter().filter(|other| tree.is_changed(other)).filter(is_member).cloned().collect()
    };
    loader.load_merged_module(&format!("{project:?} {namespace} {role:?}"), &list_paths)
}
