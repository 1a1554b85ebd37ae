//! Parses unified diffs from `git diff`, `git format-patch` and `diff -u`.

use super::names;
use crate::change::Error;

/// The id of the empty blob in SHA-1 and in SHA-256 repositories.
const EMPTY_BLOB_IDS: [&str; 2] =
    ["e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"];
const ANSI_ESCAPE: &str = "\u{1b}[";

#[derive(Debug, Default, Clone)]
pub struct FilePatch<'a> {
    /// `None` on the side where the file does not exist.
    pub old_path: Option<String>,
    pub new_path: Option<String>,
    pub old_mode: Option<&'a str>,
    pub new_mode: Option<&'a str>,
    pub is_copy: bool,
    pub is_binary: bool,
    /// Equal for the files of one commit, and increasing through a series.
    pub commit_index: usize,
    /// The object ids of the `index` line, which are the only way to distinguish two binary files.
    pub ids: &'a str,
    pub hunks: Vec<PatchHunk<'a>>,
}

impl FilePatch<'_> {
    /// Returns the new path, or the old path of a deleted file.
    pub fn get_path(&self) -> &str {
        self.new_path.as_deref().or(self.old_path.as_deref()).unwrap_or_default()
    }
}

#[derive(Debug, Default, Clone)]
pub struct PatchHunk<'a> {
    /// The number of lines before the hunk, on each side.
    pub old_offset: usize,
    pub new_offset: usize,
    pub old_lines: Vec<&'a str>,
    pub new_lines: Vec<&'a str>,
    pub new_lacks_newline: bool,
}

pub fn parse_patch(patch: &str) -> Result<Vec<FilePatch<'_>>, Error> {
    if patch.trim().is_empty() {
        return Err(Error::EmptyPatch);
    }

    let lines = patch.lines().map(|line| line.trim_end_matches('\r')).collect();
    let mut parser = PatchParser { lines, line_index: 0 };
    let mut files = Vec::new();
    let mut commit_index = 0;
    while parser.peek_line().is_some() {
        let line = parser.get_header_line(parser.line_index);
        let mut file = FilePatch { commit_index, ..FilePatch::default() };
        if let Some(header) = line.strip_prefix("diff --git ") {
            parser.parse_git_header(header, &mut file)?;
        } else if parser.is_at_path_lines() {
            (file.old_path, file.new_path) = parser.parse_path_lines();
            parser.expect_hunk()?;
        } else if let Some(pair) = line.strip_prefix("Binary files ").and_then(|rest| rest.strip_suffix(" differ")) {
            let (old, new) = pair.split_once(" and ").unwrap_or((pair, pair));
            (file.old_path, file.new_path) = names::parse_header_paths(old, new);
            file.is_binary = true;
            parser.line_index += 1;
        } else {
            parser.skip_non_diff_line(line)?;
            commit_index += usize::from(is_commit_header(line));
            continue;
        }

        while parser.peek_line().is_some_and(|line| line.starts_with("@@ ")) {
            let header_index = parser.line_index;
            let hunk = parser.parse_hunk().map_err(|error| parser.detect_word_diff(header_index).unwrap_or(error))?;
            file.hunks.push(hunk);
        }
        if file.old_path.is_none() && file.new_path.is_none() {
            return Err(parser.create_error("the header above names no file"));
        }
        files.push(file);
    }

    if files.is_empty() {
        return Err(Error::NoDiff);
    }
    Ok(files)
}

/// True for the first line of a commit in `git format-patch`, `git log` or `git log --oneline` output.
fn is_commit_header(line: &str) -> bool {
    let remainder = line.strip_prefix("From ").or(line.strip_prefix("commit ")).unwrap_or(line);
    let commit_id = remainder.split(' ').next().unwrap_or_default();
    commit_id.len() >= 7 && commit_id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

struct PatchParser<'a> {
    lines: Vec<&'a str>,
    line_index: usize,
}

