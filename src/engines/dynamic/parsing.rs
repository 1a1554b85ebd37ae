//! Finds syntax errors that the change introduces. They elevate and never block, because a grammar may be outdated.

use rayon::prelude::*;

use crate::analysis::template::{TemplateSyntax, is_template};
use crate::change::{FileChange, Role};
use crate::engines::embedded_code::get_real_path;
use crate::engines::task::ReviewTask;
use crate::syntax::SyntaxCache;
use crate::text;
use crate::verdict::{Coverage, LineRange, Side, SkippedFile};

/// Test directories that hold invalid code on purpose.
const FIXTURE_DIRECTORIES: &[&str] = &["fixtures", "__fixtures__", "testdata", "test_data", "snapshots"];

/// Returns coverage in which each source file of `task` is reviewed, or unreviewed if it has a new syntax error.
pub fn check_syntax(task: &ReviewTask) -> Coverage {
    let mut coverage = check_files(task);
    for mut file in task.derive_embedded_task().map(|embedded| check_files(&embedded).unreviewed).unwrap_or_default() {
        file.file_path = get_real_path(&file.file_path).to_owned();
        coverage.reviewed.retain(|path| *path != file.file_path);
        coverage.unreviewed.push(file);
    }
    coverage.unreviewed.retain(|file| !is_text_only(task, &file.file_path));
    coverage
}

/// Returns true if `path` is a template, and policy accepts text checks for its syntax.
fn is_text_only(task: &ReviewTask, path: &str) -> bool {
    let accepted_names = &task.context.config.policy.paths.text_only_languages;
    TemplateSyntax::list_candidates(path)
        .any(|syntax| accepted_names.iter().any(|name| name.eq_ignore_ascii_case(&syntax.name)))
}

fn check_files(task: &ReviewTask) -> Coverage {
    let source_files = task.files.par_iter().filter(|file| !file.hunks_only && is_source_file(file));
    let errors_by_file: Vec<_> =
        source_files.filter_map(|file| Some((file, find_new_errors(&task.context.syntax, file)?))).collect();

    let mut coverage = Coverage::default();
    for (file, errors) in errors_by_file {
        if errors.is_empty() {
            coverage.reviewed.push(file.path.clone());
            continue;
        }
        let locations: Vec<_> = errors.iter().map(format_line_range).collect();
        let mut reason = format!("the code does not parse at {}", text::format_truncated_list(&locations, 3));
        if file.get_text(Side::Head).is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            reason.push_str(", and the file has bytes that are not UTF-8");
        }
        coverage.unreviewed.push(SkippedFile { file_path: file.path.clone(), reason });
    }
    coverage
}

fn is_source_file(file: &FileChange) -> bool {
    let is_qt_translation =
        file.path.ends_with(".ts") && file.get_text(Side::Head).is_some_and(|source| source.starts_with("<?xml"));
    match file.get_role() {
        Role::Docs => false,
        _ if is_qt_translation => false,
        Role::Test if is_template(get_real_path(&file.path)) => false,
        Role::Test => !file.path.split('/').any(|directory| FIXTURE_DIRECTORIES.contains(&directory)),
        Role::Product | Role::Example => true,
    }
}

fn format_line_range(lines: &LineRange) -> String {
    if lines.start == lines.end {
        format!("line {}", lines.start)
    } else {
        format!("lines {}-{}", lines.start, lines.end)
    }
}

/// Returns the lines of the syntax errors that are new on head, or `None` when `file` has no syntax tree there.
fn find_new_errors(syntax: &SyntaxCache, file: &FileChange) -> Option<Vec<LineRange>> {
    if file.get_text(Side::Head).is_none() || file.get_hunks().is_empty() {
        return None;
    }
    let mut errors = syntax.parse_file(Side::Head, &file.path)?.list_error_ranges();
    if errors.is_empty() {
        return Some(errors);
    }

    // A deleted bracket is reported far from the edit, so an error on unchanged lines is new unless base has it too.
    let base_tree = syntax.parse_file(Side::Base, file.get_path_on(Side::Base));
    let base_errors = base_tree.map(|tree| tree.list_error_ranges()).unwrap_or_default();
    errors.retain(|error| {
        let base_lines = LineRange::new(map_line_to_base(file, error.start), map_line_to_base(file, error.end));
        file.changes_lines(Side::Head, *error)
            || file.changes_lines(Side::Base, base_lines)
            || !base_errors.iter().any(|base_error| base_error.overlaps(base_lines))
    });
    Some(errors)
}

/// Returns the line number on base of the unchanged line `head_line`.
fn map_line_to_base(file: &FileChange, head_line: u32) -> u32 {
    let hunks = file.get_hunks();
    let preceding_hunks = &hunks[..hunks.partition_point(|hunk| hunk.added.end <= head_line)];
    preceding_hunks.last().map_or(head_line, |hunk| head_line - hunk.added.end + hunk.removed.end)
}
