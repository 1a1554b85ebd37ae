//! Reports imports of files, names and packages that do not exist.

mod baseline;
mod removed_targets;

use std::collections::BTreeSet;

use self::baseline::Baseline;
use super::check::Check;
use super::{CheckOutput, Diagnostic, Rule};
use crate::analysis::index::imports::{DefectKind, Import, ImportDefect, ImportResolver, get_import_profile};
use crate::analysis::index::{Revision, SymbolCache, is_vendored};
use crate::change::{Change, FileChange, Role};
use crate::engines::task::ReviewTask;
use crate::verdict::{LineRange, Side};

const ANALYSIS_NAME: &str = "imports";
const UNRESOLVED_IMPORT: &str = "unresolved-import";

/// Directories of code that is copied elsewhere before it runs, so its imports refer to another tree.
const SCAFFOLD_DIRECTORIES: &[&str] =
    &["template", "templates", "scaffold", "scaffolds", "skeleton", "boilerplate", "blueprint", "stubs", "snippets"];

pub struct ImportCheck;

impl Check for ImportCheck {
    fn get_analysis_name(&self) -> Option<&'static str> {
        Some(ANALYSIS_NAME)
    }

    fn implements_rule(&self, rule: &Rule) -> bool {
        rule.analysis.as_deref() == Some(ANALYSIS_NAME)
    }

    fn run_rules(&self, _rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput) {
        let codebase = &task.context.codebase;
        if !has_whole_tree(&codebase.change) {
            return;
        }
        let cache = SymbolCache::default();
        let [base, head] =
            [Side::Base, Side::Head].map(|side| ImportResolver::new(Revision::new(codebase, side, &cache, &[])));
        let baseline = Baseline::new(&base);

        // A broken caller's diagnostic already names its import.
        let related_locations = output.diagnostics.iter().flat_map(|diagnostic| &diagnostic.related);
        let reported_lines: BTreeSet<_> =
            related_locations.map(|location| (location.file_path.clone(), location.line)).collect();

        for file in &task.files {
            let mut diagnostics = check_new_imports(&baseline, &head, file);
            diagnostics.retain(|diagnostic| !reported_lines.contains(&(file.path.clone(), diagnostic.lines.start)));
            output.diagnostics.extend(diagnostics);
        }
        output.diagnostics.extend(removed_targets::check_removed_files(task, &base, &head, &reported_lines));
    }
}

/// Returns false if only the changed files are known, as for a patch without its repository.
fn has_whole_tree(change: &Change) -> bool {
    let has_unchanged_file = || change.head.overlay().keys().any(|path| change.find_file(path).is_none());
    let has_all_files =
        change.head.get_stored_commit().is_some() || change.head.commit().is_none() && has_unchanged_file();
    has_all_files && !change.files.iter().any(|file| file.hunks_only)
}

/// Returns true if the imports of the file at `path` must resolve in this repository.
fn is_checked(change: &Change, path: &str) -> bool {
    let is_scaffold = path.contains("{{") || path.split('/').any(|name| SCAFFOLD_DIRECTORIES.contains(&name));
    get_import_profile(path).is_some()
        && change.get_role(path) == Role::Product
        && !is_vendored(path)
        && !is_scaffold
        && !path.contains(".min.")
}

/// Returns one diagnostic for each defect of the imports that `file` adds. If it moved, every import is checked.
fn check_new_imports(baseline: &Baseline<'_>, head: &ImportResolver<'_>, file: &FileChange) -> Vec<Diagnostic> {
    if file.get_text(Side::Head).is_none() || !is_checked(&head.revision.codebase.change, &file.path) {
        return Vec::new();
    }
    let is_moved = file.old_path.is_some();
    let imports = head.list_imports(&file.path, |lines| is_moved || file.changes_lines(Side::Head, lines));

    let mut seen_defects = BTreeSet::new();
    let mut diagnostics = Vec::new();
    for import in imports {
        let Some(defect) = head.check_import(&file.path, &import) else { continue };
        if seen_defects.insert(defect.clone())
            && !head.is_generated_file(&file.path)
            && !baseline.explains_defect(file, &import, &defect)
        {
            diagnostics.push(build_diagnostic(&file.path, &import, &defect));
        }
    }
    diagnostics
}

fn build_diagnostic(path: &str, import: &Import, defect: &ImportDefect) -> Diagnostic {
    let ImportDefect { target, search_word, .. } = defect;
    let module = &import.module;
    let (rule_id, message) = match defect.kind {
        DefectKind::MissingModule => {
            (UNRESOLVED_IMPORT, format!("The import of `{module}` does not resolve: the repository has no `{target}`."))
        }
        DefectKind::MissingName => {
            (UNRESOLVED_IMPORT, format!("`{search_word}` is imported, but `{target}` does not export it."))
        }
        DefectKind::UndeclaredPackage => (
            "undeclared-package",
            format!("`{module}` is imported, but no manifest declares a package that provides `{target}`."),
        ),
    };
    Diagnostic {
        symbol: Some(search_word.clone()),
        needs_human_review: !defect.is_certain,
        ..Diagnostic::new(rule_id, path, Side::Head, LineRange::from_line(import.line), message)
    }
}
