//! Groups a change's findings into the issues that they describe.

use std::collections::{BTreeMap, BTreeSet};

use crate::consensus;
use crate::ledger::ChangeHistory;
use crate::record::{LedgerRow, Outcome};

pub struct ReviewedChange<'a> {
    pub history: &'a ChangeHistory,
    /// Every persona that reviewed the change, with or without findings.
    pub reviewers: BTreeSet<&'a str>,
    pub issues: Vec<Vec<&'a LedgerRow>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum IssueKey<'a> {
    IssueId(&'a str),
    GroupIndex(usize),
}

impl<'a> ReviewedChange<'a> {
    /// Keeps findings that share an issue id together, and groups the others as consensus would.
    pub fn new(history: &'a ChangeHistory) -> Self {
        let reviewers: BTreeSet<_> = history.rows.iter().map(|row| row.agent_persona.as_str()).collect();
        let groups = if reviewers.len() < 2 {
            history.list_findings().map(|row| vec![row]).collect()
        } else {
            group_by_similarity(history)
        };

        let mut reviewers_by_issue_id: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for row in history.list_findings() {
            if let Some(issue_id) = &row.issue_id {
                reviewers_by_issue_id.entry(issue_id).or_default().insert(&row.agent_persona);
            }
        }
        // An id that only one reviewer has may come from a separate review, where it implies no grouping.
        let get_shared_id =
            |row: &'a LedgerRow| row.issue_id.as_deref().filter(|id| reviewers_by_issue_id[id].len() > 1);

        let mut issues: BTreeMap<IssueKey<'_>, Vec<&LedgerRow>> = BTreeMap::new();
        for (group_index, group) in groups.iter().enumerate() {
            let group_id = group.iter().find_map(|row| get_shared_id(row));
            for row in group {
                let key = get_shared_id(row).or(group_id).map_or(IssueKey::GroupIndex(group_index), IssueKey::IssueId);
                issues.entry(key).or_default().push(row);
            }
        }
        Self { history, reviewers, issues: issues.into_values().collect() }
    }

    pub fn list_findings(&self) -> impl Iterator<Item = &'a LedgerRow> + use<'a> {
        self.history.list_findings()
    }
}

fn group_by_similarity(history: &ChangeHistory) -> Vec<Vec<&LedgerRow>> {
    let (input, rows_by_file) = history.to_consensus_input();
    let get_row = |(file_index, index_in_file): (usize, usize)| rows_by_file[file_index][index_in_file];
    consensus::group_findings(&input).into_iter().map(|group| group.into_iter().map(get_row).collect()).collect()
}

/// Returns whether any finding of `issue` was fixed.
pub fn is_accepted(issue: &[&LedgerRow]) -> bool {
    issue.iter().any(|row| row.get_outcome() == Outcome::Fixed)
}
