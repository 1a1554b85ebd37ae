//! The results of Tribunal's own checks on a finding.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::verdict::{LineRange, Side};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// The key of the finding that `fact` applies to.
    pub finding: String,
    pub fact: Fact,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Fact {
    /// The masked `code` at the finding's location. If `quoted` is true, the finding's quote was found there,
    /// and `lines` replaces the range that the finding gave.
    Located { file_path: String, lines: LineRange, side: Side, code: String, quoted: bool },
    /// The quoted code is in neither base nor head.
    QuoteMissing,
    /// The finding is about code that the change did not touch.
    Untouched,
    /// The verifying model `by` tried to refute the finding and could not.
    Upheld { by: String, reason: String },
    /// A model refuted the finding. `quote` is its proof, from the source at `location`. It is empty only for a
    /// finding whose own quote is missing.
    Refuted {
        by: String,
        reason: String,
        quote: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        location: Option<String>,
    },
    /// The verifying model `by` found that the finding with the key `of` describes the same defect.
    Duplicate { by: String, of: String },
    /// A test fails on head for the stated reason, and passes on base or with the fix.
    Reproduced { command: String, output: String },
    /// The test meant to show the defect passes on head.
    NotReproduced { command: String },
    /// The test fails for the stated reason on both sides.
    #[serde(rename = "older-than-change")]
    Preexisting { command: String },
    /// The replacement code applies and parses. With `tests_pass`, the tests ran with it too.
    FixApplies { tests_pass: bool },
    /// A proposed test runs on head.
    TestRuns { file_path: String, content: String, command: String, passes: bool },
    /// A verification step ran and gave no result.
    Inconclusive { reason: String },
}
