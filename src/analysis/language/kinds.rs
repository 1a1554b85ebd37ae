//! The tree-sitter node kinds of a language, by role. Grammars reuse a kind's name with other meanings, so shared code
//! matches these lists and not the names.

pub struct NodeKinds {
    /// The kind of a call, and the field of its callee.
    pub call: (&'static str, &'static str),
    /// Other kinds of calls, whose `name` field is the method.
    pub method_calls: &'static [&'static str],
    /// Leaves that name a variable, a member or a type.
    pub names: &'static [&'static str],
    /// Leaves that can refer to a function, including symbols that name one.
    pub references: &'static [&'static str],
    pub comments: &'static [&'static str],
    /// String literals.
    pub strings: &'static [&'static str],
    /// Decorators, annotations and attributes.
    pub decorators: &'static [&'static str],
    pub imports: &'static [&'static str],
    /// Patterns that can bind the members of a required module.
    pub destructuring_imports: &'static [&'static str],
    /// Embedded markup elements.
    pub markup: &'static [&'static str],
    /// Declarations of functions that have a `name` field.
    pub named_functions: &'static [&'static str],
    /// Declarations of types and modules that have a `name` field.
    pub named_types: &'static [&'static str],
    /// Functions and blocks: a decorator or a route outside one does not apply to the names in it.
    pub bodies: &'static [&'static str],
    /// Parameter lists in which a framework runs a guard that a type or a default names.
    pub injecting_parameters: &'static [&'static str],
    /// Conditions, loops, cases and handlers.
    pub branches: &'static [&'static str],
    /// Nodes in which an unqualified name is always an expression.
    pub expression_parents: &'static [&'static str],
    pub argument_lists: &'static [&'static str],
    /// Arguments that expand to an unknown number of arguments.
    pub spread_arguments: &'static [&'static str],
    /// Nodes around each argument, which have a name only if it is a keyword argument.
    pub argument_wrappers: &'static [&'static str],
    pub record_literals: &'static [&'static str],
    /// Entries that copy every field that a record does not list.
    pub spread_fields: &'static [&'static str],
    /// Nodes whose `left` and `right` fields are operands, so that they copy nothing.
    pub operations: &'static [&'static str],
    pub subscripts: &'static [&'static str],
    /// Leaves that read a field of the implicit receiver.
    pub receiver_fields: &'static [&'static str],
    /// Keywords that can start a qualified name.
    pub path_keywords: &'static [&'static str],
    /// Nodes around the qualified name of a type or a generic function.
    pub type_wrappers: &'static [&'static str],
    /// Leaves that a pattern binds.
    pub binding_names: &'static [&'static str],
    /// Targets in a pattern that bind no local name.
    pub non_binding_targets: &'static [&'static str],
    /// The kind of a keyword argument, and the field of its name.
    pub keyword_argument: (&'static str, &'static str),
    /// Leaves that can only name a type.
    pub type_names: &'static [&'static str],
    /// Leaves that can name a member of the implicit receiver.
    pub unqualified_names: &'static [&'static str],
    /// Nodes that hold the operator and the member of a member access.
    pub member_suffixes: &'static [&'static str],
    /// Types that have each segment of their qualified name as a child.
    pub dotted_types: &'static [&'static str],
    /// Qualified names in which `self` is a module.
    pub static_paths: &'static [&'static str],
    /// A name with its type arguments.
    pub generic_names: &'static [&'static str],
    pub assignments: &'static [&'static str],
    /// Calls that may have no argument list.
    pub calls_with_optional_arguments: &'static [&'static str],
    /// Arguments that can supply every parameter when they stand alone.
    pub multi_value_arguments: &'static [&'static str],
    /// Children of an argument list that fill no parameter.
    pub uncounted_arguments: &'static [&'static str],
    pub inline_modules: &'static [&'static str],
    /// Class bodies that are scopes. An instantiation with one creates an anonymous class.
    pub class_bodies: &'static [&'static str],
    /// Nodes in which the implicit receiver may not be an instance of the enclosing type.
    pub unknown_receiver_scopes: &'static [&'static str],
    /// Functions that keep the receiver of the enclosing function.
    pub receiver_capturing_functions: &'static [&'static str],
    pub static_methods: &'static [&'static str],
    /// Lists of the targets or the values of a declaration.
    pub expression_lists: &'static [&'static str],
    /// Declarations of one variable, whose type is on their parent.
    pub declarators: &'static [&'static str],
    pub variadic_parameters: &'static [&'static str],
    /// Loops and clauses that bind an item of their value.
    pub item_bindings: &'static [&'static str],
    /// Nodes whose first child gives an initializer its type.
    pub initializer_wrappers: &'static [&'static str],
    /// Patterns whose `value` field is a pattern and not a default.
    pub keyed_patterns: &'static [&'static str],
    pub qualified_types: &'static [&'static str],
    /// Parts of a type that do not affect its identity.
    pub type_decorations: &'static [&'static str],
    /// Parameters of a function type, whose names do not affect its identity.
    pub function_type_parameters: &'static [&'static str],
}

impl NodeKinds {
    pub const DEFAULT: Self = Self {
        call: ("", ""),
        method_calls: &[],
        names: &[],
        references: &[],
        comments: &[],
        strings: &[],
        decorators: &[],
        imports: &[],
        destructuring_imports: &[],
        markup: &[],
        named_functions: &[],
        named_types: &[],
        bodies: &[],
        injecting_parameters: &[],
        branches: &[],
        expression_parents: &[],
        argument_lists: &[],
        spread_arguments: &[],
        argument_wrappers: &[],
        record_literals: &[],
        spread_fields: &[],
        operations: &[],
        subscripts: &[],
        receiver_fields: &[],
        path_keywords: &[],
        type_wrappers: &[],
        binding_names: &[],
        non_binding_targets: &[],
        keyword_argument: ("", ""),
        type_names: &[],
        unqualified_names: &[],
        member_suffixes: &[],
        dotted_types: &[],
        static_paths: &[],
        generic_names: &[],
        assignments: &[],
        calls_with_optional_arguments: &[],
        multi_value_arguments: &[],
        uncounted_arguments: &[],
        inline_modules: &[],
        class_bodies: &[],
        unknown_receiver_scopes: &[],
        receiver_capturing_functions: &[],
        static_methods: &[],
        expression_lists: &[],
        declarators: &[],
        variadic_parameters: &[],
        item_bindings: &[],
        initializer_wrappers: &[],
        keyed_patterns: &[],
        qualified_types: &[],
        type_decorations: &[],
        function_type_parameters: &[],
    };
}
