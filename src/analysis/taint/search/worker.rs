//! Runs the search for one group of changed files.

use std::collections::{BTreeSet, VecDeque};
use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use typed_arena::Arena;

use super::callers::UsedName;
use super::entries::{self, find_counterpart};
use super::exposure::{Exposure, ExposureCache};
use super::facts::{FunctionFacts, SinkFact, describe_sink};
use super::{Search, SearchResult, renderers};
use crate::analysis::index::overlaps_any;
use crate::analysis::ir::{FunctionId, Kind, Span, TOP_LEVEL};
use crate::analysis::taint::domain::{Certainty, FileRef, FunctionRef, HopKind, Location};
use crate::analysis::taint::flows::{Cutoff, Flow, SourceLocation};
use crate::analysis::taint::model::{Origin, RuleTable};
use crate::analysis::taint::solver::{EntrySummary, SinkHit, Solver, SolverInputs, analyze_entry, is_handler};
use crate::change::FileChange;
use crate::verdict::Side;

/// How many levels of callers above an edited function are analyzed.
const MAX_CALLER_LEVELS: usize = 8;
/// How many calling functions are analyzed for one changed file.
const MAX_CALLERS_PER_FILE: usize = 400;

/// A name whose users are yet to be analyzed.
struct PendingName<'a> {
    name: UsedName,
    declaring_file: FileRef<'a>,
    edit: Location<'a>,
    level: usize,
    /// True if a parameter reaches a sink that it did not reach before.
    has_new_sink: bool,
}

/// One file on both sides, with the spans of interest in each.
struct Selection<'a> {
    head: FileRef<'a>,
    head_spans: Rc<[Span]>,
    base: Option<FileRef<'a>>,
    base_spans: Rc<[Span]>,
    /// The edit that led here. `None` if the spans are the edits.
    edit: Option<Location<'a>>,
    level: usize,
}

struct Worker<'a> {
    head: Solver<'a>,
    base: Solver<'a>,
    /// The base without its guards and sanitizers.
    unprotected_base: Solver<'a>,
    exposures: ExposureCache,
    pending_names: VecDeque<PendingName<'a>>,
    searched_names: FxHashSet<UsedName>,
    analyzed: FxHashSet<(Side, (u64, FunctionId))>,
    /// Flows from the parameters of functions that count only if nothing calls those functions.
    conditional_flows: Vec<(FunctionRef<'a>, Flow)>,
    result: SearchResult,
}

/// Analyzes `files`. Unless `includes_head`, only the code that they lose is analyzed.
pub fn search_files(
    search: &Search<'_>,
    changed_names: &FxHashSet<Box<str>>,
    files: &[&Arc<FileChange>],
    includes_head: bool,
) -> SearchResult {
    let arena = Arena::new();
    let create_rules = || RuleTable::new(search.specs, search.custom_rules);
    let mut rules = create_rules();
    rules.resolves_types = rules.crosses_files() && rules.get_rules_for(Origin::Item) != 0;
    let inputs = SolverInputs { rules: Rc::new(rules), arena: &arena, changed_names };
    let loop_inputs = SolverInputs { rules: Rc::new(create_rules().with_type_resolution()), ..inputs.clone() };
    let [mut worker, mut loop_worker] = [inputs, loop_inputs].map(|inputs| Worker::new(search, &inputs));

    for file in files {
        match (includes_head, worker.head.rules.crosses_files()) {
            (true, true) => worker.analyze_edits(file),
            (true, false) => worker.analyze_within_file(file, &mut loop_worker),
            (false, _) => {
                worker.analyze_removed_code(file);
                if !take(&mut worker.base.loop_spans).is_empty() {
                    loop_worker.analyze_removed_code(file);
                }
            }
        }
    }
    worker.analyze_callers(files.len() * MAX_CALLERS_PER_FILE);

    let Worker { head, conditional_flows, mut result, .. } = worker;
    result.head_flows.extend(
        conditional_flows.into_iter().filter(|(function, _)| !head.was_called(*function)).map(|(_, flow)| flow),
    );
    result.head_flows.extend(loop_worker.result.head_flows);
    result.base_flows.extend(loop_worker.result.base_flows);
    result
}

