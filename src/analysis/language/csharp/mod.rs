//! C#. A type is found by its name in the namespaces that a file can see.

mod declarations;
mod definition;
mod directives;
mod grammar;
mod import_check;
mod kinds;
mod lower;
mod modules;
mod namespaces;
mod nodes;
mod packaging;
mod product;
mod testing;
mod types;
mod workarounds;

use std::sync::Arc;

pub use self::definition::CSHARP;
use crate::analysis::index::imports::ImportProfile;
use crate::analysis::index::{
    FileSymbols, GrammarProfile, LanguageAdapter, ModuleLoader, SourceTree, Symbol, SymbolKind, SymbolReference,
    TypeChange,
};
use crate::analysis::ir::{self, Builder};
use crate::paths::get_stem;
use crate::syntax::node::Node;

pub struct CSharpAdapter;

impl LanguageAdapter for CSharpAdapter {
    fn get_grammar(&self) -> &'static GrammarProfile {
        &grammar::GRAMMAR
    }

    fn lower_file(&self, root: Node<'_>) -> ir::File {
        Builder::build_file(root, lower::lower_node, false)
    }

    fn get_import_profile(&self) -> Option<&'static ImportProfile> {
        Some(&import_check::PROFILE)
    }

    fn get_library_model(&self) -> &'static str {
        include_str!("../../../../tribunal/languages/csharp.yaml")
    }

    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
        namespaces::find_qualified_files(tree, importer, specifier)
    }

    fn find_implicit_files(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
        namespaces::find_visible_files(tree, path, name)
    }

    fn list_index_keys<'t>(&self, text: &'t str) -> Vec<&'t str> {
        namespaces::list_index_keys(text)
    }

    fn find_partial_files(&self, tree: SourceTree<'_>, path: &str, class_name: &str) -> Vec<String> {
        namespaces::find_partial_files(tree, path, class_name)
    }

    fn has_extension_methods(&self) -> bool {
        true
    }

    fn may_declare(&self, before: &str, after: &str) -> bool {
        let previous_word = before.split_whitespace().next_back().unwrap_or_default();
        let is_after_type = before.ends_with([' ', '\t'])
            && previous_word.ends_with(|last: char| last.is_alphanumeric() || matches!(last, '>' | ']' | ')' | '?'));
        is_after_type
            && !matches!(previous_word, "await" | "new" | "return" | "=>" | "?" | "??")
            && after.starts_with(['(', ' ', '<', '{', ':', ';', '\r', '\n'])
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        let mut module = Symbol::new(get_stem(path), SymbolKind::Module, path, root);
        declarations::add_types(&mut module, root, "");
        FileSymbols { module: Arc::new(module), ..FileSymbols::default() }
    }

    /// `specifier` is the unqualified name of a type.
    fn resolve_module(&self, loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        modules::resolve_type_module(loader, importer, specifier)
    }

    fn load_containing_module(&self, loader: &dyn ModuleLoader, path: &str) -> Option<Arc<Symbol>> {
        modules::load_namespace(loader, path)
    }

    fn get_import_name(&self, loader: &dyn ModuleLoader, path: &str) -> Option<String> {
        Some(format!("{}.{}", namespaces::parse_namespace(&loader.read_text(path)?), get_stem(path)))
    }

    fn infer_implicit_import(&self, reference: &SymbolReference) -> Option<SymbolReference> {
        let type_name = reference.path.first().filter(|name| name.starts_with(char::is_uppercase))?;
        Some(SymbolReference { module: Some(type_name.clone()), ..reference.clone() })
    }

    fn can_access_private(&self, symbol: &Symbol, user_path: &str) -> bool {
        // The parts of a partial type share the start of their file names, as in `Form.cs` and `Form.Designer.cs`.
        let get_type_name = |path| get_stem(path).split('.').next();
        get_type_name(&symbol.path) == get_type_name(user_path)
    }

    fn check_type_compatibility(&self, change: &TypeChange<'_>) -> Option<bool> {
        types::is_compatible(change).then_some(true)
    }

    fn is_standard_subtype(&self, subtype: &str, supertype: &str) -> bool {
        types::is_standard_subtype(subtype, supertype)
    }
}
