//! The node kinds of Go, by role.

use crate::analysis::language::NodeKinds;

pub const KINDS: NodeKinds = NodeKinds {
    call: ("call_expression", "function"),
    names: &["blank_identifier", "field_identifier", "identifier", "package_identifier", "type_identifier"],
    references: &["blank_identifier", "field_identifier", "identifier", "package_identifier", "type_identifier"],
    comments: &["comment"],
    strings: &["interpreted_string_literal", "raw_string_literal"],
    imports: &["import_declaration"],
    named_functions: &["function_declaration", "method_declaration"],
    named_types: &["type_spec"],
    bodies: &["block", "function_declaration", "function_type"],
    branches: &["expression_case", "for_statement", "if_statement"],
    expression_parents: &["argument_list", "binary_expression", "expression_list", "return_statement"],
    argument_lists: &["argument_list"],
    spread_arguments: &["variadic_argument"],
    record_literals: &["literal_value"],
    subscripts: &["index_expression"],
    type_wrappers: &["generic_type", "pointer_type"],
    binding_names: &["identifier"],
    non_binding_targets: &["selector_expression"],
    type_names: &["type_identifier"],
    generic_names: &["generic_type"],
    multi_value_arguments: &["call_expression"],
    expression_lists: &["expression_list"],
    variadic_parameters: &["variadic_parameter_declaration"],
    item_bindings: &["for_statement", "range_clause"],
    initializer_wrappers: &["expression_list", "unary_expression"],
    qualified_types: &["qualified_type"],
    type_decorations: &["raw_string_literal"],
    function_type_parameters: &["parameter_declaration", "variadic_parameter_declaration"],
    operations: &["binary_expression"],
    ..NodeKinds::DEFAULT
};
