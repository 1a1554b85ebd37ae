//! Lexical scopes: declares variables, and resolves each name to its declaration.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;
use crate::analysis::ir::{EXPORT_PREFIX, Expression, File, FunctionId, Kind, Span, TOP_LEVEL, Variable, VariableId};
use crate::syntax::node::Node;

const FILE_SCOPE: usize = 0;

pub struct Scopes<'t> {
    scopes: Vec<Scope<'t>>,
    current: usize,
    /// The outermost scope of each function, by function id.
    function_scopes: Vec<usize>,
    exports: FxHashMap<&'t str, VariableId>,
    /// Functions that are public if their variable is used as a value.
    pub(super) escape_candidates: Vec<(FunctionId, VariableId)>,
}

#[derive(Default)]
struct Scope<'t> {
    parent: Option<usize>,
    variables: FxHashMap<&'t str, VariableId>,
    /// Names that stay free, because the solver resolves them.
    members: FxHashSet<&'t str>,
}

impl<'t> Scopes<'t> {
    pub fn new() -> Self {
        Self {
            scopes: vec![Scope::default()],
            current: FILE_SCOPE,
            function_scopes: vec![FILE_SCOPE],
            exports: FxHashMap::default(),
            escape_candidates: Vec::new(),
        }
    }

    /// Makes the current scope the outermost one of the function that was added last.
    pub fn start_function(&mut self) {
        self.function_scopes.push(self.current);
    }

    fn find_variable(&self, innermost: usize, name: &str) -> Option<VariableId> {
        let mut chain = std::iter::successors(Some(innermost), |index| self.scopes[*index].parent);
        chain.find_map(|index| self.scopes[index].variables.get(name).copied())
    }

    /// Resolves the names that were used above their declaration, and computes captures and globals.
    pub fn link_names(self, file: &mut File, hoists_names: bool) {
        let mut escaping_variables = FxHashSet::default();
        let mut captures = Vec::new();
        for (function_id, function) in file.functions.iter_mut().enumerate() {
            let mut link_leaf = |leaf: &mut Expression, is_callee: bool| {
                if let Kind::Free(name) = &leaf.kind
                    && hoists_names
                    && let Some(id) = self.find_variable(self.function_scopes[function_id], name)
                {
                    leaf.kind = Kind::Variable(id);
                }
                let Kind::Variable(id) = leaf.kind else { return };
                let variable = &file.variables[id];
                if variable.constant.is_some() {
                    escaping_variables.extend((!is_callee).then_some(id));
                } else if variable.function != function_id {
                    captures.push((function_id, id));
                }
            };
            for expression in function.blocks.iter_mut().flat_map(|block| block.list_expressions_mut()) {
                expression.walk_leaves_mut(false, &mut link_leaf);
            }
        }

        // A free name in a closure may be a member of the enclosing method's receiver.
        for (function_id, function) in file.functions.iter().enumerate() {
            captures
                .extend(function.parent.and_then(|parent| file.functions[parent].receiver).map(|id| (function_id, id)));
        }
        captures.sort_unstable();
        captures.dedup();
        for (function_id, id) in captures {
            add_capture(file, function_id, id);
        }
        for function in &mut file.functions {
            function.captures.sort_unstable();
            function.captures.dedup();
        }
        for (function_id, id) in &self.escape_candidates {
            file.functions[*function_id].is_public = escaping_variables.contains(id);
        }

        file.globals = self.scopes[FILE_SCOPE].variables.values().chain(self.exports.values()).copied().collect();
        file.globals.sort_by_key(|id| &file.variables[*id].name);
    }
}

/// Adds the variable `id` to the captures of `user` and of each function between it and the declaration.
fn add_capture(file: &mut File, user: FunctionId, id: VariableId) {
    file.variables[id].is_captured = true;
    let declaring_function = file.variables[id].function;
    let mut function_id = Some(user);
    while let Some(current) = function_id.filter(|current| *current != declaring_function) {
        file.functions[current].captures.push(id);
        function_id = file.functions[current].parent;
    }
}

pub fn add_variable(file: &mut File, name: &str, function: FunctionId) -> VariableId {
    let variable = Variable { name: name.into(), function, constant: None, is_captured: false, is_single_use: false };
    file.variables.push(variable);
    file.variables.len() - 1
}

