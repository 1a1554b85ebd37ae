//! The node kinds and predeclared names of Rust.

use crate::analysis::index::GrammarProfile;

pub static GRAMMAR: GrammarProfile = GrammarProfile {
    member_accesses: &[
        ("scoped_identifier", "path", "name"),
        ("scoped_type_identifier", "path", "name"),
        ("field_expression", "value", "field"),
    ],
    calls: &[("call_expression", "function")],
    instantiations: &[("struct_expression", "name")],
    function_kinds: &["function_item", "closure_expression"],
    container_kinds: &["impl_item"],
    bindings: &[
        ("parameter", "pattern"),
        ("closure_parameters", ""),
        ("let_declaration", "pattern"),
        ("let_condition", "pattern"),
        ("for_expression", "pattern"),
        ("match_arm", "pattern"),
        ("function_item", "name"),
        ("const_item", "name"),
        ("use_declaration", "argument"),
    ],
    predeclared_names: "Box Result Option String Vec Default Iterator From Into Ok Err Some None drop size_of",
    universal_members: "clone default eq ne cmp partial_cmp hash fmt from into try_from try_into to_string to_owned as_ref \
        borrow min max parse from_str serialize deserialize",
    has_nested_scopes: false,
    is_compiled: true,
};
