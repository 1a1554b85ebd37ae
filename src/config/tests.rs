//! The `[tests]` table of the policy.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Globs;

/// How the project's tests are run.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Tests")]
pub struct TestsPolicy {
    /// The shell command that runs the tests from the repository's root. It runs under `--full`.
    pub command: Option<String>,
    /// The timeout of one run of the command.
    pub timeout_seconds: NonZeroU32,
    /// The memory limit for all processes of one run, in MiB.
    pub memory_mib: NonZeroU32,
    /// The maximum number of concurrent processes and threads in one run.
    pub processes: NonZeroU32,
    /// Environment variables to set for the tests. None is inherited.
    pub env: BTreeMap<String, String>,
    /// Untracked files and directories of the checkout that the tests need, such as generated code. They are
    /// read-only. Virtual environments, `node_modules` and `vendor` need no entry.
    pub untracked: Globs,
    /// The time budget for mutation testing of the changed lines under `--full`. If unset, it is skipped.
    pub mutant_seconds: Option<NonZeroU32>,
}

impl Default for TestsPolicy {
    fn default() -> Self {
        Self {
            command: None,
            timeout_seconds: const { NonZeroU32::new(300).unwrap() },
            memory_mib: const { NonZeroU32::new(4096).unwrap() },
            processes: const { NonZeroU32::new(2048).unwrap() },
            env: BTreeMap::new(),
            untracked: Globs::default(),
            mutant_seconds: None,
        }
    }
}
