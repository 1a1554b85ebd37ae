//! Recognizes lock files and manifests, and selects the parser for each.

mod cargo;
mod composer;
mod go;
mod gradle;
mod maven;
mod npm;
pub mod nuget;
mod python;
mod ruby;

use serde_json::Value;

use super::package::{Package, PackageSource};
use crate::change::{Change, Role};
use crate::paths::{get_file_name, join_path, list_ancestors};
use crate::verdict::Side;

/// A lock file or manifest on one side of the change.
#[derive(Clone, Copy)]
pub struct DependencyFile<'a> {
    pub change: &'a Change,
    pub side: Side,
    pub path: &'a str,
    pub text: &'a str,
}

/// The packages of a file, or a one-line parse error.
pub type ParseResult = Result<Vec<Package>, String>;

/// One kind of lock file or manifest.
#[derive(Clone, Copy)]
pub struct DependencyFormat {
    pub parser: fn(DependencyFile<'_>) -> ParseResult,
    /// For a manifest, the lock files that may pin its versions.
    lock_file_names: &'static [&'static str],
    pub is_lock_file: bool,
}

impl DependencyFormat {
    /// Returns the format of the file at `path`, whose role is `role`. Test fixtures have none.
    pub fn from_path(path: &str, role: Role) -> Option<Self> {
        const NPM_LOCK_FILES: &[&str] = &["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"];
        let lock_format = |parser| Self { parser, lock_file_names: &[], is_lock_file: true };
        let manifest_format = |parser, lock_file_names| Self { parser, lock_file_names, is_lock_file: false };
        let name = get_file_name(path);
        let has_list_extension = name.ends_with(".txt") || name.ends_with(".in");
        let is_requirements = name.contains("requirements")
            || name.starts_with("constraints")
            || path.split('/').any(|directory| directory == "requirements");

        Some(match name {
            _ if is_fixture(path, role) => return None,
            "package-lock.json" | "npm-shrinkwrap.json" => lock_format(npm::parse_package_lock),
            "pnpm-lock.yaml" => lock_format(npm::parse_pnpm_lock),
            "yarn.lock" => lock_format(npm::parse_yarn_lock),
            "package.json" => manifest_format(npm::parse_manifest, NPM_LOCK_FILES),
            "poetry.lock" | "uv.lock" => lock_format(python::parse_toml_lock),
            "Pipfile.lock" => lock_format(python::parse_pipfile_lock),
            "pyproject.toml" => manifest_format(python::parse_pyproject, &["poetry.lock", "uv.lock", "pylock.toml"]),
            "Cargo.lock" => lock_format(cargo::parse_lock),
            "Cargo.toml" => manifest_format(cargo::parse_manifest, &["Cargo.lock"]),
            "composer.lock" => lock_format(composer::parse_lock),
            "composer.json" => manifest_format(composer::parse_manifest, &["composer.lock"]),
            "go.mod" => lock_format(go::parse_go_mod),
            "Gemfile.lock" | "gems.locked" => lock_format(ruby::parse_lock),
            "Gemfile" | "gems.rb" => manifest_format(ruby::parse_gemfile, &["Gemfile.lock", "gems.locked"]),
            "packages.lock.json" => lock_format(nuget::parse_lock),
            "packages.config" => lock_format(nuget::parse_packages_config),
            _ if nuget::is_project_file(name) => manifest_format(nuget::parse_project, &["packages.lock.json"]),
            "pom.xml" => lock_format(maven::parse_pom),
            "gradle.lockfile" | "buildscript-gradle.lockfile" | "settings-gradle.lockfile" => {
                lock_format(gradle::parse_lock)
            }
            _ if name.ends_with(".versions.toml") => manifest_format(gradle::parse_version_catalog, &[]),
            _ if gradle::is_script(name) => manifest_format(gradle::parse_script, &[]),
            _ if name.starts_with("pylock.") && name.ends_with(".toml") => lock_format(python::parse_toml_lock),
            _ if has_list_extension && is_requirements => manifest_format(python::parse_requirements, &[]),
            _ => return None,
        })
    }

    /// Returns whether a lock file in the directory of `path`, or in an ancestor, pins the versions of that manifest.
    pub fn has_lock_file(self, change: &Change, side: Side, path: &str) -> bool {
        let contains_lock_file = |directory| {
            let names = change.get_tree(side).list_directory(directory).unwrap_or_default();
            names.iter().any(|name| self.lock_file_names.contains(&name.as_str()))
        };
        !self.lock_file_names.is_empty() && list_ancestors(path).any(contains_lock_file)
    }
}

/// Returns whether `path` is a lock file or a manifest that has no parser.
pub fn is_unsupported_format(path: &str, role: Role) -> bool {
    const SUFFIXES: &[&str] = &[".lock", ".lockfile", ".lock.json"];
    SUFFIXES.iter().any(|suffix| path.ends_with(suffix))
        && !is_fixture(path, role)
        && DependencyFormat::from_path(path, role).is_none()
}

/// Returns whether `path` is test data, whose packages are never installed.
fn is_fixture(path: &str, role: Role) -> bool {
    role == Role::Test && path.split('/').any(|directory| directory.contains("fixtures") || directory == "testdata")
}

impl DependencyFile<'_> {
    /// Returns the contents of each file called `name` in the directory of this file and its ancestors, nearest first.
    pub fn read_ancestor_files(self, name: &str) -> Vec<std::sync::Arc<str>> {
        list_ancestors(self.path)
            .filter_map(|directory| self.change.read_text(self.side, &join_path(directory, name)))
            .collect()
    }
}

fn parse_toml(text: &str) -> Result<Value, String> {
    toml::from_str(text).map_err(|error: toml::de::Error| {
        let preceding_text = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = preceding_text.matches('\n').count() + 1;
        format!("{} at line {line}", error.message().lines().next().unwrap_or_default())
    })
}

/// Returns an empty string when `value` is not a string.
fn get_string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Returns the source that the `options` table of a Cargo, Poetry or Pipenv dependency specifies.
fn parse_source_table(options: &Value) -> PackageSource {
    let has_any_key = |keys: &[&str]| keys.iter().any(|key| !options[key].is_null());
    if has_any_key(&["git"]) {
        PackageSource::Git(["rev", "tag", "branch"].iter().find_map(|key| options[key].as_str()).map(str::to_owned))
    } else if has_any_key(&["path", "url", "workspace"]) {
        PackageSource::Other
    } else if has_any_key(&["registry", "source"]) {
        PackageSource::from_unknown_registry()
    } else {
        PackageSource::Configured
    }
}
