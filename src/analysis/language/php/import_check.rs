//! Checks that a `use` declaration names a class of the project or of a package, and that a required file exists.

use std::sync::LazyLock;

use serde_json::Value;

use super::imports::list_use_clauses;
use super::resolution::{find_class_files, may_declare, parse_namespace, split_namespace};
use crate::analysis::index::find_word;
use crate::analysis::index::imports::{Import, ImportDefect, ImportProfile, ImportResolver, PackageData, is_outside};
use crate::paths::{get_directory, join_path, list_ancestors};
use crate::syntax::Language;
use crate::syntax::data::iter_object_entries;
use crate::syntax::node::Node;

pub static PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["namespace_use_declaration", "require_expression", "require_once_expression"],
    keywords: &["use ", "require"],
    asset_extensions: &[],
    parse_imports: |node| if node.is_import() { parse_use(node) } else { Vec::from_iter(parse_require(node)) },
    check_import,
};

static PACKAGES: LazyLock<PackageData> =
    LazyLock::new(|| PackageData::from_yaml(include_str!("../../../../tribunal/imports/php.yaml")));

/// Returns the classes of `declaration` that the file uses. PHP never loads one that it does not.
fn parse_use(declaration: Node<'_>) -> Vec<Import> {
    let Some(root) = declaration.ancestors().last() else { return Vec::new() };
    let is_used = |name: &str| {
        let is_optional = root.get_text().contains(&format!("_exists({name}::class"));
        let names = root.find_all_containing(name, |node| node.kind() == "name" && node.get_text() == name);
        !is_optional && names.into_iter().any(|node| is_outside(node, &["namespace_use_declaration"]))
    };
    let clauses = list_use_clauses(root).into_iter().filter(|clause| {
        declaration.get_byte_range().contains(&clause.node.get_byte_range().start)
            && !clause.is_function
            && !declaration.get_text().contains("const ")
    });
    clauses
        .filter(|clause| is_used(clause.local_name))
        .map(|clause| Import::new(&clause.specifier.replace('.', "\\"), clause.node))
        .collect()
}

/// Parses `require __DIR__ . '/path'`, as the module `./path`. Other paths depend on the include path.
fn parse_require(expression: Node<'_>) -> Option<Import> {
    let argument = expression.get_first_child()?;
    let concatenation =
        if argument.kind() == "parenthesized_expression" { argument.get_first_child()? } else { argument };
    let path = concatenation.get_field("right").filter(|path| path.is_string())?.get_unquoted_text();
    let is_static = concatenation.get_field_text("left") == "__DIR__" && path.starts_with('/') && !path.contains('$');
    let is_required = is_outside(expression, &["if_statement", "try_statement", "conditional_expression"]);
    (is_static && is_required).then(|| Import::new(&format!(".{path}"), expression))
}

