//! Resolves local variables and infers their types from their declarations.

use rustc_hash::FxHashMap;

use crate::analysis::index::GrammarProfile;
use crate::syntax::node::Node;

/// The identifiers that bind each name in one scope.
type BindingTable<'t> = FxHashMap<&'t str, Vec<Node<'t>>>;

pub enum LocalBinding<'t> {
    /// No enclosing scope binds the name, so the symbol table resolves it.
    NotLocal,
    /// The identifier of the only binding.
    Unique(Node<'t>),
    /// The name is bound several times, or only after the usage.
    Ambiguous,
}

pub struct BindingResolver<'t> {
    grammar: &'static GrammarProfile,
    /// The binding table of each visited scope, by node id.
    tables: FxHashMap<usize, BindingTable<'t>>,
}

impl<'t> BindingResolver<'t> {
    pub fn new(grammar: &'static GrammarProfile) -> Self {
        Self { grammar, tables: FxHashMap::default() }
    }

    /// Returns the innermost binding of `name` that is in scope at the node `usage`.
    pub fn find_binding(&mut self, name: &str, usage: Node<'t>) -> LocalBinding<'t> {
        let grammar = self.grammar;
        let is_scope =
            |node: &Node<'_>| node.has_kind(grammar.function_kinds) || node.has_kind(node.get_kinds().class_bodies);

        for scope in usage.ancestors().filter(|node| is_scope(node) || node.parent().is_none()) {
            let table = self.tables.entry(scope.id()).or_insert_with(|| build_binding_table(grammar, scope));
            let is_directly_in_scope =
                |binding: &Node<'t>| binding.ancestors().find(is_scope).is_none_or(|owner| owner == scope);
            let bindings: Vec<_> =
                table.get(name).into_iter().flatten().copied().filter(is_directly_in_scope).collect();

            let is_function = scope.has_kind(grammar.function_kinds);
            match bindings[..] {
                [] => {}
                // Outside functions, the symbol table covers every binding whose type cannot be inferred.
                [binding] if !is_function && self.infer_type(binding).is_none() => {}
                [binding] if !is_function || binding.get_start_line() <= usage.get_start_line() => {
                    return LocalBinding::Unique(binding);
                }
                _ => return LocalBinding::Ambiguous,
            }
        }
        LocalBinding::NotLocal
    }

    /// Returns the qualified name of the type that `binding` is declared with or initialized to.
    pub fn infer_type(&self, binding: Node<'t>) -> Option<Vec<String>> {
        let kinds = binding.get_kinds();
        let mut declaration = binding.parent()?;
        if declaration.has_kind(kinds.expression_lists) && declaration.list_children().len() == 1 {
            declaration = declaration.parent()?;
        }

        let statement = declaration.parent().filter(|_| declaration.has_kind(kinds.declarators));
        let declared_type =
            declaration.get_field("type").or(statement.and_then(|statement| statement.get_field("type")));
        if let Some(declared_type) = declared_type.filter(|node| node.get_text() != "var") {
            return self
                .grammar
                .parse_qualified_name(declared_type)
                .filter(|_| !declaration.has_kind(kinds.variadic_parameters));
        }

        if declaration.has_kind(kinds.item_bindings) {
            return None;
        }
        let initializer = declaration.get_field("value").or(declaration.get_field("right"));
        self.infer_instantiated_type(initializer.or_else(|| statement.and(binding.get_next_sibling()))?)
    }

    /// Returns the qualified name of the type that `initializer` creates an instance of.
    fn infer_instantiated_type(&self, mut initializer: Node<'t>) -> Option<Vec<String>> {
        while initializer.has_kind(initializer.get_kinds().initializer_wrappers) {
            initializer = initializer.get_first_child()?;
        }
        if initializer.get_field_text("method") == "new" {
            return self.grammar.parse_qualified_name(initializer.get_field("receiver")?);
        }

        let (_, type_field) = self.grammar.instantiations.iter().find(|(kind, _)| *kind == initializer.kind())?;
        let is_anonymous_class = has_class_body(initializer);
        let type_node =
            if type_field.is_empty() { initializer.get_first_child() } else { initializer.get_field(type_field) };
        self.grammar.parse_qualified_name(type_node?).filter(|_| !is_anonymous_class)
    }
}

pub fn has_class_body(instantiation: Node<'_>) -> bool {
    instantiation.get_kinds().class_bodies.iter().any(|kind| instantiation.has_child(kind))
}

/// Collects the bindings in `scope`, without descending into nested functions.
fn build_binding_table<'t>(grammar: &GrammarProfile, scope: Node<'t>) -> BindingTable<'t> {
    let mut table = BindingTable::default();
    scope.walk_subtree(|node| {
        for &(_, field) in grammar.bindings.iter().filter(|(kind, _)| *kind == node.kind()) {
            // A function's name is bound in the enclosing scope.
            if node == scope && field == "name" {
                continue;
            }
            let patterns = if field.is_empty() { node.list_children() } else { node.list_field_nodes(field) };
            for pattern in patterns {
                add_pattern_bindings(&mut table, pattern);
            }
        }
        node == scope || !node.has_kind(grammar.function_kinds)
    });
    table
}

/// Adds the names that `pattern`, a parameter or the left side of a declaration, binds to `table`.
fn add_pattern_bindings<'t>(table: &mut BindingTable<'t>, pattern: Node<'t>) {
    if pattern.has_kind(pattern.get_kinds().binding_names) {
        table.entry(pattern.get_text()).or_default().push(pattern);
        return;
    }
    if pattern.has_kind(pattern.get_kinds().non_binding_targets) {
        return;
    }

    let default_value = pattern.get_field("value").filter(|_| !pattern.has_kind(pattern.get_kinds().keyed_patterns));
    let skipped_children = [pattern.get_field("type"), default_value, pattern.get_field("right")];
    for child in pattern.list_children().into_iter().filter(|child| !skipped_children.contains(&Some(*child))) {
        add_pattern_bindings(table, child);
    }
}