impl<'t> Builder<'t> {
    pub fn with_scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.current;
        self.scopes.current = self.scopes.scopes.len();
        self.scopes.scopes.push(Scope { parent: Some(outer), ..Scope::default() });
        let result = lower(self);
        self.scopes.current = outer;
        result
    }

    /// Runs `lower` in a new outermost scope of the current function, so that its variables are not globals.
    pub fn with_variable_scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.with_scope(|builder| {
            builder.scopes.function_scopes[builder.graph.function] = builder.scopes.current;
            lower(builder)
        })
    }

    /// Returns the variable `name` if a visible scope has declared it so far.
    pub fn find_variable(&self, name: &str, span: impl Into<Span>) -> Option<Expression> {
        self.scopes.find_variable(self.scopes.current, name).map(|id| Expression::new(Kind::Variable(id), span))
    }

    /// Returns the import that `name` is bound to, if it is one.
    pub fn find_import(&self, name: &str, span: impl Into<Span>) -> Option<Expression> {
        let id = self.scopes.find_variable(self.scopes.current, name)?;
        let is_import = matches!(self.file.variables[id].constant.as_ref()?.kind, Kind::Import { .. });
        is_import.then(|| Expression::new(Kind::Variable(id), span))
    }

    pub fn read_name(&self, name: &str, span: impl Into<Span> + Copy) -> Expression {
        self.find_variable(name, span).unwrap_or_else(|| Expression::new(Kind::Free(name.into()), span))
    }

    pub fn read_identifier(&self, node: Node<'t>) -> Expression {
        self.read_name(node.get_text(), node)
    }

    /// Declares a new variable in the current scope, which shadows any other with the same `name`.
    pub fn declare_name(&mut self, name: &'t str) -> VariableId {
        let id = self.add_variable(name);
        self.scopes.scopes[self.scopes.current].variables.insert(name, id);
        id
    }

    /// Records that the class or file of the current scope has a member `name`.
    pub fn declare_member(&mut self, name: &'t str) {
        self.scopes.scopes[self.scopes.current].members.insert(name);
    }

    /// Returns true if the nearest declaration of `name` is by [`Self::declare_member`].
    pub fn is_declared_member(&self, name: &str) -> bool {
        let scopes = &self.scopes.scopes;
        let mut chain = std::iter::successors(scopes.get(self.scopes.current), |scope| scopes.get(scope.parent?));
        let nearest = chain.find(|scope| scope.members.contains(name) || scope.variables.contains_key(name));
        nearest.is_some_and(|scope| scope.members.contains(name))
    }

    pub fn declare_identifier(&mut self, node: Node<'t>) -> Expression {
        Expression::new(Kind::Variable(self.declare_name(node.get_text())), node)
    }

    /// Returns the variable that `node` names in the current scope, declaring it if it is not there.
    pub fn redeclare_identifier(&mut self, node: Node<'t>) -> Expression {
        self.declare_once(self.scopes.current, node)
    }

    /// Returns the variable that `node` names in the function's outermost scope, declaring it if it is not there.
    pub fn declare_in_function(&mut self, node: Node<'t>) -> Expression {
        self.declare_once(self.scopes.function_scopes[self.graph.function], node)
    }

    /// Makes `node` name the variable of an enclosing scope, or else of the file, in the whole function.
    pub fn declare_nonlocal(&mut self, node: Node<'t>) {
        let name = node.get_text();
        let id = self.scopes.find_variable(self.scopes.current, name).unwrap_or_else(|| {
            let id = add_variable(&mut self.file, name, TOP_LEVEL);
            self.scopes.scopes[FILE_SCOPE].variables.insert(name, id);
            id
        });
        self.scopes.scopes[self.scopes.function_scopes[self.graph.function]].variables.insert(name, id);
    }

    /// Binds `name` to `constant`, which is a function, a class or an import.
    pub fn declare_constant(&mut self, name: &'t str, constant: Expression) -> VariableId {
        let id = self.declare_name(name);
        self.file.variables[id].constant = Some(constant);
        id
    }

    /// Like [`Self::declare_constant`], in the outermost scope of the function.
    pub fn declare_constant_in_function(&mut self, name: &'t str, constant: Expression) -> VariableId {
        let function_scope = self.scopes.function_scopes[self.graph.function];
        let current = std::mem::replace(&mut self.scopes.current, function_scope);
        let id = self.declare_constant(name, constant);
        self.scopes.current = current;
        id
    }

    /// Returns the variable that holds the export `name`. The empty name is the module's own value.
    pub fn get_export(&mut self, name: &'t str, span: impl Into<Span>) -> Expression {
        let add_export = || add_variable(&mut self.file, &format!("{EXPORT_PREFIX}{name}"), TOP_LEVEL);
        Expression::new(Kind::Variable(*self.scopes.exports.entry(name).or_insert_with(add_export)), span)
    }

    fn declare_once(&mut self, scope: usize, node: Node<'t>) -> Expression {
        let name = node.get_text();
        let existing = self.scopes.scopes[scope].variables.get(name).copied();
        let id = existing.unwrap_or_else(|| self.add_variable(name));
        self.scopes.scopes[scope].variables.insert(name, id);
        Expression::new(Kind::Variable(id), node)
    }
}
