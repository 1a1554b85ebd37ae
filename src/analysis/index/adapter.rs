//! The interface between the index and each language.

use std::sync::Arc;

use super::codebase::SourceTree;
use super::grammar::GrammarProfile;
use super::imports::ImportProfile;
use super::symbol::{FileSymbols, Symbol, SymbolReference};
use crate::analysis::ir;
use crate::change::Change;
use crate::paths::join_path;
use crate::syntax::node::Node;

/// Extracts the declarations of one language, resolves its imports and compares its types.
pub trait LanguageAdapter: Sync {
    fn get_grammar(&self) -> &'static GrammarProfile;

    /// Returns the declarations and imports in `root`, the syntax tree of the file at `path`.
    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols;

    /// Lowers the syntax tree of a file to the intermediate representation.
    fn lower_file(&self, root: Node<'_>) -> ir::File;

    /// Returns the YAML that describes the language's standard library and frameworks.
    fn get_library_model(&self) -> &'static str;

    /// Returns how to check that the language's imports resolve, or `None` if they are not checked.
    fn get_import_profile(&self) -> Option<&'static ImportProfile> {
        None
    }

    /// Returns the files of the module that `specifier` names in an import in the file `importer`.
    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String>;

    /// Returns the file of the module `name` inside the module at `path`, if it is a separate file.
    fn find_submodule_file(&self, _tree: SourceTree<'_>, _path: &str, _name: &str) -> Option<String> {
        None
    }

    /// Returns the files whose declaration of `name` the file at `path` can use without an import.
    fn find_implicit_files(&self, _tree: SourceTree<'_>, _path: &str, _name: &str) -> Vec<String> {
        Vec::new()
    }

    /// Returns the keys under which [`SourceTree::find_files_with_key`] finds a file that has `text`.
    fn list_index_keys<'t>(&self, _text: &'t str) -> Vec<&'t str> {
        Vec::new()
    }

    /// Returns the other files that declare a part of the class `class_name` of the file at `path`.
    fn find_partial_files(&self, _tree: SourceTree<'_>, _path: &str, _class_name: &str) -> Vec<String> {
        Vec::new()
    }

    /// Returns true if a function outside a type can be called as one of its methods.
    fn has_extension_methods(&self) -> bool {
        false
    }

    /// Returns false if a name that has `before` on its line and then `after` cannot be its declaration.
    ///
    /// This is a prefilter that saves parsing the files which only use a name.
    fn may_declare(&self, before: &str, after: &str) -> bool;

    /// Like [`Self::may_declare`], for the `name` at `offset` in `text`.
    fn may_declare_at(&self, text: &str, offset: usize, name: &str) -> bool {
        let line_start = text[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
        self.may_declare(&text[line_start..offset], &text[offset + name.len()..])
    }

    /// Returns the declarations of the module that `specifier` names in an import in the file `importer`.
    fn resolve_module(&self, loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        let paths = self.find_module_files(loader.get_tree(), importer, specifier);
        paths.iter().find_map(|path| loader.load_module(path))
    }

    /// Returns the module that contains the declarations of the file at `path`.
    fn load_containing_module(&self, loader: &dyn ModuleLoader, path: &str) -> Option<Arc<Symbol>> {
        loader.load_file(path).map(|file| Arc::clone(&file.module))
    }

    /// Returns the name under which `path` is imported, if that name is independent of the source root.
    fn get_import_name(&self, _loader: &dyn ModuleLoader, _path: &str) -> Option<String> {
        None
    }

    /// Returns the implicit import that supplies `reference` when no import or declaration in the file does.
    fn infer_implicit_import(&self, _reference: &SymbolReference) -> Option<SymbolReference> {
        None
    }

    /// Returns the member `name` of `module` if that member is a separate file.
    fn load_submodule(&self, _loader: &dyn ModuleLoader, _module: &Symbol, _name: &str) -> Option<Arc<Symbol>> {
        None
    }

    /// Returns the key of the member `name` in [`Symbol::members`], which may depend on how it is accessed.
    fn build_member_key(&self, name: &str, _is_call: bool, _is_instance_access: bool) -> String {
        name.into()
    }

    /// Returns true if code in the file `user_path` can access the private `symbol`.
    fn can_access_private(&self, _symbol: &Symbol, _user_path: &str) -> bool {
        true
    }

    /// Returns true if a usage of `old` in the file `user_path` may have a declaration on head that lookups miss.
    fn may_resolve_elsewhere(&self, _head: &dyn ModuleLoader, _user_path: &str, _old: &Symbol) -> bool {
        false
    }

    /// Returns true if `new_member` is accessible wherever `old_member` was, regardless of its visibility.
    fn is_accessible_replacement(&self, _old_member: &Symbol, _new_member: &Symbol) -> bool {
        false
    }

    /// Returns whether code written for the old type works with the new type, or `None` if they must be identical.
    fn check_type_compatibility(&self, _change: &TypeChange<'_>) -> Option<bool> {
        None
    }

    /// Returns true if `subtype` inherits from `supertype` in the standard library.
    fn is_standard_subtype(&self, _subtype: &str, _supertype: &str) -> bool {
        false
    }
}

/// Cached access to the files and modules on one side of a change.
pub trait ModuleLoader {
    fn get_tree(&self) -> SourceTree<'_>;

    fn get_change(&self) -> &Change {
        &self.get_tree().codebase.change
    }

    /// Returns the changed files and the files that mention a changed name, sorted.
    fn get_related_paths(&self) -> &[String];

    fn read_text(&self, path: &str) -> Option<Arc<str>> {
        self.get_tree().read_text(path)
    }

    /// Returns the names of the entries in `directory`, sorted.
    fn list_directory(&self, directory: &str) -> Arc<[String]> {
        self.get_tree().list_directory(directory)
    }

    /// Returns the symbols of the file at `path`, or `None` if it is missing or its language is unsupported.
    fn load_file(&self, path: &str) -> Option<Arc<FileSymbols>>;

    /// Merges the files that `list_paths` returns into one module. `list_paths` is called once per `cache_key`.
    fn load_merged_module(&self, cache_key: &str, list_paths: &dyn Fn() -> Vec<String>) -> Option<Arc<Symbol>>;

    /// Returns the module of the file at `path`, which may contain `.` and `..` components.
    fn load_module(&self, path: &str) -> Option<Arc<Symbol>> {
        self.load_file(&join_path("", path)).map(|file| Arc::clone(&file.module))
    }
}

/// The position of a type in a declaration, which determines its variance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TypePosition {
    Parameter,
    Return,
    /// The type of a field or variable, or the underlying type of a named type.
    Value,
    /// The bound of a type parameter.
    Bound,
}

/// One type in the old and the new declaration of a symbol.
pub struct TypeChange<'a> {
    pub position: TypePosition,
    pub old_tokens: &'a [String],
    pub new_tokens: &'a [String],
    pub old_symbol: &'a Symbol,
    pub new_symbol: &'a Symbol,
    /// Returns true if the first type name equals the second or inherits from it on head.
    pub is_named_subtype: &'a dyn Fn(&str, &str) -> bool,
}

impl TypeChange<'_> {
    /// Returns the source and the target type of the assignment that must be valid for compatibility.
    pub fn get_required_assignment(&self) -> (&[String], &[String]) {
        if self.position == TypePosition::Return {
            (self.new_tokens, self.old_tokens)
        } else {
            (self.old_tokens, self.new_tokens)
        }
    }
}
