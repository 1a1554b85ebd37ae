//! Functions and their control-flow graphs.

use super::expression::{Expression, Span, VariableId};
use super::types::{Annotation, TypeName};

/// An index into [`super::File::functions`].
pub type FunctionId = usize;
/// An index into [`Function::blocks`].
pub type BlockId = usize;

/// The function that holds a file's top-level code.
pub const TOP_LEVEL: FunctionId = 0;

#[derive(Debug, Default)]
pub struct Function {
    pub name: Option<Box<str>>,
    /// The name of the type that this is a method of.
    pub owner: Option<Box<str>>,
    /// The enclosing function. `None` only for [`TOP_LEVEL`].
    pub parent: Option<FunctionId>,
    pub receiver: Option<VariableId>,
    pub parameters: Vec<Parameter>,
    pub annotations: Vec<Annotation>,
    pub return_type: Option<TypeName>,
    /// In source order, so only the back edge of a loop leads to an earlier block. Empty if there is no body.
    pub blocks: Vec<Block>,
    pub span: Span,
    /// The variables of enclosing functions that this function, or one in it, uses.
    pub captures: Vec<VariableId>,
    /// The fields of the receiver that the body assigns.
    pub assigned_fields: Vec<Box<str>>,
    pub is_async: bool,
    /// True if code outside the file's package or module can call the function.
    pub is_public: bool,
    pub is_static: bool,
    pub is_constructor: bool,
    /// True if reading the member calls the function.
    pub is_getter: bool,
    /// True if a call on an instance passes that instance as the first parameter.
    pub is_extension: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub variable: VariableId,
    pub kind: ParameterKind,
    pub span: Span,
    pub type_name: Option<TypeName>,
    /// Includes the default value, which some frameworks use as an annotation.
    pub annotations: Vec<Annotation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParameterKind {
    /// Passed by position or by name.
    Single,
    /// A list of the remaining positional arguments.
    Rest,
    /// A record of the remaining keyword arguments.
    KeywordRest,
    /// A list of all positional arguments.
    All,
    /// The trailing block.
    Block,
}

#[derive(Debug, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub terminator: Terminator,
    /// The block that runs if this one throws.
    pub handler: Option<BlockId>,
}

#[derive(Debug)]
pub enum Statement {
    /// `target` is a variable, a free name, a member or an index.
    Assign {
        target: Expression,
        value: Expression,
        span: Span,
    },
    Evaluate(Expression),
}

#[derive(Debug, Default)]
pub enum Terminator {
    Jump(BlockId),
    Branch {
        condition: Expression,
        when_true: BlockId,
        when_false: BlockId,
    },
    /// Enters a loop over `collection`, or skips it if the collection is empty.
    Iterate {
        collection: Expression,
        body: BlockId,
        when_empty: BlockId,
    },
    Return(Expression),
    #[default]
    Throw,
}

/// A loop over a collection.
#[derive(Debug, Default)]
pub struct Loop {
    pub span: Span,
    /// The collection's expression in the source.
    pub collection: Expression,
    pub item_span: Span,
    /// True if the loop can stop at an item for a reason other than an error.
    pub exits_early: bool,
    /// True if the items arrive one at a time, as those of an asynchronous iterator do.
    pub is_stream: bool,
}

/// A clause that catches exceptions.
#[derive(Debug)]
pub struct Handler {
    pub clause: Span,
    /// The code from the start of the `try` statement to its first clause.
    pub protected: Span,
}

impl Function {
    pub fn list_statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    /// Visits every expression of the body, and not those of nested functions.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        for block in &self.blocks {
            for statement in &block.statements {
                match statement {
                    Statement::Assign { target, value, .. } => {
                        target.walk(visit);
                        value.walk(visit);
                    }
                    Statement::Evaluate(value) => value.walk(visit),
                }
            }
            match &block.terminator {
                Terminator::Branch { condition: operand, .. }
                | Terminator::Iterate { collection: operand, .. }
                | Terminator::Return(operand) => operand.walk(visit),
                Terminator::Jump(_) | Terminator::Throw => {}
            }
        }
    }
}

impl Block {
    pub(super) fn list_expressions_mut(&mut self) -> impl Iterator<Item = &mut Expression> {
        let in_statements = self.statements.iter_mut().flat_map(|statement| match statement {
            Statement::Assign { target, value, .. } => [Some(target), Some(value)],
            Statement::Evaluate(value) => [Some(value), None],
        });
        let in_terminator = match &mut self.terminator {
            Terminator::Branch { condition: operand, .. }
            | Terminator::Iterate { collection: operand, .. }
            | Terminator::Return(operand) => Some(operand),
            Terminator::Jump(_) | Terminator::Throw => None,
        };
        in_statements.flatten().chain(in_terminator)
    }

    pub(super) fn list_successors_mut(&mut self) -> impl Iterator<Item = &mut BlockId> {
        let targets = match &mut self.terminator {
            Terminator::Jump(target) => [Some(target), None],
            Terminator::Branch { when_true: first, when_false: second, .. }
            | Terminator::Iterate { body: first, when_empty: second, .. } => [Some(first), Some(second)],
            Terminator::Return(_) | Terminator::Throw => [None, None],
        };
        targets.into_iter().flatten().chain(&mut self.handler)
    }
}
