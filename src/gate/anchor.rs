//! Finds the position of an inline comment. One anchor outside the forge's own diff makes GitHub reject a whole review.

use std::collections::HashMap;

use crate::forge::{Anchor, ChangedFile};
use crate::record::Issue;
use crate::verdict::{LineRange, Side};

/// The diff as the forge shows it.
pub struct Diff(HashMap<String, ChangedFile>);

/// One line of a hunk, with its number on each side that has it.
#[derive(Clone, Copy)]
struct Row {
    hunk: usize,
    old: Option<u32>,
    new: Option<u32>,
}

impl Diff {
    pub fn new(files: Vec<ChangedFile>) -> Self {
        let by_old_name = files.iter().filter_map(|file| Some((file.old_path.clone()?, file.clone())));
        Self(by_old_name.chain(files.iter().map(|file| (file.path.clone(), file.clone()))).collect())
    }

    /// Returns the first run of the issue's lines that lies within one hunk.
    pub fn find_anchor(&self, issue: &Issue) -> Option<Anchor> {
        let file = self.0.get(issue.file_path.as_ref()?)?;
        let issue_lines = issue.get_lines()?;
        let get_line_number = |row: Row| match issue.diff_side {
            Side::Head => Some((row.new?, row)),
            // Lines that are unchanged belong to the head side.
            Side::Base => Some((row.old.filter(|_| row.new.is_none())?, row)),
        };
        let rows = parse_rows(file.patch.as_ref()?).into_iter().filter_map(get_line_number);
        let visible_rows: Vec<_> = rows.filter(|(line, _)| issue_lines.overlaps(LineRange::from_line(*line))).collect();
        let run = visible_rows.chunk_by(|a, b| a.1.hunk == b.1.hunk && a.0 + 1 == b.0).next()?;
        let (&(start, _), &(end, last)) = (run.first()?, run.last()?);
        Some(Anchor {
            path: file.path.clone(),
            old_path: file.old_path.as_ref().unwrap_or(&file.path).clone(),
            side: issue.diff_side,
            lines: LineRange::new(start, end),
            opposite_line: last.new.and(last.old),
        })
    }
}

fn parse_rows(patch: &str) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut hunk = 0;
    let mut next_lines = None;
    for line in patch.lines() {
        if let Some(header) = line.strip_prefix("@@ -") {
            let parse_start = |range: &str| range.split([',', ' ']).next()?.parse::<u32>().ok();
            hunk += 1;
            next_lines = header.split_once(" +").and_then(|(old, new)| parse_start(old).zip(parse_start(new)));
        } else if let Some((old, new)) = next_lines.as_mut().filter(|_| !line.starts_with('\\')) {
            let post_increment = |counter: &mut u32| std::mem::replace(counter, counter.saturating_add(1));
            let old = (!line.starts_with('+')).then(|| post_increment(old));
            let new = (!line.starts_with('-')).then(|| post_increment(new));
            rows.push(Row { hunk, old, new });
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_anchor_lines(path: &str, side: Side, start: u32, end: u32) -> Option<(u32, u32, Option<u32>)> {
        let patch = "@@ -1,3 +1,4 @@ f +9\n a\n-b\n+c\n+d\n e\n@@ -20 +21 @@\n--- x\n\\ No newline at end of file\n+y";
        let (old_path, patch) = (Some("old.py".into()), Some(patch.into()));
        let diff =
            Diff::new(vec![ChangedFile { path: "new.py".into(), old_path, added: false, deleted: false, patch }]);
        let (file_path, start_line, end_line) = (Some(path.into()), Some(start), Some(end));
        let anchor =
            diff.find_anchor(&Issue { file_path, start_line, end_line, diff_side: side, ..Issue::default() })?;
        assert_eq!((anchor.path.as_str(), anchor.old_path.as_str()), ("new.py", "old.py"));
        Some((anchor.lines.start, anchor.lines.end, anchor.opposite_line))
    }

    #[test]
    fn anchors_stay_within_one_hunk() {
        assert_eq!(find_anchor_lines("new.py", Side::Head, 2, 3), Some((2, 3, None)));
        assert_eq!(find_anchor_lines("new.py", Side::Head, 3, 21), Some((3, 4, Some(3))));
        assert_eq!(find_anchor_lines("new.py", Side::Head, 10, u32::MAX), Some((21, 21, None)));
        assert_eq!(find_anchor_lines("old.py", Side::Base, 1, 20), Some((2, 2, None)));
        assert_eq!(find_anchor_lines("old.py", Side::Base, 20, 20), Some((20, 20, None)));
        assert_eq!(find_anchor_lines("new.py", Side::Head, 5, 20), None);
        assert_eq!(find_anchor_lines("other.py", Side::Head, 2, 2), None);
    }
}
