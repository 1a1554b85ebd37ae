//! PHP. Each file is a module, and the member key of a function is its name in lowercase followed by `()`.

mod declarations;
mod definition;
mod grammar;
mod import_check;
mod imports;
mod inline_html;
mod kinds;
mod lower;
mod packaging;
mod product;
mod resolution;
mod testing;
mod types;
mod workarounds;

use std::sync::Arc;

pub use self::definition::PHP;
use self::resolution::{parse_namespace, split_namespace};
use crate::analysis::index::imports::ImportProfile;
use crate::analysis::index::{
    FileSymbols, GrammarProfile, LanguageAdapter, ModuleLoader, SourceTree, Symbol, SymbolReference, TypeChange,
};
use crate::analysis::ir::{self, Builder};
use crate::analysis::language::is_same_language;
use crate::paths::get_stem;
use crate::syntax::node::Node;

pub struct PhpAdapter;

impl LanguageAdapter for PhpAdapter {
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
        include_str!("../../../../tribunal/languages/php.yaml")
    }

    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
        resolution::find_imported_files(tree, importer, specifier)
    }

    fn find_implicit_files(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
        resolution::find_visible_files(tree, path, name)
    }

    fn may_declare(&self, before: &str, _after: &str) -> bool {
        resolution::may_declare(before)
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        declarations::extract_symbols(path, root)
    }

    /// `specifier` is a qualified member key, or one that starts with `.` and is in the namespace of `importer`.
    fn resolve_module(&self, loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        let qualified_key = if specifier.starts_with('.') {
            let read_head_text = || loader.get_change().find_file(importer)?.after.as_ref()?.as_text().cloned();
            parse_namespace(&loader.read_text(importer).or_else(read_head_text)?) + specifier
        } else {
            specifier.to_owned()
        };
        let (namespace, key) = split_namespace(&qualified_key);

        // The related files include every file that declares a changed name.
        let load_namespaces = |namespaces: &[&str]| {
            let is_included = |path: &&String| {
                is_same_language(path, importer)
                    && loader.read_text(path).is_some_and(|text| namespaces.contains(&&*parse_namespace(&text)))
            };
            let list_paths = || loader.get_related_paths().iter().filter(is_included).cloned().collect();
            loader.load_merged_module(&format!("php {namespaces:?}"), &list_paths)
        };
        if key.ends_with("()") {
            return load_namespaces(&[namespace, ""]);
        }

        let paths = resolution::find_class_files(loader.get_tree(), importer, key, |declared| declared == namespace);
        let class_file = paths.iter().find_map(|path| loader.load_module(path));
        class_file.or_else(|| load_namespaces(&[namespace]).filter(|module| module.members.contains_key(key)))
    }

    fn get_import_name(&self, loader: &dyn ModuleLoader, path: &str) -> Option<String> {
        Some(format!("{}.{}", parse_namespace(&loader.read_text(path)?), get_stem(path)))
    }

    fn infer_implicit_import(&self, reference: &SymbolReference) -> Option<SymbolReference> {
        let key = reference.path.first().filter(|key| key.starts_with(char::is_uppercase) || key.ends_with("()"))?;
        Some(SymbolReference { module: Some(format!(".{key}")), ..reference.clone() })
    }

    fn build_member_key(&self, name: &str, is_call: bool, _is_instance_access: bool) -> String {
        if is_call { declarations::build_function_key(name) } else { name.into() }
    }

    /// A class can use the private members of its traits.
    fn can_access_private(&self, symbol: &Symbol, user_path: &str) -> bool {
        *symbol.path == *user_path || symbol.is_overridable
    }

    fn check_type_compatibility(&self, change: &TypeChange<'_>) -> Option<bool> {
        Some(types::is_compatible(change))
    }

    fn is_standard_subtype(&self, subtype: &str, supertype: &str) -> bool {
        types::is_builtin_subtype(subtype, supertype)
    }
}
