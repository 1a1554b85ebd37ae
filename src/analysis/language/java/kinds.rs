//! The node kinds of Java, by role.

use crate::analysis::language::NodeKinds;

pub const KINDS: NodeKinds = NodeKinds {
    call: ("method_invocation", "name"),
    names: &["identifier", "type_identifier"],
    references: &["identifier", "type_identifier"],
    comments: &["block_comment", "line_comment"],
    strings: &["string_literal"],
    decorators: &["annotation", "marker_annotation"],
    imports: &["import_declaration"],
    named_functions: &["constructor_declaration", "method_declaration"],
    named_types: &["class_declaration", "enum_declaration", "interface_declaration", "record_declaration"],
    bodies: &["block", "switch_block", "switch_block_statement_group"],
    branches: &[
        "catch_clause",
        "enhanced_for_statement",
        "for_statement",
        "if_statement",
        "switch_label",
        "ternary_expression",
        "while_statement",
    ],
    expression_parents: &["argument_list", "binary_expression", "return_statement"],
    argument_lists: &["argument_list"],
    path_keywords: &["super", "this"],
    type_wrappers: &["generic_type"],
    binding_names: &["identifier"],
    non_binding_targets: &["scoped_identifier", "scoped_type_identifier"],
    type_names: &["type_identifier"],
    unqualified_names: &["identifier"],
    generic_names: &["generic_type"],
    class_bodies: &["class_body"],
    declarators: &["variable_declarator"],
    item_bindings: &["for_statement"],
    initializer_wrappers: &["unary_expression"],
    qualified_types: &["scoped_type_identifier"],
    type_decorations: &["annotation", "marker_annotation"],
    operations: &["binary_expression"],
    ..NodeKinds::DEFAULT
};
