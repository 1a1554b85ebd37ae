//! Runs `removed` rules: finds guards, such as an authorization check, that a change removes from code that it keeps.

mod regions;
mod routes;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::regions::{GuardUse, LoadedFile, Region, RegionsByName, collect_regions};
use self::routes::get_last_segment;
use super::check::Check;
use super::rule::RemovalPattern;
use super::{CheckOutput, Diagnostic, Rule};
use crate::analysis::index::{Feature, has_feature};
use crate::change::FileChange;
use crate::engines::task::ReviewTask;
use crate::verdict::{LineRange, Side};

/// A function with more added lines was rewritten, and may perform the same check in another way.
const MAX_ADDED_LINES: usize = 3;
/// Substrings that mark the name of a base class.
const BASE_CLASS_MARKERS: [&str; 3] = ["Base", "Application", "Abstract"];

pub struct RemovalCheck;

impl Check for RemovalCheck {
    fn implements_rule(&self, rule: &Rule) -> bool {
        rule.removed.is_some()
    }

    fn run_rules(&self, rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput) {
        for rule in rules {
            let Some(pattern) = &rule.removed else { continue };
            output.diagnostics.extend(RemovalFinder { rule, pattern, task }.find_diagnostics());
        }
    }
}

/// A guard that a region has on base and not on head.
struct RemovedGuard {
    diagnostic: Diagnostic,
    name: String,
    /// The text of its file on head.
    head_source: Arc<str>,
    /// The identifiers that the change adds to its region.
    added_identifiers: Vec<String>,
}

impl RemovedGuard {
    /// Returns true if `region` of `file`, which gained a guard, may also protect this guard's code.
    fn may_be_covered_by(&self, file: &FileChange, region_name: &str, region: &Region<'_>) -> bool {
        // A guard in a new file, or on a type that nothing extends, protects only its own code.
        let is_inheritable = || {
            !region_name.starts_with(char::is_uppercase)
                || region_name.contains(['.', ' '])
                || BASE_CLASS_MARKERS.iter().any(|marker| region_name.contains(marker))
                || self.head_source.contains(region_name)
        };
        region.is_shared && (file.path == self.diagnostic.path || file.before.is_some() && is_inheritable())
    }

    fn may_have_moved_to(&self, region: &Region<'_>) -> bool {
        region.is_shared && region.guards.iter().any(|guard| guard.name == self.name && !guard.is_annotation)
    }

    /// Returns true if `region` of `file`, which gained a guard, replaces this guard.
    fn is_replaced_by(&self, file: &FileChange, region_name: &str, region: &Region<'_>) -> bool {
        let is_newly_called = self.added_identifiers.iter().any(|name| name == get_last_segment(region_name));
        let is_same_file_or_guard = file.path == self.diagnostic.path || region.has_guard(&self.name);
        is_newly_called || is_same_file_or_guard && self.may_be_covered_by(file, region_name, region)
    }
}

/// Runs one `removed` rule.
struct RemovalFinder<'a> {
    rule: &'a Rule,
    pattern: &'a RemovalPattern,
    task: &'a ReviewTask,
}

