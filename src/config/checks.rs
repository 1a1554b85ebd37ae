//! The `[checks]` table of the policy.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::verdict::Severity;

/// Settings for the built-in checks.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Checks")]
pub struct ChecksPolicy {
    /// Rules that do not run. `tribunal rules list` shows the ids.
    pub disable: Vec<String>,
    /// Severity overrides by rule id, as in `call-in-loop = "MINOR"`.
    pub severity: BTreeMap<String, Severity>,
}
