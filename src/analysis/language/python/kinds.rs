//! The node kinds of Python, by role.

use crate::analysis::language::NodeKinds;

pub const KINDS: NodeKinds = NodeKinds {
    call: ("call", "function"),
    names: &["identifier"],
    references: &["identifier"],
    comments: &["comment"],
    strings: &["concatenated_string", "string"],
    decorators: &["decorator"],
    imports: &["import_from_statement", "import_statement"],
    named_functions: &["function_definition"],
    named_types: &["class_definition"],
    bodies: &["block", "function_definition"],
    injecting_parameters: &["parameters"],
    branches: &[
        "case_clause",
        "conditional_expression",
        "elif_clause",
        "except_clause",
        "for_statement",
        "if_statement",
        "while_statement",
    ],
    expression_parents: &["argument_list", "binary_operator", "expression_list", "return_statement"],
    argument_lists: &["argument_list"],
    spread_arguments: &["dictionary_splat", "list_splat"],
    record_literals: &["dictionary"],
    spread_fields: &["dictionary_splat"],
    subscripts: &["subscript"],
    type_wrappers: &["generic_type", "type"],
    binding_names: &["identifier"],
    non_binding_targets: &["attribute", "call", "subscript"],
    keyword_argument: ("keyword_argument", "name"),
    generic_names: &["generic_type"],
    assignments: &["assignment"],
    expression_lists: &["expression_list"],
    item_bindings: &["for_in_clause", "for_statement"],
    initializer_wrappers: &["expression_list"],
    operations: &["binary_operator", "boolean_operator"],
    ..NodeKinds::DEFAULT
};
