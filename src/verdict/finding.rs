//! A finding: one defect as one reviewer reports it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::LineRange;

/// The CWE for hard-coded credentials.
pub const CREDENTIAL_CWE: &str = "CWE-798";

/// The impact of a defect if it is real.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    #[default]
    Minor,
    Major,
    Critical,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Minor => "MINOR",
            Self::Major => "MAJOR",
            Self::Critical => "CRITICAL",
        })
    }
}

/// The revision that a line number refers to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Base,
    #[default]
    Head,
}

impl Side {
    pub fn is_head(&self) -> bool {
        *self == Self::Head
    }
}

/// One defect as one reviewer reports it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// Relative to the repository root. Empty or `N/A` when the finding has no location.
    pub file_path: String,
    /// As in `L42-L48`. Empty or `N/A` when the finding has no lines.
    pub line_range: String,
    pub severity: Severity,
    pub rule_id: String,
    pub description: String,
    /// A prose description of the fix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggested_fix: Option<String>,
    /// Such as `security`, `performance`, `api`, `correctness`, `tests`, `dependencies` or `style`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// As in `CWE-89`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwe: Option<String>,
    /// The reviewer's confidence in this finding. Defaults to the verdict's `confidenceScore`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1))]
    pub confidence: Option<f64>,
    /// The verbatim source code that the finding refers to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduction: Option<Reproduction>,
    /// `base` when the lines are ones that the change removed.
    #[serde(default, skip_serializing_if = "Side::is_head")]
    pub diff_side: Side,
    /// The function or type that contains the lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enclosing_symbol: Option<String>,
    /// Code that replaces the whole lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacement_code: Option<String>,
    /// Other locations that explain the finding, such as the steps of a data flow or broken callers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "relatedPlaces")]
    pub related_locations: Vec<RelatedLocation>,
    /// True if `relatedPlaces` is a data flow trace, ordered from source to sink.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_trace: bool,
    /// True if the behavior is certain but may be intentional. The issue then elevates and does not block.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_intended: bool,
}

impl Finding {
    pub fn get_path(&self) -> Option<&str> {
        let path = self.file_path.trim();
        (!path.is_empty() && !path.eq_ignore_ascii_case("n/a")).then_some(path)
    }

    pub fn get_lines(&self) -> Option<LineRange> {
        self.get_path().and_then(|_| LineRange::parse(&self.line_range))
    }

    /// Returns whether `cwe` is that of a hard-coded credential, password or cryptographic key.
    pub fn is_credential_match(&self) -> bool {
        matches!(self.cwe.as_deref(), Some(CREDENTIAL_CWE | "CWE-259" | "CWE-321"))
    }

    /// Returns the digest that links evidence to this finding, whichever verdict file contains it.
    pub fn compute_key(&self) -> String {
        let quote = self.quote.as_deref().unwrap_or_default();
        crate::text::compute_digest([&self.file_path, &self.line_range, &self.rule_id, &self.description, quote])
    }
}

/// A location that helps to explain a finding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Related")]
pub struct RelatedLocation {
    pub file_path: String,
    pub line: u32,
    pub note: String,
}

/// A test that should fail because of the defect. It is not evidence until Tribunal has run it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reproduction {
    /// The path of the test file, relative to the repository root.
    pub file_path: String,
    pub content: String,
    /// The shell command that runs it.
    pub command: String,
    /// Text that the output contains when the test fails for the stated reason.
    pub expected_failure: String,
}
