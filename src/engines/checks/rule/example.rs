//! The `examples` key of a rule file.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Examples {
    /// Changes that the rule must report.
    pub fires: Vec<Example>,
    /// Similar changes that the rule must not report.
    pub silent: Vec<Example>,
    /// True if the rule fires only on a service's response. Examples run offline, so `fires` may then be empty.
    #[serde(rename = "needs-network")]
    pub needs_network: bool,
}

/// A small change. Each map holds file contents by path.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Example {
    /// A short description of the example.
    pub note: Option<String>,
    pub base: BTreeMap<String, String>,
    pub head: BTreeMap<String, String>,
    /// Files that are identical on both sides.
    pub unchanged: BTreeMap<String, String>,
    /// The content of `.tribunal/config.toml`.
    pub policy: Option<String>,
    /// The expected first line of each finding. If `None`, lines are not compared.
    pub lines: Option<Vec<u32>>,
}

impl Example {
    /// Returns the title and content of the policy and of each file, for display.
    pub fn list_files(&self) -> Vec<(String, &str)> {
        let head_suffix = if self.base.is_empty() { "" } else { ", after" };
        let sides = [(&self.unchanged, ", unchanged"), (&self.base, ", before"), (&self.head, head_suffix)];

        let mut titled_files = Vec::from_iter(self.policy.as_deref().map(|policy| ("policy".to_owned(), policy)));
        for (files, suffix) in sides {
            titled_files.extend(files.iter().map(|(path, content)| (format!("{path}{suffix}"), content.as_str())));
        }
        titled_files
    }
}
