//! Lays out branches, loops, switches and exception handlers as a graph of blocks.

use super::Builder;
use crate::analysis::ir::{
    Block, BlockId, Expression, FunctionId, Handler, Kind, Loop, Span, Statement, Terminator, VariableId,
};
use crate::syntax::node::Node;

/// A block that may not have been started yet.
#[derive(Clone, Copy)]
struct Label(usize);

/// The graph of one function. Until [`Self::into_blocks`], edges hold labels.
pub struct Graph<'t> {
    pub function: FunctionId,
    blocks: Vec<Block>,
    block_by_label: Vec<BlockId>,
    /// False once the last block has its terminator.
    is_open: bool,
    handler: Option<Label>,
    jump_targets: Vec<JumpTarget<'t>>,
    /// The label of the statement that is about to be lowered.
    pending_label: Option<&'t str>,
    is_in_cleanup: bool,
}

/// A statement that `break` or `continue` can leave.
struct JumpTarget<'t> {
    name: Option<&'t str>,
    break_label: Label,
    /// `None` unless the statement is a loop.
    continue_label: Option<Label>,
    /// The index in `File::loops`, for a loop over a collection.
    loop_id: Option<usize>,
    result: Option<VariableId>,
}

/// A series of conditional arms that is being lowered.
pub struct Choice {
    end: Label,
    result: Option<VariableId>,
    span: Span,
}

/// A case of a switch on constants.
pub struct Case<'t> {
    /// `None` for the default case.
    pub labels: Option<Vec<Expression>>,
    pub body: Vec<Node<'t>>,
    pub falls_through: bool,
}

impl Graph<'_> {
    pub fn new(function: FunctionId) -> Self {
        Self {
            function,
            blocks: vec![Block::default()],
            block_by_label: Vec::new(),
            is_open: true,
            handler: None,
            jump_targets: Vec::new(),
            pending_label: None,
            is_in_cleanup: false,
        }
    }

    /// Appends `statement`, unless it is unreachable.
    pub fn push_statement(&mut self, statement: Statement) {
        if let Some(block) = self.blocks.last_mut().filter(|_| self.is_open) {
            block.statements.push(statement);
        }
    }

    pub fn into_blocks(mut self) -> Vec<Block> {
        for successor in self.blocks.iter_mut().flat_map(Block::list_successors_mut) {
            *successor = self.block_by_label[*successor];
        }
        self.blocks
    }

    fn terminate(&mut self, terminator: Terminator) {
        if let Some(block) = self.blocks.last_mut().filter(|_| self.is_open) {
            block.terminator = terminator;
        }
        self.is_open = false;
    }

    fn create_label(&mut self) -> Label {
        self.block_by_label.push(0);
        Label(self.block_by_label.len() - 1)
    }

    /// Starts the block of `label`. An open block falls through to it.
    fn start_block(&mut self, label: Label) {
        self.jump(label);
        self.block_by_label[label.0] = self.blocks.len();
        self.blocks.push(Block { handler: self.handler.map(|handler| handler.0), ..Block::default() });
        self.is_open = true;
    }

    fn start_new_block(&mut self) -> Label {
        let label = self.create_label();
        self.start_block(label);
        label
    }

    fn jump(&mut self, label: Label) {
        self.terminate(Terminator::Jump(label.0));
    }

    fn branch(&mut self, condition: Expression, when_true: Label, when_false: Label) {
        self.terminate(Terminator::Branch { condition, when_true: when_true.0, when_false: when_false.0 });
    }

    /// Continues in a new block if `condition` is true, and at `when_false` otherwise.
    fn require(&mut self, condition: Expression, when_false: Label) {
        let when_true = self.create_label();
        self.branch(condition, when_true, when_false);
        self.start_block(when_true);
    }
}

impl<'t> Builder<'t> {
    pub(super) fn terminate(&mut self, terminator: Terminator) {
        self.graph.terminate(terminator);
    }

    /// Returns `value` from the function. `node` is the statement.
    pub fn emit_return(&mut self, value: Expression, node: Node<'t>) -> Expression {
        let is_error = node.get_text().to_ascii_lowercase().contains("err");
        if let Some(id) = self.graph.jump_targets.iter().rev().find_map(|target| target.loop_id) {
            self.file.loops[id].exits_early |= !is_error;
        }
        self.terminate(Terminator::Return(value));
        Expression::default()
    }

    pub fn emit_throw(&mut self, exception: Expression) -> Expression {
        self.emit_value(exception);
        self.terminate(Terminator::Throw);
        Expression::default()
    }

