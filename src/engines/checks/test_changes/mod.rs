//! Finds tests that a change deletes, skips, focuses or weakens, and new logic without tests.

mod assertions;
mod discovery;
mod untested;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::discovery::TestDefinition;
use super::diagnostic::filter_by_task_files;
use super::{CheckOutput, Diagnostic};
use crate::analysis::language::get_inline_tests;
use crate::change::{FileChange, Role};
use crate::engines::task::{AuditContext, ReviewTask};
use crate::text;
use crate::verdict::{LineRange, Side};

const MAX_LISTED_NAMES: usize = 3;

/// The tests on both sides of one changed file.
struct ChangedTestFile<'a> {
    file: &'a FileChange,
    base_tests: Vec<TestDefinition>,
    head_tests: Vec<TestDefinition>,
}

impl ChangedTestFile<'_> {
    fn has_edited_test(&self) -> bool {
        self.head_tests.iter().any(|test| self.file.changes_lines(Side::Head, test.lines))
    }

    fn build_diagnostic(&self, rule_id: &str, side: Side, test: &TestDefinition, message: String) -> Diagnostic {
        let line = LineRange::from_line(test.lines.start);
        Diagnostic { symbol: Some(test.name.clone()), ..Diagnostic::new(rule_id, &self.file.path, side, line, message) }
    }
}

/// A multiset of test names.
struct NameCounts<'a>(BTreeMap<&'a str, usize>);

impl<'a> NameCounts<'a> {
    fn from_tests(tests: impl Iterator<Item = &'a TestDefinition>) -> Self {
        let mut counts = BTreeMap::new();
        for test in tests {
            *counts.entry(test.name.as_str()).or_default() += 1;
        }
        Self(counts)
    }

    fn get_count(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// Removes one occurrence of `name`. Returns false if there is none.
    fn remove_one(&mut self, name: &str) -> bool {
        let Some(count) = self.0.get_mut(name).filter(|count| **count > 0) else { return false };
        *count -= 1;
        true
    }
}

/// Compares all changed files together, so that a test may move between them.
pub fn analyze_test_changes(task: &ReviewTask) -> CheckOutput {
    let context = &*task.context;
    let changed_files = &context.change.files;
    let test_files: Vec<ChangedTestFile<'_>> =
        changed_files.par_iter().with_max_len(1).filter_map(|file| parse_test_file(context, file)).collect();

    let mut diagnostics = find_disabled_tests(&test_files);
    diagnostics.extend(find_deleted_tests(&test_files));
    diagnostics.extend(find_weakened_tests(&test_files));

    let changes_tests = test_files.iter().any(ChangedTestFile::has_edited_test)
        || changed_files.iter().any(|file| file.get_role() == Role::Test);
    if !changes_tests {
        diagnostics.extend(untested::find_untested_logic(context));
    }
    CheckOutput::from_diagnostics(filter_by_task_files(task, diagnostics))
}

/// Returns `None` if `file` cannot contain tests, or if one of its sides cannot be parsed.
fn parse_test_file<'a>(context: &AuditContext, file: &'a FileChange) -> Option<ChangedTestFile<'a>> {
    let is_fixture = file.path.split('/').any(|segment| segment.contains("fixtures") || segment == "testdata");
    let may_contain_tests = file.get_role() == Role::Test || get_inline_tests(&file.path).is_some();
    if !may_contain_tests || is_fixture || file.hunks_only {
        return None;
    }

    let base_path = file.get_path_on(Side::Base);
    let base = match file.get_text(Side::Base) {
        Some(_) if file.get_role() == Role::Test => Some(context.syntax.parse_file_uncached(Side::Base, base_path)?),
        Some(_) => Some(context.syntax.parse_file(Side::Base, base_path)?),
        None => None,
    };
    let head = match file.get_text(Side::Head) {
        Some(_) => Some(context.syntax.parse_file(Side::Head, file.get_path_on(Side::Head))?),
        None => None,
    };

    let [base_tests, head_tests] = discovery::discover_tests([base.as_deref(), head.as_deref()]);
    Some(ChangedTestFile { file, base_tests, head_tests })
}

