//! Reduces a function's summary to facts that can be compared between the two sides of a change.

use std::collections::BTreeSet;

use crate::analysis::taint::domain::{Check, Checks, Label, Value};
use crate::analysis::taint::model::{CharacterSet, Origin, RuleMask};
use crate::analysis::taint::solver::{EntrySummary, SinkHit, Solver};

/// A parameter, by its position, that reaches a sink: the rule, the sink's file id and the name of its function.
pub type SinkFact = (Option<usize>, usize, u64, Option<Box<str>>);

/// Data that the caller gets back, as a result or in an argument.
#[derive(PartialEq)]
struct Output {
    /// The position of the parameter. `None` for data that the function reads itself.
    parameter: Option<usize>,
    origin: Origin,
    rules: RuleMask,
    unverified: RuleMask,
    excluded: CharacterSet,
    has_prefix: bool,
}

#[derive(Default)]
pub struct FunctionFacts {
    /// With the number of distinct sinks for each.
    sinks: Vec<(SinkFact, usize)>,
    outputs: Vec<Output>,
    /// The edge (false, true, or any return), the parameter and the check.
    checks: Vec<(usize, Option<usize>, Check)>,
}

pub fn describe_sink<'a>(solver: &Solver<'a>, summary: &EntrySummary<'a>, hit: &SinkHit<'a>) -> Option<SinkFact> {
    let taint = hit.taint.as_ref().filter(|taint| taint.origin == Origin::Parameter && !taint.is_indirect)?;
    let ir = &hit.sink.file.ir;
    let mut enclosing = ir.list_enclosing_functions(ir.find_function_at(hit.sink.span.start));
    let function_name = enclosing.find_map(|id| ir.functions[id].name.clone());
    Some((find_parameter(solver, summary, taint.label), hit.rule, hit.sink.file.id, function_name))
}

fn find_parameter(solver: &Solver<'_>, summary: &EntrySummary<'_>, label: Label) -> Option<usize> {
    let root = solver.labels.find_root(label);
    summary.parameter_labels.iter().position(|parameter| *parameter == root)
}

impl FunctionFacts {
    pub fn new<'a>(solver: &Solver<'a>, summary: &EntrySummary<'a>) -> Self {
        let describe_hit = |hit: &SinkHit<'a>| {
            let is_unverified = hit.taint.as_ref().is_some_and(|taint| taint.unverified & 1 << hit.rule != 0);
            Some((describe_sink(solver, summary, hit)?, hit.sink.span, is_unverified))
        };
        let distinct_hits: BTreeSet<_> = summary.hits.iter().filter_map(describe_hit).collect();
        let distinct_hits: Vec<_> = distinct_hits.into_iter().collect();
        // A flow that no check precedes weighs more than one that some check does.
        let weigh_hits =
            |hits: &[(SinkFact, _, bool)]| (hits[0].0.clone(), hits.iter().map(|hit| if hit.2 { 1 } else { 2 }).sum());
        let sinks = distinct_hits.chunk_by(|left, right| left.0 == right.0).map(weigh_hits).collect();

        let taints = summary.result.iter().chain(&summary.effects).flat_map(Value::list_taints);
        let outputs = taints.filter(|taint| !taint.is_indirect).map(|taint| Output {
            parameter: find_parameter(solver, summary, taint.label),
            origin: taint.origin,
            rules: taint.rules & !solver.rules.verbatim,
            unverified: taint.unverified,
            excluded: taint.excluded,
            has_prefix: !taint.get_prefix().is_empty(),
        });

        let results =
            summary.result.iter().flat_map(|result| result.get_items().unwrap_or_default().iter().chain([result]));
        let edges = results
            .filter_map(|result| result.condition.as_ref())
            .flat_map(|condition| condition.edges.iter().enumerate());
        let edges = edges.filter_map(|(edge, checks)| Some((edge, checks.as_ref()?))).chain([(2, &summary.checks)]);
        let list_checks = |(edge, checks): (usize, &Checks)| -> Vec<_> {
            checks.iter().map(|(label, check)| (edge, find_parameter(solver, summary, label), check)).collect()
        };
        Self {
            sinks,
            outputs: outputs.filter(|output| output.rules != 0).collect(),
            checks: edges.flat_map(list_checks).collect(),
        }
    }

    /// Returns the sinks that a parameter reaches more often, or with fewer checks, than in `old`.
    pub fn list_new_sinks(&self, old: &Self) -> Vec<SinkFact> {
        self.sinks
            .iter()
            .filter(|(fact, weight)| *weight > old.get_sink_weight(fact))
            .map(|(fact, _)| fact.clone())
            .collect()
    }

    /// Returns true if callers get less safe data back, or fewer checks, than from `old`.
    pub fn has_weaker_results(&self, old: &Self) -> bool {
        let is_covered = |new: &Output| {
            old.outputs.iter().any(|old| {
                (old.parameter, old.origin) == (new.parameter, new.origin)
                    && new.rules & !old.rules == 0
                    && old.unverified & !new.unverified == 0
                    && new.excluded.is_superset(old.excluded)
                    && (new.has_prefix || !old.has_prefix)
            })
        };
        let is_kept = |(edge, parameter, old): &(usize, Option<usize>, Check)| {
            let on_edge = self
                .checks
                .iter()
                .filter(|(new_edge, new_parameter, _)| (new_edge, new_parameter) == (edge, parameter));
            on_edge.map(|(.., new)| new).any(|new| {
                old.safe & !new.safe == 0
                    && old.unverified & !(new.unverified | new.safe) == 0
                    && new.excluded.is_superset(old.excluded)
            })
        };
        !self.outputs.iter().all(is_covered) || !old.checks.iter().all(is_kept)
    }

    fn get_sink_weight(&self, fact: &SinkFact) -> usize {
        self.sinks.iter().find(|(known, _)| known == fact).map_or(0, |(_, weight)| *weight)
    }
}
