//! Applies a model's edits in memory. The comment that prompted them may be hostile, so they are validated.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::change::{self, FileChange, FileUpdate, Repository, Role, TreeEntry};
use crate::engines::task::AuditContext;
use crate::scheduler;
use crate::syntax::{Language, ParsedFile};
use crate::text;
use crate::verdict::Side;

const MAX_EDITS: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    file_path: String,
    /// Text that occurs exactly once in the file. Empty for a new file.
    find: String,
    replace: String,
}

impl std::fmt::Display for Edit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(formatter, "In {} you replaced {:?} with {:?}.", self.file_path, self.find, self.replace)
    }
}

/// Returns the edited files, or the reason that `edits` are rejected. `finding_path` is the finding's file.
pub fn apply_edits(
    repository: &Repository,
    context: &AuditContext,
    finding_path: Option<&str>,
    edits: &[Edit],
) -> Result<Vec<FileUpdate>, String> {
    if !(1..=MAX_EDITS).contains(&edits.len()) {
        return Err(format!("a fix must have 1 to {MAX_EDITS} edits"));
    }

    let mut edits_by_path: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
    for edit in edits {
        edits_by_path.entry(edit.file_path.trim_start_matches("./")).or_default().push(edit);
    }

    let rewrites = edits_by_path.into_iter().map(|(path, file_edits)| {
        rewrite_file(repository, context, path, finding_path == Some(path), &file_edits)
            .map_err(|reason| format!("{path}: {reason}"))
    });
    rewrites.collect()
}

fn rewrite_file(
    repository: &Repository,
    context: &AuditContext,
    path: &str,
    is_finding_file: bool,
    edits: &[&Edit],
) -> Result<FileUpdate, String> {
    if !change::is_safe_path(path) || path.contains(|character: char| character == '\\' || character.is_control()) {
        return Err("it is not a path in the repository".into());
    }

    let head = &context.change.head;
    let original = head.read_entry(path).map_err(|error| error.to_string())?;
    let blob =
        repository.read_file_bytes(head.commit().unwrap_or_default(), path).map_err(|error| error.to_string())?;
    let is_file = |ancestor: &str| head.read_entry(ancestor).is_ok_and(|entry| entry.is_some());
    let mut content = match (&original, blob) {
        (None, None) if !path.match_indices('/').any(|(offset, _)| is_file(&path[..offset])) => String::new(),
        (Some(entry), Some(bytes)) if entry.as_text().is_some() => {
            String::from_utf8(bytes).map_err(|_| "it is not valid UTF-8")?
        }
        _ => return Err("it is not a regular text file".into()),
    };
    for edit in edits {
        content = apply_edit(&content, edit)?;
    }

    let file = FileChange::new(path.to_owned(), None, original, Some(TreeEntry::from_bytes(content.as_bytes())));
    validate_file_change(&file, context, is_finding_file)?;
    let executable = file.before.is_some_and(|entry| entry.executable);
    Ok(FileUpdate { path: path.to_owned(), bytes: content.into_bytes(), executable })
}

/// Rejects an empty edit, an edit to a protected file, and an edit that adds syntax errors.
fn validate_file_change(file: &FileChange, context: &AuditContext, is_finding_file: bool) -> Result<(), &'static str> {
    if file.get_hunks().is_empty() {
        return Err("the edits change nothing");
    }
    if scheduler::is_reserved(file, &context.config.policy) {
        return Err("the policy reserves it for human review");
    }

    let is_hidden = file.path.split('/').any(|component| component.starts_with('.'));
    if is_hidden && !is_finding_file {
        return Err("settings and CI files are edited only for a finding about them");
    }
    if file.get_role() == Role::Test && !is_finding_file && file.count_changed_lines().1 > 0 {
        return Err("a fix may add to tests, not change them");
    }

    let count_syntax_errors =
        |side| Some(ParsedFile::new(Language::from_path(&file.path)?, file.get_text(side)?)?.list_error_ranges().len());
    if count_syntax_errors(Side::Head) > count_syntax_errors(Side::Base).or(Some(0)) {
        return Err("it no longer parses");
    }
    Ok(())
}

/// Applies `edit` with the line endings of `content`, because a model always reads and writes LF.
fn apply_edit(content: &str, edit: &Edit) -> Result<String, &'static str> {
    if edit.replace.contains(text::MASK) {
        return Err("the replacement contains a masked secret");
    }

    let line_ending = if content.contains("\r\n") { "\r\n" } else { "\n" };
    let convert_line_endings = |text: &str| text.replace("\r\n", "\n").replace('\n', line_ending);
    let search_text = convert_line_endings(&edit.find);
    let replacement = convert_line_endings(&edit.replace);

    match (content.find(&search_text), content.rfind(&search_text)) {
        (None, _) => Err("a `find` is not in the file"),
        (first, last) if first == last => Ok(content.replacen(&search_text, &replacement, 1)),
        _ => Err("a `find` occurs more than once"),
    }
}
