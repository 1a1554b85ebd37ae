//! The builder that frontends call. It resolves names by scope and lays out the control-flow graph.

mod control;
mod functions;
mod scopes;

pub use self::control::Case;
use self::control::Graph;
pub use self::functions::FunctionHeader;
use self::scopes::Scopes;
use super::{Class, Expression, File, Function, Kind, Span, Statement, TOP_LEVEL, Terminator, VariableId};
use crate::syntax::node::Node;

/// A frontend's entry point: emits the statements of a node, and returns its value.
pub type LowerNode = for<'t> fn(&mut Builder<'t>, Node<'t>) -> Expression;

pub struct Builder<'t> {
    file: File,
    lower_node: LowerNode,
    scopes: Scopes<'t>,
    /// The graph of the function that is being lowered.
    graph: Graph<'t>,
    /// The classes whose bodies are being lowered, as indexes into `file.classes`.
    open_classes: Vec<usize>,
}

impl<'t> Builder<'t> {
    /// Lowers the file at `root`. If `hoists_names`, a name may be used above its declaration.
    pub fn build_file(root: Node<'t>, lower_node: LowerNode, hoists_names: bool) -> File {
        let span = Span { start: 0, end: Span::from(root).end };
        let file = File { functions: vec![Function { span, ..Function::default() }], ..File::default() };
        let graph = Graph::new(TOP_LEVEL);
        let mut builder = Self { file, lower_node, scopes: Scopes::new(), graph, open_classes: Vec::new() };

        let value = builder.lower(root);
        builder.emit_value(value);
        builder.terminate(Terminator::Return(Expression::default()));

        let Self { mut file, scopes, graph, .. } = builder;
        file.functions[TOP_LEVEL].blocks = graph.into_blocks();
        scopes.link_names(&mut file, hoists_names);
        file
    }

    pub fn lower(&mut self, node: Node<'t>) -> Expression {
        (self.lower_node)(self, node)
    }

    pub fn lower_optional(&mut self, node: Option<Node<'t>>) -> Expression {
        node.map(|node| self.lower(node)).unwrap_or_default()
    }

    pub fn lower_field(&mut self, node: Node<'t>, field: &str) -> Expression {
        self.lower_optional(node.get_field(field))
    }

    pub fn lower_first_child(&mut self, node: Node<'t>) -> Expression {
        self.lower_optional(node.get_first_child())
    }

    pub fn lower_children(&mut self, node: Node<'t>) -> Vec<Expression> {
        node.list_children().into_iter().map(|child| self.lower(child)).collect()
    }

    /// Lowers `nodes` in order, and returns the value of the last.
    pub fn lower_sequence(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Expression {
        let mut value = Expression::default();
        for node in nodes {
            self.emit_value(value);
            value = self.lower(node);
        }
        value
    }

    /// Lowers `nodes` for their effects only.
    pub fn lower_statements(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Expression {
        let value = self.lower_sequence(nodes);
        self.emit_value(value)
    }

    /// Lowers the children of `node` in a new scope, and returns the value of the last.
    pub fn lower_block(&mut self, node: Node<'t>) -> Expression {
        self.with_scope(|builder| builder.lower_sequence(node.list_children()))
    }

    /// Records that the frontend has no case for `node`, and lowers its children so that no sink in it is lost.
    pub fn lower_unhandled(&mut self, node: Node<'t>) -> Expression {
        if node.kind() != "ERROR" && !node.is_comment() {
            self.file.unhandled_kinds.push(node.kind().into());
        }
        self.lower_sequence(node.list_children())
    }

    /// Evaluates `value` for its effects. Returns the empty value of a statement.
    pub fn emit_value(&mut self, value: Expression) -> Expression {
        if !matches!(value.kind, Kind::Unknown | Kind::Null | Kind::Text(_) | Kind::Variable(_)) {
            self.graph.push_statement(Statement::Evaluate(value));
        }
        Expression::default()
    }

    /// Assigns `value` to `target`, which may be a list or a record of targets. Returns the assigned value.
    pub fn emit_assignment(&mut self, target: Expression, value: Expression, span: impl Into<Span>) -> Expression {
        let span = span.into();
        match target.kind {
            Kind::List(targets) => {
                let tuple = self.store_temporary(value);
                for (index, target) in targets.into_iter().enumerate() {
                    let name = self.file.list_name_parts(&target).pop().unwrap_or_default();
                    let is_status = matches!(name, "ok" | "found" | "exists") || name.starts_with("err");
                    let element = Kind::Element { tuple: tuple.clone().into(), index, is_status };
                    let value = Expression::new(element, target.span);
                    self.emit_assignment(target, value, span);
                }
                tuple
            }
            Kind::Record(entries) => {
                let record = self.store_temporary(value);
                for entry in entries {
                    let value = match &entry.name {
                        Some(name) => record.clone().into_member(name, entry.value.span),
                        None => record.clone(),
                    };
                    self.emit_assignment(entry.value, value, span);
                }
                record
            }
            Kind::Variable(_) | Kind::Free(_) => {
                self.graph.push_statement(Statement::Assign { target: target.clone(), value, span });
                target
            }
            Kind::Member(..) | Kind::Index(..) => {
                self.record_assigned_field(&target);
                self.graph.push_statement(Statement::Assign { target: target.clone(), value, span });
                target
            }
            _ => value,
        }
    }

    /// Lowers `target OPERATOR= value`. `symbol` is the operator with or without its `=`.
    pub fn emit_update(&mut self, target: Expression, symbol: &str, value: Expression, node: Node<'t>) -> Expression {
        let result = match symbol.trim_end_matches('=') {
            "" | ":" => value,
            "||" | "??" => self.build_logical(false, target.clone(), |_| value, node),
            "&&" => self.build_logical(true, target.clone(), |_| value, node),
            symbol => Expression::from_symbol(symbol, vec![target.clone(), value], node),
        };
        self.emit_assignment(target, result, node)
    }

    /// Returns an expression that gives `value` each time it is used, without evaluating it again.
    pub fn store_temporary(&mut self, value: Expression) -> Expression {
        if matches!(value.kind, Kind::Variable(id) if !self.file.variables[id].is_single_use) {
            return value;
        }
        let span = value.span;
        let temporary = Expression::new(Kind::Variable(self.add_variable("")), span);
        self.emit_assignment(temporary, value, span)
    }

    pub fn add_wildcard_import(&mut self, module: Expression) {
        self.file.wildcard_imports.push(module);
    }

    /// Adds `class`, and makes it the current class while `lower_body` runs.
    pub fn build_class(&mut self, class: Class, lower_body: impl FnOnce(&mut Self)) {
        self.open_classes.push(self.file.classes.len());
        self.file.classes.push(class);
        lower_body(self);
        self.open_classes.pop();
    }

    pub fn get_current_class(&mut self) -> Option<&mut Class> {
        self.file.classes.get_mut(*self.open_classes.last()?)
    }

    fn record_assigned_field(&mut self, target: &Expression) {
        let Kind::Member(object, name) = &target.kind else { return };
        let Kind::Variable(id) = object.kind else { return };
        let method = &mut self.file.functions[self.file.variables[id].function];
        if method.receiver == Some(id) && !method.assigned_fields.contains(name) {
            method.assigned_fields.push(name.clone());
        }
    }

    fn add_variable(&mut self, name: &str) -> VariableId {
        scopes::add_variable(&mut self.file, name, self.graph.function)
    }
}