fn check_import(resolver: &ImportResolver<'_>, importer: &str, import: &Import) -> Option<ImportDefect> {
    let tree = resolver.get_tree();
    if import.module.starts_with("./") {
        let path = join_path(get_directory(importer), &import.module);
        return (!tree.has_entry(&path))
            .then(|| resolver.check_missing_file(path.trim_end_matches(".php"), &["php"]))?;
    }

    let (vendor, _) = import.module.split_once('\\').filter(|(vendor, _)| !PACKAGES.is_standard(vendor))?;
    let qualified_name = import.module.replace('\\', ".");
    let (namespace, name) = split_namespace(&qualified_name);
    let autoload_paths = expand_autoload_prefixes(resolver, importer, &import.module)?;
    let is_autoloaded = |path: &String| tree.has_entry(path) || tree.has_entry(&format!("{path}.php"));
    if autoload_paths.iter().any(is_autoloaded) {
        return None;
    }

    let lock_path = |directory| join_path(directory, "composer.lock");
    let lock_text = list_ancestors(importer).find_map(|directory| resolver.read_text(&lock_path(directory)));
    let defect = if autoload_paths.is_empty() {
        // Only the lock file lists the namespaces of packages.
        let has_namespace = lock_text?.to_lowercase().contains(&format!("\"{}\\\\", vendor.to_lowercase()));
        let is_own = || resolver.has_occurrence(Language::Php, vendor, |before, _| before.ends_with("namespace "));
        (!has_namespace).then(|| resolver.check_package(importer, vendor, &PACKAGES))?.filter(|_| !is_own())?
    } else {
        // A package may extend the project's namespace.
        let prefixes = import.module.match_indices('\\').map(|(offset, _)| &import.module[..=offset]);
        let mut quoted_prefixes = prefixes.map(|prefix| Value::from(prefix).to_string());
        let is_shared = match lock_text {
            Some(text) => quoted_prefixes.any(|prefix| text.contains(&prefix)),
            None => requires_own_vendor(resolver, importer),
        };
        let defects: Vec<_> =
            autoload_paths.iter().map(|path| resolver.check_missing_file(path, &["php"])).collect::<Option<_>>()?;
        defects.into_iter().next().filter(|_| !is_shared)?
    };

    // A class map, an alias or another autoloader can load a class from any file.
    let declares_class = |text: &str| {
        let is_declaration = |offset: usize| may_declare(text[..offset].rsplit('\n').next().unwrap_or_default());
        parse_namespace(text).eq_ignore_ascii_case(namespace) && find_word(text, name).any(is_declaration)
            || text.contains("class_alias(")
            || parse_namespace(text).starts_with(&qualified_name)
    };
    let is_declared = !find_class_files(tree, importer, name, |declared| declared == namespace).is_empty()
        || tree.find_files_with_word(Language::Php, name).iter().any(|(_, text)| declares_class(text));
    (!is_declared).then_some(defect)
}

fn list_manifests(resolver: &ImportResolver<'_>, importer: &str) -> Vec<(String, Value)> {
    let parse_manifest = |path: String| {
        let manifest = serde_json::from_str(resolver.read_text(&path)?.trim_start_matches('\u{feff}')).ok()?;
        Some((get_directory(&path).to_owned(), manifest))
    };
    resolver.list_nearby_manifests(importer, &PACKAGES).into_iter().filter_map(parse_manifest).collect()
}

/// Returns the paths, without an extension, where PSR-4 looks for `class_name`, or `None` if there is no manifest.
fn expand_autoload_prefixes(resolver: &ImportResolver<'_>, importer: &str, class_name: &str) -> Option<Vec<String>> {
    let manifests = list_manifests(resolver, importer);
    let mut paths = Vec::new();
    for (directory, manifest) in &manifests {
        let prefixes =
            ["autoload", "autoload-dev"].into_iter().flat_map(|key| iter_object_entries(&manifest[key]["psr-4"]));
        for (prefix, roots) in prefixes.filter(|(prefix, _)| !prefix.is_empty()) {
            let Some(relative_name) = class_name.strip_prefix(prefix) else { continue };
            let roots =
                roots.as_array().map_or(std::slice::from_ref(roots), Vec::as_slice).iter().filter_map(Value::as_str);
            paths.extend(roots.map(|root| join_path(&join_path(directory, root), &relative_name.replace('\\', "/"))));
        }
    }
    (!manifests.is_empty()).then_some(paths)
}

/// Returns true if the project requires another package of its own vendor.
fn requires_own_vendor(resolver: &ImportResolver<'_>, importer: &str) -> bool {
    list_manifests(resolver, importer).iter().any(|(_, manifest)| {
        let vendor = manifest["name"].as_str().and_then(|name| name.split_inclusive('/').next());
        let requirements = ["require", "require-dev", "suggest"].map(|key| manifest[key].to_string()).concat();
        vendor.is_some_and(|vendor| requirements.contains(&format!("\"{vendor}")))
    })
}
