//! Parses the manifests and lock files of pip, Pipenv, Poetry and uv.

use serde_json::Value;

use super::{DependencyFile, ParseResult, get_string, parse_source_table, parse_toml};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};
use crate::paths::{get_directory, get_file_name, join_path};
use crate::syntax::data::{self, get_array_items, iter_object_entries};

const MAX_INCLUDED_FILES: usize = 50;

/// Parses one requirement, such as `flask[async]==3.0 ; python_version > "3"` or `name @ git+https://host/name@main`.
fn parse_requirement(line: &str) -> Option<Package> {
    if let Some(url_offset) = line.find("git+") {
        return parse_git_requirement(line, url_offset);
    }

    let (name, rest) = split_name(line);
    let without_marker = rest.split(';').next()?;
    let without_extras = without_marker.split_once(']').map_or(without_marker, |(_, rest)| rest);
    let specifier = without_extras.trim_matches([' ', '\t', '(', ')', '\\']);
    let is_valid_specifier = specifier.is_empty() || specifier.starts_with(['=', '<', '>', '~', '!', '@']);
    if !name.starts_with(char::is_alphanumeric) || !is_valid_specifier {
        return None;
    }

    let version = specifier.strip_prefix("==").map(|version| version.trim_start_matches('=').trim());
    let exact_version = version.filter(|version| !version.contains(['*', ',', '$'])).unwrap_or_default();
    let is_archive = specifier.starts_with('@') || name.ends_with(".whl") || name.ends_with(".tar.gz");
    let source = if is_archive { PackageSource::Other } else { PackageSource::Configured };
    Some(Package::new(Ecosystem::Python, name, exact_version, source))
}

/// Parses a requirement whose `git+` URL starts at `url_offset` in `line`.
fn parse_git_requirement(line: &str, url_offset: usize) -> Option<Package> {
    let url = line[url_offset..].split([' ', ';']).next()?;
    let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (_, path) = url.split_once("://").map_or(url, |(_, rest)| rest).split_once('/')?;
    let (path, reference) = path.rsplit_once('@').map_or((path, None), |(path, reference)| (path, Some(reference)));

    let name = if line[..url_offset].contains('@') {
        split_name(line).0
    } else if let Some((_, egg)) = fragment.split_once("egg=") {
        split_name(egg).0
    } else {
        get_file_name(path).trim_end_matches(".git")
    };
    Some(Package::new(Ecosystem::Python, name, "", PackageSource::Git(reference.map(str::to_owned))))
}

/// Splits `text` after the package name that it starts with.
fn split_name(text: &str) -> (&str, &str) {
    let is_separator = |character: char| !character.is_ascii_alphanumeric() && !matches!(character, '-' | '_' | '.');
    text.split_at(text.find(is_separator).unwrap_or(text.len()))
}

/// Returns the logical lines of a requirements file: continuation lines joined, and comments removed.
fn list_statements(text: &str) -> Vec<String> {
    let mut statements = Vec::new();
    let mut statement = String::new();
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let code = words.collect::<Vec<_>>().join(" ");
        // pip joins lines before it splits words, and an option or a marker that follows starts with white space.
        if line.starts_with(char::is_whitespace) && !statement.is_empty() {
            statement.push(' ');
        }
        match code.strip_suffix('\\') {
            Some(continued) => statement.push_str(continued),
            None => statements.push(std::mem::take(&mut statement) + &code),
        }
    }
    statements.push(statement);
    statements
}

/// Removes the per-requirement options, such as `--hash` and `-C`, which start at the first later word with a `-`.
fn strip_options(statement: &str) -> &str {
    statement.split(" -").next().unwrap_or(statement)
}

/// Returns the value of the pip option in `line`, if it is one of `names`.
fn parse_option<'a>(line: &'a str, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| line.strip_prefix(name)).map(|value| value.trim_matches([' ', '\t', '=', '"', '\'']))
}

/// Sets `indexes` as the source of the `packages` that have none, because each may come from any of them.
fn apply_indexes(mut packages: Vec<Package>, indexes: &[String]) -> Vec<Package> {
    for package in
        packages.iter_mut().filter(|package| package.source == PackageSource::Configured && !indexes.is_empty())
    {
        package.source = PackageSource::Registries(indexes.to_vec());
    }
    packages
}

pub fn parse_requirements(file: DependencyFile<'_>) -> ParseResult {
    let statements = list_statements(file.text);
    let packages = statements.iter().filter_map(|statement| parse_requirement(strip_options(statement)));
    Ok(apply_indexes(packages.collect(), &collect_index_urls(file)))
}

/// Returns the package indexes that `file` configures, directly or in the files that it includes.
fn collect_index_urls(file: DependencyFile<'_>) -> Vec<String> {
    let mut index_urls = Vec::new();
    let mut paths = vec![file.path.to_owned()];
    for path_index in 0..MAX_INCLUDED_FILES {
        let Some(path) = paths.get(path_index).cloned() else { break };
        for statement in &list_statements(file.change.read_text(file.side, &path).as_deref().unwrap_or_default()) {
            let index_url = parse_option(statement, &["--index-url", "--extra-index-url", "--find-links", "-i", "-f"]);
            index_urls.extend(index_url.map(str::to_owned));

            if let Some(relative_path) = parse_option(statement, &["--requirement", "--constraint", "-r", "-c"]) {
                let included_path = join_path(get_directory(&path), relative_path);
                if !paths.contains(&included_path) {
                    paths.push(included_path);
                }
            }
        }
    }
    index_urls
}

