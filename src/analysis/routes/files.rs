//! A lowered file, indexed so that an expression leads to its parent and a variable to its uses.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::model::Framework;
use crate::analysis::index::SourceFile;
use crate::analysis::ir::{Call, Expression, Function, FunctionId, Kind, Span, Statement, Terminator, VariableId};

/// Owns the files that a [`super::RouteTable`] has loaded.
#[derive(Default)]
pub struct FileArena<'a> {
    sources: Arena<Arc<SourceFile>>,
    files: Arena<IndexedFile<'a>>,
}

pub type FileRef<'a> = &'a IndexedFile<'a>;

/// What consumes the value of an expression.
#[derive(Clone, Copy)]
pub enum Consumer<'a> {
    Operand(&'a Expression),
    Assignment(&'a Expression),
    Statement,
    /// A return, a branch, or an operation that is not indexed.
    Other,
}

pub struct IndexedFile<'a> {
    pub source: &'a SourceFile,
    pub framework: &'static Framework,
    /// In the order of their functions, and outer calls first.
    pub calls: Vec<(&'a Expression, &'a Call)>,
    /// The variables, free names, imports, members and function literals that are read.
    pub references: Vec<&'a Expression>,
    consumers: FxHashMap<*const Expression, Consumer<'a>>,
    assigned_values: FxHashMap<VariableId, Vec<&'a Expression>>,
}

impl<'a> FileArena<'a> {
    pub(super) fn index_file(&'a self, source: Arc<SourceFile>, framework: &'static Framework) -> FileRef<'a> {
        let source: &'a SourceFile = self.sources.alloc(source);
        let mut file = IndexedFile {
            source,
            framework,
            calls: Vec::new(),
            references: Vec::new(),
            consumers: FxHashMap::default(),
            assigned_values: FxHashMap::default(),
        };
        for block in source.ir.functions.iter().flat_map(|function| &function.blocks) {
            for statement in &block.statements {
                match statement {
                    Statement::Assign { target, value, .. } => {
                        if let Kind::Variable(id) = target.kind {
                            file.assigned_values.entry(id).or_default().push(value);
                        }
                        file.add_expression(value, Consumer::Assignment(target));
                    }
                    Statement::Evaluate(value) => file.add_expression(value, Consumer::Statement),
                }
            }
            if let Terminator::Return(value) | Terminator::Branch { condition: value, .. } = &block.terminator {
                file.add_expression(value, Consumer::Other);
            }
        }
        self.files.alloc(file)
    }
}

impl<'a> IndexedFile<'a> {
    fn add_expression(&mut self, expression: &'a Expression, consumer: Consumer<'a>) {
        self.consumers.insert(expression, consumer);
        let parent = Consumer::Operand(expression);
        match &expression.kind {
            Kind::Call(call) => {
                self.calls.push((expression, call));
                self.add_expression(&call.callee, parent);
                call.arguments.iter().for_each(|argument| self.add_expression(&argument.value, parent));
            }
            Kind::Member(object, _) => {
                self.references.push(expression);
                self.add_expression(object, parent);
            }
            Kind::Typed(operand, _) => self.add_expression(operand, parent),
            Kind::List(items) | Kind::Operation(_, items) => {
                items.iter().for_each(|item| self.add_expression(item, parent));
            }
            Kind::Record(entries) => entries.iter().for_each(|entry| self.add_expression(&entry.value, parent)),
            Kind::Variable(_) | Kind::Free(_) | Kind::Import { .. } | Kind::Function(_) => {
                self.references.push(expression);
            }
            _ => {}
        }
    }

    pub fn get_text(&self, span: Span) -> &'a str {
        self.source.get_text(span)
    }

    pub fn get_function(&self, id: FunctionId) -> &'a Function {
        &self.source.ir.functions[id]
    }

    pub fn get_consumer(&self, expression: &Expression) -> Consumer<'a> {
        self.consumers.get(&std::ptr::from_ref(expression)).copied().unwrap_or(Consumer::Other)
    }

    pub fn find_parent(&self, expression: &Expression) -> Option<&'a Expression> {
        let Consumer::Operand(parent) = self.get_consumer(expression) else { return None };
        Some(parent)
    }

    /// Yields the method calls that are chained after `expression`: `b()` and `c()` for `a` in `a.b().c()`.
    pub fn list_chained_calls(&self, expression: &'a Expression) -> impl Iterator<Item = (&'a Expression, &'a Call)> {
        let find_next = |receiver: &Expression| {
            let member = self.find_parent(receiver).filter(|parent| matches!(parent.kind, Kind::Member(..)))?;
            let parent = self.find_parent(member)?;
            Some((parent, get_call(parent).filter(|call| std::ptr::eq(&call.callee, member))?))
        };
        std::iter::successors(find_next(expression), move |(previous, _)| find_next(previous))
    }

    pub fn list_assigned_values(&self, id: VariableId) -> &[&'a Expression] {
        self.assigned_values.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Returns the last value that is assigned to the variable `id` before `offset`, or else the first.
    pub fn find_assigned_value(&self, id: VariableId, offset: u32) -> Option<&'a Expression> {
        let values = self.list_assigned_values(id);
        values.iter().rfind(|value| value.span.end <= offset).or(values.first()).copied()
    }

    /// Returns the last name of `expression`, ignoring calls: `c` for `a.b.c()`. Empty if it has none.
    pub fn get_name(&self, expression: &'a Expression) -> &'a str {
        match &expression.kind {
            Kind::Typed(_, type_name) => type_name.get_name(),
            Kind::Call(call) => self.get_name(&call.callee),
            Kind::Member(object, name) if **name == *"class" || **name == *"new" => self.get_name(object),
            Kind::Member(_, name) | Kind::Free(name) | Kind::Class(name) => name,
            Kind::Variable(id) => &self.source.ir.variables[*id].name,
            Kind::Import { members, .. } => members.last().map_or("", |member| member),
            _ => "",
        }
    }

    /// Returns the innermost function that has `span` in its body.
    pub fn find_enclosing_function(&self, span: Span) -> FunctionId {
        let encloses = |function: &Function| function.span.contains(span.start) && function.span != span;
        self.source.ir.functions.iter().rposition(encloses).unwrap_or_default()
    }
}

pub fn get_call(expression: &Expression) -> Option<&Call> {
    let Kind::Call(call) = &expression.kind else { return None };
    Some(call)
}

pub fn get_receiver(call: &Call) -> Option<&Expression> {
    let Kind::Member(receiver, _) = &call.callee.kind else { return None };
    Some(receiver)
}

pub fn get_string(expression: &Expression) -> Option<&str> {
    let Kind::Text(text) = &expression.kind else { return None };
    Some(text)
}
