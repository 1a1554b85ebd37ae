//! Finds the Java and Kotlin files that declare a top-level name of a package.
//!
//! A Kotlin file can declare any number of names, and its directory may omit the first segments of its package.

use std::sync::Arc;

use crate::analysis::index::{ModuleLoader, SourceTree, Symbol, SymbolKind, find_word, get_adapter, is_same_language};
use crate::analysis::language::Language;
use crate::paths::{find_nearest_path, get_directory, get_stem, join_path};
use crate::verdict::Side;

/// Packages that share this many leading segments are assumed to belong to one project.
const PROJECT_SEGMENT_COUNT: usize = 2;

/// Returns the dotted name of the package that `source` declares.
pub fn parse_package(source: &str) -> &str {
    let mut lines = source.trim_start_matches('\u{feff}').lines();
    let package = lines.find_map(|line| line.trim().strip_prefix("package ")?.trim().split([';', ' ']).next());
    package.unwrap_or_default()
}

/// Returns the packages that supply `name` to `source`: that of its import, or else its own and the wildcard imports.
fn list_visible_packages<'s>(source: &'s str, name: &str) -> Vec<&'s str> {
    let imports = source
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("import ")?.trim().trim_end_matches(';').rsplit_once('.'));
    let mut packages = vec![parse_package(source)];
    for (package, imported_name) in imports {
        if imported_name == name {
            return vec![package];
        }
        packages.extend((imported_name == "*").then_some(package));
    }
    packages
}

fn count_shared_segments(left: &str, right: &str) -> usize {
    left.split('.').zip(right.split('.')).take_while(|(left, right)| left == right).count()
}

