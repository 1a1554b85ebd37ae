//! Rust. The member key of a module ends in `::`, and that of a field starts with `.`.

mod attributes;
mod context;
mod definition;
mod functions;
mod grammar;
mod import_check;
mod items;
mod kinds;
mod lower;
mod modules;
mod packaging;
mod paths;
mod product;
mod testing;
mod workarounds;

use std::sync::Arc;

pub use self::definition::RUST;
use self::paths::{get_submodule_directory, normalize_path};
use crate::analysis::index::imports::ImportProfile;
use crate::analysis::index::{
    FileSymbols, GrammarProfile, LanguageAdapter, ModuleLoader, SourceTree, Symbol, SymbolKind, SymbolReference,
    TypeChange, TypePosition,
};
use crate::analysis::ir::{self, Builder};
use crate::paths::{get_directory, get_stem, join_path, list_ancestors};
use crate::syntax::node::Node;

const CRATE_ROOT_NAMES: [&str; 2] = ["lib.rs", "main.rs"];

pub struct RustAdapter;

impl LanguageAdapter for RustAdapter {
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
        include_str!("../../../../tribunal/languages/rust.yaml")
    }

    /// `specifier` is `crate`, a crate or module name, or `./` followed by a child's path or by repetitions of `super/`.
    fn find_module_files(&self, tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
        match specifier {
            "std" | "core" | "alloc" => Vec::new(),
            "crate" => list_crate_roots(tree, importer),
            _ => Vec::from_iter(
                find_module_file(tree, importer, specifier).or_else(|| find_library_root(tree, specifier)),
            ),
        }
    }

    fn find_submodule_file(&self, tree: SourceTree<'_>, path: &str, name: &str) -> Option<String> {
        name.starts_with(char::is_lowercase).then(|| find_module_file(tree, path, name))?
    }

    fn may_declare(&self, before: &str, _after: &str) -> bool {
        ["fn ", "struct ", "enum ", "trait ", "const ", "static ", "mod "]
            .iter()
            .any(|keyword| before.ends_with(keyword))
            || before.trim_start().starts_with("pub use")
    }

    fn extract_symbols(&self, path: &Arc<str>, root: Node<'_>) -> FileSymbols {
        let name = get_stem(if get_stem(path) == "mod" { get_directory(path) } else { path });
        let mut module = Symbol::new(name, SymbolKind::Module, path, root);
        let mut imports = Vec::new();

        modules::add_items(&mut module, root, &[], &mut imports);
        FileSymbols { module: Arc::new(module), imports, ..FileSymbols::default() }
    }

    /// `specifier` is `crate`, a crate name, or `./` followed by a child's path or by repetitions of `super/`.
    fn resolve_module(&self, loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
        if specifier == "crate" {
            return load_crate_root(loader, importer);
        }
        if !specifier.contains('/') {
            return load_changed_crate(loader, specifier);
        }
        loader.load_module(&find_module_file(loader.get_tree(), importer, specifier)?)
    }

    fn infer_implicit_import(&self, reference: &SymbolReference) -> Option<SymbolReference> {
        let normalized = normalize_path(&reference.scope, reference.path.clone());
        if normalized != *reference {
            return Some(normalized);
        }

        let (crate_name, segments) = reference.path.split_first()?;
        let is_crate_path = !segments.is_empty() && crate_name.starts_with(char::is_lowercase);
        is_crate_path.then(|| SymbolReference {
            module: Some(crate_name.clone()),
            scope: Vec::new(),
            path: segments.to_vec(),
        })
    }

    fn build_member_key(&self, name: &str, is_call: bool, is_instance_access: bool) -> String {
        if is_instance_access && !is_call { format!(".{name}") } else { name.into() }
    }

    fn can_access_private(&self, symbol: &Symbol, user_path: &str) -> bool {
        *symbol.path == *user_path || user_path.starts_with(&get_submodule_directory(&symbol.path))
    }

    /// An inherent method may move to a trait that its type implements.
    fn is_accessible_replacement(&self, _old_member: &Symbol, new_member: &Symbol) -> bool {
        new_member.is_override && new_member.kind == SymbolKind::Function
    }

    /// A type parameter or `impl Trait` that replaces a concrete type usually accepts that type too.
    fn check_type_compatibility(&self, change: &TypeChange<'_>) -> Option<bool> {
        let (source, target) = change.get_required_assignment();
        let is_generic = source.iter().chain(target).any(|token| token.starts_with('#') || token == "impl");
        let is_unit = source == ["(", ")"];
        (is_generic && !is_unit && change.position != TypePosition::Bound).then_some(true)
    }
}

