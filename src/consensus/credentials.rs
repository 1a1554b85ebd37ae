//! Masks the source lines on which a scanner reports a credential, whose format `text::mask` may not recognize.

use rustc_hash::FxHashMap;

use super::index::FindingIndex;
use crate::record::{Fact, Issue};
use crate::text::{self, MASK};
use crate::verdict::{LineRange, Side};

/// Masks those lines in every issue that shows them, including the issues of other reviewers.
pub fn mask_credential_lines(index: &FindingIndex<'_>, issues: &mut [Issue]) {
    let mut ranges_by_file: FxHashMap<(String, Side), Vec<LineRange>> = FxHashMap::default();
    let scanner_findings = index.findings.iter().filter(|finding| index.get_reviewer(finding).is_external_scanner());
    for finding in scanner_findings.filter(|finding| finding.is_about_credential()) {
        if let Some((path, lines)) = finding.path.zip(finding.lines) {
            ranges_by_file.entry((text::mask_secrets(path).into_owned(), finding.side)).or_default().push(lines);
        }
    }
    if ranges_by_file.is_empty() {
        return;
    }

    for issue in issues {
        let file_key = (issue.file_path.clone().unwrap_or_default(), issue.diff_side);
        let Some((ranges, issue_lines)) = ranges_by_file.get(&file_key).zip(issue.get_lines()) else { continue };
        if !ranges.iter().any(|range| range.overlaps(issue_lines)) {
            continue;
        }
        issue.replacement_code = None;
        let located_excerpts = issue.evidence.iter_mut().filter_map(|fact| match fact {
            Fact::Located { code, .. } => Some(code),
            _ => None,
        });
        for excerpt in located_excerpts.chain(&mut issue.code) {
            *excerpt = mask_lines(excerpt, issue_lines.start, ranges);
        }
    }
}

fn mask_lines(excerpt: &str, start_line: u32, ranges: &[LineRange]) -> String {
    let is_masked = |line_number: u32| ranges.iter().any(|range| range.overlaps(LineRange::from_line(line_number)));
    let numbered_lines = excerpt.split('\n').zip(start_line..=u32::MAX);
    let lines: Vec<&str> = numbered_lines.map(|(line, number)| if is_masked(number) { MASK } else { line }).collect();
    lines.join("\n")
}