    /// Throws unless `condition` is true.
    pub fn emit_assertion(&mut self, condition: Expression, node: Node<'t>) -> Expression {
        let throw = |builder: &mut Self| builder.emit_throw(Expression::default());
        self.build_if(condition, |_| Expression::default(), throw, node)
    }

    /// Leaves the statement with the label `name`, or the innermost one. Returns false if there is none.
    pub fn emit_break(&mut self, name: Option<&str>, value: Expression) -> bool {
        let targets = &self.graph.jump_targets;
        let Some(index) = targets.iter().rposition(|target| name.is_none() || target.name == name) else {
            return false;
        };
        let JumpTarget { break_label, loop_id, result, .. } = targets[index];
        if let Some(id) = loop_id {
            self.file.loops[id].exits_early = true;
        }
        self.graph.jump_targets[index].result = self.assign_result(result, value);
        self.graph.jump(break_label);
        true
    }

    /// Starts the next iteration of the loop with the label `name`, or the innermost. Returns false if there is none.
    pub fn emit_continue(&mut self, name: Option<&str>) -> bool {
        let mut targets = self.graph.jump_targets.iter().rev().filter(|target| name.is_none() || target.name == name);
        let label = targets.find_map(|target| target.continue_label);
        label.map(|label| self.graph.jump(label)).is_some()
    }

    /// Gives `name` to the loop or switch that is built next.
    pub fn label_next_statement(&mut self, name: Option<&'t str>) {
        self.graph.pending_label = name;
    }

    /// Lowers `body`, which a `break` or `continue` can name as `name`.
    pub fn build_labeled(&mut self, name: &'t str, body: Option<Node<'t>>) -> Expression {
        let end = self.graph.create_label();
        self.graph.pending_label = Some(name);
        self.push_jump_target(end, None, None);
        self.graph.pending_label = Some(name);
        self.lower_statements(body);
        self.graph.pending_label = None;
        self.graph.jump_targets.pop();
        self.graph.start_block(end);
        Expression::default()
    }

    /// Lowers a block that a `break` can leave, with a value, under the label `name`.
    pub fn build_labeled_value(
        &mut self,
        name: &'t str,
        lower_body: impl FnOnce(&mut Self) -> Expression,
        node: Node<'t>,
    ) -> Expression {
        let end = self.graph.create_label();
        self.graph.pending_label = Some(name);
        self.push_jump_target(end, None, None);
        let value = lower_body(self);
        self.emit_break(Some(name), value);
        self.finish_jump_target(node)
    }

    pub fn start_choice(&mut self, span: impl Into<Span>) -> Choice {
        Choice { end: self.graph.create_label(), result: None, span: span.into() }
    }

    /// Adds an arm that runs if `condition` is true. Lowering continues where it is false.
    pub fn add_arm(&mut self, choice: &mut Choice, condition: Expression, body: impl FnOnce(&mut Self) -> Expression) {
        let next = self.graph.create_label();
        self.graph.require(condition, next);
        let value = self.with_scope(body);
        choice.result = self.assign_result(choice.result, value);
        self.graph.jump(choice.end);
        self.graph.start_block(next);
    }

    /// Ends `choice`, whose value is `otherwise` if no arm ran.
    pub fn finish_choice(&mut self, choice: Choice, otherwise: Expression) -> Expression {
        let result = self.assign_result(choice.result, otherwise);
        self.graph.start_block(choice.end);
        Expression::new(result.map_or(Kind::Unknown, Kind::Variable), choice.span)
    }

    pub fn build_if(
        &mut self,
        condition: Expression,
        consequence: impl FnOnce(&mut Self) -> Expression,
        alternative: impl FnOnce(&mut Self) -> Expression,
        node: Node<'t>,
    ) -> Expression {
        let mut choice = self.start_choice(node);
        self.add_arm(&mut choice, condition, consequence);
        let otherwise = alternative(self);
        self.finish_choice(choice, otherwise)
    }

    /// Lowers a node that has the fields `condition`, `consequence` and `alternative`.
    pub fn lower_conditional(&mut self, node: Node<'t>) -> Expression {
        let condition = self.lower_field(node, "condition");
        let consequence = |builder: &mut Self| builder.lower_field(node, "consequence");
        self.build_if(condition, consequence, |builder| builder.lower_field(node, "alternative"), node)
    }

    /// Lowers a node that has the fields `left`, `operator` and `right`.
    pub fn lower_binary(&mut self, node: Node<'t>) -> Expression {
        let left = self.lower_field(node, "left");
        let lower_right = |builder: &mut Self| builder.lower_field(node, "right");
        match node.get_field_text("operator") {
            "&&" | "and" => self.build_logical(true, left, lower_right, node),
            "||" | "or" | "??" => self.build_logical(false, left, lower_right, node),
            symbol => Expression::from_symbol(symbol, vec![left, lower_right(self)], node),
        }
    }

