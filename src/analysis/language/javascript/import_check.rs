//! Checks that a JavaScript import names a file, an export or a declared package.

use std::sync::LazyLock;

use serde_json::Value;

use super::import_syntax::parse_imports;
use super::resolution::{
    FILE_EXTENSIONS, expand_path_aliases, expand_subpath_map, find_file_or_index, find_workspace_manifest, read_json,
    split_package_specifier,
};
use crate::analysis::index::imports::{
    DefectKind, Import, ImportDefect, ImportProfile, ImportResolver, PackageData, is_outside,
};
use crate::analysis::index::{ModuleLoader, contains_any};
use crate::paths::{get_directory, get_file_name, get_stem, join_path, list_ancestors};
use crate::syntax::Language;
use crate::syntax::node::Node;

pub static PROFILE: ImportProfile = ImportProfile {
    statement_kinds: &["import_statement", "export_statement", "call_expression"],
    keywords: &["import", "from", "require"],
    asset_extensions: ASSET_EXTENSIONS,
    parse_imports,
    check_import,
};

static PACKAGES: LazyLock<PackageData> =
    LazyLock::new(|| PackageData::from_yaml(include_str!("../../../../tribunal/imports/javascript.yaml")));

const ASSET_EXTENSIONS: &[&str] = &[
    "css", "scss", "sass", "less", "json", "svg", "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "woff", "woff2",
    "ttf", "mp3", "mp4", "graphql", "gql", "vue", "svelte",
];
/// The aliases that frameworks define, with the directories of a package that each can stand for.
const CONVENTIONAL_ALIASES: &[(&str, &[&str])] =
    &[("@/", &["src", "", "app", "resources/js"]), ("~/", &["src", "", "app"]), ("$lib/", &["src/lib"])];
/// Directories that a server may merge with others, so that a relative URL in one reaches a file in another.
const SERVED_DIRECTORIES: &[&str] = &["static", "public", "wwwroot", "webapp", "assets"];

fn check_import(resolver: &ImportResolver<'_>, importer: &str, import: &Import) -> Option<ImportDefect> {
    // A query selects a loader, which decides the exports.
    let (specifier, name) = match import.module.split_once('?') {
        Some((specifier, _)) => (specifier, None),
        None => (import.module.as_str(), import.name.as_deref()),
    };
    if specifier.is_empty() || specifier.contains(['!', '*', '\\', '{']) || specifier.starts_with('/') {
        return None;
    }
    if let Some(module) = specifier.strip_prefix("node:") {
        let is_built_in = PACKAGES.is_standard(specifier) || PACKAGES.is_standard(module.split('/').next()?);
        return (!is_built_in).then(|| ImportDefect::from_package(specifier));
    }
    if matches!(specifier.split('/').next()?, "." | "..") {
        return check_relative_import(resolver, importer, specifier, name);
    }
    if specifier.contains(':') { None } else { check_bare_import(resolver, importer, specifier, name) }
}

fn check_relative_import(
    resolver: &ImportResolver<'_>,
    importer: &str,
    specifier: &str,
    name: Option<&str>,
) -> Option<ImportDefect> {
    let defect = check_candidates(resolver, &[join_path(get_directory(importer), specifier)], name)?;
    if defect.kind != DefectKind::MissingModule {
        return Some(defect);
    }

    let is_served = importer.split('/').any(|directory| SERVED_DIRECTORIES.contains(&directory));
    let mut configs = list_ancestors(importer).filter_map(|root| resolver.read_text(&join_path(root, "tsconfig.json")));
    let has_merged_roots = is_served || configs.any(|config| config.contains("\"rootDirs\""));
    let is_elsewhere = || !resolver.find_paths_by_suffix(specifier.trim_start_matches(['.', '/'])).is_empty();
    (!(has_merged_roots && is_elsewhere())).then_some(defect)
}

