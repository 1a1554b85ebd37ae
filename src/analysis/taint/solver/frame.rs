//! Runs one function: a worklist over its control-flow graph.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::evaluate::{evaluate, evaluate_condition, evaluate_statement};
use super::hits::HitSet;
use super::loops::{ActiveLoop, resolve_item_hits};
use super::summary::Summary;
use super::{MAX_STEPS, Solver, contexts, events, guards, members, places, templates};
use crate::analysis::ir::{Block, BlockId, Expression, Kind, Span, Statement, Terminator, VariableId};
use crate::analysis::taint::domain::{
    Check, Checks, Condition, FileRef, FunctionRef, HopKind, Label, LabelKey, Location, NamePath, Shape, Slot,
    SlotKind, State, Taint, Value,
};
use crate::analysis::taint::model::{Library, Origin};

/// How many times a loop's body runs again with what the previous iteration assigned.
const MAX_REPEATS: u8 = 2;

/// What a function's result depends on besides its inputs.
#[derive(Clone, Default, Hash)]
pub struct CallContext<'a> {
    /// True if the run only collects the values of variables, and so reports nothing and loads no file.
    pub is_collecting: bool,
    pub is_in_handler: bool,
    pub is_awaited: bool,
    /// The name of the call that the function is a callback of.
    pub passed_to: Option<Rc<[&'a str]>>,
}

pub struct Frame<'s, 'a> {
    pub solver: &'s mut Solver<'a>,
    pub function: FunctionRef<'a>,
    pub file: FileRef<'a>,
    pub library: &'static Library,
    pub context: CallContext<'a>,
    /// The number of calls of named functions between the entry function and this one.
    pub distance: usize,
    /// True if the caller passed request input.
    pub has_input_argument: bool,
    /// If set, only the callbacks that overlap one of these spans run.
    pub focus: Option<Rc<[Span]>>,
    pub state: State<'a>,
    /// False after a call that never returns.
    pub is_reachable: bool,
    pub hits: HitSet<'a>,
    /// The calls that a bound kept request input from entering.
    pub cutoffs: Vec<Location<'a>>,
    pub loops: Vec<ActiveLoop<'a>>,
    /// The offsets of the calls that sleep.
    pub pauses: Vec<u32>,
    /// The argument slots whose objects have been modified.
    pub mutated_slots: Vec<Slot>,
    /// True if a call was not followed because of `distance`.
    pub is_limited: bool,
}

/// The blocks that are waiting to run.
struct Worklist<'a> {
    pending: BTreeSet<BlockId>,
    inputs: Vec<Option<State<'a>>>,
    /// The remaining repeats of each block that a back edge leads to. `None` for other blocks.
    repeats: Vec<Option<u8>>,
}

impl<'s, 'a> Frame<'s, 'a> {
    pub fn new(solver: &'s mut Solver<'a>, function: FunctionRef<'a>, mut context: CallContext<'a>) -> Self {
        let library = Library::for_file(function.file);
        context.is_in_handler = context.is_in_handler || contexts::is_handler(function);
        Self {
            solver,
            function,
            file: function.file,
            library,
            context,
            distance: 0,
            has_input_argument: false,
            focus: None,
            state: State::default(),
            is_reachable: true,
            hits: HitSet::default(),
            cutoffs: Vec::new(),
            loops: Vec::new(),
            pauses: Vec::new(),
            mutated_slots: Vec::new(),
            is_limited: false,
        }
    }

