//! A package, as listed in a lock file or a manifest.

use std::fmt;

use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    Npm,
    Python,
    Cargo,
    Go,
    Ruby,
    Maven,
    NuGet,
    Composer,
}

impl Ecosystem {
    pub const ALL: [Self; 8] =
        [Self::Npm, Self::Python, Self::Cargo, Self::Go, Self::Ruby, Self::Maven, Self::NuGet, Self::Composer];

    /// Returns the name of the ecosystem in deps.dev, which also names its archive in a downloaded database.
    pub fn get_system_name(self) -> String {
        self.get_osv_name().unwrap_or("cargo").to_lowercase()
    }

    /// Returns the name of the ecosystem in OSV, or `None` when queries use a package URL instead.
    fn get_osv_name(self) -> Option<&'static str> {
        match self {
            Self::Npm => Some("npm"),
            Self::Python => Some("PyPI"),
            Self::Cargo => None,
            Self::Go => Some("Go"),
            Self::Ruby => Some("RubyGems"),
            Self::Maven => Some("Maven"),
            Self::NuGet => Some("NuGet"),
            Self::Composer => Some("Packagist"),
        }
    }

    /// Returns the `package` object of an OSV query for the package called `name`.
    pub fn to_osv_package(self, name: &str) -> Value {
        match self.get_osv_name() {
            Some(ecosystem) => json!({ "ecosystem": ecosystem, "name": name }),
            None => json!({ "purl": format!("pkg:{}/{name}", self.get_system_name()) }),
        }
    }

    /// Returns the normalized name in the `package` object of an OSV record, if it is in this ecosystem.
    pub fn parse_osv_name(self, package: &Value) -> Option<String> {
        // A suffix after `:` names a repository or a release of the ecosystem.
        let stated_ecosystem = package["ecosystem"].as_str().unwrap_or_default().split(':').next()?.trim();
        let is_match = match self.get_osv_name() {
            Some(ecosystem) => stated_ecosystem.eq_ignore_ascii_case(ecosystem),
            // OSV names Rust's ecosystem after the host of its registry.
            None => stated_ecosystem.split('.').next()?.eq_ignore_ascii_case("crates"),
        };
        let read_purl_name = || package["purl"].as_str()?.strip_prefix("pkg:cargo/")?.split(['@', '?']).next();
        let name = match package["name"].as_str() {
            Some(name) if is_match => name,
            _ => read_purl_name().filter(|_| self == Self::Cargo)?,
        };
        Some(self.normalize_name(name.trim()))
    }

    /// Returns the canonical form of `name`. Python ignores case and treats `-`, `_` and `.` as equal.
    pub fn normalize_name(self, name: &str) -> String {
        match self {
            Self::Python => {
                let words = name.split(['-', '_', '.']).filter(|word| !word.is_empty());
                words.collect::<Vec<_>>().join("-").to_lowercase()
            }
            Self::Composer => name.to_lowercase(),
            _ => name.into(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PackageSource {
    /// The registry that the package manager is configured to use.
    Configured,
    /// Any of the registries at these URLs.
    Registries(Vec<String>),
    /// A registry, to which the project's own organization published the package.
    FirstParty,
    /// A repository, with the branch, tag or commit if one is named.
    Git(Option<String>),
    /// An archive, a directory, or the project itself.
    Other,
}

impl PackageSource {
    pub fn from_registry_url(url: &str) -> Self {
        Self::Registries(vec![url.into()])
    }

    /// Returns a registry whose URL is unknown. Its packages are private, and local advisories apply to them.
    pub fn from_unknown_registry() -> Self {
        Self::Registries(Vec::new())
    }
}

#[derive(Debug, Clone)]
pub struct Package {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// Empty when the file allows several versions.
    pub version: String,
    pub source: PackageSource,
    /// An SPDX expression, if the file states one.
    pub license: Option<String>,
    /// True when the package is known to be a development dependency.
    pub is_dev: bool,
}

impl Package {
    pub fn new(ecosystem: Ecosystem, name: &str, version: &str, source: PackageSource) -> Self {
        let name = ecosystem.normalize_name(name);
        Self { ecosystem, name, version: version.into(), source, license: None, is_dev: false }
    }

    /// Returns whether this is an exact version from a registry. Only those have advisories and licenses.
    pub fn is_release(&self) -> bool {
        !self.version.is_empty()
            && matches!(
                self.source,
                PackageSource::Configured | PackageSource::Registries(_) | PackageSource::FirstParty
            )
    }

    /// Returns the version without the `v` prefix of Go, which OSV omits.
    pub fn get_osv_version(&self) -> &str {
        self.version.strip_prefix('v').unwrap_or(&self.version)
    }

    pub fn get_id(&self) -> PackageId {
        (self.ecosystem, self.name.clone(), self.version.clone())
    }
}

/// Identifies one version of a package by ecosystem, name and version.
pub type PackageId = (Ecosystem, String, String);

impl fmt::Display for Package {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.version.is_empty() { "" } else { " " };
        write!(formatter, "`{}`{separator}{}", self.name, self.version)
    }
}
