//! The output of a check. The rule file supplies the other fields of a finding.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use crate::engines::task::ReviewTask;
use crate::verdict::{Coverage, LineRange, RelatedLocation, Side};

/// A violation of one rule at one location.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostic {
    /// The id of the rule that supplies the severity, confidence, CWE and fix.
    pub rule_id: String,
    pub path: String,
    pub lines: LineRange,
    pub side: Side,
    /// One sentence that describes the defect and names the code.
    pub message: String,
    /// The enclosing symbol, which is part of the issue id. When `None`, the runner looks it up.
    pub symbol: Option<String>,
    pub related: Vec<RelatedLocation>,
    /// True if `related` is a data flow trace, ordered from source to sink. The sink need not be at `lines`.
    pub is_trace: bool,
    /// True if the flow is certain but the analysis cannot evaluate one step. The finding then elevates and never
    /// blocks, regardless of the rule's severity. `is_uncertain` takes precedence.
    pub needs_human_review: bool,
    /// True if the analysis relied on a heuristic. The finding is then a note, regardless of the rule's severity.
    pub is_uncertain: bool,
    /// Set if repeated occurrences should be reported as one finding.
    pub root_cause: Option<RootCause>,
}

/// The key by which diagnostics of one rule are merged.
#[derive(Debug, Clone, PartialEq)]
pub struct RootCause {
    /// A code for the kind of change, such as `operation-removed`. It is never displayed.
    pub kind: &'static str,
    /// The named definition that contains the change, such as a shared schema.
    pub definition: Option<String>,
}

impl Diagnostic {
    pub fn new(rule_id: &str, path: &str, side: Side, lines: LineRange, message: String) -> Self {
        Self {
            rule_id: rule_id.into(),
            path: path.into(),
            lines,
            side,
            message,
            symbol: None,
            related: Vec::new(),
            is_trace: false,
            needs_human_review: false,
            is_uncertain: false,
            root_cause: None,
        }
    }

    /// Orders diagnostics by path, side, lines and rule id.
    pub fn compare_by_location(&self, other: &Self) -> Ordering {
        (&self.path, self.side, self.lines, &self.rule_id).cmp(&(&other.path, other.side, other.lines, &other.rule_id))
    }
}

/// The result of running checks on a review task.
#[derive(Debug, Clone, Default)]
pub struct CheckOutput {
    pub diagnostics: Vec<Diagnostic>,
    /// Skipped files, concerns and notices. The runner sets `reviewed`.
    pub coverage: Coverage,
}

impl CheckOutput {
    pub fn from_diagnostics(diagnostics: Vec<Diagnostic>) -> Self {
        let mut output = Self::default();
        output.diagnostics.extend(diagnostics);
        output
    }

    /// Moves the diagnostics and coverage of `other` into `self`.
    pub fn append(&mut self, other: Self) {
        self.diagnostics.extend(other.diagnostics);
        self.coverage.unreviewed.extend(other.coverage.unreviewed);
        self.coverage.concerns.extend(other.coverage.concerns);
        self.coverage.notices.extend(other.coverage.notices);
        self.coverage.failed |= other.coverage.failed;
    }
}

/// Returns the `diagnostics` that are in `task.files`, for checks that analyze the whole change.
pub fn filter_by_task_files(task: &ReviewTask, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let task_paths: FxHashSet<&str> = task.files.iter().map(|file| file.path.as_str()).collect();
    diagnostics.into_iter().filter(|diagnostic| task_paths.contains(diagnostic.path.as_str())).collect()
}
