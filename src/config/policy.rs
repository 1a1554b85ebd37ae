//! The schema of `.tribunal/config.toml`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Globs, checks, dependencies, gate, models, tests};
use crate::record::Thresholds;

/// A repository's review policy.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Policy {
    pub panel: PanelPolicy,
    pub paths: PathsPolicy,
    pub consensus: Thresholds,
    pub checks: checks::ChecksPolicy,
    pub dependencies: dependencies::DependenciesPolicy,
    pub models: models::ModelsPolicy,
    pub tests: tests::TestsPolicy,
    pub gate: gate::GatePolicy,
}

impl Policy {
    /// Returns the patterns of the paths that no model may read, in a prompt or through a tool.
    pub(crate) fn get_model_exclusions(&self) -> [&Globs; 2] {
        [&self.paths.exclude, &self.models.skip]
    }
}

/// Which personas run, and for how long.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Panel")]
pub struct PanelPolicy {
    /// The personas that may run. If unset, all may run.
    pub personas: Option<Vec<String>>,
    /// The timeout of one reviewer. A reviewer that exceeds it counts as failed.
    pub timeout_seconds: u64,
}

impl Default for PanelPolicy {
    fn default() -> Self {
        Self { personas: None, timeout_seconds: 900 }
    }
}

/// How paths are treated. Patterns work as in `.gitignore`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Paths")]
pub struct PathsPolicy {
    /// Generated and vendored files, which are not reviewed. The summary lists them.
    pub exclude: Globs,
    /// Paths that always require human review. `.tribunal/` and CI files that run Tribunal always do.
    pub reserved: Globs,
    /// Paths that all personas review, however small the change. Paths named like `auth` or `payment` always are.
    pub sensitive: Globs,
    /// Languages without built-in checks for which the text checks are enough. An entry is a language such as `C`,
    /// `PHP` or `Shell`, a template language such as `ERB`, or a file extension such as `.xyz`.
    pub text_only_languages: Vec<String>,
}