impl<'a> PatchParser<'a> {
    fn peek_line(&self) -> Option<&'a str> {
        self.lines.get(self.line_index).copied()
    }

    /// Returns the line at `line_index` without trailing spaces. Git ends a name that contains spaces with a tab.
    fn get_header_line(&self, line_index: usize) -> &'a str {
        self.lines.get(line_index).map_or("", |line| line.trim_end_matches(' '))
    }

    /// Returns an error for `problem` at the current line.
    fn create_error(&self, problem: &str) -> Error {
        let line = (self.line_index + 1).min(self.lines.len());
        if self.peek_line().is_some_and(|text| text.starts_with(ANSI_ESCAPE)) {
            return Error::ColoredPatch { line };
        }
        Error::MalformedPatch { line, problem: problem.into() }
    }

    /// Returns `Error::WordDiff` if the invalid hunk at `header_index` has the markers of a word diff.
    fn detect_word_diff(&self, header_index: usize) -> Option<Error> {
        let has_marker = |line: &str| {
            let encloses = |open, close| line.split_once(open).is_some_and(|(_, words)| words.contains(close));
            // The porcelain format writes each newline as a line of `~`.
            line == "~" || encloses("[-", "-]") || encloses("{+", "+}")
        };
        let mut body = self.lines[header_index + 1..].iter().take_while(|line| !line.starts_with("diff --git "));
        body.any(|line| has_marker(line)).then_some(Error::WordDiff { line: header_index + 1 })
    }

    /// Skips `line`, such as a line of a commit message.
    /// Fails if `line` shows that the patch omits part of the change.
    fn skip_non_diff_line(&mut self, line: &str) -> Result<(), Error> {
        if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
            return Err(self.create_error("this is a merge's combined diff; diff the merge against its first parent"));
        } else if line.starts_with(ANSI_ESCAPE) && (line.contains("diff --") || line.contains("@@ -")) {
            return Err(Error::ColoredPatch { line: self.line_index + 1 });
        } else if line.starts_with("* Unmerged path ") {
            return Err(self.create_error("a file with an unresolved merge conflict has no diff"));
        } else if line.starts_with("@@ -") {
            return Err(self.create_error("a hunk has no file header"));
        } else if line.starts_with("Only in ") && line.contains(": ") && !self.is_format_patch() {
            return Err(self.create_error("a file's content is missing; give diff the -N option"));
        } else if line.starts_with("Submodule ") && line.contains("..") {
            return Err(self.create_error("a submodule is only summarised; give git diff --submodule=short"));
        }
        self.line_index += 1;
        Ok(())
    }

    /// True for `git format-patch` output, which omits no file but may have "Only in" in a commit message.
    fn is_format_patch(&self) -> bool {
        self.get_header_line(0).starts_with("From ") && self.get_header_line(0).ends_with(" 2001")
    }

    /// True if the next two lines start with `---` and `+++`.
    fn is_at_path_lines(&self) -> bool {
        matches!(self.lines.get(self.line_index..self.line_index + 2), Some([old, new]) if old.starts_with("--- ") && new.starts_with("+++ "))
    }

    fn parse_path_lines(&mut self) -> (Option<String>, Option<String>) {
        self.line_index += 2;
        let [old, new] =
            [2, 1].map(|distance| self.get_header_line(self.line_index - distance).get(4..).unwrap_or_default());
        names::parse_header_paths(old, new)
    }

    fn expect_hunk(&self) -> Result<(), Error> {
        self.peek_line()
            .filter(|line| line.starts_with("@@ "))
            .map(drop)
            .ok_or_else(|| self.create_error("expected a hunk, starting `@@`"))
    }

    fn parse_git_header(&mut self, header: &str, file: &mut FilePatch<'a>) -> Result<(), Error> {
        file.old_path = names::parse_git_header_path(header);
        file.new_path = file.old_path.clone();
        let header_index = self.line_index;
        let mut is_edited = false;
        loop {
            self.line_index += 1;
            let line = self.get_header_line(self.line_index);
            let strip_keyword = |prefix| line.strip_prefix(prefix);
            if let Some(mode) = strip_keyword("new file mode ") {
                file.old_path = None;
                file.new_mode = Some(mode);
            } else if let Some(mode) = strip_keyword("deleted file mode ") {
                file.new_path = None;
                file.old_mode = Some(mode);
            } else if let Some(mode) = strip_keyword("old mode ") {
                file.old_mode = Some(mode);
            } else if let Some(mode) = strip_keyword("new mode ") {
                file.new_mode = Some(mode);
            } else if let Some(name) = strip_keyword("rename from ").or(strip_keyword("copy from ")) {
                file.old_path = Some(names::unquote_path(name));
                file.is_copy = line.starts_with("copy");
            } else if let Some(name) = strip_keyword("rename to ").or(strip_keyword("copy to ")) {
                file.new_path = Some(names::unquote_path(name));
            } else if let Some(index) = strip_keyword("index ") {
                let (ids, mode) = index.split_once(' ').map_or((index, None), |(ids, mode)| (ids, Some(mode)));
                file.ids = ids;
                file.old_mode = file.old_mode.or(mode);
                file.new_mode = file.new_mode.or(mode);
            } else if line.starts_with("Binary files ") || line == "GIT binary patch" {
                file.is_binary = true;
            } else if line.contains("similarity index ") {
                is_edited = line != "similarity index 100%";
            } else {
                break;
            }
        }

        if self.is_at_path_lines() {
            let (old_path, new_path) = self.parse_path_lines();
            let has_no_path = file.old_path.is_none() && file.new_path.is_none();
            if has_no_path || old_path.is_none() || new_path.is_none() {
                file.old_path = old_path.map(|path| file.old_path.take().unwrap_or(path));
                file.new_path = new_path.map(|path| file.new_path.take().unwrap_or(path));
            }
            return self.expect_hunk();
        }

        let is_complete_without_hunks =
            file.is_binary || file.old_path != file.new_path || file.old_mode != file.new_mode;
        // A header that announces new content and has no hunk was truncated.
        let new_id = file.ids.split_once("..").map(|(_, new_id)| new_id);
        is_edited |= new_id.is_some_and(|id| !EMPTY_BLOB_IDS.iter().any(|empty_id| empty_id.starts_with(id)));
        let is_truncated = is_edited && !file.is_binary && file.new_path.is_some();
        if !is_complete_without_hunks || is_truncated || self.line_index == header_index + 1 {
            return Err(self.create_error("expected the `---` and `+++` lines"));
        }
        Ok(())
    }

    /// Consumes a hunk by the line counts in its header, because a deleted `-- note` looks like a file header.
    fn parse_hunk(&mut self) -> Result<PatchHunk<'a>, Error> {
        let mut ranges = self.lines[self.line_index].split(' ').skip(1);
        let create_header_error = || self.create_error("expected a hunk header such as `@@ -1,2 +1,3 @@`");
        let (old_offset, old_count) = parse_line_range(ranges.next(), '-').ok_or_else(create_header_error)?;
        let (new_offset, new_count) = parse_line_range(ranges.next(), '+').ok_or_else(create_header_error)?;

        let mut hunk = PatchHunk { old_offset, new_offset, ..PatchHunk::default() };
        let mut has_edit = false;
        self.line_index += 1;
        while hunk.old_lines.len() < old_count || hunk.new_lines.len() < new_count {
            let line = self.peek_line().ok_or_else(|| self.create_error("the patch ends inside a hunk"))?;
            // Editors strip the lone space of an empty context line.
            let (sign, text) = if line.is_empty() { (" ", "") } else { line.split_at_checked(1).unwrap_or(("", "")) };
            if !matches!(sign, " " | "-" | "+") {
                return Err(self.create_error("the hunk is shorter than its header says"));
            }
            // The file itself is read without its byte-order mark.
            let text = if old_offset == 0 { text.strip_prefix('\u{feff}').unwrap_or(text) } else { text };

            has_edit |= sign != " ";
            hunk.old_lines.extend((sign != "+").then_some(text));
            hunk.new_lines.extend((sign != "-").then_some(text));
            if hunk.old_lines.len() > old_count || hunk.new_lines.len() > new_count {
                return Err(self.create_error("the hunk does not match the counts in its header"));
            }
            self.line_index += 1;
            if self.peek_line().is_some_and(|line| line.starts_with('\\')) {
                hunk.new_lacks_newline |= sign != "-";
                self.line_index += 1;
            }
        }
        // The indented lines of a word diff parse as context lines.
        if !has_edit {
            return Err(self.create_error("the hunk adds and removes no line, as in a word diff"));
        }

        self.expect_hunk_end()?;
        Ok(hunk)
    }

    /// Skips surplus context lines, and fails if an added or removed line follows them.
    fn expect_hunk_end(&mut self) -> Result<(), Error> {
        while self.peek_line().is_some_and(|line| line.is_empty() || line.starts_with(' ')) {
            self.line_index += 1;
        }
        let is_diff_line =
            |line: &str| line == "~" || line.starts_with(['+', '-']) && !matches!(line.trim_end(), "--" | "---");
        if self.peek_line().is_some_and(is_diff_line) && !self.is_at_path_lines() {
            return Err(self.create_error("the hunk is longer than its header says"));
        }
        Ok(())
    }
}

/// Parses a range such as `-12,3` into the number of preceding lines and the line count.
fn parse_line_range(text: Option<&str>, sign: char) -> Option<(usize, usize)> {
    let text = text?.strip_prefix(sign)?;
    let (start, count) = text.split_once(',').unwrap_or((text, "1"));
    let start = start.parse::<u32>().ok()? as usize;
    let count = count.parse::<u32>().ok()? as usize;
    Some((if count == 0 { start } else { start.saturating_sub(1) }, count))
}