    pub fn locate(&self, span: Span) -> Location<'a> {
        Location { file: self.file, span }
    }

    /// Returns the key of the data that the code at `span` produces.
    pub fn get_site_key(&self, span: Span) -> LabelKey {
        LabelKey::Site(self.file.id, span.start ^ span.end.rotate_left(16))
    }

    /// Returns new data of `origin`, with the checks that hold for `label`.
    pub fn create_taint(&self, origin: Origin, label: Label, span: Span) -> Value<'a> {
        let taint = Taint::new(origin, label, self.solver.rules.get_rules_for(origin), self.locate(span));
        let mut value = Value::from_taints([taint]);
        value.apply_checks(&self.state.checks, &self.solver.labels);
        value
    }

    /// Returns the part of the request that `name` stands for.
    pub fn create_input(&mut self, name: &str, span: Span) -> Value<'a> {
        let label = self.solver.labels.get_root(LabelKey::Name(name.into()));
        self.create_taint(Origin::Input, label, span)
    }

    pub fn assume(&mut self, checks: &Checks) {
        if !self.solver.ignores_protections && !checks.is_empty() {
            self.solver.step_count += self.state.count_slots();
            let rules = &self.solver.rules;
            let add_implied = |(label, check): (Label, Check)| {
                let safe_rules = (0..rules.specs.len()).filter(|rule| rules.is_safe_without(*rule, check.excluded, ""));
                (label, Check { implied: safe_rules.map(|rule| 1 << rule).sum(), ..check })
            };
            self.state.apply_checks(&checks.iter().map(add_implied).collect(), &self.solver.labels);
        }
    }

    /// Binds the parameter or receiver `variable` to the object that the caller passed.
    pub fn bind_input(&mut self, variable: VariableId, mut value: Value<'a>) {
        let parameters = &self.function.get_function().parameters;
        if let Some(parameter) = parameters.iter().find(|parameter| parameter.variable == variable) {
            value = members::apply_type(self, value, parameter.type_name.as_ref());
        }
        if value.path.is_none() {
            value.path = Some(NamePath::from_variable(&self.file.ir.variables[variable].name));
        }
        if value.identity == 0 {
            value.identity = self.solver.create_identity();
        }
        let slot = Slot::from_variable(self.file, variable);
        self.state.set(Slot { kind: SlotKind::Argument, ..slot }, value.clone());
        self.state.set(slot, value);
    }

    /// Runs the function from the current state.
    pub fn run(mut self) -> Summary<'a> {
        let blocks = &self.function.get_function().blocks;
        let mut worklist = Worklist::new(blocks, std::mem::take(&mut self.state));
        let mut results = Vec::new();
        let mut exit_state: Option<State<'a>> = None;

        self.solver.stack.push(self.function.get_key());
        while self.solver.step_count <= MAX_STEPS
            && let Some((id, state)) = worklist.pop()
        {
            self.solver.step_count += 1 + state.count_slots() / 4;
            self.state = state;
            let Some(result) = self.run_block(id, &blocks[id], &mut worklist) else { continue };
            results.push((result, self.state.checks.clone()));
            if !self.context.is_collecting {
                self.state.remove_locals();
            }
            match &mut exit_state {
                Some(exit_state) => exit_state.join(&self.state),
                None => exit_state = Some(std::mem::take(&mut self.state)),
            }
        }
        self.solver.stack.pop();

        resolve_item_hits(&mut self);
        Summary {
            result: (!results.is_empty()).then(|| guards::merge_results(&results)),
            exit_state: exit_state.unwrap_or_default(),
            mutated_slots: self.mutated_slots,
            hits: self.hits.into_vec(),
            cutoffs: self.cutoffs,
            has_pause: !self.pauses.is_empty(),
            distance_limit: self.is_limited.then_some(self.distance),
        }
    }

    /// Runs `block` and queues its successors. Returns the function's result if the block returns.
    fn run_block(&mut self, id: BlockId, block: &'a Block, worklist: &mut Worklist<'a>) -> Option<Value<'a>> {
        let queue_handler = |worklist: &mut Worklist<'a>, state: &State<'a>| {
            block.handler.into_iter().for_each(|handler| worklist.push(id, handler, state.clone()));
        };
        self.is_reachable = true;
        queue_handler(worklist, &self.state);
        for statement in &block.statements {
            match statement {
                Statement::Assign { target, value, span } => {
                    let value = evaluate(self, value);
                    places::assign(self, target, value, *span);
                }
                Statement::Evaluate(expression) => evaluate_statement(self, expression),
            }
            if !self.is_reachable {
                break;
            }
        }
        if !block.statements.is_empty() {
            queue_handler(worklist, &self.state);
        }

        match &block.terminator {
            _ if !self.is_reachable => {}
            Terminator::Throw => {}
            Terminator::Jump(target) => worklist.push(id, *target, std::mem::take(&mut self.state)),
            Terminator::Branch { condition, when_true, when_false } => {
                let value = evaluate_condition(self, condition);
                let edges = guards::test_truth(self, &value).to_condition().edges;
                let state = std::mem::take(&mut self.state);
                for ((checks, truth), target) in edges.into_iter().zip([false, true]).zip([when_false, when_true]) {
                    let Some(checks) = checks.filter(|_| self.is_reachable) else { continue };
                    self.state = state.clone();
                    self.assume(&checks);
                    self.refine_temporary(condition, truth);
                    worklist.push(id, *target, std::mem::take(&mut self.state));
                }
            }
            Terminator::Iterate { collection, body, when_empty } => {
                let collection = evaluate(self, collection);
                worklist.push(id, *body, self.state.clone());
                if !matches!(&collection.shape, Shape::List { items, is_ordered: true } if !items.is_empty()) {
                    // An empty collection holds no data, so a loop that checks each item checks all of them.
                    let checks = guards::trust_value(self, &collection);
                    self.assume(&checks);
                    worklist.push(id, *when_empty, std::mem::take(&mut self.state));
                }
            }
            Terminator::Return(expression) => return self.run_return(expression),
        }
        None
    }

    fn run_return(&mut self, expression: &'a Expression) -> Option<Value<'a>> {
        let result = evaluate(self, expression);
        events::observe_return(self, &result, expression.span);
        templates::observe_return(self, &result, expression.span);
        let location = self.locate(expression.span);
        self.is_reachable.then(|| result.map_taints(|taint| taint.trace.push(HopKind::Return, location)))
    }

    /// Records that the left operand of `&&` or `||` is `truth`, which the whole expression is then too.
    fn refine_temporary(&mut self, condition: &Expression, truth: bool) {
        let Kind::Variable(id) = condition.kind else { return };
        let slot = Slot::from_variable(self.file, id);
        let Some(mut value) = self.state.get(slot).filter(|_| self.file.ir.variables[id].is_single_use).cloned() else {
            return;
        };
        if truth {
            let edges = [None, Some(Checks::default())];
            value.condition = Some(Rc::new(Condition { edges, is_inherited: false }));
        }
        self.state.set(slot, if truth { value } else { Shape::Null.into() });
    }
}

