//! Checks that a Go import names a package of the module, of the standard library or of a required module.

use std::sync::LazyLock;

use super::packaging::parse_module_path;
use super::{find_package_directory, list_package_files};
use crate::analysis::index::imports::{DefectKind, Import, ImportDefect, ImportProfile, ImportResolver, PackageData};
use crate::paths::{get_file_name, join_path, list_ancestors};
use crate::syntax::node::Node;

pub static PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["import_spec"],
    keywords: &["\""],
    asset_extensions: &[],
    parse_imports,
    check_import,
};

static PACKAGES: LazyLock<PackageData> =
    LazyLock::new(|| PackageData::from_yaml(include_str!("../../../../tribunal/imports/go.yaml")));

/// Returns the import of the package, and one for each name that the file selects from it.
fn parse_imports(spec: Node<'_>) -> Vec<Import> {
    let (Some(path), Some(root)) = (spec.get_field("path"), spec.ancestors().last()) else { return Vec::new() };
    let constraint = root.get_text().lines().find(|line| line.starts_with("//go:build ")).unwrap_or_default();
    if constraint.contains("ignore") {
        return Vec::new();
    }

    let package = Import::new(path.get_unquoted_text(), path);
    let local_name = spec.get_field("name").map_or(get_file_name(&package.module), Node::get_text);
    let mut imports = vec![package.clone()];
    for declaration in
        root.list_children().into_iter().filter(|node| !node.has_kind(&["import_declaration", "package_clause"]))
    {
        let is_reference =
            |node: Node<'_>| node.has_kind(&["identifier", "package_identifier"]) && node.get_text() == local_name;
        // An occurrence that selects nothing is a variable, which shadows the package.
        let selections: Option<Vec<_>> =
            declaration.find_all_containing(local_name, is_reference).into_iter().map(get_selected_name).collect();
        imports.extend(selections.into_iter().flatten().map(|name| package.with_name(name)));
    }
    imports
}

fn get_selected_name(qualifier: Node<'_>) -> Option<Node<'_>> {
    let parent = qualifier.parent()?;
    match parent.kind() {
        "selector_expression" => parent.get_field("field"),
        "qualified_type" => parent.get_field("name"),
        _ => None,
    }
}

fn check_import(resolver: &ImportResolver<'_>, importer: &str, import: &Import) -> Option<ImportDefect> {
    let package_path = import.module.as_str();
    if PACKAGES.is_standard(package_path) || package_path.starts_with('.') {
        return None;
    }
    let manifests = resolver.list_nearby_manifests(importer, &PACKAGES);
    let manifest = resolver.read_text(manifests.first()?)?;
    let own_module = parse_module_path(&manifest)?;

    // A module whose path extends this module's path takes precedence over a directory.
    let is_own = is_in_module(package_path, own_module);
    let provides_package = |text: &str| {
        let mut modules =
            text.split([' ', '\t', '\n', '"']).filter(|module| !is_own || module.len() > own_module.len());
        modules.any(|module| module != "go" && is_in_module(package_path, module))
    };
    if provides_package(&manifest) {
        return None;
    }

    let defect = match find_package_directory(resolver.get_tree(), importer, package_path) {
        Some(directory) => check_own_package(resolver, &directory, import)?,
        None if is_own => return None,
        None => ImportDefect::from_package(package_path),
    };
    // A workspace shares its modules' requirements, and before Go 1.17 only `go.sum` lists indirect ones.
    let is_workspace = list_ancestors(importer).any(|root| resolver.get_tree().has_entry(&join_path(root, "go.work")));
    let checksums_path = manifests[0].replace("go.mod", "go.sum");
    let is_shared = |path: &str| path == checksums_path || is_workspace && get_file_name(path) == "go.mod";
    (!resolver.read_texts(is_shared).any(|text| provides_package(&text))).then_some(defect)
}

fn is_in_module(package_path: &str, module: &str) -> bool {
    !module.is_empty() && package_path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn check_own_package(resolver: &ImportResolver<'_>, directory: &str, import: &Import) -> Option<ImportDefect> {
    let tree = resolver.get_tree();
    let paths = list_package_files(tree, directory);
    if paths.is_empty() {
        let is_missing = !tree.has_entry(directory) && !may_have_ignored_files(resolver, directory);
        return resolver.check_missing_file(directory, &[]).filter(|_| is_missing);
    }

    let name = import.name.as_deref()?;
    if paths.iter().any(|path| resolver.has_word(path, name)) {
        return None;
    }
    // If the package has another name than its directory, the qualifier may be something else.
    let package_clause = format!("package {}", get_file_name(&import.module));
    let texts: Vec<_> = paths.iter().map(|path| resolver.read_text(path)).collect::<Option<_>>()?;
    let is_known = texts.iter().any(|text| text.lines().any(|line| line.split(" //").next() == Some(&package_clause)))
        && !texts.iter().any(|text| text.contains("//go:generate") || text.contains("DO NOT EDIT"))
        && !may_have_ignored_files(resolver, directory);
    is_known.then(|| ImportDefect::new(DefectKind::MissingName, directory, name))
}

/// Returns true if a `.gitignore` pattern could hide a generated Go file in `directory`.
fn may_have_ignored_files(resolver: &ImportResolver<'_>, directory: &str) -> bool {
    let file_path = join_path(directory, "file.go");
    let texts = list_ancestors(&file_path).filter_map(|root| resolver.read_text(&join_path(root, ".gitignore")));
    let mut example_paths = vec![file_path.clone()];
    for text in texts {
        let patterns = text.lines().map(str::trim).filter(|line| line.ends_with(".go") && !line.ends_with("_test.go"));
        // The compiler skips a file whose name starts with an underscore.
        let patterns = patterns.filter(|pattern| !get_file_name(pattern).starts_with('_'));
        example_paths
            .extend(patterns.map(|pattern| join_path(directory, &get_file_name(pattern).replace('*', "file"))));
    }
    resolver.is_any_ignored(&example_paths)
}