impl<'a> Worker<'a> {
    fn new(search: &Search<'a>, inputs: &SolverInputs<'a>) -> Self {
        let [head, base, mut unprotected_base] = [Side::Head, Side::Base, Side::Base]
            .map(|side| Solver::new(search.codebase.get_tree(side), inputs.clone()));
        unprotected_base.ignores_protections = true;
        Self {
            head,
            base,
            unprotected_base,
            exposures: ExposureCache::default(),
            pending_names: VecDeque::new(),
            searched_names: FxHashSet::default(),
            analyzed: FxHashSet::default(),
            conditional_flows: Vec::new(),
            result: SearchResult::default(),
        }
    }

    fn load_base(&mut self, change: &FileChange) -> Option<FileRef<'a>> {
        change.get_text(Side::Base).and_then(|_| self.base.load_file(change.get_path_on(Side::Base)))
    }

    /// For rules that stay within a file, except that `loop_worker` follows the items of loops into other files.
    ///
    /// Base is analyzed only if head has a flow.
    fn analyze_within_file(&mut self, change: &FileChange, loop_worker: &mut Self) {
        let Some(head) = self.head.load_file(&change.path) else { return };
        let flow_counts = [self.result.head_flows.len(), loop_worker.result.head_flows.len()];
        let spans = entries::list_affected_spans(head, entries::list_edited_spans(change, head, Side::Head)).into();
        for summary in self.analyze_head_spans(head, &spans) {
            self.add_cutoffs(&summary, None, Location { file: head, span: Span::default() });
        }
        let (edited_loops, other_loops) = self.head.loop_spans.drain(..).partition(|span| overlaps_any(&spans, *span));
        loop_worker.analyze_head_spans(head, &list_starts(edited_loops));
        if flow_counts == [self.result.head_flows.len(), loop_worker.result.head_flows.len()] {
            return;
        }

        if let Some(base) = self.load_base(change) {
            // Both sides cover the same code, so that an old flow is not paired with a new copy of itself.
            let whole_file = [Span { start: 0, end: u32::MAX }].into();
            self.analyze_head_spans(head, &whole_file);
            self.analyze_base_spans(base, &whole_file);
            loop_worker.analyze_head_spans(head, &list_starts([other_loops, take(&mut self.head.loop_spans)].concat()));
            loop_worker.analyze_base_spans(base, &list_starts(take(&mut self.base.loop_spans)));
        }
        // What `loop_worker` has resolved replaces what was guessed from names.
        let is_guess = |flow: &Flow| flow.origin == Some(Origin::Item) && flow.certainty == Certainty::Uncertain;
        self.result.head_flows.retain(|flow| !is_guess(flow));
        self.result.base_flows.retain(|flow| !is_guess(flow));
    }

    /// Adds the flows of the functions that overlap `spans`, and returns their summaries.
    fn analyze_head_spans(&mut self, file: FileRef<'a>, spans: &Rc<[Span]>) -> Vec<EntrySummary<'a>> {
        let analyze_function = |id| {
            let summary = self.analyze_once(Side::Head, FunctionRef { file, id }, Some(spans))?;
            self.add_head_flows(&summary, None);
            Some(summary)
        };
        entries::list_overlapping_functions(file, spans).into_iter().filter_map(analyze_function).collect()
    }

    fn analyze_removed_code(&mut self, change: &FileChange) {
        if let Some(base) = self.load_base(change) {
            self.analyze_base_spans(base, &entries::list_edited_spans(change, base, Side::Base).into());
        }
    }

    fn analyze_base_spans(&mut self, file: FileRef<'a>, spans: &Rc<[Span]>) {
        for id in entries::list_overlapping_functions(file, spans) {
            self.analyze_base_function(FunctionRef { file, id }, spans);
        }
    }

    fn analyze_edits(&mut self, change: &FileChange) {
        let Some(head) = self.head.load_file(&change.path) else { return };
        let base = self.load_base(change);
        let edits = entries::list_edited_spans(change, head, Side::Head);
        let base_edits = base.map(|base| entries::list_edited_spans(change, base, Side::Base)).unwrap_or_default();
        self.analyze_selection(&Selection {
            head,
            head_spans: edits.as_slice().into(),
            base,
            base_spans: base_edits.into(),
            edit: None,
            level: 0,
        });

        if head.is_template {
            let edit = Location { file: head, span: edits.first().copied().unwrap_or_default() };
            for name in renderers::list_rendered_names(&self.head, head, &edits) {
                self.queue_name(name, head, edit, 0, false);
            }
        }

        // An edited constant or field affects the code that uses it.
        let Some(base) = base else { return };
        let is_unchanged_import = |(name, _): &(&str, Span)| {
            let get_import = |file: FileRef<'a>| {
                let constant = file.ir.variables[file.ir.find_global(name)?].constant.as_ref()?;
                if let Kind::Import { specifier, members } = &constant.kind { Some((specifier, members)) } else { None }
            };
            get_import(head).is_some() && get_import(base).is_none_or(|old| Some(old) == get_import(head))
        };
        for (name, span) in
            entries::list_defined_names(head, &edits).into_iter().filter(|definition| !is_unchanged_import(definition))
        {
            let edit = Location { file: head, span };
            self.analyze_uses(head, Some(base), &UsedName::from_declaration(head, name), edit, 0);
            if edit.get_text().contains('^') && base.source.contains(name) {
                self.queue_name(UsedName::from_declaration(head, name), head, edit, 0, false);
            }
        }
        for (name, span) in entries::list_retyped_classes(head, base).into_iter().zip(edits.first().into_iter().cycle())
        {
            self.queue_name(
                UsedName::from_declaration(head, name),
                head,
                Location { file: head, span: *span },
                0,
                false,
            );
        }
    }

    /// Analyzes the functions that mention `name`, and returns how many mentions there are.
    fn analyze_uses(
        &mut self,
        head: FileRef<'a>,
        base: Option<FileRef<'a>>,
        name: &UsedName,
        edit: Location<'a>,
        level: usize,
    ) -> usize {
        let head_spans: Rc<[Span]> = name.list_spans(head).into();
        let base_spans = base.map(|base| name.list_spans(base)).unwrap_or_default().into();
        let use_count = head_spans.len();
        self.analyze_selection(&Selection { head, head_spans, base, base_spans, edit: Some(edit), level });
        use_count
    }

    fn analyze_callers(&mut self, max_use_count: usize) {
        let mut use_count = 0;
        while let Some(PendingName { name, declaring_file, edit, level, has_new_sink }) = self.pending_names.pop_front()
        {
            let is_within_bounds = level < MAX_CALLER_LEVELS && use_count < max_use_count;
            let (paths, is_truncated) = if is_within_bounds {
                name.find_user_paths(self.head.tree, declaring_file)
            } else {
                (Vec::new(), true)
            };
            if is_truncated && has_new_sink {
                let reason =
                    format!("a parameter of `{}` reaches a sink, and it has too many callers to analyze", name.word);
                self.result.cutoffs.push(Cutoff { path: edit.file.path.to_string(), reason });
            }
            for path in paths {
                let Some(head) = self.head.load_file(&path).filter(|file| !file.is_bundle()) else { continue };
                let base = match self.head.tree.codebase.change.find_file(&path) {
                    Some(change) => self.load_base(change),
                    None => self.base.load_file(&path),
                };
                use_count += self.analyze_uses(head, base, &name, edit, level + 1);
                for alias in entries::list_import_aliases(head, &name.word) {
                    use_count +=
                        self.analyze_uses(head, base, &UsedName::from_declaration(head, alias), edit, level + 1);
                }
            }
        }
    }

    fn queue_name(
        &mut self,
        name: UsedName,
        declaring_file: FileRef<'a>,
        edit: Location<'a>,
        level: usize,
        has_new_sink: bool,
    ) {
        if self.searched_names.insert(name.clone()) {
            for solver in [&mut self.head, &mut self.base] {
                solver.changed_names.insert(name.word.as_str().into());
            }
            self.pending_names.push_back(PendingName { name, declaring_file, edit, level, has_new_sink });
        }
    }

    fn analyze_selection(&mut self, selection: &Selection<'a>) {
        for id in entries::list_overlapping_functions(selection.head, &selection.head_spans) {
            self.compare_function(selection, FunctionRef { file: selection.head, id });
        }
        if let Some(base) = selection.base {
            // A flow of base that is not found again on head would be paired with a new copy of itself.
            for id in entries::list_overlapping_functions(base, &selection.base_spans) {
                if let Some(id) = find_counterpart(base, id, selection.head).filter(|id| *id != TOP_LEVEL) {
                    self.compare_function(selection, FunctionRef { file: selection.head, id });
                }
            }
            self.analyze_base_spans(base, &selection.base_spans);
        }
    }

    /// Analyzes `function` and its counterpart on base, and queues its callers if it has become less safe.
    fn compare_function(&mut self, selection: &Selection<'a>, function: FunctionRef<'a>) {
        let Some(summary) = self.analyze_once(Side::Head, function, Some(&selection.head_spans)) else { return };
        let own_span = function.get_function().span;
        let own_edit = selection.head_spans.iter().find(|span| span.overlaps(own_span)).copied().unwrap_or(own_span);
        let edit = selection.edit.unwrap_or(Location { file: function.file, span: own_edit });

        let counterpart = selection
            .base
            .and_then(|file| Some(FunctionRef { file, id: find_counterpart(function.file, function.id, file)? }));
        let old_summary = counterpart.and_then(|old| self.analyze_base_function(old, &selection.base_spans));
        let has_conditional_flows = self.add_head_flows(&summary, Some(edit));
        self.add_cutoffs(&summary, old_summary.as_ref(), edit);

        let facts = FunctionFacts::new(&self.head, &summary);
        let old_facts = old_summary.map(|old_summary| FunctionFacts::new(&self.base, &old_summary));
        let new_sinks = facts.list_new_sinks(old_facts.as_ref().unwrap_or(&FunctionFacts::default()));
        if let Some((old, old_facts)) = counterpart.zip(old_facts.as_ref()).filter(|_| !new_sinks.is_empty()) {
            self.add_unprotected_flows(&summary, &new_sinks, [old, function], old_facts, edit);
        }

        // The callers of a new function are edits themselves, unless it overrides a method or a route names it.
        let may_have_old_callers =
            counterpart.is_some() || function.get_function().owner.is_some() || is_handler(function);
        let is_weaker = old_facts.is_some_and(|old_facts| facts.has_weaker_results(&old_facts));
        if (has_conditional_flows || is_weaker || may_have_old_callers && !new_sinks.is_empty())
            && let Some(name) = UsedName::from_function(function.file, function.id)
        {
            let has_new_sink = counterpart.is_some() && !new_sinks.is_empty();
            self.queue_name(name, function.file, edit, selection.level, has_new_sink);
        }
    }

    fn analyze_base_function(&mut self, function: FunctionRef<'a>, spans: &Rc<[Span]>) -> Option<EntrySummary<'a>> {
        let summary = self.analyze_once(Side::Base, function, Some(spans))?;
        for hit in &summary.hits {
            let Some(flow) = Flow::from_hit(hit, &self.base.rules).filter(|_| is_reported(&self.base.rules, hit))
            else {
                continue;
            };
            let declaration = flow.hops.first().filter(|_| flow.origin == Some(Origin::Parameter));
            let is_internal = declaration.is_some_and(|(_, SourceLocation { file, span })| {
                self.exposures.classify_function(self.base.tree, file, file.ir.find_function_at(span.start))
                    == Exposure::Internal
            });
            self.result.base_flows.extend((!is_internal).then_some(flow));
        }
        Some(summary)
    }

    /// Returns `None` if `function` has been analyzed before, for itself or as a callback.
    fn analyze_once(
        &mut self,
        side: Side,
        function: FunctionRef<'a>,
        spans: Option<&Rc<[Span]>>,
    ) -> Option<EntrySummary<'a>> {
        let solver = if side.is_head() { &mut self.head } else { &mut self.base };
        let declaration = function.get_function();
        if function.id == TOP_LEVEL {
            let named_spans =
                function.file.ir.functions.iter().filter(|inner| inner.name.is_some()).map(|inner| inner.span);
            let is_in_named_function =
                |span: &Span| named_spans.clone().any(|outer| outer.start <= span.start && span.end <= outer.end + 1);
            let is_needed = spans.is_none_or(|spans| !spans.iter().all(is_in_named_function));
            return is_needed.then(|| analyze_entry(solver, function, spans.cloned()));
        }
        let is_covered = declaration.name.is_none() && solver.was_called(function);
        (!is_covered && !declaration.blocks.is_empty() && self.analyzed.insert((side, function.get_key())))
            .then(|| analyze_entry(solver, function, None))
    }

    /// Adds the flows of `summary`. Returns true if some count only if their function has no caller.
    fn add_head_flows(&mut self, summary: &EntrySummary<'a>, edit: Option<Location<'a>>) -> bool {
        let conditional_count = self.conditional_flows.len();
        for hit in &summary.hits {
            let Some(mut flow) = Flow::from_hit(hit, &self.head.rules).filter(|_| is_reported(&self.head.rules, hit))
            else {
                continue;
            };
            flow.edit = edit.map(SourceLocation::from);
            let Some(taint) = hit.taint.as_ref().filter(|taint| taint.origin == Origin::Parameter) else {
                self.result.head_flows.push(flow);
                continue;
            };

            let hops = taint.trace.list_hops();
            let declarations = hops.iter().filter(|(kind, _)| matches!(kind, HopKind::Source | HopKind::Parameter));
            let mut functions = declarations
                .map(|(_, Location { file, span })| FunctionRef { file, id: file.ir.find_function_at(span.start) });
            let mut classify = |function: FunctionRef<'a>| {
                self.exposures.classify_function(self.head.tree, function.file, function.id)
            };
            let Some(function) = functions.next() else { continue };
            let exposure = classify(function);
            // A published function answers for its own parameters, so one more caller of it adds little.
            if exposure == Exposure::Published && functions.any(|callee| classify(callee) == Exposure::Published) {
                flow.certainty = Certainty::Uncertain;
            }
            match exposure {
                Exposure::Published => self.result.head_flows.push(flow),
                Exposure::Undeclared => self.conditional_flows.push((function, flow)),
                Exposure::Internal => {}
            }
        }
        self.conditional_flows.len() > conditional_count
    }

    /// Adds the flows to `new_sinks` that a guard or sanitizer stopped in the function `old`.
    fn add_unprotected_flows(
        &mut self,
        summary: &EntrySummary<'a>,
        new_sinks: &[SinkFact],
        [old, new]: [FunctionRef<'a>; 2],
        old_facts: &FunctionFacts,
        edit: Location<'a>,
    ) {
        let unprotected_summary = analyze_entry(&mut self.unprotected_base, old, None);
        let unprotected_facts = FunctionFacts::new(&self.unprotected_base, &unprotected_summary);
        // A position identifies a parameter only while the signature is the same.
        let get_parameter_name = |function: FunctionRef<'a>, position: Option<usize>| {
            Some(function.file.get_text(function.get_function().parameters.get(position?)?.span))
        };
        let mut protected_sinks = unprotected_facts.list_new_sinks(old_facts);
        protected_sinks.retain(|(position, ..)| {
            get_parameter_name(old, *position).is_some_and(|name| Some(name) == get_parameter_name(new, *position))
        });
        for hit in summary.hits.iter().filter(|hit| !hit.site.is_uncertain) {
            let Some(fact) = describe_sink(&self.head, summary, hit) else { continue };
            if new_sinks.contains(&fact)
                && protected_sinks.contains(&fact)
                && let Some(flow) = Flow::from_hit(hit, &self.head.rules)
            {
                self.result.head_flows.push(Flow {
                    edit: Some(edit.into()),
                    lost_protection: true,
                    certainty: Certainty::Unverified,
                    ..flow
                });
            }
        }
    }

    fn add_cutoffs(&mut self, summary: &EntrySummary<'a>, old_summary: Option<&EntrySummary<'a>>, edit: Location<'a>) {
        let is_edited = |cutoff: &&Location<'a>| cutoff.file.id == edit.file.id && cutoff.span.overlaps(edit.span);
        let is_new = old_summary.is_none_or(|old_summary| old_summary.cutoffs.is_empty());
        if let Some(cutoff) = summary.cutoffs.iter().find(|cutoff| is_new || is_edited(cutoff)) {
            let line = cutoff.file.get_lines(cutoff.span).start;
            let reason = format!("data flow analysis reached its limit at {}:{line}", cutoff.file.path);
            self.result.cutoffs.push(Cutoff { path: edit.file.path.to_string(), reason });
        }
    }
}

/// Returns the first byte of each of `spans`, sorted, so that no result contains another.
fn list_starts(spans: Vec<Span>) -> Rc<[Span]> {
    let starts: BTreeSet<_> = spans.into_iter().map(|span| span.start).collect();
    starts.into_iter().map(|start| Span { start, end: start + 1 }).collect()
}

/// Returns false for a parameter that reaches a sink which counts only for request input.
fn is_reported(rules: &RuleTable<'_>, hit: &SinkHit<'_>) -> bool {
    hit.taint.as_ref().is_none_or(|taint| rules.specs[hit.rule].get_origins(hit.site).contains(&taint.origin))
}
