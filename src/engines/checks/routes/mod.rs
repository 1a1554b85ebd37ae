//! Reports new and weakened routes that lack the protection which comparable routes have.

mod candidates;
mod comparison;
mod evidence;
mod intent;
mod siblings;

use std::rc::Rc;

use rayon::prelude::*;

use self::candidates::{Candidate, ChangedRoutes};
use self::comparison::Gap;
use self::siblings::SiblingFinder;
use super::diagnostic::filter_by_task_files;
use super::{CheckOutput, Diagnostic};
use crate::analysis::routes::{FileArena, Location, Route, RouteTable};
use crate::change::{Change, FileChange, Role};
use crate::engines::task::ReviewTask;
use crate::syntax::Language;
use crate::verdict::{LineRange, RelatedLocation, Side};

const MAX_SIBLINGS_SHOWN: usize = 3;

pub fn check_routes(task: &ReviewTask) -> CheckOutput {
    let (codebase, change) = (&task.context.codebase, &*task.context.change);
    let arena = FileArena::default();
    let [base, head] = [Side::Base, Side::Head].map(|side| RouteTable::new(codebase.get_tree(side), &arena));
    let is_source = |file: &&FileChange| file.get_role() == Role::Product && Language::from_path(&file.path).is_some();
    let files: Vec<&FileChange> = change.files.iter().map(|file| &**file).filter(is_source).collect();
    // The table is single-threaded. Other checks need these files too, so lowering them here costs nothing.
    files.par_iter().for_each(|file| drop(codebase.get_tree(Side::Head).load_file(&file.path)));
    let changed_routes = ChangedRoutes::find(change, &files, &base, &head);

    let mut diagnostics = Vec::new();
    for candidate in changed_routes.list_candidates() {
        let finder = SiblingFinder::new(&head, &changed_routes, candidate);
        let gap = match comparison::find_guard_gap(candidate, &finder) {
            Some(gap) if !gap.is_uncertain => Some(gap),
            note => comparison::find_ownership_gap(candidate, &finder).or(note),
        };
        let gaps = gap.into_iter().chain(comparison::find_csrf_gap(candidate, &finder));
        diagnostics.extend(gaps.filter_map(|gap| build_diagnostic(change, candidate, gap)));
    }
    diagnostics.sort_by(Diagnostic::compare_by_location);
    diagnostics.dedup_by(|left, right| left.compare_by_location(right).is_eq());
    CheckOutput::from_diagnostics(filter_by_task_files(task, diagnostics))
}

fn build_diagnostic(change: &Change, candidate: &Candidate<'_>, gap: Gap) -> Option<Diagnostic> {
    let route = &candidate.route;
    let locations = || gap.location.iter().chain(&route.handler).chain([&route.location]);
    let find_changed_line = |location: &Location| {
        let file = change.find_file(&location.path)?;
        let mut lines = location.lines.start..=location.lines.end;
        Some((file, lines.find(|line| file.changes_lines(Side::Head, LineRange::from_line(*line)))?))
    };
    // The guard may be lifted elsewhere in the file, or by a removed line.
    let find_nearest_edit = |location: &Location| {
        let file = change.find_file(&location.path)?;
        let lines = file.get_hunks().iter().map(|hunk| hunk.added.start.max(1));
        Some((file, lines.min_by_key(|line| line.abs_diff(location.lines.start))?))
    };
    let (file, line) = locations().find_map(find_changed_line).or_else(|| locations().find_map(find_nearest_edit))?;

    let describe_sibling = |(sibling, protection): &(Rc<Route>, String)| {
        let location = sibling.handler.as_ref().unwrap_or(&sibling.location);
        let note = format!("`{sibling}` has {protection}");
        RelatedLocation { file_path: location.path.to_string(), line: location.lines.start, note }
    };
    let mut diagnostic = Diagnostic::new(gap.rule_id, &file.path, Side::Head, LineRange::from_line(line), gap.message);
    diagnostic.related = gap.siblings.iter().take(MAX_SIBLINGS_SHOWN).map(describe_sibling).collect();
    diagnostic.is_uncertain = gap.is_uncertain;
    Some(diagnostic)
}
