//! Parses `package.json` and the lock files of npm, pnpm and Yarn.

use serde_json::Value;

use super::{DependencyFile, ParseResult, get_string};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};
use crate::syntax::data::{self, get_array_items, iter_object_entries};

/// Splits a `descriptor` such as `@scope/name@1.0.0` into the name and the specifier.
fn split_descriptor(descriptor: &str) -> (&str, &str) {
    let offset = descriptor.match_indices('@').map(|(offset, _)| offset).find(|offset| *offset > 0);
    offset.map_or((descriptor, ""), |offset| (&descriptor[..offset], &descriptor[offset + 1..]))
}

/// Returns the real name and specifier. A `specifier` such as `npm:other@1` installs another package under `name`.
fn resolve_alias<'a>(name: &'a str, specifier: &'a str) -> (&'a str, &'a str) {
    match specifier.strip_prefix("npm:").map(split_descriptor) {
        Some((range, "")) => (name, range),
        alias => alias.unwrap_or((name, specifier)),
    }
}

/// Returns the source that `specifier`, a version, a range or a URL, refers to.
fn parse_source(specifier: &str) -> PackageSource {
    let (location, reference) =
        specifier.split_once('#').map_or((specifier, None), |(location, fragment)| (location, Some(fragment)));
    let is_shorthand =
        location.matches('/').count() == 1 && !location.contains(':') && !location.starts_with(['.', '/', '~']);
    let is_git =
        ["git", "bitbucket:", "gist:"].iter().any(|prefix| location.starts_with(prefix)) && location.contains(':');
    let is_tarball = location.starts_with("http")
        && (location.ends_with(".tgz") || location.contains(".tgz?") || location.contains("/download/"));

    if is_git || is_shorthand || location.ends_with(".git") {
        PackageSource::Git(reference.map(str::to_owned))
    } else if is_tarball {
        PackageSource::from_registry_url(location)
    } else if location.contains([':', '/']) {
        PackageSource::Other
    } else {
        PackageSource::Configured
    }
}

pub fn parse_package_lock(file: DependencyFile<'_>) -> ParseResult {
    let lock = data::parse_document(file.path, file.text)?;
    if lock["packages"].is_object() {
        return Ok(iter_object_entries(&lock["packages"])
            .filter_map(|(path, entry)| parse_installed_entry(path, entry))
            .collect());
    }

    // Lock file version 1 nests the packages.
    let mut packages = Vec::new();
    let mut pending_entries = vec![&lock];
    while let Some(parent) = pending_entries.pop() {
        for (name, entry) in iter_object_entries(&parent["dependencies"]) {
            packages.push(parse_lock_entry(name, entry));
            pending_entries.push(entry);
        }
    }
    Ok(packages)
}

/// Parses the `entry` for `path` in the `packages` table. Returns `None` for links and workspace packages.
fn parse_installed_entry(path: &str, entry: &Value) -> Option<Package> {
    if entry["link"] == true {
        return None;
    }
    let (_, name) = path.rsplit_once("node_modules/")?;
    let mut package = parse_lock_entry(name, entry);
    // A bundled package has no URL of its own, so nothing shows that it is public.
    if entry["inBundle"] == true && entry["resolved"].is_null() {
        package.source = PackageSource::from_unknown_registry();
    }
    Some(package)
}

fn parse_lock_entry(name: &str, entry: &Value) -> Package {
    let (name, version) = resolve_alias(entry["name"].as_str().unwrap_or(name), get_string(&entry["version"]));
    let source = parse_source(entry["resolved"].as_str().unwrap_or(version));
    let licenses: Vec<_> =
        get_array_items(&entry["license"]).iter().chain([&entry["license"]]).flat_map(Value::as_str).collect();
    Package {
        license: (!licenses.is_empty()).then(|| licenses.join(" OR ")),
        is_dev: entry["dev"] == true,
        ..Package::new(Ecosystem::Npm, name, version, source)
    }
}

