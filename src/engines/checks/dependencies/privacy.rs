//! Decides which package names may be sent to a service. A package of uncertain origin is private.

use std::collections::BTreeSet;

use super::files::{DependencyFile, nuget};
use super::package::{Ecosystem, Package, PackageSource};
use crate::config::dependencies::{DependenciesPolicy, PackagePatterns};
use crate::syntax::data::{self, iter_object_entries};

/// A Go module has no registry but its own host. These are the hosts of well-known open source.
const PUBLIC_GO_HOSTS: &str = "github.com golang.org google.golang.org cloud.google.com gopkg.in k8s.io sigs.k8s.io \
    go.uber.org go.opentelemetry.io go.opencensus.io go.etcd.io go.mongodb.org go.yaml.in gorm.io helm.sh filippo.io";

/// Whether a package name may be sent to a service. The variants are in ascending order of restriction.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Public,
    /// The package may come from this host, which the policy does not list as a public registry.
    Unlisted(String),
    Private,
}

/// The package manager settings that apply to one dependency file.
pub struct PrivacySettings<'a> {
    policy: &'a DependenciesPolicy,
    /// The URLs of the registries that are configured for all packages.
    default_registries: Vec<String>,
    /// The project's own npm scopes, whose private packages the public registry also hosts, and the scopes that
    /// have settings. These are private even when their registry has public packages too.
    private_scopes: BTreeSet<String>,
    /// The module patterns in `GOPRIVATE`, `GONOPROXY` and `GONOSUMDB`.
    go_private_patterns: Option<PackagePatterns>,
}

impl<'a> PrivacySettings<'a> {
    /// Loads the settings for `ecosystem` from the environment and from the directories that contain `file`.
    pub fn from_file(file: DependencyFile<'_>, ecosystem: Ecosystem, policy: &'a DependenciesPolicy) -> Self {
        let mut settings =
            Self { policy, default_registries: Vec::new(), private_scopes: BTreeSet::new(), go_private_patterns: None };
        match ecosystem {
            Ecosystem::Npm => settings.load_npm_settings(file),
            Ecosystem::Python if !file.path.ends_with(".lock") => settings.load_python_settings(file),
            Ecosystem::NuGet => settings.default_registries = nuget::list_package_sources(file),
            Ecosystem::Go => settings.load_go_settings(),
            _ => {}
        }
        settings
    }

    fn load_python_settings(&mut self, file: DependencyFile<'_>) {
        let variables = read_variables(&["PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_INDEX", "UV_DEFAULT_INDEX"]);
        let config_files = ["pip.conf", "pip.ini", "uv.toml"].map(|name| file.read_ancestor_files(name)).concat();
        let sources = variables.iter().map(String::as_str).chain(config_files.iter().map(|text| &**text));
        let words = sources.flat_map(|text| text.split([' ', '\n', '\t', '"', '\'', '=']));
        self.default_registries.extend(words.filter(|word| word.contains("://")).map(str::to_owned));
    }

    fn load_go_settings(&mut self) {
        let variables = read_variables(&["GOPRIVATE", "GONOPROXY", "GONOSUMDB"]);
        let patterns: Vec<_> = variables.iter().flat_map(|value| value.split(',')).map(str::to_owned).collect();
        // An invalid pattern could have meant any module.
        self.go_private_patterns =
            PackagePatterns::try_from(patterns).or_else(|_| PackagePatterns::try_from(vec!["*".to_owned()])).ok();
    }

    fn load_npm_settings(&mut self, file: DependencyFile<'_>) {
        for text in [file.read_ancestor_files(".npmrc"), file.read_ancestor_files(".yarnrc")].concat() {
            for (key, value) in text.lines().filter_map(|line| line.trim().split_once(['=', ' ', '\t'])) {
                let key = key.trim_matches('"');
                if key == "registry" {
                    self.default_registries.push(value.trim_matches([' ', '\t', '=', '"', '\'']).to_owned());
                } else if let Some((scope, "registry")) = key.split_once(':') {
                    self.private_scopes.insert(scope.to_owned());
                }
            }
        }

        for text in file.read_ancestor_files(".yarnrc.yml") {
            let Ok(config) = data::parse_document(".yarnrc.yml", &text) else {
                // The file may set any registry. An empty URL has no host, which makes every package private.
                self.default_registries.push(String::new());
                continue;
            };
            self.default_registries.extend(config["npmRegistryServer"].as_str().map(str::to_owned));
            // A scope with settings of its own has a registry or a token.
            self.private_scopes.extend(iter_object_entries(&config["npmScopes"]).map(|(scope, _)| format!("@{scope}")));
        }

        for manifest in file
            .read_ancestor_files("package.json")
            .iter()
            .filter_map(|text| data::parse_document("package.json", text).ok())
        {
            let name = manifest["name"].as_str().unwrap_or_default();
            let scope = name.trim_start_matches('@').split('/').next().unwrap_or(name);
            self.private_scopes.insert(format!("@{scope}"));
        }
    }

    /// Returns the most restrictive visibility among the registries that `package` may come from.
    pub fn get_visibility(&self, package: &Package) -> Visibility {
        let recorded_urls = match &package.source {
            _ if self.is_private_name(&package.name) => return Visibility::Private,
            PackageSource::Configured => &[][..],
            PackageSource::Registries(urls) if !urls.is_empty() => urls,
            _ => return Visibility::Private,
        };
        // npm records the public registry's URL for whichever registry is the default.
        let urls = recorded_urls.iter().chain(&self.default_registries);
        urls.map(|url| self.classify_registry(url, package.ecosystem)).max().unwrap_or(Visibility::Public)
    }

    fn is_private_name(&self, name: &str) -> bool {
        self.policy.private.matches(name)
            || self.go_private_patterns.as_ref().is_some_and(|patterns| patterns.matches(name))
            || name.split_once('/').is_some_and(|(scope, _)| self.private_scopes.contains(scope))
    }

    fn classify_registry(&self, url: &str, ecosystem: Ecosystem) -> Visibility {
        let Some(host) = parse_host(url) else { return Visibility::Private };
        let is_listed =
            self.policy.public_registries.iter().any(|registry| parse_host(registry).as_ref() == Some(&host));
        let is_public_go_host =
            ecosystem == Ecosystem::Go && PUBLIC_GO_HOSTS.split_whitespace().any(|public_host| public_host == host);
        if is_listed || is_public_go_host { Visibility::Public } else { Visibility::Unlisted(host) }
    }
}

/// Returns the values of the environment variables in `names` that are not blank.
fn read_variables(names: &[&str]) -> Vec<String> {
    names.iter().filter_map(|name| std::env::var(name).ok()).filter(|value| !value.trim().is_empty()).collect()
}

/// Returns the host and port of `url`, without credentials. Returns `None` for a directory or a variable reference.
fn parse_host(url: &str) -> Option<String> {
    let url = url.trim();
    let absolute_url = if url.contains("://") { url.to_owned() } else { format!("https://{url}") };
    let parsed_url = reqwest::Url::parse(&absolute_url).ok()?;
    let host = parsed_url.host_str().filter(|host| host.starts_with(char::is_alphanumeric))?;
    Some(parsed_url.port().map_or(host.to_owned(), |port| format!("{host}:{port}")))
}
