//! The `[models]` table of the policy.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Globs, Tier};

/// Generated files that are too long to be worth sending to a model. The built-in checks still read them.
const DEFAULT_SKIP_PATTERNS: &[&str] = &[
    "*.lock",
    "*.lockfile",
    "*.min.css",
    "*.min.js",
    "*.css.map",
    "*.js.map",
    "go.sum",
    "go.work.sum",
    "npm-shrinkwrap.json",
    "package-lock.json",
    "packages.lock.json",
    "pnpm-lock.yaml",
];

/// The models that review, and their budgets. A model is `PROVIDER/NAME`, or `PROVIDER` for its default.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Models")]
pub struct ModelsPolicy {
    /// The model for most personas, and for any tier that is unset. A list runs one reviewer for each model.
    pub standard: ModelNames,
    /// The model for personas of the `fast` tier, such as style.
    pub fast: ModelNames,
    /// The model for personas of the `deep` tier, and for verification.
    pub deep: ModelNames,
    /// The model to use when a request to another model fails.
    pub fallback: Option<String>,
    /// The maximum cost of one run, in US dollars, counting the models whose price is known.
    pub budget_dollars: Dollars,
    /// The maximum number of tokens in one run. A token read from the provider's cache counts as a tenth.
    pub budget_tokens: u64,
    /// Prices by `PROVIDER/NAME`, for models that Tribunal does not know or that you pay less for.
    pub prices: BTreeMap<String, Price>,
    /// The maximum number of concurrent requests.
    pub concurrency: NonZeroUsize,
    /// The maximum number of tokens of the change in one request.
    pub chunk_tokens: NonZeroUsize,
    /// The maximum response length in tokens, including reasoning. If unset, it is 16000 for `anthropic`, `openai`
    /// and `gemini`, and the server's own limit elsewhere.
    pub max_output_tokens: Option<NonZeroUsize>,
    /// The maximum number of tool-calling turns before a model must respond. 0 disables tools.
    pub tool_turns: usize,
    /// A change of up to this many lines, or only of documentation, is trivial and is reviewed by `small-panel`.
    pub trivial_lines: usize,
    /// The built-in personas whose models review a trivial change.
    pub small_panel: Vec<String>,
    /// Files that no model reads. The default is lock files, minified files and source maps.
    pub skip: Globs,
}

impl Default for ModelsPolicy {
    fn default() -> Self {
        let generated: Vec<String> = DEFAULT_SKIP_PATTERNS.iter().map(|pattern| (*pattern).to_owned()).collect();
        Self {
            standard: ModelNames::default(),
            fast: ModelNames::default(),
            deep: ModelNames::default(),
            fallback: None,
            budget_dollars: Dollars(5.0),
            budget_tokens: 2_000_000,
            prices: BTreeMap::new(),
            concurrency: const { NonZeroUsize::new(12).unwrap() },
            chunk_tokens: const { NonZeroUsize::new(32_000).unwrap() },
            max_output_tokens: None,
            tool_turns: 4,
            trivial_lines: 10,
            small_panel: vec!["security".into(), "logic".into()],
            skip: generated.try_into().expect("the patterns are valid"),
        }
    }
}

impl ModelsPolicy {
    /// Returns the models of `tier`, or the standard models if it has none.
    pub fn get_models_for(&self, tier: Tier) -> &[String] {
        let tier_models = match tier {
            Tier::Fast => &self.fast,
            Tier::Standard => &self.standard,
            Tier::Deep => &self.deep,
        };
        if tier_models.as_slice().is_empty() { self.standard.as_slice() } else { tier_models.as_slice() }
    }
}

/// One model, or a list of them.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a model such as \"anthropic/claude-sonnet-5-6\", or a list of them")]
#[schemars(inline)]
pub enum ModelNames {
    Single(String),
    List(Vec<String>),
}

impl Default for ModelNames {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl ModelNames {
    fn as_slice(&self) -> &[String] {
        match self {
            Self::Single(name) => std::slice::from_ref(name),
            Self::List(names) => names,
        }
    }
}

/// Prices in US dollars per million tokens.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Price {
    /// The price of input tokens.
    pub input: Dollars,
    /// The price of input tokens read from the provider's cache. If unset, it equals `input`.
    pub cached: Option<Dollars>,
    /// The price of output tokens, including reasoning.
    pub output: Dollars,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline)]
pub struct Dollars(pub f64);

impl TryFrom<f64> for Dollars {
    type Error = &'static str;

    fn try_from(amount: f64) -> Result<Self, Self::Error> {
        (amount.is_finite() && amount >= 0.0).then_some(Self(amount)).ok_or("expected an amount of 0 or more")
    }
}
