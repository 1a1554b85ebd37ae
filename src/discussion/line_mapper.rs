//! Maps the lines of a finding from the commit in which it was reported to a later head.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::review_markers::LocatedFinding;
use crate::change::FileChange;
use crate::forge::Error;
use crate::forge::source::PullSource;
use crate::syntax::{Language, ParsedFile};
use crate::verdict::{LineRange, Side};

/// The number of lines on each side of a finding that count as its context when no function encloses it.
const CONTEXT_LINES: u32 = 10;

/// Compares previous commits with one head, and caches each file.
pub struct LineMapper<'a> {
    source: PullSource<'a>,
    head: String,
    /// Keyed by commit and path.
    files: HashMap<(String, String), Arc<FileChange>>,
}

impl<'a> LineMapper<'a> {
    pub fn new(source: PullSource<'a>, head: &str) -> Self {
        Self { source, head: head.to_owned(), files: HashMap::new() }
    }

    /// Returns the change to `path` from `commit` to the head.
    pub async fn diff_path(&mut self, commit: &str, path: &str) -> Result<Arc<FileChange>, Error> {
        let key = (commit.to_owned(), path.to_owned());
        if !self.files.contains_key(&key) {
            let file = self.source.diff_file(commit, &self.head, path).await?;
            self.files.insert(key.clone(), Arc::new(file));
        }
        Ok(Arc::clone(&self.files[&key]))
    }

    /// Returns the change to the file of `finding`, or `None` if its original version is unavailable.
    pub async fn diff_file(&mut self, finding: &LocatedFinding) -> Result<Option<Arc<FileChange>>, Error> {
        let is_commit_id = finding.commit.len() >= 40 && finding.commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        let Some(path) = finding.path.as_ref().filter(|_| is_commit_id) else { return Ok(None) };
        Ok(Some(self.diff_path(&finding.commit, path).await?).filter(|file| file.before.is_some()))
    }

    /// Returns `finding` at its current lines, or `None` if those lines were edited.
    pub async fn map_if_lines_unchanged(&mut self, finding: &LocatedFinding) -> Result<Option<LocatedFinding>, Error> {
        self.map_with(finding, |file, lines| (!file.changes_lines(Side::Base, lines)).then(|| map_range(file, lines)))
            .await
    }

    /// Returns `finding` at its current lines, or `None` if the enclosing function was edited.
    pub async fn map_if_context_unchanged(
        &mut self,
        finding: &LocatedFinding,
    ) -> Result<Option<LocatedFinding>, Error> {
        self.map_with(finding, shift_if_context_unchanged).await
    }

    /// Returns the current lines of `finding`, regardless of edits.
    pub async fn map_lines(&mut self, finding: &LocatedFinding) -> Result<Option<LineRange>, Error> {
        let needs_mapping = finding.commit != self.head && finding.side.is_head();
        let file = if needs_mapping { self.diff_file(finding).await? } else { None };
        Ok(finding.lines.map(|lines| file.map_or(lines, |file| map_range(&file, lines))))
    }

    async fn map_with(
        &mut self,
        finding: &LocatedFinding,
        map: impl Fn(&FileChange, LineRange) -> Option<LineRange>,
    ) -> Result<Option<LocatedFinding>, Error> {
        if finding.commit == self.head {
            return Ok(Some(finding.clone()));
        }
        let Some(file) = self.diff_file(finding).await?.filter(|file| file.after.is_some()) else { return Ok(None) };
        let lines = match finding.lines.filter(|lines| finding.side.is_head() && lines.start > 0) {
            Some(lines) => map(&file, lines).map(Some),
            None => file.get_hunks().is_empty().then_some(finding.lines),
        };
        Ok(lines.map(|lines| LocatedFinding { lines, commit: self.head.clone(), ..finding.clone() }))
    }
}

/// Maps `lines` through `file`. An edited line maps to the first line of its replacement.
fn map_range(file: &FileChange, lines: LineRange) -> LineRange {
    let map_line = |line: u32| match file.get_hunks().iter().rfind(|hunk| hunk.removed.start <= line) {
        Some(hunk) if line < hunk.removed.end => hunk.added.start,
        Some(hunk) => hunk.added.end.saturating_add(line - hunk.removed.end),
        None => line,
    };
    LineRange::new(map_line(lines.start), map_line(lines.end))
}

/// Returns `lines` extended by `CONTEXT_LINES` on each side.
pub(super) fn expand_range(lines: LineRange) -> LineRange {
    LineRange::new(lines.start.saturating_sub(CONTEXT_LINES).max(1), lines.end.saturating_add(CONTEXT_LINES))
}

/// Returns the range of the function that encloses `lines`, or else the surrounding lines.
pub fn find_context(path: &str, text: &str, lines: LineRange) -> LineRange {
    let parsed = Language::from_path(path).and_then(|language| ParsedFile::new(language, text));
    match parsed.as_ref().and_then(|parsed| parsed.find_function_at(lines.start)) {
        Some(function) => LineRange::new(function.lines.start, function.lines.end.max(lines.end)),
        None => expand_range(lines),
    }
}

/// Maps `lines` through `file`, or returns `None` if more than whitespace changed in their context.
pub fn shift_if_context_unchanged(file: &FileChange, lines: LineRange) -> Option<LineRange> {
    let old_text = file.get_text(Side::Base)?;
    let old_lines: Vec<&str> = old_text.lines().collect();
    let new_lines: Vec<&str> = file.get_text(Side::Head)?.lines().collect();
    let context = find_context(&file.path, old_text, lines);
    let mut offset = 0_i64;
    for hunk in file.get_hunks() {
        let removed = &hunk.removed;
        let overlaps_context = removed.start <= context.end && removed.end > context.start;
        // Indented lines that are added directly below a function may belong to it.
        let extends_context = removed.start - 1 == context.end
            && new_lines.get(hunk.added.start as usize - 1).is_some_and(|line| line.starts_with([' ', '\t']));
        if (overlaps_context || extends_context)
            && list_nonblank_lines(&old_lines, removed) != list_nonblank_lines(&new_lines, &hunk.added)
        {
            return None;
        }
        if removed.end <= lines.start {
            offset += hunk.added.len() as i64 - removed.len() as i64;
        }
    }
    let shift_line = |line: u32| u32::try_from(i64::from(line) + offset).ok();
    Some(LineRange::new(shift_line(lines.start)?, shift_line(lines.end)?))
}

fn list_nonblank_lines<'a>(lines: &[&'a str], range: &Range<u32>) -> Vec<&'a str> {
    let selected = lines.iter().take(range.end as usize - 1).skip(range.start as usize - 1);
    selected.map(|line| line.trim_end()).filter(|line| !line.is_empty()).collect()
}