fn check_bare_import(
    resolver: &ImportResolver<'_>,
    importer: &str,
    specifier: &str,
    name: Option<&str>,
) -> Option<ImportDefect> {
    let tree = resolver.get_tree();
    let (package_name, subpath) = split_package_specifier(specifier);
    let package_directory = list_ancestors(importer).find(|root| tree.has_entry(&join_path(root, "package.json")));

    let mut aliased_paths = expand_path_aliases(tree, importer, specifier);
    if let Some(directory) = package_directory.filter(|_| specifier.starts_with('#')) {
        let manifest = read_json(tree, &join_path(directory, "package.json"))?;
        aliased_paths.extend(expand_subpath_map(&manifest["imports"], directory, specifier));
    }
    if aliased_paths.iter().any(|path| is_present(resolver, path)) {
        return check_candidates(resolver, &aliased_paths, name);
    }
    if let Some(manifest_path) = find_workspace_manifest(tree, importer, package_name) {
        return check_workspace_import(resolver, &manifest_path, subpath, name);
    }

    let is_package_name = package_name.trim_start_matches('@').starts_with(|first: char| first.is_ascii_alphanumeric());
    let package_defect = match is_package_name {
        true => Some(check_package(resolver, importer, package_name)?),
        false => None,
    };

    aliased_paths.retain(|path| is_alias_target(resolver, path, specifier));
    if aliased_paths.is_empty() {
        aliased_paths = expand_conventional_alias(resolver, package_directory?, specifier);
    }
    let defect = match aliased_paths.is_empty() {
        true => package_defect.filter(|_| {
            !is_bundler_alias(resolver, package_name) && !is_in_source_root(resolver, importer, package_name)
        })?,
        false => check_candidates(resolver, &aliased_paths, name)?,
    };
    (!is_ambient_module(resolver, specifier, defect.kind)).then_some(defect)
}

fn check_package(resolver: &ImportResolver<'_>, importer: &str, package_name: &str) -> Option<ImportDefect> {
    let scope = package_name.split('/').next()?;
    if PACKAGES.is_standard(scope) {
        return None;
    }
    let defect = resolver.check_package(importer, package_name, &PACKAGES)?;
    // The types of `@a/b` are in `@types/a__b`.
    resolver.check_package(importer, &package_name.trim_start_matches('@').replace('/', "__"), &PACKAGES)?;
    Some(defect)
}

/// Returns true if a config names the scope of `package_name`, as it does to define an alias.
fn is_bundler_alias(resolver: &ImportResolver<'_>, package_name: &str) -> bool {
    let scope = package_name.split('/').next().unwrap_or_default();
    let is_config = |path: &str| PACKAGES.supplements.matches(path) && !path.contains("lock");
    let quoted_scopes = ['"', '\''].map(|quote| format!("{quote}{scope}{quote}"));
    resolver.read_texts(is_config).any(|text| quoted_scopes.iter().any(|scope| text.contains(scope)))
}

/// Returns true if the directory that an alias substitutes to turn `specifier` into `path` exists.
///
/// `baseUrl` maps every specifier, so it counts only for one that starts with an existing directory.
fn is_alias_target(resolver: &ImportResolver<'_>, path: &str, specifier: &str) -> bool {
    let kept_count = path.rsplit('/').zip(specifier.rsplit('/')).take_while(|(left, right)| left == right).count();
    let is_catch_all = kept_count == specifier.split('/').count();
    match kept_count.checked_sub(1 + usize::from(is_catch_all)) {
        Some(index) => {
            list_ancestors(path).nth(index).is_some_and(|root| root.is_empty() || resolver.get_tree().has_entry(root))
        }
        None => false,
    }
}

/// Returns the paths that an alias of [`CONVENTIONAL_ALIASES`] gives, if their first directory exists.
fn expand_conventional_alias(resolver: &ImportResolver<'_>, package_directory: &str, specifier: &str) -> Vec<String> {
    let expansion =
        CONVENTIONAL_ALIASES.iter().find_map(|(alias, roots)| Some((specifier.strip_prefix(alias)?, roots)));
    let Some((relative_path, roots)) = expansion else { return Vec::new() };
    let first_name = relative_path.split('/').next().unwrap_or_default();

    let roots = roots.iter().map(|root| join_path(package_directory, root));
    let existing_roots = roots.filter(|root| is_present(resolver, &join_path(root, first_name)));
    let paths: Vec<_> = existing_roots.map(|root| join_path(&root, relative_path)).collect();
    // A bundler's config may map the alias to a directory that is not listed.
    let is_elsewhere = !paths.iter().any(|path| is_present(resolver, path))
        && !resolver.find_paths_by_suffix(strip_code_extension(relative_path)).is_empty();
    if is_elsewhere { Vec::new() } else { paths }
}

