//! The intermediate representation: one language-neutral form of a source file.
//!
//! It owns its data and depends on one blob only. Names are resolved by scope, and control flow is a graph.

mod build;
mod expression;
mod format;
mod function;
mod types;

pub use self::build::{Builder, Case, FunctionHeader};
pub use self::expression::{Argument, BLOCK_ARGUMENT, Call, Expression, Kind, Operator, Span, VariableId};
pub use self::format::format_file;
pub use self::function::{
    Block, BlockId, Function, FunctionId, Handler, Loop, Parameter, ParameterKind, Statement, TOP_LEVEL, Terminator,
};
pub use self::types::{Annotation, Class, ClassKind, Field, TypeName};

/// The prefix of a file-scope variable that holds an explicit export. Alone, it names the module's own value.
pub const EXPORT_PREFIX: &str = "export:";

/// The lowered form of one source file.
#[derive(Debug, Default)]
pub struct File {
    /// Outer functions precede the functions in them. The first is the file's top-level code.
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    pub variables: Vec<Variable>,
    pub loops: Vec<Loop>,
    pub handlers: Vec<Handler>,
    /// The variables of the file scope, sorted by name.
    pub globals: Vec<VariableId>,
    /// The modules whose members are all in scope.
    pub wildcard_imports: Vec<Expression>,
    /// The kind of each syntax node that the frontend has no case for.
    pub unhandled_kinds: Vec<Box<str>>,
}

#[derive(Debug)]
pub struct Variable {
    /// Empty for a temporary.
    pub name: Box<str>,
    /// The function that declares the variable.
    pub function: FunctionId,
    /// The function, class or import that the variable holds until it is assigned.
    pub constant: Option<Expression>,
    /// True if a nested function uses the variable.
    pub is_captured: bool,
    /// True for a temporary that is dead after its first use as an operand.
    pub is_single_use: bool,
}

impl File {
    pub fn find_global(&self, name: &str) -> Option<VariableId> {
        let index = self.globals.binary_search_by(|id| (*self.variables[*id].name).cmp(name)).ok()?;
        Some(self.globals[index])
    }

    pub fn find_class(&self, name: &str) -> Option<&Class> {
        self.classes.iter().find(|class| *class.name == *name)
    }

    /// Returns the innermost function that contains the byte at `offset`.
    pub fn find_function_at(&self, offset: u32) -> FunctionId {
        self.functions.iter().rposition(|function| function.span.contains(offset)).unwrap_or(TOP_LEVEL)
    }

    /// Yields the function `id` and the functions around it, innermost first.
    pub fn list_enclosing_functions(&self, id: FunctionId) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(Some(id), |id| self.functions[*id].parent)
    }

    /// Returns the names along a chain of members and calls: `a.b(x).c` gives `a`, `b`, `c`.
    ///
    /// Only the last few are returned, and `?` stands for any other expression.
    pub fn list_name_parts<'a>(&'a self, mut expression: &'a Expression) -> Vec<&'a str> {
        const MAX_PARTS: usize = 8;

        let mut parts = Vec::with_capacity(4);
        loop {
            let root = match &expression.kind {
                Kind::Member(object, name) if parts.len() < MAX_PARTS => {
                    parts.push(&**name);
                    expression = object;
                    continue;
                }
                Kind::Call(call) => {
                    expression = &call.callee;
                    continue;
                }
                Kind::Variable(id) => self.variables[*id].name.trim_start_matches(EXPORT_PREFIX),
                Kind::Free(name) => name,
                Kind::Import { members, .. } => members.last().map_or("", |member| member),
                _ => "",
            };
            parts.push(if root.is_empty() { "?" } else { root });
            parts.reverse();
            return parts;
        }
    }
}
