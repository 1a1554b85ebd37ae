//! The ledger's entries for one change, and their conversion back to consensus input.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::consensus::LabeledChange;
use crate::record::{ChangeEvent, ConsensusInput, LedgerRow, VerdictFile};
use crate::verdict::{DEFAULT_CONFIDENCE, Decision, Finding, Verdict};

/// The rows and events of one change, in insertion order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ChangeHistory {
    pub change: String,
    pub rows: Vec<LedgerRow>,
    pub events: Vec<ChangeEvent>,
}

impl ChangeHistory {
    /// Returns the earliest timestamp in `rows` and `events`.
    pub fn find_first_timestamp(&self) -> Option<Timestamp> {
        let row_timestamps = self.rows.iter().filter_map(|row| row.timestamp);
        row_timestamps.chain(self.events.iter().filter_map(ChangeEvent::get_timestamp)).min()
    }

    pub fn find_author(&self) -> Option<&str> {
        self.rows.iter().find_map(|row| row.author.as_deref())
    }

    /// Yields the rows that have a finding.
    pub fn list_findings(&self) -> impl Iterator<Item = &LedgerRow> {
        self.rows.iter().filter(|row| row.finding.is_some())
    }

    /// Returns the number of findings whose row id or issue id is `id`.
    pub fn count_findings_with_id(&self, id: &str) -> usize {
        self.list_findings().filter(|row| row.id.as_deref() == Some(id) || row.issue_id.as_deref() == Some(id)).count()
    }

    /// Returns one verdict file for each reviewer, and the rows of each file's findings in the same order.
    pub(super) fn to_consensus_input(&self) -> (ConsensusInput, Vec<Vec<&LedgerRow>>) {
        let mut rows_by_reviewer: BTreeMap<_, Vec<&LedgerRow>> = BTreeMap::new();
        for row in &self.rows {
            rows_by_reviewer.entry((&row.agent_persona, &row.engine)).or_default().push(row);
        }

        let mut input = ConsensusInput::default();
        let mut rows_by_file = Vec::new();
        for ((persona, engine), mut rows) in rows_by_reviewer {
            let confidence = rows.iter().find_map(|row| row.confidence_score).unwrap_or(DEFAULT_CONFIDENCE);
            rows.retain(|row| row.finding.is_some());
            let findings = rows.iter().copied().filter_map(restore_finding).collect();
            let verdict =
                Verdict { engine: engine.clone(), ..Verdict::new(persona, Decision::Approve, confidence, findings) };
            input.verdict_files.push(VerdictFile { source: String::new(), verdict });
            rows_by_file.push(rows);
        }
        (input, rows_by_file)
    }

    /// Returns the training data for [`crate::consensus::learn_calibration`].
    pub fn to_labeled_change(&self) -> LabeledChange {
        let (input, rows_by_file) = self.to_consensus_input();
        let outcomes = rows_by_file.iter().map(|rows| rows.iter().map(|row| row.get_outcome()).collect()).collect();
        LabeledChange { input, outcomes }
    }
}

/// Returns the finding in `row`, with its confidence defaulting to that of the verdict.
fn restore_finding(row: &LedgerRow) -> Option<Finding> {
    let finding = row.finding.clone()?;
    Some(Finding { confidence: finding.confidence.or(row.confidence_score), ..finding })
}
