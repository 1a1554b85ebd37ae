//! Groups the repeats of one root cause for display. The ruling itself keeps every issue.

use rustc_hash::FxHashMap;

use super::messages;
use crate::record::{Disposition, Issue};
use crate::verdict::Severity;

/// Fewer repeats than this are displayed separately, each with its own source lines.
const MIN_GROUP_SIZE: usize = 3;

/// One entry of a report: a single issue, or all repeats of one root cause. `issues` is never empty.
pub struct IssueGroup<'a> {
    pub issues: Vec<&'a Issue>,
}

impl<'a> IssueGroup<'a> {
    /// Returns the issue that the entry displays in full.
    pub fn get_first_issue(&self) -> &'a Issue {
        self.issues[0]
    }

    pub fn has_repeats(&self) -> bool {
        self.issues.len() > 1
    }

    /// Returns the description of `issue` if it differs from the first issue's.
    pub fn get_distinct_description(&self, issue: &'a Issue) -> Option<&'a str> {
        (issue.description != self.get_first_issue().description).then_some(&issue.description)
    }
}

/// The fields that an entry displays once, and that must therefore be equal in all of its issues.
#[derive(PartialEq, Eq, Hash)]
struct RootCauseKey<'a> {
    rule_id: &'a str,
    suggested_fix: &'a str,
    replacement_code: Option<&'a str>,
    disposition: Disposition,
    severity: Severity,
    /// Includes the waiver.
    evidence: Vec<String>,
    test_output: Option<String>,
}

impl<'a> RootCauseKey<'a> {
    /// Returns `None` if `issue` has no rule id or no fix, because nothing then shows a common cause.
    /// Also returns `None` if its trace enters another file, because an entry displays only one trace.
    fn from_issue(issue: &'a Issue) -> Option<Self> {
        if issue.is_trace && issue.related_locations.iter().any(|hop| Some(&hop.file_path) != issue.file_path.as_ref())
        {
            return None;
        }

        Some(Self {
            rule_id: Some(issue.rule_id.trim()).filter(|id| !id.is_empty())?,
            suggested_fix: messages::get_suggested_fix(issue)?,
            replacement_code: issue.replacement_code.as_deref(),
            disposition: issue.disposition,
            severity: issue.severity,
            evidence: messages::describe_evidence(issue),
            test_output: messages::format_test_output(issue),
        })
    }
}

/// Groups `issues` by root cause. Groups are ordered by the position of their first issue.
pub fn group_issues<'a>(issues: impl Iterator<Item = &'a Issue>) -> Vec<IssueGroup<'a>> {
    let issues: Vec<&Issue> = issues.collect();
    let mut indexes_by_cause: FxHashMap<RootCauseKey<'_>, Vec<usize>> = FxHashMap::default();
    for (index, issue) in issues.iter().enumerate() {
        if let Some(key) = RootCauseKey::from_issue(issue) {
            indexes_by_cause.entry(key).or_default().push(index);
        }
    }

    let mut groups: Vec<IssueGroup<'_>> = issues.iter().map(|issue| IssueGroup { issues: vec![issue] }).collect();
    for indexes in indexes_by_cause.into_values().filter(|indexes| indexes.len() >= MIN_GROUP_SIZE) {
        for &index in &indexes[1..] {
            groups[index].issues.clear();
            groups[indexes[0]].issues.push(issues[index]);
        }
    }
    groups.retain(|group| !group.issues.is_empty());
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Fact, Waiver};

    fn create_issue() -> Issue {
        Issue {
            rule_id: "openapi-break".into(),
            suggested_fix: Some("Keep the old field.".into()),
            disposition: Disposition::Note,
            severity: Severity::Major,
            ..Issue::default()
        }
    }

    fn list_group_sizes(issues: &[Issue]) -> Vec<usize> {
        group_issues(issues.iter()).iter().map(|group| group.issues.len()).collect()
    }

    #[test]
    fn groups_three_or_more_repeats() {
        assert_eq!(list_group_sizes(&vec![create_issue(); 2]), [1, 1]);
        assert_eq!(list_group_sizes(&vec![create_issue(); 88]), [88]);
    }

    #[test]
    fn keeps_issue_separate_when_a_displayed_field_differs() {
        let distinct_issues = [
            Issue { rule_id: "protobuf-break".into(), ..create_issue() },
            Issue { suggested_fix: Some("Add a default.".into()), ..create_issue() },
            Issue { replacement_code: Some("required: false".into()), ..create_issue() },
            Issue { disposition: Disposition::Block, ..create_issue() },
            Issue { severity: Severity::Critical, ..create_issue() },
            Issue { evidence: vec![Fact::Untouched], ..create_issue() },
            Issue { waiver: Some(Waiver { by: "maintainer".into(), reason: "Unused".into() }), ..create_issue() },
        ];
        for distinct_issue in distinct_issues {
            assert_eq!(list_group_sizes(&[create_issue(), distinct_issue, create_issue(), create_issue()]), [3, 1]);
        }
    }

    #[test]
    fn does_not_group_issues_without_rule_id_or_fix() {
        assert_eq!(list_group_sizes(&vec![Issue { suggested_fix: None, ..create_issue() }; 3]), [1, 1, 1]);
        assert_eq!(list_group_sizes(&vec![Issue { rule_id: String::new(), ..create_issue() }; 3]), [1, 1, 1]);
    }
}
