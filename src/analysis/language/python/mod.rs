//! Python. A name is internal if it starts with an underscore or `__all__` omits it.

mod declarations;
mod definition;
mod grammar;
mod import_check;
mod imports;
mod kinds;
mod lower;
mod packaging;
mod product;
mod testing;
mod workarounds;

use std::sync::Arc;

pub use self::definition::PYTHON;
use crate::analysis::index::imports::ImportProfile;
use crate::analysis::index::{
    FileSymbols, GrammarProfile, LanguageAdapter, ModuleLoader, SourceTree, Symbol, SymbolKind, TypeChange, Visibility,
};
use crate::analysis::ir::{self, Builder};
use crate::paths::{get_directory, get_stem, join_path, list_ancestors};
use crate::syntax::node::Node;

/// Source text that indicates that a module creates names at run time.
const DYNAMIC_MODULE_MARKERS: &[&str] = &["globals()", "sys.modules[", "\n    global "];

pub struct PythonAdapter;

impl LanguageAdapter for PythonAdapter {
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
        include_str!("../../../../tribunal/languages/python.yaml")
    }

    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
        let module_name = specifier.trim_start_matches('.');
        let relative_path = module_name.replace('.', "/");
        let leading_dot_count = specifier.len() - module_name.len();
        if leading_dot_count > 0 {
            let package_directory = list_ancestors(importer).nth(leading_dot_count - 1);
            return Vec::from_iter(
                package_directory.and_then(|root| find_module_file(tree, &join_path(root, &relative_path))),
            );
        }

        // A package's own directory is not on the import path.
        let is_source_root =
            |directory: &&str| directory.is_empty() || !tree.has_entry(&join_path(directory, "__init__.py"));
        let mut roots =
            list_ancestors(importer).filter(is_source_root).flat_map(|root| [root.into(), join_path(root, "src")]);
        Vec::from_iter(roots.find_map(|root| find_module_file(tree, &join_path(&root, &relative_path))))
    }

    fn find_submodule_file(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Option<String> {
        find_module_file(tree, &join_path(path.strip_suffix("__init__.py")?, name))
    }

    fn may_declare(&self, before: &str, after: &str) -> bool {
        before.ends_with("def ") || before.ends_with("class ") || before.is_empty() && !after.starts_with(['(', '.'])
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        let is_package = get_stem(path) == "__init__";
        let name = get_stem(if is_package { get_directory(path) } else { path });
        let mut module = Symbol::new(name, SymbolKind::Module, path, root);
        let mut file = FileSymbols::default();

        declarations::add_declarations(&mut module, root);
        imports::add_imports(&mut module, &mut file, root, is_package);
        module.is_dynamic = module.members.contains_key("__getattr__")
            || DYNAMIC_MODULE_MARKERS.iter().any(|marker| root.get_text().contains(marker));
        if let Some(exported_names) = parse_export_list(root) {
            apply_export_list(&mut module, &exported_names);
        }
        FileSymbols { module: Arc::new(module), ..file }
    }

    fn resolve_module(&self, loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        load_module_or_namespace(loader, self.find_module_files(loader.get_tree(), importer, specifier).first()?)
    }

    fn get_import_name(&self, loader: &dyn ModuleLoader, path: &str) -> Option<String> {
        let is_package = |directory: &&str| loader.read_text(&join_path(directory, "__init__.py")).is_some();
        let outermost_package = list_ancestors(path).filter(is_package).last().unwrap_or(path);
        let source_root = get_directory(outermost_package);
        Some(path[source_root.len()..].trim_start_matches('/').into())
    }

    fn load_submodule(&self, loader: &dyn ModuleLoader, module: &Symbol, name: &str) -> Option<Arc<Symbol>> {
        let path = self.find_submodule_file(loader.get_tree(), &module.path, name)?;
        load_module_or_namespace(loader, &path).filter(|_| module.kind == SymbolKind::Module)
    }

    /// A definition that is replaced by an import can still be imported from its old module.
    fn is_accessible_replacement(&self, old_member: &Symbol, new_member: &Symbol) -> bool {
        old_member.kind != SymbolKind::Import && new_member.kind == SymbolKind::Import
    }

    fn check_type_compatibility(&self, _change: &TypeChange<'_>) -> Option<bool> {
        Some(true)
    }
}

/// Returns the file of the package, module or stub whose path without an extension is `stem_path`.
///
/// A directory of modules without `__init__.py` is a namespace package, and gets the path that the file would have.
fn find_module_file(tree: SourceTree<'_>, stem_path: &str) -> Option<String> {
    let is_directory = stem_path.is_empty() || tree.has_entry(stem_path);
    let file_names = if is_directory { tree.list_directory(stem_path) } else { Arc::default() };
    let init_path = join_path(stem_path, "__init__.py");
    if file_names.iter().any(|name| name == "__init__.py") {
        return Some(init_path);
    }
    let module_path =
        ["py", "pyi"].iter().map(|extension| format!("{stem_path}.{extension}")).find(|path| tree.has_entry(path));
    module_path.or_else(|| file_names.iter().any(|name| name.ends_with(".py")).then_some(init_path))
}

fn load_module_or_namespace(loader: &dyn ModuleLoader, path: &str) -> Option<Arc<Symbol>> {
    loader.load_module(path).or_else(|| {
        let name = get_stem(path.strip_suffix("/__init__.py")?).into();
        Some(Arc::new(Symbol { name, kind: SymbolKind::Module, path: path.into(), ..Symbol::default() }))
    })
}

/// Returns the names in `__all__`, or `None` unless it consists only of string literals.
fn parse_export_list(root: Node<'_>) -> Option<Vec<&str>> {
    let statements = root.list_children().into_iter().filter(|statement| statement.get_text().starts_with("__all__"));
    let lists: Vec<_> = statements
        .map(|statement| statement.get_first_child().unwrap_or(statement).get_field("right"))
        .collect::<Option<_>>()?;
    let elements: Vec<_> = lists.iter().flat_map(|list| list.list_children()).collect();

    let is_literal = !lists.is_empty() && elements.iter().all(|element| element.kind() == "string");
    is_literal.then(|| elements.into_iter().map(Node::get_unquoted_text).collect())
}

/// Makes the members in `exported_names` public, and all other members of `module` at most internal.
fn apply_export_list(module: &mut Symbol, exported_names: &[&str]) {
    for (name, member) in &mut module.members {
        let is_exported = exported_names.contains(&name.as_str());
        let visibility = if is_exported { Visibility::Public } else { member.visibility.min(Visibility::Internal) };
        Arc::make_mut(member).visibility = visibility;
    }
}