/// Returns true if the file at `path`, whose text is `source`, declares `name` at the top level of `package`.
fn declares_name(path: &str, source: &str, package: &str, name: &str) -> bool {
    let Some(adapter) = get_adapter(path) else { return false };
    let is_top_level_declaration = |offset: usize| {
        let line_start = source[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
        !source[line_start..].starts_with([' ', '\t', '/']) && adapter.may_declare_at(source, offset, name)
    };
    let has_declaration = match path.strip_suffix(".java") {
        Some(_) => get_stem(path) == name,
        None => {
            name.strip_suffix("Kt") == Some(get_stem(path)) || find_word(source, name).any(is_top_level_declaration)
        }
    };
    has_declaration && parse_package(source) == package
}

/// Returns the directories in which `package` would be, if it is in the source set of the file `importer`.
fn list_likely_directories(importer: &str, own_package: &str, package: &str) -> Vec<String> {
    let shared_count = count_shared_segments(own_package, package);
    if shared_count == 0 {
        return Vec::new();
    }
    let upward = own_package.split('.').skip(shared_count).map(|_| "..");
    let relative_path = upward.chain(package.split('.').skip(shared_count)).collect::<Vec<_>>().join("/");
    let directory = join_path(get_directory(importer), &relative_path);
    let mut directories = vec![directory.replacen("/java/", "/kotlin/", 1), directory];
    directories.dedup();
    directories
}

/// Returns the files that declare `name` in `package`, among those named after it and those in its likely directories.
fn find_nearby_files(
    tree: SourceTree<'_>,
    importer: &str,
    own_package: &str,
    package: &str,
    name: &str,
) -> Vec<String> {
    let is_declaring =
        |path: &String| tree.read_text(path).is_some_and(|text| declares_name(path, &text, package, name));
    if name.starts_with(char::is_uppercase) {
        let file_names = [format!("{name}.java"), format!("{}.kt", name.strip_suffix("Kt").unwrap_or(name))];
        let paths = file_names.iter().flat_map(|file_name| tree.find_files_named(file_name)).filter(is_declaring);
        if let Some(path) = find_nearest_path(paths.collect::<Vec<_>>(), importer) {
            return vec![path];
        }
    }
    let mut paths = Vec::new();
    for directory in list_likely_directories(importer, own_package, package) {
        let entries = tree.list_directory(&directory);
        paths.extend(entries.iter().filter(|entry| entry.ends_with(".kt")).map(|entry| join_path(&directory, entry)));
    }
    paths.retain(is_declaring);
    paths
}

/// Returns the files that declare the qualified name `specifier`, which the file `importer` imports.
pub fn find_imported_files(tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
    let (package, name) = specifier.rsplit_once('.').unwrap_or(("", specifier));
    if matches!(package.split('.').next(), Some("java" | "javax" | "jakarta" | "kotlin")) {
        return Vec::new();
    }
    let source = tree.read_text(importer).unwrap_or_default();
    let own_package = parse_package(&source);
    let paths = find_nearby_files(tree, importer, own_package, package, name);

    let is_in_project = count_shared_segments(own_package, package)
        >= PROJECT_SEGMENT_COUNT.min(own_package.matches('.').count().max(1));
    if !paths.is_empty() || !is_in_project || Language::from_path(importer) != Some(Language::Kotlin) {
        return paths;
    }
    let files = tree.find_files_with_word(Language::Kotlin, name).into_iter();
    files.filter(|(path, text)| declares_name(path, text, package, name)).map(|(path, _)| path.to_string()).collect()
}

/// Returns the files whose declaration of `name` the file at `path` can use unqualified.
pub fn find_visible_files(tree: SourceTree<'_>, path: &str, name: &str) -> Vec<String> {
    let source = tree.read_text(path).unwrap_or_default();
    let own_package = parse_package(&source);
    match list_visible_packages(&source, name)[..] {
        [package] if package != own_package => find_imported_files(tree, path, &format!("{package}.{name}")),
        ref packages => {
            packages.iter().flat_map(|package| find_nearby_files(tree, path, own_package, package, name)).collect()
        }
    }
}

/// Returns the Kotlin file whose top-level functions Java calls through the class `name`, such as `TextKt`.
pub fn find_facade_file(tree: SourceTree<'_>, path: &str, name: &str) -> Option<String> {
    let stem = name.strip_suffix("Kt")?;
    find_visible_files(tree, path, name).into_iter().find(|candidate| get_stem(candidate) == stem)
}

/// Returns the text of `path` on the side of `loader`, or on the other side if the change adds or deletes it.
fn read_either_side(loader: &dyn ModuleLoader, path: &str) -> Option<Arc<str>> {
    loader.read_text(path).or_else(|| {
        let file = loader.get_change().find_file(path)?;
        file.get_text(Side::Head).or(file.get_text(Side::Base)).cloned()
    })
}

/// Merges the related files that are in the package of `path`, so that a declaration can move between them.
pub fn load_package(loader: &dyn ModuleLoader, path: &str) -> Option<Arc<Symbol>> {
    let source = read_either_side(loader, path)?;
    let package = parse_package(&source);
    let is_in_package = |other: &&String| {
        is_same_language(other, path) && loader.read_text(other).is_some_and(|text| parse_package(&text) == package)
    };
    if loader.get_related_paths().binary_search_by(|related| related.as_str().cmp(path)).is_err()
        && let Some(module) = loader.load_module(path)
    {
        return Some(module);
    }
    let list_paths = || loader.get_related_paths().iter().filter(is_in_package).cloned().collect();
    loader.load_merged_module(&format!("package {package}"), &list_paths)
}

/// Merges the files that declare `specifier`, which is a qualified name, or `.name` for a name that `importer` sees.
///
/// The module is empty if the change removed the declaration.
pub fn load_declaring_module(loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
    let (qualifier, name) = specifier.rsplit_once('.')?;
    let source = read_either_side(loader, importer)?;
    let packages = if qualifier.is_empty() { list_visible_packages(&source, name) } else { vec![qualifier] };
    let is_declaring = |path: &str, text: &str| {
        is_same_language(path, importer) && packages.iter().any(|package| declares_name(path, text, package, name))
    };

    let tree = loader.get_tree();
    let related_paths = loader.get_related_paths().iter();
    let mut paths: Vec<String> = related_paths
        .filter(|path| is_same_language(path, importer))
        .filter(|path| tree.read_text(path).is_some_and(|text| is_declaring(path, &text)))
        .cloned()
        .collect();
    if paths.is_empty() {
        paths.extend(
            packages
                .iter()
                .flat_map(|package| find_nearby_files(tree, importer, parse_package(&source), package, name)),
        );
    }
    if let Some(module) = loader.load_merged_module(&paths.join("\0"), &|| paths.clone()) {
        return Some(wrap_facade(module, name));
    }

    let old_file =
        loader.get_change().files.iter().find(|file| {
            file.get_text(Side::Base).is_some_and(|text| is_declaring(file.get_path_on(Side::Base), text))
        })?;
    // The declaration may still be there, in a form that the text search does not recognize.
    let empty_module = || Arc::new(Symbol { kind: SymbolKind::Module, ..Symbol::default() });
    let is_same_package = |text: Arc<str>| packages.contains(&parse_package(&text));
    let remaining_path = Some(&old_file.path).filter(|path| tree.read_text(path).is_some_and(is_same_package));
    Some(remaining_path.and_then(|path| loader.load_module(path)).unwrap_or_else(empty_module))
}

/// Like [`load_declaring_module`], for a Java `importer`. Only a change to Kotlin code makes the search worthwhile.
pub fn load_kotlin_module(loader: &dyn ModuleLoader, importer: &str, specifier: &str) -> Option<Arc<Symbol>> {
    let mut changed_files = loader.get_change().files.iter();
    changed_files.any(|file| file.path.ends_with(".kt")).then(|| load_declaring_module(loader, importer, specifier))?
}

/// If `name` is the class through which Java calls the top-level functions of `module`, returns a module that has it.
fn wrap_facade(module: Arc<Symbol>, name: &str) -> Arc<Symbol> {
    if name.strip_suffix("Kt") != Some(&module.name) {
        return module;
    }
    let mut wrapper = Symbol { kind: SymbolKind::Module, ..Symbol::default() };
    wrapper.add_member(Symbol { name: name.into(), kind: SymbolKind::Class, ..Symbol::clone(&module) });
    Arc::new(wrapper)
}
