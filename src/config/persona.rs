//! A persona: a Markdown file whose front matter says when it runs and whose body is its mandate.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Globs;
use crate::change::Role;
use crate::verdict::{EngineKind, Severity};

/// The source of a persona or a policy, which determines what may run without `--full`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ConfigOrigin {
    #[default]
    BuiltIn,
    /// The base revision, or a file named by `--config`. Its models, commands and look-ups need `--full`.
    Repository,
    /// The user's config directory.
    User,
}

/// The model capability that a persona needs. Policy maps each tier to models.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Fast,
    #[default]
    Standard,
    Deep,
}

/// A property of the changed code that makes a persona's model reviewers run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    /// Any line other than a comment.
    Code,
    /// A removed or modified line of code.
    Removal,
    Import,
    /// A new function or type.
    Declaration,
    /// A new or changed field, parameter, named argument or record key.
    Field,
    /// A new literal, a changed declared type, or code outside a function, such as a constant or an enum variant.
    Domain,
    Loop,
    /// A query, a request, a file, a lock or a cache.
    Io,
    /// A log, print, trace or metric call.
    Output,
    /// A name that suggests a secret or personal data.
    SensitiveData,
    /// A conventions file applies to the changed file.
    Conventions,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Persona {
    /// The `name` key, or the file name without `.md`.
    pub name: String,
    pub description: String,
    pub origin: ConfigOrigin,
    /// The defect categories that the persona reviews. Empty means all.
    pub categories: Vec<String>,
    /// The persona runs only if a matching path changes. Empty matches every path.
    pub paths: Globs,
    pub exclude: Globs,
    /// The file roles that the persona's model reviewers read. Empty means all.
    pub reads: Vec<Role>,
    /// The persona's model reviewers run only if the change has one of these. Empty means always.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<Trigger>,
    /// The findings of the persona's model reviewers are lowered to this severity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_severity: Option<Severity>,
    /// Personas that finish before it starts.
    pub after: Vec<String>,
    pub engines: Vec<EngineKind>,
    pub tier: Tier,
    /// Models that override those of `tier`. Each runs as a separate reviewer.
    pub models: Vec<String>,
    /// A program and its arguments, which prints a verdict or SARIF.
    pub command: Vec<String>,
    /// Whether `command` runs in the sandbox, on a copy of the change, with no network. The default is true for a
    /// repository's persona and false for a user's.
    pub sandbox: Option<bool>,
    /// The instructions on what to report and what to ignore.
    pub mandate: String,
}

impl Persona {
    pub fn covers_path(&self, path: &str) -> bool {
        (self.paths.is_empty() || self.paths.matches(path)) && !self.exclude.matches(path)
    }
}
