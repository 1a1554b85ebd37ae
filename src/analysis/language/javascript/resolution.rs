//! Resolves a module specifier: a relative path, a path alias or a package of the workspace.

use serde_json::Value;

use crate::analysis::index::SourceTree;
use crate::paths::{get_directory, join_path, list_ancestors};
use crate::syntax::data::{get_array_items, iter_object_entries};

pub const FILE_EXTENSIONS: &[&str] = &["ts", "tsx", "js", "jsx", "mjs", "cjs", "mts", "cts", "d.ts"];
const MAX_CONFIGS: usize = 8;

pub fn find_module_file(tree: SourceTree<'_>, importer: &str, specifier: &str) -> Option<String> {
    if specifier.starts_with('.') {
        return find_file_or_index(tree, &join_path(get_directory(importer), specifier));
    }
    let aliased_path =
        expand_path_aliases(tree, importer, specifier).iter().find_map(|path| find_file_or_index(tree, path));
    aliased_path.or_else(|| find_workspace_file(tree, importer, specifier))
}

/// Tries `path` as written, then with each of `FILE_EXTENSIONS`, then as a directory with an index file.
pub fn find_file_or_index(tree: SourceTree<'_>, path: &str) -> Option<String> {
    let stem = FILE_EXTENSIONS.iter().find_map(|extension| path.strip_suffix(extension)?.strip_suffix('.'));
    let extended_paths = FILE_EXTENSIONS.iter().map(|extension| format!("{}.{extension}", stem.unwrap_or(path)));
    let index_paths = FILE_EXTENSIONS.iter().map(|extension| join_path(path, &format!("index.{extension}")));
    let mut candidates = stem.map(|_| path.to_owned()).into_iter().chain(extended_paths).chain(index_paths);
    candidates.find(|candidate| tree.has_entry(candidate))
}

pub fn read_json(tree: SourceTree<'_>, path: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(&tree.has_entry(path).then(|| tree.read_text(path))??, &Default::default()).ok()
}

/// Returns the directory and contents of the `tsconfig.json` or `jsconfig.json` nearest to `importer`, followed by
/// those of the configs that it extends or that it references in its own directory.
fn load_configs(tree: SourceTree<'_>, importer: &str) -> Vec<(String, Value)> {
    let read_config = |path: String| Some((get_directory(&path).to_owned(), read_json(tree, &path)?));
    let mut config_paths = list_ancestors(importer)
        .flat_map(|directory| ["tsconfig.json", "jsconfig.json"].map(|name| join_path(directory, name)));
    let mut configs = Vec::from_iter(config_paths.find_map(read_config));

    for index in 0..MAX_CONFIGS {
        let Some((directory, config)) = configs.get(index) else { break };
        let extended_paths = get_array_items(&config["extends"]).iter().chain([&config["extends"]]);
        let references = get_array_items(&config["references"]).iter().filter_map(|entry| entry["path"].as_str());
        let own_references = references.filter(|path| !path.trim_start_matches("./").contains('/'));
        let linked_configs: Vec<_> = (extended_paths.filter_map(Value::as_str).chain(own_references))
            .filter_map(|path| read_config(format!("{}.json", join_path(directory, path).trim_end_matches(".json"))))
            .collect();
        configs.extend(linked_configs);
    }
    configs
}

/// Returns the paths to which the compiler's configs for `importer` map a bare `specifier`.
pub fn expand_path_aliases(tree: SourceTree<'_>, importer: &str, specifier: &str) -> Vec<String> {
    let configs = load_configs(tree, importer);
    let resolve_base_url = |(directory, config): &(String, Value)| {
        Some(join_path(directory, config["compilerOptions"]["baseUrl"].as_str()?))
    };
    let inherited_base_url = configs.iter().find_map(resolve_base_url);

    let mut paths = Vec::new();
    for entry @ (directory, config) in &configs {
        let base_urls = [resolve_base_url(entry), inherited_base_url.clone()];
        let base_directory = base_urls.into_iter().flatten().next().unwrap_or_else(|| directory.clone());
        paths.extend(expand_subpath_map(&config["compilerOptions"]["paths"], &base_directory, specifier));
    }
    paths.extend(inherited_base_url.map(|directory| join_path(&directory, specifier)));
    paths
}

/// Returns the paths in `directory` to which `map` sends `specifier`, for every condition. `map` is the `paths` of a
/// compiler's config, or the `exports` or `imports` of a manifest. The most specific pattern comes first.
pub fn expand_subpath_map(map: &Value, directory: &str, specifier: &str) -> Vec<String> {
    let match_pattern = |pattern: &str| match pattern.split_once('*') {
        Some((prefix, suffix)) => specifier.strip_prefix(prefix)?.strip_suffix(suffix),
        None => (pattern == specifier).then_some(""),
    };
    let mut matches: Vec<_> =
        iter_object_entries(map).filter_map(|(pattern, targets)| Some((match_pattern(pattern)?, targets))).collect();
    matches.sort_by_key(|(wildcard_match, _)| wildcard_match.len());

    let expand_targets = |(wildcard_match, targets)| {
        list_strings(targets).into_iter().map(move |target| join_path(directory, &target.replace('*', wildcard_match)))
    };
    matches.into_iter().flat_map(expand_targets).collect()
}

/// Returns the strings at any depth of `value`, in order.
pub fn list_strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(elements) => elements.iter().flat_map(list_strings).collect(),
        Value::Object(fields) => fields.values().flat_map(list_strings).collect(),
        _ => Vec::new(),
    }
}

/// Splits a bare `specifier` into the package's name and a subpath, which is empty or starts with `/`.
pub fn split_package_specifier(specifier: &str) -> (&str, &str) {
    let separator_index = usize::from(specifier.starts_with('@'));
    specifier.split_at(specifier.match_indices('/').nth(separator_index).map_or(specifier.len(), |(offset, _)| offset))
}

/// Returns the manifest of the package `package_name`, if it is in a workspace that contains `importer`.
pub fn find_workspace_manifest(tree: SourceTree<'_>, importer: &str, package_name: &str) -> Option<String> {
    let read_manifest_with = |path: &str, text: &str| {
        tree.has_entry(path).then(|| tree.read_text(path)).flatten().is_some_and(|manifest| manifest.contains(text))
    };
    list_ancestors(importer).find(|directory| {
        tree.has_entry(&join_path(directory, "pnpm-workspace.yaml"))
            || read_manifest_with(&join_path(directory, "package.json"), "\"workspaces\"")
    })?;

    let name_field = format!("\"name\": \"{package_name}\"");
    tree.find_files_named("package.json").into_iter().find(|path| read_manifest_with(path, &name_field))
}

/// Resolves `specifier` in a package of the workspace that contains `importer`.
fn find_workspace_file(tree: SourceTree<'_>, importer: &str, specifier: &str) -> Option<String> {
    let (package_name, subpath) = split_package_specifier(specifier);
    let manifest_path = find_workspace_manifest(tree, importer, package_name)?;

    let directory = get_directory(&manifest_path);
    let main = read_json(tree, &manifest_path)?["main"].as_str().filter(|_| subpath.is_empty()).map(str::to_owned);
    let candidates = main.into_iter().chain([format!("./src{subpath}"), format!(".{subpath}")]);
    candidates.into_iter().find_map(|candidate| find_file_or_index(tree, &join_path(directory, &candidate)))
}
