//! Matches new issues with findings from previous review runs.

use super::line_mapper::LineMapper;
use super::replay::{Replay, Tag};
use super::tracked::{Origin, TrackedFinding};
use crate::forge::Error;
use crate::record::{Issue, Thresholds};

/// Returns, for each of `issues`, the `candidates` that report the same defect in the same code with at least the
/// same severity.
pub async fn find_precedents<'a>(
    mapper: &mut LineMapper<'_>,
    issues: &[Issue],
    candidates: impl Iterator<Item = &'a TrackedFinding>,
) -> Result<Vec<Vec<&'a TrackedFinding>>, Error> {
    let candidates: Vec<&TrackedFinding> = candidates.collect();
    let find_by_id = |issue: &Issue| candidates.iter().copied().filter(|finding| finding.has_id(&issue.id)).collect();
    let mut precedents: Vec<Vec<&TrackedFinding>> = issues.iter().map(find_by_id).collect();
    let mut replay = Replay::default();
    for (index, finding) in candidates.iter().enumerate() {
        if issues.iter().any(|issue| issue.file_path == finding.latest().path)
            && let Some(located) = mapper.map_if_lines_unchanged(finding.latest()).await?
        {
            replay.add_finding(Tag::Finding(index), &finding.key, None, 0.5, located.to_finding());
        }
    }
    if !replay.is_empty() {
        replay.add_issues(issues);
        for (tags, _) in replay.run_consensus(&Thresholds::default(), None) {
            let (issue_indices, finding_indices) = Tag::partition(&tags);
            for issue_index in issue_indices {
                precedents[issue_index].extend(finding_indices.iter().map(|&index| candidates[index]));
            }
        }
    }
    for (issue, matches) in issues.iter().zip(&mut precedents) {
        matches.retain(|finding| finding.origin == Origin::Other || finding.first.finding.severity >= issue.severity);
    }
    Ok(precedents)
}
