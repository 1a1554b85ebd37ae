//! Runs `flow` rules, and reports the flows that the change introduces.

mod diagnostics;
mod protections;
mod watched;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::diagnostics::FlowMatch;
use super::check::Check;
use super::{CheckOutput, Rule, differential};
use crate::analysis::taint::{Certainty, Flow, FlowSpec, MAX_RULES, Search};
use crate::change::FileChange;
use crate::engines::task::ReviewTask;
use crate::verdict::{Side, SkippedFile};

pub struct FlowCheck;

impl Check for FlowCheck {
    fn implements_rule(&self, rule: &Rule) -> bool {
        rule.flow.is_some()
    }

    fn run_rules(&self, rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput) {
        for rules in rules.chunks(MAX_RULES) {
            report_new_flows(rules, task, output);
        }
        let removed_protections = protections::find_removed_protections(rules, task, &output.diagnostics);
        output.diagnostics.extend(removed_protections);
        if let Some(error) = task.context.codebase.get_search_error() {
            output.coverage.concerns.push(format!("could not search the repository for data flows: {error}"));
        }
    }
}

pub fn list_specs<'r>(rules: &[&'r Rule]) -> Vec<&'r FlowSpec> {
    rules.iter().filter_map(|rule| rule.flow.as_deref()).collect()
}

fn report_new_flows(rules: &[&Rule], task: &ReviewTask, output: &mut CheckOutput) {
    let custom_rules = rules.iter().enumerate().map(|(index, rule)| u64::from(rule.file.is_some()) << index).sum();
    let search = Search { codebase: &task.context.codebase, specs: &list_specs(rules), custom_rules };
    let is_analyzed = |file: &Arc<FileChange>, side| {
        file.get_text(side).is_some() && rules.iter().any(|rule| rule.applies_to_side(file, side))
    };
    let files: Vec<_> = task.files.iter().filter(|file| is_analyzed(file, Side::Head)).collect();
    let result = search.find_flows(&files);

    let reasons_by_path: BTreeMap<_, _> =
        result.cutoffs.into_iter().rev().map(|cutoff| (cutoff.path, cutoff.reason)).collect();
    output
        .coverage
        .unreviewed
        .extend(reasons_by_path.into_iter().map(|(file_path, reason)| SkippedFile { file_path, reason }));

    let mut head = convert_flows(rules, task, Side::Head, result.head_flows);
    let mut base = convert_flows(rules, task, Side::Base, result.base_flows.clone());
    let mut introduced = remove_existing(task, head.clone(), base);
    if !introduced.is_empty() {
        // The code may have moved here from a file that has not been analyzed.
        let loses_code = |file: &&Arc<FileChange>| is_analyzed(file, Side::Base) && file.count_changed_lines().1 > 0;
        let other_files: Vec<_> = task.context.change.files.iter().filter(loses_code).collect();
        let origins = differential::find_move_origins(other_files, introduced.iter().map(|flow| &flow.candidate));
        let base_flows = result.base_flows.into_iter().chain(search.find_removed_flows(&origins)).collect();
        base = convert_flows(rules, task, Side::Base, base_flows);
        introduced = remove_existing(task, std::mem::take(&mut head), base);
    }

    differential::remove_duplicates(&mut introduced);
    output.diagnostics.extend(introduced.into_iter().map(|flow| flow.into_anchored_diagnostic(task)));
}

/// Returns one match for each rule, source and sink: the most certain, and of those the shortest.
fn convert_flows(rules: &[&Rule], task: &ReviewTask, side: Side, flows: Vec<Flow>) -> Vec<FlowMatch> {
    let mut matches: Vec<_> =
        flows.into_iter().filter_map(|flow| FlowMatch::new(rules[flow.rule], task, side, flow)).collect();
    matches.sort_by_cached_key(FlowMatch::get_rank);
    let mut seen_keys = rustc_hash::FxHashSet::default();
    matches.retain(|flow| seen_keys.insert(flow.get_key()));
    matches
}

/// Returns the flows of `head` that have no counterpart on `base` which is at least as certain.
fn remove_existing(task: &ReviewTask, head: Vec<FlowMatch>, mut base: Vec<FlowMatch>) -> Vec<FlowMatch> {
    let mut introduced = Vec::new();
    let mut unpaired_base = Vec::new();
    for certainty in [Certainty::Certain, Certainty::Unverified, Certainty::Uncertain] {
        unpaired_base.extend(base.extract_if(.., |flow| flow.certainty == certainty));
        let mut unpaired_head: Vec<_> = head.iter().filter(|flow| flow.certainty == certainty).cloned().collect();
        differential::remove_counterparts(&task.context.change, &mut unpaired_head, &mut unpaired_base);
        introduced.extend(unpaired_head);
    }
    introduced
}
