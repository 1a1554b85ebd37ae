//! Finds new logic in a change that modifies no test.

use crate::change::{FileChange, Role};
use crate::engines::checks::Diagnostic;
use crate::engines::task::AuditContext;
use crate::paths::{join_path, list_ancestors};
use crate::syntax::node::Node;
use crate::text;
use crate::verdict::{LineRange, Side};

/// A single new guard clause is not reported.
const MIN_ADDED_BRANCHES: usize = 2;

/// The branches that start on the changed lines of one file.
struct BranchChanges<'a> {
    file: &'a FileChange,
    added_lines: Vec<u32>,
    removed_count: usize,
}

/// Returns one diagnostic for the whole change, in the file that gains the most branches.
pub fn find_untested_logic(context: &AuditContext) -> Option<Diagnostic> {
    let is_reviewed = |file: &FileChange| {
        file.get_role() == Role::Product && !file.hunks_only && !context.config.policy.paths.exclude.matches(&file.path)
    };
    let reviewed_files = context.change.files.iter().filter(|file| is_reviewed(file));
    let branch_changes: Vec<BranchChanges<'_>> = reviewed_files
        .map(|file| BranchChanges {
            file,
            added_lines: find_changed_branches(context, file, Side::Head),
            removed_count: find_changed_branches(context, file, Side::Base).len(),
        })
        .collect();

    let added_count: usize = branch_changes.iter().map(|changes| changes.added_lines.len()).sum();
    let removed_count: usize = branch_changes.iter().map(|changes| changes.removed_count).sum();
    let net_count = added_count.saturating_sub(removed_count);
    if net_count < MIN_ADDED_BRANCHES {
        return None;
    }

    let largest =
        branch_changes.iter().max_by_key(|changes| changes.added_lines.len().saturating_sub(changes.removed_count))?;
    let path = &largest.file.path;
    let line = LineRange::from_line(*largest.added_lines.first()?);
    let message = format!("The change adds {} and modifies no test.", text::format_count(net_count, "condition"));
    // A project without tests is not reminded on every change.
    has_nearby_tests(context, path).then(|| Diagnostic::new("untested-logic", path, Side::Head, line, message))
}

/// Returns the changed lines on which a branch starts, on one `side` of `file`.
fn find_changed_branches(context: &AuditContext, file: &FileChange, side: Side) -> Vec<u32> {
    let Some(parsed) = file.get_text(side).and_then(|_| context.syntax.parse_file(side, file.get_path_on(side))) else {
        return Vec::new();
    };

    let mut lines = Vec::new();
    Node::from_root(&parsed).walk_subtree(|node| {
        if node.is_leaf() || !file.changes_lines(side, node.get_line_range()) {
            return false;
        }
        let is_branch = node.has_kind(node.get_kinds().branches);
        if is_branch && file.changes_lines(side, LineRange::from_line(node.get_start_line())) {
            lines.push(node.get_start_line());
        }
        true
    });
    lines
}

/// Returns true if an ancestor directory of `path` contains a test file or a test directory on base.
fn has_nearby_tests(context: &AuditContext, path: &str) -> bool {
    let is_test_entry =
        |name: &String| Role::from_path(name) == Role::Test || Role::from_path(&join_path(name, "file")) == Role::Test;
    list_ancestors(path).any(|directory| {
        let names = context.change.base.list_directory(directory).unwrap_or_default();
        names.iter().any(is_test_entry)
    })
}
