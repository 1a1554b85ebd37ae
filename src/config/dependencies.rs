//! The `[dependencies]` table of the policy.

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spdx::{Expression, Licensee, ParseMode};

use crate::text;

/// Settings for vulnerability advisories and license checks.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Dependencies")]
pub struct DependenciesPolicy {
    /// Look up known vulnerabilities of added and upgraded public packages in OSV, under `--full`.
    pub advisories: bool,
    /// Advisories that are accepted and not reported, by any of their ids.
    pub accepted: Vec<String>,
    /// The allowed SPDX licenses. A license that the lock file does not state is looked up in deps.dev, under
    /// `--full`. If the list is empty, licenses are not checked.
    #[serde(rename = "licences", alias = "licenses")]
    pub licenses: LicenseList,
    /// Additional packages whose names are never sent to an external service, such as `@acme/*` or `com.acme:*`.
    pub private: PackagePatterns,
    /// The hosts of public registries, as written in lock files and settings. The name of a package that is recorded
    /// with any other host is never sent to an external service.
    pub public_registries: Vec<String>,
}

/// SPDX license identifiers, each with an optional exception.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
#[schemars(inline)]
pub struct LicenseList(#[schemars(with = "Vec<String>")] Vec<Licensee>);

impl LicenseList {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether these licenses satisfy `expression`, or `None` if it is not an SPDX expression.
    pub fn satisfies(&self, expression: &str) -> Option<bool> {
        let expression = Expression::parse_mode(expression, ParseMode::LAX).ok()?;
        // `GPL-3.0` is the old name of `GPL-3.0-only`, and `GPL-3.0-or-later` may be taken as either.
        let normalize = |name: String| name.replace("-only", "").replace("-or-later", "").replace('+', "");
        let is_satisfied = |allowed: &Licensee, required: &spdx::LicenseReq| {
            // An exception only grants additional permissions, so the bare license also matches.
            let names = [required.to_string(), required.license.to_string()].map(normalize);
            allowed.satisfies(required) || names.contains(&normalize(allowed.to_string()))
        };
        Some(expression.evaluate(|required| self.0.iter().any(|allowed| is_satisfied(allowed, required))))
    }
}

impl TryFrom<Vec<String>> for LicenseList {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        let parse_license = |name: &String| {
            let mode = ParseMode { allow_deprecated: true, ..ParseMode::STRICT };
            Licensee::parse_mode(name.trim(), mode).map_err(|_| {
                let valid_names = spdx::identifiers::LICENSES.iter().map(|license| license.name);
                let hint =
                    text::find_closest_match(name, valid_names).map(|nearest| format!("; the nearest is `{nearest}`"));
                format!("`{name}` is not an SPDX license identifier{}", hint.unwrap_or_default())
            })
        };
        names.iter().map(parse_license).collect::<Result<_, _>>().map(Self)
    }
}

impl From<LicenseList> for Vec<String> {
    fn from(licenses: LicenseList) -> Self {
        licenses.0.iter().map(Licensee::to_string).collect()
    }
}

/// Package name patterns with `*` as a wildcard. A pattern also matches the names below it, after a `/` or a `:`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
#[schemars(inline)]
pub struct PackagePatterns {
    patterns: Vec<String>,
    set: GlobSet,
}

/// Normalizes letter case and separators, which registries treat as equivalent.
fn normalize_name(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', '.'], "-")
}

impl PackagePatterns {
    pub fn matches(&self, name: &str) -> bool {
        let name = normalize_name(name);
        let prefixes = name.match_indices(['/', ':']).map(|(end, _)| &name[..end]);
        prefixes.chain([name.as_str()]).any(|name| self.set.is_match(name))
    }
}

impl TryFrom<Vec<String>> for PackagePatterns {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let mut set = GlobSet::builder();
        for pattern in &patterns {
            set.add(GlobBuilder::new(normalize_name(pattern).trim_end_matches(['/', ':'])).build()?);
        }
        Ok(Self { set: set.build()?, patterns })
    }
}

impl From<PackagePatterns> for Vec<String> {
    fn from(names: PackagePatterns) -> Self {
        names.patterns
    }
}