impl<'a> Worklist<'a> {
    fn new(blocks: &[Block], entry_state: State<'a>) -> Self {
        let mut repeats = vec![None; blocks.len()];
        for (id, block) in blocks.iter().enumerate() {
            if let Terminator::Jump(target) | Terminator::Branch { when_true: target, .. } = block.terminator
                && target <= id
            {
                repeats[target] = Some(MAX_REPEATS);
            }
        }
        let mut inputs = vec![None; blocks.len()];
        let pending = inputs.first_mut().map(|input| *input = Some(entry_state)).map(|()| 0).into_iter().collect();
        Self { pending, inputs, repeats }
    }

    fn pop(&mut self) -> Option<(BlockId, State<'a>)> {
        let id = self.pending.pop_first()?;
        let state = if self.repeats[id].is_some() { self.inputs[id].clone() } else { self.inputs[id].take() };
        Some((id, state?))
    }

    fn push(&mut self, source: BlockId, target: BlockId, state: State<'a>) {
        let input = &mut self.inputs[target];
        if target <= source {
            let Some(repeats @ 1..) = &mut self.repeats[target] else { return };
            if input.as_ref().is_some_and(|input| !input.lacks_facts_of(&state)) {
                return;
            }
            *repeats -= 1;
        }
        match input {
            Some(input) => input.join(&state),
            None => *input = Some(state),
        }
        self.pending.insert(target);
    }
}
