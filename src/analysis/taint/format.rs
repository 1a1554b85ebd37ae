//! Prints the summary of each function in a file, for `tribunal debug summary` and for snapshot tests.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use typed_arena::Arena;

use super::domain::{Check, Checks, FunctionRef, Label, Taint, Value};
use super::flows::Flow;
use super::model::{CharacterSet, FlowSpec, Origin, RuleMask, RuleTable};
use super::solver::{EntrySummary, Solver, SolverInputs, analyze_entry};
use crate::analysis::index::SourceTree;

/// Returns `None` if `path` cannot be parsed. `rule_ids` names each of `specs`.
pub fn format_summaries(tree: SourceTree<'_>, path: &str, specs: &[&FlowSpec], rule_ids: &[&str]) -> Option<String> {
    let arena = Arena::new();
    let changed_names = FxHashSet::default();
    let inputs =
        SolverInputs { rules: Rc::new(RuleTable::new(specs, 0)), arena: &arena, changed_names: &changed_names };
    let mut solver = Solver::new(tree, inputs);
    let file = solver.load_file(path)?;

    let mut lines = Vec::new();
    for (id, function) in file.ir.functions.iter().enumerate() {
        let summary = analyze_entry(&mut solver, FunctionRef { file, id }, None);
        let parameter_names = function.parameters.iter().map(|parameter| file.get_text(parameter.span)).collect();
        let facts = SummaryFormatter { solver: &solver, summary: &summary, parameter_names, rule_ids }.list_facts();
        if !facts.is_empty() {
            let name: Vec<_> = function.owner.iter().chain(&function.name).map(|part| &**part).collect();
            lines.push(format!("function {id} {}\n", name.join(".")).replace(" \n", "\n"));
            lines.extend(facts.into_iter().map(|fact| format!("  {fact}\n")));
        }
    }
    Some(lines.concat())
}

struct SummaryFormatter<'f, 'a> {
    solver: &'f Solver<'a>,
    summary: &'f EntrySummary<'a>,
    parameter_names: Vec<&'a str>,
    rule_ids: &'f [&'f str],
}

impl<'a> SummaryFormatter<'_, 'a> {
    fn list_facts(&self) -> Vec<String> {
        let mut facts = Vec::new();
        for flow in self.summary.hits.iter().filter_map(|hit| Flow::from_hit(hit, &self.solver.rules)) {
            let source = flow.source.as_ref().map_or("", |source| source.get_text());
            let sink = format!("{}:{}", flow.sink.file.path, flow.sink.get_lines().start);
            facts.push(format!("{source} -> sink {} at {sink} ({:?})", self.rule_ids[flow.rule], flow.certainty));
        }
        facts.extend(self.summary.result.iter().flat_map(|result| self.list_value_facts(result, "result")));
        facts.extend(self.summary.effects.iter().flat_map(|object| self.list_value_facts(object, "argument")));
        facts.extend(self.list_check_facts(&self.summary.checks, "on return"));
        let condition = self.summary.result.as_ref().and_then(|result| result.condition.as_ref());
        for (checks, edge) in condition.iter().flat_map(|condition| condition.edges.iter().zip(["if false", "if true"]))
        {
            facts.extend(checks.iter().flat_map(|checks| self.list_check_facts(checks, edge)));
        }
        facts.sort();
        facts.dedup();
        facts
    }

    fn list_value_facts(&self, value: &Value<'a>, destination: &str) -> Vec<String> {
        let format_taint = |taint: Taint<'a>| {
            let source = taint.trace.list_hops().first().map_or("", |(_, location)| location.get_text());
            let prefix = taint.prefix.as_ref().map(|prefix| format!(" after {prefix:?}")).unwrap_or_default();
            let safe_rules = self.format_safe_rules(!taint.rules, taint.excluded);
            format!("{source} -> {destination}{prefix}{safe_rules}")
        };
        value.list_taints().into_iter().map(format_taint).collect()
    }

    fn list_check_facts(&self, checks: &Checks, edge: &str) -> Vec<String> {
        let find_name = |label: Label| {
            let root = self.solver.labels.find_root(label);
            Some(self.parameter_names[self.summary.parameter_labels.iter().position(|parameter| *parameter == root)?])
        };
        let format_check = |(label, check): (Label, Check)| {
            Some(format!(
                "{} is checked {edge}{}",
                find_name(label)?,
                self.format_safe_rules(check.safe, check.excluded)
            ))
        };
        checks.iter().filter_map(format_check).collect()
    }

    fn format_safe_rules(&self, safe: RuleMask, excluded: CharacterSet) -> String {
        let rules = &self.solver.rules;
        let injection_rules =
            (0..self.rule_ids.len()).filter(|rule| rules.get_rules_for(Origin::Input) & 1 << rule != 0);
        let is_safe = |rule: &usize| safe & 1 << rule != 0 || rules.is_safe_without(*rule, excluded, "'");
        let safe_ids: Vec<_> = injection_rules.clone().filter(is_safe).map(|rule| self.rule_ids[rule]).collect();
        match safe_ids.len() {
            0 => String::new(),
            count if count == injection_rules.count() => ", safe".into(),
            _ => format!(", safe for {}", safe_ids.join(" ")),
        }
    }
}