    /// Lowers `left && right` if `is_and`, and `left || right` otherwise.
    pub fn build_logical(
        &mut self,
        is_and: bool,
        left: Expression,
        lower_right: impl FnOnce(&mut Self) -> Expression,
        node: Node<'t>,
    ) -> Expression {
        let id = self.add_variable("");
        self.file.variables[id].is_single_use = true;
        let result = self.emit_assignment(Expression::new(Kind::Variable(id), node), left, node);

        let [right_label, end] = [self.graph.create_label(), self.graph.create_label()];
        let (when_true, when_false) = if is_and { (right_label, end) } else { (end, right_label) };
        self.graph.branch(result.clone(), when_true, when_false);
        self.graph.start_block(right_label);
        let right = lower_right(self);
        self.emit_assignment(result.clone(), right, node);
        self.graph.start_block(end);
        result
    }

    pub fn build_switch(&mut self, subject: Expression, cases: Vec<Case<'t>>, node: Node<'t>) -> Expression {
        let subject = self.store_temporary(subject);
        let end = self.graph.create_label();
        let mut default_label = end;
        let mut bodies = Vec::new();
        for case in cases {
            let body_label = self.graph.create_label();
            if case.labels.is_none() {
                default_label = body_label;
            }
            for label in case.labels.into_iter().flatten() {
                let span = label.span;
                let next = self.graph.create_label();
                self.graph.branch(Expression::from_symbol("==", vec![subject.clone(), label], span), body_label, next);
                self.graph.start_block(next);
            }
            bodies.push((body_label, case.body, case.falls_through));
        }
        self.graph.jump(default_label);

        self.push_jump_target(end, None, None);
        for (label, body, falls_through) in bodies {
            self.graph.start_block(label);
            let value = self.lower_sequence(body);
            if falls_through {
                self.emit_value(value);
            } else {
                self.emit_break(None, value);
            }
        }
        self.finish_jump_target(node)
    }

    /// Lowers a loop that tests `lower_condition` before each iteration, and runs `updates` after each.
    pub fn build_while(
        &mut self,
        lower_condition: impl FnOnce(&mut Self) -> Expression,
        body: Option<Node<'t>>,
        updates: Vec<Node<'t>>,
        node: Node<'t>,
    ) -> Expression {
        let [update_label, end] = [self.graph.create_label(), self.graph.create_label()];
        self.push_jump_target(end, Some(update_label), None);
        let header = self.graph.start_new_block();
        let condition = lower_condition(self);
        self.graph.require(condition, end);
        self.lower_statements(body);
        self.graph.start_block(update_label);
        self.lower_statements(updates);
        self.graph.jump(header);
        self.finish_jump_target(node)
    }

    /// Lowers a loop with the fields `body` and `condition` that tests the condition after each iteration.
    pub fn lower_do_while(&mut self, node: Node<'t>) -> Expression {
        let [test_label, end] = [self.graph.create_label(), self.graph.create_label()];
        self.push_jump_target(end, Some(test_label), None);
        let header = self.graph.start_new_block();
        self.lower_statements(node.get_field("body"));
        self.graph.start_block(test_label);
        let condition = self.lower_field(node, "condition");
        self.graph.branch(condition, header, end);
        self.finish_jump_target(node)
    }

    /// Lowers `for (…; condition; updates) body`. A loop that counts up to a length is a loop over that collection.
    pub fn build_counting_loop(
        &mut self,
        condition: Option<Node<'t>>,
        updates: Vec<Node<'t>>,
        node: Node<'t>,
    ) -> Expression {
        let body = node.get_field("body");
        let is_increment = |update: &Node<'t>| update.get_text().contains("++") || update.get_text().ends_with("+= 1");
        let is_length = |limit: &Node<'t>| {
            let text = limit.get_text();
            text.starts_with("len(")
                || [".length", ".size()", ".Length", ".Count"].iter().any(|end| text.ends_with(end))
        };
        let comparison = condition.filter(|test| test.get_field_text("operator") == "<");
        let limit = comparison.and_then(|test| test.get_field("right")).filter(is_length);
        if let Some((comparison, limit)) = comparison.zip(limit).filter(|_| updates.iter().any(is_increment)) {
            let length = self.lower(limit);
            let description = Loop { span: node.into(), collection: length, ..Loop::default() };
            return self.build_each(description, |builder, item| {
                let counter = builder.lower_field(comparison, "left");
                builder.emit_assignment(counter, item, comparison);
                builder.lower_statements(body);
            });
        }

