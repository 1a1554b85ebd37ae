//! Java. Each file is a module, and the member key of a method ends in `()`.

mod declarations;
mod definition;
mod grammar;
pub mod import_check;
mod kinds;
mod lower;
pub mod packages;
mod packaging;
mod product;
mod testing;
mod types;
mod workarounds;

use std::sync::Arc;

pub use self::definition::JAVA;
use self::grammar::{GRAMMAR, TYPE_DECLARATION_KINDS};
pub use self::lower::{import_type, is_qualified_type, lower_type};
use crate::analysis::index::imports::ImportProfile;
use crate::analysis::index::{
    FileSymbols, GrammarProfile, LanguageAdapter, ModuleLoader, SourceTree, Symbol, SymbolKind, SymbolReference,
    TypeChange, Visibility,
};
use crate::analysis::ir::{self, Builder};
use crate::paths::{get_directory, get_stem, join_path};
use crate::syntax::node::Node;

pub struct JavaAdapter;

impl LanguageAdapter for JavaAdapter {
    fn get_grammar(&self) -> &'static GrammarProfile {
        &GRAMMAR
    }

    fn lower_file(&self, root: Node<'_>) -> ir::File {
        Builder::build_file(root, lower::lower_node, false)
    }

    fn get_import_profile(&self) -> Option<&'static ImportProfile> {
        Some(&import_check::PROFILE)
    }

    fn get_library_model(&self) -> &'static str {
        include_str!("../../../../tribunal/languages/java.yaml")
    }

    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
        packages::find_imported_files(tree, importer, specifier)
    }

    fn find_submodule_file(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Option<String> {
        packages::find_facade_file(tree, path, name)
    }

    fn find_implicit_files(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
        if name.starts_with(char::is_uppercase) { packages::find_visible_files(tree, path, name) } else { Vec::new() }
    }

    fn may_declare(&self, before: &str, after: &str) -> bool {
        let previous_word = before.trim_end().rsplit(' ').next().unwrap_or_default();
        let is_after_type = previous_word.ends_with(|last: char| last.is_alphanumeric() || matches!(last, '>' | ']'));
        is_after_type
            && !matches!(previous_word, "return" | "new" | "->")
            && after.starts_with(['(', ' ', '<', '{', '\r', '\n'])
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        let mut module = Symbol::new(get_stem(path), SymbolKind::Module, path, root);
        let mut file = FileSymbols::default();

        for node in root.list_children() {
            if node.has_kind(TYPE_DECLARATION_KINDS) {
                let has_generated_members = root.get_text().contains("import lombok");
                module.add_member(declarations::parse_top_level_type(node, path, has_generated_members));
            } else if node.kind() == "import_declaration" {
                add_import(&mut module, &mut file, node);
            }
        }
        FileSymbols { module: Arc::new(module), ..file }
    }

    /// `specifier` is a fully qualified type name, or `.Name` for a type in the package of `importer`.
    fn resolve_module(&self, loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        let read_head_text = || loader.get_change().find_file(importer)?.after.as_ref()?.as_text().cloned();
        let source = loader.read_text(importer).or_else(read_head_text)?;
        let package_path = parse_package_path(&source);
        let directory = get_directory(importer);

        let mut candidates = Vec::new();
        let relative_path = if let Some(type_name) = specifier.strip_prefix('.') {
            let file_name = format!("{type_name}.java");
            candidates.push(join_path(directory, &file_name));
            join_path(&package_path, &file_name)
        } else {
            format!("{}.java", specifier.replace('.', "/"))
        };

        let source_root = directory.strip_suffix(&package_path).unwrap_or_default();
        candidates.push(join_path(source_root, &relative_path));
        candidates.push(join_path(&source_root.replace("/test/", "/main/"), &relative_path));

        // A type in another module or source set matters only if it changed or mentions a changed name.
        let suffix = format!("/{relative_path}");
        let related_paths = loader.get_related_paths().iter();
        let related_candidates = related_paths.filter(|path| path.ends_with(&suffix) && !package_path.is_empty());
        let module = candidates.iter().chain(related_candidates).find_map(|path| loader.load_module(path));
        module.or_else(|| packages::load_kotlin_module(loader, importer, specifier))
    }

    fn get_import_name(&self, loader: &dyn ModuleLoader, path: &str) -> Option<String> {
        let source = loader.read_text(path)?;
        Some(join_path(&parse_package_path(&source), get_stem(path)))
    }

    fn infer_implicit_import(&self, reference: &SymbolReference) -> Option<SymbolReference> {
        let type_name = reference.path.first().filter(|name| name.starts_with(char::is_uppercase))?;
        Some(SymbolReference { module: Some(format!(".{type_name}")), ..reference.clone() })
    }

    fn build_member_key(&self, name: &str, is_call: bool, _is_instance_access: bool) -> String {
        if is_call { format!("{name}()") } else { name.into() }
    }

    fn can_access_private(&self, symbol: &Symbol, user_path: &str) -> bool {
        *symbol.path == *user_path
    }

    fn check_type_compatibility(&self, change: &TypeChange<'_>) -> Option<bool> {
        types::is_compatible(change).then_some(true)
    }

    fn is_standard_subtype(&self, subtype: &str, supertype: &str) -> bool {
        types::is_jdk_subtype(subtype, supertype)
    }
}

/// Adds a single-name import to `file`, or a wildcard import to the bases of `module`.
fn add_import(module: &mut Symbol, file: &mut FileSymbols, node: Node<'_>) {
    let Some(qualified_name) = node.get_first_child() else { return };
    let segments: Vec<_> = qualified_name.get_text().split('.').collect();
    let Some(type_index) = segments.iter().position(|segment| segment.starts_with(char::is_uppercase)) else {
        // The package of a wildcard import may supply any type.
        module.is_dynamic |= !matches!(segments[0], "java" | "javax" | "jakarta");
        return;
    };

    let target = SymbolReference::from_module(&segments[..=type_index].join("."), &segments[type_index..]);
    if node.has_child("asterisk") {
        let import = Symbol::new_import("*", target, &module.path, node).with_visibility(Visibility::Private);
        module.bases.push(Arc::new(import));
        return;
    }

    // A static import binds both the field and the method of that name.
    let name = segments[segments.len() - 1];
    let method_key = node.has_child("static").then(|| format!("{name}()"));
    for key in [name.to_owned()].into_iter().chain(method_key) {
        let mut target = target.clone();
        target.path.pop();
        target.path.push(key.clone());

        let import = Arc::new(Symbol::new_import(name, target, &module.path, node));
        file.locals.insert(key, Arc::clone(&import));
        file.imports.push(import);
    }
}

/// Returns the package that `source` declares, with `/` as the separator.
fn parse_package_path(source: &str) -> String {
    packages::parse_package(source).replace('.', "/")
}

/// Returns the name of the accessor of `property`, such as `getTitle` for the `prefix` `get`.
pub fn build_accessor_name(prefix: &str, property: &str) -> String {
    let (initial, rest) = property.split_at(property.ceil_char_boundary(1));
    format!("{prefix}{}{rest}", initial.to_uppercase())
}
