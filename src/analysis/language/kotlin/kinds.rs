//! The node kinds of Kotlin, by role.

use crate::analysis::language::NodeKinds;

pub const KINDS: NodeKinds = NodeKinds {
    call: ("call_expression", "function"),
    names: &["simple_identifier", "type_identifier"],
    references: &["simple_identifier", "type_identifier"],
    comments: &["line_comment", "multiline_comment"],
    strings: &["string_literal"],
    decorators: &["annotation"],
    imports: &["import_header", "package_header"],
    named_functions: &["function_declaration"],
    named_types: &["class_declaration", "object_declaration"],
    bodies: &["statements", "function_body"],
    branches: &["catch_block", "do_while_statement", "for_statement", "if_expression", "when_entry", "while_statement"],
    expression_parents: &["additive_expression", "equality_expression", "jump_expression", "value_argument"],
    argument_lists: &["value_arguments"],
    path_keywords: &["this_expression", "super_expression"],
    type_wrappers: &["nullable_type"],
    binding_names: &["simple_identifier"],
    keyword_argument: ("value_argument", "name"),
    type_names: &["type_identifier"],
    unqualified_names: &["simple_identifier"],
    member_suffixes: &["navigation_suffix"],
    dotted_types: &["user_type"],
    argument_wrappers: &["value_argument"],
    spread_arguments: &["spread_expression"],
    calls_with_optional_arguments: &["call_expression"],
    class_bodies: &["class_body"],
    unknown_receiver_scopes: &["lambda_literal", "object_literal", "enum_entry"],
    type_decorations: &["annotation"],
    function_type_parameters: &["parameter"],
    ..NodeKinds::DEFAULT
};
