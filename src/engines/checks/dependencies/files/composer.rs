//! Parses Composer's `composer.lock` and `composer.json`.

use serde_json::Value;

use super::{DependencyFile, ParseResult, get_string};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};
use crate::syntax::data::{get_array_items, iter_object_entries, parse_document};

const MANIFEST_NAME: &str = "composer.json";

pub fn parse_lock(file: DependencyFile<'_>) -> ParseResult {
    let lock = parse_document(MANIFEST_NAME, file.text)?;
    let manifest =
        file.read_ancestor_files(MANIFEST_NAME).first().and_then(|text| parse_document(MANIFEST_NAME, text).ok());
    let parse_entry = |entry: &Value, is_dev| {
        let (name, version) = (get_string(&entry["name"]), get_string(&entry["version"]));
        // Only a registry asks to be told of installations, so a package without that URL is from git or a directory.
        let source = match (entry["notification-url"].as_str(), &manifest) {
            _ if is_branch(version) => PackageSource::Other,
            (Some(_), Some(manifest)) if !has_own_registry(manifest) => get_default_source(manifest, name),
            (Some(url), _) => PackageSource::from_registry_url(url),
            (None, _) => PackageSource::from_unknown_registry(),
        };
        // Several licenses are alternatives.
        let licenses: Vec<_> = get_array_items(&entry["license"]).iter().map(get_string).collect();
        let license = (!licenses.is_empty()).then(|| licenses.join(" OR "));
        Package { license, is_dev, ..Package::new(Ecosystem::Composer, name, version, source) }
    };

    let sections = [("packages", false), ("packages-dev", true)].into_iter();
    let entries =
        sections.flat_map(|(key, is_dev)| get_array_items(&lock[key]).iter().map(move |entry| (entry, is_dev)));
    Ok(entries.map(|(entry, is_dev)| parse_entry(entry, is_dev)).collect())
}

pub fn parse_manifest(file: DependencyFile<'_>) -> ParseResult {
    let manifest = parse_document(MANIFEST_NAME, file.text)?;
    let has_repositories = list_repositories(&manifest).next().is_some();

    let mut packages = Vec::new();
    for (key, is_dev) in [("require", false), ("require-dev", true)] {
        // A name without a vendor is PHP itself or one of its extensions.
        for (name, constraint) in iter_object_entries(&manifest[key]).filter(|(name, _)| name.contains('/')) {
            let constraint = get_string(constraint).split(" as ").next().unwrap_or_default().trim();
            let source = match constraint.split_once('#') {
                Some((_, commit)) => PackageSource::Git(Some(commit.into())),
                None if is_branch(constraint) => PackageSource::Git(Some(constraint.trim_start_matches("dev-").into())),
                None if has_repositories => PackageSource::from_unknown_registry(),
                None => get_default_source(&manifest, name),
            };
            let is_exact = constraint.chars().all(|character| character.is_ascii_digit() || "v.".contains(character));
            let version = if is_exact { constraint } else { "" };
            packages.push(Package { is_dev, ..Package::new(Ecosystem::Composer, name, version, source) });
        }
    }
    Ok(packages)
}

fn is_branch(version: &str) -> bool {
    version.starts_with("dev-") || version.ends_with(".x-dev") && version.starts_with(char::is_numeric)
}

/// `repositories` is a list or a map.
fn list_repositories(manifest: &Value) -> impl Iterator<Item = &Value> {
    let repositories = &manifest["repositories"];
    get_array_items(repositories).iter().chain(iter_object_entries(repositories).map(|(_, repository)| repository))
}

fn has_own_registry(manifest: &Value) -> bool {
    list_repositories(manifest).any(|repository| repository["type"] == "composer")
}

fn get_default_source(manifest: &Value, name: &str) -> PackageSource {
    let own_vendor = get_string(&manifest["name"]).split('/').next();
    // A project that was created from a framework's skeleton keeps the skeleton's name.
    let is_skeleton = matches!(own_vendor, Some("laravel" | "symfony" | "drupal" | "cakephp" | "yiisoft" | "slim"));
    if own_vendor == name.split('/').next() && !is_skeleton {
        PackageSource::FirstParty
    } else {
        PackageSource::Configured
    }
}