/// Returns true if a directory that a bundler may search for bare specifiers has the entry `name`.
fn is_in_source_root(resolver: &ImportResolver<'_>, importer: &str, name: &str) -> bool {
    let roots = list_ancestors(importer)
        .flat_map(|root| ["", "src", "app", "node_modules"].map(|child| join_path(root, child)));
    let name = name.trim_start_matches('@').split('/').next().unwrap_or_default();
    roots
        .map(|root| join_path(&root, name))
        .any(|path| !importer.starts_with(&format!("{path}.")) && is_present(resolver, &path))
}

/// Returns true if a `declare module` statement covers `specifier`. A wildcard only gives types to existing files.
fn is_ambient_module(resolver: &ImportResolver<'_>, specifier: &str, kind: DefectKind) -> bool {
    resolver.has_occurrence(Language::JavaScript, "declare module", |_, after| {
        let pattern = after.split(['"', '\'']).nth(1).unwrap_or_default();
        let prefix =
            pattern.strip_suffix('*').filter(|prefix| !prefix.is_empty() && kind == DefectKind::UndeclaredPackage);
        pattern == specifier || prefix.is_some_and(|prefix| specifier.starts_with(prefix))
    })
}

fn check_workspace_import(
    resolver: &ImportResolver<'_>,
    manifest_path: &str,
    subpath: &str,
    name: Option<&str>,
) -> Option<ImportDefect> {
    let directory = get_directory(manifest_path);
    let manifest = read_json(resolver.get_tree(), manifest_path)?;
    let exports = &manifest["exports"];
    let has_subpath_map = exports.as_object().is_some_and(|map| map.keys().any(|key| key.starts_with('.')));

    let mut paths = if has_subpath_map {
        expand_subpath_map(exports, directory, &format!(".{subpath}"))
    } else if subpath.is_empty() && exports.is_null() {
        let entry_paths = ["types", "module", "main"].map(|field| manifest[field].as_str());
        let entry_paths: Vec<_> = entry_paths.into_iter().flatten().collect();
        let entry_paths = if entry_paths.is_empty() { vec!["index"] } else { entry_paths };
        entry_paths.into_iter().map(|path| join_path(directory, path)).collect()
    } else if subpath.is_empty() {
        expand_subpath_map(&Value::from_iter([(".", exports.clone())]), directory, ".")
    } else {
        vec![join_path(directory, &format!(".{subpath}")), join_path(directory, &format!("src{subpath}"))]
    };
    if paths.is_empty() {
        // A bundler's alias can bypass `exports`.
        paths = vec![join_path(directory, &format!("src{subpath}")), join_path(directory, &format!(".{subpath}"))];
    }

    // The entry point `dist/index.js` is built from `src/index`.
    let is_built_index = subpath.is_empty() && paths.iter().all(|path| get_stem(path) == "index");
    if is_built_index && !paths.iter().any(|path| is_present(resolver, path)) {
        let source_path = find_file_or_index(resolver.get_tree(), &join_path(directory, "src/index"))?;
        return check_export(resolver, &source_path, name.filter(|name| *name != "default")?);
    }
    let defect = check_candidates(resolver, &paths, name)?;
    (!subpath.is_empty() || defect.kind == DefectKind::MissingName).then_some(defect)
}

/// Returns true if `path` names a file, with or without its extension, or a directory.
fn is_present(resolver: &ImportResolver<'_>, path: &str) -> bool {
    let tree = resolver.get_tree();
    tree.has_entry(path)
        || find_file_or_index(tree, path).is_some()
        || ["vue", "svelte", "json"].iter().any(|extension| tree.has_entry(&format!("{path}.{extension}")))
}

fn strip_code_extension(path: &str) -> &str {
    FILE_EXTENSIONS.iter().find_map(|extension| path.strip_suffix(extension)?.strip_suffix('.')).unwrap_or(path)
}

