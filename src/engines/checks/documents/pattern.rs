//! The `document` key of a rule file.

use std::sync::OnceLock;

use serde::Deserialize;

use super::condition::Condition;
use super::selector::Selector;
use crate::analysis::document::Format;
use crate::engines::checks::load;

/// The patterns of one rule.
#[derive(Deserialize)]
#[serde(from = "Vec<DocumentPattern>")]
pub struct DocumentPatterns {
    /// The YAML of a built-in rule's list, which is parsed only if a change has a document.
    #[serde(skip)]
    source: &'static str,
    patterns: OnceLock<Vec<DocumentPattern>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct DocumentPattern {
    /// A template with the placeholders `{name}`, `{value}` and `{ports}`. Patterns with equal messages describe one defect.
    pub message: String,
    /// If empty, every format except `shell`.
    #[serde(default, rename = "in")]
    formats: Vec<Format>,
    #[serde(default, rename = "at")]
    pub selector: Selector,
    #[serde(rename = "where")]
    pub condition: Condition,
    /// Must hold for the same node on base.
    #[serde(rename = "was")]
    pub base_condition: Option<Condition>,
    /// If true, the pattern describes a protection, and the finding is that its document was deleted.
    #[serde(default, rename = "deleted")]
    pub reports_deletion: bool,
    /// The path of a reference to the protected resource. If that is deleted too, there is no finding.
    pub protects: Option<Selector>,
    #[serde(default)]
    pub may_be_intended: bool,
    #[serde(default, rename = "doubtful")]
    pub is_uncertain: bool,
}

impl From<Vec<DocumentPattern>> for DocumentPatterns {
    fn from(patterns: Vec<DocumentPattern>) -> Self {
        Self { source: "", patterns: patterns.into() }
    }
}

impl DocumentPatterns {
    pub fn from_built_in_source(source: &'static str) -> Self {
        Self { source, patterns: OnceLock::new() }
    }

    pub fn get_patterns(&self) -> &[DocumentPattern] {
        self.patterns.get_or_init(|| load::parse_yaml(self.source).expect("the built-in rule files are valid"))
    }

    pub fn validate_expressions(&self) -> Result<(), String> {
        let patterns = self.get_patterns().iter();
        let mut conditions = patterns.flat_map(|pattern| pattern.base_condition.iter().chain([&pattern.condition]));
        conditions.try_for_each(Condition::validate_expressions)
    }
}

impl DocumentPattern {
    pub fn accepts_format(&self, format: Format) -> bool {
        if self.formats.is_empty() { format != Format::Shell } else { self.formats.contains(&format) }
    }
}
