//! The review that dynamic verification produces, and the evidence for its findings.

use crate::engines::task::{AuditContext, Review};
use crate::error::FileError;
use crate::record::{Evidence, Fact};
use crate::verdict::Finding;
use crate::{store, text};

pub const REGRESSION_RULE: &str = "test-regression";
pub const NEW_TEST_FAILS_RULE: &str = "new-test-fails";
pub const WEAKENED_TEST_RULE: &str = "weakened-test";
pub const SURVIVING_MUTANT_RULE: &str = "surviving-mutant";
pub const RULE_IDS: [&str; 4] = [REGRESSION_RULE, NEW_TEST_FAILS_RULE, WEAKENED_TEST_RULE, SURVIVING_MUTANT_RULE];

/// The file in the records directory that holds `DynamicReport::evidence`.
const EVIDENCE_FILE: &str = "test-output.json";

/// A review under construction, with the test output that supports each finding.
#[derive(Default)]
pub struct DynamicReport {
    pub review: Review,
    evidence: Vec<Evidence>,
}

impl DynamicReport {
    /// Adds an informational message, which does not affect the verdict.
    pub fn add_notice(&mut self, notice: String) {
        self.review.coverage.notices.push(notice);
    }

    /// Adds a reason to elevate the change to human review.
    pub fn add_concern(&mut self, concern: String) {
        self.review.coverage.concerns.push(concern);
    }

    /// Adds `finding`, with the masked `output` of `command` as its evidence.
    pub fn add_reproduced_finding(&mut self, finding: Finding, command: &str, output: String) {
        let fact = Fact::Reproduced { command: text::mask_secrets(command).into_owned(), output };
        self.evidence.push(Evidence { finding: finding.compute_key(), fact });
        self.review.findings.push(finding);
    }

    pub fn save_evidence(&self, context: &AuditContext) -> Result<(), FileError> {
        let json = serde_json::to_string(&self.evidence).expect("evidence is plain data");
        store::write_atomically(&context.records_directory.join(EVIDENCE_FILE), json)
    }
}

/// Loads the evidence that the last test run saved, and deletes its file so that it is used only once.
pub fn take_evidence(context: &AuditContext) -> Vec<Evidence> {
    let path = context.records_directory.join(EVIDENCE_FILE);
    let evidence = text::read_file_with_default_limit(&path).ok().and_then(|json| serde_json::from_str(&json).ok());
    let _ = std::fs::remove_file(path);
    evidence.unwrap_or_default()
}