fn list_base_tests<'a>(files: &'a [ChangedTestFile<'_>]) -> impl Iterator<Item = &'a TestDefinition> {
    files.iter().flat_map(|file| &file.base_tests)
}

fn list_head_tests<'a>(files: &'a [ChangedTestFile<'_>]) -> impl Iterator<Item = &'a TestDefinition> {
    files.iter().flat_map(|file| &file.head_tests)
}

/// Reports the tests that are focused or skipped on head and were not on base.
fn find_disabled_tests(files: &[ChangedTestFile<'_>]) -> Vec<Diagnostic> {
    let mut focused_on_base = NameCounts::from_tests(list_base_tests(files).filter(|test| test.is_focused));
    let mut skipped_on_base = NameCounts::from_tests(list_base_tests(files).filter(|test| test.is_skipped));
    let enabled_on_base = NameCounts::from_tests(list_base_tests(files).filter(|test| !test.is_skipped));

    let mut diagnostics = Vec::new();
    for file in files {
        for test in &file.head_tests {
            if test.is_focused && !focused_on_base.remove_one(&test.name) {
                let message = format!("`{}` is focused, so the other tests do not run.", test.name);
                diagnostics.push(file.build_diagnostic("focused-test", Side::Head, test, message));
            }
            if test.is_skipped && !skipped_on_base.remove_one(&test.name) {
                let was_enabled = enabled_on_base.get_count(&test.name) > 0;
                let description = if was_enabled { "ran before and is now skipped" } else { "is new and skipped" };
                let message = format!("`{}` {description}.", test.name);
                let mut diagnostic = file.build_diagnostic("skipped-test", Side::Head, test, message);
                diagnostic.is_uncertain = !was_enabled;
                diagnostics.push(diagnostic);
            }
        }
    }
    diagnostics
}

/// Reports deleted tests only if the total number decreases. Otherwise they were renamed or rewritten.
fn find_deleted_tests(files: &[ChangedTestFile<'_>]) -> Vec<Diagnostic> {
    let is_test_case = |test: &&TestDefinition| !test.is_suite;
    if list_head_tests(files).filter(is_test_case).count() >= list_base_tests(files).filter(is_test_case).count() {
        return Vec::new();
    }

    let mut unpaired_on_head = NameCounts::from_tests(list_head_tests(files).filter(is_test_case));
    let mut diagnostics = Vec::new();
    for file in files {
        let (edited, unedited): (Vec<_>, Vec<_>) = file
            .base_tests
            .iter()
            .filter(is_test_case)
            .partition(|test| file.file.changes_lines(Side::Base, test.lines));
        for test in unedited {
            unpaired_on_head.remove_one(&test.name);
        }
        let deleted: Vec<_> = edited.into_iter().filter(|test| !unpaired_on_head.remove_one(&test.name)).collect();
        let Some(first) = deleted.first() else { continue };

        let names: Vec<String> = deleted.iter().map(|test| format!("`{}`", test.name)).collect();
        let count = text::format_count(deleted.len(), "test");
        let message = format!("The change deletes {count}: {}.", text::format_truncated_list(&names, MAX_LISTED_NAMES));
        diagnostics.push(file.build_diagnostic("deleted-test", Side::Base, first, message));
    }
    diagnostics
}

/// Reports tests that lose assertions, only if the total number decreases. Otherwise the assertions moved.
fn find_weakened_tests(files: &[ChangedTestFile<'_>]) -> Vec<Diagnostic> {
    let base_total: usize = list_base_tests(files).map(|test| test.assertion_count).sum();
    let head_total: usize = list_head_tests(files).map(|test| test.assertion_count).sum();
    if head_total >= base_total {
        return Vec::new();
    }

    let mut diagnostics = Vec::new();
    for file in files {
        let name_counts = NameCounts::from_tests(file.base_tests.iter().chain(&file.head_tests));
        let base_counts: BTreeMap<_, _> =
            file.base_tests.iter().map(|test| (&test.name, test.assertion_count)).collect();

        // Only a name that occurs once on each side identifies a test.
        for test in file.head_tests.iter().filter(|test| name_counts.get_count(&test.name) == 2) {
            if let Some(base_count) = base_counts.get(&test.name).filter(|count| **count > test.assertion_count) {
                let previous = text::format_count(*base_count, "assertion");
                let message = format!("`{}` had {previous} and now has {}.", test.name, test.assertion_count);
                diagnostics.push(file.build_diagnostic("removed-assertion", Side::Head, test, message));
            }
        }
    }
    diagnostics
}
