//! Kotlin. It shares Java's packages, libraries and member keys, so that each language can use the other's code.

mod declarations;
mod definition;
mod fallbacks;
mod fields;
mod grammar;
mod kinds;
mod lower;
mod product;
mod testing;
mod workarounds;

use std::sync::Arc;

pub use self::definition::KOTLIN;
use super::java::{self, packages};
use crate::analysis::index::imports::{Import, ImportProfile};
use crate::analysis::index::{
    FileSymbols, GrammarProfile, LanguageAdapter, ModuleLoader, SourceTree, Symbol, SymbolReference,
};
use crate::analysis::ir::{self, Builder};
use crate::syntax::node::Node;

static IMPORT_PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["import_header"],
    keywords: &["import "],
    asset_extensions: &[],
    parse_imports: |header| {
        let segments = fields::parse_import(header).map(|(segments, _)| segments.join("."));
        Vec::from_iter(segments.filter(|name| !name.contains('`')).map(|name| Import::new(&name, header)))
    },
    check_import: java::import_check::check_import,
};

pub struct KotlinAdapter;

impl LanguageAdapter for KotlinAdapter {
    fn get_grammar(&self) -> &'static GrammarProfile {
        &grammar::GRAMMAR
    }

    fn lower_file(&self, root: Node<'_>) -> ir::File {
        Builder::build_file(root, lower::lower_node, false)
    }

    fn get_import_profile(&self) -> Option<&'static ImportProfile> {
        Some(&IMPORT_PROFILE)
    }

    fn get_library_model(&self) -> &'static str {
        include_str!("../../../../tribunal/languages/kotlin.yaml")
    }

    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
        packages::find_imported_files(tree, importer, specifier)
    }

    fn find_submodule_file(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Option<String> {
        packages::find_facade_file(tree, path, name)
    }

    fn find_implicit_files(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
        packages::find_visible_files(tree, path, name)
    }

    fn may_declare(&self, before: &str, after: &str) -> bool {
        let keywords = ["fun", "val", "var", "class", "interface", "object", "typealias"];
        let is_keyword = |word: &str| keywords.contains(&word);
        let header = before.rsplit(['(', '{', '=', ';']).next().unwrap_or(before);
        // A receiver type or type parameters can separate the keyword from the name.
        let is_after_keyword = match header.trim_end().ends_with(['.', '>']) {
            true => header.split([' ', '<', '\t']).any(is_keyword) && !header.contains(')'),
            false => header.split_whitespace().next_back().is_some_and(is_keyword),
        };
        is_after_keyword && !after.starts_with('.')
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        declarations::extract_symbols(path, root)
    }

    /// `specifier` is the qualified name of a top-level declaration, or `.name` for one that needs no import.
    fn resolve_module(&self, loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        packages::load_declaring_module(loader, importer, specifier)
    }

    fn load_containing_module(&self, loader: &dyn ModuleLoader, path: &str) -> Option<Arc<Symbol>> {
        packages::load_package(loader, path)
    }

    fn infer_implicit_import(&self, reference: &SymbolReference) -> Option<SymbolReference> {
        let name = reference.path.first()?.trim_end_matches("()");
        Some(SymbolReference { module: Some(format!(".{name}")), ..reference.clone() })
    }

    /// A capitalized callee may be a class or a function, so both have the key of a class.
    fn build_member_key(&self, name: &str, is_call: bool, is_instance_access: bool) -> String {
        java::JAVA.adapter.build_member_key(name, is_call && !name.starts_with(char::is_uppercase), is_instance_access)
    }

    fn has_extension_methods(&self) -> bool {
        true
    }

    fn may_resolve_elsewhere(&self, head: &dyn ModuleLoader, user_path: &str, old: &Symbol) -> bool {
        fallbacks::may_resolve_elsewhere(head, user_path, old)
    }

    fn can_access_private(&self, symbol: &Symbol, user_path: &str) -> bool {
        java::JAVA.adapter.can_access_private(symbol, user_path)
    }
}