/// Returns the file of the module at `relative_path` from the module in the file `importer`.
fn find_module_file(tree: SourceTree<'_>, importer: &str, relative_path: &str) -> Option<String> {
    let directory = join_path(&get_submodule_directory(importer), &relative_path.replace("super/", "../"));
    let nested_paths = ["mod.rs", "lib.rs", "main.rs"].map(|name| join_path(&directory, name));
    std::iter::once(format!("{directory}.rs")).chain(nested_paths).find(|path| tree.has_entry(path))
}

/// Returns the `lib.rs` and `main.rs` nearest to the file `importer`.
fn list_crate_roots(tree: SourceTree<'_>, importer: &str) -> Vec<String> {
    let list_roots = |directory: &str| -> Vec<String> {
        CRATE_ROOT_NAMES.iter().map(|name| join_path(directory, name)).filter(|path| tree.has_entry(path)).collect()
    };
    list_ancestors(importer).map(list_roots).find(|roots| !roots.is_empty()).unwrap_or_default()
}

/// Returns the library root of the crate `crate_name`, if it is in the repository.
fn find_library_root(tree: SourceTree<'_>, crate_name: &str) -> Option<String> {
    let quoted_names = [format!("\"{crate_name}\""), format!("\"{}\"", crate_name.replace('_', "-"))];
    let manifest_path = tree.find_files_named("Cargo.toml").into_iter().find(|path| {
        tree.read_text(path).is_some_and(|text| quoted_names.iter().any(|name| text.contains(name)))
            && read_crate_name(tree, get_directory(path)).as_deref() == Some(crate_name)
    })?;
    Some(join_path(get_directory(&manifest_path), "src/lib.rs"))
}

/// Loads the `lib.rs` or `main.rs` that declares the top-level module containing the file `importer`.
fn load_crate_root(loader: &dyn ModuleLoader, importer: &str) -> Option<Arc<Symbol>> {
    let root_paths = list_crate_roots(loader.get_tree(), importer);
    let directory = get_directory(root_paths.first()?);
    let top_module_name = get_stem(importer[directory.len()..].trim_start_matches('/').split('/').next()?);

    let mut roots = root_paths.iter().filter_map(|path| loader.load_module(path));
    roots.find(|root| *root.path == *importer || root.members.contains_key(&format!("{top_module_name}::")))
}

/// Loads the library root of `crate_name` if the change touches that crate. An unchanged crate cannot break anything.
fn load_changed_crate(loader: &dyn ModuleLoader, crate_name: &str) -> Option<Arc<Symbol>> {
    let changed_files = loader.get_change().files.iter().filter(|file| file.path.ends_with(".rs"));
    let mut directories: Vec<_> = changed_files.flat_map(|file| list_ancestors(&file.path)).collect();
    directories.sort_unstable();
    directories.dedup();

    let crate_directory = directories
        .into_iter()
        .find(|directory| read_crate_name(loader.get_tree(), directory).as_deref() == Some(crate_name))?;
    loader.load_module(&join_path(crate_directory, "src/lib.rs"))
}

fn read_crate_name(tree: SourceTree<'_>, directory: &str) -> Option<String> {
    let manifest: toml::Table = tree.read_text(&join_path(directory, "Cargo.toml"))?.parse().ok()?;
    Some(manifest.get("package")?.get("name")?.as_str()?.replace('-', "_"))
}
