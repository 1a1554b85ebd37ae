//! Go. A package is a directory, and a name is exported if it starts with an uppercase letter.

mod declarations;
mod definition;
mod grammar;
mod import_check;
mod kinds;
mod lower;
mod packaging;
mod product;
mod testing;
mod workarounds;

use std::sync::Arc;

pub use self::definition::GO;
use crate::analysis::index::imports::ImportProfile;
use crate::analysis::index::{
    FileSymbols, GrammarProfile, LanguageAdapter, ModuleLoader, SourceTree, Symbol, SymbolKind, TypeChange,
    TypePosition,
};
use crate::analysis::ir::{self, Builder};
use crate::paths::{get_directory, join_path, list_ancestors};
use crate::syntax::node::Node;

/// Each family of numeric types, from the narrowest to the widest.
const NUMERIC_FAMILIES: &[&[&str]] = &[
    &["int8", "int16", "int32", "int", "int64"],
    &["uint8", "uint16", "uint32", "uint", "uint64"],
    &["float32", "float64"],
    &["complex64", "complex128"],
];

pub struct GoAdapter;

impl LanguageAdapter for GoAdapter {
    fn get_grammar(&self) -> &'static GrammarProfile {
        &grammar::GRAMMAR
    }

    fn lower_file(&self, root: Node<'_>) -> ir::File {
        Builder::build_file(root, lower::lower_node, true)
    }

    fn get_import_profile(&self) -> Option<&'static ImportProfile> {
        Some(&import_check::PROFILE)
    }

    fn get_library_model(&self) -> &'static str {
        include_str!("../../../../tribunal/languages/go.yaml")
    }

    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
        find_package_directory(tree, importer, specifier)
            .map(|directory| list_package_files(tree, &directory))
            .unwrap_or_default()
    }

    fn find_implicit_files(&self, tree: SourceTree<'_>, path: &str, _name: &str) -> Vec<String> {
        list_package_files(tree, get_directory(path))
    }

    fn may_declare(&self, before: &str, after: &str) -> bool {
        let is_in_group = before == "\t" && after.starts_with([' ', '\n']) && !after.starts_with(" :=");
        is_in_group
            || before.starts_with("func ") && after.starts_with(['(', '['])
            || matches!(before, "type " | "var " | "const ")
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        declarations::extract_symbols(path, root)
    }

    fn resolve_module(&self, loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        load_package(loader, &find_package_directory(loader.get_tree(), importer, specifier)?)
    }

    fn load_containing_module(&self, loader: &dyn ModuleLoader, path: &str) -> Option<Arc<Symbol>> {
        load_package(loader, get_directory(path))
    }

    fn check_type_compatibility(&self, change: &TypeChange<'_>) -> Option<bool> {
        let is_compatible = match change.position {
            TypePosition::Parameter => change.new_tokens == ["any"] && !change.old_symbol.is_overridable,
            // Dependents convert explicitly to and from a named type, so its underlying type may widen.
            TypePosition::Value => {
                change.old_symbol.kind == SymbolKind::Class && is_widening(change.old_tokens, change.new_tokens)
            }
            TypePosition::Return | TypePosition::Bound => false,
        };
        is_compatible.then_some(true)
    }
}

/// Returns true if `new_tokens` is a wider numeric type than `old_tokens`, or its bidirectional channel type.
fn is_widening(old_tokens: &[String], new_tokens: &[String]) -> bool {
    let is_wider_number = NUMERIC_FAMILIES.iter().any(|family| {
        let find_rank = |tokens: &[String]| family.iter().position(|name| tokens == [*name]);
        find_rank(old_tokens).zip(find_rank(new_tokens)).is_some_and(|(old_rank, new_rank)| old_rank < new_rank)
    });
    is_wider_number || old_tokens.iter().filter(|token| *token != "<-").eq(new_tokens)
}

/// Returns the directory of the package `specifier`, if it is in a module that contains `importer`.
fn find_package_directory(tree: SourceTree<'_>, importer: &str, specifier: &str) -> Option<String> {
    list_ancestors(importer).find_map(|module_root| {
        let manifest = tree.read_text(&join_path(module_root, "go.mod"))?;
        let module_name = manifest.lines().find_map(|line| line.strip_prefix("module "))?.trim();
        let subpath = specifier.strip_prefix(module_name).filter(|path| path.is_empty() || path.starts_with('/'))?;
        Some(join_path(module_root, subpath))
    })
}

fn list_package_files(tree: SourceTree<'_>, directory: &str) -> Vec<String> {
    let file_names = tree.list_directory(directory);
    let source_names = file_names.iter().filter(|name| name.ends_with(".go") && !name.ends_with("_test.go"));
    source_names.map(|name| join_path(directory, name)).collect()
}

fn load_package(loader: &dyn ModuleLoader, directory: &str) -> Option<Arc<Symbol>> {
    loader.load_merged_module(directory, &|| {
        let file_names = loader.list_directory(directory);
        file_names.iter().filter(|name| name.ends_with(".go")).map(|name| join_path(directory, name)).collect()
    })
}
