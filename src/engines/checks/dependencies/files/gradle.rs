//! Parses Gradle's build scripts, version catalogs and lock files. A script is matched as text, and never run.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::maven::get_organization;
use super::{DependencyFile, ParseResult, get_string, parse_toml};
use crate::engines::checks::dependencies::package::{Ecosystem, Package, PackageSource};
use crate::syntax::data::iter_object_entries;

/// A string argument of a configuration, as in `api("a:b:1")`, `api 'a:b:1'` or `api(platform("a:b:1"))`.
static STRING_NOTATION: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(concat!(
        r#"(?m)(?:^|[{;])[ \t]*"?(?<scope>\w+)"?(?:\(\s*|[ \t]+)(?:\w+\()?["']"#,
        r#"(?<group>[\w.-]+):(?<name>[\w.${}-]+):(?<version>[^"':@]+)"#
    ))
});
/// Separate arguments, as in `api group: 'a', name: 'b', version: '1'` or `api("a", "b", "1")`.
static MAP_NOTATION: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(concat!(
        r#"(?m)(?:^|[{;])[ \t]*(?<scope>\w*(?:mplementation|pi|Only|ompile|untime|lasspath))[( ]\s*"#,
        r#"(?:group\s*[:=]\s*)?["'](?<group>[\w.-]+)["'],\s*(?:name\s*[:=]\s*)?["'](?<name>[\w.-]+)["'],\s*"#,
        r#"(?:version\s*[:=]\s*)?["'](?<version>[^"']+)"#
    ))
});
/// A variable or property whose value is one literal, in a script or in `gradle.properties`.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(concat!(
        r#"(?m)^[ \t]*(?:(?:const |private )*val |var |def |(?:project\.)?ext\.|extra\[")?([\w.]+)(?:"\])?"#,
        r#"[ \t]*=[ \t]*["']?([\w.+-]+)["']?[ \t;]*(?://.*)?\r?$"#
    ))
});
static INTERPOLATION: LazyLock<Regex> = LazyLock::new(|| compile_pattern(r"\$\{([\w.]+)\}|\$(\w+)"));
/// A repository other than the well-known ones, with its URL if that is a literal.
static CUSTOM_REPOSITORY: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        r#"\b(?:maven|ivy)\s*[({](?:\s*(?:name\b[^\n;]*[\s;]*)?(?:url|setUrl|uri|[\s=({:])*["'](http[^"'$]+)["'])?"#,
    )
});

fn compile_pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

pub fn is_script(path: &str) -> bool {
    path.ends_with(".gradle") || path.ends_with(".gradle.kts")
}

pub fn parse_script(file: DependencyFile<'_>) -> ParseResult {
    let ancestor_texts =
        ["gradle.properties", "build.gradle", "build.gradle.kts"].map(|name| file.read_ancestor_files(name)).concat();
    let find_variable = |name: &str| {
        let texts = std::iter::once(file.text).chain(ancestor_texts.iter().map(|text| &**text));
        let mut assignments = texts.flat_map(|text| ASSIGNMENT.captures_iter(text)).map(|captures| captures.extract());
        assignments.find_map(|(_, [variable, value])| (variable == name).then(|| value.to_owned()))
    };
    let substitute_variable = |captures: &Captures<'_>| {
        let name = captures.get(1).or(captures.get(2)).map_or("", |name| name.as_str());
        find_variable(name).unwrap_or_else(|| captures[0].to_owned())
    };

    let declarations = STRING_NOTATION.captures_iter(file.text).chain(MAP_NOTATION.captures_iter(file.text));
    let packages = declarations.map(|captures| {
        let [name, version] =
            ["name", "version"].map(|part| INTERPOLATION.replace_all(&captures[part], substitute_variable));
        let package = create_package(&format!("{}:{name}", &captures["group"]), &version);
        Package { is_dev: is_dev_configuration(&captures["scope"]), ..package }
    });
    Ok(assign_sources(file, packages.collect()))
}