        let lower_condition =
            |builder: &mut Self| condition.map_or(Expression::new(Kind::Bool(true), node), |test| builder.lower(test));
        self.build_while(lower_condition, body, updates, node)
    }

    /// Lowers a loop over `description.collection`. `lower_body` gets the expression for the current item.
    pub fn build_each(&mut self, description: Loop, lower_body: impl FnOnce(&mut Self, Expression)) -> Expression {
        let collection = self.store_temporary(description.collection.clone());
        let item = Expression::new(Kind::Item(collection.clone().into(), self.file.loops.len()), collection.span);
        let [body, latch, end] = [(); 3].map(|()| self.graph.create_label());
        self.push_jump_target(end, Some(latch), Some(self.file.loops.len()));
        self.file.loops.push(description);

        self.terminate(Terminator::Iterate { collection, body: body.0, when_empty: end.0 });
        self.graph.start_block(body);
        self.with_scope(|builder| lower_body(builder, item));
        self.graph.start_block(latch);
        self.graph.branch(Expression::default(), body, end);
        self.graph.jump_targets.pop();
        self.graph.start_block(end);
        Expression::default()
    }

    /// Lowers a `try` statement. `on_success` runs if the body does not throw, outside the handlers.
    pub fn build_try(
        &mut self,
        lower_body: impl FnOnce(&mut Self) -> Expression,
        handlers: &[Node<'t>],
        on_success: Option<Node<'t>>,
        cleanup: Option<Node<'t>>,
        node: Node<'t>,
    ) -> Expression {
        let outer_handler = self.graph.handler;
        let cleanup_label = cleanup.map(|_| self.graph.create_label());
        let handler_label = (!handlers.is_empty()).then(|| self.graph.create_label());
        let mut choice = self.start_choice(node);

        self.graph.handler = handler_label.or(cleanup_label).or(outer_handler);
        self.graph.start_new_block();
        let value = lower_body(self);
        choice.result = self.assign_result(None, value);
        self.graph.handler = cleanup_label.or(outer_handler);
        self.graph.start_new_block();
        self.lower_statements(on_success);
        self.graph.jump(choice.end);

        if let Some(label) = handler_label {
            self.graph.start_block(label);
            let protected = Span { end: Span::from(handlers[0]).start, ..node.into() };
            for handler in handlers {
                self.file.handlers.push(Handler { clause: (*handler).into(), protected });
                self.add_arm(&mut choice, Expression::default(), |builder| builder.lower(*handler));
            }
            self.terminate(Terminator::Throw);
        }

        // The exceptional path has its own copy of `cleanup`, so that it does not rejoin the normal path.
        self.graph.handler = outer_handler;
        let was_in_cleanup = std::mem::replace(&mut self.graph.is_in_cleanup, true);
        if let Some(label) = cleanup_label {
            self.graph.start_block(label);
            self.lower_statements(cleanup.filter(|cleanup| !was_in_cleanup && is_small(*cleanup)));
            self.terminate(Terminator::Throw);
        }
        let result = self.finish_choice(choice, Expression::default());
        self.lower_statements(cleanup);
        self.graph.is_in_cleanup = was_in_cleanup;
        result
    }

    /// Assigns `value` to the temporary `result`, which is created for the first value that is not empty.
    fn assign_result(&mut self, result: Option<VariableId>, value: Expression) -> Option<VariableId> {
        if !self.graph.is_open || result.is_none() && matches!(value.kind, Kind::Unknown) {
            return result;
        }
        let id = result.unwrap_or_else(|| self.add_variable(""));
        self.file.variables[id].is_single_use = true;
        let span = value.span;
        self.emit_assignment(Expression::new(Kind::Variable(id), span), value, span);
        Some(id)
    }

    fn push_jump_target(&mut self, break_label: Label, continue_label: Option<Label>, loop_id: Option<usize>) {
        let name = self.graph.pending_label.take();
        self.graph.jump_targets.push(JumpTarget { name, break_label, continue_label, loop_id, result: None });
    }

    /// Continues after the innermost jump target, and returns its value.
    fn finish_jump_target(&mut self, node: Node<'t>) -> Expression {
        let Some(target) = self.graph.jump_targets.pop() else { return Expression::default() };
        self.graph.start_block(target.break_label);
        Expression::new(target.result.map_or(Kind::Unknown, Kind::Variable), node)
    }
}

/// Returns true if `node` may be lowered twice. The limit bounds the growth from closures in nested copies.
fn is_small(node: Node<'_>) -> bool {
    const MAX_COPIED_BYTES: usize = 2_000;
    const MAX_NESTED_COPIES: usize = 3;

    let text = node.get_text();
    text.len() <= MAX_COPIED_BYTES && text.matches("finally").chain(text.matches("ensure")).count() <= MAX_NESTED_COPIES
}
