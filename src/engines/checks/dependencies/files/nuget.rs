//! Parses NuGet's lock file, `packages.config`, and the package references of MSBuild files.

use roxmltree::{Document, Node};

use super::{DependencyFile, ParseResult, get_string};
use crate::change::Role;
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};
use crate::paths::get_stem;
use crate::syntax::data::{self, iter_object_entries};

const REFERENCE_TAGS: &[&str] = &["PackageReference", "PackageVersion", "GlobalPackageReference"];
/// The files whose properties a project inherits from the directories above it.
const PROPERTY_FILES: [&str; 2] = ["Directory.Build.props", "Directory.Packages.props"];

/// Returns true if the MSBuild file `name` may list packages.
pub fn is_project_file(name: &str) -> bool {
    PROPERTY_FILES.contains(&name) || [".csproj", ".fsproj", ".vbproj"].iter().any(|suffix| name.ends_with(suffix))
}

pub fn parse_lock(file: DependencyFile<'_>) -> ParseResult {
    let lock = data::parse_document(file.path, file.text)?;
    let entries = iter_object_entries(&lock["dependencies"]).flat_map(|(_, framework)| iter_object_entries(framework));
    let packages = entries.filter(|(_, entry)| entry["type"] != "Project");
    Ok(packages.map(|(name, entry)| create_package(file, name, get_string(&entry["resolved"]), false)).collect())
}

pub fn parse_packages_config(file: DependencyFile<'_>) -> ParseResult {
    let document = parse_xml(file.text)?;
    let parse_package = |node: Node<'_, '_>| {
        let is_dev = read_metadata(node, "developmentDependency") == Some("true");
        Some(create_package(file, node.attribute("id")?, node.attribute("version")?, is_dev))
    };
    Ok(document.descendants().filter(|node| node.has_tag_name("package")).filter_map(parse_package).collect())
}

/// Parses a project or a shared `.props` file. A reference with no version gets it from the central file.
pub fn parse_project(file: DependencyFile<'_>) -> ParseResult {
    let document = parse_xml(file.text)?;
    let inherited_sources = PROPERTY_FILES.map(|name| file.read_ancestor_files(name)).concat();
    let inherited: Vec<_> = inherited_sources.iter().filter_map(|source| parse_xml(source).ok()).collect();
    let find_property = |reference: &str| {
        let name = reference.strip_prefix("$(")?.strip_suffix(')')?;
        let mut elements = std::iter::once(&document).chain(&inherited).flat_map(Document::descendants);
        elements.find(|node| node.tag_name().name().eq_ignore_ascii_case(name))?.text()
    };

    let parse_reference = |node: Node<'_, '_>| {
        let name = node.attribute("Include").or(node.attribute("Update"))?;
        let range = read_metadata(node, "VersionOverride").or_else(|| read_metadata(node, "Version"))?;
        let is_dev = read_metadata(node, "PrivateAssets").is_some_and(|assets| assets.eq_ignore_ascii_case("all"));
        Some(create_package(file, name, parse_lowest_version(find_property(range).unwrap_or(range)), is_dev))
    };
    let references = document.descendants().filter(|node| REFERENCE_TAGS.contains(&node.tag_name().name()));
    Ok(references.filter_map(parse_reference).collect())
}

/// Returns the URL or directory of each package source in the `nuget.config` files that apply to `file`.
pub fn list_package_sources(file: DependencyFile<'_>) -> Vec<String> {
    let configs = ["nuget.config", "NuGet.config", "NuGet.Config"].map(|name| file.read_ancestor_files(name)).concat();
    let parse_sources = |text: &str| {
        // The file may set any source. An empty URL has no host, which makes every package private.
        let Ok(document) = parse_xml(text) else { return vec![String::new()] };
        let sources =
            document.descendants().filter(|node| node.has_tag_name("packageSources")).flat_map(|list| list.children());
        sources.filter_map(|source| source.attribute("value")).map(str::to_owned).collect()
    };
    configs.iter().flat_map(|text| parse_sources(text)).collect()
}

fn parse_xml(text: &str) -> Result<Document<'_>, String> {
    Document::parse(text.trim_start()).map_err(|error| error.to_string())
}

/// Returns the metadata `name` of an item, which is an attribute or a child element in any letter case.
fn read_metadata<'a>(item: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let attribute = item.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    let read_child = || item.children().find(|child| child.tag_name().name().eq_ignore_ascii_case(name))?.text();
    attribute.map(|attribute| attribute.value()).or_else(read_child).map(str::trim)
}

/// Returns the version that NuGet installs for `range`, or an empty string if that depends on the registry.
fn parse_lowest_version(range: &str) -> &str {
    let lowest = range.trim().trim_start_matches('[').split([',', ']']).next().unwrap_or_default().trim();
    if lowest.contains(['*', '$', '(']) { "" } else { lowest }
}

fn create_package(file: DependencyFile<'_>, name: &str, version: &str, is_dev: bool) -> Package {
    // An organization starts the names of its projects and of its packages with the same word.
    let project_name = match file.path.ends_with("proj") {
        true => get_stem(file.path),
        false => file.path.rsplit('/').nth(1).unwrap_or_default(),
    };
    let is_first_party = name.split('.').next() == project_name.split('.').next();
    let source = if is_first_party { PackageSource::FirstParty } else { PackageSource::Configured };
    let is_dev = is_dev || Role::from_path(file.path) == Role::Test;
    Package { is_dev, ..Package::new(Ecosystem::NuGet, name.trim(), version, source) }
}