impl RemovalFinder<'_> {
    fn find_diagnostics(&self) -> Vec<Diagnostic> {
        let is_applicable = |file: &&Arc<FileChange>| self.rule.applies_to(&file.path, file.get_role());
        let task_files = self.task.files.par_iter().filter(is_applicable);
        let mut removed_guards: Vec<RemovedGuard> =
            task_files.filter_map(|file| self.find_removed_guards(file)).flatten().collect();

        for file in self.task.context.change.files.iter().filter(is_applicable) {
            if removed_guards.is_empty() {
                break;
            }
            self.discard_moved_guards(file, &mut removed_guards);
        }
        removed_guards.into_iter().map(|guard| guard.diagnostic).collect()
    }

    fn find_removed_guards(&self, file: &FileChange) -> Option<Vec<RemovedGuard>> {
        let base = self.load_if_guard_changed(file, Side::Base)?;
        let head = self.load_side(file, Side::Head)?;
        let base_regions = collect_regions(self.pattern, &base, file, Side::Base);
        let head_regions = collect_regions(self.pattern, &head, file, Side::Head);

        let removed_guards =
            base_regions.iter().filter_map(|(name, region)| self.compare_region(file, name, region, &head_regions));
        Some(removed_guards.collect())
    }

    /// Discards the `removed_guards` that moved into `file`: up to a shared region, or down into a called function.
    ///
    /// A different guard in another file only downgrades the diagnostic to a note.
    fn discard_moved_guards(&self, file: &FileChange, removed_guards: &mut Vec<RemovedGuard>) {
        let Some(head) = self.load_if_guard_changed(file, Side::Head) else { return };
        let base = self.load_if_guard_changed(file, Side::Base);
        let base_regions =
            base.as_ref().map(|base| collect_regions(self.pattern, base, file, Side::Base)).unwrap_or_default();

        for (name, region) in collect_regions(self.pattern, &head, file, Side::Head) {
            let base_guard_count = base_regions.get(&name).map_or(0, |base_region| base_region.guards.len());
            if region.guards.len() <= base_guard_count {
                continue;
            }
            removed_guards.retain(|guard| !guard.is_replaced_by(file, &name, &region));
            for guard in removed_guards.iter_mut() {
                let may_be_protected =
                    guard.may_be_covered_by(file, &name, &region) || guard.may_have_moved_to(&region);
                guard.diagnostic.is_uncertain |= may_be_protected;
            }
        }
    }

    /// Returns the first guard that `base_region` loses, unless the region is deleted or the guard is replaced.
    fn compare_region(
        &self,
        file: &FileChange,
        region_name: &str,
        base_region: &Region<'_>,
        head_regions: &RegionsByName<'_>,
    ) -> Option<RemovedGuard> {
        let head_region = head_regions.get(region_name)?;
        let guard = base_region.guards.iter().find(|guard| {
            file.changes_lines(Side::Base, LineRange::from_line(guard.line)) && !head_region.has_guard(guard.name)
        })?;

        let added_identifiers = head_region.changed_identifiers.difference(&base_region.changed_identifiers);
        let added_identifiers: Vec<String> = added_identifiers.map(ToString::to_string).collect();
        let is_delegated = head_regions.iter().any(|(name, region)| {
            !region.guards.is_empty() && added_identifiers.iter().any(|added| added == get_last_segment(name))
        });
        let is_aliased = added_identifiers.iter().any(|added| is_alias(added, guard.name, file));
        let has_new_guard = head_region.guards.iter().any(|head_guard| !base_region.has_guard(head_guard.name));
        if is_delegated || is_aliased || has_new_guard {
            return None;
        }

        Some(RemovedGuard {
            diagnostic: self.build_diagnostic(file, region_name, head_region.lines, guard)?,
            name: guard.name.to_owned(),
            head_source: Arc::clone(file.get_text(Side::Head)?),
            added_identifiers,
        })
    }

    /// Locates the diagnostic at the hunk that removes `guard`, clamped to the region's `head_lines`.
    fn build_diagnostic(
        &self,
        file: &FileChange,
        region_name: &str,
        head_lines: LineRange,
        guard: &GuardUse<'_>,
    ) -> Option<Diagnostic> {
        let hunk = file.get_hunks().iter().find(|hunk| hunk.removed.contains(&guard.line))?;
        let line = LineRange::from_line(hunk.added.start.clamp(head_lines.start, head_lines.end));

        let region_label =
            if region_name.is_empty() { "this file".into() } else { format!("`{}`", region_name.replace('`', "'")) };
        let guard_label = format!("`{}`", guard.name);
        let message = self.pattern.message.trim().replace("{name}", &guard_label).replace("{place}", &region_label);

        let is_added = |line_number: &u32| file.changes_lines(Side::Head, LineRange::from_line(*line_number));
        let added_line_count = (head_lines.start..=head_lines.end).filter(is_added).count();
        let mut diagnostic = Diagnostic::new(&self.rule.id, &file.path, Side::Head, line, message);
        diagnostic.is_uncertain = !guard.is_annotation && added_line_count > MAX_ADDED_LINES;
        Some(diagnostic)
    }

    /// Loads one `side` of `file` only if it names a guard that the change may affect, which avoids most parses.
    fn load_if_guard_changed(&self, file: &FileChange, side: Side) -> Option<LoadedFile> {
        let lines = (1..).zip(file.get_text(side)?.lines());
        // A route can move out of a guard's block, which leaves the guard's line unchanged.
        let has_guard_blocks = has_feature(file.get_path_on(side), Feature::TrailingLambdas);
        let changed_lines = lines.filter(|(line_number, _)| {
            has_guard_blocks || file.changes_lines(side, LineRange::from_line(*line_number))
        });
        let words: FxHashSet<&str> =
            changed_lines.flat_map(|(_, line)| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        if !words.iter().any(|word| self.pattern.matches_word(word)) {
            return None;
        }
        self.load_side(file, side)
    }

    fn load_side(&self, file: &FileChange, side: Side) -> Option<LoadedFile> {
        let codebase = &self.task.context.codebase;
        let path = file.get_path_on(side);
        Some(LoadedFile {
            source: codebase.get_tree(side).load_file(path)?,
            parsed: codebase.syntax.parse_file(side, path)?,
        })
    }
}

/// Returns true if `identifier` is an alias of `guard_name`, as `CurrentUser` is of `get_current_user`.
fn is_alias(identifier: &str, guard_name: &str, file: &FileChange) -> bool {
    let is_type_of_getter = identifier.starts_with(char::is_uppercase)
        && guard_name.strip_prefix("get_").is_some_and(|noun| noun.replace('_', "").eq_ignore_ascii_case(identifier));
    let assigns_guard = |line: &str| {
        line.split_once('=').is_some_and(|(target, value)| target.trim() == identifier && value.contains(guard_name))
    };
    is_type_of_getter || file.get_text(Side::Head).is_some_and(|source| source.lines().any(assigns_guard))
}
