//! Runs `document` rules on infrastructure files and shell scripts, and reports the matches that a change introduces.

mod condition;
mod matches;
mod pattern;
mod report;
mod selector;
pub mod syntax_errors;

use std::collections::BTreeSet;

use rayon::prelude::*;

use self::matches::RuleMatches;
pub use self::pattern::DocumentPatterns;
use super::check::Check;
use super::diagnostic::filter_by_task_files;
use super::{CheckOutput, Rule};
use crate::analysis::document::{self, Document, DocumentSet, FileKind};
use crate::change::{Change, FileChange, Role};
use crate::engines::task::ReviewTask;
use crate::verdict::{Side, SkippedFile};

/// Below one of these, `test` or `demo` is the name of a deployed environment.
const ENVIRONMENT_DIRECTORIES: &[&str] =
    &["env", "envs", "environments", "overlays", "clusters", "stages", "live", "deployments", "accounts"];

pub struct DocumentCheck;

impl Check for DocumentCheck {
    fn implements_rule(&self, rule: &Rule) -> bool {
        rule.document.is_some()
    }

    fn run_rules(&self, rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput) {
        let change = &*task.context.change;
        let reads_all_roles = rules.iter().any(|rule| rule.product_only == Some(false));
        let files = change.files.iter().chain(&change.promoted_files);
        let sides = files.flat_map(|file| [(file, Side::Base), (file, Side::Head)]);
        let paths: BTreeSet<&str> = sides
            .filter(|(file, side)| has_documents(file, *side))
            .filter(|(file, side)| reads_all_roles || is_deployed(change, *side, file.get_path_on(*side)))
            .map(|(file, side)| file.get_path_on(side))
            .collect();
        if paths.is_empty() {
            return;
        }

        let read_side = |side| document::read_documents(change, side, &paths);
        let (base, head) = rayon::join(|| read_side(Side::Base), || read_side(Side::Head));
        let run_rule = |rule: &&Rule| {
            let [base, head] = [(&base, Side::Base), (&head, Side::Head)]
                .map(|(set, side)| RuleMatches::find(rule, change, side, select_documents(rule, change, side, set)));
            report::build_diagnostics(rule, change, matches::select_introduced(base, head))
        };
        let diagnostics: Vec<_> = rules.par_iter().flat_map_iter(run_rule).collect();
        output.diagnostics.extend(filter_by_task_files(task, diagnostics));
        output.coverage.unreviewed.extend(task.files.iter().filter_map(|file| find_unread_lines(change, file, &head)));
    }
}

fn has_documents(file: &FileChange, side: Side) -> bool {
    let kind = file.get_text(side).and_then(|text| FileKind::from_contents(file.get_path_on(side), text));
    kind.is_some_and(|kind| !matches!(kind, FileKind::Toml | FileKind::Xml))
}

/// True if the file at `path` is product code, or belongs to an environment that is named like a test directory.
fn is_deployed(change: &Change, side: Side, path: &str) -> bool {
    let mut environment_prefixes = path
        .match_indices('/')
        .map(|(end, _)| &path[..end])
        .filter(|directory| ENVIRONMENT_DIRECTORIES.contains(&crate::paths::get_file_name(directory)));
    change.get_role_on(side, path) == Role::Product
        || crate::text::has_extension(path, "tfvars") && crate::paths::get_file_name(path).starts_with("test")
        || environment_prefixes.any(|directory| {
            let below_environment = path[directory.len() + 1..].split_once('/').map_or("", |(_, rest)| rest);
            Role::from_path(&format!("{directory}/{below_environment}")) == Role::Product
        })
}

fn select_documents<'d>(rule: &Rule, change: &Change, side: Side, set: &'d DocumentSet) -> Vec<&'d Document> {
    let is_selected = |document: &&Document| {
        let path = &*document.root.location.path;
        rule.applies_to(path, change.get_role_on(side, path))
            && (rule.product_only.is_some() || is_deployed(change, side, path))
    };
    set.documents.iter().filter(is_selected).collect()
}

/// Returns `file` as unreviewed if the change edits lines of it that no reader could parse.
fn find_unread_lines(change: &Change, file: &FileChange, head: &DocumentSet) -> Option<SkippedFile> {
    let mut errors = head.errors.iter().filter(|(path, _)| *path == file.path).map(|(_, error)| error);
    let error = errors.find(|error| file.changes_lines(Side::Head, error.lines))?;
    let reason = format!("changed lines do not parse, from line {}: {}", error.lines.start, error.message);
    is_deployed(change, Side::Head, &file.path).then(|| SkippedFile { file_path: file.path.clone(), reason })
}
