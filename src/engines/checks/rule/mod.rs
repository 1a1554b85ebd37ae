//! The rule file format.

mod example;
mod language_sites;
mod line_pattern;
mod pattern;
mod removal;

use std::sync::Arc;

use serde::Deserialize;

pub use self::example::{Example, Examples};
pub use self::language_sites::add_language_examples;
pub use self::line_pattern::LinePattern;
use self::pattern::SyntaxPattern;
pub use self::removal::RemovalPattern;
use super::documents::DocumentPatterns;
use crate::analysis::taint::FlowSpec;
use crate::change::{FileChange, Role};
use crate::config::Globs;
use crate::syntax::Language;
use crate::verdict::{Severity, Side};

/// One parsed rule file. Clones share the compiled matchers.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rule {
    /// The file name without its extension.
    #[serde(skip)]
    pub id: String,
    /// The path of a repository's or user's rule file. `None` for a built-in rule.
    #[serde(skip)]
    pub file: Option<String>,
    pub summary: String,
    pub persona: String,
    pub category: String,
    pub severity: Severity,
    pub confidence: f64,
    pub cwe: Option<String>,
    #[serde(default)]
    pub may_be_intended: bool,
    pub explanation: String,
    pub fix: String,
    /// If empty, the rule applies to every text file, or to every supported language if it needs a syntax tree.
    #[serde(default)]
    pub languages: Vec<Language>,
    #[serde(default)]
    pub paths: Globs,
    #[serde(default)]
    pub exclude: Globs,
    /// If `None`, an analysis or a `document` rule selects its own files, and any other rule skips tests, examples and docs.
    pub product_only: Option<bool>,
    /// The registry name of a check that is written in Rust. Several rules may share one.
    pub(super) analysis: Option<String>,
    pub(super) pattern: Option<SyntaxPattern>,
    pub(super) flow: Option<Arc<FlowSpec>>,
    pub(super) lines: Option<Arc<[LinePattern]>>,
    pub(super) removed: Option<Arc<RemovalPattern>>,
    pub(super) document: Option<Arc<DocumentPatterns>>,
    #[serde(default)]
    pub examples: Examples,
}

impl Rule {
    /// Returns the label and value of each non-empty property, for display.
    pub fn list_properties(&self) -> Vec<(&'static str, String)> {
        let languages: Vec<String> = self.languages.iter().map(|language| format!("{language:?}")).collect();
        let severity_suffix = if self.may_be_intended { ", never blocks" } else { "" };
        let properties = [
            ("severity", format!("{} at confidence {}{severity_suffix}", self.severity, self.confidence)),
            ("persona", self.persona.clone()),
            ("weakness", self.cwe.clone().unwrap_or_default()),
            ("languages", languages.join(", ")),
            ("paths", self.paths.patterns().join(", ")),
            ("excluded paths", self.exclude.patterns().join(", ")),
            ("defined in", self.file.clone().unwrap_or_default()),
        ];
        properties.into_iter().filter(|(_, value)| !value.is_empty()).collect()
    }

    /// Checks the constraints that deserialization does not enforce.
    pub(super) fn validate_fields(&self) -> Result<(), String> {
        if !(0.0..=1.0).contains(&self.confidence) {
            return Err(format!("`confidence` is {}, and must be from 0 to 1", self.confidence));
        }

        let is_cwe = |cwe: &str| cwe.strip_prefix("CWE-").is_some_and(|number| number.parse::<u32>().is_ok());
        if !self.cwe.as_deref().is_none_or(is_cwe) {
            return Err("`cwe` must have the form `CWE-89`".into());
        }

        let Self { analysis, pattern, flow, lines, removed, document, .. } = self;
        let kinds = [
            analysis.is_some(),
            pattern.is_some(),
            flow.is_some(),
            lines.is_some(),
            removed.is_some(),
            document.is_some(),
        ];
        if kinds.into_iter().filter(|is_set| *is_set).count() != 1 {
            return Err(
                "it needs exactly one of `pattern`, `flow`, `lines`, `removed`, `document` and `analysis`".into()
            );
        }
        Ok(())
    }

    /// Compiles the regular expressions that are otherwise compiled on first use.
    pub(super) fn validate_expressions(&self) -> Result<(), String> {
        if let Some(flow) = &self.flow {
            flow.validate()?;
        }
        self.document.as_deref().map_or(Ok(()), DocumentPatterns::validate_expressions)?;
        self.lines.as_deref().unwrap_or_default().iter().try_for_each(LinePattern::validate_expressions)
    }

    pub(super) fn applies_to_either_side(&self, file: &FileChange) -> bool {
        self.applies_to_side(file, Side::Head) || self.applies_to_side(file, Side::Base)
    }

    pub(super) fn applies_to_side(&self, file: &FileChange, side: Side) -> bool {
        self.applies_to(file.get_path_on(side), file.get_role_on(side))
    }

    /// Returns true if the rule applies to a file with this `path` and `role`.
    pub fn applies_to(&self, path: &str, role: Role) -> bool {
        self.accepts_language(if self.needs_syntax_tree() {
            Language::from_code_path(path)
        } else {
            Language::from_module_path(path)
        }) && (self.paths.is_empty() || self.paths.matches(path))
            && !self.exclude.matches(path)
            && self.accepts_role(role)
    }

    /// Returns true if a finding in a file with this `role` is reported, but only as a note.
    ///
    /// Examples get copied, so a critical vulnerability in one is reported. They do not ship, so it does not gate.
    pub(super) fn is_note_only(&self, role: Role) -> bool {
        let is_critical_flow =
            self.flow.is_some() && self.category == "security" && self.severity == Severity::Critical;
        is_critical_flow && self.product_only.is_none() && matches!(role, Role::Example | Role::Docs)
    }

    pub(super) fn needs_syntax_tree(&self) -> bool {
        self.analysis.is_none() && self.lines.is_none() && self.document.is_none()
    }

    fn accepts_language(&self, language: Option<Language>) -> bool {
        match language {
            Some(language) => {
                self.languages.is_empty() || self.languages.iter().any(|listed| language.is_dialect_of(*listed))
            }
            None => self.languages.is_empty() && !self.needs_syntax_tree(),
        }
    }

    fn accepts_role(&self, role: Role) -> bool {
        let is_product_only = self.product_only.unwrap_or(self.analysis.is_none() && self.document.is_none());
        !is_product_only || role == Role::Product || self.is_note_only(role)
    }
}
