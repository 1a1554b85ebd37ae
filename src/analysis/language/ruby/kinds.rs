//! The node kinds of Ruby, by role.

use crate::analysis::language::NodeKinds;

pub const KINDS: NodeKinds = NodeKinds {
    call: ("call", "method"),
    names: &["constant", "identifier"],
    references: &["constant", "identifier", "simple_symbol"],
    comments: &["comment"],
    strings: &["chained_string", "string"],
    named_functions: &["method", "singleton_method"],
    named_types: &["class", "module"],
    bodies: &[
        "begin_block",
        "block",
        "block_argument",
        "block_body",
        "block_parameter",
        "block_parameters",
        "do_block",
        "end_block",
    ],
    branches: &["elsif", "if", "if_modifier", "rescue", "unless", "unless_modifier", "when", "while"],
    expression_parents: &["argument_list"],
    argument_lists: &["argument_list"],
    spread_arguments: &["forward_argument", "hash_splat_argument", "splat_argument"],
    record_literals: &["hash"],
    spread_fields: &["hash_splat_argument"],
    subscripts: &["element_reference"],
    receiver_fields: &["instance_variable"],
    path_keywords: &["self", "super"],
    binding_names: &["identifier"],
    non_binding_targets: &["call"],
    keyword_argument: ("pair", "key"),
    unqualified_names: &["identifier"],
    assignments: &["assignment"],
    calls_with_optional_arguments: &["call"],
    uncounted_arguments: &["block_argument"],
    unknown_receiver_scopes: &["block", "do_block", "singleton_class", "singleton_method"],
    static_methods: &["singleton_method"],
    item_bindings: &["for"],
    operations: &["binary", "operator_assignment"],
    ..NodeKinds::DEFAULT
};
