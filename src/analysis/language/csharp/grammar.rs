//! The node kinds and predeclared names of C#.

use crate::analysis::index::GrammarProfile;

pub const TYPE_DECLARATION_KINDS: &[&str] =
    &["class_declaration", "enum_declaration", "interface_declaration", "record_declaration", "struct_declaration"];

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[("member_access_expression", "expression", "name")],
    calls: &[("invocation_expression", "function"), ("object_creation_expression", "type")],
    instantiations: &[("object_creation_expression", "type")],
    function_kinds: &[
        "accessor_declaration",
        "anonymous_method_expression",
        "constructor_declaration",
        "conversion_operator_declaration",
        "lambda_expression",
        "local_function_statement",
        "method_declaration",
        "operator_declaration",
    ],
    container_kinds: TYPE_DECLARATION_KINDS,
    bindings: &[
        ("catch_declaration", "name"),
        ("declaration_expression", "name"),
        ("declaration_pattern", "name"),
        ("foreach_statement", "left"),
        ("from_clause", "name"),
        ("join_clause", ""),
        ("lambda_expression", "parameters"),
        ("let_clause", ""),
        ("local_function_statement", "name"),
        ("parameter", "name"),
        ("parameter_list", "name"),
        ("parenthesized_variable_designation", "name"),
        ("property_declaration", "name"),
        ("recursive_pattern", "name"),
        ("tuple_pattern", "name"),
        ("var_pattern", "name"),
        ("variable_declarator", "name"),
    ],
    predeclared_names: "Action Array Console Convert DateTime Directory Enum Environment Exception File Func Guid Index \
        Lock Math Object Path Random Range Stream String Task Thread TimeProvider Timer Type Uri Version",
    universal_members: "Deconstruct Equals GetHashCode GetType MemberwiseClone ToString",
    has_nested_scopes: true,
    is_compiled: true,
};
