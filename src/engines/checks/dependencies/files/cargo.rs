//! Parses `Cargo.lock` and `Cargo.toml`.

use serde_json::Value;

use super::{DependencyFile, ParseResult, get_string, parse_source_table, parse_toml};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};
use crate::syntax::data::{get_array_items, iter_object_entries};

pub fn parse_lock(file: DependencyFile<'_>) -> ParseResult {
    let parse_entry = |entry: &Value| {
        // The workspace's own crates have no source.
        let source = match entry["source"].as_str()?.split_once('+')? {
            // Cargo writes the Rust project's own index for its default registry, whichever protocol or mirror it uses.
            ("registry", index) if index.starts_with("https://github.com/rust-lang/") => PackageSource::Configured,
            ("registry" | "sparse", url) => PackageSource::from_registry_url(url),
            _ => PackageSource::Other,
        };
        Some(Package::new(Ecosystem::Cargo, get_string(&entry["name"]), get_string(&entry["version"]), source))
    };
    Ok(get_array_items(&parse_toml(file.text)?["package"]).iter().filter_map(parse_entry).collect())
}

pub fn parse_manifest(file: DependencyFile<'_>) -> ParseResult {
    let manifest = parse_toml(file.text)?;
    let sections = [&manifest, &manifest["workspace"]]
        .into_iter()
        .chain(iter_object_entries(&manifest["target"]).map(|(_, target)| target));
    let tables = sections.flat_map(iter_object_entries).filter(|(key, _)| key.ends_with("dependencies"));

    let mut packages = Vec::new();
    for (key, table) in tables.chain(iter_object_entries(&manifest["patch"])) {
        packages.extend(iter_object_entries(table).map(|(name, options)| {
            let name = options["package"].as_str().unwrap_or(name);
            Package {
                is_dev: key.starts_with("dev-"),
                ..Package::new(Ecosystem::Cargo, name, "", parse_source_table(options))
            }
        }));
    }
    Ok(packages)
}
