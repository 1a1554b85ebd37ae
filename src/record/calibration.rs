//! The weights and thresholds that consensus scores with.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The scores at which an issue blocks, elevates or is shown: `[consensus]` in policy.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Thresholds {
    /// The score at which a CRITICAL issue blocks. Below it, the issue elevates. Unset, it is the calibration's, or 0.67.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_critical: Option<Probability>,
    /// The score at which a MAJOR issue blocks. Unset, it is the calibration's, or 0.73.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<Probability>,
    /// The score at which a MAJOR issue requires human review. Unset, it is 0.65.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elevate: Option<Probability>,
    /// The score at which an issue is shown. Unset, it is the calibration's, or 0.33.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Probability>,
}

/// A number from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline)]
pub struct Probability(f64);

impl Probability {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Probability {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if !(0.0..=1.0).contains(&number) {
            return Err(format!("expected a number from 0 to 1, found {number}"));
        }
        Ok(Self(number))
    }
}

/// The coefficients that turn votes and silence into an issue's log-odds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    /// The log-odds of a single finding at the default confidence, from a reviewer with no track record.
    pub base: f64,
    /// `n` equal votes add `agreement * ln(n)`.
    pub agreement: f64,
    /// The approximate penalty for the first silent reviewer. Each further one subtracts less.
    pub silence: f64,
    /// How much the silence penalty shrinks for a reviewer whose other findings are corroborated.
    #[serde(rename = "backing")]
    pub corroboration: f64,
}

impl Default for Weights {
    fn default() -> Self {
        serde_json::from_str(include_str!("../../tribunal/consensus/weights.json")).expect("the built-in weights parse")
    }
}

/// The parameters that `tribunal calibrate` fitted to the ledger.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Calibration {
    pub schema_version: u32,
    /// The number of answered findings in the training data.
    #[serde(default)]
    #[serde(rename = "answered")]
    pub answered_count: usize,
    #[serde(default)]
    pub weights: Weights,
    #[serde(default)]
    pub thresholds: Thresholds,
    /// Keyed by persona, or by `persona (engine)`.
    #[serde(default)]
    pub reviewers: BTreeMap<String, TrackRecord>,
    /// Keyed by rule id or CWE.
    #[serde(default)]
    pub rules: BTreeMap<String, TrackRecord>,
    #[serde(default)]
    pub categories: BTreeMap<String, TrackRecord>,
    #[serde(default)]
    pub correlations: Vec<Correlation>,
}

/// The adjustments learned from the past outcomes of one reviewer, rule or category.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TrackRecord {
    #[serde(rename = "answered")]
    pub answered_count: usize,
    /// How many of the answered findings were fixed.
    #[serde(rename = "fixed", skip_serializing_if = "Option::is_none")]
    pub fixed_count: Option<usize>,
    /// Log-odds added to each vote.
    pub reliability: f64,
    /// The multiplier for a reviewer's stated confidence: 1 leaves it unchanged and 0 ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}

/// Two reviewers whose false positives are correlated.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Correlation {
    pub reviewers: [String; 2],
    /// The fraction of the weaker vote that is discounted when both report an issue.
    pub overlap: Probability,
}

impl Default for Calibration {
    fn default() -> Self {
        Self {
            schema_version: Self::VERSION,
            answered_count: 0,
            weights: Weights::default(),
            thresholds: Thresholds::default(),
            reviewers: BTreeMap::new(),
            rules: BTreeMap::new(),
            categories: BTreeMap::new(),
            correlations: Vec::new(),
        }
    }
}

impl Calibration {
    pub const VERSION: u32 = 1;

    /// Parses a calibration file of any released version. The error names the invalid field or its line.
    pub fn parse(text: &str) -> Result<Self, String> {
        let document = crate::verdict::parse_json(text).map_err(|error| error.0)?;
        if let Some(version) = document["schemaVersion"].as_u64().filter(|version| *version > Self::VERSION.into()) {
            return Err(format!("`schemaVersion` is {version}, from a later release of Tribunal"));
        }
        serde_json::from_str(text).map_err(|error| error.to_string())
    }
}
