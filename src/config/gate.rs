//! The `[gate]` table of the policy.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::verdict::Decision;

/// What the gate enforces on the forge.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Gate")]
pub struct GatePolicy {
    /// The enforcement level. `--mode` and `TRIBUNAL_MODE` override it.
    pub mode: GateMode,
    /// Whether an author with write access may pass the gate by putting `[skip-ai-gate]` in the title.
    pub allow_skip: bool,
    /// Whether authors with write access may override and waive on their own changes. A sole maintainer always may.
    pub allow_self_override: bool,
    /// Accounts that publish rulings, besides the one whose token is in use, such as `github-actions[bot]`.
    pub accounts: Vec<String>,
    /// The maximum number of inline comments for one ruling. The summary lists every issue.
    pub max_inline_comments: usize,
    /// Whether findings from `tribunal review` by users with write access are counted. They can only make a ruling
    /// stricter.
    pub count_personal_reviews: bool,
    /// Whether the status stays pending until every finding has a reply.
    pub require_replies: bool,
}

impl Default for GatePolicy {
    fn default() -> Self {
        Self {
            mode: GateMode::default(),
            allow_skip: false,
            allow_self_override: false,
            accounts: Vec::new(),
            max_inline_comments: 30,
            count_personal_reviews: false,
            require_replies: false,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Mode")]
pub enum GateMode {
    /// Comment only: no status, no label, exit 0.
    Observe,
    /// A block fails the status, and an elevation passes it.
    Advise,
    /// A block fails the status, and an elevation keeps it pending.
    #[default]
    Enforce,
}

impl GateMode {
    /// Returns the exit status of an audit that ends with `verdict` in this mode.
    pub fn get_exit_status(self, verdict: Decision) -> u8 {
        match (self, verdict) {
            (Self::Observe, _) | (Self::Advise, Decision::NeedsHumanElevation) => 0,
            _ => verdict.to_exit_status(),
        }
    }
}
