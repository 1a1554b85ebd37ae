//! The interface that every check implements.

use super::{CheckOutput, Rule};
use crate::engines::task::ReviewTask;

/// Code that produces the diagnostics of some rules. The registry lists every implementation.
pub trait Check: Sync {
    /// Returns the value of `analysis` that selects this check, or `None` if it implements a rule kind.
    fn get_analysis_name(&self) -> Option<&'static str> {
        None
    }

    /// Returns true if this check produces the diagnostics of `rule`.
    fn implements_rule(&self, rule: &Rule) -> bool;

    /// Runs `rules` on `task`, and appends to `output`, which holds the results of the checks that ran earlier.
    ///
    /// `rules` is not empty, and [`Self::implements_rule`] is true for each of them.
    fn run_rules(&self, rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput);
}

/// Adapts a function to a [`Check`] that rules select with `analysis: NAME`.
///
/// The function reports for all its rules at once. The runner drops the diagnostics of disabled rules.
pub struct Analysis {
    name: &'static str,
    analyze: fn(&ReviewTask) -> CheckOutput,
}

impl Analysis {
    pub const fn new(name: &'static str, analyze: fn(&ReviewTask) -> CheckOutput) -> Self {
        Self { name, analyze }
    }
}

impl Check for Analysis {
    fn get_analysis_name(&self) -> Option<&'static str> {
        Some(self.name)
    }

    fn implements_rule(&self, rule: &Rule) -> bool {
        rule.analysis.as_deref() == Some(self.name)
    }

    fn run_rules(&self, _rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput) {
        output.append((self.analyze)(task));
    }
}
