//! The node kinds and predeclared names of Go.

use crate::analysis::index::GrammarProfile;

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[("selector_expression", "operand", "field"), ("qualified_type", "package", "name")],
    calls: &[("call_expression", "function")],
    instantiations: &[("composite_literal", "type")],
    function_kinds: &["function_declaration", "method_declaration", "func_literal"],
    container_kinds: &[],
    bindings: &[
        ("parameter_declaration", "name"),
        ("variadic_parameter_declaration", "name"),
        ("short_var_declaration", "left"),
        ("range_clause", "left"),
        ("receive_statement", "left"),
        ("type_switch_statement", "alias"),
        ("var_spec", "name"),
        ("const_spec", "name"),
        ("type_spec", "name"),
        ("type_parameter_declaration", "name"),
    ],
    predeclared_names: "any append cap clear close comparable copy delete error len make max min new print println",
    universal_members: "",
    has_nested_scopes: false,
    is_compiled: true,
};
