//! The response of a model reviewer. The doc comments on the schema's types and fields are part of the prompt.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};

use crate::config::Persona;
use crate::verdict::{Finding, RelatedLocation, Reproduction, Severity, Side};

/// More findings than this in one response indicate that the model is repeating itself.
const MAX_FINDINGS: usize = 200;

/// A mandate that was written for another tool may ask for a whole verdict, which has these fields too.
pub const VERDICT_FIELDS: &[&str] = &["agentPersona", "verdict", "confidenceScore"];
/// A verdict with no findings and a `confidenceScore` below this does not approve.
const MIN_APPROVAL_CONFIDENCE: f64 = 0.5;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReviewResponse {
    #[serde(deserialize_with = "deserialize_findings")]
    pub findings: Vec<ModelFinding>,
    /// False only if you could not or would not review all that you were shown.
    #[serde(default = "get_default_reviewed")]
    reviewed: bool,
    #[schemars(skip)]
    verdict: Option<String>,
    #[schemars(skip)]
    confidence_score: Option<f64>,
}

/// A response that has only `findings` counts as a review.
fn get_default_reviewed() -> bool {
    true
}

impl ReviewResponse {
    /// Returns true if `reviewed` is false, or if the response neither approves nor has a finding.
    pub fn is_refusal(&self) -> bool {
        let is_not_approval = self.verdict.as_ref().is_some_and(|verdict| !verdict.eq_ignore_ascii_case("approve"));
        let is_unsure = self.confidence_score.is_some_and(|score| score < MIN_APPROVAL_CONFIDENCE);
        !self.reviewed || (is_not_approval || is_unsure) && self.findings.is_empty()
    }

    pub fn requests_human_review(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.to_lowercase().contains("human"))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelFinding {
    file_path: String,
    /// As in L42-L44.
    line_range: String,
    /// base for removed lines, else head.
    #[serde(default)]
    diff_side: Side,
    /// The one to five lines at fault, copied exactly, without their numbers and signs.
    #[serde(deserialize_with = "deserialize_non_blank")]
    quote: String,
    /// The trigger and the harm, in one to three sentences.
    #[serde(deserialize_with = "deserialize_non_blank")]
    description: String,
    /// Other lines of the same defect, such as where the harm occurs.
    #[serde(default, rename = "relatedPlaces", deserialize_with = "deserialize_locations")]
    related_locations: Vec<RelatedLocation>,
    /// The kind of defect in kebab-case, as in sql-injection.
    rule_id: String,
    category: Option<String>,
    /// As in CWE-89.
    cwe: Option<String>,
    severity: Severity,
    /// The probability that the defect is real: 0.7 if 7 of 10 such findings are.
    #[serde(default, deserialize_with = "deserialize_probability")]
    #[schemars(with = "f64")]
    confidence: Option<f64>,
    suggested_fix: Option<String>,
    /// Whole lines to put in place of lineRange, only if that is the entire fix.
    replacement_code: Option<String>,
    /// True when the fact is sure but the author may want it, such as a deliberate break of an API.
    #[serde(default)]
    may_be_intended: bool,
    /// Only if your mandate asks for one.
    proposed_test: Option<ProposedTest>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ProposedTest {
    /// A new file.
    file_path: String,
    content: String,
    /// Runs that file alone, from the repository's root.
    command: String,
}

impl ModelFinding {
    pub fn into_finding(self, persona: &Persona) -> Finding {
        let drop_blank = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let mut finding = Finding {
            file_path: self.file_path,
            line_range: self.line_range,
            diff_side: self.diff_side,
            quote: Some(self.quote),
            description: self.description,
            rule_id: self.rule_id,
            category: self.category,
            cwe: self.cwe,
            severity: self.severity.min(persona.max_severity.unwrap_or(Severity::Critical)),
            related_locations: self.related_locations,
            confidence: self.confidence,
            suggested_fix: drop_blank(self.suggested_fix),
            replacement_code: drop_blank(self.replacement_code),
            may_be_intended: self.may_be_intended,
            // An empty `expected_failure` marks a test that should pass.
            reproduction: self.proposed_test.map(|ProposedTest { file_path, content, command }| Reproduction {
                file_path,
                content,
                command,
                expected_failure: String::new(),
            }),
            ..Finding::default()
        };

        finding.normalize();
        if finding.get_lines().is_none() {
            // Quote verification locates the finding later.
            finding.line_range.clear();
        }

        let is_persona_category =
            |category: &String| persona.categories.is_empty() || persona.categories.contains(category);
        finding.category = finding.category.filter(is_persona_category).or(persona.categories.first().cloned());
        finding
    }
}

fn deserialize_findings<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ModelFinding>, D::Error> {
    let findings = Vec::deserialize(deserializer)?;
    if findings.len() > MAX_FINDINGS {
        return Err(D::Error::custom(format!("it has over {MAX_FINDINGS} findings")));
    }
    Ok(findings)
}

fn deserialize_locations<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<RelatedLocation>, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

fn deserialize_non_blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.trim().is_empty() {
        return Err(D::Error::custom("every finding needs a quote and a description"));
    }
    Ok(text)
}

fn deserialize_probability<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let probability = Option::<f64>::deserialize(deserializer)?;
    if probability.is_some_and(|value| !(0.0..=1.0).contains(&value)) {
        return Err(D::Error::custom("confidence must be from 0 to 1"));
    }
    Ok(probability)
}