pub fn parse_pyproject(file: DependencyFile<'_>) -> ParseResult {
    let manifest = parse_toml(file.text)?;
    let project = &manifest["project"];
    let uv = &manifest["tool"]["uv"];
    let poetry = &manifest["tool"]["poetry"];

    let extras = iter_object_entries(&project["optional-dependencies"]).map(|(_, list)| (list, false));
    let groups = iter_object_entries(&manifest["dependency-groups"]).map(|(_, list)| (list, true));
    let mut packages = Vec::new();
    for (list, is_dev) in [(&project["dependencies"], false)].into_iter().chain(extras).chain(groups) {
        let group_packages = get_array_items(list).iter().filter_map(|item| parse_requirement(item.as_str()?));
        packages.extend(group_packages.map(|package| Package { is_dev, ..package }));
    }

    let groups = iter_object_entries(&poetry["group"]).map(|(_, group)| &group["dependencies"]);
    let tables = [&poetry["dependencies"], &poetry["dev-dependencies"], &uv["sources"]].into_iter().chain(groups);
    for (name, options) in tables.flat_map(iter_object_entries).filter(|(name, _)| *name != "python") {
        let package = Package::new(Ecosystem::Python, name, parse_poetry_pin(options), parse_source_table(options));
        match packages.iter_mut().find(|existing| existing.name == package.name) {
            Some(existing) => existing.source = package.source,
            None => packages.push(package),
        }
    }

    let index_urls = [&uv["index"], &poetry["source"]].into_iter().flat_map(get_array_items).map(|index| &index["url"]);
    let indexes =
        index_urls.chain([&uv["index-url"]]).chain(get_array_items(&uv["extra-index-url"])).filter_map(Value::as_str);
    Ok(apply_indexes(packages, &indexes.map(str::to_owned).collect::<Vec<_>>()))
}

/// Returns the exact version in a Poetry constraint such as `"1.5.0"` or `{ version = "==1.5.0" }`, or else `""`.
fn parse_poetry_pin(options: &Value) -> &str {
    let constraint = options.as_str().or(options["version"].as_str()).unwrap_or_default();
    let version = constraint.trim_start_matches(['=', ' ']);
    let is_exact = version.starts_with(|first: char| first.is_ascii_digit()) && !version.contains(['*', ',', '|', ' ']);
    if is_exact { version } else { "" }
}

/// Parses the lock files of Poetry and uv, and `pylock.toml`.
pub fn parse_toml_lock(file: DependencyFile<'_>) -> ParseResult {
    let lock = parse_toml(file.text)?;
    Ok([&lock["package"], &lock["packages"]]
        .into_iter()
        .flat_map(get_array_items)
        .filter_map(parse_lock_entry)
        .collect())
}

/// Returns `None` when `entry` is the project itself or a member of its workspace.
fn parse_lock_entry(entry: &Value) -> Option<Package> {
    let source_table = &entry["source"];
    let index = source_table["url"].as_str().filter(|_| source_table["type"] == "legacy");
    let find_download_url =
        || get_array_items(&entry["wheels"]).iter().chain([&entry["sdist"]]).find_map(|file| file["url"].as_str());
    let is_direct = ["source", "vcs", "directory", "archive"].iter().any(|key| !entry[key].is_null());
    let source = match index.or(source_table["registry"].as_str()).or(entry["index"].as_str()) {
        Some(index) => PackageSource::from_registry_url(index),
        None if is_direct => PackageSource::Other,
        None => find_download_url().map_or(PackageSource::Configured, PackageSource::from_registry_url),
    };

    let groups = get_array_items(&entry["groups"]);
    let is_dev = entry["category"] == "dev" || !groups.is_empty() && groups.iter().all(|group| group != "main");
    let is_workspace_member = !source_table["editable"].is_null() || !source_table["virtual"].is_null();
    let package = Package::new(Ecosystem::Python, get_string(&entry["name"]), get_string(&entry["version"]), source);
    (!is_workspace_member).then_some(Package { is_dev, ..package })
}

pub fn parse_pipfile_lock(file: DependencyFile<'_>) -> ParseResult {
    let lock = data::parse_document("Pipfile.json", file.text)?;
    let indexes: Vec<_> =
        get_array_items(&lock["_meta"]["sources"]).iter().map(|source| get_string(&source["url"]).to_owned()).collect();
    let mut packages = Vec::new();
    for (group, table) in iter_object_entries(&lock).filter(|(group, _)| *group != "_meta") {
        packages.extend(iter_object_entries(table).map(|(name, entry)| {
            let version = get_string(&entry["version"]).trim_start_matches('=');
            Package {
                is_dev: group == "develop",
                ..Package::new(Ecosystem::Python, name, version, parse_source_table(entry))
            }
        }));
    }
    Ok(apply_indexes(packages, &indexes))
}
