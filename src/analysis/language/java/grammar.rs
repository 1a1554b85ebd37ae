//! The node kinds and predeclared names of Java.

use crate::analysis::index::GrammarProfile;

pub const TYPE_DECLARATION_KINDS: &[&str] = &[
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[
        ("method_invocation", "object", "name"),
        ("field_access", "object", "field"),
        ("scoped_type_identifier", "", ""),
    ],
    calls: &[("method_invocation", ""), ("object_creation_expression", "type")],
    instantiations: &[("object_creation_expression", "type")],
    function_kinds: &["method_declaration", "constructor_declaration", "lambda_expression"],
    container_kinds: TYPE_DECLARATION_KINDS,
    bindings: &[
        ("variable_declarator", "name"),
        ("formal_parameter", "name"),
        ("catch_formal_parameter", "name"),
        ("enhanced_for_statement", "name"),
        ("resource", "name"),
        ("instanceof_expression", "name"),
        ("type_pattern", ""),
        ("record_pattern_component", ""),
        ("lambda_expression", "parameters"),
    ],
    predeclared_names: "Object String Record Module Process Thread Error Exception Number Math System Class Enum",
    universal_members: "toString equals hashCode clone finalize getClass",
    has_nested_scopes: true,
    is_compiled: true,
};