pub fn parse_pnpm_lock(file: DependencyFile<'_>) -> ParseResult {
    let mut packages = Vec::new();
    // pnpm's own dependencies may come first, in a separate YAML document.
    for document in file.text.split("\n---\n") {
        // The dependency graph under `snapshots` comes last, is the larger half, and is not needed.
        let lock = data::parse_document(file.path, document.split("\nsnapshots:").next().unwrap_or_default())?;
        packages.extend(iter_object_entries(&lock["packages"]).map(|(key, entry)| parse_pnpm_entry(key, entry)));
    }
    Ok(packages)
}

fn parse_pnpm_entry(key: &str, entry: &Value) -> Package {
    let descriptor = key.trim_start_matches('/').split('(').next().unwrap_or_default();
    // Before format 6, a slash precedes the version and an underscore precedes the peer dependencies.
    let is_legacy_format = |(name, version): &(&str, &str)| {
        version.starts_with(|character: char| character.is_ascii_digit()) && name.starts_with('@') == name.contains('/')
    };
    let (name, version) =
        descriptor.rsplit_once('/').filter(is_legacy_format).unwrap_or_else(|| split_descriptor(descriptor));
    let version = version.split('_').next().unwrap_or_default();

    let resolution = &entry["resolution"];
    let source = match resolution["tarball"].as_str() {
        Some(url) => parse_source(url),
        None if resolution["integrity"].is_string() => parse_source(version),
        None => PackageSource::Other,
    };
    let name = entry["name"].as_str().unwrap_or(name);
    let version = entry["version"].as_str().unwrap_or(version);
    Package { is_dev: entry["dev"] == true, ..Package::new(Ecosystem::Npm, name, version, source) }
}

/// Parses both formats: Yarn 1 writes `key "value"` and later versions `key: value`, in the same blocks.
pub fn parse_yarn_lock(file: DependencyFile<'_>) -> ParseResult {
    let mut packages: Vec<Package> = Vec::new();
    let mut field_indent = None;
    let lines = (1..).zip(file.text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    for (line_number, line) in lines {
        let indent = line.len() - line.trim_start().len();
        let line = line.trim();
        if indent == 0 {
            let heading = line.strip_suffix(':').ok_or_else(|| format!("expected a package at line {line_number}"))?;
            let (name, specifier) = split_descriptor(heading.split(',').next().unwrap_or_default().trim_matches('"'));
            let (name, specifier) = resolve_alias(name, specifier);
            packages.push(Package::new(Ecosystem::Npm, name, "", parse_source(specifier)));
            field_indent = None;
        } else if let Some(package) = packages.last_mut().filter(|_| *field_indent.get_or_insert(indent) == indent) {
            let (key, value) = line.split_once(' ').unwrap_or_default();
            let value = value.trim().trim_matches('"');
            match key.trim_matches([':', '"']) {
                "version" => package.version = value.into(),
                "resolved" => package.source = parse_source(value),
                "resolution" if value.contains("__archiveUrl=") => {
                    package.source = PackageSource::from_unknown_registry()
                }
                _ => {}
            }
        }
    }
    packages.retain(|package| package.name != "__metadata" && package.version != "0.0.0-use.local");
    Ok(packages)
}

pub fn parse_manifest(file: DependencyFile<'_>) -> ParseResult {
    let manifest = data::parse_document(file.path, file.text)?;
    let mut packages = Vec::new();
    for table in ["dependencies", "optionalDependencies", "devDependencies"] {
        for (name, specifier) in iter_object_entries(&manifest[table]) {
            let (name, specifier) = resolve_alias(name, get_string(specifier));
            let version = if semver::Version::parse(specifier).is_ok() { specifier } else { "" };
            let package = Package::new(Ecosystem::Npm, name, version, parse_source(specifier));
            packages.push(Package { is_dev: table == "devDependencies", ..package });
        }
    }
    Ok(packages)
}
