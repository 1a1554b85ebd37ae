//! Checks that `require` and `require_relative` name a file of the project, of the standard library or of a gem.

use std::sync::LazyLock;

use crate::analysis::index::imports::{
    Import, ImportDefect, ImportKind, ImportProfile, ImportResolver, PackageData, is_outside,
};
use crate::analysis::index::{contains_any, is_guard};
use crate::paths::{get_directory, get_file_name, join_path, list_ancestors};
use crate::syntax::node::Node;

pub static PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["call"],
    keywords: &["require"],
    asset_extensions: &[],
    parse_imports: |call| Vec::from_iter(parse_require(call)),
    check_import,
};

static PACKAGES: LazyLock<PackageData> =
    LazyLock::new(|| PackageData::from_yaml(include_str!("../../../../tribunal/imports/ruby.yaml")));

const CONDITIONAL_KINDS: &[&str] = &["if", "unless", "if_modifier", "unless_modifier", "case", "rescue", "binary"];
const NATIVE_EXTENSIONS: &[&str] = &[".so", ".bundle", ".jar"];
/// Source text of a script that supplies its own gems or load path.
const SCRIPT_MARKERS: &[&str] = &["bundler/inline", "$LOAD_PATH", "$:", "gem install"];

/// The module of a `require_relative` starts with `./`.
fn parse_require(call: Node<'_>) -> Option<Import> {
    let prefix = match call.get_field_text("method") {
        "require" => "",
        "require_relative" => "./",
        _ => return None,
    };
    let argument = call.get_field("arguments")?.get_first_child().filter(|argument| argument.kind() == "string")?;
    let path = argument.get_unquoted_text();
    // A relative `require` depends on the working directory.
    let is_dynamic = path.contains(['#', '%']) || path.starts_with('/') || prefix.is_empty() && path.starts_with('.');
    let handles_failure = |node: Node<'_>| {
        let rescues_load_error = |clause: &Node<'_>| {
            clause.kind() == "rescue" && contains_any(clause.get_field_text("exceptions"), &["LoadError", "Exception"])
        };
        is_guard(node)
            || node.get_field_text("condition").contains("File.")
            || node.list_children().iter().any(rescues_load_error)
    };
    if is_dynamic || call.get_field("receiver").is_some() || call.ancestors().any(handles_failure) {
        return None;
    }

    let is_required = is_outside(call, CONDITIONAL_KINDS);
    let kind = if is_required { ImportKind::Required } else { ImportKind::Conditional };
    Some(Import { kind, ..Import::new(&format!("{prefix}{path}"), argument) })
}

fn check_import(resolver: &ImportResolver<'_>, importer: &str, import: &Import) -> Option<ImportDefect> {
    let feature = import.module.trim_end_matches(".rb");
    if NATIVE_EXTENSIONS.iter().any(|extension| feature.ends_with(extension)) {
        return None;
    }
    if feature.starts_with("./") {
        return check_file(resolver, &join_path(get_directory(importer), feature));
    }

    let top_name = feature.split('/').next()?;
    if PACKAGES.is_standard(top_name) {
        return None;
    }
    let tree = resolver.get_tree();
    let mut library_directories = list_ancestors(importer).map(|root| join_path(root, "lib"));
    let library_directory = library_directories.find(|directory| tree.has_entry(&join_path(directory, top_name)));
    let defect = match library_directory {
        Some(directory) => {
            let defect = check_file(resolver, &join_path(&directory, feature))?;
            (!is_shared_namespace(resolver, importer, top_name)).then_some(defect)?
        }
        None => resolver
            .check_package(importer, top_name, &PACKAGES)
            .filter(|_| !resolver.adds_unmatched_package(&PACKAGES))?,
    };

    // Any directory can be on the load path.
    let is_unknown =
        resolver.find_paths_by_suffix(feature).iter().any(|path| path.ends_with(".rb") && *path != importer)
            || contains_any(&resolver.read_text(importer)?, SCRIPT_MARKERS);
    (!is_unknown).then_some(defect)
}

fn check_file(resolver: &ImportResolver<'_>, stem_path: &str) -> Option<ImportDefect> {
    if resolver.get_tree().has_entry(&format!("{stem_path}.rb")) {
        return None;
    }
    let defect = resolver.check_missing_file(stem_path, &["rb"])?;
    let is_extension_build = |path: &str| get_file_name(path) == "extconf.rb";
    let is_native = resolver.read_texts(is_extension_build).any(|text| text.contains(get_file_name(stem_path)));
    (!is_native).then_some(defect)
}

/// Returns true if another gem may have files in the directory `name`, which the project's `lib` has too.
fn is_shared_namespace(resolver: &ImportResolver<'_>, importer: &str, name: &str) -> bool {
    let manifests = resolver.list_nearby_manifests(importer, &PACKAGES);
    let is_listed = |path: &&String| PACKAGES.is_dependency_file(path);
    let paths: Vec<_> = resolver.list_paths().iter().filter(is_listed).collect();
    if !manifests.iter().any(|path| get_file_name(path) == format!("{name}.gemspec")) {
        return manifests.is_empty() || paths.iter().any(|path| resolver.is_declared_in(path, name, &PACKAGES));
    }
    let plugin_prefixes = ['"', '\'', ' '].map(|quote| format!("{quote}{name}-"));
    let mut texts = paths.iter().filter_map(|path| resolver.read_text(path));
    texts.any(|text| plugin_prefixes.iter().any(|prefix| text.contains(prefix)))
}