pub fn parse_version_catalog(file: DependencyFile<'_>) -> ParseResult {
    let catalog = parse_toml(file.text)?;
    let parse_library = |(_, library): (_, &Value)| {
        if let Some(notation) = library.as_str() {
            let (group, rest) = notation.split_once(':').unwrap_or_default();
            let (name, version) = rest.split_once(':').unwrap_or((rest, ""));
            return create_package(&format!("{group}:{name}"), version);
        }
        let build_name = || format!("{}:{}", get_string(&library["group"]), get_string(&library["name"]));
        let version = &library["version"];
        let version = version["ref"].as_str().map_or(version, |alias| &catalog["versions"][alias]);
        let constraint = ["prefer", "strictly", "require"].iter().find_map(|key| version[key].as_str());
        let name = library["module"].as_str().map_or_else(build_name, str::to_owned);
        create_package(&name, constraint.unwrap_or(get_string(version)))
    };
    Ok(assign_sources(file, iter_object_entries(&catalog["libraries"]).map(parse_library).collect()))
}

/// Parses lines such as `group:name:1.0=compileClasspath,runtimeClasspath`.
pub fn parse_lock(file: DependencyFile<'_>) -> ParseResult {
    let mut packages = Vec::new();
    for line in file.text.lines().map(str::trim) {
        if line.is_empty() || line.starts_with('#') || line.starts_with("empty=") {
            continue;
        }
        let entry = line.split_once('=').and_then(|(id, configurations)| Some((id.rsplit_once(':')?, configurations)));
        let ((name, version), configurations) = entry.ok_or("a line is not of the form `group:name:version=…`")?;
        packages.push(Package {
            is_dev: configurations.split(',').all(is_dev_configuration),
            ..create_package(name, version)
        });
    }
    Ok(assign_sources(file, packages))
}

fn create_package(name: &str, version: &str) -> Package {
    let version = version.trim_end_matches("!!");
    let is_exact =
        !version.contains(['$', '[', ']', '(', '+']) && !version.starts_with("latest.") && !name.contains('$');
    Package::new(Ecosystem::Maven, name, if is_exact { version } else { "" }, PackageSource::Configured)
}

fn is_dev_configuration(name: &str) -> bool {
    name.starts_with("test")
        || name.contains("Test")
        || ["classpath", "kapt", "ksp", "annotationProcessor"].contains(&name)
}

/// Sets the source of each of `packages`. Any script of the build can add a repository, so all are read.
fn assign_sources(file: DependencyFile<'_>, mut packages: Vec<Package>) -> Vec<Package> {
    if packages.is_empty() {
        return packages;
    }
    let is_selected = |path: &str| is_script(path) || path.ends_with("gradle.properties");
    let tree = file.change.get_tree(file.side);
    let texts = tree.scan_texts(is_selected, |_, text| Some(text.to_owned())).unwrap_or_default();

    // An empty URL has no host, which makes a package private.
    let repositories = texts.iter().flat_map(|text| CUSTOM_REPOSITORY.captures_iter(text));
    let urls: Vec<_> = repositories.map(|captures| captures.get(1).map_or("", |url| url.as_str()).to_owned()).collect();
    let has_public_repository = texts.iter().any(|text| text.contains("mavenCentral()") || text.contains("google()"));
    let assignments = texts.iter().flat_map(|text| ASSIGNMENT.captures_iter(text)).map(|captures| captures.extract());
    let own_organizations: Vec<_> = assignments
        .filter(|(_, [variable, _])| ["group", "GROUP", "namespace", "applicationId"].contains(variable))
        .map(|(_, [_, group])| get_organization(group))
        .collect();

    for package in &mut packages {
        let organization = get_organization(package.name.split(':').next().unwrap_or_default());
        if own_organizations.contains(&organization) || package.version.ends_with("-SNAPSHOT") {
            package.source = PackageSource::FirstParty;
        } else if !urls.is_empty() || !has_public_repository {
            package.source = PackageSource::Registries(urls.clone());
        }
    }
    packages
}
