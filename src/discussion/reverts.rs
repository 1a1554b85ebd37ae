//! Detects an issue whose suggestion would revert the fix of a previous finding.

use std::collections::HashSet;

use super::line_mapper::{LineMapper, expand_range};
use super::tracked::TrackedFinding;
use crate::change::{FileChange, Hunk};
use crate::forge::Error;
use crate::record::{Issue, Outcome};
use crate::verdict::{LineRange, Side};

const REMOVAL_WORDS: &[&str] = &["remove", "delete", "drop", "redundant", "unnecessary", "needless", "unreachable"];
const REVERT_WORDS: &[&str] = &["revert", "undo", "restore"];

/// Returns the fixed finding among `findings` whose fix `issue` would revert. An edit near a finding is its fix.
pub async fn find_reverted_fix<'a>(
    mapper: &mut LineMapper<'_>,
    findings: &'a [TrackedFinding],
    issue: &Issue,
) -> Result<Option<&'a TrackedFinding>, Error> {
    let Some(lines) = issue.get_lines().filter(|_| issue.diff_side.is_head()) else { return Ok(None) };
    let is_candidate = |finding: &&TrackedFinding| {
        finding.outcome() == Outcome::Fixed && finding.first.path == issue.file_path && !finding.has_id(&issue.id)
    };
    for fixed in findings.iter().filter(is_candidate) {
        let Some(context) = fixed.first.lines.map(expand_range) else { continue };
        let Some(file) = mapper.diff_file(&fixed.first).await? else { continue };
        let mut fixes = file.get_hunks().iter().filter(|hunk| context.overlaps(get_span(hunk, Side::Base)));
        if fixes.any(|fix| lines.overlaps(get_span(fix, Side::Head)) && reverts_hunk(&file, fix, issue, lines)) {
            return Ok(Some(fixed));
        }
    }
    Ok(None)
}

/// Returns the lines of `hunk` on `side`, or the two adjacent lines if it has none there.
fn get_span(hunk: &Hunk, side: Side) -> LineRange {
    let range = hunk.get_range(side);
    LineRange::new(range.start, range.end - 1)
}

fn reverts_hunk(file: &FileChange, fix: &Hunk, issue: &Issue, lines: LineRange) -> bool {
    let iter_lines = |side| file.get_text(side).map_or("", |text| &**text).lines();
    let get_code = |side| {
        strip_whitespace(iter_lines(side).skip(fix.get_range(side).start as usize - 1).take(fix.get_range(side).len()))
    };
    let removed = get_code(Side::Base);
    let added = get_code(Side::Head);
    if removed == added {
        return false;
    }
    let is_insertion = removed.is_empty();
    if let Some(code) = &issue.replacement_code {
        let proposed = strip_whitespace(code.lines());
        let old_lines: HashSet<&str> = iter_lines(Side::Base).map(str::trim).collect();
        let restores_old_code = match is_insertion {
            true => lines.start <= fix.added.start && code.lines().all(|line| old_lines.contains(line.trim())),
            false => proposed.contains(&removed),
        };
        return restores_old_code && (added.is_empty() || removed.contains(&added) || !proposed.contains(&added));
    }
    let suggestion = issue.suggested_fix.as_deref().unwrap_or(&issue.description);
    let lowercase = suggestion.to_lowercase();
    let contains_any = |words: &[&str]| lowercase.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word));
    let is_old_code = |code: String| code.len() >= 4 && removed.contains(&code) && !added.contains(&code);
    let is_within_fix = fix.added.start <= lines.start && lines.end < fix.added.end;
    contains_any(REVERT_WORDS)
        || is_insertion && is_within_fix && contains_any(REMOVAL_WORDS)
        || removed.len() >= 8 && !added.contains(&removed) && strip_whitespace(suggestion.lines()).contains(&removed)
        || suggestion.split('`').skip(1).step_by(2).map(|code| strip_whitespace(code.lines())).any(is_old_code)
}

fn strip_whitespace<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(str::split_whitespace).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::TreeEntry;

    const BEFORE: &str = "def share(total, n):\n    return total / n\n";
    const EDITED: &str = "def share(total, n):\n    return total // n\n";
    const GUARDED: &str = "def share(total, n):\n    check(n)\n    return total / n\n";

    fn is_reverted(after: &str, suggestion: &str, replacement: Option<&str>) -> bool {
        let [before, after] = [BEFORE, after].map(|text| Some(TreeEntry::from_bytes(text.as_bytes())));
        let file = FileChange::new("a.py".into(), None, before, after);
        let issue =
            Issue { description: suggestion.into(), replacement_code: replacement.map(Into::into), ..Issue::default() };
        reverts_hunk(&file, &file.get_hunks()[0], &issue, LineRange::from_line(2))
    }

    #[test]
    fn a_revert_is_detected_in_code_and_in_prose() {
        assert!(is_reverted(EDITED, "", Some("    return total / n")));
        assert!(is_reverted(EDITED, "This loses cents: use `total / n`", None));
        assert!(is_reverted(GUARDED, "", Some("")));
        assert!(is_reverted(GUARDED, "The check is redundant", None));
    }

    #[test]
    fn improving_on_a_fix_is_not_a_revert() {
        assert!(!is_reverted(EDITED, "", Some("    return total // max(n, 1)")));
        assert!(!is_reverted(EDITED, "`total` may be negative: remove the sign", None));
        assert!(!is_reverted(GUARDED, "", Some("    check(n, total)")));
        assert!(!is_reverted(GUARDED, "The check lets zero through", None));
    }
}
