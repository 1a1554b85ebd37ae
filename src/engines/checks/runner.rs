//! Runs rules on a review task, and converts their diagnostics into a review.

use std::collections::BTreeSet;

use super::{CheckOutput, Diagnostic, Rule, finding, grouping, registry, suppression};
use crate::analysis::template::TemplateSyntax;
use crate::change::FileChange;
use crate::engines::embedded_code::get_real_path;
pub use crate::engines::task::run_with_large_stack;
use crate::engines::task::{Review, ReviewTask};
use crate::syntax::Language;
use crate::text;
use crate::verdict::{Coverage, Finding, Mandate};

/// Returns copies of `rules` with the sites of each language that code in `paths` can call.
pub fn extend_rules<'p>(rules: &[&Rule], paths: impl Iterator<Item = &'p str>) -> Vec<Rule> {
    let list_languages = |path| {
        let renderers = TemplateSyntax::list_candidates(path).flat_map(|syntax| syntax.rendered_by.iter().copied());
        renderers.chain(Language::from_code_path(path))
    };
    let families: BTreeSet<_> = paths.flat_map(list_languages).map(Language::get_family).collect();
    let languages: Vec<_> =
        Language::ALL.into_iter().filter(|language| families.contains(&language.get_family())).collect();
    let mut rules: Vec<Rule> = rules.iter().copied().cloned().collect();
    rules.iter_mut().for_each(|rule| rule.add_language_sites(&languages));
    rules
}

pub fn run_rules(rules: &[&Rule], task: &ReviewTask) -> Review {
    let run_checks = || {
        let mut output = run_applicable_checks(rules, task);
        output.append(check_embedded_code(rules, task).unwrap_or_default());
        output
    };
    let output = match run_with_large_stack(run_checks) {
        Ok(output) => output,
        Err(error) => return Review::from_failure(format!("could not start a thread: {error}")),
    };
    let mut diagnostics = output.diagnostics;
    let mut coverage = output.coverage;

    coverage.notices.extend(suppression::remove_suppressed(task, &mut diagnostics));
    coverage.notices.extend(task.files.iter().flat_map(|file| suppression::describe_added_comments(file, rules)));
    coverage.reviewed = list_reviewed_files(rules, task, &coverage);

    // Grouping follows filtering, so that one excluded or suppressed member does not hide its whole group.
    let findings = build_findings(rules, task, grouping::merge_by_root_cause(diagnostics));
    Review { findings, coverage, mandate: Some(build_mandate(rules, task)), ..Review::default() }
}

fn run_applicable_checks(rules: &[&Rule], task: &ReviewTask) -> CheckOutput {
    let extended_rules = extend_rules(rules, task.files.iter().map(|file| file.path.as_str()));
    let mut output = registry::run_checks(&Vec::from_iter(&extended_rules), task);
    output.diagnostics.retain(|diagnostic| find_applicable_rule(rules, task, diagnostic).is_some());
    output
}

/// Runs the rules that need a syntax tree on the code that the files of `task` embed.
fn check_embedded_code(rules: &[&Rule], task: &ReviewTask) -> Option<CheckOutput> {
    let rules: Vec<&Rule> = rules.iter().copied().filter(|rule| rule.needs_syntax_tree()).collect();
    let mut output = run_applicable_checks(&rules, &task.derive_embedded_task().filter(|_| !rules.is_empty())?);
    let restore_path = |path: &mut String| *path = get_real_path(path).to_owned();
    for diagnostic in &mut output.diagnostics {
        restore_path(&mut diagnostic.path);
        diagnostic.related.iter_mut().for_each(|location| restore_path(&mut location.file_path));
    }
    output.coverage.unreviewed.iter_mut().for_each(|file| restore_path(&mut file.file_path));
    Some(output)
}

/// Returns the rule of `diagnostic`, if it is in `rules` and applies to the diagnostic's file.
fn find_applicable_rule<'r>(rules: &[&'r Rule], task: &ReviewTask, diagnostic: &Diagnostic) -> Option<&'r Rule> {
    let rule = rules.iter().copied().find(|rule| rule.id == diagnostic.rule_id)?;
    let role = task.context.change.get_role(&diagnostic.path);
    rule.applies_to(&diagnostic.path, role).then_some(rule)
}

/// Returns one finding for each of `diagnostics`, sorted by location.
fn build_findings(rules: &[&Rule], task: &ReviewTask, mut diagnostics: Vec<Diagnostic>) -> Vec<Finding> {
    diagnostics.sort_by(Diagnostic::compare_by_location);

    let mut findings = Vec::new();
    for file_diagnostics in diagnostics.chunk_by(|left, right| left.path == right.path && left.side == right.side) {
        let first = &file_diagnostics[0];
        let source = task.context.change.read_text(first.side, finding::get_path_on_side(task, first));
        let masked_source = text::mask_secrets(source.as_deref().unwrap_or_default());
        let masked_lines: Vec<&str> = masked_source.lines().collect();

        for diagnostic in file_diagnostics {
            let rule = rules.iter().find(|rule| rule.id == diagnostic.rule_id);
            findings.extend(rule.map(|rule| finding::build_finding(task, rule, diagnostic.clone(), &masked_lines)));
        }
    }
    findings
}

/// Returns the files of `task` that a rule applies to and that `coverage` does not list as unreviewed.
fn list_reviewed_files(rules: &[&Rule], task: &ReviewTask, coverage: &Coverage) -> Vec<String> {
    let skipped_paths: BTreeSet<&String> = coverage.unreviewed.iter().map(|skipped| &skipped.file_path).collect();
    let is_reviewed = |file: &FileChange| {
        !skipped_paths.contains(&file.path) && rules.iter().any(|rule| rule.applies_to_either_side(file))
    };
    task.files.iter().filter(|file| is_reviewed(file)).map(|file| file.path.clone()).collect()
}

/// Narrows the persona's mandate to the ids and CWEs of `rules`.
fn build_mandate(rules: &[&Rule], task: &ReviewTask) -> Mandate {
    let kinds: BTreeSet<String> = rules.iter().flat_map(|rule| rule.cwe.iter().chain([&rule.id])).cloned().collect();
    Mandate { categories: task.persona.categories.clone(), kinds: Some(kinds.into_iter().collect()) }
}
