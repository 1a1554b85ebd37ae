//! Maps an issue from one audited head to the next.

use std::sync::Arc;

use crate::change::{FileChange, TreeEntry};
use crate::discussion::line_mapper::{LineMapper, find_context, shift_if_context_unchanged};
use crate::forge::Error;
use crate::forge::source::PullSource;
use crate::record::Issue;
use crate::verdict::{LineRange, Side};

/// The number of identical lines that are tried as the new position of a moved line.
const MAX_MOVE_CANDIDATES: usize = 20;

/// Returns `issue`, which was reported on `old_head`, at its current lines, or `None` if related code changed.
pub async fn map_issue(
    source: PullSource<'_>,
    mapper: &mut LineMapper<'_>,
    old_head: &str,
    issue: &Issue,
) -> Result<Option<Issue>, Error> {
    let Some(path) = &issue.file_path else { return Ok(None) };
    for related in &issue.related_locations {
        let file = mapper.diff_path(old_head, &related.file_path).await?;
        if file.before.is_some() && shift_if_context_unchanged(&file, LineRange::from_line(related.line)).is_none() {
            return Ok(None);
        }
    }
    let file = mapper.diff_path(old_head, path).await?;
    let Some(lines) = issue.get_lines().filter(|_| issue.diff_side.is_head()) else {
        // The issue is on removed lines or on a whole file. A file that neither head has is still deleted.
        let existed = file.before.is_some() || !issue.diff_side.is_head();
        return Ok((existed && file.before == file.after).then(|| issue.clone()));
    };
    let relocate = |path: &str, lines: LineRange| Issue {
        file_path: Some(path.to_owned()),
        start_line: Some(lines.start),
        end_line: Some(lines.end),
        ..issue.clone()
    };
    Ok(match (file.get_text(Side::Base), file.get_text(Side::Head), issue.code.as_deref().map(str::trim)) {
        // The forge no longer has `old_head`, so search for the issue's code.
        (None, Some(new_text), Some(code)) => new_text.find(code).map(|offset| {
            let start = new_text[..offset].matches('\n').count() as u32 + 1;
            relocate(path, LineRange::new(start, start + (lines.end - lines.start)))
        }),
        // The code is no longer in this file, and may have moved to another.
        (Some(old_text), new_text, Some(code)) if !new_text.is_some_and(|text| text.contains(code)) => {
            let reformatted = shift_if_context_unchanged(&file, lines).map(|lines| relocate(path, lines));
            let Ok((change, _)) = source.load_change().await else {
                // Without the change, a deletion cannot be distinguished from a rename.
                return Ok(new_text.is_none().then(|| issue.clone()).or(reformatted));
            };
            let find_in_file = |candidate: &Arc<FileChange>| {
                candidate.get_text(Side::Head).filter(|text| text.contains(code))?;
                let before = Some(TreeEntry::from_bytes(old_text.as_bytes()));
                let moved = FileChange::new(candidate.path.clone(), None, before, candidate.after.clone());
                Some(relocate(&candidate.path, track_lines(&moved, lines)?))
            };
            reformatted.or_else(|| change.files.iter().find_map(find_in_file))
        }
        _ => track_lines(&file, lines).map(|lines| relocate(path, lines)),
    })
}

/// Like [`shift_if_context_unchanged`], but also tracks a function that moved unchanged within `file`.
fn track_lines(file: &FileChange, lines: LineRange) -> Option<LineRange> {
    shift_if_context_unchanged(file, lines).or_else(|| {
        let old_text = file.get_text(Side::Base)?;
        let new_text = file.get_text(Side::Head)?;
        let first_line = old_text.lines().nth((lines.start as usize).checked_sub(1)?)?;
        let old_context = list_context_lines(&file.path, old_text, lines);
        let matches = (1..).zip(new_text.lines()).filter(|(_, line)| *line == first_line).take(MAX_MOVE_CANDIDATES);
        let mut candidates =
            matches.map(|(start, _)| LineRange::new(start, start.saturating_add(lines.end - lines.start)));
        candidates.find(|candidate| list_context_lines(&file.path, new_text, *candidate) == old_context)
    })
}

fn list_context_lines<'a>(path: &str, text: &'a str, lines: LineRange) -> Vec<&'a str> {
    let context = find_context(path, text, lines);
    let in_context = (1..).zip(text.lines()).filter(|(number, _)| (context.start..=context.end).contains(number));
    in_context.map(|(_, line)| line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: &str =
        "import os\n\ndef pay(order):\n    total = order.sum\n    charge(total)\n\ndef other():\n    pass\n";

    fn map_line_after_edit(from: &str, to: &str) -> Option<u32> {
        let [before, after] =
            [BEFORE, &BEFORE.replace(from, to)].map(|text| Some(TreeEntry::from_bytes(text.as_bytes())));
        track_lines(&FileChange::new("pay.py".into(), None, before, after), LineRange::from_line(5))
            .map(|lines| lines.start)
    }

    #[test]
    fn an_issue_follows_its_line_through_unrelated_edits() {
        assert_eq!(map_line_after_edit("import os\n", "import os\nimport re\n"), Some(6));
        assert_eq!(map_line_after_edit("    pass", "    return 1"), Some(5));
        assert_eq!(map_line_after_edit("order.sum\n", "order.sum  \n\n"), Some(6));
        let pay = &BEFORE[BEFORE.find("def pay").unwrap()..BEFORE.find("def other").unwrap()];
        let below_a_longer_one = BEFORE.replace(pay, "") + &"    x = 1\n".repeat(9) + pay;
        assert_eq!(map_line_after_edit(BEFORE, &below_a_longer_one), Some(16));
    }

    #[test]
    fn an_edit_in_its_function_ends_it() {
        assert_eq!(map_line_after_edit("order.sum", "max(order.sum, 0)"), None);
        assert_eq!(map_line_after_edit("    charge", "    check(total)\n    charge"), None);
        assert_eq!(map_line_after_edit("charge(total)\n", "charge(total)\n    order.close()\n"), None);
    }
}