/// Returns the defect of the first of `paths` if each has one. If some exist, the others are skipped.
fn check_candidates(resolver: &ImportResolver<'_>, paths: &[String], name: Option<&str>) -> Option<ImportDefect> {
    let has_present_path = paths.iter().any(|path| is_present(resolver, path));
    let paths = paths.iter().filter(|path| !has_present_path || is_present(resolver, path));
    let defects: Vec<_> = paths.map(|path| check_path(resolver, path, name)).collect::<Option<_>>()?;
    defects.into_iter().next()
}

fn check_path(resolver: &ImportResolver<'_>, path: &str, name: Option<&str>) -> Option<ImportDefect> {
    let tree = resolver.get_tree();
    let extension = get_file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_existing_asset = ASSET_EXTENSIONS.contains(&extension) && tree.has_entry(path);
    if path.is_empty() || is_existing_asset || tree.has_entry(&join_path(path, "package.json")) {
        return None;
    }
    if let Some(module_path) = find_file_or_index(tree, path) {
        return check_export(resolver, &module_path, name?);
    }

    let stem_path = strip_code_extension(path);
    let generated_extensions = ["ts", "tsx", "js", "mjs", "json", "d.ts"];
    if tree.has_entry(path) {
        let has_sibling =
            ["vue", "svelte", "json"].iter().any(|extension| tree.has_entry(&format!("{path}.{extension}")));
        return resolver.check_missing_file(&join_path(path, "index"), &generated_extensions).filter(|_| !has_sibling);
    }
    if !ASSET_EXTENSIONS.contains(&extension) {
        return resolver.check_missing_file(stem_path, &generated_extensions);
    }

    // A preprocessor or a setup step may write the asset from a file next to it.
    let asset_stem = path.strip_suffix(extension)?;
    let sources =
        ["scss", "sass", "less", "styl"].iter().filter(|_| extension == "css").map(|source| source.to_string());
    let examples = ["example", "sample", "template", "dist"].map(|suffix| format!("{suffix}.{extension}"));
    let has_source = sources.chain(examples).any(|suffix| tree.has_entry(&format!("{asset_stem}{suffix}")));
    resolver.check_missing_file(path, &[]).filter(|_| !has_source)
}

/// Returns a defect if the module at `path` does not export `name`.
fn check_export(resolver: &ImportResolver<'_>, path: &str, name: &str) -> Option<ImportDefect> {
    let module = resolver.revision.load_module(path).filter(|module| !module.members.contains_key(name))?;
    let is_commonjs = contains_any(&resolver.read_text(path)?, &["module.exports", "exports.", "exports[", "export ="]);
    // Interoperability gives a default export to CommonJS, and a loader gives one to a worker.
    let has_implicit_default = is_commonjs || path.contains(".d.") || path.to_lowercase().contains("worker");
    if name == "default" && has_implicit_default || module.members.is_empty() && module.bases.is_empty() {
        return None;
    }

    let may_bind = |token: Node<'_>| {
        let is_property = !token.has_kind(&["identifier", "type_identifier", "default"]);
        is_commonjs && is_property
            || !is_outside(token, &["export_statement", "ambient_declaration"])
                && is_outside(token, &["statement_block", "class_body", "interface_body", "arrow_function"])
    };
    let defect = resolver.check_name(&module, name, |_| true, may_bind)?;

    // A bundler or the compiler may prefer a variant such as `a.web.ts` or `a.d.ts`.
    let directory = get_directory(path);
    let is_variant = |file_name: &&String| {
        *file_name != get_file_name(path)
            && get_stem(file_name) == get_stem(path)
            && !contains_any(file_name, &[".test.", ".spec.", ".stories."])
    };
    let sibling_names = resolver.get_tree().list_directory(directory);
    let is_unknown =
        sibling_names.iter().filter(is_variant).any(|file| resolver.has_word(&join_path(directory, file), name))
            || is_commonjs && resolver.is_assigned_externally(Language::JavaScript, name, "this")
            || resolver.has_occurrence(Language::JavaScript, name, |before, _| before.contains("declare module"));
    (!is_unknown).then_some(defect)
}
